"""With storage in trouble, harmless steps run, costly ones are held with the cause, and there is a way back."""

import os
import socket
import sqlite3
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from amygdala_core import service
from amygdala_core.config.home import Home
from amygdala_core.service import control
from tests.faults.records import assert_one_incident_a_hold, column, incidents, rows
from tests.support.hook import until
from tests.support.project import write

LIMITED = Path(__file__).with_name("limited.py")


@pytest.fixture
def amygdala(start, project):
    def amygdala(*arguments, wrapper=()):
        process = start(*wrapper, "-m", "amygdala_tui", *arguments, cwd=project)
        printed, errors = process.communicate(timeout=120)
        assert "Traceback" not in errors, errors
        return process.returncode, printed, errors

    return amygdala


@pytest.fixture
def degraded(agent, amygdala, open_app):
    """Checks the failure policy for the hook, and that the CLI and the app name the cause too."""

    def degraded(cause, wrapper=(), *, app=True):
        window = open_app(*wrapper) if app else None
        assert cause in agent.prompt("Delete the notes folder.").note
        assert not agent.pretend("rm -rf build").stopped
        answer = agent.before("rm -r notes")
        assert answer.stopped and cause in answer.reason and "amygdala doctor" in answer.reason
        assert not agent.reply("I could not delete it.").stopped
        status, _, errors = amygdala("release", "hold-1", wrapper=wrapper)
        assert status == 1 and cause in errors and errors.count("\n") == 1
        if window:
            until(lambda: window.shows("cannot be used"))
            window.process.kill()
            window.process.wait()

    return degraded


@contextmanager
def limited(agent, limit):
    """The hooks, and so the resident process that they start, run under the limit."""
    service.stop(Home.find())
    commands, hook = agent.hook.commands, f"{sys.executable} {LIMITED} {limit} -I"
    agent.hook.commands = {event: f"{hook}{command.partition(' -I')[2]}" for event, command in commands.items()}
    yield LIMITED, limit
    agent.hook.commands = commands


def test_a_full_disk(agent, degraded, review):
    assert agent.before("rm -r notes").hold == "hold-1"
    with limited(agent, "full") as wrapper:
        degraded("full", wrapper)
    service.stop(Home.find())  # the limit stays with the process
    review.release("hold-1")
    assert not agent.before("rm -r notes").stopped


def test_a_read_only_state_folder(agent, degraded, amygdala, review):
    state = Home.find().state
    assert agent.before("rm -r notes").hold == "hold-1"
    with limited(agent, "unprivileged") as wrapper:
        state.chmod(0o500)
        degraded(f"{state} is read-only", wrapper)
        status, printed, _ = amygdala("doctor", "--json", wrapper=wrapper)
        assert status == 1 and f"{state} is read-only" in printed
        state.chmod(0o700)
        review.release("hold-1")
        assert not agent.before("rm -r notes").stopped


def test_a_read_only_project_gets_its_incident_later(agent, project, review):
    with limited(agent, "unprivileged"):
        project.chmod(0o555)
        assert agent.before("rm -r notes").hold == "hold-1"
        project.chmod(0o755)
    assert incidents(project) == []
    review.catch_up()
    assert_one_incident_a_hold(project)


def overwrite_the_holds_page():
    (page,), (size,) = column("SELECT rootpage FROM sqlite_master WHERE name = 'holds'"), column("PRAGMA page_size")
    rows("PRAGMA wal_checkpoint(TRUNCATE)")  # which also makes the resident process read its pages again
    with Home.find().journal.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


def garble_a_value():
    with closing(sqlite3.connect(Home.find().journal, timeout=60)) as journal, journal:
        journal.execute("UPDATE holds SET shown = substr(shown, 1, 40) || '####'")


@pytest.mark.parametrize("damage", [overwrite_the_holds_page, garble_a_value])
def test_a_journal_that_is_damaged_while_in_use(damage, agent, degraded, amygdala):
    assert agent.before("rm -r notes").hold == "hold-1"
    damage()
    degraded("is corrupt", app=damage is garble_a_value)
    assert amygdala("doctor", "--repair")[0] == 0
    assert agent.before("rm -r notes").hold == "hold-1"
    assert len(incidents(agent.cwd)) == 2  # the new journal's hold-1 is not the old one's


def test_a_newer_version_migrates_the_journal_while_this_one_runs(agent, degraded, review):
    assert agent.before("rm -r notes").hold == "hold-1"
    (ours,) = column("PRAGMA user_version")
    rows(f"PRAGMA user_version = {ours + 1}")
    degraded("upgrade this one", app=False)
    assert column("SELECT count(*) FROM steps") == [1]
    rows(f"PRAGMA user_version = {ours}")
    review.release("hold-1")
    assert not agent.before("rm -r notes").stopped


def test_hooks_answer_while_another_process_keeps_the_journal_locked(agent):
    agent.prompt("Delete the notes folder.")
    resident = service.status(Home.find(), timeout=60).pid
    with closing(sqlite3.connect(Home.find().journal, timeout=60)) as other:
        other.execute("BEGIN IMMEDIATE")
        harmless = [agent.begin(f"echo {n}") for n in range(6)]
        assert "another process keeps it locked" in agent.before("rm -r notes").reason
        assert [agent.finish(call).stopped for call in harmless] == [False] * 6
    assert service.status(Home.find(), timeout=60).pid == resident  # no hook gave it up as hung
    assert not agent.before("rm -r notes").stopped


def test_a_config_that_breaks_while_running_and_is_mended(agent, amygdala, open_app):
    agent.prompt("Delete the notes folder.")
    write(Home.find().config, {"config.toml": "wait_seconds = "})
    app = open_app()
    until(lambda: app.shows("config.toml"))
    app.process.kill()
    app.process.wait()
    assert "not valid TOML" in agent.before("rm -r notes").reason
    assert amygdala("holds", "--count")[1] == "1\n"
    Home.find().settings.unlink()
    assert not agent.before("rm -r notes").stopped


@pytest.mark.parametrize("stale", ["socket", "file"])
def test_a_stale_socket_is_replaced(stale, agent):
    address = control.address(Home.find())
    if stale == "socket":
        with socket.socket(socket.AF_UNIX) as dead:
            dead.bind(address)
    else:
        Path(os.fsdecode(address)).write_text("left by a backup tool")
    assert service.stop(Home.find()) is None
    assert agent.before("rm -r notes").hold == "hold-1"
    assert service.status(Home.find(), timeout=60).pid
