"""Labelled text that wraps and scrolls. Nothing on a sheet is ever cut off."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from amygdala_tui.phrases import line
from amygdala_tui.themes import MUTED
from amygdala_tui.widgets.lines import strip

_LABEL = 13
_COLUMN, _GUTTER = 30, 3  # two narrower columns are harder to read than one text above the other


@dataclass(frozen=True)
class Field:
    label: str  # empty: the body takes the whole width
    body: Content
    joined: bool = False  # never a blank line above it
    beside: "Field | None" = None  # a text to compare it with


class Sheet(ScrollView, can_focus=False, inherit_bindings=False):
    ALLOW_SELECT = False

    def __init__(self, fields: Sequence[Field] = ()) -> None:
        super().__init__()
        self.fields = [field for field in fields if field.body]
        self._lines: list[Content] = []
        self._ends: list[int] = []
        self._arranged_for = Size()
        self._wrapped: dict[tuple[str, int], tuple[Content, list[Content]]] = {}

    def show(self, fields: Sequence[Field], *, rewind: bool = False) -> None:
        fields = [field for field in fields if field.body]
        if rewind:
            self.scroll_to(y=0, animate=False, immediate=True, force=True)
        if fields != self.fields or rewind:
            self.fields = fields
            self._arrange()

    def scroll_lines(self, by: int) -> None:
        self.scroll_to(y=self.scroll_offset.y + by, animate=False, immediate=True)

    def reached(self, label: str) -> bool:
        """Whether the last line of that field is in view or above it."""
        bottom = self.scroll_offset.y + self.size.height
        ends = zip(self.fields, self._ends, strict=False)
        return bool(self._ends) and all(end <= bottom for field, end in ends if field.label == label)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return sum(map(len, self._blocks(width - self.styles.scrollbar_size_vertical)))

    def on_resize(self) -> None:
        if self.size != self._arranged_for:  # a tab that is shown again reports the size that it had
            self._arrange()

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        content = self._lines[y] if y < len(self._lines) else Content()
        return strip(content, self.scrollable_content_region.width, self.visual_style)

    def _arrange(self) -> None:
        self._arranged_for = self.size
        if not self.size.width:
            return
        blocks = self._blocks(self.size.width - self.styles.scrollbar_size_vertical)
        airy = sum(map(len, blocks)) + sum(not field.joined for field in self.fields) - 1 <= self.size.height
        self._lines, self._ends = [], []
        for field, lines in zip(self.fields, blocks, strict=True):
            if airy and self._lines and not field.joined:
                self._lines.append(Content())
            self._lines += lines
            self._ends.append(len(self._lines))
        self.virtual_size = Size(0, len(self._lines))
        self.refresh()

    def _blocks(self, width: int) -> list[list[Content]]:
        """Keeps the last wrapping, so that a ticking countdown does not wrap a long diff again."""
        known, self._wrapped = self._wrapped, {}
        blocks = []
        for field in self.fields:
            key = (f"{field.label}\0{field.body.plain}\0{field.beside and field.beside.body.plain}", width)
            if key not in known or not known[key][0].is_same(field.body):
                known[key] = (field.body, _wrap(field, width))
            self._wrapped[key] = known[key]
            blocks.append(known[key][1])
        return blocks


def _pair(left: Field, right: Field, width: int) -> list[Content]:
    column = (width - _GUTTER) // 2
    if column < _COLUMN:
        return [*_wrap(left, width), *_wrap(right, width)]
    sides = ([line(side.label, MUTED), *_wrap(replace(side, label=""), column)] for side in (left, right))
    rows = zip_longest(*sides, fillvalue=Content())
    return [first + " " * (column - first.cell_length) + line(" │ ", MUTED) + second for first, second in rows]


def _wrap(field: Field, width: int) -> list[Content]:
    if field.beside:
        return _pair(replace(field, beside=None), field.beside, width)
    room = max(width - _LABEL if field.label else width, 8)
    lines: list[Content] = []
    for whole in field.body.split("\n", allow_blank=True):
        lines += [whole] if whole.cell_length <= room else whole.wrap(room)
    if not field.label:
        return lines
    label, indent = line(field.label.ljust(_LABEL), MUTED), Content(" " * _LABEL)
    return [(indent if index else label) + text for index, text in enumerate(lines)]
