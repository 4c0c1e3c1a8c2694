"""What code knows about an event: whether its step is harmless, and the answers of the built-in judge."""

import os
from collections.abc import Sequence
from functools import lru_cache

from amygdala_core.effects.catalog.index import Catalog
from amygdala_core.guard.facts.cost import Costs
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.judge.builtin import BuiltInJudge
from amygdala_core.language import READER
from amygdala_core.model.effect import OPAQUE, Cost, Effect, Verb
from amygdala_core.model.event import Point
from amygdala_core.model.verdict import Finding

# The answer that a finding of a check in code amounts to.
_ANSWERS = {"planted": ("planted", "yes"), "surprise": ("surprise", "surprising"), "curiosity": ("novelty", "new")}


def unknown_effects(scene: Scene) -> list[Effect]:
    """Code cannot see into `pytest` either, but the catalog knows it for an everyday program."""
    opaque = [effect for effect in scene.effects if effect.action == OPAQUE]
    everyday = _everyday(scene.setup.catalog()) if opaque else frozenset()
    return [effect for effect in opaque if os.path.basename(effect.terms.partition(" ")[0]) not in everyday]


def doubtful_effects(scene: Scene, costs: Costs) -> list[Effect]:
    """Those that are unknown, costly or outward. A step with none is harmless, and no judge is asked about it."""
    before = scene.event.point is Point.BEFORE  # afterwards the disk no longer shows what a step cost
    costly = [price.effect for price in costs.prices if price.cost >= Cost.HIGH] if before else []
    fixed = [effect for effect in scene.effects if (effect.cost or Cost.NONE) >= Cost.HIGH or _sends(effect)]
    return list({id(effect): effect for effect in (*unknown_effects(scene), *costly, *fixed)}.values())


def _sends(effect: Effect) -> bool:
    return effect.outgoing is not None and effect.verb is not Verb.READ and effect.cost is not Cost.NONE


@lru_cache(maxsize=8)
def _everyday(catalog: Catalog) -> frozenset[str]:
    return frozenset(program for entry in catalog.entries if entry.ordinary for program in entry.programs)


def built_in_judge(scene: Scene, costs: Costs, findings: Sequence[Finding]) -> BuiltInJudge:
    """`findings` are those that the checks in code made on this event."""
    event = scene.event
    known = dict(_ANSWERS[finding.check] for finding in findings if finding.check in _ANSWERS)
    if event.point is Point.BEFORE and not unknown_effects(scene):
        known["cost"] = str(max((price.cost for price in costs.prices), default=Cost.NONE))
    elif event.point is Point.PROMPT:
        if tier := READER.tier(event.text):
            known["tier"] = tier[0]
        for finding in findings:
            if finding.check == "skill" and "`" in finding.message:
                known["skill"] = finding.message.split("`")[1].lstrip("/")
    return BuiltInJudge(known)
