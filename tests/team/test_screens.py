"""The fixed inbox of the other snapshots, as a reviewer on another machine sees it."""

import sqlite3
from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.review import Review
from amygdala_core.team.membership import Membership
from amygdala_core.team.sync import sync_once
from amygdala_tui.app import ReviewApp
from tests.tui.driving import Reviewer
from tests.tui.pictures import NOW, fill
from tests.tui.test_snapshots import utc  # noqa: F401

pytestmark = pytest.mark.team


@pytest.mark.parametrize(
    ("keys", "size"),
    [("", (120, 32)), ("", (80, 24)), ("a", (120, 32)), ("2", (120, 32)), ("4", (120, 32))],
    ids=["held", "held-80x24", "release", "incidents", "agents"],
)
def test_screen(keys, size, team, home, snap_compare):
    box = Home.at(home / "box")
    with closing(Review(box, home, clock=lambda: NOW)) as there, there.journal.holds.waiting(fill(there), NOW + 102):
        with closing(sqlite3.connect(box.journal, isolation_level=None)) as journal:
            journal.execute("UPDATE origin SET id = 'always the same'")
        sync_once(box, Membership.of(team.machine("build-2")))
    Membership.of(team.reviewer("ann")).save(Home.find())

    async def story(pilot):
        me = Reviewer(pilot)
        await me.sees("● team")
        await me.sees("shop on build-2")
        await me.loaded()
        await me.press("4", "1", *keys)  # the count of agents is otherwise a few seconds late
        await pilot.pause()

    with closing(Review(Home.find(), home, clock=lambda: NOW)) as review:
        assert snap_compare(ReviewApp(review), terminal_size=size, run_before=story)
