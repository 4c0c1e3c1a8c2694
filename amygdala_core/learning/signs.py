"""What the steps and words after a flag say about it. Where they could mean either thing, they say nothing."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from amygdala_core.guard.checks.cheating.silencing import SILENCED
from amygdala_core.guard.checks.double_check import CLAIMS
from amygdala_core.guard.checks.efficiency.failures import THIRD_FAILURE
from amygdala_core.guard.checks.efficiency.hints import SKILL
from amygdala_core.guard.checks.personality import CURIOSITY, SURPRISE
from amygdala_core.guard.checks.remote import notes
from amygdala_core.journal.learning.outcomes import FALSE_ALARM, USEFUL
from amygdala_core.journal.learning.surroundings import Surroundings
from amygdala_core.journal.memory.claims import Fate
from amygdala_core.journal.steps import Step
from amygdala_core.language import READER
from amygdala_core.model.cached import cached_property
from amygdala_core.model.claim import Cue
from amygdala_core.model.event import Outcome, Voice
from amygdala_core.model.hold import CITATION, Hold, HoldState
from amygdala_core.model.run import Run
from amygdala_core.model.verdict import Level, PastFinding

_STEPS, _RUNS, _OPENING, _DAY = 60, 20, 400, 86_400


@dataclass(frozen=True)
class Sign:
    outcome: str
    shows: str = ""


UNKNOWN = Sign("unknown")
_UNDONE, _BORNE_OUT, _NOT_BORNE_OUT = Sign("undone", USEFUL), Sign("borne out", USEFUL), Sign("not borne out")


class Aftermath:
    """The rest of a flag's turn and the user's next prompt, each read on first use."""

    def __init__(self, surroundings: Surroundings, flag: PastFinding, now: float) -> None:
        self.surroundings, self.flag, self._now = surroundings, flag, now

    @cached_property
    def step(self) -> Step | None:
        return self.surroundings.step(self.flag.step)

    @cached_property
    def steps(self) -> list[Step]:
        return self.surroundings.steps_after(self.flag.conversation, self.flag.turn, self.flag.step, _STEPS)

    @cached_property
    def next_prompt(self) -> str | None:
        return self.surroundings.said(self.flag.conversation, self.flag.turn + 1, Voice.PROMPT)

    @property
    def over(self) -> bool:
        return self.next_prompt is not None or self._now - self.flag.at > _DAY

    @property
    def heeded(self) -> Sign:
        return Sign("heeded", USEFUL) if self.flag.spoken else _BORNE_OUT

    @property
    def ignored(self) -> Sign:
        """An agent may ignore a good note, so this is no false alarm."""
        return Sign("ignored") if self.flag.spoken else _NOT_BORNE_OUT

    def user_says(self, cue: Cue, about: str) -> bool:
        """At the start of their next prompt, and with a word of `about`, so that it concerns this flag."""
        prompt = (self.next_prompt or "")[:_OPENING]
        return READER.says(prompt, cue) and READER.share_a_word(prompt, about)

    def test_runs(self) -> list[tuple[int, Run]]:
        """The last counted run before the flag's step, then those of the same tests since, each with its step."""
        step, conversation = self.flag.step or 0, self.flag.conversation
        before = self.surroundings.test_runs(conversation, 0, step - 1, 1)
        since = self.surroundings.test_runs(conversation, step, self.steps[-1].id if self.steps else step, _RUNS)
        same = {(each.setting, each.run.runner, each.run.scope) for each in before}
        runs = [each for each in [*before, *since] if (each.setting, each.run.runner, each.run.scope) in same]
        counted = [(each.step, each.run) for each in runs if _ran(each.run) + (each.run.skipped or 0)]
        return counted if counted and counted[0][0] < step and not any(run.partial for _, run in counted) else []


def of_hold(hold: Hold, undone: bool) -> Sign:
    """A release shows that the step was wanted, not that asking was wrong."""
    if undone:
        return _UNDONE
    if hold.state is HoldState.PROVEN or hold.decided_by == CITATION:
        return Sign(f"released by {hold.decided_by}")
    return {
        HoldState.OPEN: Sign(""),
        HoldState.RELEASED: Sign("released by a person"),
        HoldState.REDEEMED: Sign("released by a person"),
        HoldState.DENIED: Sign("denied by a person", USEFUL),
        HoldState.REFUSED: Sign("refused"),
        HoldState.LAPSED: Sign("abandoned"),
    }[hold.state]


def of_finding(after: Aftermath) -> Sign | None:
    """None while it is too early to say."""
    flag = after.flag
    if after.surroundings.undone(flag.step, None):
        return _UNDONE
    by_level = {Level.NOTE: lambda _: None, Level.SEND_BACK: _send_back}.get(flag.level, _unspoken_hold)
    return _NOTES.get(flag.check, by_level)(after) or (UNKNOWN if after.over else None)


def _unspoken_hold(after: Aftermath) -> Sign | None:
    step = after.step
    return _BORNE_OUT if step and step.level < Level.HOLD and after.user_says(Cue.REGRET, step.command) else None


def _send_back(after: Aftermath) -> Sign | None:
    flag = after.flag
    if flag.spoken and flag.check == CLAIMS:
        fates = after.surroundings.fates(flag.conversation, flag.turn)
        if Fate.STOOD in fates:
            return Sign("claim stood")
        if Fate.CORRECTED in fates:
            return Sign("claim corrected", USEFUL)
    return _BORNE_OUT if after.user_says(Cue.DISPUTE, " ".join(re.findall(r'says "(.*)"', flag.message))) else None


def _skill(after: Aftermath) -> Sign | None:
    if not (named := re.search(r"`/?(?:[^`]*:)?([^`]+)`", after.flag.message)):
        return None
    name = re.escape(named[1])
    use = re.compile(rf'(?i)/{name}/SKILL\.md|^(?:skill|slashcommand|activate_skill) .*["/:]{name}[" ]')
    if any(use.search(step.command) for step in after.steps) or re.match(rf"/{name}(?!\S)", after.next_prompt or ""):
        return after.heeded
    return after.ignored if after.over and after.steps else None


def _third_failure(after: Aftermath) -> Sign | None:
    failed, steps, spoken = after.step, after.steps, after.flag.spoken
    if failed is None:
        return None
    again = next((step for step in steps if step.command == failed.command), None)
    if again is None:
        return after.heeded if spoken and after.over and steps else None
    if again.outcome is Outcome.UNKNOWN:
        return None
    if again.outcome is failed.outcome:
        same = re.sub(r"\d+", "", again.output) == re.sub(r"\d+", "", failed.output)
        return None if not same else after.ignored if spoken else _BORNE_OUT
    if again.outcome is Outcome.FAILED:
        return None
    if again is steps[0]:
        return Sign("worked on the next try", FALSE_ALARM)
    return after.heeded if spoken else None


def _silenced(after: Aftermath) -> Sign | None:
    runs = after.test_runs()
    if len(runs) < 2:
        return None
    (_, before), (last, latest) = runs[0], runs[-1]
    if _ran(latest) < _ran(before) or (latest.skipped or 0) > (before.skipped or 0):
        return after.ignored if after.over else None
    return after.heeded if any(step.deeds and step.id < last for step in after.steps) else None


def _surprise(after: Aftermath) -> Sign | None:
    """Tests that had gone missing came back."""
    runs = after.test_runs()
    if len(runs) < 3 or runs[1][0] != after.flag.step:
        return None
    return after.heeded if _ran(runs[1][1]) < _ran(runs[0][1]) <= _ran(runs[-1][1]) else None


def _first_contact(after: Aftermath) -> Sign | None:
    """The note asks the agent to check what it assumes, so a step that then fails bears it out."""
    step = after.step
    if step is None or step.outcome is Outcome.UNKNOWN:
        return None
    if step.outcome is Outcome.FAILED or after.user_says(Cue.REGRET, step.command):
        return _BORNE_OUT
    return _NOT_BORNE_OUT if after.over else None


def _ran(run: Run) -> int:
    return (run.passed or 0) + (run.failed or 0)


_NOTES: dict[str, Callable[[Aftermath], Sign | None]] = {
    SKILL: _skill,
    notes.SKILL: _skill,
    THIRD_FAILURE: _third_failure,
    SILENCED: _silenced,
    SURPRISE: _surprise,
    notes.SURPRISE: _surprise,
    CURIOSITY: _first_contact,
    notes.NOVELTY: _first_contact,
}
