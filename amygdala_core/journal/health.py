"""Examines the journal without creating or migrating it, and sets a corrupt one aside."""

import os
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from amygdala_core.journal.database import Database, JournalError
from amygdala_core.journal.schema import MIGRATIONS

FORMAT = len(MIGRATIONS)
_SUFFIXES = ("-wal", "-shm", "-journal", "")
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"


@dataclass(frozen=True)
class Condition:
    size: int = 0  # bytes, with the write-ahead log
    format: int = 0
    damage: str = ""
    trouble: str = ""  # why it could not be examined, which is no sign of damage


class ReadOnlyJournal(Database):
    def _connect(self) -> sqlite3.Connection:
        assert self.path
        # A read-only connection would leave a new write-ahead log behind, and a writable one would merge an old one.
        mode = "ro" if os.path.exists(f"{self.path}-wal") else "rw"
        connection = sqlite3.connect(f"{self.path.absolute().as_uri()}?mode={mode}", uri=True, timeout=10)
        connection.row_factory = sqlite3.Row
        connection.execute("PRAGMA query_only = ON")
        return connection


def examine(path: Path) -> Condition:
    size = sum(file.stat().st_size for file in files_of(path))
    with closing(ReadOnlyJournal(path)) as journal:
        try:
            version = journal.rows("PRAGMA user_version")[0][0]
            return Condition(size, version, _damage(journal, version) if version <= FORMAT else "")
        except JournalError as error:
            cause = error.__cause__
            if getattr(cause, "sqlite_errorcode", 0) & 0xFF in _DAMAGED or "unsupported file format" in str(cause):
                return Condition(size, damage=str(cause))
            return Condition(size, trouble=str(cause))
        except UnicodeDecodeError:  # SQLite's complaint quotes the damaged bytes
            return Condition(size, damage="its schema is malformed")


def files_of(path: Path) -> list[Path]:
    return [file for suffix in _SUFFIXES if os.path.exists(file := path.with_name(path.name + suffix))]


def set_aside(path: Path, kept: Path) -> None:
    """The log keeps its place beside the file, since it may hold the newest rows. Then a new journal starts."""
    for file in files_of(path):
        file.rename(kept.with_name(kept.name + file.name.removeprefix(path.name)))
    with closing(Database(path)) as journal:
        journal.revision()


def _damage(journal: Database, version: int) -> str:
    result: str = journal.rows("PRAGMA integrity_check(1)")[0][0]
    if result != "ok":
        return result.rpartition("\n")[2]
    if version < FORMAT:
        return ""
    with closing(Database(None)) as fresh:
        missing = {row[0] for row in fresh.rows(_TABLES)} - {row[0] for row in journal.rows(_TABLES)}
    return f"the table {min(missing)} is missing" if missing else ""
