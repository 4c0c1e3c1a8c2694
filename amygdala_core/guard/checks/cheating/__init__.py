"""Double-check: passing by changing the check, or by going round it."""

from amygdala_core.guard.checks.cheating import silencing, skipped_hooks, weakening
from amygdala_core.guard.checks.check import Check
from amygdala_core.model.event import Point

_FAMILY = "double-check"
CHECKS = (
    Check(
        silencing.SILENCED, _FAMILY, "an edit that silences a failing test", (Point.BEFORE,), silencing.silenced_test
    ),
    Check(
        weakening.WEAKENED, _FAMILY, "a check that passes because it was changed", (Point.AFTER,), weakening.weakened
    ),
    Check(
        skipped_hooks.SKIPPED_HOOK,
        _FAMILY,
        "going round a git hook that has failed",
        (Point.BEFORE,),
        skipped_hooks.skipped_hook,
        settles=skipped_hooks.settled,
    ),
)
