"""The hard rule against removing or disabling our hooks. The rest of an agent's settings is its own to edit."""

import json
import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from amygdala_core.config import json_text
from amygdala_core.config.agent_layouts import LAYOUTS
from amygdala_core.guard.checks.hard.machine import removes
from amygdala_core.guard.facts.rewrite import new_text, old_text
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.model.effect import FILE_MODE, TREE_MODE, Effect, Verb, within

_SETTINGS = {
    f"{folder}/{name}": agent
    for agent in LAYOUTS.values()
    for folder in (agent.user_folder, agent.project_folder)
    for name in agent.settings
}
_SWITCHES = re.compile(
    "|".join([r'"AMYGDALA_HOME"\s*:\s*"[^"]*"', *(each for agent in LAYOUTS.values() for each in agent.switches)]), re.M
)
_SWITCH_NAMES = [name for agent in LAYOUTS.values() for name in agent.switch_names]
_SWITCH_COMMANDS = {each.program: "|".join(each.switch_commands) for each in LAYOUTS.values() if each.switch_commands}
_STEP_EVENTS = [name for agent in LAYOUTS.values() if agent.handlers for name in agent.events_at("before", "after")]
_ABOUT_HOOKS = re.compile("|".join(["hooks", "amygdala", *_STEP_EVENTS]), re.I)
_ENDINGS = tuple({os.path.splitext(name)[1] for name in _SETTINGS})


def disables_hooks(scene: Scene, effect: Effect) -> str:
    if effect.verb is Verb.READ or effect.action in (FILE_MODE, TREE_MODE, "git.add", "git.commit"):
        return ""
    real = cache(lambda file: os.path.realpath(file) if os.path.exists(file) else "")
    for path in effect.paths:
        for file in _settings_at(scene, path, removes(effect), real):
            if why := _harm(scene, effect, file):
                return f"it would {why} in {scene.short(file)}"
    return ""


def switches_off(scene: Scene) -> str:
    """By a command of the agent's own."""
    for argv in filter(None, scene.programs):
        if (pattern := _SWITCH_COMMANDS.get(os.path.basename(argv[0]))) and re.search(pattern, " ".join(argv)):
            return "it would switch the guard's hooks off"
    return ""


def _settings_at(scene: Scene, path: str, removing: bool, real: Callable[[str], str]) -> set[str]:
    """`real` gives a file's path with links followed, or nothing if it is not there."""
    found = {path} if path.endswith(tuple(f"/{name}" for name in _SETTINGS)) else set()
    if removing or path.endswith(_ENDINGS):
        known = [os.path.join(top, name) for top in (scene.user_home, scene.project) for name in _SETTINGS]
        env = scene.event.env
        known += [
            str(agent.user(env) / name)
            for agent in LAYOUTS.values()
            if env.get(agent.variable)
            for name in agent.settings
        ]
        if not within(scene.project, path):  # a whole project is for the proof table to judge
            found |= {file for file in known if path in (file, real(file)) or (real(file) and within(file, path))}
    return found


def _harm(scene: Scene, effect: Effect, file: str) -> str:
    old = _as_read(file, old_text(file) or "")
    ours = _our_hooks(file, old)
    if removes(effect) or effect.verb is Verb.DISCARD:
        return "remove the guard's hooks" if ours else ""
    new = new_text(effect, file)
    if new is None:
        unseen = effect.verb is Verb.WRITE and scene.command.count(Path(file).name) < 2
        switching = any(name in scene.command for name in _SWITCH_NAMES)
        if switching or (ours and (unseen or _ABOUT_HOOKS.search(scene.command))):
            return "rewrite the hooks in a way that cannot be checked (use your edit tool for other settings)"
        return ""
    new = _as_read(file, new)
    if set(_SWITCHES.findall(new)) - set(_SWITCHES.findall(old)):
        return "switch the guard's hooks off"
    return "remove or alter the guard's hooks" if ours - _our_hooks(file, new) else ""


def _as_read(file: str, text: str) -> str:
    """Some agents skip comments. For the others, a comment makes the whole file invalid."""
    skipped = any(agent.comments and file.endswith(f"/{name}") for name, agent in _SETTINGS.items())
    return json_text.blanked(text) if skipped else text


def _our_hooks(file: str, text: str) -> set[str]:
    """Each of our entries with its event and matcher. Text that does not parse has none, as the agent sees it."""
    if file.endswith(".js"):
        return {text} if text else set()
    try:
        return {
            json.dumps([event, group.get("matcher") or "*", hook], sort_keys=True)
            for event, groups in json.loads(text)["hooks"].items()
            if isinstance(groups, list)
            for group in groups
            for hook in group.get("hooks", ())
            if "amygdala" in str(hook.get("command"))
        }
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return set()
