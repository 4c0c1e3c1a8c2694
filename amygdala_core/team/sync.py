"""Keeps this machine and its team in step. A thread waits for the server's notices and for the outbox's bell."""

import atexit
import logging
import os
import random
import selectors
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress

from filelock import FileLock, Timeout

from amygdala_core.config.home import Home
from amygdala_core.journal import Journal
from amygdala_core.journal.verdicts.outbox import Outbox, bell, ring
from amygdala_core.journal.verdicts.presence import present
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.team.connection import PRESENCE_CHANNEL, Connection, connected
from amygdala_core.team.membership import Membership
from amygdala_core.team.receiving import Receiver
from amygdala_core.team.sending import Sender

_log = logging.getLogger(__name__)
ROUND = 1.0  # seconds, as are the rest. Conversations and ledgers, which nobody waits for, go out this often.
FIRST_RETRY, LAST_RETRY = 0.25, 5.0
_LOOKS_BACK = 600.0  # on joining, so that nothing is missed while the thread starts
_STAYS_FOR = 86_400.0
_LEDGER_RETRY = 30.0
_LOCK_WAIT = 10.0
_CLOSING = 4.0
_PENDING = "SELECT local_id FROM holds WHERE member = (SELECT me()) AND origin = %s AND state IN ('open', 'released')"
_SEATS = "SELECT extract(epoch FROM max(until) - now())::float8 AS seconds FROM presence"


class Exchange:
    """One member's traffic with the team. It is for one thread, and processes take turns."""

    def __init__(self, home: Home, member: Membership, env: Mapping[str, str]) -> None:
        self._home, self._member, self._env = home, member, env
        self._journal = Journal(home.journal)
        self.outbox = Outbox(self._journal)
        self._parts: tuple[Sender, Receiver] | None = None

    def open(self) -> tuple[Sender, Receiver]:
        """From here on, the journal keeps an outbox. So does one that has taken its place."""
        self._journal.refresh()
        origin = self.outbox.open(self._member.role, time.time() - _LOOKS_BACK)
        if not self._parts or self._parts[0].origin != origin:
            self._parts = Sender(self._journal, origin, self._env), Receiver(self._journal, origin)
        return self._parts

    def mend(self, db: Connection) -> None:
        """Marks all that either side takes to be pending: the server may be back from a backup, or we from leaving."""
        origin = self.open()[0].origin
        self.outbox.repeat_holds([row["local_id"] for row in db.execute(_PENDING, [origin])])
        self.outbox.repeat(time.time())

    def run(self, db: Connection, *, receive: bool = True, everything: bool = True) -> bool:
        """Holds come first, both ways. False if a ledger could not take what was received."""
        with self._turn():
            sender, receiver = self.open()
            decisions = receiver.decisions(db) if receive else []
            held = sender.holds(db)
            triage = receiver.triage(db) if receive else []
            if everything or held or decisions or triage:
                sender.incidents(db)
                sender.conversations(db)
            return receiver.acknowledge(db, "holds", decisions) & receiver.acknowledge(db, "incidents", triage)

    def close(self) -> None:
        self._journal.close()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Otherwise an older state of a row could arrive after a newer one."""
        try:
            with FileLock(self._home.state / "team.lock", timeout=_LOCK_WAIT):
                yield
        except Timeout:
            raise AmygdalaError("conflict", "another process is still sending to the team") from None


def sync_once(home: Home, member: Membership, *, only_news: bool = False) -> None:
    """With `only_news` it takes no decision in, and connects only if there is something to send."""
    with closing(Exchange(home, member, os.environ)) as exchange:
        sender, _ = exchange.open()
        if not only_news or sender.has_news():
            with connected(member.url) as db:
                exchange.mend(db)
                exchange.run(db, receive=not only_news)


def send_news(home: Home, member: Membership, ledger: tuple[str, str] | None) -> None:
    """For a command, which cannot count on a resident process. `ledger` is a project's root and the file it wrote.

    It only sends: an agent may run the command, with the URL of a database of its own.
    """
    with closing(Journal(home.journal)) as journal:
        if ledger:
            journal.conversations.remember_project(*ledger)
        if reports_otherwise(journal, member):
            return
    sync_once(home, member, only_news=True)


def reports_otherwise(journal: Journal, member: Membership) -> bool:
    """A person may review with a URL of their own on a machine whose hooks have another. Its holds must not double."""
    return Outbox(journal).role() not in (None, member.role)


def stop_reporting(home: Home) -> None:
    """What is unsent stays on this machine."""
    with suppress(AmygdalaError), closing(Journal(home.journal)) as journal:
        Outbox(journal).close()


class Sync:
    """The thread. It ends when it is closed, or when `wanted` says that the machine has left."""

    def __init__(self, home: Home, member: Membership, env: Mapping[str, str], wanted: Callable[[], bool]) -> None:
        self.member, self._home, self._wanted = member, home, wanted
        self._exchange = Exchange(home, member, env)
        self._closed = threading.Event()
        self.caught_up = threading.Event()  # once the first try is over, or at once if no hold is pending
        self._trouble, self._pause = "", 0.0
        self._expects_news = False
        self._thread = threading.Thread(target=self._work, name="team", daemon=True)
        self._thread.start()
        atexit.register(self.close)  # a program of the user's may end without closing its conversation

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    @property
    def busy(self) -> bool:
        """Whether a hold or a decision would be late if the process left now."""
        return self._expects_news and self.running

    def close(self, *, wait: bool = True) -> None:
        """What has gathered goes out first, if the server answers in time."""
        self._closed.set()
        atexit.unregister(self.close)
        ring(self._home)
        self._thread.join(_CLOSING if wait else 0)

    def _work(self) -> None:
        with closing(self._exchange):
            while self._wanted():
                last_try = self._closed.is_set()
                try:
                    self._look_ahead()
                    with connected(self.member.url) as db:
                        self._follow(db)
                    return
                except Exception as error:  # nobody reads this thread's stderr, and the next try may do better
                    if (trouble := str(error)) != self._trouble:
                        _log.warning("team: %s", trouble, exc_info=not isinstance(error, AmygdalaError | OSError))
                    self._trouble = trouble
                self.caught_up.set()
                if last_try:
                    return
                self._pause = min(max(2 * self._pause, FIRST_RETRY), LAST_RETRY)
                self._closed.wait(self._pause * random.uniform(0.5, 1))  # so that members do not all return at once

    def _follow(self, db: Connection) -> None:
        """It listens before it catches up, so nothing falls between the two. While idle, it asks the server nothing."""
        from psycopg import sql

        channels = {self.member.role, PRESENCE_CHANNEL}
        db.execute(sql.SQL("LISTEN {}; LISTEN {}").format(*map(sql.Identifier, channels)))
        self._exchange.mend(db)
        with _waiting(self._home, db) as wait, ExitStack() as seat:
            seated, seat_ends, next_round, retry_at = False, 0.0, 0.0, float("inf")
            while self._wanted():
                leaving, now = self._closed.is_set(), time.monotonic()
                if PRESENCE_CHANNEL in channels:
                    seat_ends = now + (db.execute(_SEATS).fetchall()[0]["seconds"] or 0)
                if seated != (seated := now < seat_ends):
                    seat.enter_context(present(self._home, remote=True)) if seated else seat.close()
                receive, due = self.member.role in channels or now >= retry_at, leaving or now >= next_round
                settled = self._exchange.run(db, receive=receive, everything=due)
                self.caught_up.set()
                if leaving:
                    return
                if receive:
                    retry_at = float("inf") if settled else now + _LEDGER_RETRY
                if due:
                    next_round, self._trouble, self._pause = now + ROUND, "", 0.0
                    self._look_ahead()
                channels = wait(next_round - time.monotonic())

    def _look_ahead(self) -> None:
        self._exchange.open()
        self._expects_news = self._exchange.outbox.expects_news(time.time() - _STAYS_FOR)
        if not (self.caught_up.is_set() or self._exchange.outbox.expects_news(0)):
            self.caught_up.set()


@contextmanager
def _waiting(home: Home, db: Connection) -> Iterator[Callable[[float], set[str]]]:
    """Gives a function that waits for a notice or the bell, and returns the channels that have spoken."""

    def notices() -> set[str]:
        return {each.channel for each in db.notifies(timeout=0)}

    def wait(seconds: float) -> set[str]:
        if early := notices():  # those that came with the answer to a query
            return early
        selector.select(max(seconds, 0))
        with suppress(BlockingIOError):
            os.read(pipe, 65_536)
        return notices()

    with ExitStack() as stack:
        selector = stack.enter_context(selectors.DefaultSelector())
        with suppress(FileExistsError):
            os.mkfifo(bell(home), 0o600)
        pipe = os.open(bell(home), os.O_RDWR | os.O_NONBLOCK)
        stack.callback(os.close, pipe)
        for each in (pipe, db.fileno()):
            selector.register(each, selectors.EVENT_READ)
        yield wait
