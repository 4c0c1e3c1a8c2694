"""What a reviewer sees of the other members, and does about it."""

import re
import threading
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TypeVar

from amygdala_core.journal.verdicts.outbox import Outbox
from amygdala_core.ledger import Status as IncidentStatus
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.hold import Hold, HoldState
from amygdala_core.model.status import STALLED_AFTER, AgentState, Status
from amygdala_core.review.filed import Filed
from amygdala_core.review.team import rows
from amygdala_core.review.team.mirror import Feed, Follower
from amygdala_core.review.team.rows import team_id
from amygdala_core.team import inbox
from amygdala_core.team.connection import Connection, connect, plain_errors
from amygdala_core.team.membership import NAME, Kind, Membership

T = TypeVar("T")

_HOLD = re.compile(rf"(?:hold-?)?(\d{{1,15}})@({NAME})(:[a-z2-7]{{6}})?")
_WEEK = 7 * 86_400  # of conversations, in the app


class Members:
    """Lists come from memory while the app follows the server, and otherwise from the server. They never fail.

    For a member that is only a machine, they are empty.
    """

    def __init__(
        self, membership: Membership, outbox: Outbox, clock: Callable[[], float], warn: Callable[[str], None]
    ) -> None:
        self._me, self._outbox, self._clock, self._warn = membership, outbox, clock, warn
        self.name, self.reviewing = membership.name, membership.kind is Kind.REVIEWER
        self._holds = Feed(inbox.HOLDS, self._others(rows.hold_from), clock)
        self._incidents = Feed(inbox.INCIDENTS, self._others(rows.incident_from), clock)
        self._statuses = Feed(inbox.CONVERSATIONS, self._others(rows.status_from), lambda: clock() - _WEEK)
        self._follower: Follower | None = None
        self._connection: Connection | None = None
        self._using = threading.RLock()
        self._unreadable: set[str] = set()

    @contextmanager
    def following(self) -> Iterator[None]:
        feeds = (self._holds, self._incidents, self._statuses) if self.reviewing else ()
        self._follower = follower = Follower(self._me.url, feeds)
        follower.start()
        try:
            yield
        finally:
            follower.stop()

    def touch(self) -> None:
        if self._follower:
            self._follower.touched = time.monotonic()

    @property
    def trouble(self) -> str | None:
        """Why the app cannot follow the server. Empty if it does, and None until that is known."""
        return self._follower.trouble if self._follower else None

    def revision(self) -> Hashable:
        return self._holds.version, self._incidents.version, self._statuses.version, self.trouble

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def holds(self) -> list[Hold]:
        """All that are pending, and the latest of the rest."""
        return [self._now(hold) for hold in self._list(self._holds)]

    def incidents(self) -> Sequence[Filed]:
        """All that are unresolved, and the latest of the rest."""
        return self._list(self._incidents)

    def statuses(self, since: float) -> list[Status]:
        """One with an open hold is listed whatever its age."""
        feed = self._statuses
        if not self._follower:
            feed = Feed(inbox.CONVERSATIONS, self._others(rows.status_from), lambda: since)
        if not (told := self._list(feed)):
            return []
        undecided = {hold.id for hold in self.holds() if hold.state is HoldState.OPEN}
        found = (self._standing(each, undecided) for each in told)
        return [each for each in found if each.seen >= since or each.holds]

    def hold(self, id: str) -> Hold:
        with self._session() as db:
            return self._now(_read(rows.hold_from, _find(db, id)))

    def decide(self, hold: Hold, what: str, text: str = "", *, conversation: bool = False) -> Hold:
        """`what` is `release`, `deny`, `ask`, `comment` or `vote`."""
        with self._session() as db:
            row = inbox.decide(db, _find(db, hold.id)["id"], hold.revision, what, text, conversation)
        return _read(rows.hold_from, row)

    def stored(self, shown: Sequence[Filed]) -> list[Filed]:
        """As they stand now."""
        with self._session() as db:
            return [_read(rows.incident_from, row) for row in inbox.incidents_at(db, [each.row for each in shown])]

    def triage(self, incidents: Sequence[Filed], status: IncidentStatus | None, note: str) -> None:
        with self._session() as db:
            inbox.triage(db, [each.row for each in incidents], status and status.value, note)

    def unresolved_critical(self, project: str, ledger: str) -> list[Filed]:
        """In every ledger but that one of this machine's. A gate must not pass on what it could not read."""
        with self._session(Kind.GATE) as db:
            found = inbox.unresolved_critical(db, project)
        return [_read(rows.incident_from, row) for row in found if not (self._own(row) and row["ledger"] == ledger)]

    def _list(self, feed: Feed[T]) -> Sequence[T]:
        if self.reviewing and not self._follower:
            try:
                with self._session() as db:
                    feed.read(db, afresh=True)
            except AmygdalaError as error:
                self._warn(f"only this machine is shown: {error}")
                return ()
        return feed.records

    @contextmanager
    def _session(self, enough: Kind = Kind.REVIEWER) -> Iterator[Connection]:
        """One connection is kept. It is tried first, since a write whose answer is lost cannot be sent again."""
        if self._me.kind not in (enough, Kind.REVIEWER):
            raise AmygdalaError(
                "forbidden", f"that takes a {enough}'s URL: {self.name} is a {self._me.kind} in its team"
            )
        with self._using:
            if self._connection:
                with suppress(AmygdalaError), plain_errors():
                    self._connection.execute("")
            if not self._connection or self._connection.closed:
                self._connection = connect(self._me.url)
            with plain_errors():
                yield self._connection

    def _own(self, row: inbox.Row) -> bool:
        """The hooks here may report under another name than the reviewer's."""
        return row["origin"] == self._outbox.origin() and (
            row["member"] == self.name or f"_{row['member']}_" in (self._outbox.role() or "")
        )

    def _others(self, record: Callable[[inbox.Row], T]) -> Callable[[inbox.Row], T | None]:
        """This machine's rows are known better from its journal. One bad row must not hide the rest."""

        def read(row: inbox.Row) -> T | None:
            if self._own(row):
                return None
            try:
                return _read(record, row)
            except AmygdalaError as error:
                if str(error) not in self._unreadable:
                    self._unreadable.add(str(error))
                    self._warn(str(error))
                return None

        return read

    def _now(self, hold: Hold) -> Hold:
        """A machine that has vanished never reports the end of a wait."""
        over = hold.waiting_until is not None and hold.waiting_until < self._clock()
        return replace(hold, waiting_until=None) if over else hold

    def _standing(self, status: Status, undecided: set[str]) -> Status:
        """Nor does it report that it has gone quiet."""
        holds = tuple(id for id in status.holds if id in undecided)
        if status.state is AgentState.WORKING and self._clock() - status.seen > STALLED_AFTER:
            return replace(status, holds=holds, state=AgentState.STALLED, why="no event in mid-turn")
        if status.state is AgentState.BLOCKED and status.holds and not holds:
            why = f"its hold is decided, and {status.machine} has not reported since"
            return replace(status, holds=holds, state=AgentState.STALLED, why=why)
        return replace(status, holds=holds)


def _find(db: Connection, id: str) -> inbox.Row:
    """The journal's tag may be left out if the member has only one hold of that number."""
    if not (match := _HOLD.fullmatch(id.strip().lower())):
        raise AmygdalaError("invalid_arg", f"{id!r} is not a hold's id, which looks like hold-12 or hold-12@box")
    local, member, tag = f"hold-{int(match[1])}", match[2], match[3] or ""
    found = [row for row in inbox.holds_named(db, member, local) if team_id(local, row).endswith(tag)]
    if not found:
        raise AmygdalaError("not_found", f"there is no {local}@{member}{tag}; `amygdala holds` lists the open ones")
    if tag and len(found) > 1:  # to choose by their states would let a machine show one and have the other released
        raise AmygdalaError("conflict", f"{member} has {len(found)} holds with that id: decide it on that machine")
    if len(found) > 1:
        raise AmygdalaError(
            "invalid_arg", f"{member} has {len(found)} of that number: give the whole id, as `amygdala holds` shows it"
        )
    return found[0]


def _read(record: Callable[[inbox.Row], T], row: inbox.Row) -> T:
    try:
        return record(row)
    except (AmygdalaError, ValueError, RecursionError):
        raise AmygdalaError("storage", f"{row['member']} has shared a record that cannot be read") from None
