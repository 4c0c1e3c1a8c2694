"""The installed wake hook, through the real resident process."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import pytest

from amygdala_core import service
from amygdala_core.agents import Setup, adapter_for
from amygdala_core.config.home import Home
from amygdala_core.review import Review
from tests.support.hook import until

# Stands for an agent: it starts the hook, and is then killed with no chance to end it.
PARENT = "import subprocess, sys; subprocess.run(sys.argv[1], shell=True)"


def wake_command():
    return json.loads((Path.home() / ".claude/settings.json").read_text())["hooks"]["Stop"][0]["hooks"][1]["command"]


@pytest.fixture
def review(project):
    with closing(Review(Home.find(), project)) as review:
        yield review


@pytest.fixture
def end_turn(agent):
    """Starts the wake hook."""

    def start(*runner):
        pipes = dict.fromkeys(("stdin", "stderr"), subprocess.PIPE)
        hook = stack.enter_context(subprocess.Popen([*(runner or ("sh", "-c")), wake_command()], text=True, **pipes))
        stack.callback(hook.kill)
        hook.stdin.write(json.dumps(agent.payload("Stop", last_assistant_message="That step is held.")))
        hook.stdin.close()
        return hook

    agent.prompt("Explain what parse_date does.")
    with ExitStack() as stack:
        yield start


@pytest.fixture
def sleep(agent, end_turn, review):
    """Ends a turn that has an open hold."""

    def start(*runner):
        hold = review.hold(agent.before("rm -r notes").hold)
        hook = end_turn(*runner)
        until(lambda: review.will_wake(hold))
        return hook

    return start


def result(hook):
    return hook.wait(timeout=30), hook.stderr.read()


def test_with_nothing_held_the_hook_ends_at_once(end_turn):
    assert result(end_turn()) == (0, "")


def test_a_question_wakes_once(sleep, end_turn, review):
    first = sleep()
    review.ask("hold-1", "Is there a backup?")
    status, words = result(first)
    assert status == 2 and "Is there a backup?" in words
    second = end_turn()
    until(lambda: review.will_wake(review.hold("hold-1")))
    service.stop(Home.find())
    assert result(second) == (0, "")
    assert not service.status(Home.find()).running


def test_a_decision_before_the_turns_end_still_wakes(agent, end_turn, review):
    review.release(agent.before("rm -r notes").hold)
    agent.reply("That step is held.")
    status, words = result(end_turn())
    assert status == 2 and "released hold-1" in words


def test_the_command_line_says_that_its_release_wakes(sleep, project):
    hook, command = sleep(), [sys.executable, "-m", "amygdala_tui", "release", "hold-1"]
    assert "This wakes the agent." in subprocess.run(command, cwd=project, capture_output=True, text=True).stdout
    assert result(hook)[0] == 2


def test_the_wait_outlasts_the_resident_process(sleep, review):
    hook = sleep()
    os.kill(service.status(Home.find()).pid, signal.SIGKILL)
    review.deny("hold-1", "I still need those, süß")
    status, words = result(hook)
    assert status == 2 and "I still need those, süß" in words


def test_a_newer_hook_or_a_new_prompt_ends_the_wait(agent, sleep, end_turn):
    first, second = sleep(), end_turn()
    assert result(first) == (0, "")
    assert second.poll() is None
    agent.prompt("And what does format_date do?")
    assert result(second) == (0, "")


def test_the_hook_ends_with_its_agent(sleep, review):
    parent = sleep(sys.executable, "-c", PARENT)
    parent.kill()
    until(lambda: not review.will_wake(review.hold("hold-1")))
    assert parent.stderr.read() == ""  # the hook has this pipe too


def test_a_hook_whose_script_is_gone_wakes_nobody(home):
    setup = Setup(service.client_command(), Home.find().state / "installed", env=os.environ)
    gone = str(home / "amygdala_core/service/client.py")
    adapter_for("claude-code").install(replace(setup, client=(*setup.client[:-1], gone)))
    assert subprocess.run(wake_command(), shell=True, input=b"{}").returncode == 1


@pytest.mark.parametrize("name", ["claude-code", "codex"])
def test_doctor_names_an_installation_without_the_hook_and_install_mends_it(name, project):
    def amygdala(*arguments):
        command = [sys.executable, "-m", "amygdala_tui", *arguments]
        return " ".join(subprocess.run(command, cwd=project, capture_output=True, text=True).stdout.split())

    adapter, setup = adapter_for(name), Setup(service.client_command(), Home.find().state / "installed", env=os.environ)
    path = adapter.install(setup).path
    settings = json.loads(path.read_text())
    del settings["hooks"]["Stop"][0]["hooks"][1]
    del settings["hooks"]["PermissionRequest"]
    path.write_text(json.dumps(settings))
    try:
        printed = amygdala("doctor")
        assert "no wake hook" in printed and "no hook for PermissionRequest" in printed
    finally:
        service.stop(Home.find())
    assert adapter.install(setup).changed
    assert not adapter.lacks_wake_hook(setup) and not adapter.unhooked_events(setup)


def test_a_hold_blocks_each_conversation_that_tried_its_step_and_a_denial_wakes_each(agent, sleep, review):
    hook = sleep()
    assert agent.new().before("rm -r notes").hold == "hold-1"
    assert [(each.state, each.holds) for each in review.statuses.recent()] == [("blocked", ("hold-1",))] * 2
    review.deny("hold-1", "I still need those")
    status, words = result(hook)
    assert status == 2 and "I still need those" in words
