"""All that an event does beyond the journal: ledgers, safety copies, notices, waiting and the remote judge."""

import time
from collections.abc import Callable, Mapping, Sequence

from amygdala_core.away import notices
from amygdala_core.away.courier import Courier
from amygdala_core.config.home import Home
from amygdala_core.config.settings import user_settings
from amygdala_core.guard import loss_reports, safety_copies
from amygdala_core.guard.checkpoints import Checkpoints
from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.guard.holds.incidents import Incidents
from amygdala_core.guard.holds.lifecycle import lapse
from amygdala_core.journal import Journal
from amygdala_core.journal.learning.answers import Health
from amygdala_core.journal.memory.claims import ClaimSettled
from amygdala_core.journal.verdicts.outbox import ring
from amygdala_core.journal.verdicts.presence import anyone_present
from amygdala_core.judge.interface import Judge
from amygdala_core.judge.remote import RemoteJudge
from amygdala_core.ledger import locate
from amygdala_core.model.hold import Hold, HoldState, Objection
from amygdala_core.model.price import Price
from amygdala_core.model.verdict import Verdict

_POLL_SECONDS = 0.05


class Outside:
    """The moments at which a store reaches out. This one does nothing at any of them."""

    def before_step(self, facts: Facts, step: int, connected: Callable[[], bool]) -> None:
        """The step is on record and will run, and the disk is still as it was."""

    def after_step(self, facts: Facts, connected: Callable[[], bool]) -> None:
        """The step's result is on record, and the checks have not seen it yet."""

    def end_of_turn(self, facts: Facts, verdict: Verdict) -> Verdict:
        """The main agent's reply stands. Returns the answer to it."""
        return verdict

    def tidy(self, facts: Facts) -> None:
        """A turn or a context begins."""

    def stand_by(self, env: Mapping[str, str]) -> None:
        """An agent sleeps until its hold is decided, so no event will come before the answer."""

    def busy(self) -> bool:
        """Whether a notice or an answer is still on its way."""
        return False

    def close(self) -> None: ...

    def forecast(self, facts: Facts, prices: Sequence[Price]) -> str:
        """Whether a held step could be undone after its release."""
        return ""

    def hold_opened(self, facts: Facts, hold: Hold, objections: Sequence[Objection]) -> None: ...

    def holds_changed(self, holds: Sequence[Hold]) -> None: ...

    def heal(self, project: str) -> None:
        """Makes up for earlier writes to a ledger that failed."""

    def wait(self, facts: Facts, hold: Hold, until: float, connected: Callable[[], bool]) -> Hold:
        """The hold as it is when a reviewer decides, asks or leaves, the time is up, or the agent has gone."""
        return hold

    def cited(self, hold: Hold) -> Hold | None:
        """The hold, if its id means something to a reviewer."""
        return None

    def claim_stood(self, facts: Facts, stood: ClaimSettled) -> str:
        """The id of the incident for a claim that outlived its send-back."""
        return ""

    def judge(self, facts: Facts) -> Judge | None:
        return None


class Machine(Outside):
    """The user's own machine."""

    def __init__(self, home: Home, journal: Journal, clock: Callable[[], float]) -> None:
        self._home, self._journal, self._clock = home, journal, clock
        self._incidents = Incidents(journal, clock)
        self._checkpoints = Checkpoints()
        self._courier = Courier(home, journal, clock, self._catch_up, self._incidents.follow)

    def before_step(self, facts: Facts, step: int, connected: Callable[[], bool]) -> None:
        self._attend(facts)
        safety_copies.keep(facts, step, connected)
        loss_reports.report_missing_copy(facts, step, self._incidents)
        self._checkpoints.before(facts, step, connected)

    def after_step(self, facts: Facts, connected: Callable[[], bool]) -> None:
        self._checkpoints.after(facts, connected)
        safety_copies.review_result(facts)
        self._attend(facts)
        if loss := loss_reports.report_losses(facts, self._incidents):
            self._courier.post(notices.of_loss(facts.event.agent, facts.project, facts.command, loss))

    def tidy(self, facts: Facts) -> None:
        self._attend(facts)
        safety_copies.tidy(facts)
        self._checkpoints.between_turns(facts)

    def end_of_turn(self, facts: Facts, verdict: Verdict) -> Verdict:
        self._attend(facts)
        self._checkpoints.between_turns(facts)
        return verdict

    def stand_by(self, env: Mapping[str, str]) -> None:
        self._courier.attend(user_settings(self._home), env, None, self._clock())

    def busy(self) -> bool:
        return self._courier.busy

    def close(self) -> None:
        self._courier.close()
        self._checkpoints.close()

    def forecast(self, facts: Facts, prices: Sequence[Price]) -> str:
        return safety_copies.forecast(facts, prices)

    def hold_opened(self, facts: Facts, hold: Hold, objections: Sequence[Objection]) -> None:
        self._incidents.open(hold)
        self._attend(facts)
        if hold.state is HoldState.REFUSED or any(each.needs_person for each in objections):
            self._courier.post(notices.of_hold(hold))

    def holds_changed(self, holds: Sequence[Hold]) -> None:
        self._incidents.follow(*holds)

    def heal(self, project: str) -> None:
        self._incidents.heal(project)

    def wait(self, facts: Facts, hold: Hold, until: float, connected: Callable[[], bool]) -> Hold:
        def worthwhile() -> bool:
            return self._clock() < until and connected() and anyone_present(facts.home)

        if not worthwhile():
            return hold
        asked_at = hold.asked_at
        with self._journal.holds.waiting(hold, until):
            ring(self._home)
            while True:
                stay = worthwhile()  # asked first, so that a decision made just before leaving is still seen
                hold = self._journal.holds.get(hold.id)
                if not stay or hold.state is not HoldState.OPEN or hold.asked_at != asked_at:
                    return hold
                time.sleep(_POLL_SECONDS)

    def cited(self, hold: Hold) -> Hold | None:
        return hold

    def claim_stood(self, facts: Facts, stood: ClaimSettled) -> str:
        return self._incidents.open_for_claim(stood, facts.project, locate(facts.project, facts.event.env))

    def judge(self, facts: Facts) -> Judge | None:
        settings = facts.setup.user.judge
        return RemoteJudge(settings, facts.event.env, Health(self._journal), self._clock) if settings else None

    def _attend(self, facts: Facts) -> None:
        self._courier.attend(facts.setup.user, facts.event.env, facts.conversation.id, facts.at)

    def _catch_up(self) -> None:
        self._incidents.follow(*lapse(self._journal, self._clock()))
