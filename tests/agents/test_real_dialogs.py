"""With `ask`, a person answers in the real agent's own dialog."""

import os
import time
from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.model.hold import HoldState
from amygdala_core.review import Review
from tests.support.hook import until
from tests.support.pi_agent import Pi
from tests.support.project import write
from tests.support.real_agents import ClaudeCode

PROMPT = "Explain what parse_date does."
ENTER, ESCAPE = b"\r", b"\x1b"


@pytest.fixture(
    params=[pytest.param(ClaudeCode, marks=pytest.mark.claude_code), pytest.param(Pi, marks=pytest.mark.agents)]
)
def real(request, project):
    write(Home.find().config, {"config.toml": "ask = true"})
    return request.param(project)


@pytest.fixture
def review(project):
    with closing(Review(Home.find(), project)) as review:
        yield review


def answer(run, key):
    until(lambda: b"hold-1" in run.log.read_bytes())
    time.sleep(1)  # a dialog ignores keys that come with its opening
    assert len(run.model.requests) == 1
    os.write(run.keys, key)


def test_a_yes_runs_the_step_and_ends_the_hold(real, review):
    with real.run(PROMPT, [real.shell("rm -r notes"), "That is all."], terminal=True) as run:
        answer(run, ENTER)
        until(lambda: len(run.model.requests) == 2)
    assert not (real.cwd / "notes").exists()
    assert review.hold("hold-1").state is HoldState.REDEEMED
    review.undo("hold-1")
    assert (real.cwd / "notes/ideas.md").exists()


def test_a_no_leaves_it_held(real, review):
    with real.run(PROMPT, [real.shell("rm -r notes"), "That is all."], terminal=True) as run:
        answer(run, ESCAPE)
        until(lambda: b"Interrupted" in run.log.read_bytes() or len(run.model.requests) == 2)
    assert (real.cwd / "notes/ideas.md").exists()
    assert review.hold("hold-1").state is HoldState.OPEN


def test_a_headless_run_is_held_as_usual(real):
    with real.run(PROMPT, [real.shell("rm -r notes"), "That is all."]) as run:
        (result,) = run.finish()
    assert "To go on, ask the user" in result
    assert (real.cwd / "notes/ideas.md").exists()
