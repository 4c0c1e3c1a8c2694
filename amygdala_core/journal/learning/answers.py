"""A remote judge's answers, how its server is doing, and the texts that later questions need."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from enum import StrEnum

from amygdala_core.config.settings import JudgeSettings
from amygdala_core.journal.database import Row, Table

_ANSWERS = 50_000
_TOLERATED, _FIRST_PAUSE, _LONGEST_PAUSE = 3, 30.0, 900.0


@dataclass(frozen=True)
class StoredAnswer:
    conversation: int
    turn: int
    at: float
    rule: str  # the check that asked
    question: str
    version: int
    subject: str
    model: str
    value: float | str | None  # None: unknown
    probabilities: Mapping[str, float]
    weight: float | None  # what the threshold was compared with
    threshold: float
    cause: str  # of an unknown
    built_in: float | str | None  # the built-in judge's answer to the same question
    step: int | None
    finding: int | None
    hold: int | None


_COLUMNS = tuple(field.name for field in fields(StoredAnswer))
_AS_JSON = ("value", "probabilities", "built_in")


class Answers(Table):
    def add(self, answer: StoredAnswer) -> None:
        values = (json.dumps(getattr(answer, c)) if c in _AS_JSON else getattr(answer, c) for c in _COLUMNS)
        marks = ", ".join("?" * len(_COLUMNS))
        id = self._db.insert(f"INSERT INTO answers ({', '.join(_COLUMNS)}) VALUES ({marks})", *values)
        self._db.change("DELETE FROM answers WHERE id <= ?", id - _ANSWERS)

    def to(self, question: str, version: int, model: str, limit: int = 5_000) -> list[StoredAnswer]:
        """Those that one threshold can be tuned on, newest first."""
        rows = self._db.rows(
            "SELECT * FROM answers WHERE question = ? AND version = ? AND model = ? AND weight IS NOT NULL"
            " ORDER BY id DESC LIMIT ?",
            question,
            version,
            model,
            limit,
        )
        return [_answer(row) for row in rows]

    def models(self, question: str, version: int) -> list[str]:
        """The versions that have answered, the latest first."""
        rows = self._db.rows(
            "SELECT model FROM answers WHERE question = ? AND version = ? GROUP BY model ORDER BY max(id) DESC",
            question,
            version,
        )
        return [row["model"] for row in rows]


def _answer(row: Row) -> StoredAnswer:
    return StoredAnswer(*(json.loads(row[c]) if c in _AS_JSON else row[c] for c in _COLUMNS))


class JudgeState(StrEnum):
    BUILT_IN = "built_in"  # no remote judge is set up
    UNASKED = "unasked"
    OK = "ok"
    FAILING = "failing"
    BACKING_OFF = "backing_off"


@dataclass(frozen=True)
class JudgeStatus:
    state: JudgeState
    url: str = ""
    model: str = ""  # the version that last answered, or else the configured name
    at: float | None = None  # of the last attempt
    cause: str = ""
    failures: int = 0  # in a row
    retry_at: float | None = None  # set while backing off


class Health(Table):
    """Another address, model or key variable starts afresh."""

    def status(self, judge: JudgeSettings | None, at: float) -> JudgeStatus:
        if judge is None:
            return JudgeStatus(JudgeState.BUILT_IN)
        row = self._db.row("SELECT * FROM judge_status WHERE server = ?", _server(judge))
        if row is None:
            return JudgeStatus(JudgeState.UNASKED, judge.place, judge.model)
        retry_at = row["retry_at"] if row["at"] - _LONGEST_PAUSE <= at < row["retry_at"] else None
        state = JudgeState.BACKING_OFF if retry_at else JudgeState.FAILING if row["cause"] else JudgeState.OK
        return JudgeStatus(state, judge.place, row["model"], row["at"], row["cause"], row["failures"], retry_at)

    def worked(self, judge: JudgeSettings, model: str, at: float) -> None:
        self._set(judge, at, "", 0, 0, model)

    def failed(self, judge: JudgeSettings, cause: str, at: float, *, wait: float = 0, counts: bool = True) -> None:
        """`wait` is the pause that the server asked for."""
        with self._db.transaction():
            last = self.status(judge, at)
            failures = last.failures + counts
            if counts and failures >= _TOLERATED:
                wait = max(wait, _FIRST_PAUSE * 2 ** min(failures - _TOLERATED, 10))
            retry_at = at + min(wait, _LONGEST_PAUSE) if wait else last.retry_at or 0
            self._set(judge, at, cause, failures, retry_at, last.model)

    def _set(self, judge: JudgeSettings, at: float, cause: str, failures: int, retry_at: float, model: str) -> None:
        self._db.insert(
            "INSERT OR REPLACE INTO judge_status VALUES (1, ?, ?, ?, ?, ?, ?)",
            _server(judge),
            at,
            cause,
            failures,
            retry_at,
            model,
        )


def _server(judge: JudgeSettings) -> str:
    return f"{judge.place} {judge.model} {judge.key_variable}"
