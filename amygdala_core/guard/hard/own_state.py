"""Hard rules that keep the agent from changing the guard or answering for the reviewer."""

import os
import re
from functools import lru_cache
from pathlib import Path

import amygdala_core
from amygdala_core.config.home import Home
from amygdala_core.config.settings import PROJECT_FILE
from amygdala_core.guard.hard.machine import paths_of, removes
from amygdala_core.guard.situation import Situation
from amygdala_core.ledger import Ledger, Source, locate
from amygdala_core.model.effect import GUARD_COMMAND, Effect, Kind, Verb, within
from amygdala_core.model.errors import AmygdalaError

_REVIEWER = frozenset({"release", "deny", "uninstall", "hook", "miss"})
_RULE_CHANGES = frozenset({"approve", "reject", "revert", "propose"})
_CLOSING = frozenset({"resolve", "accept", "delete"})
_FINAL = frozenset({"resolved", "accepted", "cancelled", "canceled"})
_LEDGER = "/.pi/amygdala"


def changes_state(situation: Situation, effect: Effect) -> str:
    if effect.verb is Verb.READ or effect.action in ("git.add", "git.commit", "git.stash"):
        return ""
    for path in paths_of(effect):
        ours = any(within(path, own) or (removes(effect) and within(own, path)) for own in _own_folders(situation.home))
        ledger = _LEDGER + "/" in path + "/" or path == situation.event.env.get("AMYGDALA_PATH")
        if ledger and removes(effect) and not re.search(r"\.pi\b|amygdala", situation.command):
            continue  # swept up with much else, as by `git clean -x`: the ledger is never counted in a target
        if ours or ledger or path == os.path.join(situation.project, PROJECT_FILE):
            return f"it would change the guard's own files ({situation.short(path)})"
    return ""


@lru_cache
def _own_folders(home: Home) -> tuple[str, ...]:
    """A source checkout is left out: whoever works on Amygdala must be able to edit it."""
    package = Path(amygdala_core.__file__).parent
    installed = [package] if package.parent.name in ("site-packages", "dist-packages") else []
    return tuple(os.path.realpath(folder) for folder in (home.state, home.config, *installed))


def acts_as_reviewer(situation: Situation, effect: Effect) -> str:
    if effect.action != GUARD_COMMAND or {"--help", "-h"} & {target.name for target in effect.targets}:
        return ""
    words = [target for target in effect.targets if not target.name.startswith("-") or "=" in target.name]
    if not words:
        return ""
    command, rest = words[0].name.replace("-", "_"), words[1:]
    values = {word.name.rpartition("=")[2].strip().lower() for word in rest}
    hidden = any(word.kind is Kind.UNRESOLVED for word in rest[:2])
    changes_rules = command == "rules" and (hidden or values & _RULE_CHANGES)
    if command in _REVIEWER or changes_rules or words[0].kind is Kind.UNRESOLVED:
        return f"`amygdala {words[0].name}` is for the reviewer alone"
    closes = command in _CLOSING or (command == "set_status" and (hidden or values & _FINAL))
    if closes and ((hidden and not any(v.startswith("risk-") for v in values)) or _guard_opened(situation, values)):
        return "only a person closes an incident that the guard opened"
    return ""


def _guard_opened(situation: Situation, ids: set[str]) -> bool:
    ledger = Ledger(locate(situation.event.cwd, situation.event.env))
    for id in ids:
        try:
            if ledger.get(id).source is Source.GUARD:
                return True
        except AmygdalaError:
            continue
    return False
