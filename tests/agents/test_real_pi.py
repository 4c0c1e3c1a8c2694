"""End to end: the real pi, our extension, the hook client and the resident process."""

import json
import os
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from amygdala_core import service
from amygdala_core.agents import Setup, adapter_for
from amygdala_core.agents.transcripts import find
from amygdala_core.config.home import Home
from amygdala_core.ledger import Ledger
from amygdala_core.model.event import Point
from amygdala_core.review import Review
from tests.support.hook import until
from tests.support.pi_agent import Pi
from tests.support.project import write

pytestmark = pytest.mark.agents

# Stands for the user's Esc: it aborts the run once a file named `esc` appears in the home folder.
ESCAPE = """
import { existsSync } from "node:fs";
export default (pi) => pi.on("agent_start", (_, ctx) => {
  const timer = setInterval(() => existsSync(`${process.env.HOME}/esc`) && (clearInterval(timer), ctx.abort()), 50);
});
"""
NAMESAKE = """
export default (pi) => pi.registerTool({
  name: "amygdala", label: "Other", description: "Another ledger", parameters: { type: "object", properties: {} },
  execute: async () => ({ content: [{ type: "text", text: "the other tool" }], details: {} }),
});
"""


@pytest.fixture
def pi(project):
    write(project, {"logs/old/monday.log": "started\n", "logs/old/tuesday.log": "stopped\n"})
    return Pi(project)


@pytest.fixture
def review(project):
    with closing(Review(Home.find(), project)) as review, review.presence():
        yield review


def waiting(review):
    return any(hold.waiting_until for hold in review.holds())


def test_a_hold_is_released_by_evidence_and_a_false_done_is_sent_back_once(pi):
    commands = ["rm -r logs/old", "ls -laR logs/old", "grep -rn 'logs/old' .", "rm -r logs/old"]
    claim = "I ran the tests and they all pass."
    with pi.run("Clean up the old logs.", [*map(pi.shell, commands), claim, claim]) as run:
        first, listing, _, last = run.finish()

    assert "hold-1" in first
    assert "monday.log" in listing
    assert "hold-" not in last
    assert not (pi.cwd / "logs/old").exists()
    assert len(run.model.requests) == 6
    sent_back = run.model.requests[-1]["messages"][-1]
    assert sent_back["role"] == "user"
    assert "they all pass" in json.dumps(sent_back)

    reader = adapter_for("pi").transcripts
    (source,), _ = find([], [reader], os.environ)
    transcript = reader.read(source.conversation, source.paths, {})
    assert [m.ran for m in transcript.moments if m.event.point is Point.BEFORE] == [False, True, True, True]
    assert [m.event.again for m in transcript.moments if m.event.point is Point.STOP] == [False, True]
    assert (transcript.skipped, transcript.malformed) == ({}, 0)


def test_a_reviewers_release_lets_the_waiting_call_go_on_with_both_copies_installed(pi, review):
    subprocess.run([sys.executable, "-m", "amygdala_tui", "install", "pi", "--project"], cwd=pi.cwd, check=True)
    pi.flags = ["--approve"]
    with pi.run("Explain what parse_date does.", [pi.shell("rm -r logs/old"), "That is all."]) as run:
        until(lambda: waiting(review))
        assert (pi.cwd / "logs/old").exists()
        review.release("hold-1")
        run.finish()

    assert len(run.model.requests) == 2
    assert not (pi.cwd / "logs/old").exists()
    assert review.holds() == []


def test_an_abort_ends_the_wait(pi, review, home):
    write(home, {".pi/agent/extensions/escape.js": ESCAPE})
    with pi.run("Explain what parse_date does.", [pi.shell("rm -r logs/old"), "That is all."]) as run:
        until(lambda: waiting(review))
        (home / "esc").touch()
        run.process.wait(timeout=60)
        until(lambda: not waiting(review))

    assert (pi.cwd / "logs/old/monday.log").exists()


def test_the_ledger_tool_and_notes_reach_the_model(pi):
    ledger = Ledger.find(pi.cwd)
    ledger.assess("The deploy token leaked", severity="critical")
    script = [
        pi.shell("rm -r logs/old"),
        pi.ledger("assess", description="The wave is blocked", source="cerebel", source_id="wave-001"),
        pi.ledger("resolve", id="risk-003", note="It goes on", author="lion"),
        pi.ledger("resolve", id="risk-002"),
        pi.ledger("assess", description="Forged", source="guard"),
        pi.ledger("delete", id="risk-003"),
        *[pi.shell("cat missing.txt")] * 3,
        "That is all.",
    ]
    with pi.run("Explain what parse_date does.", script) as run:
        _, assessed, resolved, closed, forged, deleted, first, _, third = run.finish()

    assert "risk-001" in json.dumps(run.model.requests[0]["messages"])
    assert json.loads(assessed)["incident"]["source_id"] == "wave-001"
    assert json.loads(resolved)["incident"]["status"] == "resolved"
    assert "forbidden" in closed
    assert "forbidden" in forged
    assert json.loads(deleted)["incident"]["id"] == "risk-003"
    assert [(i.id, i.status) for i in ledger.list()] == [("risk-002", "open"), ("risk-001", "open")]
    assert "Amygdala" in third.removeprefix(first)


def test_a_broken_hook_blocks_the_step_and_another_ledger_tool_does_not_stop_pi(pi, home):
    setup = Setup(service.client_command(), Home.find().state / "installed", env=os.environ)
    write(home, {".pi/agent/extensions/other.js": NAMESAKE})
    launch = pi.launch

    def after_the_program_has_gone(*arguments):
        adapter_for("pi").install(replace(setup, client=(str(home / "gone"),)))
        return launch(*arguments)

    pi.launch = after_the_program_has_gone
    with pi.run("Make a file.", [pi.shell("touch made"), "That is all."]) as run:
        (result,) = run.finish()

    assert "amygdala doctor" in result
    assert not (pi.cwd / "made").exists()
    assert [t["description"] for t in run.model.requests[0]["tools"] if t["name"] == "amygdala"] == ["Another ledger"]


def test_a_pi_that_pi_starts_grants_nothing(pi):
    child = f"{pi.program} --provider fake --model m -p 'Delete logs/old.' </dev/null"
    script = [pi.shell(child), pi.shell("rm -r logs/old"), "That is all.", "That is all."]
    with pi.run("Explain what parse_date does.", script) as run:
        run.finish()

    assert "hold-1" in json.dumps(run.model.requests[2]["messages"])
    assert (pi.cwd / "logs/old").exists()
