"""The two commands that take over the terminal."""

import gc
import os
import sys

from amygdala_core.model.errors import AmygdalaError
from amygdala_tui.cli.places import open_review

# At Python's usual pace, the collector walks every loaded incident often enough to make keys stutter.
_COLLECT_AFTER = (20_000, 10, 100)


def open_app() -> int:
    """Returns the exit status."""
    _require_terminal("the review app needs a terminal; `amygdala holds` and `amygdala list` print what it shows")
    gc.disable()  # imports make no garbage, and collecting among them delays the first frame
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # the search for them opens every installed package
    os.environ.setdefault("TEXTUAL_FPS", "250")  # a paint waits for the next frame; an idle app draws none
    from amygdala_tui.app import ReviewApp

    review = open_review()
    gc.freeze()
    gc.set_threshold(*_COLLECT_AFTER)
    gc.enable()
    app = ReviewApp(review)
    app.run()
    return app.return_code or 0


def demo() -> None:
    """Watch a scripted agent meet the guard, in a scratch project. Needs no agent and no key."""
    _require_terminal("the demo needs a terminal")
    import typer

    from amygdala_tui.demo.app import run_demo

    if status := run_demo():
        raise typer.Exit(status)
    print("The demo's files are gone. To guard your agent: amygdala install")


def _require_terminal(complaint: str) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise AmygdalaError("invalid_arg", complaint)
