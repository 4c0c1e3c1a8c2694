"""The ways in which a request can be read, and what evidence has said about each."""

from dataclasses import asdict, dataclass
from enum import StrEnum

from amygdala_core.config.redaction import excerpt
from amygdala_core.journal.database import Table
from amygdala_core.journal.memory.memo import Memo, Occasion, record_of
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


@dataclass(frozen=True)
class ReadingOpened(Memo):
    request: str
    subject: str
    name: str
    text: str
    cost: Cost

    def write(self, to: Occasion) -> None:
        row = asdict(self) | {"request": excerpt(self.request, _LINE), "subject": excerpt(self.subject, _LINE)}
        to.add("readings", conversation=to.conversation.id, turn=to.conversation.turn, **row)


@dataclass(frozen=True)
class ReadingSettled(Memo):
    reading: Reading
    state: ReadingState
    evidence: str
    by_user: bool = False  # their words settled it, so no step's output unsettles it

    def write(self, to: Occasion) -> None:
        sql = "UPDATE readings SET state = ?, evidence = ?, by_user = ? WHERE id = ? AND by_user <= ?"
        to.db.change(sql, self.state, excerpt(self.evidence, _LINE), self.by_user, self.reading.id, self.by_user)


class Readings(Table):
    def since(self, conversation: int, turn: int) -> list[Reading]:
        """The latest few from that turn on, oldest first."""
        sql = "SELECT * FROM readings WHERE conversation = ? AND turn >= ? ORDER BY turn DESC, id DESC LIMIT ?"
        return [
            record_of(Reading, row, cost=Cost(row["cost"]), state=ReadingState(row["state"]))
            for row in reversed(self._db.rows(sql, conversation, turn, _MOST))
        ]
