"""Each turn's receipt, and the parts of the record that it is made from."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from amygdala_core.journal.database import Row, Table
from amygdala_core.journal.steps import Step, step_from
from amygdala_core.model.receipt import Line, Receipt, State, Topic

_MOST = 50  # of each part


@dataclass(frozen=True)
class TaggedStep:
    step: Step
    tags: frozenset[str]


class Receipts(Table):
    def save(self, receipt: Receipt) -> None:
        """A turn that ends again, as after a background task, keeps its last."""
        sql = "INSERT OR REPLACE INTO receipts VALUES (?, ?, ?, ?)"
        self._db.insert(sql, receipt.conversation, receipt.turn, receipt.at, lines_text(receipt.lines))

    def of(self, conversation: int, turn: int) -> Receipt | None:
        row = self._db.row("SELECT * FROM receipts WHERE conversation = ? AND turn = ?", conversation, turn)
        return _receipt(row) if row else None

    def recent(self, conversation: int, limit: int) -> list[Receipt]:
        """Newest first."""
        sql = "SELECT * FROM receipts WHERE conversation = ? ORDER BY turn DESC LIMIT ?"
        return [_receipt(row) for row in self._db.rows(sql, conversation, limit)]

    def latest(self, conversations: Iterable[int]) -> dict[int, Receipt]:
        rows = self._db.rows(
            "SELECT receipts.* FROM json_each(?) CROSS JOIN receipts ON conversation = value"
            " AND turn = (SELECT max(turn) FROM receipts WHERE conversation = value)",
            json.dumps(list(conversations)),
        )
        return {row["conversation"]: _receipt(row) for row in rows}

    def last_in(self, project: str) -> int | None:
        """The conversation whose turn was the last to end there."""
        sql = "SELECT id FROM conversations JOIN receipts ON conversation = id WHERE project = ? ORDER BY at DESC"
        row = self._db.row(f"{sql} LIMIT 1", project)
        return row["id"] if row else None


class TurnRecord(Table):
    """Lists come newest first. `after` is a step's id."""

    def before(self, conversation: int, turn: int, most: int) -> Step | None:
        """The last step of an earlier turn, or else the one before this turn's last `most`."""
        last = "SELECT number FROM steps WHERE conversation = ?1 ORDER BY id DESC LIMIT 1"
        sql = f"SELECT * FROM steps WHERE conversation = ?1 AND (turn < ?2 OR number <= ({last}) - ?3)"
        row = self._db.row(f"{sql} ORDER BY id DESC LIMIT 1", conversation, turn, most)
        return step_from(row) if row else None

    def step(self, id: int) -> TaggedStep | None:
        return next(iter(self._traced("id = ?", id)), None)

    def numbered(self, conversation: int, number: int) -> Step | None:
        row = self._db.row(
            "SELECT * FROM steps WHERE conversation = ? AND number = ? ORDER BY id DESC LIMIT 1", conversation, number
        )
        return step_from(row) if row else None

    def tagged(self, conversation: int, after: int, tags: Iterable[str]) -> list[TaggedStep]:
        words = [f" {tag} " for tag in tags]
        any_of = " OR ".join(["instr(' ' || tags || ' ', ?)"] * len(words))
        return self._traced(
            f"conversation = ? AND id > ? AND tags NOT NULL AND ({any_of})", conversation, after, *words
        )

    def detached(self, conversation: int, after: int) -> list[Step]:
        """Shell commands with a lone `&`."""
        condition = "conversation = ? AND id > ? AND tool = 'shell' AND outcome = 'worked' AND instr(command, ' &')"
        lone = "command || ' ' GLOB '* &[ ' || char(10) || ']*'"
        return [each.step for each in self._traced(f"{condition} AND {lone}", conversation, after)]

    def held(self, conversation: int, after: int) -> list[tuple[Step, int, str]]:
        """Each hold's last step, its number and its state."""
        rows = self._db.rows(
            "SELECT steps.*, max(steps.id), state FROM steps CROSS JOIN holds ON holds.id = hold"
            " WHERE steps.conversation = ? AND steps.id > ? GROUP BY hold ORDER BY steps.id DESC LIMIT ?",
            *(conversation, after, _MOST),
        )
        return [(step_from(row), row["hold"], row["state"]) for row in rows]

    def noted(self, conversation: int, turn: int, check: str) -> list[tuple[Step, str]]:
        rows = self._db.rows(
            "SELECT steps.*, message FROM findings INDEXED BY findings_by_conversation CROSS JOIN steps"
            " ON steps.id = step WHERE findings.conversation = ? AND findings.turn = ? AND rule = ? AND spoken"
            " ORDER BY findings.id DESC LIMIT ?",
            *(conversation, turn, check, _MOST),
        )
        return [(step_from(row), row["message"]) for row in rows]

    def weakened(self, conversation: int, turn: int) -> list[tuple[int, str, str]]:
        """Each step's id, the file, and what was done to it."""
        sql = "SELECT step, file, what FROM weakenings WHERE conversation = ? AND turn = ? ORDER BY step DESC LIMIT ?"
        return [(step, file, what) for step, file, what in self._db.rows(sql, conversation, turn, _MOST)]

    def _traced(self, condition: str, *values: object) -> list[TaggedStep]:
        sql = f"SELECT * FROM steps LEFT JOIN traces ON step = id WHERE {condition} ORDER BY id DESC LIMIT ?"
        rows = self._db.rows(sql, *values, _MOST)
        return [TaggedStep(step_from(row), frozenset((row["tags"] or "").split())) for row in rows]


def lines_text(lines: Iterable[Line]) -> str:
    return json.dumps([vars(each) for each in lines], separators=(",", ":"))


def lines_from(text: str) -> tuple[Line, ...]:
    lines = (each | {"topic": Topic(each["topic"]), "state": State(each["state"])} for each in json.loads(text))
    return tuple(Line(**each) for each in lines)


def _receipt(row: Row) -> Receipt:
    return Receipt(row["conversation"], row["turn"], row["at"], lines_from(row["lines"]))
