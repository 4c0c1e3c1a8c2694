"""One SQLite connection that threads share, opened and migrated on first use."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from amygdala_core.journal.schema import MIGRATIONS, statements
from amygdala_core.model.errors import AmygdalaError

Row = sqlite3.Row
_BUSY_SECONDS = 10


class JournalError(AmygdalaError):
    def __init__(self, path: Path | None, cause: object) -> None:
        super().__init__("storage", f"the journal {path} cannot be used: {cause}")


class Database:
    def __init__(self, path: Path | None) -> None:
        """With no path, the journal lives in memory."""
        self.path = path
        self._lock = threading.RLock()
        self._open: sqlite3.Connection | None = None
        self._inode = 0

    def rows(self, sql: str, *values: object) -> list[Row]:
        with self._connection() as connection:
            return connection.execute(sql, _bound(values)).fetchall()

    def row(self, sql: str, *values: object) -> Row | None:
        return next(iter(self.rows(sql, *values)), None)

    def insert(self, sql: str, *values: object) -> int:
        with self._connection() as connection:
            return connection.execute(sql, _bound(values)).lastrowid or 0

    def change(self, sql: str, *values: object) -> int:
        """Returns how many rows changed."""
        with self._connection() as connection:
            return connection.execute(sql, _bound(values)).rowcount

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Shuts out every other writer, so nothing slow belongs inside. It may be nested."""
        with self._connection() as connection:
            if connection.in_transaction:
                yield
                return
            connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                connection.commit()
            finally:
                connection.rollback()

    def revision(self) -> tuple[int, int, int]:
        """Differs after any write, ours or another process's."""
        with self._connection() as connection:
            return self._inode, connection.execute("PRAGMA data_version").fetchone()[0], connection.total_changes

    def refresh(self) -> None:
        """Lets go of a file that was moved away or replaced."""
        with self._lock:
            if self._open and self.path and _inode_of(self.path) != self._inode:
                self.close()

    def close(self) -> None:
        with self._lock:
            if self._open:
                self._open.close()
                self._open = None

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                if self._open is None:
                    self._open = self._connect()
                yield self._open
            except sqlite3.Error as error:
                raise JournalError(self.path, error) from error

    def _connect(self) -> sqlite3.Connection:
        if self.path:
            try:
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                # Closing any handle on the file would drop this process's SQLite locks, so only create it.
                if not self.path.exists():
                    self.path.touch(mode=0o600)
            except OSError as error:
                raise JournalError(self.path, error.strerror) from error
            self._inode = _inode_of(self.path)
        connection = sqlite3.connect(
            self.path or ":memory:", timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            connection.row_factory = sqlite3.Row
            self._migrate(connection)
        except BaseException:
            connection.close()
            raise
        return connection

    def _migrate(self, connection: sqlite3.Connection) -> None:
        connection.execute("PRAGMA synchronous = NORMAL")
        if self._version(connection) == len(MIGRATIONS):
            return
        _use_wal(connection)
        connection.execute("BEGIN IMMEDIATE")
        for migration in MIGRATIONS[self._version(connection) :]:
            for statement in statements(migration):
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
        connection.commit()

    def _version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise JournalError(self.path, f"a newer Amygdala wrote it (format {version}); upgrade this one")
        return version


def _use_wal(connection: sqlite3.Connection) -> None:
    # This one statement ignores the busy timeout when two processes meet on a new file.
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _inode_of(path: Path) -> int:
    try:
        return os.stat(path).st_ino
    except OSError:
        return 0


def _bound(values: Sequence[object]) -> list[object]:
    """SQLite refuses the lone surrogates that odd file names and cut texts have."""
    return [
        value.encode(errors="backslashreplace").decode() if isinstance(value, str) and not value.isascii() else value
        for value in values
    ]
