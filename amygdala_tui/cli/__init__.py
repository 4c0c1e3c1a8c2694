"""The `amygdala` command. Each module registers its commands and imports the core only when one runs."""

import importlib
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from amygdala_core.model.errors import AmygdalaError
from amygdala_tui.cli.output import warn

_MODULES = ("app", "setup", "holds", "undo", "ledger", "replay", "judge")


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
        from amygdala_tui.cli.app import open_app

        open_app()


def build() -> typer.Typer:
    cli = typer.Typer(pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]})
    cli.callback(invoke_without_command=True)(_root)
    for name in _MODULES:
        importlib.import_module(f"{__name__}.{name}").register(cli)
    return cli


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        status = build()(arguments, prog_name="amygdala", standalone_mode=False)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (KeyboardInterrupt, typer.Abort):
        return 130
    except (AmygdalaError, OSError) as error:
        warn(str(error))
        return 1
    except typer.TyperException as error:
        warn(error.format_message())
        return 1  # never 2, which an agent reads from a hook as a deny
    return status if isinstance(status, int) else 0
