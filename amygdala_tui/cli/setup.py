"""Commands that connect an agent to the guard: install, uninstall, stop and hook."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from amygdala_tui.cli.output import AsJson, show, show_json, warn

if TYPE_CHECKING:
    from amygdala_core.agents import Change, Setup

Agent = Annotated[str, typer.Argument(help="The agent: claude-code.", show_default=False)]
ForProject = Annotated[bool, typer.Option("--project", help="In this project's settings, not the user's.")]


def install(agent: Agent, project: ForProject = False, as_json: AsJson = False) -> None:
    """Add Amygdala's hooks to an agent's settings."""
    from amygdala_core.agents import adapter_for

    adapter = adapter_for(agent)
    change = adapter.install(_setup(project))
    done = "is now guarded" if change.changed else "is already guarded"
    _report(agent, change, f"{adapter.title} {done}. The hooks are in {change.path}.", as_json)


def uninstall(agent: Agent, project: ForProject = False, as_json: AsJson = False) -> None:
    """Take Amygdala's hooks out of an agent's settings."""
    from amygdala_core.agents import adapter_for

    change = adapter_for(agent).uninstall(_setup(project))
    done = "Removed Amygdala's hooks from" if change.changed else "Amygdala has no hooks in"
    _report(agent, change, f"{done} {change.path}.", as_json)


def stop(as_json: AsJson = False) -> None:
    """End the resident process. The next hook starts it again."""
    from amygdala_core import service
    from amygdala_core.config.home import Home

    pid = service.stop(Home.find())
    if as_json:
        show_json({"stopped": pid is not None, "pid": pid})
    else:
        show("No resident process is running." if pid is None else f"Stopped the resident process ({pid}).")


def hook(agent: Agent) -> None:
    """Answer one event from stdin, without the resident process."""
    from contextlib import closing

    from amygdala_core.agents import adapter_for
    from amygdala_core.config.home import Home
    from amygdala_core.model.errors import AmygdalaError
    from amygdala_core.service.responder import Responder

    adapter_for(agent)
    if sys.stdin.isatty():
        raise AmygdalaError("invalid_arg", "hook reads one JSON event from stdin, and that is a terminal")
    with closing(Responder(Home.find())) as responder:
        response = responder.respond(agent, sys.stdin.buffer.read(), dict(os.environ))
        if response.answer:
            print(response.answer, flush=True)
        responder.log(response)
    if response.cause:
        warn(response.cause)
        raise typer.Exit(0 if response.answer else 1)  # an agent reads a deny only from a hook that exits 0


def _setup(project: bool) -> "Setup":
    from amygdala_core.agents import Setup
    from amygdala_core.config.home import Home
    from amygdala_core.service import client_command

    return Setup(client_command(), Home.find().state / "installed", _project_root() if project else None, os.environ)


def _project_root() -> Path:
    here = Path.cwd()
    folders = (folder for folder in (here, *here.parents) if folder != Path.home())
    return next((folder for folder in folders if (folder / ".git").exists()), here)


def _report(agent: str, change: "Change", summary: str, as_json: bool) -> None:
    if as_json:
        show_json({"agent": agent, "path": str(change.path), "changed": change.changed, "notes": change.notes})
    else:
        show(summary, *change.notes)


def register(cli: typer.Typer) -> None:
    for command in install, uninstall, stop, hook:
        cli.command()(command)
