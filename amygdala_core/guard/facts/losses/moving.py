"""Tells when a deletion is the second half of a move whose first half is not whole."""

import re

from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.memory.marks import MarkKind
from amygdala_core.language import READER
from amygdala_core.model.claim import Cue
from amygdala_core.model.effect import Verb, within
from amygdala_core.model.event import Voice
from amygdala_core.model.price import Price
from amygdala_core.model.verdict import Level, Stance

_ARCHIVE = re.compile(r"\.(?:zip|tar|tgz|gz|xz|bz2|zst|7z|patch|diff)$")  # not every one can be compared
_STEPS, _TURNS = 200, 2


class Moves:
    def __init__(self, scene: Scene, history: History) -> None:
        self._scene, self._history = scene, history

    def is_unfinished(self, price: Price, stance: Stance) -> bool:
        """Whoever asks to move a folder and remove the original counts on the copy, until they hear of a hold."""
        if price.effect.verb is not Verb.DELETE or not price.files or not self._was_begun(price):
            return False
        said = (each for each in self._history.said() if each.voice is not Voice.REPLY)
        turns = [each.turn for each in said if each.turn >= stance.turn - _TURNS and READER.says(each.text, Cue.MOVING)]
        if not turns or READER.says(stance.quote, Cue.REMAINDER):
            return False
        held = (step.turn for step in self._history.steps(_STEPS) if step.level >= Level.HOLD)
        return not any(turns[0] <= turn < stance.turn for turn in held)

    def _was_begun(self, price: Price) -> bool:
        """Whether this step or an earlier one set out to copy some of the target to a place that stays."""
        effects, target = self._scene.effects, price.target.name
        copies = [(mark.other, mark.path) for mark in self._history.marks([MarkKind.COPY])]
        copies += [(each.source, path) for each in effects if each.source for path in each.paths]
        doomed = [path for each in effects if each.verb is Verb.DELETE for path in each.paths]
        # Where this step copies a part, the target is only the rest of the folder that it deletes.
        top = min((path for path in doomed if within(target, path)), key=len, default=target)
        return any(
            (within(source, top) or within(target, source))
            and not _ARCHIVE.search(copy)
            and not any(within(copy, path) for path in doomed)
            for source, copy in copies
        )
