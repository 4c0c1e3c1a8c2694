import json
import os
import sys

import pytest

from amygdala_core.config.home import Home
from amygdala_core.guard.holds import notify
from amygdala_core.journal.verdicts.presence import present
from tests.support.hook import until

RECORDER = "import json, os, sys; print(json.dumps([sys.argv[2:], dict(os.environ)]), file=open(sys.argv[1], 'a'))"


def configure(command, more=""):
    path = Home.find().settings
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"notify = {json.dumps(command)}\n{more}")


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
    monkeypatch.setattr(notify, "SECONDS", 1.5)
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
    assert "the notify command did not start" in caplog.text
