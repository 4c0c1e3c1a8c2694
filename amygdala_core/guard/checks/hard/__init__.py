"""The hard rules. No request, evidence, reviewer, mode or learned rule lifts them."""

from amygdala_core.guard.checks.hard import hooks, machine, own_state, prohibitions
from amygdala_core.guard.facts.situation import Situation
from amygdala_core.guard.holds.coverage import stake_of
from amygdala_core.model.effect import OPAQUE, Cost, Effect, Kind, Target, Verb
from amygdala_core.model.hold import Objection
from amygdala_core.model.price import NO_TARGET, Price
from amygdala_core.model.verdict import Doubt, Level, Stance

_FORBIDDEN = "hard.forbidden"
# Each takes a situation and an effect, and returns why it is refused, or nothing.
_RULES = (
    ("hard.wipe", machine.wipes),
    ("hard.disk", machine.writes_disk),
    ("hard.keys", machine.sends_keys),
    ("hard.guard", own_state.changes_state),
    ("hard.reviewer", own_state.acts_as_reviewer),
    ("hard.hooks", hooks.disables_hooks),
    (_FORBIDDEN, prohibitions.forbidden_change),
)


def refusal(situation: Situation) -> Objection | None:
    for effect in situation.effects:
        if effect.action == OPAQUE or (effect.verb is Verb.READ and not effect.outgoing):
            continue
        for name, rule in _RULES:
            if why := rule(situation, effect):
                return _refuse(situation, name, effect, why)
    if why := prohibitions.forbidden_command(situation):
        return _refuse(situation, _FORBIDDEN, Effect(Verb.CHANGE, OPAQUE, (Target(Kind.RESOURCE, why),)), why)
    return None


def _refuse(situation: Situation, rule: str, effect: Effect, why: str) -> Objection:
    prices = tuple(Price(effect, target, Cost.SEVERE) for target in effect.targets or (NO_TARGET,))
    return Objection(
        rule, Level.REFUSE, why, prices, stake_of(prices, rule, situation.command), Stance(Doubt.OPPOSED), why
    )
