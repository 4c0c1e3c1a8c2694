"""Outcomes, changes to the rules, and replay."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from amygdala_core.config.home import Home
    from amygdala_core.journal import Journal


def learn(journal: "Journal", home: "Home", clock: Callable[[], float]) -> None:
    """Draws what lessons the journal has. A second call with nothing new on record changes nothing."""
    from amygdala_core.config.settings import user_settings
    from amygdala_core.journal.pruning import prune
    from amygdala_core.learning import lessons, outcomes, tuning
    from amygdala_core.learning.changes import Changes

    changes = Changes(journal, home, clock)
    changes.expire()
    outcomes.score(journal, clock)
    lessons.draw(journal, changes, clock())
    tuning.tune(journal, changes, user_settings(home))
    prune(journal, clock())  # last, since what it forgets has taught all that it can
