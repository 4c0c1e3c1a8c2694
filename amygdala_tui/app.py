"""The review app: it keeps the tabs fresh, tells the guard that a reviewer is here, and rings."""

import asyncio
from contextlib import ExitStack

from textual import events
from textual.app import App
from textual.message import Message
from textual.widget import Widget

from amygdala_core.model.errors import AmygdalaError
from amygdala_core.review import Review
from amygdala_tui.keys import Keymap
from amygdala_tui.screens.main import MainScreen
from amygdala_tui.text import visible
from amygdala_tui.themes import DARK, LIGHT
from amygdala_tui.watcher import Watcher

_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;2t", "\x1b[23;2t"
_TOUCHES = (events.Key, events.MouseDown, events.MouseScrollUp, events.MouseScrollDown)
_STATUS_SECONDS = 5
_VISIT_SECONDS = 60  # a closed terminal gives the app no last word
_QUIET_SECONDS = 1.0  # a hold and its incident arrive moments apart, and are one arrival


class ReviewApp(App[None]):
    CSS_PATH = "app.tcss"
    TITLE = "amygdala"
    ENABLE_COMMAND_PALETTE = False  # the main screen opens it, on a key that can be remapped
    NOTIFICATION_TIMEOUT = 4

    class Stale(Message):
        """The journal or a ledger has changed."""

    def __init__(self, review: Review) -> None:
        super().__init__()
        self.review = review
        self.keymap = Keymap(review.settings.keys)
        self.animation_level = "none"
        self._watcher = Watcher(review.revision, lambda: self.post_message(self.Stale()))
        self._presence = ExitStack()
        self._quiet = False
        self._checking = False
        self._team_trouble = ""
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = review.settings.theme if review.settings.theme in self.available_themes else DARK.name

    def banner(self) -> Widget | None:
        """What stands between the tabs and the panes."""
        return None

    def get_default_screen(self) -> MainScreen:
        self.main = MainScreen(self.review, self.keymap, self.banner())
        return self.main

    def on_mount(self) -> None:
        self.set_keymap(self.keymap.changes)
        self._write(f"{_SAVE_TITLE}\x1b]2;{self.title}\x07")
        self._presence.enter_context(self.review.presence())
        self.call_after_refresh(self._begin)

    def on_unmount(self) -> None:
        self._watcher.stop()
        self._presence.close()
        self.review.note_visit()
        self._write(_RESTORE_TITLE)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:  # no widget hears of a key that is bound
            self.main.held.touched()
        if isinstance(event, _TOUCHES) and not event.is_forwarded:
            self.review.touch()
        await super().on_event(event)

    def on_review_app_stale(self) -> None:
        for tab in self.main.tabs:
            tab.reload()
        self._check_status()
        self._check_team()

    def on_tab_changed(self) -> None:
        undecided = self.main.held.undecided
        title = f"({undecided}) amygdala" if undecided else "amygdala"
        if title != self.title:
            self.title = title
            self._write(f"\x1b]2;{title}\x07")

    def on_tab_loaded(self) -> None:
        for warning in self.review.warnings():
            self._warn(warning)

    def on_tab_arrived(self) -> None:
        if self.review.settings.bell and not self._quiet:
            self._quiet = True
            self.set_timer(_QUIET_SECONDS, lambda: setattr(self, "_quiet", False))
            self.bell()

    async def _begin(self) -> None:
        """Runs after the first frame, which therefore never waits for a store."""
        await self.main.mount_hidden_tabs()
        self._watcher.start()
        self.set_interval(1, lambda: self.main.tab.tick())
        self.set_interval(_STATUS_SECONDS, self._check_status)
        self.set_interval(_VISIT_SECONDS, self.review.note_visit)
        for problem in self.keymap.problems:
            self._warn(problem)
        if self.review.settings.theme not in self.available_themes:
            self._warn(f"theme: none is called {self.review.settings.theme}; try dark or light")

    def _check_status(self) -> None:
        async def check() -> None:
            try:
                status = await asyncio.to_thread(lambda: (self.review.guard_live(), self.review.last_event()))
            except (AmygdalaError, OSError):
                status = (False, None)  # the Held tab reports what is wrong with the journal
            self._checking = False
            self.main.show_guard(*status)

        if not self._checking:
            self._checking = True
            self.run_worker(check)  # type: ignore[arg-type]

    def _check_team(self) -> None:
        if not self.review.members or (trouble := self.review.members.trouble) is None:
            return
        self.main.show_team(trouble)
        if trouble and not self._team_trouble:
            self._warn(f"{trouble}. Until that is mended, this machine works alone and the others' rows may be old")
        self._team_trouble = trouble

    def _warn(self, message: str) -> None:
        self.notify(visible(message), markup=False, severity="warning", timeout=15)

    def _write(self, sequence: str) -> None:
        """Textual has no call for the terminal's title."""
        if self._driver and not self.is_headless:
            self._driver.write(sequence)

    def _fatal_error(self) -> None:
        """Textual's own traceback prints locals, which hold agents' text and may hold secrets."""
        import traceback

        from rich.text import Text

        self._exit_renderables.append(Text(visible(traceback.format_exc(), lines=True)))
        self._close_messages_no_wait()
