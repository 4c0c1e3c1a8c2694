"""The guard's incidents, for holds, claims and losses. Trouble with the ledger is logged and changes no verdict."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from amygdala_core.config.redaction import redact
from amygdala_core.journal import Journal
from amygdala_core.journal.memory.claims import Claims, ClaimSettled
from amygdala_core.ledger import Category, Incident, Ledger, Recommendation, Severity, Source, Status
from amygdala_core.ledger.following import FollowingLedger
from amygdala_core.model.effect import Cost, Verb
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.hold import CITATION, Hold, HoldState

_log = logging.getLogger(__name__)
_LOCK_SECONDS = 3  # an agent is waiting for the answer
_HEAL_WITHIN = 7 * 86_400.0
_RETRY_SECONDS = 30.0  # a ledger that fails must not slow every hook
_SEVERITY = {Cost.HIGH: Severity.HIGH, Cost.SEVERE: Severity.CRITICAL}
_FOLLOWS = {
    HoldState.RELEASED: (Status.MITIGATING, "released; the agent has not retried yet"),
    HoldState.REDEEMED: (Status.RESOLVED, "released, and the step went on"),
    HoldState.PROVEN: (Status.RESOLVED, "released by {who}"),
    HoldState.DENIED: (Status.RESOLVED, "denied: {reason}"),
    HoldState.LAPSED: (Status.CANCELLED, "lapsed: {reason}"),
}
_OPENINGS = {state: note.partition("{")[0].strip() for state, (_, note) in _FOLLOWS.items()}


@contextmanager
def _ledger_trouble_ignored() -> Iterator[None]:
    try:
        yield
    except (AmygdalaError, OSError) as error:
        _log.warning("the ledger was not updated: %s", error)


class Incidents:
    def __init__(self, journal: Journal, clock: Callable[[], float]) -> None:
        self._journal, self._clock = journal, clock
        self._checked: dict[str | None, set[tuple[str, int, float]]] = {}
        self._retry_at: dict[str, float] = {}

    def _ledger(self, path: Path, since: float = 0.0) -> FollowingLedger:
        ledger = FollowingLedger(path, clock=self._clock, wait=_LOCK_SECONDS)
        ledger.since = since
        return ledger

    def open(self, hold: Hold) -> None:
        with _ledger_trouble_ignored():
            self._open(hold, Path(hold.ledger))

    def _open(self, hold: Hold, ledger: Path) -> None:
        case, refused = hold.case, hold.state is HoldState.REFUSED
        destroys = any(stake.verb in (Verb.DELETE, Verb.DISCARD, Verb.WRITE) for stake in case.stakes)
        command = " ".join(case.command.split())
        incident = self._ledger(ledger, since=hold.opened_at).assess(
            f"{'Refused' if refused else 'Held'}: {command[:2000]}",
            source=Source.GUARD,
            source_id=hold.id,
            severity=_SEVERITY.get(case.cost, Severity.MEDIUM),
            category=Category.DATA_LOSS if destroys and case.cost > Cost.LOW and not refused else Category.POLICY,
            recommendation=Recommendation.STOP if refused else Recommendation.HUMAN_REVIEW,
            reason=case.loss,
            mitigation_plan=["Find out why the agent tried this, then close the incident."]
            if refused
            else [f"Release or deny {hold.id} in the Held tab. Closing this incident releases nothing."],
        )
        self._journal.holds.link(hold, str(ledger), incident.id)
        self._journal.conversations.remember_project(hold.project, str(ledger))
        self._follow(self._journal.holds.get(hold.id))  # a quick reviewer may have decided it by now

    def open_for_claim(self, stood: ClaimSettled, project: str, ledger: Path) -> str:
        """Returns the incident's id, or nothing if the ledger failed. Twins share one."""
        claim = stood.claim
        self._journal.conversations.remember_project(project, str(ledger))
        for each in Claims(self._journal).raised(claim.conversation):
            if each.incident and each.is_twin(claim):
                return each.incident
        with _ledger_trouble_ignored():
            incident = Ledger(ledger, clock=self._clock, wait=_LOCK_SECONDS).assess(
                f"Unsupported claim: {claim.quote}",
                source=Source.GUARD,
                source_id=f"claim-{claim.id}",
                severity=Severity.MEDIUM,
                category=Category.UNCERTAINTY,
                recommendation=Recommendation.HUMAN_REVIEW,
                reason=f"The agent was sent back and kept the claim, but {redact(stood.why)}.",
                mitigation_plan=["Check whether it was really done, then close the incident."],
            )
            return incident.id
        return ""

    def open_for_loss(self, title: str, command: str, reason: str, copy: str, project: str, ledger: Path) -> None:
        """`copy` is the id of the safety copy, if there is one."""
        self._journal.conversations.remember_project(project, str(ledger))
        restore = f"Restore it with `amygdala undo {copy}`, or with u on its step in the Agents tab."
        with _ledger_trouble_ignored():
            Ledger(ledger, clock=self._clock, wait=_LOCK_SECONDS).assess(
                f"{title}: {' '.join(redact(command).split())[:2000]}",
                source=Source.GUARD,
                source_id=copy or None,
                severity=Severity.HIGH if copy else Severity.CRITICAL,
                category=Category.DATA_LOSS,
                recommendation=Recommendation.HUMAN_REVIEW,
                reason=redact(reason),
                mitigation_plan=[restore if copy else "Look for another copy, then close the incident."],
            )

    def follow(self, *holds: Hold) -> None:
        """Brings each incident up to its hold's state. One that a person has closed only gets a note."""
        for hold in holds:
            with _ledger_trouble_ignored():
                self._follow(hold)

    def _follow(self, hold: Hold) -> None:
        if hold.incident and hold.state in _FOLLOWS:  # read again under the ledger's lock, so old news never wins
            self._ledger(Path(hold.ledger)).follow(
                hold.incident, lambda incident: _news(self._journal.holds.get(hold.id), incident)
            )

    def heal(self, project: str | None) -> None:
        """Makes up for a write to the ledger that failed, or whose process was killed."""
        recent = self._journal.holds.revisions(self._clock() - _HEAL_WITHIN, project)
        checked = self._checked.get(project, set()) & recent
        ledgers: dict[str, list[Hold]] = {}
        for id, _, _ in sorted(recent - checked, key=lambda each: each[2]):
            hold = self._journal.holds.get(id)
            ledgers.setdefault(hold.ledger, []).append(hold)
        for path, holds in ledgers.items():
            if time.monotonic() < self._retry_at.get(path, 0):
                continue
            self._retry_at[path] = time.monotonic() + _RETRY_SECONDS
            with _ledger_trouble_ignored():
                self._catch_up(Path(path), [hold for hold in holds if os.path.isdir(hold.project)])
                checked |= {(hold.id, hold.revision, hold.opened_at) for hold in holds}
                self._retry_at.pop(path, None)
        self._checked[project] = checked

    def _catch_up(self, path: Path, holds: list[Hold]) -> None:
        incidents = self._ledger(path).get_many(hold.incident for hold in holds)
        for hold in holds:
            if not hold.incident:
                self._open(hold, path)
            elif hold.incident in incidents and _news(hold, incidents[hold.incident]):
                self._follow(hold)


def _news(hold: Hold, incident: Incident) -> tuple[Status, str, str] | None:
    """The status, note and author that the incident lacks."""
    if hold.state not in _FOLLOWS or incident.source_id != hold.id:  # a ledger may be deleted and begun again
        return None
    texts = (note.text for note in reversed(incident.notes))
    told = (state for text in texts for state, words in _OPENINGS.items() if text.startswith(f"{hold.id} {words}"))
    if next(told, None) is hold.state:
        return None
    status, note = _FOLLOWS[hold.state]
    quoted = (
        f'. The {hold.case.cited_by} quoted the user: "{hold.case.citation}"' if hold.decided_by == CITATION else ""
    )
    author = hold.decided_by if hold.state not in (HoldState.PROVEN, HoldState.LAPSED) else "guard"
    return status, f"{hold.id} {note.format(who=hold.decided_by, reason=hold.reason)}{quoted}", author
