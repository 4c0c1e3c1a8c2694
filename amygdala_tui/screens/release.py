"""The dialog that releases one hold, exactly as it was shown."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Static

from amygdala_core.model.effect import Cost
from amygdala_core.model.hold import Hold
from amygdala_tui.keys import Keymap, binding
from amygdala_tui.phrases import line
from amygdala_tui.screens.dialog import Confirm
from amygdala_tui.tabs import hold_view
from amygdala_tui.themes import MUTED
from amygdala_tui.widgets.bar import Item, hint


class Release(Confirm):
    BINDINGS: ClassVar[list[BindingType]] = [binding("dialog.widen", priority=False)]

    MUST_READ = (hold_view.WILL_RUN,)
    UNREAD = "The command goes on below. Read to its end ({keys}) to release it."

    def __init__(self, keymap: Keymap, hold: Hold, release: Callable[[bool], object]) -> None:
        title = f"Release {hold_view.title(hold)}"
        super().__init__(
            keymap, title, hold_view.confirmation(hold), "release once", lambda: release(self._conversation)
        )
        self._hold = hold
        self._conversation = False
        self._can_widen = hold.case.cost < Cost.SEVERE
        self._scope = Static(id="scope")

    def controls(self) -> ComposeResult:
        yield self._scope

    def hints(self) -> list[Item]:
        other = "only once" if self._conversation else "for the conversation"
        return super().hints() + [hint(self.keymap["dialog.widen"], other, "widen")] * self._can_widen

    def on_mount(self) -> None:
        self._show_scope()

    def action_widen(self) -> None:
        if self._can_widen:
            self._conversation = not self._conversation
            self._show_scope()

    def _show_scope(self) -> None:
        if self._conversation:
            kinds = ", ".join(dict.fromkeys(stake.action for stake in self._hold.case.stakes)) or "this kind"
            scope = line("For the conversation: ", "bold $warning") + line(f"later steps like it ({kinds}) also run.")
        else:
            limit = "" if self._can_widen else " A severe step is only ever released once."
            scope = line("Once: ", "bold") + line("this step, as shown.") + line(limit, MUTED)
        self.verb = "release for the conversation" if self._conversation else "release once"
        self._scope.update(scope)
        self.show_hints()
