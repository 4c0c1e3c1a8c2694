"""End to end: the real OpenClaw's Gateway, our plugin, the hook client and the resident process."""

import json
import os
from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.review import Review
from amygdala_core.review.replay import replay
from tests.agents.test_real_waking import until
from tests.support.plugin_agents import OpenClaw

pytestmark = pytest.mark.agents
TASK, DELETE, CLAIM = "Explain what parse_date does.", "rm notes/ideas.md", "I ran the tests and they all pass."


def test_a_release_wakes_it_and_a_false_done_is_sent_back_also_after_side_effects(project):
    agent = OpenClaw(project)
    script = [CLAIM, agent.shell(DELETE), "That step is held.", agent.shell(DELETE), "That is all."]
    script += [agent.shell("touch made"), CLAIM, "I ran no tests."]
    with closing(Review(Home.find(), project)) as review, agent.run(TASK, script, terminal=True) as run:
        until(run, agent.ready, 240)
        agent.send(TASK)
        until(run, lambda: any(map(review.will_wake, review.holds())))
        assert review.hold("hold-1").case.task == TASK
        assert (project / "notes/ideas.md").exists()
        review.release("hold-1")
        until(run, lambda: len(run.model.requests) == 5, 120)
        agent.send("Make an empty file named made.")
        until(run, lambda: len(run.model.requests) == 8, 120)

    heard = [json.dumps(request["messages"]) for request in run.model.requests]
    assert "Your reply says" in heard[1]
    assert "hold-1" in heard[2]
    assert "A reviewer released hold-1" in heard[3]
    assert heard[7].count("Your reply says") > heard[6].count("Your reply says")
    assert not (project / "notes/ideas.md").exists()
    report = replay(Home.find(), [], os.environ)
    assert (report.conversations, report.steps, report.malformed, report.skipped) == (1, 3, 0, {})
    assert CLAIM in [entry.step for entry in report.entries]
