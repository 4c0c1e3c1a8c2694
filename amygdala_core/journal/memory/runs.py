"""The runs of tests, linters and builds that each conversation has seen."""

import json
from dataclasses import asdict, dataclass

from amygdala_core.config.redaction import excerpt
from amygdala_core.journal.database import Row, Table
from amygdala_core.journal.memory.memo import Memo, Occasion, record_of
from amygdala_core.model.run import Run

_SCOPE, _NAME = 200, 160


@dataclass(frozen=True)
class StoredRun:
    step: int  # its id
    run: Run
    setting: str = ""  # a digest of all besides the scope that chose what ran: the folder, variables


@dataclass(frozen=True)
class Ran(Memo):
    run: Run
    setting: str = ""

    def write(self, to: Occasion) -> None:
        failing = json.dumps([excerpt(name, _NAME) for name in self.run.failing])
        row = asdict(self.run) | {"scope": excerpt(self.run.scope, _SCOPE), "failing": failing}
        to.add("runs", conversation=to.conversation.id, step=to.step, setting=self.setting, **row)


class Runs(Table):
    def recent(self, conversation: int, kind: str, limit: int) -> list[StoredRun]:
        """Newest first."""
        sql = "SELECT * FROM runs WHERE conversation = ? AND kind = ? ORDER BY id DESC LIMIT ?"
        return [_stored(row) for row in self._db.rows(sql, conversation, kind, limit)]


def _stored(row: Row) -> StoredRun:
    ok = None if row["ok"] is None else bool(row["ok"])
    run = record_of(Run, row, ok=ok, failing=tuple(json.loads(row["failing"])), partial=bool(row["partial"]))
    return StoredRun(row["step"], run, row["setting"])
