"""How commands print: Rich for people, JSON for programs, one line on stderr for trouble."""

import json
import sys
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


def warn(message: str) -> None:
    print(f"amygdala: {visible(message)}", file=sys.stderr)
