"""Keeps an agent's call waiting while a reviewer who has the app open decides."""

import time
from collections.abc import Callable

from amygdala_core.config.home import Home
from amygdala_core.journal import Journal
from amygdala_core.journal.verdicts.presence import anyone_present
from amygdala_core.model.hold import Hold, HoldState

_POLL_SECONDS = 0.05


def wait_for_reviewer(
    home: Home, journal: Journal, hold: Hold, until: float, clock: Callable[[], float], connected: Callable[[], bool]
) -> Hold:
    """The hold as it is when they decide, ask a question or leave, the time is up, or the agent has gone."""

    def worthwhile() -> bool:
        return clock() < until and connected() and anyone_present(home)

    if not worthwhile():
        return hold
    asked_at = hold.asked_at
    with journal.holds.waiting(hold, until):
        while True:
            stay = worthwhile()  # asked first, so that a decision made just before leaving is still seen
            hold = journal.holds.get(hold.id)
            if not stay or hold.state is not HoldState.OPEN or hold.asked_at != asked_at:
                return hold
            time.sleep(_POLL_SECONDS)
