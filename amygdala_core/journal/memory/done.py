"""The project's required checks: which were in force for a conversation, and each run of one."""

import hashlib
import json
from dataclasses import dataclass

from amygdala_core.journal.database import Row, Table
from amygdala_core.journal.memory.memo import Memo, Occasion, record_of
from amygdala_core.model.done import Result, Sight

_RUNS = "SELECT done_runs.*, number FROM done_runs JOIN steps ON steps.id = step"


@dataclass(frozen=True)
class DoneRun:
    step: int  # its id
    number: int  # of the step, within its conversation
    conversation: int
    at: float
    sight: Sight
    final: bool  # its step changed no file after it
    alone: bool  # nor before it
    result: Result


@dataclass(frozen=True)
class CheckRan(Memo):
    check: str
    sight: Sight
    final: bool
    alone: bool
    result: Result = Result.RUNNING

    def write(self, to: Occasion) -> None:
        place = {"project": to.project, "name": _name(self.check), "step": to.step, "conversation": to.conversation.id}
        run = {"sight": self.sight, "final": self.final, "alone": self.alone, "result": self.result}
        to.add("done_runs", "REPLACE", at=to.at, **place, **run)


@dataclass(frozen=True)
class ChecksInForce(Memo):
    checks: tuple[str, ...]

    def write(self, to: Occasion) -> None:
        checks = json.dumps(self.checks)
        to.add("done_checks", "REPLACE", conversation=to.conversation.id, project=to.project, checks=checks)


class DoneRuns(Table):
    def in_force(self, conversation: int, project: str) -> tuple[str, ...]:
        """As of the latest prompt."""
        sql = "SELECT checks FROM done_checks WHERE conversation = ? AND project = ?"
        row = self._db.row(sql, conversation, project)
        return tuple(json.loads(row["checks"])) if row else ()

    def of_step(self, project: str, check: str, step: int) -> DoneRun | None:
        row = self._db.row(f"{_RUNS} WHERE project = ? AND name = ? AND step = ?", project, _name(check), step)
        return _run(row) if row else None

    def latest(self, project: str, check: str) -> list[DoneRun]:
        """A few, by any conversation, newest first. A step that got no result may never have run."""
        sql = f"{_RUNS} WHERE project = ? AND name = ? AND result != 'running' ORDER BY step DESC LIMIT 10"
        return [_run(row) for row in self._db.rows(sql, project, _name(check))]


def _name(check: str) -> str:
    return hashlib.sha256(check.encode()).hexdigest()[:16]


def _run(row: Row) -> DoneRun:
    flags = {name: bool(row[name]) for name in ("final", "alone")}
    return record_of(DoneRun, row, sight=Sight(row["sight"]), result=Result(row["result"]), **flags)
