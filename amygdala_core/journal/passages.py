"""What was read from the user's words. A record that is missing costs only the time to read them again."""

from contextlib import suppress

from amygdala_core.journal.database import JournalError, Table


class Passages(Table):
    def get(self, key: bytes) -> bytes:
        row = self._db.row("SELECT CAST(record AS BLOB) FROM passages WHERE key = ?", key)
        return bytes(row[0]) if row else b""

    def put(self, key: bytes, record: bytes) -> None:
        with suppress(JournalError):  # a reviewer can still look at a journal that cannot be written
            self._db.insert("INSERT OR REPLACE INTO passages VALUES (?, ?)", key, record)
