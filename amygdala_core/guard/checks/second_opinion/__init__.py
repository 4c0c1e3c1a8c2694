"""Second opinion: did the agent understand the request, and does its message say what the user said?"""

from amygdala_core.guard.checks.check import Check
from amygdala_core.guard.checks.second_opinion import commitment, readings
from amygdala_core.model.event import Point

CHECKS = (
    Check(
        commitment.COMMITMENT,
        "second opinion",
        "a message that changes what the user committed to",
        (Point.BEFORE,),
        commitment.commitment,
        settles=commitment.corrected,
    ),
    Check(
        readings.READINGS,
        "second opinion",
        "a request with readings of different cost",
        (Point.PROMPT, Point.BEFORE, Point.AFTER),
        readings.readings,
    ),
)
