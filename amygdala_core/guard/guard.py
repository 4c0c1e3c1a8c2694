"""The way of an event: gather facts, run checks, decide, commit."""

import logging
import os
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace

from amygdala_core.config.home import Home
from amygdala_core.config.redaction import knowing
from amygdala_core.guard.checking import Found, run_checks
from amygdala_core.guard.commit import Delivery, Store
from amygdala_core.guard.consultation import consult
from amygdala_core.guard.decide import decide
from amygdala_core.guard.facts.dialogue.cache import Dialogues
from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.guard.facts.scene import home_folder
from amygdala_core.guard.facts.secrets.own import GivenSecrets
from amygdala_core.guard.facts.setups import Setups
from amygdala_core.guard.holds.presenting import why_it_runs
from amygdala_core.guard.rules import Rulebook, recorded_instructions, recorded_rules
from amygdala_core.journal import JournalError
from amygdala_core.judge.questions import Questions, in_force
from amygdala_core.model.event import Call, Event, Point, Tool
from amygdala_core.model.verdict import Level, Verdict
from amygdala_core.world import now, repository_of

_log = logging.getLogger(__name__)


class Guard:
    """Safe to share between threads.

    All that it changes goes through `store`, which by default is the user's journal and machine. `questions` gives the
    judge's wordings and thresholds, before the rules change them.
    """

    def __init__(
        self,
        home: Home,
        store: Store | None = None,
        *,
        clock: Callable[[], float] = time.time,
        questions: Questions = in_force,
    ) -> None:
        self._home, self._clock, self._questions = home, clock, questions
        self._store = store or Store.on_disk(home, clock)
        journal = self._store.journal
        self._dialogues, self._rulebook, self._setups = Dialogues(journal), Rulebook(journal), Setups(home)
        self.secrets = GivenSecrets()

    def handle(
        self,
        event: Event,
        *,
        connected: Callable[[], bool] = lambda: True,
        resent: float | None = None,
        catch_up: Callable[[], object] | None = None,
    ) -> Verdict:
        """May wait for a reviewer, for as long as `connected` says that the agent's call does.

        `resent` is when the event was first sent, if that went unanswered. What it left then is not recorded twice.
        `catch_up` waits for decisions that the journal may lack. It is called only for a step that would be held.
        """
        with knowing(self.secrets.of(event)):
            try:
                return self._handle(event, Delivery(self._file_time, connected, resent), catch_up)
            except JournalError as error:
                _log.warning("%s", error)
                self._store.journal.close()
                return self._without_journal(event, str(error))

    def check(self, command: str, cwd: str, env: dict[str, str], request: str = "") -> Verdict:
        """The verdict on a command in a new conversation. Nothing runs and nothing is recorded."""
        folder = os.path.realpath(cwd)
        taken_up = recorded_instructions(self._home, repository_of(folder) or folder)
        store = Store.in_memory(rules=recorded_rules(self._home, self._clock()), taken_up=taken_up)
        with closing(Guard(self._home, store, clock=self._clock)) as guard:
            event = Event(Point.PROMPT, "check", "check", cwd, env, text=request)
            guard.handle(event)
            event = replace(event, point=Point.BEFORE, call=Call(Tool.SHELL, command=command))
            if (verdict := guard.handle(event)).message:
                return verdict
            facts = guard._gather(event)
            return replace(verdict, message=why_it_runs(facts, run_checks(facts).allowed))

    def stand_by(self, env: Mapping[str, str]) -> None:
        """Takes answers from a phone, even if this process has had no event."""
        self._store.outside.stand_by(env)

    def busy(self) -> bool:
        """Whether it has work to do between events."""
        return self._store.outside.busy()

    def close(self) -> None:
        self._store.close()

    def _handle(self, event: Event, delivery: Delivery, catch_up: Callable[[], object] | None = None) -> Verdict:
        store = self._store
        store.journal.refresh()
        facts = self._gather(event)
        if event.point is Point.DIALOG:
            store.dialog_opened(facts)
            return Verdict()
        if verdict := store.first_answer(facts, delivery):
            return verdict
        if prompt := store.receive(facts, delivery):
            facts = self._gather(prompt)  # a new turn has begun
        while True:  # round again when a reviewer, time or another agent has changed a hold meanwhile
            found = self._with_judge(facts, run_checks(facts), delivery)
            decision = decide(facts, found, delivery.resent)
            if catch_up and decision.verdict.level is Level.HOLD:
                catch_up()
                catch_up = None
            elif verdict := store.commit(decision, delivery):
                return verdict
            facts = self._gather(facts.event)

    def _gather(self, event: Event) -> Facts:
        journal, cwd = self._store.journal, os.path.realpath(event.cwd)
        root = repository_of(cwd)
        conversation = self._store.enter(event, root or cwd, self._file_time())
        project = root or conversation.project
        setup = replace(self._setups.of(project), rules=self._rulebook.at(self._clock()), root=project)
        self.secrets.learn(event, setup)
        return Facts(
            event,
            self._clock(),
            self._home,
            conversation,
            project,
            self._store.amend(setup),
            journal.steps.running(conversation.id, event.call) if event.point is Point.AFTER and event.call else None,
            journal=journal,
            load_dialogue=lambda: self._dialogues.of(conversation, project, home_folder(event)),
        )

    def _with_judge(self, facts: Facts, found: Found, delivery: Delivery) -> Found:
        """The judge is asked once. After a wait, a hold of the judge's stands without it."""
        if delivery.wait_ends is not None:
            return found
        if not delivery.consultation and (judge := self._store.outside.judge(facts)):
            delivery.consultation = consult(facts, found, judge, self._questions)
        return found.joined_by(facts, delivery.consultation.findings) if delivery.consultation else found

    def _without_journal(self, event: Event, trouble: str) -> Verdict:
        """With no record of words or evidence, harmless steps run and costly ones are held."""
        if event.point is Point.PROMPT:
            return Verdict(Level.NOTE, f"Amygdala holds every costly step, because {trouble}. Tell the user.")
        if event.point is not Point.BEFORE:
            return Verdict()
        store = Store.in_memory(rules=self._rulebook.last.tightenings(), trouble=trouble)
        with closing(Guard(self._home, store, clock=self._clock)) as guard:
            return guard._handle(event, Delivery(self._file_time))

    def _file_time(self) -> float:
        """Now, but never later than the time that a file made from here on will carry."""
        return now() if self._clock is time.time else self._clock()
