"""Every write that an event causes. The journal takes them here, and the rest goes through `Outside`."""

import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

from amygdala_core.config.home import Home
from amygdala_core.guard import receipts
from amygdala_core.guard.backlog import Backlog
from amygdala_core.guard.checking import observed
from amygdala_core.guard.consultation import Consultation
from amygdala_core.guard.decide import Decision, noted, sent_back
from amygdala_core.guard.facts.dialogue.policy import Dialogue
from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.guard.facts.ownership import Ownership
from amygdala_core.guard.facts.scene import Setup
from amygdala_core.guard.holds import citations, endings, lifecycle
from amygdala_core.guard.holds.briefing import CONTEXT
from amygdala_core.guard.holds.coverage import prints
from amygdala_core.guard.holds.presenting import case_of, note_for, question_for
from amygdala_core.guard.holds.releases import Cover
from amygdala_core.guard.outside import Machine, Outside
from amygdala_core.guard.receipts.ending import ending_of
from amygdala_core.journal import Journal
from amygdala_core.journal.conversations import Conversation
from amygdala_core.journal.memory.claims import ClaimSettled, Fate
from amygdala_core.journal.memory.marks import Mark
from amygdala_core.journal.memory.memo import Memo, Occasion
from amygdala_core.journal.receipts import Receipts
from amygdala_core.journal.statuses import Statuses
from amygdala_core.journal.verdicts.holds import hold_number
from amygdala_core.journal.verdicts.resent import FirstDelivery
from amygdala_core.ledger import locate
from amygdala_core.model.effect import Shows, Verb
from amygdala_core.model.event import Call, Event, Outcome, Point, Voice
from amygdala_core.model.hold import CITATION, Hold, HoldState
from amygdala_core.model.verdict import Finding, Level, Verdict
from amygdala_core.world import ProbeError, now

_WENT_WRONG = re.compile(r"(?im)no such file|not found|permission denied|^(?:\w*grep|rg|ls|cat|fatal|error|usage):")
_LONGEST_TICK = 0.02
_REMEMBERED_TURNS = 20  # for so long, the person is not told the same thing again


@dataclass
class Delivery:
    """One call of a hook, and what lasts while its event is judged afresh."""

    file_time: Callable[[], float]
    connected: Callable[[], bool] = lambda: True
    resent: float | None = None  # when the event was first sent, if that went unanswered
    wait_ends: float | None = None  # set by the first wait for a reviewer
    consultation: Consultation | None = None

    def first(self, facts: Facts) -> FirstDelivery | None:
        return None if self.resent is None else FirstDelivery(facts.journal, facts.conversation.id, self.resent)


@dataclass
class Store:
    """Where a guard's writes go. `amend` changes the settings and rules that it judges under."""

    journal: Journal
    outside: Outside
    amend: Callable[[Setup], Setup] = lambda setup: setup
    _backlog: Backlog = field(default_factory=Backlog, init=False)

    @classmethod
    def on_disk(cls, home: Home, clock: Callable[[], float]) -> Self:
        journal = Journal(home.journal)
        return cls(journal, Machine(home, journal, clock))

    @classmethod
    def in_memory(cls, **setup: Any) -> Self:
        """It leaves no trace. The keywords replace fields of the `Setup`."""
        return cls(Journal(None), Outside(), lambda found: replace(found, live=False, **setup))

    def close(self) -> None:
        self._backlog.clear()
        self.outside.close()
        self.journal.close()

    def enter(self, event: Event, project: str, at: float) -> Conversation:
        return self.journal.conversations.enter(event, project, at)

    def dialog_opened(self, facts: Facts) -> None:
        Statuses(self.journal).open_dialog(facts.conversation.id)

    def first_answer(self, facts: Facts, delivery: Delivery) -> Verdict | None:
        """What a process decided on this very event before it died. A stopped step is judged afresh."""
        event, first = facts.event, delivery.first(facts)
        if first and event.point is Point.STOP and (backs := first.findings(None, Level.SEND_BACK)):
            return sent_back(backs)
        if first and event.point is Point.BEFORE and event.call and (found := first.step(event.call)):
            step, level = found
            if level < Level.HOLD:
                if not self.journal.copies.of_step(step):
                    self.outside.before_step(facts, step, delivery.connected)
                return noted(first.findings(step, Level.NOTE))
        return None

    def receive(self, facts: Facts, delivery: Delivery) -> Event | None:
        """Records what has already happened, so that the checks see it. Returns a prompt that began a turn."""
        event, first, prompt = facts.event, delivery.first(facts), None
        if event.point is Point.PROMPT and not (first and first.said(Voice.PROMPT)):
            prompt = _record_prompt(facts)
        elif event.point is Point.CONTEXT:
            _record_start(facts)
        elif event.point is Point.AFTER:
            _record_result(facts)
            if facts.step and (allowed := endings.by_dialog(facts)):
                self.journal.copies.link_hold(facts.step.id)
                self.outside.holds_changed(lifecycle.end(self.journal, allowed, facts.at))
            self.outside.after_step(facts, delivery.connected)
        elif event.point is Point.STOP and event.text and not (event.subagent or (first and first.said(Voice.REPLY))):
            self.journal.conversations.say(facts.conversation.id, Voice.REPLY, event.text, facts.at)
        if event.point in (Point.PROMPT, Point.CONTEXT):
            self._lapse(facts)
            self.outside.tidy(facts)
        return prompt

    def commit(self, decision: Decision, delivery: Delivery) -> Verdict | None:
        """None if a hold has changed since the decision, so that the event must be judged afresh."""
        facts, cover, verdict = decision.facts, decision.cover, decision.verdict
        if cover:
            self._lapse(facts)
            if self._drop_citations(facts, cover) or not self._use_releases(facts, cover):
                return None
            if cover.standing:
                return self._stop(decision, cover, delivery)
        self.outside.holds_changed(lifecycle.end(self.journal, decision.endings, facts.at))
        for hold in decision.told:
            self.journal.holds.mark_told(hold)
        if facts.event.point is Point.BEFORE and facts.event.call:
            step = self._record_step(decision, facts.event.call, cover.redeemed if cover else None, delivery)
            self.outside.before_step(facts, step, delivery.connected)
            return None if cover and self._drop_uncopied(facts, cover, step) else verdict
        self._record(decision, facts.step.id if facts.step else None, None, delivery)
        if facts.event.point is Point.STOP and not (verdict.stops or facts.event.subagent):
            return self._with_receipt(facts, self.outside.end_of_turn(facts, verdict))
        return verdict

    def _with_receipt(self, facts: Facts, verdict: Verdict) -> Verdict:
        stored, receipt = Receipts(self.journal), receipts.draw_up(facts)
        warning = receipts.warning(receipt, stored.recent(receipt.conversation, _REMEMBERED_TURNS))
        ending = ending_of(facts, receipt)
        with self.journal.transaction():
            stored.save(receipt)
            Statuses(self.journal).end_turn(receipt.conversation, ending)
        return verdict if facts.setup.user.mode == "shadow" else replace(verdict, warning=warning)

    def _lapse(self, facts: Facts) -> None:
        self.outside.holds_changed(lifecycle.lapse(self.journal, facts.at, facts.project))
        self.outside.heal(facts.project)

    def _drop_citations(self, facts: Facts, cover: Cover) -> bool:
        """Whether the step relied on one that is no longer within the limits, and has now lapsed."""
        stale = []
        for hold in (each for each in cover.releases if each.decided_by == CITATION):
            objections = [each for each in cover.objections if each.stake.fingerprint in prints(hold.case)]
            case = replace(case_of(facts, objections, self.outside.forecast), cwd=hold.case.cwd)
            if not citations.still_holds(hold.case.citation, case, facts.project, facts.get(Dialogue).utterances):
                stale.append(endings.lapsing(hold, "its citation no longer held when the step was tried again"))
        self.outside.holds_changed(lifecycle.end(self.journal, stale, facts.at))
        return bool(stale)

    def _drop_uncopied(self, facts: Facts, cover: Cover, step: int) -> bool:
        """Whether the step relied on a citation, which has lapsed because the safety copy is not whole after all."""
        cited = [self.journal.holds.get(hold.id) for hold in cover.releases if hold.decided_by == CITATION]
        if not cited or ((copy := self.journal.copies.of_step(step)) and not copy.partial):
            return False
        stale = [endings.lapsing(hold, "no whole safety copy could be made, so its step did not run") for hold in cited]
        self.outside.holds_changed(lifecycle.end(self.journal, stale, facts.at))
        return True

    def _use_releases(self, facts: Facts, cover: Cover) -> bool:
        """False if one has lapsed, or another agent took it first. A step that stays held uses none."""
        if not (relied_on := (*cover.releases, *cover.grants)):
            return True
        with self.journal.transaction():
            if any(self.journal.holds.get(hold.id).revision != hold.revision for hold in relied_on):
                return False
            redemptions = [endings.redemption(facts, hold) for hold in cover.releases if not cover.standing]
            used = lifecycle.end(self.journal, redemptions, facts.at)
        self.outside.holds_changed(used)
        return True

    def _stop(self, decision: Decision, cover: Cover, delivery: Delivery) -> Verdict | None:
        facts, standing, call = decision.facts, cover.standing, decision.facts.event.call
        assert call is not None
        case = case_of(facts, standing, self.outside.forecast)
        hold, is_new, outdated = lifecycle.file(facts, case, cover, delivery.resent)
        self.outside.holds_changed(outdated)
        words = delivery.consultation.take_citation() if delivery.consultation else ""
        released = lifecycle.cite_for_judge(facts, hold, words) if words and hold.state is HoldState.OPEN else []
        if is_new:
            self.outside.hold_opened(facts, hold, () if released else standing)
        if released:
            self.outside.holds_changed([self.journal.holds.get(hold.id)])
            return None
        if hold.state is HoldState.OPEN and any(each.needs_person for each in standing):
            if _may_ask(facts, cover, delivery):
                return self._ask(decision, call, hold, delivery)
            delivery.wait_ends = delivery.wait_ends or facts.at + facts.setup.user.wait_seconds
            hold = self.outside.wait(facts, hold, delivery.wait_ends, delivery.connected)
            if hold.state not in (HoldState.OPEN, HoldState.DENIED) and delivery.connected():
                return None  # the target may have changed meanwhile
        cited = self.outside.cited(hold)
        verdict = replace(decision.verdict, message=note_for(facts, standing, cited), hold=cited.id if cited else "")
        if delivery.connected():
            self.journal.holds.mark_told(hold)
        if not ((first := delivery.first(facts)) and first.step(call)):
            self._record_step(replace(decision, verdict=verdict), call, hold, delivery)
        return verdict

    def _ask(self, decision: Decision, call: Call, hold: Hold, delivery: Delivery) -> Verdict:
        """No hook runs between a yes and the step, so it is recorded and copied now. Its result ends the hold."""
        passing = replace(decision, verdict=replace(decision.verdict, level=Level.PASS))
        self.outside.before_step(decision.facts, self._record_step(passing, call, hold, delivery), delivery.connected)
        return replace(decision.verdict, hold=hold.id, question=question_for(hold))

    def _record_step(self, decision: Decision, call: Call, hold: Hold | None, delivery: Delivery) -> int:
        """Before the step runs, so that an outward effect is on record even if no result ever comes."""
        facts, level, journal, started = decision.facts, decision.verdict.level, self.journal, delivery.file_time()
        marks: list[Mark] = []
        carries = False
        if level < Level.HOLD:
            try:
                marks, carries = facts.get(Ownership).marks_before(facts.effects, started)
            except ProbeError:
                carries = True
        held = hold_number(hold.id) if hold else None
        with journal.transaction():
            journal.conversations.schedule(facts.conversation, call)
            journal.marks.add(facts.conversation.id, marks)
            step = journal.steps.begin(
                facts.conversation, call, facts.effects, level, started, hold=held, carries=carries
            )
            self._record(decision, step, held, delivery)
        return step

    def _record(self, decision: Decision, step: int | None, held: int | None, delivery: Delivery) -> None:
        facts, verdict, found = decision.facts, decision.verdict, decision.found
        runs = step is not None and verdict.level < Level.HOLD
        self._remember(facts, [*found.memos, *(observed(facts) if runs else ())], step)
        recorded: list[tuple[Finding, int]] = []
        for spoken, findings in ((True, verdict.findings), (False, found.shadowed)):
            for finding in findings:
                hold = held if spoken and finding.check != CONTEXT else None
                id = self.journal.findings.add(
                    facts.conversation, finding, facts.at, spoken=spoken, step=step, hold=hold
                )
                recorded.append((finding, id))
        if (consultation := delivery.consultation) and consultation.urgent:
            consultation.record(step, held, recorded)
        elif consultation:
            self._backlog.add(lambda: consultation.ask().record(step, held, ()))

    def _remember(self, facts: Facts, memos: Sequence[Memo], step: int | None) -> None:
        occasion, rest = Occasion(self.journal, facts.conversation, facts.project, facts.at, step), []
        for memo in memos:
            if isinstance(memo, ClaimSettled) and memo.fate is Fate.STOOD:  # a ledger is too slow for a transaction
                replace(memo, incident=self.outside.claim_stood(facts, memo)).write(occasion)
            else:
                rest.append(memo)
        if rest:
            with self.journal.transaction():
                for memo in rest:
                    memo.write(occasion)


def _may_ask(facts: Facts, cover: Cover, delivery: Delivery) -> bool:
    """Not where a yes would leave a release of some other part of the step unspent."""
    plain = facts.setup.live and not (facts.setup.trouble or cover.releases) and delivery.resent is None
    return facts.setup.user.ask and facts.event.dialog and plain


def _record_start(facts: Facts) -> None:
    conversations, event = facts.journal.conversations, facts.event
    if event.forked is not None:
        conversations.fork(facts.conversation, facts.at - event.forked)
    if event.forked is not None or event.cleared:
        conversations.take_over_schedules(facts.conversation)


def _record_prompt(facts: Facts) -> Event:
    """Returns the event, marked as a machine's if the agent had scheduled these words."""
    journal, event = facts.journal, facts.event
    if journal.conversations.was_scheduled(facts.conversation, event.text):
        event = replace(event, machine=True)
    if not event.machine:
        journal.conversations.say(facts.conversation.id, Voice.PROMPT, event.text, facts.at)
    journal.conversations.remember_project(facts.project, str(locate(facts.project, event.env)))
    with suppress(ProbeError):  # without a survey, no edit passes for the agent's own
        journal.marks.add(facts.conversation.id, facts.get(Ownership).survey(facts.project, facts.at))
    return event


def _record_result(facts: Facts) -> None:
    journal, event, conversation = facts.journal, facts.event, facts.conversation.id
    for utterance in event.said:
        journal.conversations.say(conversation, utterance.voice, utterance.text, facts.at)
    if begun := facts.step:
        # A search that finds nothing fails, and still counts.
        found_nothing = (
            event.outcome is Outcome.FAILED
            and not begun.deeds
            and not _WENT_WRONG.search(event.output)
            and any(effect.shows == Shows.SEARCH and effect.targets for effect in facts.effects)
        )
        looked = event.outcome is Outcome.WORKED or found_nothing
        journal.steps.finish(begun.id, event.outcome, event.output, facts.at, looked=looked)
        if any(deed.names and deed.verb in (Verb.WRITE, Verb.CHANGE) for deed in begun.deeds):
            _let_file_times_pass(facts.at)


def _let_file_times_pass(moment: float) -> None:
    """File times lag by up to a tick, so someone else's next write could be dated inside the step, as its own."""
    while 0 <= moment - now() < _LONGEST_TICK:
        time.sleep(0.0005)
