"""For agents that keep their conversations in an SQLite file."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from amygdala_core.agents.payload import Payload, optional
from amygdala_core.agents.transcripts import FileReading, TranscriptReader
from amygdala_core.learning.replay.records import Moment


def query(path: Path, sql: str, *values: str) -> Iterator[Any]:
    """Writes nothing. May raise OSError."""
    real = path.resolve()
    # Even to read, SQLite would make a log beside a database that has none.
    mode = "mode=ro" if Path(f"{real}-wal").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{real.as_uri()}?{mode}", uri=True)) as database:
            yield from database.execute(sql, values)
    except sqlite3.Error as error:
        raise OSError(errno.EIO, str(error), str(path)) from None


class SessionReading(FileReading):
    """A session with those of its subagents, as the payloads that our plugin would have sent."""

    def _start(self) -> None:
        self._common: Payload = {}
        self._key = ""  # of the row, and the same in a fork's copy of it

    def _enter(self, session: str, cwd: object, model: object) -> bool:
        """Returns whether the session is a subagent's."""
        parent = "" if session == self._conversation else self._conversation
        self._common = {"session": session, "parent": parent, "cwd": cwd, "model": model}
        return bool(parent)

    def _moment(self, point: str, fields: Payload) -> Moment:
        key = self._key and f"{self._key} {point} {optional(fields, 'id')}"
        moment = self._moment_of({"point": point, **self._common, **fields}, key)
        return replace(moment, event=replace(moment.event, transcript=str(self._path)))


class DatabaseReader(TranscriptReader):
    tables: frozenset[str]  # by which its database is known
    conversations: str  # the query for their ids

    def recognise(self, path: Path, row: Payload) -> str:
        return ""

    def in_database(self, path: Path) -> list[str]:
        known = self.tables <= {name for (name,) in query(path, "SELECT name FROM sqlite_master")}
        return [id for (id,) in query(path, self.conversations)] if known else []
