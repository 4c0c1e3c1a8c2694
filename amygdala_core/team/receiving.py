"""Applies what the team's reviewers did about this machine's holds and incidents, each thing once."""

import hashlib
import logging
import time
from pathlib import Path

from amygdala_core.guard.holds.incidents import Incidents
from amygdala_core.guard.holds.lifecycle import lapse
from amygdala_core.journal import Journal
from amygdala_core.journal.learning.outcomes import FALSE_ALARM, USEFUL
from amygdala_core.journal.verdicts.holds import hold_number
from amygdala_core.journal.verdicts.outbox import Outbox
from amygdala_core.ledger import Incident, Status
from amygdala_core.ledger.following import FollowingLedger
from amygdala_core.model.effect import Cost
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.hold import Hold, HoldState
from amygdala_core.team import records
from amygdala_core.team.connection import Connection
from amygdala_core.team.records import Record

_log = logging.getLogger(__name__)
_LOCK_SECONDS = 3
_MOVES = {
    "release": (HoldState.RELEASED, (HoldState.OPEN, HoldState.DENIED)),
    "deny": (HoldState.DENIED, (HoldState.OPEN, HoldState.RELEASED)),
}
# An agent can write `applied`, so it only says where to look. The journal knows what has been heard.
_DECISIONS = """
    SELECT d.*, h.id AS subject, h.local_id FROM holds h JOIN decisions d ON d.hold = h.id
    WHERE h.member = (SELECT me()) AND h.origin = %s AND h.decided > h.applied ORDER BY d.id
"""
_TRIAGE = """
    SELECT t.*, i.id AS subject, i.ledger, i.local_id FROM incidents i JOIN triage t ON t.incident = i.id
    WHERE i.member = (SELECT me()) AND i.origin = %s AND i.decided > i.applied ORDER BY t.id
"""


class Receiver:
    def __init__(self, journal: Journal, origin: str) -> None:
        self._journal, self._outbox, self._origin = journal, Outbox(journal), origin
        self._incidents = Incidents(journal, time.time)

    def decisions(self, db: Connection) -> list[Record]:
        """In one transaction, so that a release that was taken back cannot be used in between."""
        rows = db.execute(_DECISIONS, [self._origin]).fetchall()
        if not rows:
            return rows
        decided: dict[str, Hold] = {}
        overruled: set[str] = set()
        notes: list[tuple[Hold, Record]] = []
        with self._journal.transaction():
            for row in self._unheard(rows):
                hold = self._hold_as_shown(row)
                if hold and row["what"] in _MOVES:
                    if hold.id not in overruled and (moved := self._decide(hold, row)):
                        decided[hold.id] = moved
                    else:
                        overruled.add(hold.id)
                elif hold and row["what"] == "vote" and row["reason"] in (USEFUL, FALSE_ALARM):
                    self._journal.holds.vote(hold, row["reason"], row["reviewer"], _when(row))
                elif hold and row["what"] == "ask" and hold.state is HoldState.OPEN:
                    self._journal.holds.ask(hold, row["reason"], row["reviewer"], _when(row))
                    notes.append((hold, row | {"reason": f"asked for evidence: {row['reason']}"}))
                elif hold and row["what"] == "comment":
                    notes.append((hold, row))
                    continue  # it is heard once the ledger has it
                self._outbox.hear(row["id"], row["at"])
            lapsed = lapse(self._journal, time.time())
        self._incidents.follow(*decided.values(), *lapsed)
        for hold, row in notes:
            self._note(hold.ledger, hold.incident, row, None, row["reason"])
        return rows

    def triage(self, db: Connection) -> list[Record]:
        rows = db.execute(_TRIAGE, [self._origin]).fetchall()
        for row in self._unheard(rows):
            ledgers = {records.label(path): path for _, path in self._journal.conversations.projects()}
            status = Status(row["status"]) if row["status"] else None
            self._note(ledgers.get(row["ledger"], ""), row["local_id"], row, status, row["note"] or f"marked {status}")
        return rows

    def acknowledge(self, db: Connection, table: str, rows: list[Record]) -> bool:
        """After their effects have been sent, so that reviewers never see them undone. False if some must wait."""
        waiting = {row["subject"] for row in self._unheard(rows)}
        if last := {row["subject"]: row["id"] for row in rows if row["subject"] not in waiting}:
            statement = f"UPDATE {table} SET applied = %s WHERE id = %s"
            db.cursor().executemany(statement, [(id, subject) for subject, id in last.items()])
        return not waiting

    def _unheard(self, rows: list[Record]) -> list[Record]:
        return [row for row in rows if not self._outbox.has_heard(row["id"], row["at"])]

    def _hold_as_shown(self, row: Record) -> Hold | None:
        """An agent can put a harmless row in the place of its next hold. A decision on that is none on the hold."""
        try:
            shown = self._outbox.shown(hold_number(row["local_id"]))
        except AmygdalaError:
            shown = None
        if shown and hashlib.sha256(shown.encode()).hexdigest() == row["digest"]:
            return self._journal.holds.get(row["local_id"])
        _log.warning("team: a decision on %.40r was ignored: that is not the hold that was sent", row["local_id"])
        return None

    def _decide(self, hold: Hold, row: Record) -> Hold | None:
        """None if the hold has changed since the reviewer saw it. What was decided on this machine stands."""
        state, before = _MOVES[row["what"]]
        if hold.revision != row["revision"] or hold.state not in before:
            return None
        lasting = row["for_conversation"] and state is HoldState.RELEASED and hold.case.cost < Cost.SEVERE
        return self._journal.holds.decide(
            hold, state, row["reviewer"], _when(row), reason=row["reason"], for_conversation=lasting
        )

    def _note(self, ledger: str, incident: str, row: Record, status: Status | None, text: str) -> None:
        """A ledger is outside the journal's transactions, so its last note says whether this was written already."""
        text = text.strip()

        def news(found: Incident) -> tuple[Status, str, str] | None:
            written = [(each.author, each.text) for each in found.notes[-1:]] == [(row["reviewer"], text)]
            return (
                None if written and status in (None, found.status) else (status or found.status, text, row["reviewer"])
            )

        try:
            if incident and Path(ledger).is_file():
                FollowingLedger(ledger, wait=_LOCK_SECONDS).follow(incident, news)
        except AmygdalaError as error:
            _log.warning("team: the ledger was not updated: %s", error)
            if error.code not in ("not_found", "invalid_arg"):
                return
        self._outbox.hear(row["id"], row["at"])


def _when(row: Record) -> float:
    """A release that comes late lapses a day after it was given."""
    return min(float(row["at"]), time.time())
