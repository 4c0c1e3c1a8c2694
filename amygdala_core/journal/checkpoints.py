"""Each project's latest checkpoint: the files that git does not have as they are, and the steps that are running."""

import json
import os
import time
from collections.abc import Mapping
from dataclasses import dataclass, fields

from amygdala_core.journal.changes import version_from, version_text
from amygdala_core.journal.database import Row, Table
from amygdala_core.model.cached import cached_property
from amygdala_core.model.change import Version


@dataclass(frozen=True)
class Running:
    """A step that may be changing files."""

    step: int
    conversation: int
    turn: int
    at: float
    named: tuple[str, ...]  # the files that it says it will change
    exact: bool  # it changes no others
    background: bool = False  # its result has come, and it goes on
    idle: bool = False  # it only waits and looks, so a change is more likely the person's

    @cached_property
    def stored(self) -> str:
        return json.dumps({each.name: getattr(self, each.name) for each in fields(self)})


@dataclass(frozen=True)
class Checkpoint:
    revision: int = 0  # tells a process whether another has taken one since
    head: str = ""
    running: tuple[Running, ...] = ()


class Checkpoints(Table):
    def of(self, root: str, known: Checkpoint | None = None) -> Checkpoint:
        """`known` itself, if no other has been saved since."""
        row = self._db.row("SELECT * FROM checkpoints WHERE root = ?", os.fsencode(root))
        if not row:
            return Checkpoint()
        if known and known.revision == row["revision"]:
            return known
        return Checkpoint(row["revision"], row["head"], _running(row))

    def running(self) -> dict[str, tuple[Running, ...]]:
        """By project."""
        rows = self._db.rows("SELECT root, running FROM checkpoints WHERE running != '[]'")
        return {os.fsdecode(row["root"]): _running(row) for row in rows}

    def files(self, root: str) -> dict[str, tuple[Version, bytes]]:
        """Each with the stamp that it had when it was read."""
        rows = self._db.rows("SELECT * FROM checkpoint_files WHERE root = ?", os.fsencode(root))
        return {os.fsdecode(row["path"]): (version_from(row["version"]), row["stamp"]) for row in rows}

    def save(self, root: str, checkpoint: Checkpoint, files: Mapping[str, tuple[Version, bytes] | None]) -> None:
        """`files` are those that differ from the last checkpoint."""
        key, running = os.fsencode(root), f"[{','.join(each.stored for each in checkpoint.running)}]"
        with self._db.transaction():
            self._db.insert(
                "INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?, ?, ?)",
                *(key, checkpoint.revision, time.time(), checkpoint.head, running),
            )
            for path, known in files.items():
                if known:
                    values = (key, os.fsencode(path), version_text(known[0]), known[1])
                    self._db.insert("INSERT OR REPLACE INTO checkpoint_files VALUES (?, ?, ?, ?)", *values)
                else:
                    self._db.change("DELETE FROM checkpoint_files WHERE root = ? AND path = ?", key, os.fsencode(path))

    def digests(self) -> set[str]:
        """Of all that any project's checkpoint holds."""
        versions = (version_from(row["version"]) for row in self._db.rows("SELECT version FROM checkpoint_files"))
        return {digest for each in versions for digest in (each.digest, each.log)}

    def forget(self, root: str) -> None:
        with self._db.transaction():
            for table in ("checkpoints", "checkpoint_files", "gaps"):
                self._db.change(f"DELETE FROM {table} WHERE root = ?", os.fsencode(root))

    def expire(self, before: float) -> None:
        for row in self._db.rows("SELECT root FROM checkpoints WHERE at < ?", before):
            self.forget(os.fsdecode(row["root"]))


def _running(row: Row) -> tuple[Running, ...]:
    return tuple(Running(**{**each, "named": tuple(each["named"])}) for each in json.loads(row["running"]))
