"""The journal's migrations: the Nth file of `migrations/` makes format N. A released file never changes."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))


def statements(migration: Path) -> Iterator[str]:
    """One at a time, because `executescript` would commit the transaction that they run in."""
    statement = ""
    for line in migration.read_text(encoding="utf-8").splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
