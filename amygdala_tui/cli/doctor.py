"""`amygdala doctor`: whether the guard is really at work, and the cure if not."""

import os
import shutil
import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from amygdala_tui.cli.output import AsJson, show, show_json
from amygdala_tui.cli.places import project_root
from amygdala_tui.text import counted, visible

if TYPE_CHECKING:
    from amygdala_core.review.doctor.result import Result

Repair = Annotated[bool, typer.Option("--repair", help="Move a corrupt journal aside and start a new one.")]

_MARGIN = 21


def doctor(repair: Repair = False, as_json: AsJson = False) -> None:
    """Test the hooks, journal, ledger, config and judge. Exits 1 on a problem."""
    from amygdala_core.config.home import Home
    from amygdala_core.review.doctor import checkup
    from amygdala_core.review.doctor.result import State

    home = Home.find()
    results = [checkup.repair(home)] if repair else []
    results += checkup.examine(home, Path.cwd(), project_root(), os.environ)
    problems = sum(result.state is State.PROBLEM for result in results)
    if as_json:
        show_json({"ok": not problems, "results": [asdict(result) for result in results]})
    else:
        show(*map(_lines, results), "", f"{counted(problems, 'problem') if problems else 'No problems'} found.")
    raise typer.Exit(1 if problems else 0)


def _lines(result: "Result") -> str:
    width = max(shutil.get_terminal_size().columns - _MARGIN, 20)
    texts = [result.message, *([f"Cure: {result.cure}"] if result.cure else [])]
    lines = [line for text in texts for line in textwrap.wrap(visible(text), width, break_on_hyphens=False)]
    return f"{result.state:<8}{result.topic}".ljust(_MARGIN) + ("\n" + " " * _MARGIN).join(lines)
