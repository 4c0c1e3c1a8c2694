"""Counts the rows in a copy of someone's SQLite file. It is here because all SQL is."""

import sqlite3
from contextlib import closing, suppress

_HEADER = b"SQLite format 3\0"


def rows_in(content: bytes) -> int | None:
    """None if this is no database that can be read."""
    if not content.startswith(_HEADER):
        return None
    with suppress(sqlite3.Error), closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(content[:18] + b"\1\1" + content[20:])  # in memory it can have no write-ahead log
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage").fetchall()
        names = (name.replace('"', '""') for (name,) in tables)
        return sum(database.execute(f'SELECT count(*) FROM "{name}"').fetchone()[0] for name in names)
    return None
