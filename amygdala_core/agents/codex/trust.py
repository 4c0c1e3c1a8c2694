"""Why Codex would skip our hooks. This only reads: trust is the user's to give, on Codex's own screen."""

import hashlib
import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from amygdala_core.agents.adapter import Obstacle, Setup
from amygdala_core.agents.codex.events import LAYOUT
from amygdala_core.agents.hook_settings import HookSettings
from amygdala_core.agents.payload import Payload, record
from amygdala_core.agents.settings_files import project_root
from amygdala_core.config.text_files import decode, fault
from amygdala_core.model.errors import AmygdalaError

_REVIEW = 'Start `codex` and trust them when it says "Hooks need review", or under /hooks.'


def obstacles(setup: Setup, cwd: Path) -> Iterator[Obstacle]:
    own = LAYOUT.user(setup.env) / "config.toml"
    root = project_root(cwd)
    layers: dict[Path, Payload] = {}
    for path in dict.fromkeys([own, *(folder / ".codex/config.toml" for folder in (root, cwd))]):
        text = ""
        try:
            text = decode(path.read_bytes()) if path.exists() else ""
            layers[path] = tomllib.loads(text)
        except (OSError, ValueError, RecursionError) as error:
            yield Obstacle(f"Codex cannot read {path} ({fault(error, text)}).", "Mend that file.")
            return
    for path, values in reversed(layers.items()):  # the nearest one that has the switch decides
        features = record(values.get("features"))
        if switch := next((name for name in ("hooks", "codex_hooks") if name in features), ""):
            if features[switch] is False:
                yield Obstacle(f'"features.{switch} = false" in {path} turns off every hook.', "Remove that setting.")
            break
    if setup.project and not _trusted(record(layers[own].get("projects")), setup.project, root):
        yield Obstacle(
            f"{setup.project} is not a trusted project, so Codex ignores its hooks.",
            "Start `codex` there and trust the folder.",
        )
    yield from _unreviewed(setup, record(record(layers[own].get("hooks")).get("state")))


def _trusted(projects: Payload, project: Path, root: Path) -> bool:
    folders = [project, root]
    with suppress(OSError, ValueError):  # a linked worktree shares the trust of its main one
        if link := re.match(r"gitdir: (.+)/\.git/worktrees/", (root / ".git").read_text()):
            folders.append(root / link[1])
    entries = (record(projects.get(str(each))) for folder in folders for each in (folder, folder.resolve()))
    return next((entry["trust_level"] for entry in entries if "trust_level" in entry), "") == "trusted"


def _unreviewed(setup: Setup, states: Payload) -> Iterator[Obstacle]:
    path = LAYOUT.folder(setup.env, setup.project) / LAYOUT.hook_file
    try:
        settings = HookSettings(path, setup.footprints)
    except AmygdalaError as error:
        yield Obstacle(f"{error}.", "Mend that file.")
        return
    off, new, changed = list[str](), list[str](), list[str]()
    for event, place, fingerprint in _reviewable(settings):
        state = record(states.get(f"{path}:{place}") or states.get(f"{path.parent.resolve() / path.name}:{place}"))
        if state.get("enabled") is False:
            off.append(event)
        elif state.get("trusted_hash") != fingerprint:
            (changed if "trusted_hash" in state else new).append(event)
    off, new, changed = (list(dict.fromkeys(events)) for events in (off, new, changed))  # Stop has two hooks
    if off:
        yield Obstacle(f"Amygdala's hooks for {', '.join(off)} are off in Codex.", "Switch them on under /hooks.")
    for events, why in (new, "have not been reviewed"), (changed, "have changed since their review"):
        if events:
            which = "" if len(events) == len(LAYOUT.events) else f" for {', '.join(events)}"
            yield Obstacle(f"Amygdala's hooks{which} {why}, and `codex exec` skips them without a word.", _REVIEW)


def _reviewable(settings: HookSettings) -> Iterator[tuple[str, str, str]]:
    """Each hook of ours: its event, and the place and the hash under which Codex records its review."""
    for event in LAYOUT.events:
        ours, label = settings.commands(event), re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()
        for number, group in enumerate(map(record, settings.values["hooks"][event] if ours else ())):
            handlers = group.get("hooks")
            for index, handler in enumerate(map(record, handlers if isinstance(handlers, list) else ())):
                if handler.get("command") in ours:
                    identity = {**group, "event_name": label, "hooks": [{"async": False, "timeout": 600, **handler}]}
                    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
                    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()
                    yield event, f"{label}:{number}:{index}", f"sha256:{digest}"
