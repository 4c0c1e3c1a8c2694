"""The buttons that were sent to a phone. Only a hash of each secret is kept, so the journal cannot give one away."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from amygdala_core.journal.database import Table
from amygdala_core.journal.verdicts.holds import hold_number
from amygdala_core.model.hold import Hold, HoldState


@dataclass(frozen=True)
class Button:
    hold: str
    revision: int
    answer: HoldState


class Buttons(Table):
    def make(self, hold: Hold, answers: Sequence[HoldState], at: float, lasting: float) -> dict[HoldState, str]:
        """A new secret for each answer."""
        made = {answer: secrets.token_hex(24) for answer in answers}
        with self._db.transaction():
            self._db.change("DELETE FROM buttons WHERE expires <= ?", at)
            for answer, secret in made.items():
                row = _digest(secret), hold_number(hold.id), hold.revision, answer, at + lasting
                self._db.insert("INSERT INTO buttons VALUES (?, ?, ?, ?, ?)", *row)
        return made

    def take(self, secret: str, at: float) -> Button | None:
        """Uses up all the buttons of its hold."""
        row = self._db.row("SELECT * FROM buttons WHERE digest = ? AND expires > ?", _digest(secret), at)
        if not (row and self._db.change("DELETE FROM buttons WHERE hold = ?", row["hold"])):
            return None
        return Button(f"hold-{row['hold']}", row["revision"], HoldState(row["answer"]))

    def any_live(self, at: float) -> bool:
        query = (
            "SELECT 1 FROM buttons b CROSS JOIN holds h ON h.id = b.hold AND h.revision = b.revision"
            " WHERE b.expires > ? LIMIT 1"
        )
        return self._db.row(query, at) is not None


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.strip().encode(errors="replace")).hexdigest()
