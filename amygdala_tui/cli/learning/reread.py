"""`amygdala reread`: has the second reader label flags and suggest wordings."""

from dataclasses import asdict
from typing import Annotated

import typer

from amygdala_tui.cli.output import AsJson, show, show_json, warn
from amygdala_tui.cli.places import open_review


def reread(
    limit: Annotated[int, typer.Option(min=0, max=10_000, help="The most flags to label in this run.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Send recent flags, redacted, to the stronger model in config.toml. It labels them and changes no rule."""
    done = open_review().reread(limit)
    if as_json:
        show_json(asdict(done))
    else:
        for each in done.labels:
            show(f"{each.label.replace('_', ' ')}  {each.check}  {' '.join(each.subject.split())[:100]}")
            if each.reason:
                show(f"  {each.reason}")
        for new in done.suggestions:
            show(f"{new.proposal or 'No proposal'}: reword the {new.question} question; {new.remark}")
            if new.wording:
                show(f"  {new.wording}")
        cap = f"Requests today: {done.requests_today} of {done.daily_cap}."
        rest = " The daily cap is reached, so the rest waits." if done.capped else ""
        show(f"Model-labelled by {done.model}: {len(done.labels)}. {cap}{rest}")
    if done.trouble:
        warn(done.trouble)
        raise typer.Exit(1)
