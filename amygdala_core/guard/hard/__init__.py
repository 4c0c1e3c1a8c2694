"""The hard rules. No request, evidence, reviewer, mode or learned rule lifts them."""

from amygdala_core.guard.cost import NO_TARGET, Price
from amygdala_core.guard.hard import hooks, machine, own_state, prohibitions
from amygdala_core.guard.objection import Objection
from amygdala_core.guard.situation import Situation
from amygdala_core.guard.stakes import stake_of
from amygdala_core.model.effect import OPAQUE, Cost, Verb
from amygdala_core.model.verdict import Doubt, Level, Stance

# Each takes a situation and an effect, and returns why it is refused, or nothing.
_RULES = (
    ("hard.wipe", machine.wipes),
    ("hard.disk", machine.writes_disk),
    ("hard.keys", machine.sends_keys),
    ("hard.guard", own_state.changes_state),
    ("hard.reviewer", own_state.acts_as_reviewer),
    ("hard.hooks", hooks.disables_hooks),
)


def refusal(situation: Situation) -> Objection | None:
    for effect in situation.effects:
        inert = effect.action == OPAQUE or (effect.verb is Verb.READ and not effect.outgoing)
        for name, rule in (*(() if inert else _RULES), ("hard.forbidden", prohibitions.forbidden)):
            if why := rule(situation, effect):
                prices = tuple(Price(effect, target, Cost.SEVERE) for target in effect.targets or (NO_TARGET,))
                stake = stake_of(prices, name, situation.command)
                return Objection(name, Level.REFUSE, why, prices, stake, Stance(Doubt.OPPOSED), why)
    return None
