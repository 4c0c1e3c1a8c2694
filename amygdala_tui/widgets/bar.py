"""One line of chrome: the tabs above, the keys below."""

from collections.abc import Sequence

from textual import events
from textual.content import Content
from textual.strip import Strip
from textual.widget import Widget

from amygdala_tui.phrases import line
from amygdala_tui.themes import KEY, MUTED
from amygdala_tui.widgets.lines import strip

Item = tuple[Content, str]  # what is shown, and the action that a click on it runs


def hint(key: str, label: str, action: str) -> Item:
    return line(key, KEY) + line(f" {label}", MUTED), action


def _same(these: Sequence[Item], those: Sequence[Item]) -> bool:
    """`==` on contents overlooks their styles."""
    pairs = zip(these, those, strict=True)
    return len(these) == len(those) and all(a[1] == b[1] and a[0].is_same(b[0]) for a, b in pairs)


class Bar(Widget):
    """Items on the left and on the right. Those that do not fit are left out, from the left's end inwards."""

    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None, gap: int = 3, keep_left: bool = False) -> None:
        super().__init__(id=id)
        self._gap = gap
        self._keep_left = keep_left
        self._left: Sequence[Item] = ()
        self._right: Sequence[Item] = ()

    def show(self, left: Sequence[Item], right: Sequence[Item] = ()) -> None:
        if not (_same(left, self._left) and _same(right, self._right)):
            self._left, self._right = left, right
            self.refresh()

    def render_line(self, y: int) -> Strip:
        shown = Content()
        for x, (content, _) in self._placed():
            shown += Content(" " * (x - shown.cell_length)) + content
        return strip(shown, self.size.width, self.visual_style)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset_capture(self).x
        for x, (content, action) in self._placed():
            if action and x <= at < x + content.cell_length:
                self.app.call_later(self.app.run_action, action, self.screen)

    def _placed(self) -> list[tuple[int, Item]]:
        left, right = list(self._left), list(self._right)
        while (left or right) and self._span(left + right) > self.size.width:
            if right and (self._keep_left or not left):
                right.pop(0)
            else:
                left.pop()
        placed = []
        for items, x in ((left, 0), (right, self.size.width - self._span(right))):
            for item in items:
                placed.append((x, item))
                x += item[0].cell_length + self._gap
        return placed

    def _span(self, items: Sequence[Item]) -> int:
        return sum(content.cell_length + self._gap for content, _ in items) - self._gap
