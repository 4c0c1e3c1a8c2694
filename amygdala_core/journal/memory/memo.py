"""A memo is what a check wants remembered. The check only yields it, and the guard writes it with the verdict."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from amygdala_core.journal.conversations import Conversation
from amygdala_core.journal.database import Database, Row

_Record = TypeVar("_Record")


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


def record_of(kind: type[_Record], row: Row, /, **converted: object) -> _Record:
    """A dataclass from the columns that have its fields' names, or else from `converted`."""
    shape: Any = kind
    return kind(**{each.name: row[each.name] for each in fields(shape) if each.name not in converted}, **converted)
