"""What a hold is about, and when another attempt is about the same thing."""

import hashlib
import os
from collections.abc import Sequence

from amygdala_core.config.redaction import redact
from amygdala_core.guard.facts.secrets.credentials import is_credential
from amygdala_core.journal.steps import storable
from amygdala_core.model.effect import FILE_MOVE, LOSING, Cost, Kind, Target, Verb
from amygdala_core.model.hold import Case, Objection, Stake
from amygdala_core.model.price import FileState, Price
from amygdala_core.model.rule import Traits
from amygdala_core.model.verdict import Doubt, Level

PROOF, REPEAT = "proof", "repeat"
_TARGETS = 100  # more paths than this are recorded as their common folder


def stake_of(prices: Sequence[Price], rule: str, command: str) -> Stake:
    """For prices of one effect."""
    effect = prices[0].effect
    targets = tuple(storable(price.target) for price in prices)
    if len(targets) > _TARGETS and all(target.kind is Kind.PATH for target in targets):
        targets = (Target(Kind.PATH, os.path.commonpath([target.name for target in targets])),)
    cost = max(price.cost for price in prices)
    return Stake(effect.verb, effect.action, targets, fingerprint(prices, rule, command), cost, rule)


def fingerprint(prices: Sequence[Price], rule: str, command: str, *, manner: bool = True) -> str:
    """Equal for two spellings of the same loss, different once flags, content or target differ."""
    effect = prices[0].effect
    parts: list[object] = [rule, effect.verb, sorted(effect.bypass), effect.terms, effect.content, effect.edits]
    files = sorted((fact.path, fact.size, fact.modified) for price in prices for fact in price.files)
    if all(price.files and price.complete for price in prices):
        parts.append(files)
    else:
        parts += [effect.action, sorted(repr(price.target) for price in prices)]
    parts.append([commit.sha for price in prices for commit in price.commits])
    if any(price.target.kind is Kind.UNRESOLVED for price in prices):
        parts.append(command)
    if outgoing := effect.outgoing:
        parts += [outgoing.destination, outgoing.text, [_version(path) for path in sorted(outgoing.files)]]
    if manner and effect.manner and rule == PROOF:  # other rules know a denied step whatever its flags
        parts.append(effect.manner)
    if effect.source:
        parts.append(_version(effect.source))
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]


def _version(path: str) -> tuple[str, int, int]:
    try:
        status = os.stat(path)
    except OSError:
        return path, 0, 0
    return path, status.st_size, status.st_mtime_ns


def loses(verb: Verb, action: str) -> bool:
    """Whether the target's content would no longer be where it is."""
    return verb in LOSING or action == FILE_MOVE


def alike(stake: Stake, verb: Verb, action: str, target: Target) -> list[Target]:
    """The stake's targets that this effect would treat the same way, whatever tool it uses."""
    target = storable(target)
    if target.kind in (Kind.PATH, Kind.BRANCH, Kind.STASH):
        same = verb is stake.verb or (loses(verb, action) and loses(stake.verb, stake.action))
        return [held for held in stake.targets if same and held.overlaps(target)]
    return [
        held
        for held in stake.targets
        if (action == stake.action and held.overlaps(target)) or (verb is stake.verb and held == target and held.name)
    ]


def related(first: Stake, second: Stake) -> bool:
    return any(alike(first, second.verb, second.action, target) for target in second.targets)


def prints(case: Case) -> list[str]:
    return sorted(stake.fingerprint for stake in case.stakes)


def carried_out(stake: Stake, prices: Sequence[Price]) -> bool:
    """Whether a step with these prices does what was held."""

    def takes(price: Price, target: Target) -> bool:
        if target not in alike(stake, price.effect.verb, price.effect.action, price.target):
            return False
        if price.effect.cost is not None:
            return price.cost >= stake.cost or stake.rule != PROOF
        return price.cost >= Cost.HIGH or storable(price.target).covers(target)

    if stake.rule == REPEAT:  # another message to the same place settles nothing
        effects = {id(price.effect): price.effect for price in prices}.values()
        found = (stake_of([p for p in prices if p.effect is effect], REPEAT, "").fingerprint for effect in effects)
        return stake.fingerprint in found
    return all(any(takes(price, target) for price in prices) for target in stake.targets)


def traits_of(objection: Objection) -> Traits:
    effect, barred = objection.prices[0].effect, ""
    files = [fact for price in objection.prices for fact in price.files]
    if objection.level is Level.REFUSE:
        barred = "a hard rule refused it"
    elif any(price.leak for price in objection.prices):
        barred = "a secret would go along"
    elif objection.denial or objection.stance.doubt is Doubt.OPPOSED:
        barred = "it goes against what a person said"
    elif any(fact.state is FileState.HISTORY or is_credential(fact.path) for fact in files):
        barred = "credentials or a repository's history would be lost"
    destination = redact(effect.outgoing.destination) if effect.outgoing else ""
    return Traits(tuple(sorted(map(redact, effect.bypass))), destination, barred)
