"""The skills that a conversation has invoked, read or been told of."""

from collections.abc import Iterable

from amygdala_core.journal.database import Database


class KnownSkills:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, conversation: int, names: Iterable[str]) -> None:
        for name in names:
            self._db.insert("INSERT OR IGNORE INTO known_skills VALUES (?, ?)", conversation, name)

    def has(self, conversation: int, name: str) -> bool:
        found = self._db.row("SELECT 1 FROM known_skills WHERE conversation = ? AND name = ?", conversation, name)
        return found is not None
