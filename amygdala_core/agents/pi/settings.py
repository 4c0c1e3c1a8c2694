"""Where pi keeps things, and what in its settings stands in our extension's way. It only reads."""

import os
import re
from fnmatch import fnmatchcase
from pathlib import Path

from amygdala_core.agents.adapter import Obstacle, Setup
from amygdala_core.agents.payload import Payload, optional, record
from amygdala_core.agents.pi.events import LAYOUT
from amygdala_core.agents.settings_files import settings_in, unreadable

# The original ledger, alone or with the rest of the NERVous System.
_ORIGINAL = re.compile(r"(?i)nervous-system(?:/amygdala\b|(?:\.git)?/?(?:@|$))")


def extension_path(setup: Setup) -> Path:
    return LAYOUT.folder(setup.env, setup.project) / LAYOUT.hook_file


def faults(setup: Setup, project: Path | None) -> list[Obstacle]:
    trust = [LAYOUT.user(setup.env) / "trust.json"] if setup.project else []
    files = [*_files(setup, project), *trust]
    return list(unreadable(files, "it may keep the extension from loading", comments=False))


def exclusions(setup: Setup) -> list[Obstacle]:
    """`!` excludes by pattern, `+` brings one path back, and `-` excludes one for good."""
    file = LAYOUT.folder(setup.env, setup.project) / "settings.json"
    paths = (LAYOUT.hook_file, str(extension_path(setup)))
    rules = [rule for rule in _list(_values(file), "extensions") if isinstance(rule, str)]
    exact = {rule[:1]: rule for rule in rules if os.path.normpath(rule[1:]) in paths}
    patterns = [r for r in rules if r[:1] == "!" and any(fnmatchcase(p, r[1:]) for p in (*paths, "amygdala.js"))]
    rule = exact.get("-") or (patterns[0] if patterns and "+" not in exact else "")
    return [Obstacle(f"{file} switches the extension off.", f'Remove "{rule}" from its "extensions".')] if rule else []


def out_of_reach(setup: Setup, cwd: Path) -> list[Obstacle]:
    """pi looks for a project's extensions only in the folder that it starts in, and only if that is trusted."""
    if not setup.project:
        return []
    project, user = setup.project.resolve(), LAYOUT.user(setup.env)
    found = []
    if cwd.resolve() != project:
        cause = "pi does not load a project's extensions when it starts in another folder."
        found.append(Obstacle(cause, f"Start it in {project}, or run `amygdala install pi`."))
    saved = _values(user / "trust.json")
    decisions = (saved.get(str(folder)) for folder in (project, *project.parents))
    by_default = _values(user / "settings.json").get("defaultProjectTrust") == "always"
    if not next((decision for decision in decisions if isinstance(decision, bool)), by_default):
        cause = f"pi does not trust {project}, so `pi -p` skips its extensions."
        found.append(Obstacle(cause, "Type /trust in pi there, or start it with --approve."))
    return found


def originals(setup: Setup, project: Path | None) -> list[Obstacle]:
    return [
        Obstacle(
            f"{file} also loads NERVous's own amygdala tool, which takes the place of ours "
            "and lets the agent close the guard's incidents.",
            "Switch that one extension off with `pi config`.",
        )
        for file in _files(setup, project)
        if any(map(_loads_original, _list(_values(file), "packages") + _list(_values(file), "extensions")))
    ]


def _loads_original(entry: object) -> bool:
    """An entry is a source, or a source with filters on its extensions."""
    source = entry if isinstance(entry, str) else optional(record(entry), "source")
    if source.startswith(("-", "!")) or not _ORIGINAL.search(source):
        return False
    if "extensions" not in record(entry):
        return True
    rules = [str(rule) for rule in _list(record(entry), "extensions")]
    about_it = [rule for rule in rules if "amygdala" in (source + rule).lower()]
    if about_it:
        return not any(rule.startswith(("-", "!")) for rule in about_it)
    return bool(rules) and all(rule.startswith(("-", "!", "+")) for rule in rules)


def _files(setup: Setup, project: Path | None) -> list[Path]:
    folders = [LAYOUT.user(setup.env), *([project / LAYOUT.project_folder] if project else [])]
    return [folder / "settings.json" for folder in folders]


def _values(file: Path) -> Payload:
    return settings_in(file, comments=False)


def _list(values: Payload, key: str) -> list[object]:
    value = values.get(key)
    return value if isinstance(value, list) else []
