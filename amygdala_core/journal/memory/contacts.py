"""The hosts, tools and parts of the tree that agents have met in each project."""

from collections.abc import Iterable

from amygdala_core.config.redaction import excerpt
from amygdala_core.journal.database import Database

_NAME = 100


class Contacts:
    def __init__(self, database: Database) -> None:
        self._db = database

    def knows(self, project: str, kind: str, name: str) -> bool:
        sql = "SELECT 1 FROM contacts WHERE project = ? AND kind = ? AND name = ?"
        return self._db.row(sql, project, kind, excerpt(name, _NAME)) is not None

    def has_met(self, project: str, number: int) -> bool:
        """Whether the project has at least this many contacts."""
        return (
            self._db.row("SELECT 1 FROM contacts WHERE project = ? LIMIT 1 OFFSET ?", project, number - 1) is not None
        )

    def add(self, project: str, contacts: Iterable[tuple[str, str]]) -> None:
        for kind, name in contacts:
            if not self.knows(project, kind, name):
                self._db.insert("INSERT OR IGNORE INTO contacts VALUES (?, ?, ?)", project, kind, excerpt(name, _NAME))
