"""Calls that keep failing in one way. Only digests are stored."""

from dataclasses import dataclass

from amygdala_core.journal.conversations import Conversation
from amygdala_core.journal.database import Database


@dataclass(frozen=True)
class Streak:
    error: str
    count: int
    first: int  # the number of the step that began it


class Failures:
    def __init__(self, database: Database) -> None:
        self._db = database

    def of(self, conversation: Conversation, call: str) -> Streak | None:
        """In this turn."""
        row = self._db.row(
            "SELECT * FROM failures WHERE conversation = ? AND call = ? AND turn = ?",
            conversation.id,
            call,
            conversation.turn,
        )
        return Streak(row["error"], row["count"], row["first"]) if row else None

    def put(self, conversation: Conversation, call: str, streak: Streak) -> None:
        self._db.insert(
            "INSERT OR REPLACE INTO failures VALUES (?, ?, ?, ?, ?, ?)",
            conversation.id,
            call,
            streak.error,
            conversation.turn,
            streak.count,
            streak.first,
        )

    def clear(self, conversation: Conversation, call: str) -> None:
        self._db.change("DELETE FROM failures WHERE conversation = ? AND call = ?", conversation.id, call)
