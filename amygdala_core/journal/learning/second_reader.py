"""How many requests the second reader has had today, and which questions it has been asked to reword."""

from amygdala_core.journal.database import Table

_DAY = 86_400


class ReaderLog(Table):
    def spend(self, cap: int, at: float) -> bool:
        """Counts one request, unless the cap for that day in UTC is reached."""
        with self._db.transaction():
            count = self.spent(at)
            if count < cap:
                self._db.insert("INSERT OR REPLACE INTO reader_requests VALUES (?, ?)", int(at // _DAY), count + 1)
        return count < cap

    def spent(self, at: float) -> int:
        row = self._db.row("SELECT count FROM reader_requests WHERE day = ?", int(at // _DAY))
        return int(row["count"]) if row else 0

    def reworded_up_to(self, question: str, version: int) -> int:
        """The newest finding that the last request for a wording showed."""
        row = self._db.row("SELECT newest FROM reader_rewordings WHERE question = ? AND version = ?", question, version)
        return int(row["newest"]) if row else 0

    def reworded(self, question: str, version: int, newest: int) -> None:
        self._db.insert("INSERT OR REPLACE INTO reader_rewordings VALUES (?, ?, ?)", question, version, newest)
