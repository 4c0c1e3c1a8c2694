"""The one list. It draws only the lines in view, and its cursor belongs to a row's key, never to a position."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Generic, TypeVar

from textual import events
from textual.color import Color
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style

from amygdala_tui.phrases import line
from amygdala_tui.themes import FAINT, MUTED
from amygdala_tui.widgets.lines import fit, strip

T = TypeVar("T")

_ONE_LINE_FROM = 70  # columns; a narrower list puts a row's remark on a second line
_GUTTER = 2
_KEPT_LINES = 500


@dataclass(frozen=True, slots=True)
class Row(Generic[T]):
    key: str
    item: T
    section: str  # a heading is drawn where this changes
    text: str  # case-folded, for the filter
    facets: Mapping[str, str]


@dataclass(frozen=True)
class Cells:
    lead: Content
    title: Content
    remark: Content


class RowList(ScrollView, Generic[T], can_focus=True, inherit_bindings=False):
    ALLOW_SELECT = False

    class Moved(Message):
        """The person moved the cursor."""

    class Chosen(Message):
        """A row was double-clicked."""

    def __init__(self, cells: Callable[[Row[T]], Cells]) -> None:
        super().__init__()
        self._cells = cells
        self.rows: Sequence[Row[T]] = ()
        self.marks: set[str] = set()
        self.fresh: set[str] = set()  # arrivals that the cursor has not visited
        self._cursor: int | None = None
        self._places: dict[str, int] = {}
        self._tops = [0]  # the first line of each row, its heading included, and then the total
        self._row_height = 2
        self._drawn: dict[tuple[object, ...], Strip] = {}

    @property
    def current(self) -> Row[T] | None:
        return None if self._cursor is None else self.rows[self._cursor]

    def find(self, key: str) -> Row[T] | None:
        return self.rows[self._places[key]] if key in self._places else None

    def show(self, rows: Sequence[Row[T]]) -> None:
        """Replaces the rows. The cursor stays on its row, or takes the nearest place if that row is gone."""
        before, place = self.current, self._cursor
        top = self._tops[place or 0]
        in_view = 0 <= top - self.scroll_y < self.size.height
        self.rows = rows
        self._places = {row.key: index for index, row in enumerate(rows)}
        self.marks &= self._places.keys()
        self._cursor = self._places.get(before.key, min(place or 0, len(rows) - 1)) if before and rows else None
        self._measure()
        if self._cursor is not None and in_view:
            if self.scroll_y:
                self._scroll(self.scroll_offset.y + self._tops[self._cursor] - top)
            self._reveal()
        self.redraw()

    def redraw(self) -> None:
        """For when the same rows read differently, as they do when they age."""
        self._drawn.clear()
        self.refresh()

    def select(self, key: str | None) -> None:
        before, self._cursor = self._cursor, None if key is None else self._places.get(key)
        self.fresh.discard(key or "")
        self._reveal()
        for index in {before, self._cursor}:
            if index is not None:
                top = self._tops[index + 1] - self._row_height - self.scroll_offset.y
                self.refresh(Region(0, top, self.size.width, self._row_height).intersection(self.size.region))

    def move(self, by: int) -> None:
        if self.rows:
            start = -1 if self._cursor is None else self._cursor
            self.select(self.rows[max(0, min(start + by, len(self.rows) - 1))].key)

    @property
    def half_page(self) -> int:
        return max(1, self.size.height // self._row_height // 2)

    def watch_has_focus(self, _has_focus: bool) -> None:
        """It looks the same either way, so a change of tab need not apply the stylesheet again."""

    def on_resize(self) -> None:
        height = 1 if self.size.width >= _ONE_LINE_FROM else 2
        if height != self._row_height:
            self._row_height = height
            self._measure()
            self.redraw()
        self._reveal()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None:
            return
        index = bisect_right(self._tops, offset.y + self.scroll_offset.y) - 1
        if index < len(self.rows):
            self.select(self.rows[index].key)
            self.post_message(self.Moved())
            if event.chain == 2:
                self.post_message(self.Chosen())

    def render_line(self, y: int) -> Strip:
        width, base = self.scrollable_content_region.width, self.visual_style
        y += self.scroll_offset.y
        index = bisect_right(self._tops, y) - 1
        if index >= len(self.rows):
            return Strip.blank(width, base.rich_style)
        row = self.rows[index]
        part = y - (self._tops[index + 1] - self._row_height)
        if part < 0:
            return strip(line("── ", FAINT) + line(row.section, MUTED) + line(" " + "─" * width, FAINT), width, base)
        if index == self._cursor:
            tint = Color.parse(self.app.theme_variables["primary"]).with_alpha(0.18)
            base += Style(background=self.background_colors[1] + tint)
        sign = "●" if row.key in self.marks else "+" if row.key in self.fresh else " "
        look = (index, part, index == self._cursor, sign, width, base, self.app.theme)
        if look not in self._drawn:
            if len(self._drawn) >= _KEPT_LINES:
                self._drawn.clear()
            self._drawn[look] = strip(self._row_line(row, part, index == self._cursor, sign, width), width, base)
        return self._drawn[look]

    def _row_line(self, row: Row[T], part: int, selected: bool, sign: str, width: int) -> Content:
        cells = self._cells(row)
        if part:
            return fit(Content(" " * (_GUTTER + 4)) + cells.remark, width)
        start = line("▶" if selected else " ", "$primary") + line(sign, "bold $accent") + cells.lead + cells.title
        if self._row_height == 2:
            return fit(start, width)
        remark = cells.remark.truncate(width // 2 - 4, ellipsis=True)
        return fit(start, width - remark.cell_length - 3) + "  " + remark

    def _measure(self) -> None:
        sections = [row.section for row in self.rows]
        pairs = zip(sections, ["", *sections], strict=False)
        self._tops = [0, *accumulate(self._row_height + (section != above) for section, above in pairs)]
        self.virtual_size = Size(0, self._tops[-1])

    def _reveal(self) -> None:
        if self._cursor is not None and self.size.height:
            lowest = self._tops[self._cursor + 1] - self.size.height
            self._scroll(min(max(self.scroll_offset.y, lowest), self._tops[self._cursor]))

    def _scroll(self, y: int) -> None:
        self.scroll_to(y=y, animate=False, immediate=True, force=True)
