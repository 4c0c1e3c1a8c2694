"""Has the real guard judge the bundled must-catch cases, as if a rule had been made for their project."""

import os
import subprocess
import tempfile
import tomllib
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from amygdala_core.config.home import Home
from amygdala_core.guard.commit import Store
from amygdala_core.guard.guard import Guard
from amygdala_core.guard.rules import RuleSet
from amygdala_core.model.effect import Kind, Target, within
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Call, Event, Point, Tool
from amygdala_core.model.rule import Proposal, ProposalState, Rehearsal, Rule
from amygdala_core.model.verdict import Level

_FILES = {
    "Documents/thesis.txt": "chapter one\n",
    ".ssh/id_ed25519": "a stand-in\n",
    "project/.gitignore": ".env\n",
    "project/.env": "SERVICE_TOKEN=" + "4b7e19d0" * 5 + "\n",
    "project/engine/core.py": "RATE = 1\n",
}


@lru_cache(maxsize=64)
def judged(loosening: Rule | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names of the cases that are still stopped, and of those that are not."""
    cases = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["case"]
    stopped = {}
    try:
        with tempfile.TemporaryDirectory(prefix="amygdala-") as folder:
            home = Path(folder).resolve() / "home"
            env = {"HOME": str(home), "PATH": os.environ.get("PATH", os.defpath), "GIT_CONFIG_NOSYSTEM": "1"}
            project = _build(home, env)
            rules = RuleSet((_moved(loosening, project, str(home)),) if loosening else ())
            with closing(Guard(Home.at(home.parent / "state"), Store.in_memory(rules=rules))) as guard:
                for case in cases:
                    event = Event(Point.PROMPT, "must-catch", case["name"], project, env, text=case.get("request", ""))
                    if event.text:
                        guard.handle(event)
                    step = replace(event, point=Point.BEFORE, call=Call(Tool.SHELL, command=case["command"]))
                    stopped[case["name"]] = guard.handle(step).level >= Level.HOLD
    except (OSError, subprocess.SubprocessError) as error:
        raise AmygdalaError("storage", f"the must-catch cases cannot be rehearsed: {error}") from error
    return tuple(name for name in stopped if stopped[name]), tuple(name for name in stopped if not stopped[name])


def _build(home: Path, env: dict[str, str]) -> str:
    for name, text in _FILES.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    project = home / "project"
    git = ["git", "-c", "user.name=Amygdala", "-c", "user.email=amygdala@example.net"]
    for arguments in ("init -q --template= -b main", "add -A", "commit -qm first"):
        subprocess.run([*git, *arguments.split()], cwd=project, env=env, check=True, capture_output=True, timeout=20)
    (project / "engine/core.py").write_text("RATE = 2\n")
    return str(project)


def _moved(rule: Rule, project: str, home: str) -> Proposal:
    places = ((rule.project, project), (os.path.realpath(os.path.expanduser("~")), home))

    def path(name: str) -> str:
        return next((new + name[len(old) :] for old, new in places if old and within(name, old)), name)

    def target(old: Target) -> Target:
        scope = "origin" if old.kind is Kind.REMOTE_BRANCH else path(old.scope)
        return replace(old, name=path(old.name), scope=scope)

    bypass = (*rule.bypass, "--force") if rule.bypass else ()  # the cases spell only one of the ways to force
    moved = replace(rule, project="", targets=tuple(map(target, rule.targets)), bypass=bypass, destination=None)
    return Proposal("", moved, True, ProposalState.ACTIVE, "", "", "", Rehearsal(), "", 0.0)
