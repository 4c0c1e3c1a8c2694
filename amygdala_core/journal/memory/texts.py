"""The last few outputs that a conversation saw, for the remote judge, at more length than its steps keep."""

from dataclasses import dataclass

from amygdala_core.config.redaction import excerpt
from amygdala_core.journal.database import Table
from amygdala_core.journal.memory.memo import Memo, Occasion

_TEXTS, _TEXT, _TEXT_SECONDS = 4, 3_000, 86_400.0


@dataclass(frozen=True)
class TextSeen(Memo):
    text: str
    fetched: bool  # these are counted apart, so that reading files does not push them out

    def write(self, to: Occasion) -> None:
        id = to.conversation.id
        to.add("judge_texts", conversation=id, fetched=self.fetched, at=to.at, text=excerpt(self.text, _TEXT))
        older = "SELECT id FROM judge_texts WHERE conversation = ? AND fetched = ? ORDER BY id DESC LIMIT -1 OFFSET ?"
        to.db.change(f"DELETE FROM judge_texts WHERE id IN ({older})", id, self.fetched, _TEXTS)
        to.db.change("DELETE FROM judge_texts WHERE at < ?", to.at - _TEXT_SECONDS)


class Texts(Table):
    def of(self, conversation: int) -> list[str]:
        """Oldest first."""
        rows = self._db.rows("SELECT text FROM judge_texts WHERE conversation = ? ORDER BY id", conversation)
        return [row["text"] for row in rows]
