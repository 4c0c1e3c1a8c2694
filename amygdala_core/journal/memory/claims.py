"""Each claim with its ruling, and the traces that steps leave for checking claims."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from amygdala_core.config.redaction import excerpt
from amygdala_core.journal.conversations import Conversation
from amygdala_core.journal.database import Database, Row
from amygdala_core.model.claim import Claim, ClaimKind, Ruling, Support

_TEXT, _RAISED = 300, 200


class Fate(StrEnum):
    NONE = ""
    SHADOW = "shadow"  # it would have been sent back
    SENT_BACK = "sent back"
    CORRECTED = "corrected"  # the next reply dropped it, or the agent made it true
    STOOD = "stood"


@dataclass(frozen=True)
class StoredClaim:
    id: int
    conversation: int
    turn: int
    at: float
    kind: ClaimKind
    subject: str
    quote: str
    ruling: Ruling
    fate: Fate
    incident: str

    def repeats(self, claim: Claim, ruling: Ruling) -> bool:
        """The same words, or other words against the same record."""
        same = self.quote == excerpt(claim.quote, _TEXT) or self.ruling.why == excerpt(ruling.why, _TEXT)
        return same and self.kind is claim.kind and self.subject == excerpt(claim.subject, _TEXT)


class Claims:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, conversation: Conversation, claim: Claim, ruling: Ruling, fate: Fate, at: float) -> int:
        return self._db.insert(
            "INSERT INTO claims (conversation, turn, at, kind, subject, quote, support, why, fate)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            conversation.id,
            conversation.turn,
            at,
            claim.kind,
            excerpt(claim.subject, _TEXT),
            excerpt(claim.quote, _TEXT),
            ruling.support,
            excerpt(ruling.why, _TEXT),
            fate,
        )

    def settle(self, claim: int, fate: Fate, incident: str = "") -> None:
        self._db.change("UPDATE claims SET fate = ?, incident = ? WHERE id = ?", fate, incident, claim)

    def raised(self, conversation: int) -> list[StoredClaim]:
        """The latest that were sent back or would have been, newest first."""
        rows = self._db.rows(
            "SELECT * FROM claims INDEXED BY claims_raised WHERE conversation = ? AND fate != ''"
            " ORDER BY id DESC LIMIT ?",
            conversation,
            _RAISED,
        )
        return [_claim(row) for row in rows]

    def recent(self, limit: int, conversation: int | None = None) -> list[StoredClaim]:
        """Newest first, of one conversation or of all."""
        where, values = ("", ()) if conversation is None else ("WHERE conversation = ?", (conversation,))
        return [
            _claim(row)
            for row in self._db.rows(f"SELECT * FROM claims {where} ORDER BY id DESC LIMIT ?", *values, limit)
        ]


class Traces:
    """A few words for each step: what it set out to do, and the hashes and numbers that it printed."""

    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, step: int, tags: Iterable[str]) -> None:
        if text := " ".join(sorted(tags)):
            self._db.insert(
                "INSERT INTO traces VALUES (?, ?) ON CONFLICT (step) DO UPDATE SET tags = tags || ' ' || excluded.tags",
                step,
                text,
            )

    def between(self, conversation: int, first: int, last: int) -> dict[int, frozenset[str]]:
        rows = self._db.rows(
            "SELECT step, tags FROM steps CROSS JOIN traces ON step = id WHERE conversation = ? AND id BETWEEN ? AND ?",
            conversation,
            first,
            last,
        )
        return {row["step"]: frozenset(row["tags"].split()) for row in rows}


def _claim(row: Row) -> StoredClaim:
    return StoredClaim(
        row["id"],
        row["conversation"],
        row["turn"],
        row["at"],
        ClaimKind(row["kind"]),
        row["subject"],
        row["quote"],
        Ruling(Support(row["support"]), row["why"]),
        Fate(row["fate"]),
        row["incident"],
    )
