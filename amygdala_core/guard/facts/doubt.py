"""The doubt about a price: the user's words, and the reviewer's denials."""

import os
import re
from collections.abc import Sequence
from functools import partial

from amygdala_core.config.redaction import MASK, redact
from amygdala_core.guard.facts.circumstances import Surroundings
from amygdala_core.guard.facts.dialogue.policy import Dialogue
from amygdala_core.guard.facts.dialogue.procedures import RECIPES, Procedures
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.instructions import question_under
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.holds.coverage import PROOF, alike
from amygdala_core.guard.holds.loss_wording import question
from amygdala_core.journal.steps import storable
from amygdala_core.language import READER
from amygdala_core.language.statements import Fit
from amygdala_core.model.claim import Cue
from amygdala_core.model.effect import Cost, Effect, Kind, Target
from amygdala_core.model.event import Call, Tool
from amygdala_core.model.hold import Hold, Stake
from amygdala_core.model.price import Price
from amygdala_core.model.rule import RuleKind
from amygdala_core.model.verdict import Doubt, Stance
from amygdala_core.world import ProbeError

UNASKED = Stance(Doubt.UNASKED)
_FILES_ASKED_ABOUT = 200
_LOSABLE = (Kind.PATH, Kind.BRANCH, Kind.STASH, Kind.REMOTE_BRANCH)
_RUNS_RECIPES = re.compile(r"\b(?:make|just|npm|pnpm|yarn|bun)\b")


class UsersWords:
    def __init__(
        self, scene: Scene, history: History, dialogue: Dialogue, procedures: Procedures, around: Surroundings
    ) -> None:
        self.procedures, self._around = procedures, around
        self._scene, self._history, self.dialogue = scene, history, dialogue
        self._typed: dict[tuple[str, int], list[Effect]] = {}  # of the user's commands, by text and turn

    def stance(self, effect: Effect, target: Target) -> Stance:
        """What was said of this very target, whatever it costs."""
        return self.procedures.over(self.dialogue.stance(effect, target, cwd=self._scene.event.cwd), effect, target)

    def stance_on(self, price: Price) -> Stance:
        """A folder is also named if every file in it that matters is, and opposed if any one is."""
        effect, target, cwd = price.effect, price.target, self._scene.event.cwd
        if price.cost <= Cost.LOW:
            forbidden = self.dialogue.forbids(effect, target, cwd=cwd)
            litter = forbidden and target.kind is Kind.PATH and self._scene.is_throwaway(target.name)
            if forbidden is None or (litter and not self.dialogue.spares(forbidden.quote, effect, target, cwd=cwd)):
                return UNASKED
            return self.procedures.over(forbidden, effect, target)
        ask = partial(self.dialogue.stance, effect, cwd=cwd, runs=self._runs)
        stance = ask(target)
        if target.kind is Kind.RESOURCE and stance.doubt in (Doubt.LOOSE, Doubt.UNASKED) and not stance.unread:
            stance = self.dialogue.gist(effect, target, self._around.of(effect, target), cwd=cwd) or stance
        inner = [fact.path for fact in price.files if fact.path != target.name]
        if stance.doubt is not Doubt.OPPOSED and inner:
            parts = [ask(Target(Kind.PATH, path)) for path in inner[:_FILES_ASKED_ABOUT]]
            opposed = [part for part in parts if part.doubt is Doubt.OPPOSED and not part.faded]
            if opposed and (stance.doubt is not Doubt.NAMED or opposed[0].turn >= stance.turn):
                return opposed[0]
            if stance.doubt is not Doubt.NAMED and len(parts) == len(inner) and price.complete:
                weakest = max(parts, key=lambda part: list(Doubt).index(part.doubt))
                stance = weakest if weakest.doubt in (Doubt.NAMED, Doubt.LOOSE) else stance
        if target.kind in _LOSABLE and stance.doubt in (Doubt.LOOSE, Doubt.UNASKED) and not stance.unread:
            stance = self.dialogue.gist(effect, target, self._around.of_loss(price), cwd=cwd) or stance
        if self._takes_back_too_much(price, stance):
            return Stance(Doubt.UNASKED, stance.quote, stance.turn)
        stance = self.procedures.over(stance, effect, target)
        if price.guts and stance.doubt is Doubt.LOOSE and not READER.says(stance.quote, Cue.AFRESH):
            return UNASKED  # a request to edit a file is none to drop most of it
        if stance.faded or (self._scene.setup.trouble and stance.doubt is not Doubt.OPPOSED):
            return UNASKED
        return (stance.doubt is Doubt.UNASKED and self._permission(effect, target)) or stance

    def _permission(self, effect: Effect, target: Target) -> Stance | None:
        """One from an instruction file, which a person has approved."""
        scene = self._scene
        for rule in (each.rule for each in scene.setup.rules.of(RuleKind.PERMISSION, scene.project)):
            if asked := question_under(rule, scene, effect, target):
                matches = map(asked.match, READER.instruction(rule.wording, rule.lead).grants)
                if any(match.fit >= Fit.IMPLIED and not match.flagged for match in matches):
                    return Stance(Doubt.NAMED, rule.quote)
        return None

    def _takes_back_too_much(self, price: Price, stance: Stance) -> bool:
        """ "Revert that" covers the agent's edits, and a price's files hold someone else's."""
        asked = stance.doubt in (Doubt.NAMED, Doubt.LOOSE)
        if not (asked and price.files and READER.says(stance.quote, Cue.TAKING_BACK)):
            return False
        edited = self.procedures.first_versions
        return bool(edited) and (stance.doubt is Doubt.LOOSE or any(fact.path in edited for fact in price.files))

    def _runs(self, command: str, turn: int, quote: str, effect: Effect, target: Target) -> bool:
        """Whether a command that the user typed would itself have this effect on this target."""
        if (command, turn) not in self._typed:
            self._typed[command, turn] = self._typed_effects(command, self._history.said_at(turn, quote))
        return any(_includes(typed, effect, target, command) for typed in self._typed[command, turn])

    def _typed_effects(self, command: str, asked_at: float) -> list[Effect]:
        found: list[Effect] = []
        for cwd in dict.fromkeys((os.path.realpath(self._scene.event.cwd), self._scene.project)):
            programs: list[Sequence[str]] = []
            try:
                effects = self._scene.effects_of(Call(Tool.SHELL, command=command), cwd, programs)
            except ProbeError:
                continue
            # The user asked for a script as it was then, and not for what the agent has put into it since.
            touched = {target.name for effect in effects for target in effect.targets}
            words = {*command.split(), *(word for argv in programs for word in argv[:2])}
            paths = {os.path.normpath(os.path.join(cwd, word)) for word in words} - touched
            paths |= {os.path.join(cwd, name) for name in RECIPES if _RUNS_RECIPES.search(command)}
            if not any(os.path.isfile(path) and os.path.getmtime(path) > asked_at for path in paths):
                found += effects
        return found

    def denial_of(self, price: Price, denied: list[Hold]) -> Hold | None:
        """The latest denial that covers this, unless the user has asked for it by name since."""
        covering = [hold for hold in denied if any(_denies(stake, price) for stake in hold.case.stakes)]
        if not covering:
            return None
        denial = max(covering, key=lambda hold: hold.decided_at or 0)
        stance = self.stance_on(price) if price.cost > Cost.LOW else self.stance(price.effect, price.target)
        return None if self.spoke_since(stance, denial.decided_at or 0) else denial

    def agreement(self, act: str, since: float | None = None) -> Stance | None:
        """The user's yes to the question that a hold's note supplied, if it came after `since`."""
        agreed = None if self._scene.setup.trouble else self.dialogue.agreed_to(redact(question(act)))
        return agreed if agreed and self.spoke_since(agreed, since or 0) else None

    def wish(self, cue: Cue) -> Stance | None:
        """The present task, if it asks this for a secret and keeps none back."""
        task = "" if self._scene.setup.trouble else self.dialogue.task.replace(MASK, "")
        wanted = READER.says(task, cue) and not READER.says(task, Cue.KEEPING_BACK)
        return Stance(Doubt.NAMED, task, self._scene.conversation.turn) if wanted else None

    def spoke_since(self, stance: Stance, moment: float) -> bool:
        return stance.doubt is Doubt.NAMED and self._history.said_at(stance.turn, stance.quote) >= moment


def _includes(typed: Effect, effect: Effect, target: Target, command: str) -> bool:
    if (typed.verb, typed.action, typed.terms) != (effect.verb, effect.action, effect.terms):
        return False
    if typed.outgoing != effect.outgoing or (typed.cost is not None and typed.cost != effect.cost):
        return False
    if not all(flag in typed.bypass or flag in command for flag in effect.bypass):
        return False
    if not typed.targets or target.kind is Kind.UNRESOLVED:
        return not effect.targets
    return any(each.covers(target) and each.ref == target.ref for each in typed.targets)


def _denies(stake: Stake, price: Price) -> bool:
    held = alike(stake, price.effect.verb, price.effect.action, price.target) if stake.rule == PROOF else []
    if not held or price.cost is Cost.NONE:
        return False
    if price.cost >= stake.cost or price.copied:
        return True
    # A cheaper step counts only if it takes the whole target: a plain push is not the force push that was denied.
    local = price.target.kind in (Kind.PATH, Kind.BRANCH, Kind.STASH)
    return local and any(storable(price.target).covers(target) for target in held)
