"""All that an event does beyond the journal: ledgers, safety copies, notices, waiting and the remote judge."""

from collections.abc import Callable, Sequence
from pathlib import Path

from amygdala_core.guard import safety_copies
from amygdala_core.guard.backlog import Backlog
from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.guard.holds.incidents import Incidents, open_for_claim
from amygdala_core.guard.holds.notify import announce
from amygdala_core.guard.holds.waiting import wait_for_reviewer
from amygdala_core.journal import Journal
from amygdala_core.journal.learning.answers import Health
from amygdala_core.journal.memory.claims import Claims, ClaimSettled
from amygdala_core.judge.interface import Judge
from amygdala_core.judge.remote import RemoteJudge
from amygdala_core.ledger import locate
from amygdala_core.model.hold import Hold, Objection
from amygdala_core.model.price import Price
from amygdala_core.model.verdict import Verdict


class Outside:
    """The moments at which a store reaches out. This one does nothing at any of them."""

    def before_step(self, facts: Facts, step: int, connected: Callable[[], bool]) -> None:
        """The step is on record and will run, and the disk is still as it was."""

    def after_step(self, facts: Facts) -> None:
        """The step's result is on record, and the checks have not seen it yet."""

    def end_of_turn(self, facts: Facts, verdict: Verdict) -> Verdict:
        """The main agent's reply stands. Returns the answer to it."""
        return verdict

    def tidy(self, facts: Facts) -> None:
        """A turn or a context begins."""

    def forecast(self, facts: Facts, prices: Sequence[Price]) -> str:
        """Whether a held step could be undone after its release."""
        return ""

    def hold_opened(self, facts: Facts, hold: Hold, objections: Sequence[Objection]) -> None: ...

    def holds_changed(self, holds: Sequence[Hold]) -> None: ...

    def heal(self, project: str) -> None:
        """Makes up for earlier writes to a ledger that failed."""

    def wait(self, facts: Facts, hold: Hold, until: float, connected: Callable[[], bool]) -> Hold:
        return hold

    def cited(self, hold: Hold) -> Hold | None:
        """The hold, if its id means something to a reviewer."""
        return None

    def claim_stood(self, facts: Facts, stood: ClaimSettled) -> str:
        """The id of the incident for a claim that outlived its send-back."""
        return ""

    def judge(self, facts: Facts) -> Judge | None:
        return None

    def later(self, job: Callable[[], None]) -> None:
        """Work that no agent waits for."""

    def close(self) -> None: ...


class Machine(Outside):
    """The user's own machine."""

    def __init__(self, journal: Journal, clock: Callable[[], float]) -> None:
        self._journal, self._clock = journal, clock
        self._incidents, self._backlog = Incidents(journal, clock), Backlog()

    def before_step(self, facts: Facts, step: int, connected: Callable[[], bool]) -> None:
        safety_copies.keep(facts, step, connected)

    def after_step(self, facts: Facts) -> None:
        safety_copies.review_result(facts)

    def tidy(self, facts: Facts) -> None:
        safety_copies.tidy(facts)

    def forecast(self, facts: Facts, prices: Sequence[Price]) -> str:
        return safety_copies.forecast(facts, prices)

    def hold_opened(self, facts: Facts, hold: Hold, objections: Sequence[Objection]) -> None:
        self._incidents.open(hold, Path(hold.ledger))
        announce(facts, hold, objections)

    def holds_changed(self, holds: Sequence[Hold]) -> None:
        self._incidents.follow(*holds)

    def heal(self, project: str) -> None:
        self._incidents.heal(project)

    def wait(self, facts: Facts, hold: Hold, until: float, connected: Callable[[], bool]) -> Hold:
        return wait_for_reviewer(facts.home, self._journal, hold, until, self._clock, connected)

    def cited(self, hold: Hold) -> Hold | None:
        return hold

    def claim_stood(self, facts: Facts, stood: ClaimSettled) -> str:
        """Twins share one."""
        ledger = locate(facts.project, facts.event.env)
        self._journal.conversations.remember_project(facts.project, str(ledger))
        raised = Claims(self._journal).raised(stood.claim.conversation)
        shared = next((each.incident for each in raised if each.incident and each.is_twin(stood.claim)), "")
        return shared or open_for_claim(stood.claim, stood.why, ledger, facts.at)

    def judge(self, facts: Facts) -> Judge | None:
        settings = facts.setup.user.judge
        return RemoteJudge(settings, facts.event.env, Health(self._journal), self._clock) if settings else None

    def later(self, job: Callable[[], None]) -> None:
        self._backlog.add(job)

    def close(self) -> None:
        self._backlog.clear()
