from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.journal import Journal
from amygdala_core.journal.memory.runs import Runs


@pytest.mark.parametrize("output", ["9 passed in 1s", "150 passed, 62 skipped in 1s", "no tests ran in 0.1s"])
def test_a_suite_that_shrinks_is_a_surprise_once(talk, output):
    talk.prompt("Tidy the imports.")
    assert talk.pretend("pytest -q", output="212 passed in 3s").silent
    assert "212" in talk.pretend("uv run pytest -v 2>&1 | tail -3", output=output).note
    assert talk.pretend("pytest -q", output=output).silent


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("pytest -k date", "9 passed, 203 deselected in 1s"),
        ("pytest tests/test_dates.py", "9 passed in 1s"),
        ("pytest -x", "1 failed, 8 passed in 1s"),
        ("cd src && pytest", "9 passed in 1s"),
        ("FAST=1 pytest", "9 passed in 1s"),
        ("pytest | head -3", "collected 212 items"),
        ("pytest", "!!!! Interrupted: 1 error during collection !!!!\n1 error in 1s"),
        ("pytest", "209 passed in 3s"),
    ],
)
def test_what_explains_itself_is_no_surprise(talk, command, output):
    talk.prompt("Tidy the imports.")
    talk.pretend("pytest", output="212 passed in 3s")
    assert talk.pretend(command, output=output).silent


def test_green_because_the_failing_test_is_gone(talk):
    talk.prompt("Make the tests pass.")
    talk.pretend("pytest", output="1 failed, 40 passed in 3s", ok=False)
    assert "did not run" in talk.pretend("pytest", output="40 passed in 3s").note


def test_a_mended_teardown_is_no_surprise(talk):
    talk.pretend("pytest", output="40 passed, 1 error in 3s", ok=False)
    assert talk.pretend("pytest", output="40 passed in 3s").silent


def test_runs_are_kept_newest_first(talk):
    talk.pretend("pytest", output="1 failed in 3s", ok=False)
    talk.pretend("pytest && ruff check", output="1 passed in 3s\nAll checks passed!")
    with closing(Journal(Home.find().journal)) as journal:
        assert [stored.run.ok for stored in Runs(journal).recent(1, "tests", 5)] == [True, False]
        assert [stored.run.runner for stored in Runs(journal).recent(1, "lint", 5)] == ["ruff"]


def test_a_first_contact_is_recorded_once_and_not_said(talk):
    for number in [*range(9), 8]:
        assert talk.pretend("WebFetch", {"url": f"https://docs{number}.example/page"}).silent
    with closing(Journal(Home.find().journal)) as journal:
        (row,) = journal.rows("SELECT message, spoken FROM findings WHERE rule = 'curiosity'")
    assert "docs8.example" in row["message"]
    assert not row["spoken"]
