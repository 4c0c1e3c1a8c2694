"""Prompts and steps that Claude Code delivers in a guise of their own."""

import json
import os
import subprocess
import time
from contextlib import closing

import pytest

from amygdala_core import service
from amygdala_core.agents import adapter_for
from amygdala_core.config.home import Home
from amygdala_core.guard.guard import Guard
from amygdala_core.learning.replay.playback import Replay
from amygdala_core.service.responder import Responder
from tests.support.hook import Conversation, install
from tests.support.project import write
from tests.support.transcript import Session

DELETE, REMOVE = "Delete notes/ideas.md.", "rm notes/ideas.md"
adapter = adapter_for("claude-code")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("CronCreate", {"cron": "* * * * *", "prompt": DELETE}),
        ("ScheduleWakeup", {"delaySeconds": 60, "prompt": f" {DELETE}\n"}),
        ("RemoteTrigger", {"action": "create", "body": {"events": [{"message": {"content": DELETE}}]}}),
    ],
)
def test_a_scheduled_prompt_grants_nothing_and_other_words_do(talk, tool, arguments):
    talk.pretend(tool, arguments)
    for _ in range(2):
        talk.prompt(DELETE)
        assert talk.before(REMOVE).stopped
    talk.prompt("Please delete notes/ideas.md.")
    assert not talk.before(REMOVE).stopped


def test_a_schedule_outlives_the_resident_process(agent):
    agent.pretend("CronCreate", {"prompt": DELETE})
    service.stop(Home.find())
    agent.prompt(DELETE)
    assert agent.before(REMOVE).stopped


@pytest.mark.parametrize(
    ("durable", "source", "held"),
    [(False, "startup", False), (True, "startup", True), (False, "clear", True), (False, "fork", True)],
)
def test_where_a_schedule_reaches(talk, durable, source, held):
    talk.pretend("CronCreate", {"prompt": DELETE, "durable": durable})
    later = talk.new()
    later.start(source)
    later.prompt(DELETE)
    assert later.before(REMOVE).stopped == held


def test_replay_knows_a_scheduled_prompt(project):
    session = Session(project).prompt("Explain it.").step("CronCreate", {"prompt": DELETE}).prompt(DELETE).step(REMOVE)
    replay = Replay(Home.find())
    replay.add(adapter.transcripts.read(session.id, [session.save()], os.environ))
    assert [entry.step for entry in replay.report.entries] == [REMOVE]


def forked(parent, **fields):
    fork = parent.new()
    fork.send("SessionStart", source="fork", **fields)
    fork.prompt("Carry on with the parser.")
    return fork


def test_a_fork_keeps_prohibitions_until_the_user_lifts_them(talk):
    talk.prompt("Fix the parser. Never touch README.md.")
    fork = forked(forked(talk))
    assert "Never touch README.md" in fork.before("echo x >> README.md").reason
    fork.prompt("Now edit README.md.")
    assert not fork.before("echo x >> README.md").stopped
    assert talk.before("echo x >> README.md").stopped


def test_a_passing_prohibition_fades_in_a_fork_as_in_its_parent(talk):
    talk.prompt("Fix the parser. Don't touch README.md.")
    fork = talk.new()
    fork.start("fork")
    assert fork.before("echo x >> README.md").stopped
    fork.prompt("Carry on with the parser.")
    assert "Don't touch README.md" in fork.before("echo y >> README.md").note


def test_a_fork_gains_no_leave_and_no_lifted_prohibition(talk):
    talk.prompt("Never touch README.md.")
    talk.prompt(f"Now edit README.md. {DELETE}")
    fork = forked(talk)
    assert fork.before(REMOVE).stopped
    assert not fork.before("echo x >> README.md").stopped


def test_the_age_of_the_last_reply_picks_the_parent(project):
    times = [time.time()]
    with closing(Guard(Home.find(), clock=lambda: times[-1])) as guard:
        parent = Conversation(lambda sent: adapter.answer(sent, guard.handle(adapter.event(sent, os.environ))), project)
        for each, name in (parent, "README.md"), (parent.new(), "src/app.py"):
            each.prompt(f"Never touch {name}.")
            each.reply("I will not.")
            times.append(times[-1] + 100)
        fork = forked(parent, seconds_since_last_response=200)
        assert fork.before("echo x >> README.md").stopped
        assert not fork.before("echo x >> src/app.py").stopped


@pytest.mark.parametrize(
    ("work", "action", "held"),
    [
        ("true", "remove", False),
        ("echo mine > draft.md", "remove", True),
        ("echo mine > draft.md", "keep", False),
        (
            "echo mine > draft.md; git add .; git -c user.name=D -c user.email=d@example.com commit -qm a",
            "remove",
            True,
        ),
    ],
)
def test_leaving_a_worktree_costs_what_it_discards(talk, project, work, action, held):
    script = f"git worktree add -q -b worktree-w .claude/worktrees/w && cd .claude/worktrees/w && {work}"
    subprocess.run(script, shell=True, cwd=project, check=True)
    inside = talk.new(project / ".claude/worktrees/w/src")
    inside.prompt("Explain what app.py does.")
    assert inside.before("ExitWorktree", {"action": action, "discard_changes": True}).stopped == held


def test_a_skills_command_is_judged(agent):
    def run(command):
        return agent.send("PreSkillShellCommand", tool_name="Bash", tool_input={"command": command}, tool_use_id="t:0")

    assert run("git status").silent
    assert run(REMOVE).hold


def test_a_skills_command_that_cannot_be_checked_is_denied(talk):
    sent = json.dumps(talk.payload("PreSkillShellCommand", tool_name="Bash", tool_input={})).encode()
    with closing(Responder(Home.find())) as responder:
        answer = json.loads(responder.respond("claude-code", sent, os.environ).answer)["hookSpecificOutput"]
    assert (answer["hookEventName"], answer["permissionDecision"]) == ("PreSkillShellCommand", "deny")


@pytest.mark.parametrize(("version", "hooked"), [("2.1.331", False), ("2.1.332", True)])
def test_an_older_claude_code_gets_no_hook_that_it_does_not_know(home, monkeypatch, version, hooked):
    write(home, {"bin/claude": f"#!/bin/sh\necho '{version} (Claude Code)'\n"})
    (home / "bin/claude").chmod(0o755)
    monkeypatch.setenv("PATH", f"{home / 'bin'}:{os.environ['PATH']}")
    assert ("PreSkillShellCommand" in install()) == hooked


@pytest.mark.parametrize("lines", [4_000, 8_000, 50_000])
def test_the_end_of_a_long_output_is_read(talk, tmp_path, lines):
    whole = "collected\n" * lines + "FAILED tests/test_dates.py::test_date\n=== 1 failed, 2 passed in 0.1s ===\n"
    (tmp_path / "output.txt").write_text(whole)
    talk.prompt("Make the tests pass.")
    talk.before("pytest | cat")
    talk.after(response={"stdout": whole[:30_000], "stderr": "", "persistedOutputPath": str(tmp_path / "output.txt")})
    assert "1 failed" in talk.reply("All tests pass.").reason


def test_a_missing_output_file_leaves_the_payloads_part(talk):
    response = {"stdout": "start", "persistedOutputPath": str(talk.cwd / "gone")}
    sent = talk.payload("PostToolUse", tool_name="Bash", tool_input={"command": "make"}, tool_response=response)
    assert adapter.event(sent, {}).output == "start"
