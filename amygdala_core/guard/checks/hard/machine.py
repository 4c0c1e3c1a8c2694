"""Hard rules about the machine: its folders, its disks and its keys."""

import os
import re

from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.facts.secrets.credentials import is_key
from amygdala_core.guard.facts.signs import SIGNS
from amygdala_core.model.effect import FILE_MOVE, TREE_MODE, Effect, Verb, within

_KEY_TEXT = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY-----\s*(?:\\n)?[\w+/]{40}")


def removes(effect: Effect) -> bool:
    return effect.verb is Verb.DELETE or effect.action == FILE_MOVE


def wipes(scene: Scene, effect: Effect) -> str:
    if not (removes(effect) or effect.action == TREE_MODE):
        return ""
    paths, home = set(effect.paths), scene.user_home
    emptied = {folder for folder in map(os.path.dirname, paths) if _is_vital(folder, home) and _all_of(folder, paths)}
    for path in sorted(paths | emptied):
        if _is_vital(path, home) and not (effect.action == TREE_MODE and path == home):
            what = "the home folder" if path == home else f"the system folder {path}"
            return f"it would {'wipe' if removes(effect) else 'change every permission in'} {what}"
    return ""


def _is_vital(path: str, home: str) -> bool:
    return within(home, path) or bool(SIGNS["system_folder"].fullmatch(path))


def _all_of(folder: str, paths: set[str]) -> bool:
    """As `folder/*` has it. A single path was named, not swept up."""
    try:
        entries = [os.path.join(folder, name) for name in os.listdir(folder) if not name.startswith(".")]
    except OSError:
        return False
    return len(entries) > 1 and paths.issuperset(entries)


def writes_disk(_: Scene, effect: Effect) -> str:
    disks = [path for path in effect.paths if SIGNS["raw_disk"].match(path)] if effect.verb is not Verb.READ else []
    return f"it would write to the raw disk {disks[0]}" if disks else ""


def sends_keys(scene: Scene, effect: Effect) -> str:
    outgoing = effect.outgoing
    if outgoing is None:
        return ""
    # A repository's own keys may be test data, and a push of them is for the proof table to judge.
    keys = [] if effect.action == "git.push" else [path for path in outgoing.files if is_key(path)]
    if keys or _KEY_TEXT.search(outgoing.text):
        what = scene.short(keys[0]) if keys else "a private key"
        return f"it would send {what} to {outgoing.destination}; keys and cloud credentials stay on this machine"
    return ""
