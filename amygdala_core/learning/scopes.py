"""The narrowest rule that fits a step, or some holds."""

import os
import time
from collections.abc import Iterable, Sequence

from amygdala_core.effects.calls import effects_of
from amygdala_core.effects.catalog.index import bundled
from amygdala_core.guard.learned import program_of
from amygdala_core.journal.learning.rules import Done
from amygdala_core.model.effect import OPAQUE, Cost, Deed, Kind, Target, Verb, within
from amygdala_core.model.event import Call, Tool
from amygdala_core.model.hold import Stake
from amygdala_core.model.rule import Rule, RuleKind, Traits

_GRAVEST_FIRST = (Verb.SPEND, Verb.PUBLISH, Verb.DELETE, Verb.DISCARD, Verb.SEND, Verb.STOP, Verb.WRITE, Verb.CHANGE)
_READING_SECONDS = 5.0


def narrowest(targets: Iterable[Target], project: str) -> tuple[Target, ...]:
    """The same targets, or their common folder if that lies below the project's root."""
    distinct = sorted(set(targets), key=repr)
    if distinct and all(target.kind is Kind.PATH for target in distinct):
        folder = os.path.commonpath([target.name for target in distinct])
        if _below(folder, project):
            return (Target(Kind.PATH, folder),)
    return tuple(distinct)


def allowing(stakes: Sequence[Stake], traits: Traits, project: str) -> Rule:
    """For stakes of one kind."""
    targets = narrowest((target for stake in stakes for target in stake.targets), project)
    return Rule(
        RuleKind.ALLOW,
        project,
        stakes[0].rule,
        stakes[0].action,
        targets,
        max(stake.cost for stake in stakes),
        verb=stakes[0].verb,
        bypass=traits.bypass,
        destination=traits.destination,
    )


def costlier(deed: Deed, project: str) -> list[Rule]:
    """The widest first. Losing a file says something about its neighbours, and editing one does not."""
    names = sorted(set(filter(None, deed.names)))
    exact = tuple(Target(Kind.PATH if os.path.isabs(name) else Kind.RESOURCE, name) for name in names)
    scopes = [exact]
    if names and deed.verb in (Verb.DELETE, Verb.DISCARD) and all(map(os.path.isabs, names)):
        folder = os.path.commonpath([os.path.dirname(name) for name in names])
        if _below(folder, project):
            scopes.insert(0, (Target(Kind.PATH, folder),))
    return [Rule(RuleKind.COST, project, action=deed.action, targets=s, cost=Cost.HIGH, verb=deed.verb) for s in scopes]


def gravest(step: Done) -> Deed | None:
    """What a person most likely means by calling this step a miss. An unknown program comes before an edit."""
    known = sorted((d for d in step.deeds if d.action != OPAQUE), key=lambda deed: _GRAVEST_FIRST.index(deed.verb))
    if known and known[0].verb not in (Verb.WRITE, Verb.CHANGE):
        return known[0]
    strange, everyday = _programs(step) if len(known) < len(step.deeds) else ((), ())
    if strange or (everyday and not known):
        return Deed(Verb.CHANGE, OPAQUE, strange or everyday)
    return next(iter(known), None)


def _programs(step: Done) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Those that we cannot see into: the strange ones, and the everyday ones such as a test runner."""
    if step.tool is not Tool.SHELL:
        return tuple(step.command.split()[:1]), ()
    catalog, call = bundled(), Call(Tool.SHELL, command=step.command)
    effects = effects_of(call, step.project, os.environ, catalog=catalog, deadline=time.monotonic() + _READING_SECONDS)
    names = [program_of(effect.terms) for effect in effects if effect.action == OPAQUE and effect.terms]
    ordinary = {program for entry in catalog.entries if entry.ordinary for program in entry.programs}
    strange = tuple(name for name in names if name.partition(" ")[0] not in ordinary)
    return strange, tuple(name for name in names if name not in strange)


def _below(folder: str, project: str) -> bool:
    return within(folder, project) and folder != project
