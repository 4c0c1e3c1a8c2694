"""A list in a frame, with its filter below it."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Input

from amygdala_tui.phrases import line
from amygdala_tui.query import Query
from amygdala_tui.widgets.row_list import Cells, Row, RowList

T = TypeVar("T")


class ListPane(Vertical, Generic[T]):
    def __init__(self, title: str, cells: Callable[[Row[T]], Cells], facets: tuple[str, ...]) -> None:
        super().__init__(classes="list")
        self.border_title = line(title)
        self.rows = RowList(cells)
        self.everything: Sequence[Row[T]] = ()  # before the filter
        self.box = Input(placeholder="words, severity:high, project:shop", compact=True, select_on_focus=False)
        self.box.cursor_blink = False
        self.terms = Query()
        self._facets = facets

    def compose(self) -> ComposeResult:
        yield self.rows
        yield self.box

    def show(self, rows: Sequence[Row[T]]) -> None:
        self.everything, terms = rows, self.terms
        self.rows.show([row for row in rows if terms.matches(row.text, row.facets)] if terms else rows)

    def set_filter(self, text: str) -> bool:
        """Whether that changed the terms."""
        if text != self.box.value:
            self.box.value = text
            self.box.display = bool(text)
        terms = Query.parse(text, self._facets)
        if terms == self.terms:
            return False
        before, self.terms = self.rows.current, terms
        self.rows.marks.clear()
        self.show(self.everything)
        if self.rows.rows and not (before and self.rows.find(before.key)):
            self.rows.select(self.rows.rows[0].key)
        return True

    def open_filter(self) -> None:
        self.box.display = True
        self.screen.set_focus(self.box)

    def close_filter(self) -> None:
        self.box.display = bool(self.box.value.strip())
        self.screen.set_focus(self.rows)

    def show_counts(self) -> None:
        notes = [
            f"{len(self.rows.marks):,} marked" if self.rows.marks else "",
            f"+{len(self.rows.fresh)} new" if self.rows.fresh else "",
            f"{len(self.rows.rows):,} of {len(self.everything):,}" if self.terms else "",
        ]
        subtitle = " · ".join(filter(None, notes))
        if subtitle != (self.border_subtitle or ""):
            self.border_subtitle = line(subtitle)
