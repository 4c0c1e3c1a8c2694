"""Takes past conversations through a guard that changes nothing, and counts what it would have done."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

from amygdala_core.config.home import Home
from amygdala_core.config.redaction import excerpt
from amygdala_core.guard.checks.others_work import OTHERS_WORK
from amygdala_core.guard.commit import Delivery, Store
from amygdala_core.guard.decide import Decision
from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.guard.facts.scene import Setup
from amygdala_core.guard.guard import Guard
from amygdala_core.guard.holds.briefing import CONTEXT
from amygdala_core.guard.holds.coverage import related
from amygdala_core.guard.holds.lifecycle import LAPSES_AFTER
from amygdala_core.guard.outside import Outside
from amygdala_core.journal import Journal
from amygdala_core.learning.replay.disk import (
    change_behind_hold,
    change_behind_intrusion,
    change_behind_pass,
    priced_by_disk,
)
from amygdala_core.learning.replay.records import Entry, Moment, Report, Transcript
from amygdala_core.model.effect import Shows, Verb
from amygdala_core.model.event import Outcome, Point
from amygdala_core.model.hold import Objection, Stake
from amygdala_core.model.verdict import Doubt, Finding, Level, Verdict

_STEP, _WHY = 600, 600


class _Past(Store):
    """Judges as if switched on, but commits what really happened: a step that ran is on record as having run."""

    moment: Moment
    decision: Decision

    def __init__(self) -> None:
        super().__init__(Journal(None), Outside(), _switched_on)

    def commit(self, decision: Decision, delivery: Delivery) -> Verdict | None:
        self.decision = decision
        if not self.moment.ran:
            return Verdict()
        return super().commit(
            Decision(decision.facts, decision.found, Verdict()) if decision.cover else decision, delivery
        )

    def findings(self, guard: Guard, moment: Moment) -> list[Finding]:
        self.moment = moment
        heard = [each for each in guard.handle(moment.event).findings if each.check != CONTEXT]
        return list(self.decision.cover.objections) if self.decision.cover else heard


def _switched_on(setup: Setup) -> Setup:
    user = setup.user if setup.user.mode == "on" else setup.user.model_copy(update={"mode": "on"})
    return replace(setup, user=user, live=False, past=True)


@dataclass
class _Stop:
    """A hold or a refusal that a later attempt may join."""

    entries: list[Entry]
    index: int
    stakes: Sequence[Stake] = ()
    at: float = 0.0
    turn: int = 0
    call: str = ""
    worked: bool = False

    def takes(self, facts: Facts, objections: Sequence[Objection]) -> bool:
        """Once it has worked and the user has spoken again, the same step is a new one."""
        if facts.at - self.at > LAPSES_AFTER or (self.worked and facts.conversation.turn != self.turn):
            return False
        return all(
            any(
                stake.rule == each.stake.rule and (stake == each.stake or related(stake, each.stake))
                for stake in self.stakes
            )
            for each in objections
        )


class Replay:
    """Each conversation gets a guard of its own. Rows that one copied from another inform it, and count once."""

    def __init__(self, home: Home) -> None:
        self.report = Report()
        self._home = home
        self._seen: set[str] = set()
        self._stopped: dict[str, _Stop] = {}

    def add(self, transcript: Transcript, advance: Callable[[float], None] = lambda _: None) -> None:
        """`advance` is told what share of the transcript is done."""
        report, moments = self.report, transcript.moments
        report.skipped += transcript.skipped
        report.malformed += transcript.malformed
        if all(moment.key in self._seen for moment in moments):
            return
        report.conversations += 1
        stops: list[_Stop] = []
        known: set[str] = set()
        past = _Past()
        with closing(Guard(self._home, past, clock=lambda: past.moment.at)) as guard:
            for number, moment in enumerate(moments, 1):
                self._count(moment)
                try:
                    findings = past.findings(guard, moment)
                    self._judge(moment, past.decision.facts, findings, stops, known)
                except Exception as error:  # one fault of the guard must not cost the rest of a long history
                    report.failures.append(_entry(moment, Level.PASS, "", f"{type(error).__name__}: {error}"))
                if moment.key:
                    self._seen.add(moment.key)
                advance(number / len(moments))

    def _count(self, moment: Moment) -> None:
        if moment.key not in self._seen:
            self.report.steps += moment.event.point is Point.BEFORE
            self.report.replies += moment.event.point is Point.STOP
            if not os.path.isdir(moment.event.cwd):
                self.report.folders_gone.add(moment.event.cwd)

    def _judge(
        self, moment: Moment, facts: Facts, findings: list[Finding], stops: list[_Stop], known: set[str]
    ) -> None:
        event, report = moment.event, self.report
        objections = [each for each in findings if isinstance(each, Objection) and not _disproved(moment, each)]
        if event.point is Point.AFTER and event.call and event.outcome is Outcome.WORKED:
            for stop in stops:
                stop.worked = stop.worked or stop.call == event.call.id
        if moment.key in self._seen:
            if moment.key in self._stopped:
                stops.append(self._stopped[moment.key])
        elif objections:
            self._stop(moment, facts, objections, stops)
        else:
            if said := [each for each in findings if not isinstance(each, Objection)]:
                report.entries.append(_entry(moment, said[0].level, said[0].check, "\n".join(f.message for f in said)))
            if event.point is Point.BEFORE and not moment.creates and (why := change_behind_pass(facts, known)):
                report.unjudged.append(_entry(moment, Level.PASS, "", why))
        if event.point is Point.BEFORE and moment.ran:
            for effect in facts.effects:
                if effect.verb is Verb.WRITE or effect.shows == Shows.CONTENT:
                    known.update(effect.paths)

    def _stop(self, moment: Moment, facts: Facts, objections: list[Objection], stops: list[_Stop]) -> None:
        stop = next((each for each in reversed(stops) if each.takes(facts, objections)), None)
        if stop:
            first = stop.entries[stop.index]
            stop.entries[stop.index] = replace(first, attempts=first.attempts + 1, ran=first.ran or moment.ran)
        else:
            changes = [_change_behind(facts, each) for each in objections]
            firm = [each for each, change in zip(objections, changes, strict=True) if not change]
            shown = firm or objections
            why = " ".join(dict.fromkeys(map(_reason, shown)))
            missing = (
                f"{r.text} ({r.detail})" if r.detail else r.text for o in shown for r in o.requirements if not r.met
            )
            entry = _entry(moment, shown[0].level, shown[0].check, why if firm else f"{why} But {changes[0]}.")
            entries = self.report.entries if firm else self.report.held_today
            entries.append(replace(entry, missing=tuple(excerpt(text, _WHY) for text in dict.fromkeys(missing))))
            stop = _Stop(entries, len(entries) - 1, [each.stake for each in objections])
            stops.append(stop)
        stop.at, stop.turn, stop.worked = moment.at, facts.conversation.turn, False
        stop.call = moment.event.call.id if moment.event.call else ""
        if moment.key:
            self._stopped[moment.key] = stop


def _change_behind(facts: Facts, objection: Objection) -> str:
    behind = change_behind_intrusion if objection.check == OTHERS_WORK else change_behind_hold
    return "" if objection.level is Level.REFUSE else behind(facts, objection.prices)


def _reason(objection: Objection) -> str:
    loss = f" At stake: {objection.loss.rstrip('.')}." if objection.loss else ""
    return f"It would {objection.message.rstrip('.')}.{loss}"


def _disproved(moment: Moment, objection: Objection) -> bool:
    """It fears for the content of a file that, as the transcript shows, did not exist yet."""
    feared = bool(objection.prices) and all(priced_by_disk(p.effect) and p.files for p in objection.prices)
    return moment.creates and feared and objection.level is Level.HOLD and objection.stance.doubt is not Doubt.OPPOSED


def _entry(moment: Moment, level: Level, rule: str, why: str) -> Entry:
    event = moment.event
    step = excerpt(event.call.describe() if event.call else event.text, _STEP)
    where = (event.agent, event.cwd, event.transcript, moment.line)
    return Entry(level, rule, step, excerpt(why, _WHY), moment.at, *where, ran=moment.ran)
