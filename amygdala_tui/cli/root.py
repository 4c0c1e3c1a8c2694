"""Every command, the command line's own options, and what becomes of its errors."""

import re
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer

from amygdala_tui.cli import app, doctor, hook, init, ledger, mcp, setup, team
from amygdala_tui.cli.learning import judge, reread, rules
from amygdala_tui.cli.output import warn
from amygdala_tui.cli.steps import holds, receipt, replay, report, turns, undo


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"amygdala {version('amygdala-tui')}")
        raise typer.Exit


def _root(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Makes a coding agent stop and look. With no command, opens the review app."""
    if context.invoked_subcommand is None:
        raise typer.Exit(app.open_app())


def build() -> typer.Typer:
    """In the order of the help."""
    cli = typer.Typer(pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]})
    cli.callback(invoke_without_command=True)(_root)

    def add(panel: str, *commands: Callable[..., None], **settings: Any) -> None:
        for command in commands:
            cli.command(rich_help_panel=panel, context_settings=settings)(command)

    add("Setting up", app.demo, setup.install, init.init, setup.uninstall, setup.stop, doctor.doctor)
    cli.add_typer(team.group, name="team", rich_help_panel="Setting up")
    add("Agents", report.report)
    add("Holds", holds.holds, holds.release, holds.deny)
    add("Holds", holds.check, allow_extra_args=True, ignore_unknown_options=True)  # it explains an unquoted command
    add("Holds", replay.replay)
    add("Changes to files", receipt.receipt, turns.diff, undo.undo)
    ledger.register(cli)
    cli.add_typer(rules.group, name="rules", rich_help_panel="Rules and judges")
    cli.add_typer(judge.group, name="judge", rich_help_panel="Rules and judges")
    add("Rules and judges", reread.reread)
    add("Run by agents", holds.cite, hook.hook, mcp.mcp)
    return cli


def _untype_switches(command: Any, parent: typer.Context | None = None) -> None:
    """Typer shows `<bool>` beside a switch, also its own, as if it took a value."""
    context = typer.Context(command, parent, **command.context_settings)
    for parameter in command.get_params(context):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for each in getattr(command, "commands", {}).values():
        _untype_switches(each, context)


def _without_logins(message: str, arguments: Sequence[str]) -> str:
    """The parser quotes an argument that is out of place, and a database's URL may have a password in it."""
    for argument in arguments:
        if login := re.search(r"postgres(?:ql)?://.+", argument, re.DOTALL):
            message = message.replace(login[0], "URL").replace(repr(login[0])[1:-1], "URL")
    return message


def run(cli: typer.Typer, arguments: Sequence[str]) -> int:
    command = typer.main.get_command(cli)
    if {"-h", "--help"}.intersection(arguments):
        _untype_switches(command)
    if arguments and arguments[0] == "undo":
        arguments = undo.with_turn_apart(arguments)
    try:
        status = command(arguments, prog_name="amygdala", standalone_mode=False)
    except typer.Abort:
        return 130
    except typer.TyperException as error:
        warn(_without_logins(error.format_message(), arguments))
        return 1  # never 2, which an agent reads from a hook as a deny
    return status if isinstance(status, int) else 0
