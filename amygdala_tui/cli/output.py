"""How commands print: Rich for people, JSON for programs, one line on stderr for trouble."""

import json
import os
import sys
import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from amygdala_tui.text import visible

if TYPE_CHECKING:
    from rich.console import RenderableType

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]


def show(*renderables: "RenderableType") -> None:
    """Strings are printed as text, never as markup. Inside a table or panel, wrap them in `rich.text.Text`."""
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    for renderable in renderables:
        plain = isinstance(renderable, str)
        console.print(visible(str(renderable), lines=True) if plain else renderable, soft_wrap=plain)


def show_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def step_table(heading: str, rows: Iterable[tuple[Sequence[str], str, Sequence[str]]]) -> "RenderableType":
    """A row has its labels, its step's command, and the lines to show below that."""
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(Column(heading, no_wrap=True), Column("Step", overflow="fold"), box=box.SIMPLE_HEAD, leading=1)
    for labels, command, details in rows:
        step = [Text(visible(command, lines=True), style="bold"), *(Text(visible(line)) for line in details if line)]
        table.add_row(Text("\n".join(labels)), Text("\n").join(step))
    return table


def local_time(at: float, form: str = "%Y-%m-%d %H:%M") -> str:
    return time.strftime(form, time.localtime(at))


def cause_of(error: Exception) -> str:
    if not (isinstance(error, OSError) and error.strerror):
        return str(error)
    if error.filename:
        return f"{error.filename}: {error.strerror}"
    try:
        os.getcwd()
    except FileNotFoundError:
        return "the current folder no longer exists; change to another"
    return error.strerror


def warn(message: str) -> None:
    print(f"amygdala: {visible(message)}", file=sys.stderr)
