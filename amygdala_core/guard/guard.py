"""Takes an event through the hard rules and the checks to a verdict."""

import logging
import os
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from amygdala_core.config.home import Home
from amygdala_core.config.redaction import knowing
from amygdala_core.config.settings import Mode
from amygdala_core.guard import learned, recorder, safety_copies
from amygdala_core.guard.backlog import Backlog
from amygdala_core.guard.checks import CHECKS, OBSERVERS, hard
from amygdala_core.guard.checks.remote.asking import Hearing
from amygdala_core.guard.facts.dialogues import Dialogues
from amygdala_core.guard.facts.own_secrets import GivenSecrets
from amygdala_core.guard.facts.setups import Setups
from amygdala_core.guard.facts.situation import Situation, home_folder
from amygdala_core.guard.holds.briefing import CONTEXT, briefing
from amygdala_core.guard.holds.coverage import PROOF
from amygdala_core.guard.holds.incidents import Incidents
from amygdala_core.guard.holds.lifecycle import Docket
from amygdala_core.guard.holds.presenting import note_for, why_it_runs
from amygdala_core.guard.holds.waiting import wait_for_reviewer
from amygdala_core.guard.remembering import remember
from amygdala_core.guard.rules import Rulebook, RuleSet, recorded_rules
from amygdala_core.journal import Journal, JournalError
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.journal.verdicts.holds import hold_number
from amygdala_core.journal.verdicts.resent import FirstDelivery
from amygdala_core.judge.questions import Question, Questions, in_force
from amygdala_core.model.event import Call, Event, Point, Tool, Voice
from amygdala_core.model.hold import Hold, HoldState, Objection
from amygdala_core.model.verdict import Finding, Level, Verdict
from amygdala_core.world import now, repository_of

_log = logging.getLogger(__name__)


class Guard:
    """Safe to share between threads.

    With `rehearsal`, it keeps its journal in memory, opens no incident, asks no remote judge and never waits, so it
    changes nothing. `questions` gives the judge's wordings and thresholds, before the rules change them. `rules`
    stands in for those in the journal.
    """

    def __init__(
        self,
        home: Home,
        *,
        clock: Callable[[], float] = time.time,
        rehearsal: bool = False,
        questions: Questions = in_force,
        rules: RuleSet | None = None,
    ) -> None:
        self._home, self._clock, self._rehearsal = home, clock, rehearsal
        self._journal = Journal(None if rehearsal else home.journal)
        self._incidents = None if rehearsal else Incidents(self._journal, clock)
        self._docket = Docket(self._journal, self._incidents)
        self._questions, self._backlog = questions, Backlog()
        self._dialogues = Dialogues(self._journal)
        self._setups = Setups(home)
        self._rulebook, self._given_rules = Rulebook(self._journal), rules
        self._trouble = ""
        self.secrets = GivenSecrets()

    def handle(
        self, event: Event, *, connected: Callable[[], bool] = lambda: True, resent: float | None = None
    ) -> Verdict:
        """May wait for a reviewer, for as long as `connected` says that the agent's call does.

        `resent` is when the event was first sent, if that went unanswered. What it left then is not recorded twice.
        """
        with knowing(self.secrets.of(event)):
            return self._handle(event, connected, resent)

    def _handle(self, event: Event, connected: Callable[[], bool], resent: float | None) -> Verdict:
        try:
            self._journal.refresh()
            if event.point is Point.BEFORE and event.call:
                return self._before(event, connected, resent)
            return self._other(event, resent)
        except JournalError as error:
            _log.warning("%s", error)
            self._journal.close()
            return self._without_journal(event, str(error))

    def check(self, command: str, cwd: str, env: dict[str, str], request: str = "") -> Verdict:
        """The verdict on a command in a new conversation. Nothing runs and nothing is recorded."""
        rules = self._given_rules or recorded_rules(self._home, self._clock())
        with closing(Guard(self._home, clock=self._clock, rehearsal=True, rules=rules)) as guard:
            event = Event(Point.PROMPT, "check", "check", cwd, env, text=request)
            guard.handle(event)
            event = replace(event, point=Point.BEFORE, call=Call(Tool.SHELL, command=command))
            verdict = guard.handle(event)
            return verdict if verdict.message else replace(verdict, message=why_it_runs(guard._situation(event)))

    def close(self) -> None:
        self._backlog.clear()
        self._journal.close()

    def _without_journal(self, event: Event, trouble: str) -> Verdict:
        """With no record of words or evidence, harmless steps run and costly ones are held."""
        if event.point is Point.PROMPT:
            return Verdict(Level.NOTE, f"Amygdala holds every costly step, because {trouble}. Tell the user.")
        if event.point is not Point.BEFORE or self._rehearsal:
            return Verdict()
        rules = self._rulebook.last.tightenings()
        with closing(Guard(self._home, clock=self._clock, rehearsal=True, rules=rules)) as guard:
            guard._trouble = trouble
            return guard.handle(event)

    def _situation(self, event: Event) -> Situation:
        cwd = os.path.realpath(event.cwd)
        root = repository_of(cwd)
        conversation = self._journal.conversations.enter(event, root or cwd, self._file_time())
        project = root or conversation.project
        setup, rules = self._setups.of(project), self._given_rules or self._rulebook.at(self._clock())
        self.secrets.learn(event, setup)
        begun = (
            self._journal.steps.running(conversation.id, event.call)
            if event.point is Point.AFTER and event.call
            else None
        )
        return Situation(
            event,
            self._clock(),
            self._home,
            conversation,
            project,
            journal=self._journal,
            setup=replace(setup, trouble=self._trouble or setup.trouble, rules=rules, root=project),
            load_dialogue=lambda: self._dialogues.of(conversation, project, home_folder(event)),
            step=begun,
        )

    def _file_time(self) -> float:
        """Now, but never later than the time that a file made from here on will carry."""
        return now() if self._clock is time.time else self._clock()

    def _before(self, event: Event, connected: Callable[[], bool], resent: float | None) -> Verdict:
        wait_ends = hearing = first = None
        if resent is not None and event.call:
            situation = self._situation(event)
            delivery = FirstDelivery(self._journal, situation.conversation.id, resent)
            if (first := delivery.step(event.call)) and first.level < Level.HOLD:
                if not self._journal.copies.of_step(first.id):
                    safety_copies.keep(situation, first.id, connected)
                return _note(delivery.findings(first.id, Level.NOTE))
        while True:
            situation = self._situation(event)
            spoken, shadowed, memos = self._findings(situation)
            if wait_ends is None:  # after a wait, a hold of the judge's stands without it
                hearing = self._hearing(situation, [*spoken, *shadowed])
                spoken += learned.not_allowed(situation, hearing.findings) if hearing else ()
            objections = [finding for finding in spoken if isinstance(finding, Objection)]
            hold, standing = self._docket.settle(situation, objections, resent) if objections else (None, [])
            if self._rehearsal or not (hold and hold.state is HoldState.OPEN and any(o.needs_person for o in standing)):
                break
            wait_ends = wait_ends or situation.at + situation.setup.user.wait_seconds
            hold = wait_for_reviewer(self._home, self._journal, hold, wait_ends, self._clock, connected)
            if hold.state in (HoldState.OPEN, HoldState.DENIED) or not connected():
                break  # anything else is judged afresh, since the target may have changed meanwhile

        if standing:
            level = max(objection.level for objection in standing)
            shown = None if self._rehearsal else hold  # a rehearsal's ids mean nothing to anyone else
            verdict = Verdict(level, note_for(situation, standing, shown), shown.id if shown else "", tuple(standing))
            if hold and connected():
                self._journal.holds.mark_told(hold)
            if first:
                return verdict
        else:
            self._docket.prove(situation, objections, hold)
            verdict = self._answer(situation, [finding for finding in spoken if not isinstance(finding, Objection)])
        with recorder.step(situation, verdict.level, hold, self._file_time()) as step:
            self._record(situation, verdict, shadowed, memos, step, hold, hearing)
        if verdict.level < Level.HOLD and not self._rehearsal:
            safety_copies.keep(situation, step, connected)
        return verdict

    def _other(self, event: Event, resent: float | None) -> Verdict:
        situation = self._situation(event)
        first = None if resent is None else FirstDelivery(self._journal, situation.conversation.id, resent)
        if first and event.point is Point.STOP and (backs := first.findings(None, Level.SEND_BACK)):
            return self._answer(situation, backs)
        if event.point is Point.PROMPT and not (first and first.said(Voice.PROMPT)):
            situation = self._situation(recorder.prompt(situation))  # a new turn has begun
        elif event.point is Point.CONTEXT:
            recorder.start(situation)
        elif event.point is Point.AFTER:
            recorder.result(situation, situation.at)
            safety_copies.review_result(situation)
        elif event.point is Point.STOP and not (first and first.said(Voice.REPLY)):
            recorder.reply(situation)
        if event.point in (Point.PROMPT, Point.CONTEXT):
            self._docket.lapse(situation.at, situation.project)
            if not self._rehearsal:
                safety_copies.tidy(situation)
        spoken, shadowed, memos = self._findings(situation)
        hearing = self._hearing(situation, [*spoken, *shadowed])
        if hearing and not any(finding.level is Level.SEND_BACK for finding in spoken):
            spoken += hearing.findings
        if situation.setup.trouble and event.point is Point.PROMPT:
            trouble = f"Costly steps are held until the user mends {situation.setup.trouble}"
            spoken.insert(0, Finding("config", Level.NOTE, trouble))
        verdict = self._answer(situation, spoken)
        self._record(situation, verdict, shadowed, memos, situation.step.id if situation.step else None, None, hearing)
        return verdict

    def _findings(self, situation: Situation) -> tuple[list[Finding], list[Finding], list[Memo]]:
        """Those that count, those that are only recorded, and what the checks want remembered."""
        point = situation.event.point
        _ = situation.dialogue  # words are read as they arrive, and before the probes' time starts to run
        if point is Point.BEFORE and (refusal := hard.refusal(situation)):
            return [refusal], [], []
        found: dict[Mode, list[Finding]] = {Mode.ON: [], Mode.SHADOW: []}
        memos: list[Memo] = []
        for check in CHECKS:
            if point in check.points and (mode := situation.setup.mode(check.name, check.default)) is not Mode.OFF:
                for each in situation.give(check.run):
                    if isinstance(each, Memo):
                        memos.append(each)
                    else:
                        found[Mode.SHADOW if check.for_person else mode].append(each)
        if point is not Point.BEFORE:
            return found[Mode.ON], found[Mode.SHADOW], memos
        found = {mode: learned.not_allowed(situation, findings) for mode, findings in found.items()}
        if (mode := situation.setup.mode(PROOF, Mode.ON)) is not Mode.OFF:
            found[mode] += learned.not_allowed(situation, list(learned.objections(situation, found[mode])))
        return found[Mode.ON], found[Mode.SHADOW], memos

    def _hearing(self, situation: Situation, findings: Sequence[Finding]) -> Hearing | None:
        """Asks the remote judge now if the verdict may depend on it. Otherwise `_record` leaves that for later."""
        if self._rehearsal or any(finding.level is Level.REFUSE for finding in findings):
            return None

        def question(id: str, model: str) -> Question:
            return situation.setup.rules.question(self._questions(id, model), model)

        hearing = Hearing.of(situation, findings, question, self._clock)
        if hearing and hearing.urgent:
            hearing.ask()
        return hearing

    def _answer(self, situation: Situation, findings: Sequence[Finding]) -> Verdict:
        """The strictest wins. Of notes there is one, never the same twice in a turn, after any news."""
        if backs := tuple(finding for finding in findings if finding.level is Level.SEND_BACK):
            return Verdict(Level.SEND_BACK, "\n".join(finding.message for finding in backs), findings=backs)
        if situation.event.point is Point.STOP or situation.setup.user.mode == "shadow":
            return Verdict()
        conversation, said = situation.conversation, self._journal.findings.was_said
        fresh = [finding for finding in findings if not said(conversation.id, finding.message, conversation.turn)]
        return _note((*briefing(situation), *fresh[:1]))

    def _record(
        self,
        situation: Situation,
        verdict: Verdict,
        shadowed: Sequence[Finding],
        memos: Sequence[Memo],
        step: int | None,
        hold: Hold | None,
        hearing: Hearing | None,
    ) -> None:
        if step is not None and verdict.level < Level.HOLD:
            memos = [*memos, *(memo for observe in OBSERVERS for memo in situation.give(observe))]
        remember(situation, memos, step, incidents=not self._rehearsal)
        held, recorded = hold_number(hold.id) if hold else None, []
        for spoken, findings in ((True, verdict.findings), (False, shadowed)):
            for finding in findings:
                number = held if spoken and finding.check != CONTEXT else None
                id = self._journal.findings.add(
                    situation.conversation, finding, situation.at, spoken=spoken, step=step, hold=number
                )
                recorded.append((finding, id))
        if hearing and hearing.urgent:
            hearing.record(step, held, recorded)
        elif hearing:
            self._backlog.add(partial(hearing.ask_and_record, step, held))


def _note(notes: tuple[Finding, ...]) -> Verdict:
    if not notes:
        return Verdict()
    return Verdict(Level.NOTE, "Amygdala: " + "\n".join(note.message for note in notes), findings=notes)
