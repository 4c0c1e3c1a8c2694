"""Finds the skills and commands that are installed for an agent."""

import configparser
import json
import os
import re
import stat
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from amygdala_core.config.agent_layouts import LAYOUTS, Layout
from amygdala_core.config.text_files import decode
from amygdala_core.model.effect import within

_SKILLS, _ENTRIES, _DEPTH, _BYTES, _DESCRIPTION = 400, 500, 3, 256_000, 1024
_NAME = re.compile(r"\w[\w.:-]{0,79}")
_FENCE = re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.M)


@dataclass(frozen=True)
class Skill:
    name: str
    description: str  # untrusted
    command: bool = False
    manual: bool = False  # its author keeps it for the user to invoke
    path: Path = field(default=Path(), compare=False)

    @property
    def text(self) -> str:
        return _text(self.path)


def find_skills(
    agent: str, cwd: str, project: str, home: str, env: Mapping[str, str], *, manual: bool = False
) -> list[Skill]:
    """Only what this agent can load, and manual ones if asked for. Of two with one name, the nearer counts."""
    folder = Path(os.path.realpath(cwd))
    roots = [each for each in (folder, *folder.parents) if within(str(each), project)] or [Path(project)]
    found: dict[str, Skill] = {}
    for skill in islice(_installed(agent, roots, Path(home), env), _SKILLS):
        found.setdefault(skill.name.lower(), skill)
    return [skill for skill in found.values() if manual or not skill.manual]


def _installed(agent: str, roots: list[Path], home: Path, env: Mapping[str, str]) -> Iterator[Skill]:
    able = {name: layout for name, layout in LAYOUTS.items() if layout.skills}
    layouts = [able[agent]] if agent in able else list(able.values())
    for layout in layouts:
        user, kinds = layout.user(env, str(home)), layout.skills
        bases = [(base, "") for base in (*(root / layout.project_folder for root in roots), user)]
        bases += _plugins(layout, user, roots) if "plugins" in kinds else ()
        bases += ((each, "") for each in (_entries(user / kinds["extensions"]) if "extensions" in kinds else ()))
        for base, prefix in bases:
            yield from _skills(base / "skills", prefix)
            if "commands" in kinds:
                yield from _commands(base / kinds["commands"], prefix or kinds.get("command_prefix", ""))
    if any(layout.skills.get("shared") for layout in layouts):
        for root in (*roots, home):
            yield from _skills(root / ".agents/skills")


def _plugins(layout: Layout, user: Path, roots: list[Path]) -> Iterator[tuple[Path, str]]:
    """Installed and enabled ones, with the prefix of their names. A marketplace's clone holds many more."""
    enabled = _table(user / layout.hook_file, layout.skills["plugins_enabled"])
    for root in reversed(roots):
        for name in layout.settings:
            enabled |= _table(root / layout.project_folder / name, layout.skills["plugins_enabled"])
    for key, installs in _table(user / layout.skills["plugins"], "plugins").items():
        for install in installs if isinstance(installs, list) else [installs]:
            if enabled.get(key) and isinstance(install, dict) and isinstance(install.get("installPath"), str):
                yield Path(install["installPath"]), key.partition("@")[0] + ":"


def _table(path: Path, key: str) -> dict[str, Any]:
    try:
        document = json.loads(_text(path))
    except (ValueError, RecursionError):
        return {}
    table = document.get(key) if isinstance(document, dict) else None
    return table if isinstance(table, dict) else {}


def _skills(folder: Path, prefix: str = "", depth: int = _DEPTH) -> Iterator[Skill]:
    for entry in _entries(folder):
        if version := _version(entry / "SKILL.md"):
            yield from _read(entry / "SKILL.md", prefix, entry.name, False, version)
        elif depth > 1:
            yield from _skills(entry, prefix, depth - 1)


def _commands(folder: Path, prefix: str = "", depth: int = _DEPTH) -> Iterator[Skill]:
    for entry in _entries(folder):
        if entry.suffix in (".md", ".toml"):
            if entry.stem.lower() != "readme" and (version := _version(entry)):
                yield from _read(entry, prefix, entry.stem, True, version)
        elif depth > 1:
            yield from _commands(entry, f"{prefix}{entry.name}:", depth - 1)


def _entries(folder: Path) -> list[Path]:
    try:
        names = sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []
    return [folder / name for name in names[:_ENTRIES] if name not in (".git", "node_modules")]


def _version(path: Path) -> tuple[int, int, int] | None:
    """None for all but a regular file, since reading a pipe would never end."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return (status.st_ino, status.st_ctime_ns, status.st_size) if stat.S_ISREG(status.st_mode) else None


def _text(path: Path) -> str:
    if not _version(path):
        return ""
    try:
        with path.open("rb") as file:
            data = file.read(_BYTES)
    except OSError:
        return ""
    return re.sub(r"\r\n?", "\n", decode(data, "replace"))


@lru_cache(maxsize=4 * _SKILLS)
def _read(path: Path, prefix: str, name: str, command: bool, _version: object) -> tuple[Skill, ...]:
    text = _text(path)
    fields = _toml(text) if path.suffix == ".toml" else _markdown(text)
    if not command and _NAME.fullmatch(fields.get("name", "")):
        name = fields["name"]
    name = name if name.startswith(prefix) else prefix + name
    description = " ".join(f"{fields.get('description', '')} {fields.get('when_to_use', '')}".split())
    manual = fields.get("disable-model-invocation", "").lower().startswith(("true", "yes", "on", "1"))
    for policy in filter(None, (layout.skills.get("policy") for layout in LAYOUTS.values() if not command)):
        rules = _yaml(_text(path.parent / policy), "policy")
        manual = manual or rules.get("allow_implicit_invocation", "").lower() == "false"
    return (
        (Skill(name, description[:_DESCRIPTION], command, manual, path),)
        if description and _NAME.fullmatch(name)
        else ()
    )


def _toml(text: str) -> dict[str, str]:
    try:
        return _strings(tomllib.loads(text))
    except (ValueError, RecursionError):
        return {}


def _markdown(text: str) -> dict[str, str]:
    """With no description in the front matter, the first line stands in."""
    from frontmatter.default_handlers import YAMLHandler

    handler, front, body = YAMLHandler(_FENCE), "", text.strip()
    with suppress(ValueError):  # it is never closed
        front, body = handler.split(body) if handler.detect(body) else (front, body)
    fields = _yaml(front[:8000])
    return fields | {"description": fields.get("description") or body.strip().partition("\n")[0].strip("#- ")}


def _yaml(text: str, section: str = "") -> dict[str, str]:
    import yaml

    with suppress(yaml.YAMLError, ValueError, RecursionError):
        values = yaml.load(text, yaml.BaseLoader)  # builds only strings, lists and dicts
        return _strings(values.get(section, values) if isinstance(values, dict) else None)
    # Agents accept `description: Use when: ...`. YAML does not, and an INI file does.
    lenient = configparser.RawConfigParser(delimiters=(":",), strict=False)
    with suppress(configparser.Error):  # raised for lines that are no fields, once the others are read
        lenient.read_string(f"[DEFAULT]\n{text}")
    return {key: value.lstrip(">|+-").strip().strip("\"'") for key, value in _strings(lenient.defaults()).items()}


def _strings(fields: object) -> dict[str, str]:
    items = fields.items() if isinstance(fields, dict) else ()
    return {key: value.strip() for key, value in items if isinstance(value, str)}
