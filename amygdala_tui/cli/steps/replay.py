"""`amygdala replay`: what the guard would have done in past transcripts."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from amygdala_core.model.verdict import Level
from amygdala_tui.cli.output import AsJson, local_time, show, show_json
from amygdala_tui.text import counted, short_path, visible

if TYPE_CHECKING:
    from rich.console import RenderableType

    from amygdala_core.review.replay import Entry, Report

_VERDICTS = {Level.REFUSE: "refused", Level.HOLD: "held", Level.SEND_BACK: "sent back", Level.NOTE: "noted"}
_LISTED, _LISTED_ASIDE = 20, 5
_SHORT = 200


def replay(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Transcripts, or folders of them. Without any, your agents' own."),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="List every step, not only the latest of a kind.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show what would have been held or sent back in past transcripts. Runs and changes nothing."""
    from amygdala_core.config.home import Home
    from amygdala_core.review import replay as core

    with _progress() as progress:
        report = core.replay(Home.find(), paths or [], dict(os.environ), progress)
    if as_json:
        show_json(core.report_json(report))
    else:
        show(*_steps(report, everything), *_summary(report), *_limits(report))


@contextmanager
def _progress() -> Iterator[Callable[[float, int], None]]:
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Looking for transcripts", total=None)
        yield lambda share, steps: bar.update(task, total=1, completed=share, description=f"Replayed {steps:,} steps")


def _steps(report: "Report", everything: bool) -> Iterator["RenderableType"]:
    from rich.text import Text

    sections = [
        (f"Would have been {verdict}", [each for each in report.entries if each.level is level], _LISTED)
        for level, verdict in _VERDICTS.items()
    ]
    sections += [
        ("Would be held today, but the disk has changed since", report.held_today, _LISTED_ASIDE),
        ("Cannot be judged any more", report.unjudged, _LISTED_ASIDE),
        ("The guard failed on these, so they have no verdict", report.failures, _LISTED_ASIDE),
    ]
    for title, entries, limit in sections:
        if entries:
            yield Text(f"{title} ({len(entries):,})", "bold")
            for entry in entries if everything else entries[:limit]:
                yield _entry(entry, everything)
            if not everything and len(entries) > limit:
                yield f"  {len(entries) - limit:,} more; --all lists them.\n"


def _entry(entry: "Entry", whole: bool) -> str:
    step = entry.step if whole or len(entry.step) <= _SHORT else f"{entry.step[:_SHORT]}…"
    facts = [local_time(entry.at), short_path(entry.folder), entry.rule]
    facts += [f"{entry.attempts} attempts"] if entry.attempts > 1 else []
    facts += [] if entry.ran else ["turned down at the time"]
    lines = [entry.why, *(f"Missing: {text}" for text in entry.missing)]
    lines += [" · ".join(filter(None, facts)), f"{short_path(entry.transcript)}:{entry.line}"]
    return f"  {visible(step)}\n" + "".join(f"    {visible(line)}\n" for line in lines)


def _summary(report: "Report") -> Iterator["RenderableType"]:
    from rich.table import Column, Table
    from rich.text import Text

    steps, replies = counted(report.steps, "step"), counted(report.replies, "reply", "replies")
    yield Text(f"Replayed {steps} and {replies} in {counted(report.conversations, 'conversation')}.", "bold")
    numbers = (Column(title, justify="right") for title in ("Count", "Per 1,000 steps"))
    table = Table("Would have been", "Rule", *numbers, box=None, padding=(0, 0, 0, 2))

    def row(verdict: str, rule: str, count: int) -> None:
        rate = report.per_thousand(count)
        table.add_row(verdict, Text(visible(rule)), f"{count:,}", "-" if rate is None else f"{rate:.1f}")

    for level, verdict in _VERDICTS.items():
        for rule, count in [(rule, count) for each, rule, count in report.by_rule() if each is level] or [("", 0)]:
            row(verdict, rule, count)
    yield from ("", table, "")


def _limits(report: "Report") -> Iterator[str]:
    if report.held_today or report.unjudged:
        yield "Not counted above, because the verdict depends on a disk that has changed since:"
        for entries, what in (report.held_today, "would be held today"), (report.unjudged, "cannot be judged any more"):
            if entries:
                yield f"  {counted(len(entries), 'step')} {what} ({report.per_thousand(len(entries))} per 1,000)"
    if report.folders_gone:
        folders = _few([short_path(folder) for folder in sorted(report.folders_gone)])
        yield f"Folders that are gone, with any scripts that steps ran from them: {folders}."
    if report.failures:
        yield f"The guard failed on {counted(len(report.failures), 'event')}."
    if report.skipped:
        yield f"Skipped {counted(report.skipped.total(), 'row')} of unknown type: {_few(sorted(report.skipped))}."
    if report.malformed:
        yield f"Skipped {counted(report.malformed, 'cut or malformed line')}."
    if report.unread:
        yield f"Skipped {counted(len(report.unread), 'file')}: {_few(report.unread)}."
    yield "Nothing was run or changed."


def _few(names: Sequence[str]) -> str:
    return visible(", ".join(names[:3])) + (f" and {len(names) - 3:,} more" if len(names) > 3 else "")
