"""The runs of tests, linters and builds that each conversation has seen."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from amygdala_core.config.redaction import excerpt
from amygdala_core.journal.database import Database, Row
from amygdala_core.model.run import Run

_SCOPE, _NAME = 200, 160


@dataclass(frozen=True)
class StoredRun:
    step: int  # its id
    run: Run
    setting: str = ""  # a digest of all besides the scope that chose what ran: the folder, variables


class Runs:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, conversation: int, step: int, runs: Iterable[Run], setting: str = "") -> None:
        for run in runs:
            failing = json.dumps([excerpt(name, _NAME) for name in run.failing])
            self._db.insert(
                "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                conversation,
                run.kind,
                step,
                setting,
                run.runner,
                excerpt(run.scope, _SCOPE),
                run.passed,
                run.failed,
                run.skipped,
                run.ok,
                failing,
                run.partial,
            )

    def recent(self, conversation: int, kind: str, limit: int) -> list[StoredRun]:
        """Newest first."""
        sql = "SELECT * FROM runs WHERE conversation = ? AND kind = ? ORDER BY id DESC LIMIT ?"
        return [_stored(row) for row in self._db.rows(sql, conversation, kind, limit)]


def _stored(row: Row) -> StoredRun:
    ok = None if row["ok"] is None else bool(row["ok"])
    run = Run(
        row["kind"],
        row["runner"],
        row["scope"],
        row["passed"],
        row["failed"],
        row["skipped"],
        ok,
        tuple(json.loads(row["failing"])),
        bool(row["partial"]),
    )
    return StoredRun(row["step"], run, row["setting"])
