"""The one way back from a status, even a final one: for the reviewer who has just pressed the wrong key."""

from collections.abc import Sequence

from amygdala_core.ledger.entries import Entry, read_incident
from amygdala_core.ledger.incident import Incident
from amygdala_core.ledger.ledger import Ledger, change
from amygdala_core.model.errors import AmygdalaError


class UndoingLedger(Ledger):
    def take_back(self, moves: Sequence[tuple[Incident, Incident]], author: str) -> None:
        """Each move is an incident before and after. If one has changed since, none is taken back."""
        by_id = {after.id: (before, after) for before, after in moves}

        def move(id: str, entry: Entry, now: str) -> None:
            before, after = by_id[id]
            if read_incident(id, entry) != after:
                raise AmygdalaError("conflict", f"{id} has changed since it became {after.status}, so that stands")
            changes: dict[str, object] = {"status": before.status}
            if before.resolved_at != after.resolved_at:
                changes["resolved_at"] = before.resolved_at
            change(entry, now, changes, f"took back {after.status}", author)

        self._edit(by_id, move)
