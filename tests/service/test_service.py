"""The client and the resident process, as real processes. Faults are made in a copy of the package."""

import json
import os
import re
import shutil
import signal
import socket
import stat
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import amygdala_core
from amygdala_core import service
from amygdala_core.config.home import Home
from amygdala_core.service import control, relay
from amygdala_core.service.error_log import LOG_BYTES
from amygdala_core.service.responder import Responder, Response
from amygdala_core.service.server import Server
from amygdala_tui.cli import main
from tests.support.hook import read_answer, until

# Does what the command says, and tells which process answered.
PUPPET = """
import os, pathlib, time
from amygdala_core.model.verdict import Level, Verdict

class Guard:
    def __init__(self, home): pass
    def close(self): pass
    def busy(self): return False
    def handle(self, event, *, connected, **_):
        command = event.call.command if event.call else event.text
        if command == "crash":
            raise RuntimeError("bad key " + event.env["API_TOKEN"])
        if command == "wait":
            pathlib.Path(event.cwd, "waiting").touch()
            while connected() and not pathlib.Path(event.cwd, "go").exists():
                time.sleep(0.02)
            pathlib.Path(event.cwd, "ended").touch()
        if command == "secrets":
            return Verdict(Level.HOLD, f"{event.env['API_TOKEN']} {os.environ.get('API_TOKEN')} {os.getcwd()}")
        return Verdict(Level.HOLD, str(os.getpid()))
"""


def gone(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return not state or state.startswith("Z")


class Installation:
    def __init__(self, home):
        self.home = home
        self.core = home / "site packages/amygdala_core"
        shutil.copytree(Path(amygdala_core.__file__).parent, self.core)
        (self.core / "guard/guard.py").write_text(PUPPET)
        (self.core / "__init__.py").write_text("")

    def patch(self, name, old, new):
        text = (self.core / name).read_text()
        assert old in text
        (self.core / name).write_text(text.replace(old, new))

    def begin(self, text="pid", event="PreToolUse", data=None):
        payload = {"hook_event_name": event, "session_id": "s", "cwd": str(self.home), "prompt": text}
        payload |= {"tool_name": "Bash", "tool_input": {"command": text}}
        command = [sys.executable, "-I", "-S", self.core / "service/client.py", "claude-code"]
        command += ["before"] if event == "PreToolUse" else []
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(command, text=True, **pipes)
        process.stdin.write(json.dumps(payload) if data is None else data)
        process.stdin.close()
        process.stdin = None
        return process

    def finish(self, process, event="PreToolUse"):
        printed, self.errors = process.communicate(timeout=60)
        assert process.returncode == 0
        return read_answer(event, printed)

    def ask(self, text="pid", event="PreToolUse", data=None):
        return self.finish(self.begin(text, event, data), event)

    def pid(self):
        return int(self.ask().reason)

    def wait(self):
        process = self.begin("wait")
        until((self.home / "waiting").exists)
        return process


@pytest.fixture
def copy(home):
    yield Installation(home)
    service.stop(Home.find())


def test_hooks_that_start_together_share_one_private_process(copy, capsys):
    with ThreadPoolExecutor(8) as pool:
        (pid,) = set(pool.map(lambda _: copy.pid(), range(8)))
    assert service.status(Home.find()) == service.Status(True, pid)
    assert stat.S_IMODE(os.stat(control.address(Home.find())).st_mode) == 0o600

    for expected in {"stopped": True, "pid": pid}, {"stopped": False, "pid": None}:
        assert main(["stop", "--json"]) == 0
        assert json.loads(capsys.readouterr().out) == expected
    assert not service.status(Home.find()).running
    until(lambda: gone(pid))


def test_the_process_gets_neither_secrets_nor_modules_from_the_agent(copy, home, monkeypatch):
    (home / "json.py").write_text("raise SystemExit")
    monkeypatch.setenv("PYTHONPATH", str(home))
    monkeypatch.setenv("API_TOKEN", "hunter2")
    assert copy.ask("secrets").reason == "hunter2 None /"


def test_a_waiting_call_delays_no_other_and_is_noticed_when_cancelled(copy, home):
    waiting = copy.wait()
    assert copy.pid()
    assert waiting.poll() is None
    waiting.terminate()
    waiting.communicate()
    until((home / "ended").exists)


def test_stop_answers_a_waiting_call(copy):
    waiting = copy.wait()
    pid = service.stop(Home.find())
    assert copy.finish(waiting).reason == str(pid)


def test_a_call_outlives_the_death_of_the_process(copy, home):
    waiting = copy.wait()
    pid = copy.pid()
    os.kill(pid, signal.SIGKILL)
    (home / "go").touch()
    assert int(copy.finish(waiting).reason) != pid
    assert copy.pid() == service.status(Home.find()).pid


def test_an_upgrade_replaces_the_process_and_lets_its_calls_finish(copy, home):
    waiting = copy.wait()
    old = copy.pid()
    os.utime(copy.core / "service/relay.py")
    assert old != copy.pid() == service.status(Home.find()).pid
    (home / "go").touch()
    assert copy.finish(waiting).reason == str(old)
    until(lambda: gone(old))


def test_an_upgrade_that_links_the_same_client_again_replaces_the_process(copy, home):
    """uv keeps one copy of a file that two versions share, so its inode and modification time stay."""
    relay, cached = copy.core / "service/relay.py", home / "cached"
    os.link(relay, cached)
    old = copy.pid()
    relay.unlink()
    os.link(cached, relay)
    assert copy.pid() != old


def test_heartbeats_keep_a_call_waiting_but_a_hung_process_is_given_up(copy, home):
    copy.patch("service/relay.py", "SILENCE = 20.0", "SILENCE = 3.0")
    waiting = copy.wait()
    pid = copy.pid()
    time.sleep(3.2)
    os.kill(pid, signal.SIGSTOP)
    try:
        threads = ["ps", "-L" if sys.platform == "linux" else "-M", "-o", "stat=", "-p", str(pid)]
        until(lambda: not re.search("^[RSD]", subprocess.check_output(threads, text=True), re.M))  # each stops in turn
        assert os.path.exists(control.address(Home.find()))
        (home / "go").touch()
        assert int(copy.finish(waiting).reason) != pid
        assert copy.pid() != pid
    finally:
        os.kill(pid, signal.SIGKILL)


def test_a_long_state_path_gets_a_socket_that_goes_with_the_folder(copy, home, monkeypatch):
    monkeypatch.setenv("AMYGDALA_HOME", str(home / ("long" * 40)))
    pid = copy.pid()
    assert service.status(Home.find()).pid == pid
    shutil.rmtree(Home.find().state)
    until(lambda: gone(pid))
    assert not os.path.exists(control.address(Home.find()))


def test_a_folder_that_others_can_write_gets_no_socket(copy):
    Home.find().state.mkdir()
    Home.find().state.chmod(0o777)
    assert copy.pid() != copy.pid()
    assert not os.path.exists(control.address(Home.find()))


def test_a_broken_installation_denies_calls_and_lets_prompts_pass(copy):
    (copy.core / "service/server.py").write_text("import a_lost_library")
    answer = copy.ask()
    assert answer.stopped and "a_lost_library" in answer.reason and "amygdala doctor" in answer.reason
    assert copy.ask(event="UserPromptSubmit").silent


def test_a_crash_denies_calls_and_is_logged_without_secrets(copy, monkeypatch):
    token = "ghp_" + "a1B2c3" * 6
    monkeypatch.setenv("API_TOKEN", token)
    answer = copy.ask("crash")
    assert answer.stopped and "RuntimeError: bad key" in answer.reason
    assert copy.ask("crash", "UserPromptSubmit").silent
    service.stop(Home.find())
    log = (Home.find().state / "errors.log").read_text()
    assert "Traceback" in log
    assert token not in log + answer.reason + copy.errors


def test_odd_payloads_get_one_valid_answer(copy):
    assert "not JSON" in copy.ask(data="{").reason
    assert len(copy.errors.splitlines()) == 1
    assert copy.ask(event="Stop", data="{").silent
    assert copy.ask("\ud83d" + "x" * 5_000_000).reason.isdigit()


def test_the_quick_path_loads_no_library(copy):
    copy.pid()
    command = [sys.executable, "-X", "importtime", "-I", "-S", copy.core / "service/client.py", "claude-code"]
    report = subprocess.run(command, input="{}", capture_output=True, text=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "relay" in loaded
    assert not loaded & {"os", "json", "socket", "re", "rescue"}


def test_an_idle_process_leaves():
    home = Home.find()
    home.state.mkdir()
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(control.address(home))
    listener.listen()
    server = threading.Thread(target=Server(home, idle_seconds=0).run, args=(listener,), daemon=True)
    server.start()
    server.join(30)
    assert not server.is_alive() and not os.path.exists(control.address(home))


def test_the_log_is_bounded():
    responder = Responder(Home.find())
    for _ in range(20):
        responder.log(Response(trace="a line\n" * 2500))
    assert (Home.find().state / "errors.log").stat().st_size == LOG_BYTES


@pytest.mark.parametrize(
    "variables",
    [{}, {"XDG_STATE_HOME": "/var/x/"}, *({"AMYGDALA_HOME": v} for v in ("~/s", "~", "s/../t", "/a//b/", "/a/b"))],
)
def test_the_client_and_the_core_agree_on_the_state_folder(monkeypatch, variables):
    monkeypatch.delenv("AMYGDALA_HOME")
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert relay.state_folder(dict(os.environb)) == os.fsencode(Home.find().state)


@pytest.mark.parametrize(("data", "status"), [('{"hook_event_name": "PreToolUse"', 0), ("nonsense", 1)])
def test_the_hook_command_names_a_malformed_payload(data, status):
    command = [sys.executable, "-m", "amygdala_tui", "hook", "claude-code"]
    done = subprocess.run(command, input=data, capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert "not JSON" in line
    assert (done.returncode, read_answer("PreToolUse", done.stdout).stopped) == (status, status == 0)
