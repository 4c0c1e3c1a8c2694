"""A turn's diff, and the question before it is taken back."""

from collections.abc import Sequence

from textual.content import Content

from amygdala_core.model.errors import AmygdalaError
from amygdala_core.review import Review
from amygdala_core.review.turns import Diff, Turn, TurnUndo
from amygdala_tui import turn_words as words
from amygdala_tui.keys import Keymap
from amygdala_tui.phrases import diff, line, stack
from amygdala_tui.screens.dialog import Confirm, Reader
from amygdala_tui.text import short_path
from amygdala_tui.themes import MUTED
from amygdala_tui.widgets.sheet import Field

_FILES, _LINES = 200, 3_000  # more would be slow to show; the commands print everything


def diff_screen(keymap: Keymap, found: Diff) -> Reader:
    turn = found.turn
    command = f"amygdala diff {turn.conversation}" + ("" if turn.number is None else f" --turn {turn.number}")
    files = _some([line(words.change(each)) for each in found.files])
    patch = "".join(each.patch for each in found.files).split("\n")
    fields = [
        _asked(turn),
        Field("CHANGED", stack(line(words.totals(found), "bold"), files)),
        Field("COMMITS", stack(*map(line, words.commits(found)))),
        Field("", diff("\n".join(patch[:_LINES]))),
        Field("", line(f"`{command}` prints the rest." * (len(patch) > _LINES), "$warning")),
    ]
    return Reader(keymap, f"Changes of {words.name(turn)}", fields, classes="full")


class UndoTurn(Confirm):
    """Once it has done its work, `account` says what came of it."""

    def __init__(self, keymap: Keymap, review: Review, plan: TurnUndo) -> None:
        files = [line(words.reversal(each), "$warning" if each.why else "") for each in words.troubled_first(plan)]
        fields = [
            _asked(plan.turn),
            Field("FILES", _some(files)),
            Field("COMMITS STAY", stack(*map(line, words.commits(plan)))),
            Field("", line("Your own changes stay. `amygdala undo` reverses this.", MUTED)),
        ]
        super().__init__(keymap, f"Take back {words.name(plan.turn)}", fields, "take back", self._undo)
        self._review, self._plan = review, plan
        self.account = ""

    def _undo(self) -> None:
        undone = self._review.undo_turn(self._plan)
        if undone.failed:
            raise AmygdalaError("storage", words.failure(undone))
        self.account = f"{words.outcome(undone)}."


def _asked(turn: Turn) -> Field:
    place = line(f"{turn.agent}, in {short_path(turn.project)}", MUTED)
    return Field("ASKED", stack(line(words.asked(turn), "bold"), place, line(words.uncovered(turn), "$warning")))


def _some(lines: Sequence[Content]) -> Content:
    return stack(*lines[:_FILES], line(f"and {len(lines) - _FILES:,} more" * (len(lines) > _FILES), MUTED))
