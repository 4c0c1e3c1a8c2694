"""What a team has yet to hear from this journal, and what it has been told. Triggers fill the outbox."""

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from amygdala_core.config.home import Home
from amygdala_core.journal.database import Table

Kind = Literal["hold", "conversation"]


def bell(home: Home) -> Path:
    """A named pipe on which whoever sends the outbox waits."""
    return home.state / "team.bell"


def ring(home: Home) -> None:
    """Never waits, and does nothing if nobody listens."""
    with suppress(OSError):
        handle = os.open(bell(home), os.O_WRONLY | os.O_NONBLOCK)
        try:
            os.write(handle, b".")
        finally:
            os.close(handle)


class Outbox(Table):
    def open(self, role: str, since: float) -> str:
        """Returns the journal's origin. A new team is sent the pending holds, and all that happened since then."""
        if self.role() != role:
            with self._db.transaction():
                self.close()
                self._db.insert("INSERT INTO team VALUES (?)", role)
                self.repeat(since)
        return self.origin()

    def role(self) -> str | None:
        row = self._db.row("SELECT role FROM team")
        return row["role"] if row else None

    def origin(self) -> str:
        return str(self._db.rows("SELECT id FROM origin")[0][0])

    def close(self) -> None:
        with self._db.transaction():
            for table in ("team", "outbox", "shared_incidents"):
                self._db.change(f"DELETE FROM {table}")

    def repeat(self, since: float) -> None:
        self._db.change(
            "WITH live AS (SELECT id, conversation FROM holds WHERE state IN ('open', 'released') OR decided_at >= ?1)"
            " INSERT INTO changed SELECT 'hold', id FROM live UNION SELECT 'conversation', conversation FROM live"
            " UNION SELECT 'conversation', id FROM conversations WHERE seen >= ?1",
            since,
        )

    def repeat_holds(self, ids: Sequence[str]) -> None:
        self._db.change(
            "INSERT INTO changed SELECT 'hold', hold FROM json_each(?) JOIN shared_holds ON hold = substr(value, 6)",
            json.dumps(ids),
        )

    def unsent(self, kind: Kind, limit: int = -1) -> dict[int, int]:
        """The version of each, by its number."""
        rows = self._db.rows("SELECT id, version FROM outbox WHERE kind = ? ORDER BY id LIMIT ?", kind, limit)
        return {row["id"]: row["version"] for row in rows}

    def sent(self, kind: Kind, versions: Mapping[int, int]) -> None:
        """One that has changed again stays."""
        self._db.change(
            "DELETE FROM outbox WHERE kind = ? AND (id, version) IN (SELECT key + 0, value FROM json_each(?))",
            kind,
            json.dumps(versions),
        )

    def expects_news(self, since: float) -> bool:
        """Whether a hold that was touched since then is unsent, or could still be decided."""
        return bool(
            self._db.row(
                "SELECT 1 FROM holds WHERE touched_at >= ? AND (state IN ('open', 'released')"
                " OR id IN (SELECT id FROM outbox WHERE kind = 'hold'))",
                since,
            )
        )

    def shown(self, hold: int) -> str | None:
        row = self._db.row("SELECT shown FROM shared_holds WHERE hold = ?", hold)
        return row["shown"] if row else None

    def show(self, hold: int, shown: str) -> str:
        """The first text stands, and is returned."""
        self._db.insert("INSERT OR IGNORE INTO shared_holds VALUES (?, ?)", hold, shown)
        return self.shown(hold) or shown

    def incidents(self, ledger: str) -> dict[str, str]:
        """The digest of each as it was sent, by its id."""
        rows = self._db.rows("SELECT id, digest FROM shared_incidents WHERE ledger = ?", ledger)
        return {row["id"]: row["digest"] for row in rows}

    def sent_incidents(self, ledger: str, digests: Mapping[str, str]) -> None:
        self._db.change(
            "INSERT OR REPLACE INTO shared_incidents SELECT ?, key, value FROM json_each(?)",
            ledger,
            json.dumps(digests),
        )

    def has_heard(self, decision: int, at: float) -> bool:
        return bool(self._db.row("SELECT 1 FROM heard WHERE id = ? AND at = ?", decision, at))

    def hear(self, decision: int, at: float) -> None:
        self._db.insert("INSERT OR IGNORE INTO heard VALUES (?, ?)", decision, at)
