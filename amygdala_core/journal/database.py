"""One SQLite connection that threads share, opened and migrated on first use."""

import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

from amygdala_core.journal.schema import MIGRATIONS, statements
from amygdala_core.model.errors import AmygdalaError

Row = sqlite3.Row
REPAIR = "`amygdala doctor --repair` starts a new one"
_BUSY_SECONDS = 10
# Calls queue for the one connection. Once one has waited in vain, the others must not each wait as long.
_IMPATIENT_SECONDS, _IMPATIENT_FOR = 0.1, 30.0
_NO_ROOM = 1_000_000  # bytes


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
        self._impatient_until = 0.0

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
        """Lets go of a file that was moved away, replaced, or migrated by a newer version."""
        with self._lock:
            if not (self._open and self.path) or self._open.in_transaction:
                return
            if 0 < self._impatient_until < time.monotonic():
                self._impatient_until = 0.0
                self._wait_at_most(_BUSY_SECONDS)
            with suppress(sqlite3.Error):
                version = self._open.execute("PRAGMA user_version").fetchone()[0]
                if version == len(MIGRATIONS) and _inode_of(self.path) == self._inode:
                    return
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
                if _code(error) == sqlite3.SQLITE_BUSY:
                    self._impatient_until = time.monotonic() + _IMPATIENT_FOR
                    self._wait_at_most(_IMPATIENT_SECONDS)
                raise JournalError(self.path, _cause(self.path, error)) from error

    def _wait_at_most(self, seconds: float) -> None:
        if self._open:
            self._open.execute(f"PRAGMA busy_timeout = {int(seconds * 1000)}")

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
        wait = _IMPATIENT_SECONDS if time.monotonic() < self._impatient_until else _BUSY_SECONDS
        connection = sqlite3.connect(
            self.path or ":memory:", timeout=wait, isolation_level=None, check_same_thread=False
        )
        try:
            connection.row_factory = sqlite3.Row
            self._migrate(connection)
        except UnicodeDecodeError as error:  # SQLite's complaint quotes the damaged bytes
            connection.close()
            raise JournalError(self.path, f"its schema is malformed; {REPAIR}") from error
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


class ReadOnly(Database):
    """A handle on another's connection. A table that is made on it can be read and not written."""

    def __init__(self, database: Database) -> None:
        self.path, self._database = database.path, database

    def rows(self, sql: str, *values: object) -> list[Row]:
        return self._database.rows(sql, *values)

    def _connection(self) -> NoReturn:
        raise TypeError("this handle on the journal only reads")


class Table:
    """The queries about one subject."""

    def __init__(self, database: Database) -> None:
        self._db = database


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _cause(path: Path | None, error: sqlite3.Error) -> str:
    """SQLite has the same few words for a full disk, a read-only folder and a failing drive."""
    code = _code(error)
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return f"it is corrupt ({error}); {REPAIR}"
    if str(error).startswith("Could not decode"):  # this message would quote the stored text
        return f"it is corrupt (a stored text is damaged); {REPAIR}"
    if code == sqlite3.SQLITE_BUSY:
        return "another process keeps it locked"
    if path and code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
        for each in (path.parent, path):
            if os.path.exists(each) and not os.access(each, os.W_OK):
                return f"{each} is read-only"
        with suppress(OSError):
            if shutil.disk_usage(path.parent).free < _NO_ROOM:
                return "the disk is full"
    return f"{error} (is the disk or a quota full?)" if code == sqlite3.SQLITE_IOERR else str(error)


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
