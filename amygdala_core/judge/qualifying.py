"""The examination that a model must pass, question by question, before its answers count."""

import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from amygdala_core.journal.learning.qualifications import Score
from amygdala_core.judge.interface import Ask, Judge, Unknown, leaning
from amygdala_core.judge.questions import Question
from amygdala_core.model.errors import AmygdalaError

_SHARE = 0.9
_SILENCES = 3  # in a row; then the model is taken to be absent


@dataclass(frozen=True)
class Case:
    state: Mapping[str, str]
    answer: str  # the name of the answer that should reach the threshold; empty if none should
    options: Mapping[str, str]


@cache
def cases() -> Mapping[str, Sequence[Case]]:
    """By question."""
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        id: [
            Case(dict(zip(t["fields"], texts, strict=True)), name, t.get("options", {})) for name, *texts in t["cases"]
        ]
        for id, t in tables.items()
    }


def examine(judge: Judge, questions: Sequence[Question], progress: Callable[[int, int], None]) -> list[Score]:
    """`progress` is told how many cases are done, and of how many."""
    total, done, silences, scores = sum(len(cases()[each.id]) for each in questions), 0, 0, []
    for question in questions:
        marks, models = [], set()
        for case in cases()[question.id]:
            progress(done, total)
            asked = question.offering(case.options)
            reply = judge.answer([Ask(asked, case.state)])
            (answer,) = reply.answers
            silences = 0 if reply.model else silences + 1
            if silences == _SILENCES and isinstance(answer, Unknown):
                raise AmygdalaError("unavailable", f"the judge cannot be examined: {answer.cause}")
            models |= {reply.model} - {""}
            lean = leaning(asked, answer)
            given = None if lean is None else lean.name if lean.weight >= asked.threshold else ""
            marks.append(_mark(asked, case, given))
            done += 1
        right, unknown, grave = (marks.count(each) for each in ("right", "unknown", "grave"))
        passed = right >= _SHARE * len(marks) and not grave and len(models) == 1
        model = " and ".join(sorted(models))
        scores.append(Score(question.id, question.version, model, len(marks), right, unknown, grave, passed))
    progress(total, total)
    return scores


def _mark(question: Question, case: Case, given: str | None) -> str:
    """A grave error would have released, held or said something without cause."""
    if given is None:
        return "unknown"
    if given == case.answer or (given in question.levels_that_count and case.answer in question.levels_that_count):
        return "right"
    return "grave" if given else "missed"
