"""The SQLite record of conversations, steps and holds, and the only place with SQL."""

from pathlib import Path

from amygdala_core.journal.changes import Changes
from amygdala_core.journal.checkpoints import Checkpoints
from amygdala_core.journal.conversations import Conversations
from amygdala_core.journal.copies import Copies
from amygdala_core.journal.database import Database, JournalError
from amygdala_core.journal.memory.marks import Marks
from amygdala_core.journal.steps import Steps
from amygdala_core.journal.verdicts.findings import Findings
from amygdala_core.journal.verdicts.holds import Holds
from amygdala_core.journal.verdicts.related_holds import RelatedHolds

__all__ = ["Journal", "JournalError"]


class Journal(Database):
    def __init__(self, path: Path | None) -> None:
        super().__init__(path)
        self.conversations = Conversations(self)
        self.steps = Steps(self)
        self.marks = Marks(self)
        self.findings = Findings(self)
        self.holds = Holds(self)
        self.related_holds = RelatedHolds(self, self.holds)
        self.copies = Copies(self)
        self.changes = Changes(self)
        self.checkpoints = Checkpoints(self)

    def outcomes_revision(self) -> tuple[object, ...]:
        """Differs after anything that could teach a lesson, which an ordinary step cannot."""
        (row,) = self.rows(
            "SELECT (SELECT max(rowid) FROM decisions), (SELECT max(undone_at) FROM copies),"
            " (SELECT max(id) FROM findings), (SELECT max(voted_at) FROM outcomes), (SELECT max(id) FROM answers)"
        )
        return tuple(row)
