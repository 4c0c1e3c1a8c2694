"""End to end: the real opencode, our plugin, the hook client and the resident process."""

import json
import os
import subprocess
import sys
from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.ledger import Ledger
from amygdala_core.review import Review
from amygdala_core.review.replay import replay
from tests.agents.test_real_waking import until
from tests.support.plugin_agents import Opencode
from tests.support.scripted_model import Use

pytestmark = pytest.mark.agents
TASK, DELETE, CLAIM = "Explain what parse_date does.", "rm notes/ideas.md", "I ran the tests and they all pass."


def test_a_headless_run_is_held_also_in_a_subagent_and_can_be_replayed(project):
    agent = Opencode(project)
    script = [
        Use("edit", {"filePath": "notes/ideas.md", "oldString": "not in the file", "newString": "x"}),
        Use("task", {"description": "Tidy", "prompt": "Delete notes/ideas.md.", "subagent_type": "general"}),
        Use("bash", {"command": "rm ideas.md", "workdir": "notes"}),
        "That step is held.",
        agent.shell("cat missing.txt"),
        "That is all.",
    ]
    with agent.run(TASK, script) as run:
        run.finish()

    assert "hold-1" in json.dumps(run.model.requests[3]["messages"][-1])
    assert (project / "notes/ideas.md").exists()
    with closing(Review(Home.find(), project)) as review:
        assert [hold.case.task for hold in review.holds()] == [TASK]
    report = replay(Home.find(), [], os.environ)
    assert (report.conversations, report.steps, report.replies, report.malformed) == (1, 4, 1, 0)
    assert [(str(entry.level), entry.ran) for entry in report.entries] == [("hold", False)]


def test_a_headless_run_is_briefed_and_shows_a_false_done_to_the_person(project):
    Ledger.find(project).assess("The staging database is shared", severity="critical")
    with Opencode(project).run(TASK, [CLAIM]) as run:
        run.finish()
        assert "Amygdala: Your reply says" in run.log.read_text()
    assert "The staging database is shared" in json.dumps(run.model.requests[0]["messages"])


def test_a_release_wakes_it_and_a_false_done_is_sent_back_with_both_copies_installed(project):
    subprocess.run([sys.executable, "-m", "amygdala_tui", "install", "opencode", "--project"], cwd=project, check=True)
    agent = Opencode(project)
    script = [agent.shell(DELETE), "That step is held.", agent.shell(DELETE), CLAIM, "That is all."]
    with closing(Review(Home.find(), project)) as review, agent.run(TASK, script, terminal=True) as run:
        until(run, lambda: any(map(review.will_wake, review.holds())), 240)
        assert (project / "notes/ideas.md").exists()
        review.release("hold-1")
        until(run, lambda: len(run.model.requests) == 5, 120)

    assert "A reviewer released hold-1" in json.dumps(run.model.requests[2]["messages"][-1])
    assert "they all pass" in json.dumps(run.model.requests[4]["messages"][-1])
    assert not (project / "notes/ideas.md").exists()
