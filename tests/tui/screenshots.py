"""Writes current pictures of the app to screenshots/."""

import asyncio
import os
import re
import tempfile
import time
from pathlib import Path

from tests.tui.pictures import posed

FOLDER = Path(__file__).resolve().parents[2] / "screenshots"
WIDE = (
    "held",
    "held-light",
    "held-diff",
    "release",
    "deny",
    "incidents",
    "incidents-edit",
    "rules",
    "rules-approve",
    "rules-revert",
    "rules-check",
    "rules-mode",
    "agents",
    "activity-steps",
    "help",
    "palette",
)
NARROW = ("held", "rules", "agents")


async def picture(name, size):
    with tempfile.TemporaryDirectory(prefix="amy-") as folder:
        home = Path(folder).resolve()
        os.environ.update(HOME=str(home), AMYGDALA_HOME=str(home / "state"))
        with posed(name) as (app, story):
            async with app.run_test(size=size) as pilot:
                await story(pilot)
                return re.sub(r"terminal-\d+-", "terminal-", app.export_screenshot(simplify=True))


def main():
    for name in ("NO_COLOR", "AMYGDALA_PATH", "NERVOUS_STATE_ROOT"):
        os.environ.pop(name, None)
    os.environ["TZ"] = "UTC"
    time.tzset()
    FOLDER.mkdir(exist_ok=True)
    for names, size, suffix in ((WIDE, (120, 32), ""), (NARROW, (80, 24), "-80x24")):
        for name in names:
            (FOLDER / f"{name}{suffix}.svg").write_text(asyncio.run(picture(name, size)), encoding="utf-8")


if __name__ == "__main__":
    main()
