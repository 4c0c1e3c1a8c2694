"""Commands that connect an agent to the guard: install, uninstall and stop."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from amygdala_core.config.agent_layouts import INSTALLABLE
from amygdala_core.model.errors import AmygdalaError
from amygdala_tui.cli.output import AsJson, cause_of, show, show_json, warn
from amygdala_tui.cli.places import project_root

if TYPE_CHECKING:
    from amygdala_core.agents import Adapter, Change, Setup

_NAMES = f"{', '.join(INSTALLABLE[:-1])} or {INSTALLABLE[-1]}"
AnyAgent = Annotated[
    str | None,
    typer.Argument(help=f"{_NAMES}. Default: all found.", show_default=False, autocompletion=lambda: INSTALLABLE),
]
ForProject = Annotated[bool, typer.Option("--project", help="In this project's settings, not the user's.")]
_NEXT = """
Next:
  amygdala doctor   tests that the hooks answer
  amygdala replay   shows what it would have caught in your past conversations
  amygdala init     in a project, proposes the checks that "done" must pass
Then work with your agent as usual. When a step is held, run `amygdala` to review it."""
_Action = Callable[["Adapter", "Setup"], tuple["Change", str]]


def install(agent: AnyAgent = None, project: ForProject = False, as_json: AsJson = False) -> None:
    """Add Amygdala's hooks to an agent's settings, or to every agent found."""
    from amygdala_core.agents import ADAPTERS

    setup = _setup(project)
    if agent is not None:
        _for_one(_install, agent, setup, as_json)
    elif found := [adapter for adapter in ADAPTERS.values() if adapter.present(setup)]:
        _for_each(_install, found, setup, as_json)
    else:
        raise AmygdalaError("not_found", f"no agent found on this machine; name one: {_NAMES}")
    if not as_json:
        show(_NEXT)


def uninstall(agent: AnyAgent = None, project: ForProject = False, as_json: AsJson = False) -> None:
    """Take Amygdala's hooks out of an agent's settings, or out of every agent's."""
    from amygdala_core.agents import ADAPTERS

    setup = _setup(project)
    if agent is not None:
        _for_one(_uninstall, agent, setup, as_json)
        return
    found = [adapter for adapter in ADAPTERS.values() if _may_have_hooks(adapter, setup)]
    if not (found or as_json):
        show("Amygdala has no hooks to remove.")
    _for_each(_uninstall, found, setup, as_json)


def stop(as_json: AsJson = False) -> None:
    """End the resident process. The next hook starts it again."""
    from amygdala_core import service
    from amygdala_core.config.home import Home

    pid = service.stop(Home.find())
    if as_json:
        show_json({"stopped": pid is not None, "pid": pid})
    else:
        show("No resident process is running." if pid is None else f"Stopped the resident process ({pid}).")


def _setup(project: bool) -> "Setup":
    from amygdala_core.config.home import Home
    from amygdala_core.review.hook_setup import hook_setup

    return hook_setup(Home.find(), project_root() if project else None, os.environ)


def _install(adapter: "Adapter", setup: "Setup") -> tuple["Change", str]:
    """Never says that the agent is guarded, since it may yet have to trust the hooks."""
    change = adapter.install(setup)
    return change, f"{adapter.title} {'now' if change.changed else 'already'} has Amygdala's hooks, in {change.path}."


def _uninstall(adapter: "Adapter", setup: "Setup") -> tuple["Change", str]:
    change = adapter.uninstall(setup)
    done = "Removed Amygdala's hooks from" if change.changed else "Amygdala has no hooks in"
    return change, f"{done} {change.path}."


def _may_have_hooks(adapter: "Adapter", setup: "Setup") -> bool:
    try:
        return adapter.present(setup) or bool(adapter.commands(setup))
    except AmygdalaError:
        return True


def _for_one(action: _Action, agent: str, setup: "Setup", as_json: bool) -> None:
    from amygdala_core.agents import adapter_for

    change, summary = action(adapter_for(agent), setup)
    if as_json:
        show_json(_record(agent, change))
    else:
        show(summary, *change.notes)


def _for_each(action: _Action, adapters: Sequence["Adapter"], setup: "Setup", as_json: bool) -> None:
    """Goes on past an agent that fails, and then exits 1."""
    records: list[dict[str, object]] = []
    for adapter in adapters:
        try:
            change, summary = action(adapter, setup)
        except (AmygdalaError, OSError) as error:
            warn(f"{adapter.title}: {cause_of(error)}")
            records.append({"agent": adapter.name, "error": cause_of(error)})
            continue
        records.append(_record(adapter.name, change))
        if not as_json:
            show(summary, *(f"  {note}" for note in change.notes))
    if as_json:
        show_json(records)
    if any("error" in record for record in records):
        raise typer.Exit(1)


def _record(agent: str, change: "Change") -> dict[str, object]:
    return {"agent": agent, "path": str(change.path), "changed": change.changed, "notes": change.notes}
