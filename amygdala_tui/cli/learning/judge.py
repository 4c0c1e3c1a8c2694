"""`amygdala judge`: which judge is in use, how it is doing, and its examination."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import typer

from amygdala_tui.cli.output import AsJson, local_time, show, show_json
from amygdala_tui.cli.places import open_review

if TYPE_CHECKING:
    from amygdala_core.review import Score

_TO_THE_SECOND = "%Y-%m-%d %H:%M:%S"

group = typer.Typer()


@group.callback(invoke_without_command=True)
def judge(context: typer.Context, as_json: AsJson = False) -> None:
    """Show which judge is in use, and how its last request went. Sends nothing."""
    from amygdala_core.review.report import timestamp

    if context.invoked_subcommand:
        return
    review = open_review()
    status, scores = review.judge_status(), review.judge_scores()
    name = f"{status.model} at {status.url}"
    if as_json:
        times = {"at": timestamp(status.at), "retry_at": timestamp(status.retry_at)}
        show_json(asdict(status) | times | {"scores": [asdict(each) for each in scores]})
    elif not status.url:
        show(f"The built-in judge is in use. To add a remote one, put a [judge] table in {review.home.settings}.")
    elif status.at is None:
        show(f"{name}: not asked yet.")
    else:
        until = f" until {local_time(status.retry_at, _TO_THE_SECOND)}" if status.retry_at else ""
        show(f"{name}: {status.state.replace('_', ' ')}{until}.")
        show(f"Last attempt, {local_time(status.at, _TO_THE_SECOND)}: {status.cause or 'ok'}.")
    if status.url and not as_json:
        _show(scores)


@group.command()
def qualify(as_json: AsJson = False) -> None:
    """Put the bundled cases to the judge. It acts only on the questions that it passes. Exits 1 if it fails one."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Asking the judge", total=None)
        scores = open_review().qualify_judge(lambda done, total: bar.update(task, completed=done, total=total))
    if as_json:
        show_json({"scores": [asdict(each) for each in scores]})
    else:
        _show(scores)
    raise typer.Exit(0 if all(each.passed for each in scores) else 1)


def _show(scores: "list[Score]") -> None:
    if not scores:
        show("It has not qualified. Run `amygdala judge qualify`.")
        return
    show(f"Examined: {', '.join(dict.fromkeys(each.model for each in scores if each.model))}")
    for each in scores:
        marks = f"{each.right:2} of {each.cases:2} right, {each.false_yes:2} false yes, {each.unknown:2} unknown"
        show(f"  {each.question:9}{marks}  {'qualified' if each.passed else 'stays in shadow'}")
