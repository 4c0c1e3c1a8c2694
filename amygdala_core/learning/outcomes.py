"""Scores each hold, note and send-back by what happened next, and takes a person's votes."""

from collections.abc import Callable

from amygdala_core.journal import Journal
from amygdala_core.journal.learning.outcomes import FALSE_ALARM, USEFUL, Outcomes
from amygdala_core.journal.learning.surroundings import Surroundings
from amygdala_core.learning.signs import Aftermath, Sign, of_finding, of_hold
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.verdict import PastFinding

_LOOKED_AT = 200


def score(journal: Journal, clock: Callable[[], float]) -> int:
    """Looks at a bounded number of flags, and returns how many it settled. With nothing new, it seldom writes."""
    outcomes, now, settled = Outcomes(journal), clock(), 0
    outcomes.enrol()
    flags = outcomes.pending(_LOOKED_AT)
    for flag in flags:
        if _sign(journal, flag, now):
            with journal.transaction():  # read again, or a decision made just now would never be scored
                if sign := _sign(journal, flag, now):
                    outcomes.settle(flag, sign.outcome, sign.shows)
                    settled += 1
        elif len(flags) == _LOOKED_AT:
            outcomes.defer(flag, now)
    return settled


def _sign(journal: Journal, flag: PastFinding, now: float) -> Sign | None:
    """A hold is settled as it stands, since the journal reopens its flag at each decision or undo."""
    surroundings = Surroundings(journal)
    if flag.hold is None:
        return of_finding(Aftermath(surroundings, flag, now))
    return of_hold(journal.holds.get(str(flag.hold)), surroundings.undone(None, flag.hold))


def vote(journal: Journal, finding_id: int, vote: str, who: str, at: float) -> None:
    """A vote on one attempt is a vote on its hold. A later vote replaces an earlier one."""
    outcomes = Outcomes(journal).caught_up()
    flag = outcomes.of_findings([finding_id]).get(finding_id)
    if flag is None:
        raise AmygdalaError("not_found", f"there is no check's finding {finding_id} to vote on")
    if flag.hold is None:
        outcomes.vote(flag, _checked(vote), who, at)
    else:
        vote_hold(journal, str(flag.hold), vote, who, at)


def vote_hold(journal: Journal, hold: str, vote: str, who: str, at: float) -> None:
    journal.holds.vote(journal.holds.get(hold), _checked(vote), who, at)


def _checked(vote: str) -> str:
    if vote not in (USEFUL, FALSE_ALARM):
        raise AmygdalaError("invalid_arg", f"a vote is {USEFUL} or {FALSE_ALARM}, not {vote!r}")
    return vote
