"""Hard rules that keep the agent from changing the guard or answering for the reviewer."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from amygdala_core.config.home import TEAM_URL, Home
from amygdala_core.config.settings import PROJECT_FILE
from amygdala_core.guard.checks.hard.machine import removes
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.ledger import Ledger, Source, locate
from amygdala_core.ledger.guarded import forbidden
from amygdala_core.model.effect import GUARD_COMMAND, Effect, Kind, Target, Verb, within
from amygdala_core.model.errors import AmygdalaError

_REVIEWER = frozenset({"release", "deny", "uninstall", "hook", "miss", "reread"})
_RULE_CHANGES = frozenset({"approve", "reject", "revert", "drop", "propose"})
_BARE = {
    "assess": ("description",),
    "set_status": ("id", "status"),
    **dict.fromkeys(("update", "resolve", "accept", "delete"), ("id",)),
}
_WORST = {"status": "resolved", "severity": "low"}  # what a value that we cannot see is taken for
_NAMED = re.compile(r"(?:--)?([A-Za-z][\w-]*)=(.*)|--?([A-Za-z][\w-]*)", re.DOTALL)
_LEDGER = "/.pi/amygdala"


def changes_state(scene: Scene, effect: Effect) -> str:
    if effect.verb is Verb.READ or effect.action in ("git.add", "git.commit", "git.stash"):
        return ""
    for path in effect.paths:
        ours = any(within(path, own) or (removes(effect) and within(own, path)) for own in _own_folders(scene.home))
        ledger = _LEDGER + "/" in path + "/" or path == scene.event.env.get("AMYGDALA_PATH")
        if ledger and removes(effect) and not re.search(r"\.pi\b|amygdala", scene.command):
            continue  # swept up with much else, as by `git clean -x`: the ledger is never counted in a target
        if ours or ledger or path == os.path.join(scene.project, PROJECT_FILE):
            return f"it would change the guard's own files ({scene.short(path)})"
    return ""


def reads_team_url(scene: Scene) -> str:
    """On a reviewer's machine, that URL can release any hold."""
    for effect in scene.effects:
        for path in effect.paths:
            if path.endswith(TEAM_URL) and os.path.dirname(path) in _own_folders(scene.home):
                return "it would read this machine's login to its team"
    return ""


@lru_cache
def _own_folders(home: Home) -> tuple[str, ...]:
    """A source checkout is left out: whoever works on Amygdala must be able to edit it."""
    package = Path(__file__).parents[3]
    installed = [package] if package.parent.name in ("site-packages", "dist-packages") else []
    return tuple(os.path.realpath(folder) for folder in (home.state, home.config, *installed))


def acts_as_reviewer(scene: Scene, effect: Effect) -> str:
    if effect.action != GUARD_COMMAND or {"--help", "-h"} & {target.name for target in effect.targets}:
        return ""
    words = [target for target in effect.targets if target.name not in ("--json", "--")]
    if not words:
        chosen = "AMYGDALA_TEAM=" in scene.command
        return "the app takes decisions from its team, so only the reviewer may choose one" if chosen else ""
    command, rest = words[0].name.replace("-", "_"), words[1:]
    if command == "team" and rest and rest[0].name != "status":
        return "`amygdala team` is for the reviewer alone, except for `amygdala team status`"
    changes_rules = command == "rules" and any(word.name in _RULE_CHANGES or _hidden(word) for word in rest[:1])
    examines = command == "judge" and bool(rest)
    repairs = command == "doctor" and any(target.name == "--repair" for target in effect.targets)
    writes_settings = command == "init" and bool(rest)  # with no option and no terminal, it only proposes
    if (
        command in _REVIEWER
        or writes_settings
        or changes_rules
        or repairs
        or examines
        or words[0].kind is Kind.UNRESOLVED
    ):
        return f"`amygdala {words[0].name}` is for the reviewer alone"
    if command == "undo" and _takes_back_any_turn(rest, str(scene.conversation.id)):
        return (
            "`amygdala undo --turn` could take back another conversation's work, which is for the reviewer alone "
            f"(for a turn of your own, add `--conversation {scene.conversation.id}`)"
        )
    if command not in _BARE:
        return ""
    ledger = Ledger(locate(scene.event.cwd, scene.event.env))
    given = _arguments(rest, _BARE[command])
    arguments = {name: _WORST.get(name, word.name) if _hidden(word) else word.name for name, word in given.items()}
    if "id" in given and _hidden(given["id"]):
        why = next(filter(None, (forbidden(ledger, command, arguments | {"id": id}) for id in _guards(ledger))), "")
        return why and f"{why}, and `{given['id'].name}` could be one; spell the id out"
    return forbidden(ledger, command, arguments)


def _takes_back_any_turn(words: Sequence[Target], own: str) -> bool:
    """With no conversation named it takes the latest, whoever's that is by then."""
    parts = [part for word in words for part in word.name.split("=", 1)]
    named = {value for option, value in pairwise(parts) if option == "--conversation"}
    return "--turn" in parts and "--dry-run" not in parts and named != {own}


def _hidden(word: Target) -> bool:
    return word.kind is Kind.UNRESOLVED or "$" in word.name or "`" in word.name


def _arguments(words: Sequence[Target], bare: Sequence[str]) -> dict[str, Target]:
    """As the command line reads them: `key=value`, `--key value`, and bare words for the names that are left."""
    given, loose, rest = {}, [], iter(words)
    for word in rest:
        if named := _NAMED.fullmatch(word.name):
            value = next(rest, word) if named[2] is None else replace(word, name=named[2])
            given[(named[1] or named[3]).lower().replace("-", "_")] = value
        else:
            loose.append(word)
    return given | dict(zip([name for name in bare if name not in given], loose, strict=False))


def _guards(ledger: Ledger) -> list[str]:
    """The guard's unresolved incidents."""
    try:
        return [incident.id for incident in ledger.list(source_filter=Source.GUARD, limit=0) if not incident.final]
    except AmygdalaError:
        return []
