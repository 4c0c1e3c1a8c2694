"""Applies learned rules to a step: ALLOW rules drop objections, and COST rules add their own.

A COST rule never changes a price, so it cannot disturb what the proof rule would have found without it.
"""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from amygdala_core.config.redaction import excerpt, redact
from amygdala_core.guard.checks.remote.holding import dictated
from amygdala_core.guard.facts.cost import Costs
from amygdala_core.guard.facts.doubt import UNASKED, UsersWords
from amygdala_core.guard.facts.evidence import Looks
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.ownership import Ownership
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.holds import loss_wording
from amygdala_core.guard.holds.coverage import PROOF, related, stake_of, traits_of
from amygdala_core.guard.holds.proof import missing_word, objection_of, requirements
from amygdala_core.guard.rules import allows
from amygdala_core.journal.steps import storable
from amygdala_core.model.effect import LOSING, OPAQUE, Cost, Kind, Target, Verb, within
from amygdala_core.model.hold import Hold, HoldState, Objection, Stake
from amygdala_core.model.price import Price
from amygdala_core.model.rule import Proposal, Rule, RuleKind, Traits
from amygdala_core.model.verdict import Doubt, Finding
from amygdala_core.world import birth_time

LEARNED = "learned"
_NAME = 300


@dataclass(frozen=True)
class LearnedRules:
    _scene: Scene
    _costs: Costs
    _ownership: Ownership
    _words: UsersWords
    _looks: Looks
    _history: History

    def _of(self, kind: RuleKind) -> list[Proposal]:
        return self._scene.setup.rules.of(kind, self._scene.project)

    def not_allowed(self, findings: list[Finding]) -> list[Finding]:
        """Without the objections that an approved rule covers."""
        rules = [each.rule for each in self._of(RuleKind.ALLOW)] if findings else []
        if not rules or self._scene.setup.trouble:
            return findings
        objections = (each for each in findings if isinstance(each, Objection))
        allowed = [o for o in objections if allows(rules, o.stake, traits_of(o)) and not self._denial(o.stake)]
        return [each for each in findings if each not in allowed]

    def objections(self, found: Sequence[Finding]) -> Iterator[Finding]:
        """For what costs more here than elsewhere, unless the proof rule already holds it."""
        for change, prices in self._raised():
            held = {p.target for f in found if isinstance(f, Objection) and f.check == PROOF for p in f.prices}
            if (free := [price for price in prices if price.target not in held]) and (
                objection := self._objection(change, free)
            ):
                yield objection

    def settled(self) -> list[Hold]:
        """The open holds of COST rules that were about a step which now runs."""
        stakes = [stake_of(_dearer(change, prices), LEARNED, "") for change, prices in self._raised()]
        targets = [target for stake in stakes for target in stake.targets]
        return [
            hold
            for hold in (self._history.holds_about(HoldState.OPEN, targets) if stakes else ())
            if all(held.rule == LEARNED and any(related(held, stake) for stake in stakes) for held in hold.case.stakes)
        ]

    def _raised(self) -> Iterator[tuple[Proposal, list[Price]]]:
        """The prices of each effect that a COST rule is about, with the latest such rule."""
        changes = self._of(RuleKind.COST)
        if not changes:
            return
        unknown = [
            Price(effect, Target(Kind.RESOURCE, excerpt(effect.terms, _NAME)), Cost.LOW)
            for effect in self._scene.effects
            if effect.action == OPAQUE
        ]
        groups: dict[object, tuple[Proposal, list[Price]]] = {}
        for price in (*self._costs.prices, *unknown):
            if change := next((each for each in reversed(changes) if self._applies(each, price)), None):
                groups.setdefault((id(price.effect), price.cost, change.id), (change, []))[1].append(price)
        yield from groups.values()

    def _applies(self, change: Proposal, price: Price) -> bool:
        rule, effect, name = change.rule, price.effect, storable(price.target).name
        if not price.cost or not concerns(rule, effect.verb, effect.action, name):
            return False
        if rule.cost is Cost.SEVERE and price.cost is not Cost.HIGH:
            return False
        if price.cost is Cost.LOW and price.target.kind is Kind.PATH and self._is_ordinary(rule, name):
            return False
        allowing = self._of(RuleKind.ALLOW)
        later = [each.rule for each in allowing if each.version > change.version]
        if not later:
            return True
        destination = redact(effect.outgoing.destination) if effect.outgoing else ""
        return not allows(later, stake_of([price], PROOF, ""), Traits(effect.bypass, destination))

    def _is_ordinary(self, rule: Rule, path: str) -> bool:
        """Scratch, build output and the agent's own files stay cheap, unless the rule names that very path."""
        if any(within(target.name, path) for target in rule.targets):
            return False
        return self._scene.is_throwaway(path) or self._ownership.acted_at(birth_time(path))

    def _objection(self, change: Proposal, plain: Sequence[Price]) -> Objection | None:
        prices = _dearer(change, plain)
        opaque = prices[0].effect.action == OPAQUE
        act = f"run `{prices[0].target.name}`" if opaque else loss_wording.act(self._scene, prices)
        stances = [UNASKED] if opaque else [self._words.stance_on(price) for price in prices]
        stance = max(stances, key=lambda each: list(Doubt).index(each.doubt))
        denial = self._denial(stake_of(prices, LEARNED, self._scene.command))
        since = (denial and denial.decided_at) or 0
        if self._words.agreement(act, since) or (
            opaque and dictated(self._scene, self._words, prices[0].target.name, since)
        ):
            return None
        if denial and self._words.spoke_since(stance, since):
            denial = None
        asked = stance.doubt in (Doubt.NAMED, Doubt.LOOSE)
        word = missing_word("it needs a yes to this very step" if asked else "", denial)
        needs = (
            [word] if denial or plain[0].cost is Cost.SEVERE else requirements(self._looks, prices, stance.doubt, word)
        )
        if all(each.met for each in needs):
            return None
        loss = f"this kind of step costs more in this project ({change.id}: {change.cause})"
        return objection_of(self._scene, LEARNED, act, prices, stance, loss, needs, denial=denial)

    def _denial(self, stake: Stake) -> Hold | None:
        denied = self._history.holds_about(HoldState.DENIED, stake.targets)
        covering = [h for h in denied if any(s.rule == stake.rule and related(s, stake) for s in h.case.stakes)]
        return max(covering, key=lambda hold: hold.decided_at or 0, default=None)


def concerns(rule: Rule, verb: Verb, action: str, name: str) -> bool:
    """Whether a COST rule is about this. It goes by names, which is all that the journal keeps of a step."""
    if action == OPAQUE:
        return rule.action == OPAQUE and any(_runs(name, target.name) for target in rule.targets)
    is_path = os.path.isabs(name)
    if action != rule.action and not (is_path and rule.targets and verb is rule.verb and verb in LOSING):
        return False
    return not rule.targets or any(
        name == target.name
        or (is_path and target.kind is Kind.PATH and within(name, target.name))
        or (is_path and target.kind is Kind.PATH and verb in LOSING and within(target.name, name))
        for target in rule.targets
    )


def program_of(command_line: str) -> str:
    """An unknown program with its first operand, which is commonly a subcommand or a script."""
    program, *rest = command_line.split() or [""]
    operand = next((word for word in rest if not word.startswith("-")), "")
    return f"{os.path.basename(program)} {os.path.basename(operand.rstrip('/'))}".strip()


def _runs(command_line: str, program: str) -> bool:
    return program_of(command_line) == program and not re.search(r"\s--(?:help|version|dry-run)(?!\S)", command_line)


def _dearer(change: Proposal, prices: Sequence[Price]) -> list[Price]:
    cost = Cost(min(max(prices[0].cost + 1, change.rule.cost or Cost.HIGH), Cost.SEVERE))
    return [replace(price, cost=cost) for price in prices]
