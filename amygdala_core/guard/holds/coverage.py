"""What a hold is about, and when another attempt is about the same thing."""

import hashlib
import os
from collections.abc import Sequence

from amygdala_core.journal.steps import storable
from amygdala_core.model.effect import FILE_MOVE, LOSING, Kind, Target, Verb
from amygdala_core.model.hold import Stake
from amygdala_core.model.price import Price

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
