"""The hosts, tools and parts of the tree that agents have met in each project."""

from dataclasses import dataclass

from amygdala_core.config.redaction import excerpt
from amygdala_core.journal.database import Table
from amygdala_core.journal.memory.memo import Memo, Occasion

_NAME = 100


@dataclass(frozen=True)
class Met(Memo):
    kind: str
    name: str

    def write(self, to: Occasion) -> None:
        to.add("contacts", "IGNORE", project=to.project, kind=self.kind, name=excerpt(self.name, _NAME))


class Contacts(Table):
    def knows(self, project: str, kind: str, name: str) -> bool:
        sql = "SELECT 1 FROM contacts WHERE project = ? AND kind = ? AND name = ?"
        return self._db.row(sql, project, kind, excerpt(name, _NAME)) is not None

    def has_met(self, project: str, number: int) -> bool:
        """Whether the project has at least this many contacts."""
        sql = "SELECT 1 FROM contacts WHERE project = ? LIMIT 1 OFFSET ?"
        return self._db.row(sql, project, number - 1) is not None
