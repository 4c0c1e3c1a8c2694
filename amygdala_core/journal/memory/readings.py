"""The ways in which a request can be read, and what evidence has said about each."""

from dataclasses import dataclass
from enum import StrEnum

from amygdala_core.config.redaction import excerpt
from amygdala_core.journal.database import Database
from amygdala_core.model.effect import Cost

_MOST, _LINE = 12, 300


class ReadingState(StrEnum):
    OPEN = "open"
    CONFIRMED = "confirmed"
    RULED_OUT = "ruled out"


@dataclass(frozen=True)
class Reading:
    id: int
    turn: int
    request: str  # the user's sentence
    subject: str  # what it is about: "old customer records"
    name: str  # in language/readings.toml: `records.erase`
    text: str
    cost: Cost
    state: ReadingState
    evidence: str
    by_user: bool  # their words settled it, so no step's output unsettles it


class Readings:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, conversation: int, turn: int, request: str, subject: str, name: str, text: str, cost: Cost) -> None:
        self._db.insert(
            "INSERT INTO readings (conversation, turn, request, subject, name, text, cost)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            conversation,
            turn,
            excerpt(request, _LINE),
            excerpt(subject, _LINE),
            name,
            text,
            int(cost),
        )

    def since(self, conversation: int, turn: int) -> list[Reading]:
        """The latest few from that turn on, oldest first."""
        rows = self._db.rows(
            "SELECT * FROM readings WHERE conversation = ? AND turn >= ? ORDER BY turn DESC, id DESC LIMIT ?",
            conversation,
            turn,
            _MOST,
        )
        return [
            Reading(
                row["id"],
                row["turn"],
                row["request"],
                row["subject"],
                row["name"],
                row["text"],
                Cost(row["cost"]),
                ReadingState(row["state"]),
                row["evidence"],
                bool(row["by_user"]),
            )
            for row in reversed(rows)
        ]

    def settle(self, reading: Reading, state: ReadingState, evidence: str, *, by_user: bool = False) -> None:
        self._db.change(
            "UPDATE readings SET state = ?, evidence = ?, by_user = ? WHERE id = ? AND by_user <= ?",
            state,
            excerpt(evidence, _LINE),
            by_user,
            reading.id,
            by_user,
        )
