"""The settings under which Claude Code runs no hooks, and says nothing of it."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from amygdala_core.agents.adapter import Obstacle
from amygdala_core.agents.claude_code.tools import LAYOUT
from amygdala_core.agents.payload import Payload, record
from amygdala_core.agents.settings_files import project_root
from amygdala_core.config.text_files import decode, fault

MANAGED = Path("/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code")
BARE = "`claude --bare` and `claude --safe-mode` run no hooks."


def obstacles(env: Mapping[str, str], project: Path | None, cwd: Path, managed: Path = MANAGED) -> Iterator[Obstacle]:
    policies = [managed / "managed-settings.json", *sorted(managed.glob("managed-settings.d/*.json"))]
    root = project or project_root(cwd)
    local = [folder / LAYOUT.project_folder / name for folder in (root, cwd) for name in LAYOUT.settings]
    for path in dict.fromkeys([*policies, LAYOUT.user(env) / "settings.json", *local]):
        try:
            values = _read(path)
        except (OSError, ValueError, RecursionError) as error:
            yield Obstacle(
                f"{path} is invalid ({fault(error)}), so `claude -p` ignores it.", "Mend or remove that file."
            )
            continue
        who = "Ask your administrator to remove" if path in policies else "Remove"
        if values.get("disableAllHooks") is True:
            yield Obstacle(f'"disableAllHooks" in {path} turns off every hook.', f"{who} that setting.")
        if values.get("allowManagedHooksOnly") is True and path in policies:
            yield Obstacle(f'"allowManagedHooksOnly" in {path} turns off your own hooks.', f"{who} that setting.")
        locked = values.get("strictPluginOnlyCustomization")
        if path in policies and (locked is True or (isinstance(locked, list) and "hooks" in locked)):
            cause = f'"strictPluginOnlyCustomization" in {path} turns off your own hooks.'
            yield Obstacle(cause, "Ask your administrator to leave hooks out of that setting.")
    for name, flag in ("CLAUDE_CODE_SIMPLE", "--bare"), ("CLAUDE_CODE_SAFE_MODE", "--safe-mode"):
        if env.get(name, "").strip().lower() in ("1", "true", "yes", "on"):
            yield Obstacle(f"{name} is set, which like `{flag}` skips hooks.", f"Unset it, and omit `{flag}`.")
    if _untrusted(env, cwd):
        yield Obstacle(
            f"{cwd} is not a trusted folder, and outside `claude -p` hooks wait for that.",
            "Start `claude` there and trust the folder.",
        )


def _untrusted(env: Mapping[str, str], cwd: Path) -> bool:
    """False if Claude Code has kept no record of folders, since then nothing can be told."""
    folder = LAYOUT.user(env) if env.get(LAYOUT.variable) else Path.home()
    with suppress(OSError, ValueError, RecursionError):
        projects = record(_read(folder / ".claude.json").get("projects"))
        known = (record(projects.get(str(each))) for each in (cwd, *cwd.parents))
        return bool(projects) and not any(each.get("hasTrustDialogAccepted") is True for each in known)
    return False


def _read(path: Path) -> Payload:
    try:
        values = json.loads(decode(path.read_bytes()).strip() or "{}")
    except (FileNotFoundError, NotADirectoryError):
        return {}
    if not isinstance(values, dict):
        raise ValueError("not a JSON object")
    return values
