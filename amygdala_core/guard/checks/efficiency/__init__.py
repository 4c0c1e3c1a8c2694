"""Efficiency: a call that goes in circles, the skill that fits a prompt, and a model tier for the task."""

from amygdala_core.config.settings import Mode
from amygdala_core.guard.checks.check import Check
from amygdala_core.guard.checks.efficiency import circles, failures, hints
from amygdala_core.model.event import Point

_FAMILY = "efficiency"
CHECKS = (
    Check(failures.THIRD_FAILURE, _FAMILY, "the third identical failure", (Point.AFTER,), failures.third_failure),
    Check(circles.CIRCLES, _FAMILY, "the same step with the same result, repeated", (Point.AFTER,), circles.circles),
    # A session's start says nothing, but gives the embeddings time to load before the first prompt.
    Check(hints.SKILL, _FAMILY, "an installed skill that fits the prompt", (Point.PROMPT, Point.CONTEXT), hints.skill),
    Check(
        hints.MODEL_TIER,
        _FAMILY,
        "a task that suits another tier of model",
        (Point.PROMPT,),
        hints.model_tier,
        Mode.SHADOW,
        for_person=True,
    ),
)
