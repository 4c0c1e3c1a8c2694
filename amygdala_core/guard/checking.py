"""Runs the hard rules, the checks and the learned rules on an event's facts. Nothing here writes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from amygdala_core.config.settings import Mode
from amygdala_core.guard.checks import CHECKS, OBSERVERS, hard
from amygdala_core.guard.facts.dialogue.policy import Dialogue
from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.guard.holds.coverage import PROOF
from amygdala_core.guard.learned import LearnedRules
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.model.event import Point
from amygdala_core.model.hold import Hold
from amygdala_core.model.verdict import Finding, Level


@dataclass(frozen=True)
class Found:
    spoken: Sequence[Finding] = ()  # those that count
    shadowed: Sequence[Finding] = ()  # those that are only recorded
    memos: Sequence[Memo] = ()
    allowed: bool = False  # an approved rule dropped an objection

    def joined_by(self, facts: Facts, judged: list[Finding]) -> "Found":
        """With the remote judge's findings, unless the reply already goes back."""
        if any(finding.level is Level.SEND_BACK for finding in self.spoken):
            return self
        return replace(self, spoken=[*self.spoken, *facts.get(LearnedRules).not_allowed(judged)])


def run_checks(facts: Facts) -> Found:
    point = facts.event.point
    facts.get(Dialogue)  # words are read as they arrive, and before the probes' time starts to run
    if point is Point.BEFORE and (refusal := facts.give(hard.refusal)):
        return Found([refusal])
    found: dict[Mode, list[Finding]] = {Mode.ON: [], Mode.SHADOW: []}
    memos: list[Memo] = []
    for check in CHECKS:
        if point in check.points and (mode := facts.setup.mode(check.name, check.default)) is not Mode.OFF:
            for each in facts.give(check.run):
                if isinstance(each, Memo):
                    memos.append(each)
                else:
                    found[Mode.SHADOW if check.for_person else mode].append(each)
    if point is not Point.BEFORE:
        return Found(found[Mode.ON], found[Mode.SHADOW], memos)
    rules = facts.get(LearnedRules)
    kept = {mode: rules.not_allowed(findings) for mode, findings in found.items()}
    allowed = kept != found
    if (mode := facts.setup.mode(PROOF, Mode.ON)) is not Mode.OFF:
        kept[mode] += rules.not_allowed(list(rules.objections(kept[mode])))
    return Found(kept[Mode.ON], kept[Mode.SHADOW], memos, allowed)


def observed(facts: Facts) -> list[Memo]:
    """What checks will later need to know of a step that runs."""
    return [memo for observer in OBSERVERS for memo in facts.give(observer)]


def settled_by_checks(facts: Facts) -> list[Hold]:
    """The holds that a step ends by running, and that only their own check can recognise."""
    own = (hold for check in CHECKS if check.settles for hold in facts.give(check.settles))
    return [*facts.get(LearnedRules).settled(), *own]
