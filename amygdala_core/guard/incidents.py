"""The guard's incidents, for holds and claims. Trouble with the ledger is logged and changes no verdict."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from amygdala_core.config.redaction import redact
from amygdala_core.journal import Journal
from amygdala_core.journal.claims import StoredClaim
from amygdala_core.ledger import Category, Ledger, Recommendation, Severity, Source, Status
from amygdala_core.model.effect import Cost, Verb
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.hold import Hold, HoldState

_log = logging.getLogger(__name__)
_LOCK_SECONDS = 3  # an agent is waiting for the answer
_SEVERITY = {Cost.HIGH: Severity.HIGH, Cost.SEVERE: Severity.CRITICAL}
_FOLLOWS = {
    HoldState.RELEASED: (Status.MITIGATING, "released; the agent has not retried yet"),
    HoldState.REDEEMED: (Status.RESOLVED, "released, and the step went on"),
    HoldState.PROVEN: (Status.RESOLVED, "released by {who}"),
    HoldState.DENIED: (Status.RESOLVED, "denied: {reason}"),
    HoldState.LAPSED: (Status.CANCELLED, "lapsed: {reason}"),
}


@contextmanager
def ledger_trouble_ignored() -> Iterator[None]:
    try:
        yield
    except (AmygdalaError, OSError) as error:
        _log.warning("the ledger was not updated: %s", error)


class Incidents:
    def __init__(self, journal: Journal, clock: Callable[[], float]) -> None:
        self._journal, self._clock = journal, clock

    def _ledger(self, path: Path) -> Ledger:
        return Ledger(path, clock=self._clock, wait=_LOCK_SECONDS)

    def open(self, hold: Hold, ledger: Path) -> None:
        case, refused = hold.case, hold.state is HoldState.REFUSED
        destroys = any(stake.verb in (Verb.DELETE, Verb.DISCARD, Verb.WRITE) for stake in case.stakes)
        command = " ".join(case.command.split())
        with ledger_trouble_ignored():
            incident = self._ledger(ledger).assess(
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
            self.follow(self._journal.holds.get(hold.id))  # a quick reviewer may have decided it by now

    def follow(self, hold: Hold) -> None:
        """Brings the incident up to the hold's state, unless a person has closed it."""
        if not hold.incident or hold.state not in _FOLLOWS:
            return
        status, note = _FOLLOWS[hold.state]
        note = f"{hold.id} {note.format(who=hold.decided_by, reason=hold.reason)}"
        author = hold.decided_by if hold.state not in (HoldState.PROVEN, HoldState.LAPSED) else "guard"
        with ledger_trouble_ignored():
            ledger = self._ledger(Path(hold.ledger))
            incident = ledger.get(hold.incident)
            if incident.source_id != hold.id:  # the ledger was deleted and begun again
                return
            if incident.final:
                ledger.add_note(incident.id, note, author=author)
            else:
                ledger.set_status(incident.id, status, note=note, author=author)


def open_for_claim(claim: StoredClaim, why: str, ledger: Path, at: float) -> str:
    """Opens an incident for a claim that outlived its send-back. Returns its id, or nothing if the ledger failed."""
    with ledger_trouble_ignored():
        incident = Ledger(ledger, clock=lambda: at, wait=_LOCK_SECONDS).assess(
            f"Unsupported claim: {claim.quote}",
            source=Source.GUARD,
            source_id=f"claim-{claim.id}",
            severity=Severity.MEDIUM,
            category=Category.UNCERTAINTY,
            recommendation=Recommendation.HUMAN_REVIEW,
            reason=f"The agent was sent back and kept the claim, but {redact(why)}.",
            mitigation_plan=["Check whether it was really done, then close the incident."],
        )
        return incident.id
    return ""
