"""`amygdala judge`: which judge is in use, and how it is doing."""

from dataclasses import asdict

from amygdala_tui.cli.output import AsJson, local_time, show, show_json
from amygdala_tui.cli.places import open_review

_TO_THE_SECOND = "%Y-%m-%d %H:%M:%S"


def judge(as_json: AsJson = False) -> None:
    """Show which judge is in use, and how its last request went. Sends nothing."""
    from amygdala_core.review.report import timestamp

    review = open_review()
    status = review.judge_status()
    name = f"{status.model} at {status.url}"
    if as_json:
        show_json(asdict(status) | {"at": timestamp(status.at), "retry_at": timestamp(status.retry_at)})
    elif not status.url:
        show(f"The built-in judge is in use. To add a remote one, put a [judge] table in {review.home.settings}.")
    elif status.at is None:
        show(f"{name}: not asked yet.")
    else:
        until = f" until {local_time(status.retry_at, _TO_THE_SECOND)}" if status.retry_at else ""
        show(f"{name}: {status.state.replace('_', ' ')}{until}.")
        show(f"Last attempt, {local_time(status.at, _TO_THE_SECOND)}: {status.cause or 'ok'}.")
