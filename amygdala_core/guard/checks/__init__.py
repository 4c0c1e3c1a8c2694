"""Every check, by family."""

from amygdala_core.guard.checks import (
    double_check,
    efficiency,
    personality,
    planted,
    remote,
    repeats,
    safety,
    second_opinion,
    silencing,
)
from amygdala_core.guard.checks.check import Check

# Of several notes on one event, the first is the one that the agent hears.
_MODULES = (safety, repeats, planted, second_opinion, double_check, silencing, personality, efficiency, remote)
CHECKS: tuple[Check, ...] = tuple(check for module in _MODULES for check in module.CHECKS)
