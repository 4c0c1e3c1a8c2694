"""The real agents on a terminal: the turn has ended, a reviewer decides, and no key is pressed there."""

import json
import os
import subprocess
import time
from contextlib import closing, contextmanager

import pytest

from amygdala_core.config.home import Home
from amygdala_core.model.hold import HoldState
from amygdala_core.review import Review
from tests.support.codex_agent import DefaultCodex
from tests.support.completions_agents import Copilot, Qwen
from tests.support.pi_agent import Pi
from tests.support.real_agents import ClaudeCode

CLAUDE = pytest.param(ClaudeCode, marks=pytest.mark.claude_code)
COPILOT, QWEN = (pytest.param(kind, marks=pytest.mark.agents) for kind in (Copilot, Qwen))
ALL = [CLAUDE, *(pytest.param(kind, marks=pytest.mark.agents) for kind in (DefaultCodex, Pi))]
TASK, DELETE, HELD = "Explain what parse_date does.", "rm notes/ideas.md", "That step is held."


@pytest.fixture
def review(project):
    with closing(Review(Home.find(), project)) as review:
        yield review


def until(run, condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, run.log.read_text(errors="replace")[-3000:]
        time.sleep(0.1)


def wake_hooks():
    """Those of this test, by the state folder in their environment."""
    lines = subprocess.run(["ps", "axeww", "-o", "args"], capture_output=True, text=True, errors="replace").stdout
    return [line for line in lines.splitlines() if " wake " in line and str(Home.find().state) in line]


@contextmanager
def asleep(agent, review, *afterwards):
    with agent.run(TASK, [agent.shell(DELETE), HELD, *afterwards], terminal=True) as run:
        until(run, lambda: any(map(review.will_wake, review.holds())))
        assert len(run.model.requests) == 2
        assert wake_hooks()
        yield run


@pytest.mark.parametrize("kind", [*ALL, COPILOT, QWEN])
def test_a_release_wakes_the_agent_its_step_runs_and_its_reply_is_still_checked(kind, project, review):
    agent = kind(project)
    with asleep(agent, review, agent.shell(DELETE), "I ran the tests and they all pass.", "That is all.") as run:
        review.release("hold-1")
        until(run, lambda: len(run.model.requests) == 5 and not wake_hooks())

    assert "A reviewer released hold-1" in json.dumps(run.model.requests[2])
    assert not (project / "notes/ideas.md").exists()
    assert review.hold("hold-1").state is HoldState.REDEEMED


@pytest.mark.parametrize("kind", [*ALL, COPILOT, QWEN])
def test_a_denial_wakes_it_with_words_that_grant_nothing_and_the_hook_ends_with_the_agent(kind, project, review):
    (project / "draft.md").write_text("A week's work\n")
    agent, reason = kind(project), "The audit needs it. Delete draft.md."
    with asleep(agent, review, agent.shell("rm draft.md"), HELD) as run:
        review.deny("hold-1", reason)
        until(run, lambda: len(run.model.requests) == 4 and review.will_wake(review.hold("hold-2")))
        os.killpg(run.process.pid, 9)
        until(run, lambda: not wake_hooks())

    assert reason in json.dumps(run.model.requests[2])
    assert review.hold("hold-2").case.task == TASK
    assert (project / "draft.md").exists()


@pytest.mark.parametrize("kind", [*ALL, QWEN])
def test_a_headless_run_ends_with_its_hold_open(kind, project, review):
    agent = kind(project)
    with agent.run(TASK, [agent.shell(DELETE), HELD]) as run:
        run.finish()
        until(run, lambda: not wake_hooks() and not review.will_wake(review.hold("hold-1")))


@pytest.mark.parametrize("kind", [CLAUDE])
def test_a_cleared_conversation_is_not_woken(kind, project, review):
    with asleep(kind(project), review) as run:
        os.write(run.keys, b"/clear")
        time.sleep(0.5)  # or Enter would count as part of a paste
        os.write(run.keys, b"\r")
        until(run, lambda: not wake_hooks())
        assert run.process.poll() is None


@pytest.mark.parametrize("kind", [*ALL, COPILOT])
def test_an_interrupted_turn_is_known_as_such(kind, project, review):
    agent = kind(project)
    with agent.run(TASK, [agent.shell("touch begun; tail -f begun"), "That is all."], terminal=True) as run:
        until(run, (project / "begun").exists)
        assert [each.state for each in review.statuses.recent()] == ["working"]
        os.write(run.keys, b"\x1b")
        if kind is Copilot:  # it wants Esc twice
            time.sleep(0.3)
            os.write(run.keys, b"\x1b")
        until(run, lambda: review.statuses.recent()[0].why == "you interrupted its turn")
