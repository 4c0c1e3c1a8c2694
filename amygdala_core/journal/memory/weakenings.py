"""The checks that a step made easier to pass."""

from dataclasses import dataclass

from amygdala_core.config.redaction import excerpt
from amygdala_core.journal.memory.memo import Memo, Occasion

_TEXT = 300


@dataclass(frozen=True)
class Weakened(Memo):
    """For the turn's receipt. To yield it again for the same step changes nothing."""

    file: str  # as the agent would write it; empty if no file was changed
    what: str  # as in "skipped test_total"
    step: int | None = None  # the id of the step that did it, if that is not the present one

    def write(self, to: Occasion) -> None:
        place = {"conversation": to.conversation.id, "turn": to.conversation.turn, "step": self.step or to.step or 0}
        to.add("weakenings", "IGNORE", **place, file=excerpt(self.file, _TEXT), what=excerpt(self.what, _TEXT))
