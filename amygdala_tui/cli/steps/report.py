"""`amygdala report`: which agent needs a person, and which "done" holds."""

import re
from typing import Annotated

import typer

from amygdala_tui.cli.output import AsJson, show_json, warn
from amygdala_tui.cli.places import open_review

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_PART = r"(\d{1,9}(?:\.\d{1,9})?)([smhdw])"


def report(
    since: Annotated[str, typer.Option(metavar="SPAN", help="How far back, such as 90m, 9h or 3d.")] = "1d",
    project: Annotated[str, typer.Option(metavar="P", help="Only this project: its folder, or its name.")] = "",
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown, for a pull request.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show how each conversation stands, those that need you first."""
    from amygdala_core.review.statuses import status_json
    from amygdala_tui import report_words

    if markdown and as_json:
        raise typer.BadParameter("give --markdown or --json, not both")
    span, review = _seconds(since), open_review()
    review.warn = warn
    now = review.clock()
    found = review.statuses.recent(now - span, project)
    if as_json:
        show_json({"conversations": list(map(status_json, found))})
    else:
        print("\n".join((report_words.markdown if markdown else report_words.plain)(found, since, now)))


def _seconds(span: str) -> float:
    if not re.fullmatch(f"(?:{_PART})+", span.lower()):
        raise typer.BadParameter(f"{span!r} is not a span of time such as 90m, 9h or 3d", param_hint="--since")
    return sum(float(number) * _UNITS[unit] for number, unit in re.findall(_PART, span.lower()))
