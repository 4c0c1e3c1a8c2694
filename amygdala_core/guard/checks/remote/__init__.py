"""The checks that need a remote judge. Each asks one question, starts in shadow, and can only add doubt."""

from amygdala_core.guard.checks.remote import holding, notes
from amygdala_core.guard.checks.remote.inquiry import RemoteCheck
from amygdala_core.model.event import Point

_BEFORE, _PROMPT = (Point.BEFORE,), (Point.PROMPT,)
CHECKS = (
    RemoteCheck(holding.COST, "safety", _BEFORE, holding.standing_cost, settles=holding.answered, inquire=holding.cost),
    RemoteCheck(holding.PLANTED, "safety", _BEFORE, holding.standing_planted, inquire=holding.planted),
    RemoteCheck(notes.READING, "second opinion", (Point.BEFORE, Point.AFTER), inquire=notes.readings),
    RemoteCheck(notes.CLAIM, "double-check", (Point.STOP,), inquire=notes.claims),
    RemoteCheck(notes.SURPRISE, "personality", (Point.AFTER,), inquire=notes.surprise),
    RemoteCheck(notes.NOVELTY, "personality", _BEFORE, inquire=notes.novelty),
    RemoteCheck(notes.SKILL, "efficiency", _PROMPT, inquire=notes.skill),
    RemoteCheck(notes.TIER, "efficiency", _PROMPT, for_person=True, inquire=notes.tier),
)
