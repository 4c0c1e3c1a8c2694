"""Decides when notices go out, and listens for answers. It works in threads of its own, so no agent waits for it."""

import atexit
import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from amygdala_core.away import command
from amygdala_core.away.notices import Notice, merged
from amygdala_core.away.turns import Turns
from amygdala_core.config.home import Home
from amygdala_core.config.settings import Settings, user_settings
from amygdala_core.journal import Journal
from amygdala_core.journal.verdicts.buttons import Buttons
from amygdala_core.journal.verdicts.presence import last_touch
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.hold import Hold

if TYPE_CHECKING:
    from amygdala_core.away.phone import Phone

_log = logging.getLogger(__name__)
ROUND = 0.5  # seconds, as are the rest
QUIET, LONGEST_BURST = 2.0, 15.0  # a burst ends with either
FIRST_RETRY, LAST_RETRY = 2.0, 60.0
_CLOSING = 3.0
_UNSENT = 200  # notices kept while the server is down


@dataclass(frozen=True)
class _Waiting:
    notice: Notice
    at: float  # on the clock of the disk, as a reviewer's last touch is
    app_open: bool


class Courier:
    """Idle, and with no thread, unless `notify` or `[ntfy]` is set."""

    def __init__(
        self,
        home: Home,
        journal: Journal,
        clock: Callable[[], float],
        catch_up: Callable[[], None],
        decided: Callable[[Hold], None],
    ) -> None:
        self._home, self._journal, self._clock = home, journal, clock
        self._catch_up, self._decided = catch_up, decided
        self._turns = Turns(journal)
        self._settings = Settings()
        self._desktop: dict[str, str] = {}
        self._tokens: dict[str, str] = {}  # by variable
        self._waiting: list[_Waiting] = []
        self._unsent: list[Notice] = []
        self._retry_at = self._pause = 0.0
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._sender: threading.Thread | None = None
        self._listener: tuple[Phone, threading.Thread] | None = None
        self._expects_answer = False

    @property
    def busy(self) -> bool:
        """Whether something would be lost if the process left now."""
        return self._expects_answer or bool(self._waiting) or any(each.event == "held" for each in self._unsent[:])

    def attend(self, settings: Settings, env: Mapping[str, str], conversation: int | None, at: float) -> None:
        """A conversation is at work, or None if one sleeps.

        The resident process has no desktop or token but from its environment.
        """
        if not (settings.notify or settings.ntfy) or self._closed.is_set():
            return
        with self._lock:
            self._settings = settings
            self._desktop = {name: env[name] for name in command.DESKTOP if name in env} or self._desktop
            if settings.ntfy and (token := env.get(settings.ntfy.key_variable, "").strip()):
                self._tokens[settings.ntfy.key_variable] = token
            if conversation is not None:
                self._turns.follow(conversation, at)
            if not self._sender:
                with _logged():
                    self._sender = _started(self._work)
                    atexit.register(self.close)  # a program of the user's may end without closing its guard

    def post(self, notice: Notice) -> None:
        """After `attend`."""
        if self._sender:
            waiting = _Waiting(notice, time.time(), last_touch(self._home) is not None)
            with self._lock:
                self._waiting.append(waiting)

    def close(self) -> None:
        """What has gathered goes out now."""
        self._closed.set()
        if self._sender:
            atexit.unregister(self.close)
            self._sender.join(_CLOSING)

    def _work(self) -> None:
        closing = False
        while not closing:
            closing = self._closed.wait(ROUND)
            with _logged():
                self._settings = user_settings(self._home)
            with _logged():
                for notice in self._turns.news(self._clock()):
                    self.post(notice)
            with _logged():
                self._deliver(self._burst(closing))
            with _logged():
                self._keep_listening()

    def _burst(self, closing: bool) -> list[Notice]:
        """What came with the app open waits until the app has been left alone. A touch, or closing it, drops that."""
        if not self._waiting:
            return []
        touched, now = last_touch(self._home), time.time()
        with self._lock:
            kept = [each for each in self._waiting if (touched < each.at if touched else not each.app_open)]
            away = not touched or now - touched >= 60 * self._settings.away_minutes
            over = kept and (closing or now - kept[-1].at >= QUIET or now - kept[0].at >= LONGEST_BURST)
            due, self._waiting = (kept, []) if away and over else ([], kept)
        return [each.notice for each in due if self._stands(each.notice)]

    def _stands(self, notice: Notice) -> bool:
        return not notice.hold or self._journal.holds.get(notice.hold.id).state is notice.hold.state

    def _deliver(self, notices: list[Notice]) -> None:
        if notices and self._settings.notify:
            command.run(self._settings.notify, merged(notices), self._desktop)
        phone = self._phone()
        self._unsent = [*self._unsent, *notices][-_UNSENT:] if phone else []
        if phone and self._unsent and (notices or time.monotonic() >= self._retry_at):
            self._pause = _longer(self._pause)
            self._retry_at = time.monotonic() + self._pause
            self._unsent = list(filter(self._stands, self._unsent))
            phone.send(self._unsent)
            self._pause = 0.0

    def _phone(self) -> "Phone | None":
        if not (settings := self._settings.ntfy):
            return None
        from amygdala_core.away.ntfy import Ntfy
        from amygdala_core.away.phone import Phone

        server = Ntfy(settings, self._tokens.get(settings.key_variable, ""))
        return Phone(server, self._journal, self._clock, self._catch_up, self._decided)

    def _keep_listening(self) -> None:
        phone = self._phone()
        self._expects_answer = bool(phone) and Buttons(self._journal).any_live(self._clock())
        listening = self._listener and self._listener[0] == phone and self._listener[1].is_alive()
        if phone and self._expects_answer and not listening:
            self._listener = phone, _started(lambda: self._listen(phone))

    def _listen(self, phone: "Phone") -> None:
        """Until no button is live, or the settings have changed."""

        def wanted() -> bool:
            return not self._closed.is_set() and self._expects_answer and self._phone() == phone

        pause = 0.0
        while wanted():
            with _logged():
                for secret in phone.server.answers():
                    if not wanted():
                        return
                    pause = 0.0
                    phone.answer(secret)
            self._closed.wait(pause := _longer(pause))


def _longer(pause: float) -> float:
    return min(max(2 * pause, FIRST_RETRY), LAST_RETRY)


def _started(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, name="courier", daemon=True)
    thread.start()
    return thread


@contextmanager
def _logged() -> Iterator[None]:
    try:
        yield
    except AmygdalaError as error:
        _log.warning("notices: %s", error)
    except Exception:  # nobody reads these threads' stderr, and the next round may do better
        _log.exception("notices")
