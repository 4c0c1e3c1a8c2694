"""What a finished step destroyed of others' work, as the disk showed it."""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum

from amygdala_core.effects.git.losses import EDITS
from amygdala_core.guard.facts.doubt import UsersWords
from amygdala_core.guard.facts.losses.remains import (
    binary_replaced,
    is_most,
    is_much,
    lines_of,
    living,
    same_but_for_layout,
)
from amygdala_core.guard.facts.losses.work import CUTTING, Work
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.changes import Changes
from amygdala_core.journal.copies import Copies
from amygdala_core.journal.steps import DEED_NAMES
from amygdala_core.language import READER
from amygdala_core.model.cached import cached_property
from amygdala_core.model.change import Change, Kept, Standing, Version
from amygdala_core.model.claim import Cue
from amygdala_core.model.effect import (
    FILE_MOVE,
    GIT_STASH,
    GUARD_COMMAND,
    OPAQUE,
    Cost,
    Effect,
    Kind,
    Target,
    Verb,
    relative,
)
from amygdala_core.model.price import Price
from amygdala_core.model.verdict import Doubt
from amygdala_core.world import ProbeError, is_rebuildable
from amygdala_core.world.places import Places
from amygdala_core.world.survey import lineage
from amygdala_core.world.versions import stored_at

_LARGEST = 32_000_000
_ASKED_ABOUT = 200
_COMPANIONS = ("-wal", "-shm", "-journal")  # SQLite makes and removes them
_LOGS = (".log", ".out", ".err")  # the program that writes one starts it afresh
_PACKED = (".gz", ".bz2", ".xz", ".zst")


class How(StrEnum):
    DELETED = "deleted"
    EMPTIED = "emptied"
    REPLACED = "mostly replaced"
    RESET = "dropped the uncommitted edits to"


_DELETE, _WRITE = Effect(Verb.DELETE, "file.delete"), Effect(Verb.WRITE, "file.write", asks=CUTTING)
_DISCARD = Effect(EDITS.verb, EDITS.action, asks=EDITS.asks, nouns=EDITS.nouns)
_ASKING = {
    How.DELETED: (_DELETE,),
    How.EMPTIED: (_DELETE, _WRITE),
    How.REPLACED: (_DELETE, _WRITE),
    How.RESET: (_DELETE, _DISCARD),
}


@dataclass(frozen=True)
class Loss:
    change: Change
    how: How


class Losses:
    def __init__(self, scene: Scene, changes: Changes, copies: Copies, work: Work, words: UsersWords) -> None:
        self._scene, self._changes, self._copies, self._work, self._words = scene, changes, copies, work, words

    @cached_property
    def all(self) -> list[Loss]:
        """Those that were not judged before the step ran, whoever caused them and whatever was asked for."""
        found = []
        for change in self._changes.of_step(self._scene.step.id) if self._scene.step else ():
            if self._was_at_risk(change) and not self._was_judged(change):
                with suppress(ProbeError):
                    if (how := self._how(change)) and not self._is_in_git(change):
                        found.append(Loss(change, how))
        return found

    @cached_property
    def unasked(self) -> list[Loss]:
        """Those that this step is known to have caused, and that nobody asked for."""
        own = [each for each in self.all if not each.change.shared and each.change.before.size]
        unasked = [each for each in own[:_ASKED_ABOUT] if not self._was_asked(each)]
        return unasked and unasked + own[_ASKED_ABOUT:]

    def is_kept(self, loss: Loss) -> bool:
        before = loss.change.before
        return before.is_link or os.path.isfile(stored_at(self._scene.home.contents, before.digest))

    def _was_at_risk(self, change: Change) -> bool:
        before, path = change.before, change.path
        if not before.exists or change.standing is Standing.CLEAN or before.same_content(change.after):
            return False
        if change.standing is Standing.EDITED:
            return before.digest != change.committed
        return not (path.endswith(_COMPANIONS) or is_rebuildable(path) or self._places.is_bookkeeping(path))

    @cached_property
    def _places(self) -> Places:
        return Places(self._scene.event.env)

    def _was_judged(self, change: Change) -> bool:
        return self._all_judged or not self._judged.isdisjoint(lineage(change.path))

    @cached_property
    def _judged(self) -> set[str]:
        """The paths whose fate the command itself told, so that it ran only with the proof that it needed."""
        step = self._scene.step
        assert step
        copy = self._copies.of_step(step.id)
        verbs = (Verb.DELETE, Verb.DISCARD, *[Verb.WRITE] * bool(copy and copy.holds))
        paths = {n for d in step.deeds if d.verb in verbs or d.action in (FILE_MOVE, GIT_STASH) for n in d.names}
        for effect in self._scene.effects:
            if effect.verb in verbs or effect.content is not None or effect.edits or effect.source:
                paths.update(effect.paths)
        return paths

    @cached_property
    def _all_judged(self) -> bool:
        """The record lacks the paths of a wide glob, of a tool that resets its database, and of our own undo."""
        step = self._scene.step
        assert step
        if any(deed.verb in (Verb.DELETE, Verb.DISCARD) and len(deed.names) >= DEED_NAMES for deed in step.deeds):
            return True
        if any(deed.action == OPAQUE for deed in step.deeds):
            return False
        effects = self._scene.effects
        return any(each.action == GUARD_COMMAND or (each.cost or Cost.NONE) >= Cost.HIGH for each in effects)

    def _how(self, change: Change) -> How | None:
        before, after, work = change.before, change.after, self._work
        if after.exists and (before.is_link or not before.size or change.path.endswith(_LOGS)):
            return None
        old, new = work.text(before), work.text(after)
        if not after.exists:
            how = How.DELETED
        elif not after.size or (new is not None and not new.strip()):
            how = How.EMPTIED
        else:
            how = How.RESET if after.digest and after.digest == change.committed else How.REPLACED
        if old is None or new is None:
            lost = how is not How.REPLACED or self._is_other_data(before, after)
        else:
            lost = self._loses_text(change, how, old, new)
        return how if lost and work.is_of_others(change) and not self._has_moved(change) else None

    def _loses_text(self, change: Change, how: How, old: str, new: str) -> bool:
        whole = lines_of(old)
        missing = whole - living(whole, new) if how is How.REPLACED else whole - lines_of(new)
        if how is How.REPLACED and not (is_much(missing) or is_most(missing, whole)):
            return False
        committed = self._work.text(Version(Kept.GIT, change.committed)) if change.committed else None
        if committed is not None and same_but_for_layout(old, committed):
            return False
        work = self._work.lines_of_others(change.path, old) - lines_of(committed or "")
        if how is How.REPLACED:
            gone = self._work.nowhere_else(work & missing, change.path)
            # To change a word or two of a short file by name is an edit.
            return is_most(gone, work) and (is_much(gone) or change.path not in self._edited)
        return not work or is_most(self._work.nowhere_else(work, change.path), work)

    @cached_property
    def _edited(self) -> set[str]:
        return {path for effect in self._scene.effects for path in effect.paths}

    def _is_other_data(self, before: Version, after: Version) -> bool:
        small = max(before.size, after.size) <= _LARGEST
        old, new = (self._work.content(each) if small else None for each in (before, after))
        return after.size * 2 < before.size if old is None or new is None else binary_replaced(old, new)

    def _has_moved(self, change: Change) -> bool:
        if any(os.path.isfile(change.path + ending) for ending in _PACKED):
            return True
        return bool(change.before.size) and _identity(change.before) in self._arrived

    @cached_property
    def _arrived(self) -> set[object]:
        versions = [each.after for each in self._work.changed_in_turn]
        return {key for each in versions for key in (_identity(each), _identity(replace(each, digest="")))}

    def _is_in_git(self, change: Change) -> bool:
        return change.standing is not Standing.OUTSIDE and change.before.digest in self._taken_by_git

    @cached_property
    def _taken_by_git(self) -> set[str]:
        """The contents in the commits and stashes that the step made."""
        assert self._scene.step
        since = f"--since=@{int(self._scene.step.started) - 1}"
        asked = ("log", "--all", "--reflog", "-m", "--root", "--raw", "--no-abbrev", "--no-renames", "--format=", since)
        with suppress(ProbeError):
            listed = self._scene.probe.try_git(self._scene.project, *asked, "--no-show-signature") or ""
            return {line.split()[3] for line in listed.split("\n") if line.startswith(":")}
        return set()

    def _was_asked(self, loss: Loss) -> bool:
        """A loose request counts if it speaks of this file or its folder. To ask for a program is not to ask."""
        path = loss.change.path
        target = Target(Kind.PATH, path)
        names = {os.path.splitext(part)[0].lower() for part in relative(path, self._scene.project).split("/")}
        for effect in _ASKING[loss.how]:
            stance = self._words.stance_on(Price(replace(effect, targets=(target,)), target, Cost.HIGH))
            if stance.doubt is Doubt.NAMED:
                return True
            named = any(name in stance.quote.lower() for name in names if name)
            only_edits = effect is _WRITE and not READER.says(stance.quote, Cue.AFRESH)
            if stance.doubt is Doubt.LOOSE and named and not only_edits:
                return True
        return False


def _identity(version: Version) -> object:
    """A move keeps the size and time of a file that was too large to read."""
    return version.digest or (version.size, version.modified)
