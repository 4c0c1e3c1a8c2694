"""The command that writes down what done means in a project."""

import sys
from typing import Annotated

import typer

from amygdala_core.model.errors import AmygdalaError
from amygdala_tui.cli.output import show
from amygdala_tui.cli.places import project_root


def init(
    check: Annotated[
        list[str] | None, typer.Option("--check", metavar="COMMAND", help="Require this command. May be repeated.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Write the proposal without asking.")] = False,
) -> None:
    """Propose the checks that must pass after a change, and write them to .amygdala.toml."""
    from amygdala_core.config.settings import PROJECT_FILE
    from amygdala_core.review.project_checks import proposals, require, required_checks

    root = project_root()
    if not check and (present := required_checks(root)):
        show(f"{root / PROJECT_FILE} already requires:", *(f"  {each}" for each in present), "Add one with --check.")
        return
    if not check:
        if not (found := proposals(root)):
            raise AmygdalaError("not_found", f"found no checks in {root}; name one: amygdala init --check 'make test'")
        show(
            "After a change, these would have to pass:", *(f"  {each.command}  (from {each.source})" for each in found)
        )
        if not (yes or sys.stdin.isatty()):
            raise AmygdalaError("config", "nothing was written; agree with --yes, or name your own with --check")
        if not (yes or typer.confirm(f"Write them to {PROJECT_FILE}?")):
            show("Nothing was written. Name your own with --check.")
            return
        check = [each.command for each in found]
    require(root, check)
    show(f"{root / PROJECT_FILE} now requires:", *(f"  {each}" for each in required_checks(root)))
