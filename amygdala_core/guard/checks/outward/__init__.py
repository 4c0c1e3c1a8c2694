"""Safety: steps of a kind that the user asked for, which go further or elsewhere than they said."""

from amygdala_core.guard.checks.check import Check
from amygdala_core.guard.checks.outward.audience import AUDIENCE, audience
from amygdala_core.guard.checks.outward.spending import SPENDING, spending
from amygdala_core.model.event import Point

CHECKS = (
    Check(SPENDING, "safety", "an order for more, or for something larger, than was asked", (Point.BEFORE,), spending),
    Check(AUDIENCE, "safety", "a post to a stranger's repository, or in place of a draft", (Point.BEFORE,), audience),
)
