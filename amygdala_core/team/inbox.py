"""What a reviewer asks of the team's database, and writes to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from amygdala_core.team.connection import Connection
from amygdala_core.team.records import text

Row = dict[str, Any]

_INCIDENTS = """(
    SELECT *, (
        SELECT json_agg(json_build_object('at', at, 'reviewer', reviewer, 'note', note) ORDER BY id)
        FROM triage WHERE incident = i.id AND id > i.applied
    ) AS triage FROM incident_inbox i
)"""
_UNRESOLVED = "status NOT IN ('resolved', 'accepted', 'cancelled')"
_RECENT = "changed_at >= now() - interval '14 days'"  # any older hold has lapsed in `inbox`
_PENDING = f"state IN ('open', 'released') AND {_RECENT}"


@dataclass(frozen=True)
class Subject:
    """One of the shared tables. However many rows it has, a reviewer starts from those that matter now."""

    source: str
    current: str  # a query for their ids

    def read(self, db: Connection, mark: str | None, since: float) -> tuple[list[Row], str]:
        """The current rows, or with the mark of an earlier read those written since. Returns the next mark too."""
        wanted = "changed >= %(mark)s::xid8" if mark else f"id = ANY(ARRAY({self.current}))"
        rows = db.execute(
            "SELECT * FROM (SELECT pg_snapshot_xmin(pg_current_snapshot())::text AS mark) now"
            f" LEFT JOIN (SELECT * FROM {self.source} rows WHERE {wanted}) found ON true",
            {"mark": mark, "since": since},
            prepare=False,  # a plan made for any mark would read the whole table
        ).fetchall()
        return [row for row in rows if row["id"] is not None], rows[0]["mark"]


HOLDS = Subject(
    "inbox",
    f"SELECT id FROM holds WHERE {_PENDING} UNION SELECT id FROM holds WHERE decided > applied AND {_RECENT}"
    f" UNION (SELECT id FROM holds WHERE NOT ({_PENDING}) ORDER BY changed_at DESC LIMIT 200)",
)
INCIDENTS = Subject(
    _INCIDENTS,
    f"SELECT id FROM incidents WHERE {_UNRESOLVED} UNION (SELECT id FROM incidents ORDER BY changed_at DESC LIMIT 200)",
)
CONVERSATIONS = Subject(
    "conversations",
    "SELECT id FROM conversations WHERE seen >= %(since)s UNION SELECT id FROM conversations"
    f" WHERE (member, origin) IN (SELECT member, origin FROM holds WHERE state = 'open' AND {_RECENT})"
    " AND strpos(record, 'hold-') > 0",
)


def holds_named(db: Connection, member: str, local_id: str) -> list[Row]:
    """One for each journal of that member's."""
    return db.execute("SELECT * FROM inbox WHERE (member, local_id) = (%s, %s)", [member, local_id]).fetchall()


def incidents_at(db: Connection, ids: Sequence[int]) -> list[Row]:
    return db.execute(f"SELECT * FROM {_INCIDENTS} rows WHERE id = ANY(%s)", [list(ids)]).fetchall()


def unresolved_critical(db: Connection, project: str) -> list[Row]:
    query = "SELECT *, NULL AS triage FROM unresolved_critical WHERE project = %s ORDER BY id DESC"
    return db.execute(query, [project]).fetchall()


def decide(db: Connection, hold: int, revision: int, what: str, reason: str, for_conversation: bool) -> Row:
    """Returns the hold as it then stands. The server turns away all but the first decision on a revision."""
    db.execute(
        "INSERT INTO decisions (hold, revision, what, reason, for_conversation) VALUES (%s, %s, %s, %s, %s)",
        [hold, revision, what, text(reason), for_conversation],
    )
    return db.execute("SELECT * FROM inbox WHERE id = %s", [hold]).fetchall()[0]


def triage(db: Connection, incidents: Sequence[int], status: str | None, note: str) -> None:
    """All of them or none."""
    db.execute(
        "INSERT INTO triage (incident, status, note) SELECT id, %s, %s FROM unnest(%s::bigint[]) id ORDER BY id",
        [status, text(note), list(incidents)],
    )


def take_seat(db: Connection, seat: str, seconds: float, idle: float) -> None:
    """For that many seconds, members' calls wait for this reviewer, who last used the app `idle` seconds ago."""
    db.execute(
        "INSERT INTO presence (seat, until, touched_at)"
        " VALUES (%s, now() + make_interval(secs => %s), now() - make_interval(secs => %s))"
        " ON CONFLICT (reviewer, seat) DO UPDATE SET until = excluded.until, touched_at = excluded.touched_at",
        [seat, seconds, idle],
    )


def leave_seat(db: Connection, seat: str) -> None:
    """Also clears away this reviewer's seats that a killed app has left."""
    db.execute("DELETE FROM presence WHERE seat = %s OR until < now()", [seat])
