"""Each claim with its ruling, and the traces that steps leave for checking claims."""

from dataclasses import dataclass
from enum import StrEnum

from amygdala_core.config.redaction import excerpt
from amygdala_core.journal.database import Row, Table
from amygdala_core.journal.memory.memo import Memo, Occasion, record_of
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

    def is_twin(self, other: "StoredClaim") -> bool:
        """One sentence, or one falsehood said twice."""
        return self.turn == other.turn and (self.quote == other.quote or self.ruling == other.ruling)


@dataclass(frozen=True)
class ClaimRuled(Memo):
    claim: Claim
    ruling: Ruling
    fate: Fate

    def write(self, to: Occasion) -> None:
        texts = {"subject": self.claim.subject, "quote": self.claim.quote, "why": self.ruling.why}
        to.add(
            "claims",
            conversation=to.conversation.id,
            turn=to.conversation.turn,
            at=to.at,
            kind=self.claim.kind,
            support=self.ruling.support,
            step=self.ruling.step,
            fate=self.fate,
            **{column: excerpt(text, _TEXT) for column, text in texts.items()},
        )


@dataclass(frozen=True)
class ClaimSettled(Memo):
    """What became of a claim that was sent back. For one that stood, the guard opens an incident."""

    claim: StoredClaim
    fate: Fate
    why: str = ""  # it is still unsupported
    incident: str = ""

    def write(self, to: Occasion) -> None:
        to.db.change("UPDATE claims SET fate = ?, incident = ? WHERE id = ?", self.fate, self.incident, self.claim.id)


class Claims(Table):
    def raised(self, conversation: int) -> list[StoredClaim]:
        """The latest that were sent back or would have been, newest first."""
        sql = "SELECT * FROM claims INDEXED BY claims_raised WHERE conversation = ? AND fate != '' ORDER BY id DESC"
        return [_claim(row) for row in self._db.rows(f"{sql} LIMIT ?", conversation, _RAISED)]

    def conversation_of(self, claim: str) -> int | None:
        """Takes the id that an incident names, such as claim-12."""
        row = self._db.row("SELECT conversation FROM claims WHERE id = ?", claim.removeprefix("claim-"))
        return row["conversation"] if row else None

    def made_at(self, conversation: int, at: float) -> list[StoredClaim]:
        """Those of the last reply, if it came at that moment."""
        last = "SELECT * FROM claims WHERE conversation = ? ORDER BY id DESC LIMIT ?"
        rows = self._db.rows(f"SELECT * FROM ({last}) WHERE at = ? ORDER BY id", conversation, _RAISED, at)
        return [_claim(row) for row in rows]


@dataclass(frozen=True)
class Traced(Memo):
    tags: frozenset[str]

    def write(self, to: Occasion) -> None:
        if self.tags:
            merge = "ON CONFLICT (step) DO UPDATE SET tags = tags || ' ' || excluded.tags"
            to.db.insert(f"INSERT INTO traces VALUES (?, ?) {merge}", to.step, " ".join(sorted(self.tags)))


class Traces(Table):
    """A few words for each step: what it set out to do, and the hashes and numbers that it printed."""

    def between(self, conversation: int, first: int, last: int) -> dict[int, frozenset[str]]:
        rows = self._db.rows(
            "SELECT step, tags FROM steps CROSS JOIN traces ON step = id WHERE conversation = ? AND id BETWEEN ? AND ?",
            conversation,
            first,
            last,
        )
        return {row["step"]: frozenset(row["tags"].split()) for row in rows}


def _claim(row: Row) -> StoredClaim:
    ruling = Ruling(Support(row["support"]), row["why"], row["step"])
    return record_of(StoredClaim, row, kind=ClaimKind(row["kind"]), ruling=ruling, fate=Fate(row["fate"]))
