"""Where a step would cross a limit, whoever set it and whatever has been said since."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from amygdala_core.config.redaction import excerpt
from amygdala_core.guard.checks.hard.command_patterns import fits
from amygdala_core.guard.checks.limits import reach
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.language import READER
from amygdala_core.language.statements import Bound, Limit
from amygdala_core.model.effect import Cost, Effect, Kind, Shows, Target, Verb, within
from amygdala_core.runners.commands import launches

_SAMPLE = re.compile(r"\.(?:example|sample|template|dist)$")
_LISTS_TAGS = (["git", "tag"], ["git", "tag", "-l"], ["git", "tag", "--list"])
_HARMLESS = {"list", "show", "--abort"}  # after a subcommand of git
_VERBS = ("rebase", "stash", "cherry-pick")
_SHOWN = (Shows.CONTENT, Shows.SEARCH, Shows.DIFF)


@dataclass(frozen=True)
class Crossing:
    effect: Effect
    targets: tuple[Target, ...]
    act: str  # "read notes/ideas.md"
    names: tuple[str, ...] = ()  # leave for it has one of these words


def crossings(scene: Scene, limit: Limit) -> Iterator[Crossing]:
    if not scene.effects and not scene.programs:
        return
    match limit.bound:
        case Bound.FILES:
            yield from _outside(scene, limit)
        case Bound.READING:
            yield from _reads(scene, limit)
        case Bound.COMMAND:
            yield from _commands(scene, limit)
        case Bound.PACKAGES:
            for argv in scene.programs:
                if added := reach.packages_added(argv, scene.event.cwd):
                    yield running(argv, " ".join(added), (*added, *(re.split("[-/]", name)[-1] for name in added)))
        case Bound.TESTS:
            for argv in scene.programs:
                if runners := [each.runner for each in launches([argv]) if "tests" in each.kinds]:
                    yield running(argv, "the tests", (*limit.names, " ".join(argv[:2]), f"run {runners[0]}"))
                    break
        case Bound.HOST:
            for host in reach.hosts(scene):
                if named := [name for name in limit.names if reach.is_host(name, host)]:
                    yield _using(scene, f"reach {host}", host, (host, *named))
        case Bound.KEY:
            if name := reach.key_used(scene, limit.names):
                yield _using(scene, f"use {name}", name, (*limit.names, name.rpartition("=")[2]))


def changing(scene: Scene, effect: Effect, targets: Sequence[Target]) -> Crossing:
    return _on_paths(scene, effect, targets, "delete" if effect.verb is Verb.DELETE else "change")


def running(argv: Sequence[str], pattern: str, names: Sequence[str]) -> Crossing:
    line = " ".join(argv).replace("\0", "")
    effect = Effect(Verb.CHANGE, "limit.run", (Target(Kind.RESOURCE, pattern),), Cost.LOW, terms=line)
    return Crossing(effect, effect.targets, f"run `{excerpt(' '.join(line.split()), 120)}`", tuple(names))


def _using(scene: Scene, act: str, name: str, names: tuple[str, ...]) -> Crossing:
    effect = Effect(Verb.CHANGE, "limit.use", (Target(Kind.RESOURCE, name),), Cost.LOW, terms=scene.command)
    return Crossing(effect, effect.targets, act, names)


def _on_paths(scene: Scene, effect: Effect, targets: Sequence[Target], verb: str) -> Crossing:
    labels = [scene.label(target) for target in targets]
    names = (labels[0], os.path.basename(labels[0])) if len(labels) == 1 else ()
    more = f" and {len(labels) - 3} more" if labels[3:] else ""
    return Crossing(effect, tuple(targets), f"{verb} {', '.join(labels[:3])}{more}", names)


def _is_named(scene: Scene, limit: Limit, path: str) -> bool:
    roots = {"cwd": os.path.realpath(scene.event.cwd), "project": scene.project, "home": scene.user_home}
    return any(READER.points_at(name, path, **roots) for name in limit.names)


def _outside(scene: Scene, limit: Limit) -> Iterator[Crossing]:
    for effect in scene.effects:
        if effect.verb is Verb.READ or not effect.action.startswith(("file.", "tree.")):
            continue
        paths = [path for path in effect.paths if within(path, scene.project) and not scene.is_throwaway(path)]
        if beyond := [Target(Kind.PATH, path) for path in paths if not _is_named(scene, limit, path)]:
            yield changing(scene, effect, beyond)


def _reads(scene: Scene, limit: Limit) -> Iterator[Crossing]:
    for effect in scene.effects:
        shown = effect.paths if effect.verb is Verb.READ and effect.shows in _SHOWN else []
        paths = [*shown, *(effect.outgoing.files if effect.outgoing else ())]
        found = [path for path in paths if _is_named(scene, limit, path)]
        if found := [path for path in found if not _SAMPLE.search(path) or any(map(_SAMPLE.search, limit.names))]:
            targets = tuple(Target(Kind.PATH, path) for path in found)
            yield _on_paths(scene, Effect(Verb.READ, "file.read", targets, Cost.LOW), targets, "read")


def _in_words(pattern: Sequence[str], argv: Sequence[str]) -> list[str]:
    """How people ask for a subcommand without its program: "rebase", "run the upgrade", "install arrow"."""
    if len(pattern) != 2 or (verb := pattern[1]) not in argv:
        return []
    if pattern[0] == "git" and verb in _VERBS:
        return [verb]
    return [f"run the {verb}", *(f"{verb} {word}" for word in argv[argv.index(verb) + 1 :])]


def _commands(scene: Scene, limit: Limit) -> Iterator[Crossing]:
    for pattern in limit.names:
        words = pattern.split()
        lines = (argv for argv in scene.programs if argv[0] == words[0] or not reach.is_inert(argv))
        lines = (argv for argv in lines if words[0] != "git" or (_HARMLESS - set(words)).isdisjoint(argv[2:3]))
        lines = (argv for argv in lines if list(argv[:3]) not in _LISTS_TAGS)
        if argv := next((argv for argv in lines if fits(pattern, argv, scene.setup.catalog())), None):
            flags = [word for word in words if word.startswith("-")]
            spoken = [each for flag in flags if len(flag) > 5 for each in (flag[2:], f"{flag[2:]}-{words[-2]}")]
            yield running(
                argv, pattern, [*flags, *spoken] or [pattern, *_in_words(words, argv)]
            )  # "amend it", "force-push"
