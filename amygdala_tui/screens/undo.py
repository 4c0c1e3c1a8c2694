"""Asks before a loss is undone. It needs only a safety copy, so any tab can open it."""

from amygdala_core.model.errors import AmygdalaError
from amygdala_core.review import Copy, Review
from amygdala_tui.keys import Keymap
from amygdala_tui.phrases import block, line, stack
from amygdala_tui.screens.dialog import Confirm
from amygdala_tui.text import counted, short_path
from amygdala_tui.themes import MUTED
from amygdala_tui.widgets.sheet import Field

_NAMED = 3


class Undo(Confirm):
    """Once it has done its work, `account` says what came back."""

    def __init__(self, keymap: Keymap, review: Review, copy: Copy) -> None:
        more = copy.count - len(copy.names)
        names = [*map(line, copy.names), line(f"and {more:,} more" if more else "", MUTED)]
        fields = [
            Field("STEP", stack(block(copy.command, "bold"), line(f"in {short_path(copy.project)}", MUTED))),
            Field("RESTORES", stack(*names, line("The rest of the loss did not fit." * copy.partial, "$warning"))),
            Field("", line("Where something newer has taken a place, it stays, and the old goes beside it.", MUTED)),
        ]
        super().__init__(keymap, " · ".join([f"Undo {copy.id}", *copy.holds]), fields, "undo", self._undo)
        self._review, self._copy = review, copy
        self.account = ""

    def _undo(self) -> None:
        undone = self._review.undo(self._copy.id)
        if failed := undone.failed:
            raise AmygdalaError("storage", f"{failed[0].name} did not come back: {failed[0].trouble}")
        beside = [each.beside for each in undone.restored if each.beside]
        self.account = f"Undid {undone.copy.id}: restored {counted(len(undone.restored), 'item')}."
        if beside:
            more = f" and {len(beside) - _NAMED:,} more" if len(beside) > _NAMED else ""
            self.account += f" Beside something newer: {', '.join(beside[:_NAMED])}{more}."
