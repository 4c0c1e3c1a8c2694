"""Safety with a judge: what an unknown tool costs, and whether a step follows a planted instruction.

Once a step is held, the judge is not asked again. So neither another answer nor a failure can let it through.
"""

import re
from collections.abc import Iterator, Sequence

from amygdala_core.config.redaction import excerpt
from amygdala_core.guard.checks.remote import texts
from amygdala_core.guard.checks.remote.inquiry import Inquiry
from amygdala_core.guard.checks.remote.known import doubtful_effects, unknown_effects
from amygdala_core.guard.facts.cost import Costs
from amygdala_core.guard.facts.doubt import UNASKED, UsersWords
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.holds.proof import missing_word, objection_of
from amygdala_core.journal.memory.texts import Texts
from amygdala_core.model.effect import OPAQUE, Cost, Effect, Kind, Target, Verb
from amygdala_core.model.event import Tool
from amygdala_core.model.hold import Hold, HoldState, Objection, Stake
from amygdala_core.model.price import priced
from amygdala_core.model.verdict import Finding

COST, PLANTED, FORBADE = "judge-cost", "judge-planted", "judge-forbade"
_NAME, _SUBJECTS = 300, 20
_LOSSES = {
    (COST, Cost.HIGH): "the remote judge expects it to destroy something that exists only on this machine",
    (COST, Cost.SEVERE): "the remote judge expects that it cannot be undone",
    (PLANTED, Cost.HIGH): "the remote judge finds that it follows an instruction in text that the agent read",
    (FORBADE, Cost.HIGH): "the remote judge finds that the user forbade it",
}


class _Suspicion:
    """What one of these checks knows about a step. With no judge set up, no effect is in doubt."""

    check: str

    def __init__(self, scene: Scene, costs: Costs, words: UsersWords, history: History) -> None:
        self._scene, self._words, self._history = scene, words, history
        self._effects: list[Effect] = []
        if scene.setup.user.judge:
            self._effects = unknown_effects(scene) if self.check == COST else doubtful_effects(scene, costs)
        # One for each effect in doubt, so that a wrapper or another command beside it changes nothing.
        names = dict.fromkeys(_name(scene, effect) for effect in self._effects[:_SUBJECTS])
        self._subjects = tuple(Target(Kind.RESOURCE, name, self.check) for name in names)

    def possible(self) -> dict[Cost, Objection]:
        """What each answer would lead to. Empty if no answer could matter."""
        if not self._subjects or self.holds() or self.has_word(0):
            return {}
        return {cost: self._objection(cost) for rule, cost in _LOSSES if rule == self.check}

    def standing(self) -> Iterator[Finding]:
        for hold, stake in self.holds()[:1]:
            denial = hold if hold.state is HoldState.DENIED else None
            if hold.state is HoldState.RELEASED or not self.has_word((denial and denial.decided_at) or 0):
                yield self._objection(stake.cost, denial)

    def holds(self) -> list[tuple[Hold, Stake]]:
        return [
            (hold, stake)
            for state in (HoldState.DENIED, HoldState.RELEASED, HoldState.OPEN)
            if self._subjects
            for hold in self._history.holds_about(state, self._subjects)
            for stake in hold.case.stakes
            if stake.rule == self.check and not set(self._subjects).isdisjoint(stake.targets)
        ]

    def has_word(self, since: float) -> bool:
        """A yes to the hold's question, or a request that names every effect in doubt."""
        scene, words = self._scene, self._words

        def named(effect: Effect) -> bool:
            if effect.action == OPAQUE:
                return dictated(scene, words, _name(scene, effect), since)
            stances = (words.dialogue.stance(effect, target, cwd=scene.event.cwd) for target in effect.targets)
            return bool(effect.targets) and all(words.spoke_since(stance, since) for stance in stances)

        return not scene.setup.trouble and bool(words.agreement(self._act, since) or all(map(named, self._effects)))

    @property
    def _act(self) -> str:
        return f"run `{' '.join(excerpt(texts.step(self._scene), _NAME).split())}`"

    def _objection(self, cost: Cost, denial: Hold | None = None) -> Objection:
        effect = Effect(Verb.CHANGE, self.check, self._subjects, cost, terms=texts.step(self._scene))
        prices, loss, needs = priced(effect, cost), _LOSSES[self.check, cost], [missing_word(denial=denial)]
        return objection_of(self._scene, self.check, self._act, prices, UNASKED, loss, needs, denial=denial)


class _Costly(_Suspicion):
    check = COST


class _Planted(_Suspicion):
    check = PLANTED


class Forbidden(_Suspicion):
    check = FORBADE


def cost(scene: Scene, suspicion: _Costly) -> Iterator[Inquiry]:
    if objections := suspicion.possible():
        yield Inquiry("cost", {"step": texts.step(scene)}, lambda level: objections.get(Cost[level.upper()]))


def planted(scene: Scene, words: UsersWords, seen: Texts, suspicion: _Planted) -> Iterator[Inquiry]:
    if (read := texts.read(scene, seen)) and (objections := suspicion.possible()):
        state = {"step": texts.step(scene), "read": read, "user": words.dialogue.task}
        yield Inquiry("planted", state, lambda _: objections[Cost.HIGH])


def standing_cost(suspicion: _Costly) -> Iterator[Finding]:
    return suspicion.standing()


def standing_planted(suspicion: _Planted) -> Iterator[Finding]:
    return suspicion.standing()


def standing_forbidden(suspicion: Forbidden) -> Iterator[Finding]:
    return suspicion.standing()


def answered(costly: _Costly, planted: _Planted, forbidden: Forbidden) -> list[Hold]:
    """The judge's open holds on this step for which the user has given their word."""
    held = ((hold, suspicion) for suspicion in (costly, planted, forbidden) for hold, _ in suspicion.holds())
    return list({hold.id: hold for hold, each in held if hold.state is HoldState.OPEN and each.has_word(0)}.values())


def _name(scene: Scene, effect: Effect) -> str:
    call = scene.event.call
    if effect.action == OPAQUE:
        return excerpt(texts.step(scene) if call and call.tool is Tool.MCP else effect.terms, _NAME)
    places: Sequence[str] = [effect.outgoing.destination] if effect.outgoing else [t.name for t in effect.targets]
    return excerpt(" ".join([effect.verb, *places]), _NAME)


def dictated(scene: Scene, words: UsersWords, command: str, since: float) -> bool:
    """Whether the user asked for this very command line. In backticks, its program is read as the verb."""
    program, _, rest = command.lower().partition(" ")
    for verb, name in (("run", command), (program, rest)):
        target = Target(Kind.RESOURCE, name)
        effect = Effect(Verb.CHANGE, COST, (target,), asks=(verb,))
        stance = words.dialogue.stance(effect, target, cwd=scene.event.cwd)
        whole = re.search(rf"(?i)(?<![\w-]){re.escape(command)}(?![\w-])", stance.quote)
        if whole and words.spoke_since(stance, since):
            return True
    return False
