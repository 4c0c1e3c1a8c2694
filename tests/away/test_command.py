import json
import os
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from amygdala_core.away import command, courier, turns
from amygdala_core.config.home import Home
from amygdala_core.journal.verdicts.presence import last_touch, present, touch
from amygdala_core.model import status
from amygdala_core.review import Review
from tests.support.hook import in_process, until
from tests.tui.driving import reviewing

RECORDER = "import json, os, sys; print(json.dumps([sys.argv[2:], dict(os.environ)]), file=open(sys.argv[1], 'a'))"


def configure(notify, more=""):
    path = Home.find().settings
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"notify = {json.dumps(notify)}\n{more}")


@pytest.fixture
def calls(tmp_path):
    log = tmp_path / "notified"
    log.touch()
    configure([sys.executable, "-c", RECORDER, str(log)], "wait_seconds = 0\n")

    def calls(number):
        until(lambda: log.read_text().count("\n") >= number)
        return [json.loads(line) for line in log.read_text().splitlines()]

    return calls


def test_a_hold_for_a_person_is_announced_once_and_so_is_a_refusal(calls, agent, monkeypatch):
    agent.prompt("fix the date parser")
    monkeypatch.setenv("DISPLAY", ":7")  # the resident process has started without it
    monkeypatch.setenv("ONLY_THE_AGENTS", "1")
    hold = agent.before("rm -r notes").hold
    ((arguments, env),) = calls(1)
    assert arguments == [f"Amygdala held a step in {agent.cwd.name}", f"{hold}: rm -r notes"]
    assert (env["AMYGDALA_HOLD"], env["DISPLAY"]) == (hold, ":7") and "ONLY_THE_AGENTS" not in env
    assert agent.before("rm -rf notes").hold == hold
    assert agent.before("rm -rf ~").stopped
    assert [env["AMYGDALA_EVENT"] for _, env in calls(2)] == ["held", "refused"]


def test_nothing_is_announced_with_the_app_open_or_when_the_agent_can_release_it(calls, talk):
    with present(Home.find()):
        assert talk.before("rm -rf /").stopped
    assert talk.before('rm -rf "$(cat list)"').stopped
    last = talk.before("rm -r notes").hold
    assert [env["AMYGDALA_HOLD"] for _, env in calls(1)] == [last]


def test_the_agents_text_reaches_a_shell_line_only_as_data(talk, tmp_path):
    log, sign = tmp_path / "log", tmp_path / "sign"
    configure(f'echo $AMYGDALA_COMMAND "$2" > {log}.part; mv {log}.part {log}')
    assert talk.before(f"rm -r notes # '\"; $(touch {sign}) \x1b[2J\u202e\nls").stopped
    until(log.exists)
    assert "$(touch" in log.read_text() and "<U+001B>[2J<U+202E> ls" in log.read_text()
    assert not sign.exists()


def test_a_command_that_hangs_is_ended_and_the_answer_does_not_wait(talk, tmp_path, monkeypatch):
    monkeypatch.setattr(command, "SECONDS", 1.5)
    file = tmp_path / "pid"
    configure(f"echo $$ > {file}.part; mv {file}.part {file}; exec sleep 600")
    assert talk.before("rm -r notes").hold
    until(file.exists)

    def gone():
        try:
            os.kill(int(file.read_text()), 0)
        except ProcessLookupError:
            return True

    until(gone)


def test_a_missing_program_changes_no_answer(talk, tmp_path, caplog):
    configure([str(tmp_path / "absent")])
    assert talk.before("rm -r notes").hold == "hold-1"
    until(lambda: "the notify command did not start" in caplog.text)


def test_a_burst_is_one_message_led_by_its_hold(calls, project, monkeypatch):
    monkeypatch.setattr(courier, "QUIET", 600)
    monkeypatch.setattr(courier, "LONGEST_BURST", 600)
    with in_process(project) as talk:
        talk.before("rm -rf ~")
        hold = talk.before("rm -r notes").hold
    ((arguments, env),) = calls(1)
    assert arguments[0] == "Amygdala held a step in project, and 1 more" and "rm -rf ~" in arguments[1]
    assert (env["AMYGDALA_HOLD"], env["AMYGDALA_COUNT"]) == (hold, "2")


def test_an_app_that_is_left_alone_keeps_back_only_what_came_before_its_last_use(calls, talk):
    home = Home.find()
    with present(home):
        talk.before("rm -rf ~")
        touch(home)
        hold = talk.before("rm -r notes").hold
        home.settings.write_text(home.settings.read_text() + "away_minutes = 0.001\n")
        ((_, env),) = calls(1)
    assert (env["AMYGDALA_HOLD"], env["AMYGDALA_COUNT"]) == (hold, "1") and last_touch(home) is None


def test_a_turn_is_announced_when_it_asks_fails_takes_long_or_stalls(calls, talk, monkeypatch):
    talk.prompt("explain the parser")
    talk.reply("It reads dates.")
    talk.prompt("fix the date parser")
    talk.reply("Should it take ISO dates too?")
    assert calls(1)[0][0] == ["An agent has a question in project", "claude-code: Should it take ISO dates too?"]
    talk.prompt("yes")
    talk.pretend("pytest", output="1 failed, 2 passed in 0.1s", ok=False)
    talk.reply("One test still fails.")
    calls(2)
    monkeypatch.setattr(turns, "LONG_TASK", 0)
    talk.prompt("try again")
    talk.pretend("pytest", output="3 passed in 0.1s")
    talk.reply("The tests pass.")
    calls(3)
    talk.prompt("go on")
    monkeypatch.setattr(status, "STALLED_AFTER", 0)
    assert [env["AMYGDALA_EVENT"] for _, env in calls(4)] == ["asking", "failing", "finished", "stalled"]


def test_a_loss_is_announced(calls, talk):
    talk.prompt("fix the date parser")
    talk.before("./unknown-tool")
    shutil.rmtree(talk.cwd / "notes")
    talk.after()
    ((_, env),) = calls(1)
    assert env["AMYGDALA_EVENT"] == "lost" and "notes" in env["AMYGDALA_LOSS"]


async def test_a_key_in_the_app_counts_as_a_touch(project):
    with closing(Review(Home.find(), project)) as review:
        async with reviewing(review) as me:
            opened = last_touch(review.home)
            await me.press("j")
            assert last_touch(review.home) > opened


def test_a_program_that_ends_without_closing_its_guard_still_notifies(calls, project):
    code = "import sys, amygdala_core as a; a.Conversation(sys.argv[1]).before('shell', {'command': 'rm -r notes'})"
    subprocess.run([sys.executable, "-c", code, project], check=True)
    assert calls(1)[0][1]["AMYGDALA_HOLD"] == "hold-1"


def test_a_hold_that_the_agent_could_lift_is_announced_once_it_stops_there(calls, talk):
    talk.prompt("fix the date parser")
    hold = talk.before('rm -rf "$(cat list)"').hold
    talk.reply("That step is held. What should I do?")
    ((_, env),) = calls(1)
    assert (env["AMYGDALA_EVENT"], env["AMYGDALA_HOLD"], env["AMYGDALA_COUNT"]) == ("held", hold, "1")
