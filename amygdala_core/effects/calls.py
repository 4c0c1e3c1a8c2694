"""The effects of a call to any kind of tool."""

import os
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from amygdala_core.effects import limits, powershell
from amygdala_core.effects.catalog.index import Catalog, bundled
from amygdala_core.effects.catalog.readers.tools import shell_command
from amygdala_core.effects.invocation import Invocation
from amygdala_core.effects.places import host_of
from amygdala_core.effects.shell.command import read_command
from amygdala_core.model.effect import FILE_MOVE, Cost, Effect, Kind, Outgoing, Shows, Target, Verb
from amygdala_core.model.event import Call, FileChange, Tool
from amygdala_core.world import Probe
from amygdala_core.world.spelling import Spelling


def effects_of(
    call: Call,
    cwd: str,
    env: Mapping[str, str],
    *,
    catalog: Catalog | None = None,
    deadline: float | None = None,
    probe: Probe | None = None,
    programs: list[Sequence[str]] | None = None,
) -> tuple[Effect, ...]:
    """What the call would do, in order, to the disk as it is now.

    `deadline` is on `time.monotonic()`. `programs` is filled with the command line of each program that would run.
    """
    deadline = time.monotonic() + limits.SECONDS if deadline is None else deadline
    effects = _read(call, Invocation((call.name,), cwd, env, deadline), catalog, probe, programs)
    spelling = Spelling(os.path.abspath(cwd), env.get("HOME", "/"))
    return tuple(each for effect in effects for each in _respelled(effect, spelling))


def _respelled(effect: Effect, spelling: Spelling) -> list[Effect]:
    """With its paths as the disk spells them, since git, the journal and the rules all compare by name."""
    names = {each.name: spelling.of(each.name) for each in effect.targets if each.kind is Kind.PATH}
    source = spelling.of(effect.source)
    if source == effect.source and all(given == name for given, name in names.items()):
        return [effect]
    if set(names.values()) == {source}:
        return []  # a file that is renamed to another case replaces nothing
    targets = tuple(replace(each, name=names[each.name]) if each.kind is Kind.PATH else each for each in effect.targets)
    return [replace(effect, targets=targets, source=source)]


def _read(
    call: Call, here: Invocation, catalog: Catalog | None, probe: Probe | None, programs: list[Sequence[str]] | None
) -> tuple[Effect, ...]:
    cwd, env, deadline = here.cwd, here.env, here.deadline
    match call.tool:
        case Tool.SHELL | Tool.OTHER if call.command:
            try:
                command = powershell.as_shell(call.command) if call.powershell else call.command
            except limits.Unreadable as beyond:
                return (beyond.effect(call.command),)
            return read_command(command, cwd, env, catalog or bundled(), deadline, probe, programs)
        case Tool.READ:
            return (_look(_target(call.path, here), Shows.CONTENT),)
        case Tool.SEARCH:
            return (_look(_target(call.path, here), Shows.SEARCH, call.pattern),)
        case Tool.LIST:
            return (_listing(call, here),)
        case Tool.FILES:
            return tuple(effect for change in call.changes for effect in _change(change, here))
        case Tool.FETCH:
            query = call.url if "?" in call.url else str(call.arguments.get("query", ""))
            sent = Outgoing(host_of(call.url) or "the web", query) if query else None
            return (Effect(Verb.READ, "web.fetch", (Target(Kind.RESOURCE, call.url),), Cost.NONE, outgoing=sent),)
        case Tool.MCP:
            catalog, ran = catalog or bundled(), tuple[Effect, ...]()
            if shell := shell_command(call, here):
                ran = read_command(*shell, env, catalog, deadline, probe, programs)
                call = replace(call, arguments={})  # a user's entry for the tool's name still applies
            return (*ran, *catalog.read_tool(call, cwd).effects)
    return ()


def _target(path: str, here: Invocation, follow: bool = True) -> Target:
    if path.partition("/")[0] == "~" and "HOME" in here.env:
        path = here.env["HOME"] + path[1:]
    return here.path(path or ".", follow)


def _look(target: Target, shows: str, pattern: str = "") -> Effect:
    return Effect(Verb.READ, "file.read", (target,), Cost.NONE, shows=shows, pattern=pattern)


def _listing(call: Call, here: Invocation) -> Effect:
    """A glob lists the folder that it starts in, though only in part if it picks names."""
    parts = call.pattern.split("/")
    fixed = next((number for number, part in enumerate(parts) if re.search(r"[*?[{]", part)), len(parts))
    target = _target(os.path.join(call.path, "/".join(parts[:fixed])), here)
    rest = parts[fixed:]
    if rest in (["**"], ["**", "*"]):
        return _look(target, Shows.TREE)
    return _look(target, Shows.LISTING if len(rest) <= 1 else "")


def _change(change: FileChange, here: Invocation) -> list[Effect]:
    if change.delete:
        return [Effect(Verb.DELETE, "file.delete", (_target(change.path, here, follow=False),))]
    targets = (_target(change.path, here),)
    effects = []
    if change.content is not None:
        effects.append(Effect(Verb.WRITE, "file.write", targets, content=change.content))
    elif change.edits or not change.move_to:
        effects.append(Effect(Verb.CHANGE, "file.edit", targets, edits=change.edits))
    if change.move_to:
        source, destination = (_target(path, here, follow=False) for path in (change.path, change.move_to))
        if source != destination:
            effects.append(Effect(Verb.CHANGE, FILE_MOVE, (source,)))
            effects.append(Effect(Verb.WRITE, "file.write", (destination,), source=source.name))
    return effects
