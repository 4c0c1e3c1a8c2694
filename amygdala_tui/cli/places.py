"""Where a command runs: its folder, its project, and the review that it opens there."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from amygdala_core.review import Review


def open_review() -> "Review":
    from amygdala_core.config.home import Home
    from amygdala_core.review import Review

    return Review(Home.find(), _here())


def tell_team(ledger: Path | None = None) -> None:
    """After a command has changed a hold or a ledger. Trouble is only a warning, since the change is made."""
    from amygdala_core.config.home import Home
    from amygdala_core.model.errors import AmygdalaError
    from amygdala_core.team.membership import Membership
    from amygdala_tui.cli.output import warn

    try:
        if member := Membership.find(home := Home.find()):
            from amygdala_core.team.sync import send_news

            send_news(home, member, (str(project_root()), str(ledger)) if ledger else None)
    except AmygdalaError as error:
        warn(f"the team will be told later: {error}")


def project_root() -> Path:
    here = Path.cwd()
    folders = (folder for folder in (here, *here.parents) if folder != Path.home())
    return next((folder for folder in folders if (folder / ".git").exists()), here)


def _here() -> Path:
    """A step may have removed the very folder that the shell is in."""
    try:
        return Path.cwd()
    except FileNotFoundError:
        folder = os.environ.get("PWD", "")
        os.chdir("/")
        return Path(folder if os.path.isabs(folder) else "/")
