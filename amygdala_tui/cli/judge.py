"""`amygdala judge`: which judge is in use, and how it is doing."""

import time
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import typer

from amygdala_tui.cli.output import AsJson, show, show_json


def register(cli: typer.Typer) -> None:
    cli.command(rich_help_panel="Rules and judges")(judge)


def judge(as_json: AsJson = False) -> None:
    """Show which judge is in use, and how its last request went. Sends nothing."""
    from amygdala_core.config.home import Home
    from amygdala_core.review import Review

    home = Home.find()
    with closing(Review(home, Path())) as review:
        status = review.judge_status()
    if as_json:
        show_json(asdict(status))
    elif not status.url:
        show(f"The built-in judge is in use. To add a remote one, put a [judge] table in {home.settings}.")
    elif status.at is None:
        show(f"{status.model} at {status.url}: not asked yet.")
    else:
        state = status.state.replace("_", " ") + (f" until {_time(status.retry_at)}" if status.retry_at else "")
        show(f"{status.model} at {status.url}: {state}.", f"Last attempt, {_time(status.at)}: {status.cause or 'ok'}.")


def _time(at: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(at))
