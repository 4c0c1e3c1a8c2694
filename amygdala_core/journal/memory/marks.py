"""What a conversation knows about whose work a path holds."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from amygdala_core.journal.database import Database


class MarkKind(StrEnum):
    FOREIGN = "foreign"  # the path held the only version of someone else's work
    FREE = "free"  # it held none
    SURVEYED = "surveyed"  # a repository whose uncommitted files were all marked
    COPY = "copy"  # a step copied, moved or archived `other` to the path
    CARRIER = "carrier"  # the same, and `other` was someone else's only version


@dataclass(frozen=True)
class Mark:
    kind: MarkKind
    path: str
    at: float
    other: str = ""


class Marks:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, conversation: int, marks: Iterable[Mark]) -> None:
        with self._db.transaction():
            for mark in marks:
                if mark.kind is MarkKind.FREE:
                    self._db.change(
                        "DELETE FROM marks WHERE conversation = ? AND kind IN ('foreign', 'carrier') AND path = ?",
                        conversation,
                        mark.path,
                    )
                self._db.insert(
                    "INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?)",
                    conversation,
                    mark.kind,
                    mark.path,
                    mark.other,
                    mark.at,
                )

    def find(self, conversation: int, kinds: Iterable[MarkKind], paths: Iterable[str] | None = None) -> list[Mark]:
        values = [json.dumps(list(kinds))] + ([] if paths is None else [json.dumps(list(paths))])
        rows = self._db.rows(
            "SELECT * FROM marks WHERE conversation = ? AND kind IN (SELECT value FROM json_each(?))"
            + ("" if paths is None else " AND path IN (SELECT value FROM json_each(?))"),
            conversation,
            *values,
        )
        return [Mark(MarkKind(row["kind"]), row["path"], row["at"], row["other"]) for row in rows]
