"""The skills that a conversation has invoked, read or been told of."""

from dataclasses import dataclass

from amygdala_core.journal.database import Table
from amygdala_core.journal.memory.memo import Memo, Occasion


@dataclass(frozen=True)
class SkillKnown(Memo):
    name: str

    def write(self, to: Occasion) -> None:
        to.add("known_skills", "IGNORE", conversation=to.conversation.id, name=self.name)


class KnownSkills(Table):
    def has(self, conversation: int, name: str) -> bool:
        found = self._db.row("SELECT 1 FROM known_skills WHERE conversation = ? AND name = ?", conversation, name)
        return found is not None
