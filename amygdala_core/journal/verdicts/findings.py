"""Every finding, whether the agent heard it or it stayed in shadow."""

from amygdala_core.config.redaction import excerpt
from amygdala_core.journal.conversations import Conversation
from amygdala_core.journal.database import Database
from amygdala_core.model.verdict import Finding, Level

_MESSAGE = 1_000


class Findings:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(
        self,
        conversation: Conversation,
        finding: Finding,
        at: float,
        *,
        spoken: bool,
        step: int | None,
        hold: int | None,
    ) -> int:
        return self._db.insert(
            "INSERT INTO findings (conversation, turn, step, at, rule, level, message, spoken, hold)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            conversation.id,
            conversation.turn,
            step,
            at,
            finding.check,
            int(finding.level),
            excerpt(finding.message, _MESSAGE),
            spoken,
            hold,
        )

    def was_said(self, conversation: int, message: str, since_turn: int = 0) -> bool:
        found = self._db.row(
            "SELECT 1 FROM findings INDEXED BY findings_said WHERE conversation = ?1 AND turn >= ?2 AND spoken"
            " AND substr(message, 1, 32) = substr(?3, 1, 32) AND +message = ?3",
            conversation,
            since_turn,
            excerpt(message, _MESSAGE),
        )
        return found is not None

    def sent_back(self, conversation: Conversation, rule: str | None = None) -> bool:
        """In this turn, by this check or by any."""
        found = self._db.row(
            "SELECT 1 FROM findings WHERE conversation = ? AND turn = ? AND level = ? AND spoken"
            " AND rule = coalesce(?, rule)",
            conversation.id,
            conversation.turn,
            int(Level.SEND_BACK),
            rule,
        )
        return found is not None
