"""One event's questions to the remote judge: a single request, the findings that follow, and their record."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from amygdala_core.config.settings import Mode
from amygdala_core.guard.checking import Found
from amygdala_core.guard.checks import remote
from amygdala_core.guard.checks.remote.inquiry import Inquiry, RemoteCheck
from amygdala_core.guard.checks.remote.known import built_in_judge, doubtful_effects
from amygdala_core.guard.facts.cost import Costs
from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.journal.learning.answers import Answers, StoredAnswer
from amygdala_core.judge.interface import Answer, Ask, Judge, Option, Rating, Unknown, leaning
from amygdala_core.judge.questions import Question, Questions
from amygdala_core.model.verdict import Finding, Level


@dataclass(frozen=True)
class _Item:
    check: RemoteCheck
    heard: bool  # by the agent
    inquiry: Inquiry
    ask: Ask
    built_in: Answer
    answer: Answer | None = None
    finding: Finding | None = None


class Consultation:
    def __init__(self, facts: Facts, judge: Judge, questions: Questions, items: Sequence[_Item]) -> None:
        self._journal, self._conversation, self._at = facts.journal, facts.conversation, facts.at
        self._judge, self._questions, self._items = judge, questions, items
        self._model = ""

    @property
    def urgent(self) -> bool:
        """Whether an answer could change the verdict, so that the agent has to wait for it."""
        return any(item.heard for item in self._items)

    @property
    def findings(self) -> list[Finding]:
        """Those that count."""
        return [item.finding for item in self._items if item.finding and item.heard]

    def ask(self) -> Self:
        reply = self._judge.answer([item.ask for item in self._items])
        self._model = reply.model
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
        finding = item.inquiry.conclude(lean.name) if lean and lean.weight >= threshold else None
        if finding and finding.level is Level.HOLD and known and known.weight:
            finding = None  # code objects for the same reason, and one word from the user should be enough
        return replace(item, ask=replace(item.ask, question=question), answer=answer, finding=finding)


def consult(facts: Facts, found: Found, judge: Judge, bundled: Questions) -> Consultation | None:
    """None if there is nothing to ask. It asks now if the verdict may depend on it, and otherwise leaves that."""
    event, settings, findings = facts.event, facts.setup.user.judge, [*found.spoken, *found.shadowed]
    if settings is None or any(finding.level is Level.REFUSE for finding in findings):
        return None
    if event.call and not facts.give(doubtful_effects):
        return None

    def questions(id: str, model: str) -> Question:
        return facts.setup.rules.question(bundled(id, model), model)

    built_in, items = built_in_judge(facts, facts.get(Costs), findings), []
    for check in remote.CHECKS:
        mode = facts.setup.mode(check.name, check.default)
        for inquiry in facts.give(check.inquire) if event.point in check.points and mode is not Mode.OFF else ():
            question = questions(inquiry.question, settings.model).offering(inquiry.options)
            ask = Ask(question, inquiry.state, inquiry.subject)
            heard = mode is Mode.ON and not check.for_person
            items.append(_Item(check, heard, inquiry, ask, built_in.answer([ask]).answers[0]))
    consultation = Consultation(facts, judge, questions, items) if items else None
    return consultation.ask() if consultation and consultation.urgent else consultation


def _value(answer: Answer) -> float | str | None:
    return None if isinstance(answer, Unknown) else answer.value
