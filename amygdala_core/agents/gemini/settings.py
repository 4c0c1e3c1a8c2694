"""Where Gemini keeps its settings, and what in them keeps hooks from running."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from amygdala_core.agents.adapter import Obstacle, Setup
from amygdala_core.agents.gemini.tools import LAYOUT
from amygdala_core.agents.hook_settings import HookSettings
from amygdala_core.agents.payload import Payload, record
from amygdala_core.config import json_text
from amygdala_core.config.text_files import fault
from amygdala_core.model.effect import within
from amygdala_core.model.errors import AmygdalaError

HOOK_NAME = LAYOUT.handlers["before"]["name"]
NOT_EVENTS = ("enabled", "disabled", "notifications")
_SYSTEM = Path("/Library/Application Support/GeminiCli" if sys.platform == "darwin" else "/etc/gemini-cli")


def obstacles(setup: Setup, cwd: Path) -> list[Obstacle]:
    env = setup.env
    system = Path(env.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or _SYSTEM / "settings.json")
    defaults = Path(env.get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or system.with_name("system-defaults.json"))
    user, local = (LAYOUT.folder(env, project) / LAYOUT.hook_file for project in (None, cwd))
    found = switched_off(setup, [defaults, user, local, system])
    found += _container(setup, [defaults, user, local, system])
    if cause := _distrust(setup, cwd, [defaults, user, system]):
        found.append(cause)
    if setup.project and os.path.realpath(setup.project) != os.path.realpath(cwd):
        cause_text = f"Gemini CLI reads a project's hooks only when it starts in {setup.project}."
        found.append(Obstacle(cause_text, "Start it there, or run `amygdala install gemini` for your user."))
    return found


def switched_off(setup: Setup, paths: Sequence[Path]) -> list[Obstacle]:
    """Of the files, a later one overrides an earlier one's switch, and their lists add up."""
    off, named = [], []
    for path in dict.fromkeys(paths):
        config = record(_values(path, setup).get("hooksConfig"))
        if "enabled" in config:
            cause = f'"hooksConfig.enabled" is false in {path}, so no hook runs.'
            off = [Obstacle(cause, "Remove that setting.")] if config["enabled"] is False else []
        if isinstance(disabled := config.get("disabled"), list) and HOOK_NAME in disabled:
            cause = f'"hooksConfig.disabled" in {path} turns off "{HOOK_NAME}".'
            named.append(Obstacle(cause, f"Run `/hooks enable {HOOK_NAME}` in Gemini CLI."))
    return off + named


def _container(setup: Setup, paths: Sequence[Path]) -> list[Obstacle]:
    """A container gets the user's settings without their hooks, and lacks the programs that a project's hooks name."""
    chosen, where = None, ""
    for path in paths:
        if (value := record(_values(path, setup).get("tools")).get("sandbox")) is not None:
            chosen = value.get("enabled") and value.get("command", True) if isinstance(value, dict) else value
            where = f'"tools.sandbox" in {path}'
    if value := setup.env.get("GEMINI_SANDBOX", "").strip():
        chosen, where = value, "GEMINI_SANDBOX"
    kind = str(chosen or False).lower()
    if kind in ("0", "false", "sandbox-exec") or (kind in ("1", "true") and sys.platform == "darwin"):
        return []
    cause = f"{where} starts Gemini CLI in a sandbox container, such as Docker's, where the hooks do not run."
    return [Obstacle(cause, "Turn that off and omit `--sandbox`, or install Amygdala and its hooks in the container.")]


def _distrust(setup: Setup, cwd: Path, paths: Sequence[Path]) -> Obstacle | None:
    """In a folder that is not trusted, even the user's own hooks are off."""
    env = setup.env
    for name, value in ("GEMINI_RESTRICTED_MODE", "true"), ("GEMINI_CLI_TRUST_WORKSPACE", "false"):
        if env.get(name) == value:
            return Obstacle(f"{name}={value} makes every folder untrusted, so no hook runs.", f"Unset {name}.")
    asks = True
    for path in paths:
        asks = record(record(_values(path, setup).get("security")).get("folderTrust")).get("enabled", asks)
    if not asks or env.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
        return None
    path = Path(env.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH") or LAYOUT.user(env) / "trustedFolders.json")
    try:
        if path.exists() and _trusted(record(json_text.loads(path.read_text(encoding="utf-8"))), cwd):
            return None
    except (OSError, ValueError, RecursionError) as error:
        return Obstacle(
            f"Gemini CLI cannot read {path} ({fault(error)}).", "Mend that file, and save it as plain UTF-8."
        )
    cure = "Start `gemini` there and trust the folder, or use its /permissions command."
    return Obstacle(f"Gemini CLI does not trust {cwd}, so no hook runs there.", cure)


def _trusted(rules: Payload, cwd: Path) -> bool:
    """The longest rule that covers the folder decides."""
    covering = [
        rule
        for rule, level in rules.items()
        if within(os.path.realpath(cwd), os.path.realpath(Path(rule).parent if level == "TRUST_PARENT" else rule))
    ]
    return bool(covering) and rules[max(covering, key=len)] in ("TRUST_FOLDER", "TRUST_PARENT")


def _values(path: Path, setup: Setup) -> Payload:
    """Gemini refuses to start on a file that it cannot parse, so that is no silent obstacle."""
    try:
        return record(HookSettings(path, setup.footprints, comments=True, switches=NOT_EVENTS).values)
    except AmygdalaError:
        return {}
