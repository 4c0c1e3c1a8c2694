"""A hold waits for a person to see it."""

import sys
import time
from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.model.hold import HoldState
from amygdala_core.review import Review
from amygdala_tui.cli import main


@pytest.fixture
def review(project):
    with closing(Review(Home.find(), project)) as review:
        yield review


def after(days, review, hold):
    review.clock = lambda: time.time() + days * 86_400
    review.catch_up()
    return review.hold(hold)


def test_the_day_starts_at_first_sight(talk, review):
    hold = talk.before("rm -r notes").hold
    review.saw(after(3, review, hold))
    review.saw(after(3.9, review, hold))
    assert review.hold(hold).state is HoldState.OPEN
    assert after(4.1, review, hold).reason == "nobody acted on it for a day"


def test_an_unseen_hold_waits_two_weeks(talk, review):
    hold = talk.before("rm -r notes").hold
    assert after(13.9, review, hold).state is HoldState.OPEN
    assert after(14.1, review, hold).reason == "nobody saw it in two weeks"


@pytest.mark.parametrize(
    ("flags", "terminal", "seen"),
    [([], True, True), ([], False, False), (["--count"], True, False), (["--json"], True, False)],
)
def test_only_the_list_in_a_terminal_counts_as_seen(talk, review, monkeypatch, flags, terminal, seen):
    hold = talk.before("rm -r notes").hold
    monkeypatch.setattr(sys.stdout, "isatty", lambda: terminal)
    assert main(["holds", *flags]) == 0
    assert after(3, review, hold).state is (HoldState.LAPSED if seen else HoldState.OPEN)
