"""What every tab is: a filtered list beside the detail of its current row."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from amygdala_core.model.errors import AmygdalaError
from amygdala_core.review import Copy, Review
from amygdala_tui.keys import Keymap, bindings
from amygdala_tui.phrases import line, stack
from amygdala_tui.screens.dialog import Dialog, Reader
from amygdala_tui.screens.undo import Undo
from amygdala_tui.text import visible
from amygdala_tui.themes import MUTED
from amygdala_tui.widgets.list_pane import ListPane
from amygdala_tui.widgets.row_list import Cells, Row
from amygdala_tui.widgets.sheet import Field, Sheet

T = TypeVar("T")
R = TypeVar("R")

_AGE_SECONDS = 15


class Tab(Widget, Generic[T]):
    """A subclass fills in the first group of methods, and adds an `action_` for each action of its scope."""

    BINDINGS: ClassVar[list[BindingType]] = bindings("list")

    SCOPE: ClassVar[str]
    LIST_TITLE: ClassVar[str]
    FACETS: ClassVar[tuple[str, ...]]

    class Changed(Message):
        """Its badge or its hints may differ."""

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, Tab.Changed)

    class Loaded(Message):
        """It has read its store, which may have left warnings."""

    class Arrived(Message):
        """Something new wants the reviewer's attention."""

    @dataclass
    class Jump(Message):
        scope: str
        key: str
        name: str

    def __init__(self, review: Review, keymap: Keymap) -> None:
        super().__init__(id=self.SCOPE)
        self.review = review
        self.keymap = keymap
        self.pane = ListPane(self.LIST_TITLE, self.cells, self.FACETS)
        self.rows = self.pane.rows
        self.sheet = Sheet()
        self.loaded = False
        self._urgent: set[str] = set()
        self._detailed: str | None = None
        self._expected: str | None = None
        self._trouble = ""
        self._stale = False
        self._reading = asyncio.Lock()
        self._period = 0
        self._extras: object = None

    def load(self) -> Sequence[Row[T]]:
        """Every row, in order. Runs on a thread."""
        raise NotImplementedError

    def cells(self, row: Row[T]) -> Cells:
        raise NotImplementedError

    def detail(self, item: T) -> tuple[str, list[Field]]:
        """A title and what stands under it."""
        raise NotImplementedError

    def idle(self) -> list[Field]:
        """What to do next, for when no row is selected."""
        raise NotImplementedError

    def badge(self) -> Content:
        return Content()

    def hints(self) -> list[str]:
        """The ids of the actions for the footer, the most useful first."""
        raise NotImplementedError

    def clipping(self, item: T) -> tuple[str, str]:
        """What is copied: its name and its text."""
        raise NotImplementedError

    def urgent(self, item: T) -> bool:
        """Whether it rings on arrival."""
        return False

    @property
    def everything(self) -> Sequence[Row[T]]:
        return self.pane.everything

    @property
    def current(self) -> T | None:
        return self.rows.current.item if self.rows.current else None

    @property
    def filtering(self) -> bool:
        return self.screen.focused is self.pane.box

    def compose(self) -> ComposeResult:
        yield self.pane
        yield self.sheet

    def reload(self) -> None:
        """Loads in the background. A burst of changes costs one more load, however long it is."""
        if not self._stale:
            self._stale = True
            self.run_worker(self._read)  # type: ignore[arg-type]

    def tick(self) -> None:
        """Keeps countdowns and ages true."""
        self._show_detail()
        if (period := int(self.review.clock() // _AGE_SECONDS)) != self._period:
            self._period = period
            self.rows.redraw()

    def reveal(self, key: str) -> bool:
        if not any(row.key == key for row in self.everything):
            return False
        if not self.rows.find(key):
            self._set_filter("")
        self.select(key)
        return True

    async def recall(self, key: str) -> bool:
        """Reveals a row that a link leads to, which may not be loaded yet."""
        if not self.reveal(key):
            await self._read()
        return self.reveal(key)

    def expect(self, key: str) -> None:
        """Goes to a row that the reviewer has just made, as soon as it is loaded."""
        self._expected = None if self.reveal(key) else key

    def select(self, key: str | None) -> None:
        self.rows.select(key)
        self.redraw()

    def redraw(self) -> None:
        self._show_detail()
        self.pane.show_counts()
        self._extras = None
        self.post_message(self.Changed())

    def say(self, message: str, *, trouble: bool = False) -> None:
        self.notify(visible(message), markup=False, severity="warning" if trouble else "information")

    def is_here(self, machine: str, what: str) -> bool:
        """Whether that is this machine. If not, the reviewer is told."""
        if machine:
            self.say(f"{what} is kept on {machine}, so do that there.", trouble=True)
        return not machine

    async def ask(self, dialog: Dialog, then: Callable[[], object]) -> None:
        """Opens a dialog, and calls `then` if it did its work."""

        def closed(done: bool | None) -> None:
            if done:
                then()
            self.reload()

        await self.app.push_screen(dialog, closed)

    def perform(self, work: Callable[[], object], then: Callable[[], object]) -> None:
        """Does work that needs no dialog, off the event loop."""

        async def run() -> None:
            try:
                await asyncio.to_thread(work)
            except (AmygdalaError, OSError) as error:
                self.say(str(error), trouble=True)
            else:
                then()
            self.reload()

        self.run_worker(run())

    async def fetch(self, read: Callable[[], R]) -> R | None:
        """Reads off the event loop. None if that failed, and the reviewer has been told why."""
        try:
            return await asyncio.to_thread(read)
        except (AmygdalaError, OSError) as error:
            self.say(str(error), trouble=True)
            return None

    async def offer_undo(self, find: Callable[[], Copy]) -> None:
        if copy := await self.fetch(find):
            dialog = Undo(self.keymap, self.review, copy)
            await self.ask(dialog, lambda: self.say(dialog.account))

    def stop_filtering(self) -> None:
        self.pane.close_filter()
        self.post_message(self.Changed())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self.filtering or action in ("clear", "down", "up")

    def on_row_list_moved(self) -> None:
        self.redraw()

    async def on_row_list_chosen(self) -> None:
        await self.action_full_view()

    def on_descendant_focus(self) -> None:
        self.post_message(self.Changed())

    def on_input_changed(self) -> None:
        self._set_filter(self.pane.box.value)

    def on_input_submitted(self) -> None:
        self.stop_filtering()

    def action_down(self) -> None:
        self._move(1)

    def action_up(self) -> None:
        self._move(-1)

    def action_first(self) -> None:
        self._move(-len(self.everything))

    def action_last(self) -> None:
        self._move(len(self.everything))

    def action_page_down(self) -> None:
        self._move(self.rows.half_page)

    def action_page_up(self) -> None:
        self._move(-self.rows.half_page)

    def action_detail_down(self) -> None:
        self.sheet.scroll_lines(3)

    def action_detail_up(self) -> None:
        self.sheet.scroll_lines(-3)

    async def action_full_view(self) -> None:
        if (item := self.current) is not None:
            await self.app.push_screen(Reader(self.keymap, *self.detail(item), classes="full"))

    def action_filter(self) -> None:
        self.pane.open_filter()

    def action_clear(self) -> None:
        if self.rows.marks and not self.filtering:
            self.rows.marks.clear()
            self.rows.refresh()
            self.redraw()
        else:
            self._set_filter("")
            self.stop_filtering()

    def action_copy(self) -> None:
        if (item := self.current) is not None:
            name, text = self.clipping(item)
            self.app.copy_to_clipboard(visible(text, lines=True))  # it will be pasted into a terminal
            self.say(f"Copied {name}.")

    async def _read(self) -> None:
        if not self.loaded and not self.display:
            await self.after_open_tab()
        async with self._reading:
            self._stale = False
            try:
                rows = await asyncio.to_thread(self.load)
            except (AmygdalaError, OSError) as error:
                if str(error) != self._trouble:
                    self.say(str(error), trouble=True)
                rows, self._trouble = self.everything, str(error)
            else:
                self._trouble = ""
            if not self.app.is_running:  # it began to close meanwhile
                return
            if not self.loaded or rows != self.everything:
                self._take(rows)
            elif rows is not self.everything:  # most writes to the journal change no row
                self._refresh_extras()
            self.post_message(self.Loaded())

    async def after_open_tab(self) -> None:
        """Threads share one interpreter, so a hidden tab's first load would delay the rows that are waited for."""
        for tab in self.siblings:
            if isinstance(tab, Tab) and tab.display:
                async with tab._reading:
                    pass

    def _refresh_extras(self) -> None:
        """What a load finds besides its rows may show in the detail, the badge or the hints."""
        self._show_detail()
        if (extras := (self.badge().plain, self.hints())) != self._extras:
            self._extras = extras
            self.post_message(self.Changed())

    def _take(self, rows: Sequence[Row[T]]) -> None:
        urgent = {row.key for row in rows if self.urgent(row.item)}
        arrivals = urgent - self._urgent if self.loaded else set()
        self.rows.fresh = (self.rows.fresh | arrivals) & urgent
        was_empty = not self.rows.rows or bool(self.rows.rows[0].section)
        self._urgent, self.loaded = urgent, True
        self.pane.show(rows)
        first = self.rows.rows[0] if self.rows.rows else None
        if first and not first.section and self.rows.current is None and (was_empty or arrivals):
            self.rows.select(first.key)
        if self._expected:
            self.expect(self._expected)
        self.redraw()
        if arrivals:
            self.post_message(self.Arrived())

    def _set_filter(self, text: str) -> None:
        if self.pane.set_filter(text):
            self.redraw()

    def _move(self, by: int) -> None:
        self.rows.move(by)
        self.redraw()

    def _show_detail(self) -> None:
        row = self.rows.current
        title, fields = self.detail(row.item) if row else ("", self._no_detail())
        key = f"{row.key}\0{title}" if row else None
        if key != self._detailed:
            self.sheet.border_title = line(title)
        self.sheet.show(fields, rewind=key != self._detailed)
        self._detailed = key

    def _no_detail(self) -> list[Field]:
        if self._trouble:
            return [Field("", line(f"✗ {self._trouble}", "$error"))]
        if self.pane.terms and not self.rows.rows:
            advice = line(f"Press {self.keymap['list.clear']} to clear the filter.", MUTED)
            return [Field("", stack(line("Nothing matches.", "bold"), advice))]
        return self.idle() if self.loaded else []
