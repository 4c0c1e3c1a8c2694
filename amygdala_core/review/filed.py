"""An incident as a reviewer meets it."""

from dataclasses import dataclass
from pathlib import Path

from amygdala_core.ledger import Incident, Source


@dataclass(frozen=True, slots=True)
class Filed:
    """An incident with where it is kept. Its id alone is only unique within one ledger."""

    incident: Incident
    project: str
    path: Path
    machine: str = ""  # the member of the team that has the ledger; empty for this machine
    row: int = 0  # its id in the team's database

    @property
    def hold(self) -> str | None:
        return self.origin("hold")

    def origin(self, kind: str) -> str | None:
        """The id of the `hold`, `copy` or `claim` that the guard opened it for."""
        id = self.incident.source_id or ""
        return id if self.incident.source is Source.GUARD and id.startswith(f"{kind}-") else None
