"""The reviewer's commands for holds, and `check`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from amygdala_core.model.hold import Hold, HoldState
from amygdala_tui.cli.output import AsJson, show, show_json
from amygdala_tui.text import visible

if TYPE_CHECKING:
    from rich.table import Table

    from amygdala_core.review import Review

HoldId = Annotated[str, typer.Argument(metavar="HOLD", help="Such as hold-12.")]
Revision = Annotated[
    int | None, typer.Option(help="Do nothing unless the hold is still at this revision, as `holds --json` gave it.")
]


def register(cli: typer.Typer) -> None:
    for command in (holds, release, deny, check):
        cli.command(rich_help_panel="Holds")(command)


def open_review() -> "Review":
    from amygdala_core.config.home import Home
    from amygdala_core.review import Review

    return Review(Home.find(), Path.cwd())


def holds(
    count: Annotated[bool, typer.Option("--count", help="Print only how many wait for a decision.")] = False,
    decided: Annotated[bool, typer.Option("--decided", help="List the latest decided ones instead.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the held steps of every project."""
    from amygdala_core.review.report import hold_json

    review = open_review()
    found = review.decided() if decided else review.holds()
    if count:
        print(sum(decided or hold.state is HoldState.OPEN for hold in found))
    elif as_json:
        show_json([hold_json(hold) for hold in found])
    else:
        show(_table(found) if found else "Nothing is held.")


def _table(found: list[Hold]) -> "Table":
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(Column("Hold", no_wrap=True), Column("Step", overflow="fold"), box=box.SIMPLE_HEAD, leading=1)
    for hold in found:
        case = hold.case
        state = "agent is waiting" if hold.waiting_until else str(hold.state)
        step = Text(visible(case.command, lines=True), style="bold")
        lines = [
            f"in {case.cwd}",
            case.loss,
            *(f"{'✓' if each.met else '✗'} {each.text}" for each in case.requirements),
        ]
        details = [Text(visible(line)) for line in (*lines, hold.reason) if line]
        table.add_row(Text(f"{hold.id}\n{str(case.cost).upper()}\n{state}"), Text("\n").join([step, *details]))
    return table


def release(
    hold: HoldId,
    conversation: Annotated[
        bool, typer.Option("--conversation", help="Release this kind of step for the rest of its conversation.")
    ] = False,
    revision: Revision = None,
    as_json: AsJson = False,
) -> None:
    """Let a held step run, once."""
    review = open_review()
    waiting = review.hold(hold).waiting_until is not None
    released = review.release(hold, revision=revision, conversation=conversation)
    next_step = "The waiting agent goes on." if waiting else f"Tell the agent: {released.retry_line}"
    _report(released, f"Released {released.id}: {released.case.command}\n{next_step}", as_json)


def deny(
    hold: HoldId,
    reason: Annotated[str, typer.Option(help="What the agent is told.")],
    revision: Revision = None,
    as_json: AsJson = False,
) -> None:
    """Turn a held step down. Evidence no longer releases it."""
    denied = open_review().deny(hold, reason, revision=revision)
    _report(denied, f"Denied {denied.id}: {denied.case.command}", as_json)


def _report(hold: Hold, text: str, as_json: bool) -> None:
    from amygdala_core.review.report import hold_json

    if as_json:
        show_json(hold_json(hold))
    else:
        show(text)


def check(
    command: Annotated[str, typer.Argument(help="A shell command, in quotes.")],
    request: Annotated[str, typer.Option(help="What the user asked for.")] = "",
    as_json: AsJson = False,
) -> None:
    """Say what the guard would do with a command here, and why. Nothing runs and nothing is recorded."""
    from amygdala_core.config.home import Home
    from amygdala_core.guard import Guard
    from amygdala_core.review.report import verdict_json

    verdict = Guard(Home.find(), rehearsal=True).check(command, os.getcwd(), dict(os.environ), request)
    if as_json:
        show_json(verdict_json(verdict))
    else:
        show(f"{str(verdict.level).upper()}\n{verdict.message}")
