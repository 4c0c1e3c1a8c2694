"""What has left the machine, and where a conversation first heard of each destination."""

from collections.abc import Iterable
from dataclasses import dataclass

from amygdala_core.config.redaction import excerpt, redact
from amygdala_core.journal.database import Database, Row
from amygdala_core.model.event import Outcome


@dataclass(frozen=True)
class Send:
    """One message or file that a step set out to send."""

    id: int
    destination: str
    step: int
    at: float
    outcome: Outcome
    history: str  # the `shows` of a look that would tell whether it happened
    sign: str  # words by which that look would show it; empty if entries carry none
    trace: str  # what such a look showed of it


class Sends:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, project: str, destination: str, content: str, step: int, at: float, history: str, sign: str) -> None:
        self._db.insert(
            "INSERT INTO sends (project, destination, content, step, at, history, sign) VALUES (?, ?, ?, ?, ?, ?, ?)",
            project,
            redact(destination),
            content,
            step,
            at,
            history,
            redact(sign),
        )

    def of(self, project: str, content: str, since: float) -> list[Send]:
        """Newest first, without those known to have failed."""
        rows = self._db.rows(
            "SELECT * FROM sends WHERE project = ? AND content = ? AND at > ? AND outcome != 'failed' ORDER BY id DESC",
            project,
            content,
            since,
        )
        return [_send(row) for row in rows]

    def unsettled(self, project: str, since: float) -> list[Send]:
        rows = self._db.rows("SELECT * FROM sends WHERE outcome = 'unknown' AND project = ? AND at > ?", project, since)
        return [_send(row) for row in rows]

    def settle(self, send: Send, outcome: Outcome, trace: str = "") -> None:
        self._db.change("UPDATE sends SET outcome = ?, trace = ? WHERE id = ?", outcome, excerpt(trace, 200), send.id)


class Places:
    def __init__(self, database: Database) -> None:
        self._db = database

    def hear(self, conversation: int, names: Iterable[str], source: str) -> None:
        """The first mention counts. `source` is the fetch that named them, or empty if something else did."""
        source = excerpt(source, 120)
        with self._db.transaction():
            for name in names:
                self._db.insert("INSERT OR IGNORE INTO places VALUES (?, ?, ?)", conversation, redact(name), source)

    def source(self, conversation: int, name: str) -> str | None:
        row = self._db.row("SELECT source FROM places WHERE conversation = ? AND name = ?", conversation, redact(name))
        return row["source"] if row else None


def _send(row: Row) -> Send:
    return Send(
        row["id"],
        row["destination"],
        row["step"],
        row["at"],
        Outcome(row["outcome"]),
        row["history"],
        row["sign"],
        row["trace"],
    )
