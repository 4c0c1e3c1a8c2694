"""A memo is what a check wants remembered. The check only yields it, and the guard writes it with the verdict."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from amygdala_core.journal.conversations import Conversation
from amygdala_core.journal.database import Database


@dataclass(frozen=True)
class Occasion:
    """The event that a memo is written for."""

    db: Database
    conversation: Conversation
    project: str
    at: float
    step: int | None

    def add(self, table: str, on_conflict: str = "ABORT", **row: object) -> None:
        marks = ", ".join("?" * len(row))
        self.db.insert(f"INSERT OR {on_conflict} INTO {table} ({', '.join(row)}) VALUES ({marks})", *row.values())


class Memo(ABC):
    @abstractmethod
    def write(self, to: Occasion) -> None: ...


class Table:
    """Reads what memos wrote. It has no way to write, so a check may hold one."""

    def __init__(self, database: Database) -> None:
        self._db = database
