"""The two commands that take over the terminal."""

import gc
import sys
from pathlib import Path

import typer

from amygdala_core.model.errors import AmygdalaError


def open_app() -> None:
    _require_terminal("the review app needs a terminal; `amygdala holds` and `amygdala list` print what it shows")
    gc.disable()  # imports make no garbage, and collecting among them delays the first frame
    from amygdala_core.config.home import Home
    from amygdala_core.review import Review
    from amygdala_tui.app import ReviewApp

    gc.freeze()
    gc.enable()
    app = ReviewApp(Review(Home.find(), Path.cwd()))
    app.run()
    if app.return_code:
        raise typer.Exit(app.return_code)


def demo() -> None:
    """Watch a scripted agent meet the guard, in a scratch project. Needs no agent and no key."""
    _require_terminal("the demo needs a terminal")
    from amygdala_tui.demo.app import run_demo

    if status := run_demo():
        raise typer.Exit(status)
    print("The demo's files are gone. To guard your own agent: amygdala install claude-code")


def register(cli: typer.Typer) -> None:
    cli.command()(demo)


def _require_terminal(complaint: str) -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise AmygdalaError("invalid_arg", complaint)
