"""One event's questions to the remote judge: their answers, the findings that follow, and their record."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from amygdala_core.config.settings import JudgeSettings, Mode, Settings
from amygdala_core.guard.checking import Found
from amygdala_core.guard.checks import remote
from amygdala_core.guard.checks.remote.holding import FORBADE
from amygdala_core.guard.checks.remote.inquiry import Inquiry, RemoteCheck
from amygdala_core.guard.checks.remote.known import built_in_judge, doubtful_effects
from amygdala_core.guard.checks.remote.words import ASKED, Trouble
from amygdala_core.guard.facts.cost import Costs
from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.guard.holds.releases import cover
from amygdala_core.guard.receipts.checks import checks
from amygdala_core.guard.receipts.ending import mended
from amygdala_core.journal.learning.answers import Answers, StoredAnswer
from amygdala_core.journal.learning.qualifications import Qualifications
from amygdala_core.judge.interface import Answer, Ask, Judge, Option, Rating, Unknown, leaning
from amygdala_core.judge.questions import Question, Questions
from amygdala_core.model.event import Point
from amygdala_core.model.hold import Objection
from amygdala_core.model.receipt import State
from amygdala_core.model.verdict import Finding, Level


@dataclass(frozen=True)
class _Item:
    check: RemoteCheck
    heard: bool  # by the agent
    inquiry: Inquiry
    ask: Ask
    built_in: Answer
    qualified: str | None  # the model that has passed this question, if any; None if none needs to
    answer: Answer | None = None
    finding: Finding | None = None
    says: bool | None = None  # whether the answer reached the threshold


class Consultation:
    def __init__(self, facts: Facts, judge: Judge, questions: Questions, items: Sequence[_Item]) -> None:
        self._journal, self._conversation, self._at = facts.journal, facts.conversation, facts.at
        self._judge, self._questions, self._items = judge, questions, items
        self._model, self._configured = "", facts.setup.user.judge.model if facts.setup.user.judge else ""
        self._cited = "".join(item.inquiry.cites for item in items)
        self.urgent = any(item.heard for item in items)  # an answer could change the verdict, so the agent waits

    def take_citation(self) -> str:
        """Once: the user's words, if the judge finds that they ask for the step and that none forbid it."""
        says = {item.inquiry.question: item.says for item in self._items if item.heard}
        cited, self._cited = self._cited, ""
        return cited if says.get("asked") and says.get("forbade") is False else ""

    @property
    def findings(self) -> list[Finding]:
        """Those that count."""
        return [item.finding for item in self._items if item.finding and item.heard]

    def ask(self) -> Self:
        reply = self._judge.answer([item.ask for item in self._items])
        self._model = reply.model or self._configured
        self._items = [self._weighed(item, answer) for item, answer in zip(self._items, reply.answers, strict=True)]
        return self

    def record(self, step: int | None, hold: int | None, recorded: Sequence[tuple[Finding, int]]) -> None:
        """`recorded` has the ids of the findings that the verdict carried. The others stay in shadow."""
        with self._journal.transaction():
            for item in self._items:
                answer, question, finding = item.answer or Unknown(), item.ask.question, item.finding
                number = next((id for each, id in recorded if each is finding), None)
                if finding and number is None:
                    add = self._journal.findings.add
                    number = add(self._conversation, finding, self._at, spoken=False, step=step, hold=None)
                lean = leaning(question, answer)
                stored = StoredAnswer(
                    conversation=self._conversation.id,
                    turn=self._conversation.turn,
                    at=self._at,
                    rule=item.check.name,
                    question=question.id,
                    version=question.version,
                    subject=item.ask.subject,
                    model=self._model,
                    value=_value(answer),
                    probabilities=answer.probabilities if isinstance(answer, Option | Rating) else {},
                    weight=lean.weight if lean else None,
                    threshold=question.threshold,
                    cause=answer.cause if isinstance(answer, Unknown) else "",
                    built_in=_value(item.built_in),
                    step=step,
                    finding=number,
                    hold=hold,
                )
                Answers(self._journal).add(stored)

    def _weighed(self, item: _Item, answer: Answer) -> _Item:
        threshold = self._questions(item.inquiry.question, self._model).threshold
        question = replace(item.ask.question, threshold=threshold)
        lean, known = leaning(question, answer), leaning(question, item.built_in)
        says = lean.weight >= threshold if lean else None
        finding = item.inquiry.conclude(lean.name) if lean and says else None
        if finding and finding.level is Level.HOLD and known and known.weight:
            finding = None  # code objects for the same reason, and one word from the user should be enough
        ask, heard = replace(item.ask, question=question), item.heard and item.qualified in (None, self._model)
        return replace(item, ask=ask, heard=heard, answer=answer, finding=finding, says=says)


def consult(facts: Facts, found: Found, judge: Judge, bundled: Questions) -> Consultation | None:
    """None if there is nothing to ask. It asks now if the verdict may depend on it, and otherwise leaves that."""
    event, settings, findings = facts.event, facts.setup.user.judge, [*found.spoken, *found.shadowed]
    if settings is None or any(finding.level is Level.REFUSE for finding in findings):
        return None
    trouble = _trouble(facts, found)
    doubtful = not event.call or facts.give(doubtful_effects)
    if not (doubtful or trouble.objections):
        return None
    facts = facts.knowing(trouble)
    passed = {
        (each.question, each.version): each.model for each in facts.get(Qualifications).of(settings) if each.passed
    }

    def questions(id: str, model: str) -> Question:
        return facts.setup.rules.question(bundled(id, model), model)

    built_in, items = built_in_judge(facts, facts.get(Costs), findings), []
    for check in (each for each in in_use(facts.setup.user) if doubtful or each.in_trouble):
        mode = facts.setup.mode(check.name, check.default)
        for inquiry in facts.give(check.inquire) if event.point in check.points and mode is not Mode.OFF else ():
            question = questions(inquiry.question, settings.model).offering(inquiry.options)
            ask = Ask(question, inquiry.state, inquiry.subject)
            qualified = passed.get((question.id, question.version), "") if _is_examined(check, settings) else None
            heard = mode is Mode.ON and not check.for_person and qualified != ""
            if check.name == ASKED or (check.name == FORBADE and trouble.needs_person):
                heard &= settings.may_release and trouble.citable  # only a release could follow
            items.append(_Item(check, heard, inquiry, ask, built_in.answer([ask]).answers[0], qualified))
    consultation = Consultation(facts, judge, questions, items) if items else None
    return consultation.ask() if consultation and consultation.urgent else consultation


def in_use(user: Settings) -> list[RemoteCheck]:
    """A chat model is slow or dear, so beyond the questions for trouble it gets only those that the user names."""
    jev = user.judge and user.judge.is_jev
    named = {name for name, mode in user.checks.items() if mode is not Mode.OFF}
    return [each for each in remote.CHECKS if jev or each.in_trouble or each.name in named]


def examined(user: Settings) -> list[str]:
    """The questions on which the judge must qualify."""
    checks = (each for each in in_use(user) if user.judge and _is_examined(each, user.judge))
    return [each.name.removeprefix("judge-") for each in checks]


def _is_examined(check: RemoteCheck, settings: JudgeSettings) -> bool:
    """Jev's other questions count once the user turns them on."""
    return check.in_trouble or not settings.is_jev


def _trouble(facts: Facts, found: Found) -> Trouble:
    if objections := [each for each in found.spoken if isinstance(each, Objection)]:
        return Trouble(cover(facts, objections, None).standing)
    if facts.event.point is not Point.STOP or facts.event.subagent or found.spoken:
        return Trouble()
    lines = list(replace(facts).give(checks))  # on facts of its own: the turn's last changes are not yet on record
    return Trouble(red=[each for each in lines if each.state is State.BAD and not mended(each, lines)])


def _value(answer: Answer) -> float | str | None:
    return None if isinstance(answer, Unknown) else answer.value
