"""The dialogs that approve one proposal and change one check's mode."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from amygdala_core.model.rule import CheckRecord, Proposal
from amygdala_tui.keys import Keymap, binding
from amygdala_tui.phrases import line, stack
from amygdala_tui.screens.dialog import Confirm, Dialog
from amygdala_tui.tabs import rule_view
from amygdala_tui.themes import MUTED
from amygdala_tui.widgets.bar import Item, hint
from amygdala_tui.widgets.sheet import Field

_STRICT_FIRST = list(rule_view.MODES)


class Approve(Confirm):
    MUST_READ = (rule_view.SCOPE, rule_view.CHANGE)
    UNREAD = "The change goes on below. Read to its end ({keys}) to approve it."

    def __init__(self, keymap: Keymap, proposal: Proposal, now: float, approve: Callable[[], object]) -> None:
        title = f"Approve {rule_view.title(proposal)}"
        super().__init__(keymap, title, rule_view.confirmation(proposal, now), "approve", approve)


class ChooseMode(Dialog):
    """Enter is enough here, because a laxer mode only becomes a proposal. `made` is the change that came of it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        binding("list.down", "step(1)"),
        binding("list.up", "step(-1)"),
        binding("rules.mode", "step(1)"),
        Binding("enter", "submit", show=False),
    ]

    def __init__(self, keymap: Keymap, check: CheckRecord, propose: Callable[[str], Proposal]) -> None:
        self._now = self._chosen = _STRICT_FIRST.index(check.mode)
        super().__init__(keymap, f"Mode of {check.name}", self._options())
        self._propose = propose
        self.made: Proposal | None = None

    def hints(self) -> list[Item]:
        choose = hint(f"{self.keymap['list.down']}/{self.keymap['list.up']}", "choose", "step(1)")
        if self._chosen == self._now:
            return [choose]
        verb = "apply now" if self._chosen < self._now else "propose it, for approval"
        return [choose, hint("enter", verb, "submit")]

    def action_step(self, by: int) -> None:
        self._chosen = (self._chosen + by) % len(_STRICT_FIRST)
        self.sheet.show(self._options())
        self.show_hints()

    async def action_submit(self) -> None:
        def propose() -> None:
            self.made = self._propose(_STRICT_FIRST[self._chosen])

        if self._chosen == self._now:
            self.action_close()
        else:
            await self.attempt(propose)

    def _options(self) -> list[Field]:
        rows = (
            line("▶ " if place == self._chosen else "  ", "$primary")
            + rule_view.mode(name)
            + line(" " * (8 - len(name)) + rule_view.MODES[name][2], "" if place == self._chosen else MUTED)
            + line(" (now)" * (place == self._now), MUTED)
            for place, name in enumerate(_STRICT_FIRST)
        )
        return [Field("", stack(*rows))]
