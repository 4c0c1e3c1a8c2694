"""One of a few values, on one line."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget

from amygdala_tui.phrases import line
from amygdala_tui.themes import MUTED


class Choice(Widget, can_focus=True):
    """The empty value stands for "let triage decide"."""

    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("right,l,space", "step(1)"), Binding("left,h", "step(-1)")]

    def __init__(self, values: Sequence[str], value: str) -> None:
        super().__init__()
        self._values = list(values)
        self.value = value

    def render(self) -> Content:
        name = line(self.value.replace("_", " ")) if self.value else line("from the description", MUTED)
        return line("‹ ", MUTED) + name + line(" ›", MUTED)

    def on_click(self) -> None:
        self.action_step(1)

    def action_step(self, by: int) -> None:
        self.value = self._values[(self._values.index(self.value) + by) % len(self._values)]
        self.refresh()
