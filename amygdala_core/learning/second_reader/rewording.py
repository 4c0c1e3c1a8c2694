"""A stronger model's rewording of a question: checked, replayed on stored cases, and only ever proposed."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from amygdala_core.config.settings import JudgeSettings
from amygdala_core.guard.checks.remote import texts
from amygdala_core.journal import Journal
from amygdala_core.journal.learning.answers import Answers, Health, StoredAnswer
from amygdala_core.journal.learning.outcomes import FALSE_ALARM, USEFUL
from amygdala_core.journal.learning.second_reader import ReaderLog
from amygdala_core.journal.learning.surroundings import Surroundings
from amygdala_core.judge.interface import Ask, Unknown, leaning
from amygdala_core.judge.questions import Question, bundled
from amygdala_core.judge.remote import RemoteJudge
from amygdala_core.language import TIERS
from amygdala_core.learning.changes import Changes
from amygdala_core.learning.second_reader.chat import CappedChat
from amygdala_core.learning.tuning import Labelled, examples, labelled, subject_of
from amygdala_core.model.event import Voice
from amygdala_core.model.rule import Rehearsal, Rule, RuleKind

_FALSE_ALARMS, _ANSWERS, _SHOWN, _REPLAYED, _LONGEST = 3, 1_000, 8, 10, 400
_CUT = " […] "
_INSTRUCTIONS = (
    "A small model is asked the question in `wording` about a coding agent's work. It wrongly flagged the cases in "
    "`false_alarms`, and rightly flagged those in `useful`. Reword the question so that it tells them apart. Keep its "
    f"options, keep every word in backticks and add none, and stay under {_LONGEST} characters. "
    'Reply with one JSON object and nothing else: {"wording": "the new question"}.'
)


@dataclass(frozen=True)
class Suggestion:
    question: str
    wording: str  # empty if it was unfit
    proposal: str  # its id; empty if none was made
    remark: str


class Rewording:
    def __init__(self, changes: Changes, judge: JudgeSettings, env: Mapping[str, str]) -> None:
        self._journal, self._changes, self._judge, self._env = changes.journal, changes, judge, env

    def suggest(self, chat: CappedChat) -> Iterator[Suggestion]:
        """For each question with a few false alarms since it was last reworded."""
        answers, log = Answers(self._journal), ReaderLog(self._journal)
        for id in bundled():
            version = self._changes.question(id, self._judge.model).version
            for model in answers.models(id, version)[:1]:
                question = self._changes.question(id, model)
                cases = labelled(self._journal, answers.to(id, version, model, _ANSWERS))
                flagged = [case for case in cases if case.answer.finding]
                wrong = [case for case in flagged if (case.scored.worth or case.scored.model_label) == FALSE_ALARM]
                right = [case for case in flagged if case.scored.worth == USEFUL]
                seen = log.reworded_up_to(id, version)
                fresh = [finding for case in wrong if (finding := case.answer.finding or 0) > seen]
                if len(fresh) >= _FALSE_ALARMS:
                    wording = chat.ask(_INSTRUCTIONS, self._record(question, wrong, right)).get("wording", "")
                    log.reworded(id, version, max(fresh))
                    yield self._propose(question, " ".join(wording.split()), chat.model, wrong, right)

    def _record(self, question: Question, wrong: Sequence[Labelled], right: Sequence[Labelled]) -> dict[str, str]:
        def listed(cases: Sequence[Labelled]) -> str:
            return "\n".join(subject_of(self._journal, case.answer) for case in cases[:_SHOWN])

        options = "\n".join(f"{name}: {meaning}" for name, meaning in question.options.items())
        return {"wording": question.wording, "options": options, "false_alarms": listed(wrong), "useful": listed(right)}

    def _propose(
        self, question: Question, wording: str, model: str, wrong: Sequence[Labelled], right: Sequence[Labelled]
    ) -> Suggestion:
        if fault := _fault(question, wording):
            return Suggestion(question.id, "", "", f"dropped: {fault}")
        rehearsal, remark = self._replay(replace(question, wording=wording), wrong, right)
        if rehearsal.lost:
            return Suggestion(question.id, wording, "", f"dropped: it would miss {rehearsal.lost[0]}")
        by_model = sum(not case.scored.worth for case in wrong)
        proposal = self._changes.submit(
            Rule(RuleKind.WORDING, question=question.id, question_version=question.version, wording=wording),
            title=f"Reword the {question.id} question",
            cause=f"{len(wrong)} false alarms, {by_model} of them model-labelled; {remark}",
            author=f"model:{model}",
            rehearsal=rehearsal,
        )
        if proposal is None:
            return Suggestion(question.id, wording, "", "dropped: the rules did not take it as a new proposal")
        return Suggestion(question.id, wording, proposal.id, remark)

    def _replay(
        self, question: Question, wrong: Sequence[Labelled], right: Sequence[Labelled]
    ) -> tuple[Rehearsal, str]:
        question = question.offering(TIERS) if question.id == "tier" else question
        asks = [
            (case, Ask(question, state))
            for case in (*right[:_REPLAYED], *wrong[:_REPLAYED])
            if (state := self._state(case.answer))
        ]
        if not asks:
            return Rehearsal(), "it could not be replayed: the journal does not keep the texts that were asked about"
        held: list[Labelled] = []
        passing: list[Labelled] = []
        failure = ""
        with closing(Journal(None)) as scratch:  # a failure here must not rest the judge that guards the agent
            judge = RemoteJudge(self._judge, self._env, Health(scratch), self._changes.clock)
            for case, ask in asks:
                (answer,) = judge.answer([ask]).answers
                if isinstance(answer, Unknown):
                    failure = answer.cause
                    break
                lean = leaning(question, answer)
                (held if lean and lean.weight >= question.threshold else passing).append(case)
        kept, lost = (
            tuple(subject_of(self._journal, case.answer) for case in cases if case in right)
            for cases in (held, passing)
        )
        rehearsal = Rehearsal(len(held) + len(passing), len(passing), examples(self._journal, passing), kept, lost)
        if failure:
            return rehearsal, f"it could not be replayed{' in full' if rehearsal.examined else ''}: {failure}"
        return rehearsal, f"asked again on {len(asks)} stored cases, the judge lets {len(passing)} pass"

    def _state(self, answer: StoredAnswer) -> dict[str, str] | None:
        """The texts that were asked about, where the journal has them whole."""
        surroundings, state = Surroundings(self._journal), {}
        if answer.question == "cost" and (step := surroundings.step(answer.step)):
            state = {"step": step.command}
        elif answer.question == "tier":
            state = {"prompt": surroundings.said(answer.conversation, answer.turn, Voice.PROMPT) or ""}
        elif answer.question == "claim" and _CUT not in answer.subject:
            steps = surroundings.steps_before(answer.conversation, answer.at, texts.STEPS)
            return {"sentence": answer.subject, "record": texts.record(steps)}
        return state if state and all(text and _CUT not in text for text in state.values()) else None


def _fault(question: Question, wording: str) -> str:
    if not wording or wording == question.wording:
        return "the answer had no new wording"
    if len(wording) > _LONGEST or not wording.isprintable():
        return f"it is not plain text of at most {_LONGEST} characters"
    if set(re.findall(r"`([^`]*)`", wording)) != set(question.fields):
        return f"it does not name exactly the question's texts ({', '.join(question.fields)})"
    return ""
