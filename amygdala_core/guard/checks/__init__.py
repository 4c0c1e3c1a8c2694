"""Every check, by family."""

from amygdala_core.guard.checks import (
    cheating,
    definition_of_done,
    double_check,
    efficiency,
    instructions,
    limits,
    losses,
    others_work,
    outward,
    personality,
    planted,
    remote,
    repeats,
    safety,
    second_opinion,
)
from amygdala_core.guard.checks.cheating import forecast
from amygdala_core.guard.checks.check import Check
from amygdala_core.guard.checks.double_check import signs, traces
from amygdala_core.guard.checks.efficiency import circles, failures, hints
from amygdala_core.guard.checks.remote import texts

# Of several notes on one event, the first is the one that the agent hears.
_MODULES = (
    losses,
    safety,
    others_work,
    instructions,
    limits,
    repeats,
    planted,
    outward,
    second_opinion,
    double_check,
    definition_of_done,
    cheating,
    personality,
    efficiency,
    remote,
)
CHECKS: tuple[Check, ...] = tuple(check for module in _MODULES for check in module.CHECKS)
# An observer yields only memos, which checks will need later. It sees each step that runs, as it begins and as it
# ends, whatever the modes of the checks.
OBSERVERS = (
    repeats.observe_sends,
    planted.observe_places,
    traces.observe_traces,
    definition_of_done.observe_required,
    signs.observe_signs,
    forecast.observe_forecasts,
    personality.observe_runs,
    personality.observe_contacts,
    failures.observe_failure,
    circles.observe_circle,  # after the failures, whose streak a success ends
    hints.observe_skills,
    texts.observe_text,
)
