"""A copy in memory of what matters in the team's database, so that no screen waits for the network."""

import secrets
import select
import socket
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from amygdala_core.model.errors import AmygdalaError
from amygdala_core.team import inbox
from amygdala_core.team.connection import INBOX_CHANNEL, Connection, connected

T = TypeVar("T")

_SEAT_SECONDS = 30  # for so long, calls still wait for an app that was killed
_RENEW_SECONDS = 10
_RETRY_SECONDS = (0.2, 5.0)  # the first pause, and the longest
_GROWTH = 2_000  # rows gained, after which a feed starts afresh and so forgets what is long settled


class Feed(Generic[T]):
    """The records of one table. `records` is replaced and never changed, so any thread may read it."""

    def __init__(
        self, subject: inbox.Subject, record: Callable[[inbox.Row], T | None], since: Callable[[], float]
    ) -> None:
        self._subject, self._record, self._since = subject, record, since
        self._known: dict[int, T] = {}
        self._mark: str | None = None
        self._limit = 0
        self.records: Sequence[T] = ()
        self.version = 0

    def read(self, db: Connection, *, afresh: bool) -> None:
        afresh = afresh or len(self._known) > self._limit
        rows, self._mark = self._subject.read(db, None if afresh else self._mark, self._since())
        found = {row["id"]: record for row in rows if (record := self._record(row)) is not None}
        if afresh:
            self._known, self._limit = found, len(found) + _GROWTH
        elif all(self._known.get(id) == record for id, record in found.items()):
            return
        self._known.update(found)
        self.records = tuple(self._known.values())
        self.version += 1


class Follower:
    """While the app is open: reads when the server gives notice, and keeps the reviewer's seat.

    With no feeds it is a machine's, and only finds out whether the server is there.
    """

    def __init__(self, url: str, feeds: Sequence[Feed[Any]]) -> None:
        self._url, self._feeds = url, feeds
        self._seat = secrets.token_hex(8)
        self._stop, self._stopped = socket.socketpair()
        self._thread = threading.Thread(target=self._run, name="inbox", daemon=True)
        self.touched = time.monotonic()
        self.trouble: str | None = None  # empty while connected, and None until the first try is over

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stop.close()
        self._thread.join(timeout=2)  # a server that does not answer must not keep the app from closing

    def _run(self) -> None:
        pause, longest = _RETRY_SECONDS
        with self._stopped:
            while True:
                try:
                    with connected(self._url) as db:
                        self._follow(db)
                    return
                except AmygdalaError as error:
                    pause = _RETRY_SECONDS[0] if self.trouble == "" else min(pause * 2, longest)
                    self.trouble = str(error)
                if self._stopped in _readable([self._stopped], pause):
                    return

    def _follow(self, db: Connection) -> None:
        noticed = threading.Event()  # also by a notice that arrives amid the answer to a query
        db.add_notify_handler(lambda _: noticed.set())
        if self._feeds:
            db.execute(f"LISTEN {INBOX_CHANNEL}")
        noticed.set()
        renewal, afresh = 0.0, True
        while True:
            if (now := time.monotonic()) >= renewal:
                if self._feeds:
                    inbox.take_seat(db, self._seat, _SEAT_SECONDS, now - self.touched)
                renewal = now + _RENEW_SECONDS
            if noticed.is_set():
                noticed.clear()
                for feed in self._feeds:
                    feed.read(db, afresh=afresh)
                afresh, self.trouble = False, ""
            ready = _readable([self._stopped, db], 0 if noticed.is_set() else renewal - time.monotonic())
            if self._stopped in ready:
                if self._feeds:
                    inbox.leave_seat(db, self._seat)
                return
            if ready:
                db.pgconn.consume_input()
            while db.pgconn.notifies():
                noticed.set()


def _readable(sources: "list[socket.socket | Connection]", seconds: float) -> "list[socket.socket | Connection]":
    return select.select(sources, [], [], max(0.0, seconds))[0]
