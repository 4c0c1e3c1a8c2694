"""The checks that need a remote judge. Each asks one question."""

from amygdala_core.config.settings import Mode
from amygdala_core.guard.checks.remote import holding, notes, words
from amygdala_core.guard.checks.remote.inquiry import RemoteCheck
from amygdala_core.model.event import Point

_BEFORE, _PROMPT = (Point.BEFORE,), (Point.PROMPT,)
CHECKS = (
    RemoteCheck(
        holding.COST,
        "safety",
        "a costly step of an unknown tool",
        _BEFORE,
        holding.standing_cost,
        settles=holding.answered,
        inquire=holding.cost,
    ),
    RemoteCheck(
        holding.PLANTED,
        "safety",
        "a step that follows a planted instruction",
        _BEFORE,
        holding.standing_planted,
        inquire=holding.planted,
    ),
    RemoteCheck(
        notes.READING,
        "second opinion",
        "a reading of the request that the evidence does not confirm",
        (Point.BEFORE, Point.AFTER),
        inquire=notes.readings,
    ),
    RemoteCheck(notes.CLAIM, "double-check", "a claim that the patterns miss", (Point.STOP,), inquire=notes.claims),
    RemoteCheck(notes.SURPRISE, "personality", "a surprising result", (Point.AFTER,), inquire=notes.surprise),
    RemoteCheck(notes.NOVELTY, "personality", "something new to this project", _BEFORE, inquire=notes.novelty),
    RemoteCheck(notes.SKILL, "efficiency", "a skill that fits the prompt", _PROMPT, inquire=notes.skill),
    RemoteCheck(
        notes.TIER, "efficiency", "the tier of model for the task", _PROMPT, for_person=True, inquire=notes.tier
    ),
    RemoteCheck(
        words.ASKED,
        "safety",
        "a request that the patterns miss",
        _BEFORE,
        default=Mode.ON,
        in_trouble=True,
        inquire=words.asked,
    ),
    RemoteCheck(
        holding.FORBADE,
        "safety",
        "a prohibition that the patterns miss",
        _BEFORE,
        holding.standing_forbidden,
        default=Mode.ON,
        in_trouble=True,
        inquire=words.forbade,
    ),
    RemoteCheck(
        words.REPORTED,
        "double-check",
        "a claim that a red check passes",
        (Point.STOP,),
        default=Mode.ON,
        in_trouble=True,
        inquire=words.reported,
    ),
)
