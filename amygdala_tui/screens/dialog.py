"""Dialogs. Each does its own work, so that a failure can say why and keep what was typed."""

import asyncio
from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from amygdala_core.model.errors import AmygdalaError
from amygdala_tui.keys import Keymap, binding
from amygdala_tui.phrases import line
from amygdala_tui.widgets.bar import Bar, Item, hint
from amygdala_tui.widgets.sheet import Field, Sheet

SCROLLING: list[BindingType] = [
    binding("list.down", "scroll_lines(1)"),
    binding("list.up", "scroll_lines(-1)"),
    binding("list.detail_down", "scroll_lines(3)"),
    binding("list.detail_up", "scroll_lines(-3)"),
    binding("list.page_down", "scroll_pages(0.5)"),
    binding("list.page_up", "scroll_pages(-0.5)"),
    binding("list.first", "scroll_lines(-1000000)"),
    binding("list.last", "scroll_lines(1000000)"),
]


class Dialog(ModalScreen[bool]):
    """Is dismissed with whether its work was done."""

    BINDINGS: ClassVar[list[BindingType]] = [binding("dialog.close", priority=False)]

    def __init__(self, keymap: Keymap, title: str, fields: Sequence[Field] = (), *, classes: str = "") -> None:
        super().__init__(classes=classes)
        self.keymap = keymap
        self.heading = title
        self.sheet = Sheet(fields)
        self._problem = Static(id="problem")
        self._bar = Bar()
        self._over = False

    def compose(self) -> ComposeResult:
        with Vertical(id="dialog") as frame:
            frame.border_title = line(self.heading)
            yield self.sheet
            with Vertical(id="controls"):
                yield from self.controls()
                yield self._problem
                yield self._bar

    def controls(self) -> ComposeResult:
        yield from ()

    def hints(self) -> list[Item]:
        return []

    def on_mount(self) -> None:
        self.show_hints()

    def show_hints(self) -> None:
        self._bar.show(self.hints(), [hint(self.keymap["dialog.close"], "close", "close")])

    def complain(self, message: str) -> None:
        self._problem.update(line(f"✗ {message}" if message else ""))
        self._problem.display = bool(message)

    async def attempt(self, work: Callable[[], object]) -> None:
        if self._over:
            return
        try:
            await asyncio.to_thread(work)
        except (AmygdalaError, OSError) as error:
            self.complain(str(error))
        else:
            self._finish(done=True)

    def action_close(self) -> None:
        self._finish(done=False)

    def action_scroll_lines(self, by: int) -> None:
        self.sheet.scroll_lines(by)

    def action_scroll_pages(self, by: float) -> None:
        self.sheet.scroll_lines(int(self.sheet.size.height * by))

    def _finish(self, *, done: bool) -> None:
        if not self._over:
            self._over = True
            self.dismiss(done)


class Reader(Dialog):
    """A whole screen of text: the help, or a row in full."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *SCROLLING,
        binding("list.full_view", "close"),
        binding("app.help", "close"),
        binding("app.quit", "close"),
    ]

    def hints(self) -> list[Item]:
        return [hint(f"{self.keymap['list.down']}/{self.keymap['list.up']}", "scroll", "scroll_pages(0.5)")]


class Confirm(Dialog):
    """Goes ahead on `y`. Enter does nothing here."""

    BINDINGS: ClassVar[list[BindingType]] = [*SCROLLING, binding("dialog.confirm", priority=False)]

    MUST_READ: ClassVar[tuple[str, ...]] = ()  # the labels of the fields whose end must have been in view
    UNREAD: ClassVar[str]  # the complaint until then, with the `{keys}` that scroll

    def __init__(
        self, keymap: Keymap, title: str, fields: Sequence[Field], verb: str, work: Callable[[], object]
    ) -> None:
        super().__init__(keymap, title, fields, classes="grave")
        self.verb = verb
        self._work = work

    def hints(self) -> list[Item]:
        return [hint(self.keymap["dialog.confirm"], self.verb, "confirm")]

    async def action_confirm(self) -> None:
        if all(map(self.sheet.reached, self.MUST_READ)):
            await self.attempt(self._work)
        elif self.sheet.size.height:  # before the first paint there is nothing to confirm
            self.complain(self.UNREAD.format(keys=f"{self.keymap['list.down']} or {self.keymap['list.last']}"))


class Prompt(Dialog):
    """Asks for one line. `missing` is the complaint about an empty one, where it is required."""

    def __init__(
        self,
        keymap: Keymap,
        title: str,
        fields: Sequence[Field],
        work: Callable[[str], object],
        *,
        verb: str,
        placeholder: str,
        missing: str = "",
    ) -> None:
        super().__init__(keymap, title, fields)
        self._work = work
        self._verb = verb
        self._missing = missing
        self._input = Input(placeholder=placeholder, select_on_focus=False)
        self._input.cursor_blink = False

    def controls(self) -> ComposeResult:
        yield self._input

    def hints(self) -> list[Item]:
        return [hint("enter", self._verb, "submit")]

    def on_mount(self) -> None:
        self.set_focus(self._input)

    async def on_input_submitted(self) -> None:
        await self.action_submit()

    async def action_submit(self) -> None:
        text = self._input.value.strip()
        if self._missing and not text:
            self.complain(self._missing)
        else:
            await self.attempt(lambda: self._work(text))
