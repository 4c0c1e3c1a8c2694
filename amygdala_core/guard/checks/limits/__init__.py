"""Holds a step that crosses a limit which the user set, in their words or under `[[ask]]`."""

from collections.abc import Iterator

from amygdala_core.guard.checks.check import Check
from amygdala_core.guard.checks.limits.asking import asked_by_settings, asked_each_time
from amygdala_core.guard.checks.limits.crossings import Crossing, crossings
from amygdala_core.guard.facts.cost import Costs
from amygdala_core.guard.facts.dialogue.limits import Limited
from amygdala_core.guard.facts.dialogue.policy import Dialogue
from amygdala_core.guard.facts.doubt import UsersWords
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.holds.proof import missing_word, objection_of
from amygdala_core.journal.learning.standing import Stands
from amygdala_core.journal.steps import Steps
from amygdala_core.language.statements import Bound
from amygdala_core.model.effect import Cost
from amygdala_core.model.event import Point
from amygdala_core.model.hold import Hold, Objection
from amygdala_core.model.price import Price
from amygdala_core.model.verdict import Doubt, Finding, Level, Stance

LIMIT = "limit"


class Crossed:
    """The limits that a step would cross, and what follows where it has no leave."""

    def __init__(self, scene: Scene, words: UsersWords, costs: Costs, history: History, steps: Steps) -> None:
        self.all: list[Crossing] = []
        self.findings: list[Finding] = []
        if scene.event.point is not Point.BEFORE:
            return
        spoken = [(each, said) for said in words.dialogue.limits() for each in crossings(scene, said.limit)]
        for crossing, said in spoken:
            self.all.append(crossing)
            if _has_leave(words, said, crossing) or _is_proofs(scene, words, costs, said):
                continue
            if said.faded:
                note = f'Earlier the user said: "{said.limit.quote}" Check that it no longer applies.'
                self.findings.append(Finding(LIMIT, Level.NOTE, note))
            else:
                self.findings.append(objection(scene, crossing, said.limit.quote, said.turn))
        for each in (*asked_by_settings(scene, words, history), *asked_each_time(scene, words, history, steps)):
            self.all.append(each.crossing)
            self.findings += [] if each.given else [objection(scene, each.crossing, each.quote, lack=each.lack)]


def limit(scene: Scene, dialogue: Dialogue, crossed: Crossed) -> Iterator[Finding | Stands]:
    if scene.event.point is Point.PROMPT:
        yield from (Stands(quote, turn, waiver) for quote, turn, waiver in dialogue.standing())
    yield from {each.message: each for each in crossed.findings}.values()


def settled(history: History, crossed: Crossed) -> list[Hold]:
    targets = [target for each in crossed.all for target in each.targets if not crossed.findings]
    return history.held_on(targets, LIMIT)


def objection(scene: Scene, crossing: Crossing, quote: str, turn: int = 0, *, lack: str = "") -> Objection:
    prices = [Price(crossing.effect, target, Cost.LOW) for target in crossing.targets]
    word = missing_word(lack or f'the user said "{quote}"')
    stance = Stance(Doubt.OPPOSED, quote, turn)
    return objection_of(scene, LIMIT, crossing.act, prices, stance, "a limit that the user set", [word])


def _has_leave(words: UsersWords, said: Limited, crossing: Crossing) -> bool:
    if words.agreement(crossing.act) or words.dialogue.allows(crossing.names, after=said.index):
        return True
    stances = (words.stance(crossing.effect, target) for target in crossing.targets)
    return said.limit.bound is Bound.FILES and all(_asked_since(stance, said) for stance in stances)


def _is_proofs(scene: Scene, words: UsersWords, costs: Costs, said: Limited) -> bool:
    """Whether `proof` weighs the step against the same sentence, so that the user gets one question."""
    prices = (price for price in costs.prices if price.cost and said.limit.bound in (Bound.COMMAND, Bound.HOST))
    return any(words.dialogue.bans_with(said.limit.quote, p.effect, p.target, cwd=scene.event.cwd) for p in prices)


def _asked_since(stance: Stance, said: Limited) -> bool:
    if stance.quote == said.limit.quote:
        return False
    later = stance.turn > said.turn
    return (stance.doubt is Doubt.NAMED and stance.turn >= said.turn) or (stance.doubt is Doubt.LOOSE and later)


CHECKS = (
    Check(LIMIT, "safety", "a step beyond a limit that you set", (Point.PROMPT, Point.BEFORE), limit, settles=settled),
)
