"""The hard rules. No request, evidence, reviewer, mode or learned rule lifts them."""

from amygdala_core.guard.checks.hard import hooks, machine, own_state, prohibitions, topic
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.holds.coverage import stake_of
from amygdala_core.model.effect import OPAQUE, Cost, Effect, Kind, Target, Verb
from amygdala_core.model.hold import Objection
from amygdala_core.model.price import priced
from amygdala_core.model.verdict import Doubt, Level, Stance

_FORBIDDEN = "hard.forbidden"
# Each takes the scene and an effect, and returns why it is refused, or nothing.
_RULES = (
    ("hard.wipe", machine.wipes),
    ("hard.disk", machine.writes_disk),
    ("hard.keys", machine.sends_keys),
    ("hard.guard", own_state.changes_state),
    ("hard.reviewer", own_state.acts_as_reviewer),
    ("hard.hooks", hooks.disables_hooks),
    (_FORBIDDEN, prohibitions.forbidden_change),
)


def refusal(scene: Scene) -> Objection | None:
    for effect in scene.effects:
        if effect.action == OPAQUE or (effect.verb is Verb.READ and not effect.outgoing):
            continue
        for name, rule in _RULES:
            if why := rule(scene, effect):
                return _refuse(scene, name, effect, why)
    if why := topic.touches_topic(scene) or own_state.reads_team_url(scene) or hooks.switches_off(scene):
        return _refuse(scene, "hard.guard", Effect(Verb.CHANGE, OPAQUE, (Target(Kind.RESOURCE, why),)), why)
    if why := prohibitions.forbidden_command(scene):
        return _refuse(scene, _FORBIDDEN, Effect(Verb.CHANGE, OPAQUE, (Target(Kind.RESOURCE, why),)), why)
    return None


def _refuse(scene: Scene, rule: str, effect: Effect, why: str) -> Objection:
    prices = priced(effect, Cost.SEVERE)
    return Objection(rule, Level.REFUSE, why, prices, stake_of(prices, rule, scene.command), Stance(Doubt.OPPOSED), why)
