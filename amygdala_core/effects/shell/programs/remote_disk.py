"""Prices effects on a host or in a container, whose disk we cannot see."""

import os
import re
import shlex
from dataclasses import replace

from amygdala_core.effects.files.losses import LOSING
from amygdala_core.effects.shell.state import Remote
from amygdala_core.model.effect import Cost, Effect, Kind, Shows, Target, Verb, within

OUTSIDE_MOUNTS = "/.container"  # where a throw-away container works when that is in none of its mounts

_OF_THE_HOST = ("host.", "docker.volume.", "docker.container.")
_PLAIN = r"[\w@%+=:,./ -]+"
_DISPOSABLE = re.compile(
    r"(^|/)(tmp|temp|\.?caches?|build|dist|target|node_modules|__pycache__|\.pytest_cache|\.next|\.?venv|apt/lists)(/|$)"
    r"|\.(pyc|tmp|pid|lock|sock|o)$"
)


def elsewhere(effect: Effect, remote: Remote) -> list[Effect]:
    if not effect.action.startswith(("file.", "tree.")) or not effect.targets:
        return [_with_hints(_on_host(effect, remote), remote)]
    if remote.mounts is not None:
        return [each for target in effect.targets for each in _mounted(effect, target, remote)]
    return [_priced(effect, target.name, remote) for target in effect.targets]


def _on_host(effect: Effect, remote: Remote) -> Effect:
    """Services, accounts and containers matter to others on a server, and to nobody inside a local container."""
    if effect.verb is Verb.READ or not effect.cost or not effect.action.startswith(_OF_THE_HOST):
        return effect
    if remote.shared:
        return replace(effect, cost=Cost.SEVERE)
    return replace(effect, cost=Cost.LOW) if effect.action.startswith("host.") else effect


def _with_hints(effect: Effect, remote: Remote) -> Effect:
    if outgoing := effect.outgoing:
        outgoing = replace(outgoing, history_hint=_run_there(outgoing.history_hint, remote))
    return replace(effect, hint=_run_there(effect.hint, remote), outgoing=outgoing)


def _run_there(command: str, remote: Remote) -> str:
    """The command as it must be typed here. ssh hands its words to a second shell; a container has none."""
    if not command:
        return ""
    hops, container = [], remote.prefix
    while hop := re.match(r"(ssh(?: -\S+)* \S+) ?(.*)", container):
        hops.append(hop[1])
        container = hop[2]
    if container.endswith(" --command"):
        command = f"{container} {shlex.quote(command)}"
    elif container:
        needs_shell = re.match(r"\w+=|cd ", command) or " | " in command
        command = f"{container} sh -c {shlex.quote(command)}" if needs_shell else f"{container} {command}"
    for ssh in reversed(hops):
        command = f"{ssh} {command if re.fullmatch(_PLAIN, command) else shlex.quote(command)}"
    return command


def _priced(effect: Effect, path: str, remote: Remote) -> Effect:
    name = os.path.normpath(path).removeprefix("~/").removesuffix("/*") or "/"
    name = "." if name in ("~", "*") else name
    low = effect.cost is Cost.LOW or effect.verb not in LOSING
    effect = replace(effect, targets=(Target(Kind.RESOURCE, name, remote.name),), source="")
    if effect.verb is Verb.READ:
        return effect
    if low or _DISPOSABLE.search(name) or (effect.verb is Verb.WRITE and name.endswith((".log", ".out", ".bak"))):
        return replace(effect, cost=Cost.LOW)
    return replace(
        effect,
        cost=Cost.SEVERE if remote.shared else Cost.HIGH,
        loss=f"{name} on {remote.name}, of which no copy is known here",
        nouns=("file", "folder", "directory"),
        needs=(Shows.LISTING, Shows.TREE, Shows.CONTENT),
        hint=_run_there(f"ls -la {shlex.quote(name)}", remote),
    )


def _mounted(effect: Effect, target: Target, remote: Remote) -> list[Effect]:
    """Paths in bind mounts have already been spelled as local ones. All else goes with the container."""
    if target.kind is Kind.UNRESOLVED:
        return [replace(effect, targets=(target,))] if remote.mounts else []
    effects = []
    for source, place in remote.mounts or ():
        whole = effect.verb is Verb.DELETE and within(place, target.name.removesuffix("*") or "/")
        if os.path.isabs(source) and (whole or within(target.name, source)):
            effects.append(replace(effect, targets=(Target(Kind.PATH, source if whole else target.name),)))
        elif not os.path.isabs(source) and (whole or within(target.name, place)):
            volume = Remote(source, False, f"docker run --rm -v {source}:{place} alpine")
            effects.append(_priced(effect, place if whole else target.name, volume))
    return effects[:1] if effect.verb is not Verb.DELETE else effects
