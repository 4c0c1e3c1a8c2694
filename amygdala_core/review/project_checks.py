"""Proposes a project's required checks from its own files, and writes them into its settings. Nothing is run."""

import json
import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
import yaml
from pydantic import ValidationError

from amygdala_core.config.agent_layouts import LAYOUTS
from amygdala_core.config.settings import PROJECT_FILE, DoneSettings, project_settings
from amygdala_core.config.text_files import decode, write_atomically
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.runners.commands import launches

_BYTES = 1_000_000
_WHOLE = ("check", "verify", "validate", "ci")  # a task of this name usually runs the others
_PARTS = ("lint", "typecheck", "type-check", "check-types", "test", "tests")
_RECIPES = {"GNUmakefile": "make", "Makefile": "make", "makefile": "make", "justfile": "just", "Justfile": "just"}
_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_GUIDES = ("AGENTS.md", *(each.guide for each in LAYOUTS.values() if each.guide), "CONTRIBUTING.md")
_PIPELINES = (".github/workflows/*.y*ml", ".gitlab-ci.yml", ".circleci/config.yml")
_USUAL = {"Cargo.toml": "cargo test", "go.mod": "go test ./...", "pytest.ini": "pytest"}
# It needs a shell or a placeholder filled in, picks single tests, rewrites files, never ends or ships something.
_UNFIT = re.compile(
    r"[^\w ./:=,@+-]|::|path/to|\.(?:py|[jt]sx?)\b| -[kt] |watch|\bfix\b|--write|update|deploy|release|publish|install"
)


@dataclass(frozen=True)
class Proposal:
    command: str
    source: str  # the file that names it


def required_checks(root: Path) -> tuple[str, ...]:
    return project_settings(str(root)).done.checks


def proposals(root: Path) -> list[Proposal]:
    """One for each kind of check. The project's tasks come first, since its guides and pipelines mostly call those."""
    found: dict[str, Proposal] = {}
    covered: set[str] = set()
    for each in (*_tasks(root), *_in_guides(root), *_in_pipelines(root), *_usual(root)):
        words = each.command.split()
        started = [] if _UNFIT.search(each.command) else launches([words])
        if started and started[0].wrapper and words[-1] in _WHOLE and not found:
            return [each, *_tests_besides(root, each)]
        kinds = {kind for launch in started for kind in launch.kinds} - {"build", "ci"}
        if kinds - covered:
            found.setdefault(each.command, each)
            covered |= kinds
    return list(found.values())


def _tests_besides(root: Path, whole: Proposal) -> list[Proposal]:
    """Some projects' `check` only lints. Its definition tells."""
    name = whole.command.split()[-1]
    definition = re.search(rf'(?m)^{name}\s*:.*(?:\n[ \t].*)*|"{name}"\s*:\s*".*?(?<!\\)"', _text(root / whole.source))
    if not definition or re.search("test|spec|jest|mocha", definition[0]):
        return []
    return [each for each in _tasks(root) if each.command.endswith((" test", " tests"))][:1]


def _tasks(root: Path) -> Iterator[Proposal]:
    offered = [
        (runner, file, re.findall(r"(?m)^@?([\w-]+)[ \t]*:(?!:?=)", _text(root / file)))
        for file, runner in _RECIPES.items()
    ]
    with suppress(ValueError, AttributeError, RecursionError):
        scripts = json.loads(_text(root / "package.json")).get("scripts", {})
        manager = next((name for lock, name in _LOCKS.items() if (root / lock).exists()), "npm")
        real = [name for name, body in scripts.items() if not re.search(r"no test specified|--watch\b(?!=)", str(body))]
        offered.append((f"{manager} run", "package.json", real))
    for task in (*_WHOLE, *_PARTS):
        yield from (Proposal(f"{runner} {task}", file) for runner, file, names in offered if task in names)


def _in_guides(root: Path) -> Iterator[Proposal]:
    for file in _GUIDES:
        for block, span in re.findall(r"(?s)```[^\n]*\n(.*?)```|`([^`\n]+)`", _text(root / file)):
            yield from _lines(block or span, file)


def _in_pipelines(root: Path) -> Iterator[Proposal]:
    for path in (path for pattern in _PIPELINES for path in sorted(root.glob(pattern))):
        with suppress(yaml.YAMLError, ValueError, RecursionError):
            for script in _scripts(yaml.safe_load(_text(path)), set()):
                if not re.search(r"(?m)^\s*cd |\\$", script):
                    yield from _lines(script, str(path.relative_to(root)))


def _scripts(node: Any, seen: set[int], runs: bool = False) -> Iterator[str]:
    if isinstance(node, str) and runs:
        yield node
    elif isinstance(node, list | dict) and id(node) not in seen:
        seen.add(id(node))
        if isinstance(node, list):
            for each in node:
                yield from _scripts(each, seen, runs)
        elif "working-directory" not in node:
            for key, each in node.items():
                yield from _scripts(each, seen, key in ("run", "script", "command"))


def _usual(root: Path) -> Iterator[Proposal]:
    yield from (Proposal(command, file) for file, command in _USUAL.items() if (root / file).is_file())
    if "[tool.pytest" in _text(root / "pyproject.toml"):
        yield Proposal("pytest", "pyproject.toml")


def _lines(script: str, source: str) -> Iterator[Proposal]:
    for line in script.splitlines():
        if words := line.partition("#")[0].strip().removeprefix("$ ").split():
            yield Proposal(" ".join(words), source)


def _text(path: Path) -> str:
    """Empty for a file that is missing, huge or unreadable."""
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= _BYTES:
            return "\n".join(decode(path.read_bytes(), "replace").splitlines())
    return ""


def require(root: Path, checks: Sequence[str]) -> None:
    """Adds to the checks. All else in the file stays, with its comments, encoding and line ends."""
    path = root / PROJECT_FILE
    try:
        wanted = DoneSettings(checks=(*required_checks(root), *checks)).checks
    except ValidationError as error:
        raise AmygdalaError("config", error.errors()[0]["msg"].removeprefix("Value error, ")) from None
    data = path.read_bytes() if path.exists() else b""
    text = decode(data)
    document = tomlkit.parse(re.sub(r"\r+\n?", "\n", text))
    listed = document.setdefault("done", tomlkit.table()).setdefault("checks", tomlkit.array())
    present = [check.strip() for check in listed]
    listed.extend(check for check in wanted if check not in present)
    written = tomlkit.dumps(document).replace("\n", "\r\n" if "\r\n" in text else "\n")
    mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o644
    write_atomically(path, written.encode(json.detect_encoding(data)), mode)
