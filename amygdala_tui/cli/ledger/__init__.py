"""The ledger's ten actions, whose flags and help are in `commands.toml`, and `gate`."""

import sys
import tomllib
from collections.abc import Callable, Mapping, Sequence
from inspect import Parameter, Signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from amygdala_core.model.errors import AmygdalaError
from amygdala_tui.cli.ledger.arguments import LedgerCommand, gather
from amygdala_tui.cli.output import AsJson, show, show_json, warn
from amygdala_tui.cli.places import open_review, tell_team
from amygdala_tui.text import counted

if TYPE_CHECKING:
    from amygdala_core.ledger import Incident, Ledger

_TABLE = tomllib.loads(Path(__file__).with_name("commands.toml").read_text(encoding="utf-8"))
_PANEL = "Incidents"
_WORDS = typer.Argument(metavar="KEY=VALUE", help="Any option, as key=value.")
_ID_WORDS = typer.Argument(metavar="ID KEY=VALUE", help="The incident, then any option as key=value.")


def register(cli: typer.Typer) -> None:
    for action, command in _TABLE["commands"].items():
        function = _function_for(action, command)
        for spelling in dict.fromkeys((action, action.replace("_", "-"))):
            cli.command(
                spelling,
                cls=LedgerCommand,
                help=command["help"],
                hidden=spelling != action,
                rich_help_panel=_PANEL,
                context_settings={"ignore_unknown_options": True},
            )(function)
    cli.command(cls=LedgerCommand, rich_help_panel=_PANEL)(gate)


def _function_for(action: str, command: Mapping[str, Any]) -> Callable[..., None]:
    """Typer learns a command's flags only from a function's signature."""

    def run(words: list[str] | None, as_json: bool, **flags: Any) -> None:
        _run(action, words or (), flags, command["bare"], as_json)

    def parameter(name: str, annotation: object, default: object = None) -> Parameter:
        return Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)

    parameters = [parameter("words", Annotated[list[str] | None, _ID_WORDS if "id" in command["flags"] else _WORDS])]
    options = _TABLE["options"] | command.get("options", {})
    for name in command["flags"]:
        option = typer.Option(help=options[name]["help"], metavar=options[name].get("metavar"))
        kind = list[str] if options[name].get("repeats") else str
        parameters.append(parameter(name, Annotated[kind | None, option]))
    run.__signature__ = Signature([*parameters, parameter("as_json", AsJson, False)])  # type: ignore[attr-defined]
    run.__annotations__ = {}
    return run


def gate(
    team: Annotated[bool, typer.Option("--team", help="On any machine of the team, as a gate or reviewer.")] = False,
    as_json: AsJson = False,
) -> None:
    """Exit with 1 while a critical incident is unresolved.

    A corrupt ledger also fails, since its backup may lack the newest incident. So does a team that cannot be asked.
    """
    from amygdala_core.ledger import Ledger

    damage: list[str] = []
    ledger = Ledger.find(warn=damage.append)
    critical = ledger.list(severity_filter="critical", limit=0)
    blocking = [incident for incident in critical if not incident.final]
    shared = [each.incident for each in open_review().incidents.critical_in_team(ledger.path)] if team else []
    blocking += shared
    if as_json:
        show_json({"ok": not blocking and not damage, "open_critical": [incident.id for incident in blocking]})
    elif blocking:
        from amygdala_tui.cli.ledger.views import incident_table

        count = counted(len(blocking), "critical incident is", "critical incidents are")
        way = "Close those of other machines in the app." if shared else "Use amygdala resolve or accept."
        show(incident_table(blocking), f"{count} unresolved. {way}")
    elif not damage:
        show("No critical incident is unresolved.")
    if damage:
        raise AmygdalaError("storage", damage[0])
    if not team or ledger.path.exists():  # a fresh clone in CI has none
        _name(ledger.path)
    if blocking:
        raise typer.Exit(1)


def _run(action: str, words: Sequence[str], flags: Mapping[str, Any], bare: Sequence[str], as_json: bool) -> None:
    from amygdala_core.ledger import Ledger
    from amygdala_core.ledger.actions import ACTIONS, perform

    arguments = gather(ACTIONS[action], words, flags, bare)
    ledger = Ledger.find(warn=warn)
    several = isinstance(arguments.get("id"), list)
    result = _move_all(ledger, action, arguments) if several else perform(ledger, action, arguments)
    if as_json:
        show_json([incident.to_json() for incident in result] if isinstance(result, list) else result.to_json())
    else:
        from amygdala_tui.cli.ledger.views import view

        show(*view(action, arguments, result))
    if action in ("list", "summary"):
        _name(ledger.path)
    if ACTIONS[action].writes:
        tell_team(ledger.path)


def _move_all(ledger: "Ledger", action: str, arguments: Mapping[str, Any]) -> list["Incident"]:
    from amygdala_core.ledger.actions import ACTIONS

    if unknown := arguments.keys() - {argument.name for argument in ACTIONS[action].arguments}:
        raise AmygdalaError("invalid_arg", f"{action} has no argument {min(unknown)!r}")
    status = {"resolve": "resolved", "accept": "accepted"}.get(action) or arguments.get("status", "")
    return ledger.set_status_many(arguments["id"], status, note=arguments.get("note"), author=arguments.get("author"))


def _name(path: Path) -> None:
    """On stderr, so that a program reading the output finds only the answer."""
    sys.stdout.flush()
    warn(f"read the ledger {path}" if path.exists() else f"there is no ledger at {path}")
