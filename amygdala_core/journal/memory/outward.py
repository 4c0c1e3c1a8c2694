"""What has left the machine, and where a conversation first heard of each destination."""

from dataclasses import asdict, dataclass

from amygdala_core.config.redaction import excerpt, redact
from amygdala_core.journal.database import Table
from amygdala_core.journal.memory.memo import Memo, Occasion, record_of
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


@dataclass(frozen=True)
class Sending(Memo):
    """The step sets out to send this."""

    destination: str
    content: str  # a digest
    history: str
    sign: str

    def write(self, to: Occasion) -> None:
        row = asdict(self) | {"destination": redact(self.destination), "sign": redact(self.sign)}
        to.add("sends", project=to.project, step=to.step, at=to.at, **row)


@dataclass(frozen=True)
class SendSettled(Memo):
    send: Send
    outcome: Outcome
    trace: str = ""

    def write(self, to: Occasion) -> None:
        sql = "UPDATE sends SET outcome = ?, trace = ? WHERE id = ?"
        to.db.change(sql, self.outcome, excerpt(self.trace, 200), self.send.id)


class Sends(Table):
    def of(self, project: str, content: str, since: float) -> list[Send]:
        """Newest first, without those known to have failed."""
        condition = "project = ? AND content = ? AND at > ? AND outcome != 'failed' ORDER BY id DESC"
        return self._where(condition, project, content, since)

    def unsettled(self, project: str, since: float) -> list[Send]:
        return self._where("outcome = 'unknown' AND project = ? AND at > ?", project, since)

    def _where(self, condition: str, *values: object) -> list[Send]:
        rows = self._db.rows(f"SELECT * FROM sends WHERE {condition}", *values)
        return [record_of(Send, row, outcome=Outcome(row["outcome"])) for row in rows]


@dataclass(frozen=True)
class HeardOf(Memo):
    """Destinations. The first mention of each counts."""

    names: tuple[str, ...]
    source: str = ""  # the fetch that named them, or empty if something else did

    def write(self, to: Occasion) -> None:
        source = excerpt(self.source, 120)
        for name in self.names:
            to.add("places", "IGNORE", conversation=to.conversation.id, name=redact(name), source=source)


class Places(Table):
    def source(self, conversation: int, name: str) -> str | None:
        row = self._db.row("SELECT source FROM places WHERE conversation = ? AND name = ?", conversation, redact(name))
        return row["source"] if row else None
