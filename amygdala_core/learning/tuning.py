"""Turns on a shadow check that has earned it, and re-tunes a remote judge's thresholds from stored answers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from amygdala_core.config.settings import Mode, Settings
from amygdala_core.guard.checks import CHECKS
from amygdala_core.guard.checks.remote.inquiry import RemoteCheck
from amygdala_core.journal import Journal
from amygdala_core.journal.learning.answers import Answers, StoredAnswer
from amygdala_core.journal.learning.outcomes import FALSE_ALARM, USEFUL, Outcomes
from amygdala_core.journal.learning.rules import Rules
from amygdala_core.journal.learning.surroundings import Surroundings
from amygdala_core.judge.questions import bundled
from amygdala_core.learning.changes import Changes
from amygdala_core.model.event import Voice
from amygdala_core.model.rule import GUARD, PastStep, Proposal, ProposalState, Rehearsal, Rule, RuleKind
from amygdala_core.model.verdict import PastFinding, Scored

_RECORD, _ANSWERS, _MODELS, _EXAMPLES = 200, 1_000, 3, 5
_USEFUL_TO_PROMOTE, _USEFUL_PER_FALSE_ALARM, _CONVERSATIONS = 10, 10, 3
_USEFUL_TO_LOWER, _FALSE_ALARMS_TO_RAISE = 5, 3
_THRESHOLDS = [hundredths / 100 for hundredths in range(50, 100)]
_ABOUT_HOLDING = ("cost", "planted")  # for these, a denial or an undo labels an answer that made no finding


@dataclass(frozen=True)
class Labelled:
    answer: StoredAnswer
    weight: float
    scored: Scored


def tune(journal: Journal, changes: Changes, settings: Settings) -> list[Proposal]:
    """Returns the changes that it made or proposed. A model's labels have no part in either."""
    past = Rules(journal).proposals()
    made = [*_promote(journal, changes, settings, past), *(_retune(journal, changes, past) if settings.judge else ())]
    return [proposal for proposal in made if proposal]


def _last_overruled(past: Iterable[Proposal]) -> float:
    """What a person has decided is not reopened on the evidence that they had."""
    moments = (each.decided_at or 0.0 for each in past if each.loosens or each.state is not ProposalState.ACTIVE)
    return max(moments, default=0.0)


def _promote(
    journal: Journal, changes: Changes, settings: Settings, past: Sequence[Proposal]
) -> Iterator[Proposal | None]:
    for check in CHECKS if settings.mode == "on" else ():
        idle = isinstance(check, RemoteCheck) and settings.judge is None
        if check.default is not Mode.SHADOW or check.for_person or check.name in settings.checks or idle:
            continue
        since = _last_overruled(p for p in past if p.rule.kind is RuleKind.MODE and p.rule.check == check.name)
        flags = [flag for flag in Outcomes(journal).in_shadow(check.name, _RECORD) if flag.at >= since]
        if (cause := _earned(flags)) and changes.mode(check.name) is Mode.SHADOW:
            rule = Rule(RuleKind.MODE, check=check.name, mode=Mode.ON.value)
            yield changes.submit(rule, title=f"Turn on {check.name}", cause=cause, author=GUARD)


def _earned(flags: Sequence[PastFinding]) -> str:
    """A finding that led to nothing counts against the check, since the agent would have had to hear it."""
    scored = [flag for flag in flags if flag.scored.vote or not flag.pending]
    useful = [flag for flag in scored if flag.scored.worth == USEFUL]
    false_alarms = sum(flag.scored.worth == FALSE_ALARM for flag in scored)
    conversations = len({flag.conversation for flag in useful})
    needed = max(_USEFUL_TO_PROMOTE, len(scored) / 2, _USEFUL_PER_FALSE_ALARM * false_alarms)
    if len(useful) < needed or conversations < _CONVERSATIONS:
        return ""
    return (
        f"{len(useful)} of its last {len(scored)} findings in shadow were useful, in {conversations} conversations; "
        f"false alarms: {false_alarms}"
    )


def _retune(journal: Journal, changes: Changes, past: Sequence[Proposal]) -> Iterator[Proposal | None]:
    answers = Answers(journal)
    for question in bundled().values():
        version = changes.question(question.id, "").version
        for model in answers.models(question.id, version)[:_MODELS]:
            same = (RuleKind.THRESHOLD, question.id, model)
            earlier = [each for each in past if (each.rule.kind, each.rule.question, each.rule.model) == same]
            since, waiting = _last_overruled(earlier), any(each.state is ProposalState.PROPOSED for each in earlier)
            cases = labelled(journal, [a for a in answers.to(question.id, version, model, _ANSWERS) if a.at >= since])
            old = changes.question(question.id, model).threshold
            new = _lower(cases, old) or (None if waiting else _higher(cases, old))
            if new is None:
                continue
            band = _between(cases, *sorted((old, new)))
            way, worth, what = ("Lower", USEFUL, "missed") if new < old else ("Raise", FALSE_ALARM, "false alarms")
            yield changes.submit(
                Rule(RuleKind.THRESHOLD, question=question.id, question_version=version, model=model, threshold=new),
                title=f"{way} the threshold of the {question.id} question to {new:g} for {model}",
                cause=f"{len(_worth(band, worth))} of {len(band)} answers between {old:g} and {new:g} were {what}",
                author=GUARD,
                rehearsal=Rehearsal(len(cases), len(band), examples(journal, band)),
            )


def _lower(cases: Sequence[Labelled], old: float) -> float | None:
    """The highest threshold that catches the most misses, with no false alarm and at least half of the rest useful."""
    best, caught = None, _USEFUL_TO_LOWER - 1
    for new in reversed([each for each in _THRESHOLDS if each < old]):
        band = _between(cases, new, old)
        if _worth(band, FALSE_ALARM):
            break
        useful = _worth(band, USEFUL)
        spread = len({case.answer.conversation for case in useful}) >= _CONVERSATIONS
        if len(useful) > caught and 2 * len(useful) >= len(band) and spread:
            best, caught = new, len(useful)
    return best


def _higher(cases: Sequence[Labelled], old: float) -> float | None:
    """The lowest threshold that drops the most false alarms, and nothing useful."""
    best, dropped = None, _FALSE_ALARMS_TO_RAISE - 1
    for new in (each for each in _THRESHOLDS if each > old):
        band = _between(cases, old, new)
        if _worth(band, USEFUL):
            break
        if len(false_alarms := _worth(band, FALSE_ALARM)) > dropped:
            best, dropped = new, len(false_alarms)
    return best


def _between(cases: Sequence[Labelled], low: float, high: float) -> list[Labelled]:
    return [case for case in cases if low <= case.weight < high]


def _worth(cases: Sequence[Labelled], worth: str) -> list[Labelled]:
    return [case for case in cases if case.scored.worth == worth]


def labelled(journal: Journal, answers: Sequence[StoredAnswer]) -> list[Labelled]:
    """Each answer with how its flag turned out. Of the attempts at one hold, only the first given is kept."""
    outcomes, surroundings = Outcomes(journal), Surroundings(journal)
    flags = outcomes.of_findings(answer.finding for answer in answers if answer.finding)
    cases: dict[object, Labelled] = {}
    for number, answer in enumerate(answers):
        flag, scored = flags.get(answer.finding or 0), Scored()
        if flag is None and answer.question in _ABOUT_HOLDING:
            flag = next(iter(outcomes.of_hold(answer.hold)), None) if answer.hold else None
            if flag is None and surroundings.undone(answer.step, None):
                scored = Scored("undone", shown=USEFUL)
        case = Labelled(answer, answer.weight or 0.0, flag.scored if flag else scored)
        cases.setdefault(("flag", flag.id) if flag else number, case)
    return list(cases.values())


def examples(journal: Journal, cases: Sequence[Labelled]) -> tuple[PastStep, ...]:
    return tuple(PastStep(case.answer.at, subject_of(journal, case.answer)) for case in cases[:_EXAMPLES])


def subject_of(journal: Journal, answer: StoredAnswer) -> str:
    """The step, sentence or prompt that an answer was about."""
    surroundings = Surroundings(journal)
    if step := surroundings.step(answer.step):
        return step.command
    return answer.subject or (surroundings.said(answer.conversation, answer.turn, Voice.PROMPT) or "")[:300]
