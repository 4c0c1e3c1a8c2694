"""How the configured judge did in its last examination."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields, replace

from amygdala_core.config.settings import JudgeSettings
from amygdala_core.journal.database import Table


@dataclass(frozen=True)
class Score:
    question: str
    version: int
    model: str  # the version that answered
    cases: int
    right: int
    unknown: int
    false_yes: int  # answers that would have acted without cause
    passed: bool


class Qualifications(Table):
    """Another address, API, agent or model starts afresh."""

    def of(self, judge: JudgeSettings) -> list[Score]:
        rows = self._db.rows("SELECT * FROM qualifications WHERE judge = ? ORDER BY rowid", _name(judge))
        scores = (Score(*(row[each.name] for each in fields(Score))) for row in rows)
        return [replace(each, passed=bool(each.passed)) for each in scores]

    def save(self, judge: JudgeSettings, scores: Sequence[Score]) -> None:
        with self._db.transaction():
            self._db.change("DELETE FROM qualifications WHERE judge = ?", _name(judge))
            for each in scores:
                marks = ", ?" * len(fields(Score))
                self._db.insert(f"INSERT INTO qualifications VALUES (?{marks})", _name(judge), *astuple(each))


def _name(judge: JudgeSettings) -> str:
    return f"{judge.api} {judge.place} {judge.model}"
