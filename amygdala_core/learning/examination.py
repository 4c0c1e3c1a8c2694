"""Examines the configured judge on the questions as they are now worded, and keeps its scores."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from amygdala_core.config.settings import JudgeSettings, user_settings
from amygdala_core.guard.consultation import examined
from amygdala_core.journal import Journal
from amygdala_core.journal.learning.answers import Health
from amygdala_core.journal.learning.qualifications import Qualifications, Score
from amygdala_core.judge.interface import Ask, Reply
from amygdala_core.judge.qualifying import examine
from amygdala_core.judge.remote import RemoteJudge
from amygdala_core.learning.changes import Changes
from amygdala_core.model.errors import AmygdalaError


@dataclass(frozen=True)
class _Candidate:
    """Never rested after a failure, and its failures do not rest the judge that guards the agent."""

    settings: JudgeSettings
    env: Mapping[str, str]
    clock: Callable[[], float]

    def answer(self, asks: Sequence[Ask]) -> Reply:
        with closing(Journal(None)) as scratch:
            return RemoteJudge(self.settings, self.env, Health(scratch), self.clock).answer(asks)


def qualify(changes: Changes, env: Mapping[str, str], progress: Callable[[int, int], None]) -> list[Score]:
    """An examination that breaks off leaves the earlier scores as they were."""
    user = user_settings(changes.home)
    if (judge := user.judge) is None:
        raise AmygdalaError("config", f"no judge is set up; add a [judge] table to {changes.home.settings}")
    questions = [changes.question(id, judge.model) for id in examined(user)]
    scores = examine(_Candidate(judge, env, changes.clock), questions, progress)
    with changes.journal.transaction():
        Qualifications(changes.journal).save(judge, scores)
        Health(changes.journal).worked(judge, scores[-1].model or judge.model, changes.clock())
    return scores


def standing(changes: Changes) -> list[Score]:
    if (judge := user_settings(changes.home).judge) is None:
        return []
    model = Health(changes.journal).status(judge, changes.clock()).model

    def holds(score: Score) -> bool:
        return (score.model, score.version) == (model, changes.question(score.question, model).version)

    return [replace(each, passed=each.passed and holds(each)) for each in Qualifications(changes.journal).of(judge)]
