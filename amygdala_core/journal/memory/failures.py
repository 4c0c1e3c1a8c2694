"""Calls that keep ending in one way. Only digests are stored."""

from dataclasses import asdict, dataclass

from amygdala_core.journal.conversations import Conversation
from amygdala_core.journal.database import Table
from amygdala_core.journal.memory.memo import Memo, Occasion

SUCCESS = "="  # begins the `error` of a streak of successes
CIRCLE = 4  # so many repeats of a success are a circle


@dataclass(frozen=True)
class Streak:
    error: str
    count: int
    first: int  # the number of the step that began it


@dataclass(frozen=True)
class Tried(Memo):
    call: str
    streak: Streak | None  # None ends it

    def write(self, to: Occasion) -> None:
        id, turn = to.conversation.id, to.conversation.turn
        if self.streak:
            row = asdict(self.streak) | {"step": to.step or 0}
            to.add("failures", "REPLACE", conversation=id, call=self.call, turn=turn, **row)
        else:
            to.db.change("DELETE FROM failures WHERE conversation = ? AND call = ?", id, self.call)


class Failures(Table):
    def of(self, conversation: Conversation, call: str) -> Streak | None:
        """In this turn."""
        sql = "SELECT * FROM failures WHERE conversation = ? AND call = ? AND turn = ?"
        row = self._db.row(sql, conversation.id, call, conversation.turn)
        return Streak(row["error"], row["count"], row["first"]) if row else None
