"""The guard's way into a ledger: any write may be made again after a crash, and counts once."""

from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime

from amygdala_core.ledger import values
from amygdala_core.ledger.entries import Entry, read_incident
from amygdala_core.ledger.incident import Incident, Status
from amygdala_core.ledger.ledger import Ledger, change
from amygdala_core.ledger.times import format_time


class FollowingLedger(Ledger):
    since = 0.0
    """`assess` returns an incident with the same `source_id` that was opened at this time or later, if there is one."""

    def follow(self, id: str, news: Callable[[Incident], tuple[Status, str, str] | None]) -> None:
        """Asks for a status, a note and its author while other writers wait. A final incident gets only the note."""

        def move(id: str, entry: Entry, now: str) -> None:
            before = read_incident(id, entry)
            if told := news(before):
                status, note, author = told
                changes: dict[str, object] = {}
                if not before.final and before.status.may_become(status):
                    changes = {"status": status, "resolved_at": now} if status.final else {"status": status}
                change(entry, now, changes, values.text("note", note), values.text("author", author))

        self._edit([id], move)

    def get_many(self, ids: Iterable[str]) -> dict[str, Incident]:
        """Those that exist, from one reading."""
        entries = self._store.read()
        return {id: read_incident(id, entries[id]) for id in ids if isinstance(entries.get(id), dict)}

    def _opened_already(self, entries: Mapping[str, Entry], incident: Incident) -> Incident | None:
        earliest = format_time(datetime.fromtimestamp(self.since, UTC))
        ours = (
            read_incident(id, entry)
            for id, entry in entries.items()
            if isinstance(entry, dict) and entry.get("source_id") == incident.source_id
        )
        return next((each for each in ours if each.created_at >= earliest), None)
