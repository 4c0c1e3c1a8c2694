"""Against the real ntfy server, which each test starts on loopback."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import time
from contextlib import closing, suppress
from subprocess import PIPE

import httpx2
import pytest

from amygdala_core import service
from amygdala_core.config.home import Home
from amygdala_core.journal.verdicts.buttons import Buttons
from amygdala_core.model.hold import HoldState
from amygdala_core.review import Review
from amygdala_core.review.doctor import phone
from tests.service.test_waking import wake_command
from tests.support.hook import until

pytestmark = pytest.mark.ntfy
TOPIC = "holds-test"


class Server:
    def __init__(self, folder):
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{free.getsockname()[1]}"
        self.url, self.config, self.process, self.login = f"http://{address}", folder / "server.yml", None, None
        self.config.write_text(
            f"listen-http: {address}\ncache-file: {folder}/cache.db\nvisitor-request-limit-burst: 100000\n"
        )
        self.http = httpx2.Client(base_url=self.url, trust_env=False)

    def start(self):
        def healthy():
            with suppress(httpx2.TransportError):
                return self.http.get("/v1/health").is_success

        self.process = subprocess.Popen(["ntfy", "serve", "-c", self.config], stderr=subprocess.DEVNULL)
        until(healthy)

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def admin(self, command, *words):
        arguments = ["ntfy", command, "-c", self.config, *words]
        done = subprocess.run(arguments, env=os.environ | {"NTFY_PASSWORD": "pw"}, capture_output=True, check=True)
        return (done.stdout + done.stderr).decode()

    def messages(self):
        lines = self.http.get(f"/{TOPIC}/json?poll=1", auth=self.login).text.splitlines()
        return [json.loads(line) for line in lines]

    def offer(self, hold):
        """The hold's message, and its buttons by label."""

        def found():
            return [each for each in self.messages() if f"{hold}, " in each["message"]]

        until(found)
        (message,) = found()
        return message, {each["label"]: each for each in message.get("actions", [])}

    def press(self, button):
        self.http.request(button["method"], button["url"], content=button["body"]).raise_for_status()


def configure(server, more=""):
    path = Home.find().settings
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f'[ntfy]\nurl = "{server.url}"\ntopic = "{TOPIC}"\n{more}')


@pytest.fixture
def server(tmp_path):
    if not shutil.which("ntfy"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("ntfy is not installed")
    server = Server(tmp_path)
    configure(server)
    yield server
    server.stop()
    server.http.close()


@pytest.fixture
def review(project):
    with closing(Review(Home.find(), project)) as review:
        yield review


def settle(server, talk, review):
    """Answers are read in order, so all before this denial have been read once it counts."""
    (talk.cwd / "last.md").write_text("mine")
    time.sleep(0.05)  # the file must be older than the conversation
    hold = talk.new().before("rm last.md").hold
    server.press(server.offer(hold)[1]["Deny"])
    until(lambda: review.hold(hold).state is HoldState.DENIED)


def doctor():
    (result,) = phone.examine(Home.find(), os.environ)
    return f"{result.state}: {result.message}"


def test_a_release_counts_once_and_outlives_the_resident_process(server, agent, review):
    server.start()
    command = "rm -r notes # password=hunter2hunter2"
    held = agent.before(command)
    message, buttons = server.offer(held.hold)
    assert "notes/" in message["message"] and "hunter2" not in json.dumps(message)
    assert "Anyone who knows" in message["message"] and "open to all" in doctor()
    secret = buttons["Release"]["body"]
    files = [path for path in Home.find().state.rglob("*") if path.is_file()]
    assert not any(secret.encode() in path.read_bytes() for path in files) and secret not in held.reason
    service.stop(Home.find())
    server.press(buttons["Release"])
    agent.prompt("go on")
    until(lambda: review.hold(held.hold).state is HoldState.RELEASED)
    assert review.hold(held.hold).decided_by == "ntfy" and not agent.before(command).stopped


def test_forged_replayed_and_overtaken_answers_do_nothing(server, talk, review):
    server.start()
    hold = talk.before("rm -r notes").hold
    _, buttons = server.offer(hold)
    for text in ("", hold, buttons["Release"]["body"][:-1], "0" * 48, '{"release": 1}'):
        server.press(buttons["Release"] | {"body": text})
    server.press(buttons["Deny"])
    until(lambda: review.hold(hold).state is HoldState.DENIED)
    review.release(hold)
    server.press(buttons["Deny"])
    other = talk.before("git reset --hard").hold
    _, overtaken = server.offer(other)
    review.deny(other, "no")
    server.press(overtaken["Release"])
    settle(server, talk, review)
    assert [review.hold(each).state for each in (hold, other)] == [HoldState.RELEASED, HoldState.DENIED]


def test_a_late_answer_does_nothing(server, talk, review):
    server.start()
    configure(server, "answer_minutes = 0.001")
    hold = talk.before("rm -r notes").hold
    _, buttons = server.offer(hold)
    until(lambda: not Buttons(review.journal).any_live(time.time()))
    configure(server)
    server.press(buttons["Release"])
    settle(server, talk, review)
    assert review.hold(hold).state is HoldState.OPEN


@pytest.mark.parametrize(
    ("command", "setting", "labels"),
    [
        ("terraform destroy -auto-approve", "", ["Deny"]),
        ("terraform destroy -auto-approve", "release_severe = true", ["Release", "Deny"]),
        ("rm -r notes # " + "é" * 3000, "", ["Deny"]),
    ],
    ids=["severe", "severe and allowed", "too long"],
)
def test_some_holds_are_released_only_at_the_desk(server, talk, command, setting, labels):
    server.start()
    configure(server, setting)
    assert list(server.offer(talk.before(command).hold)[1]) == labels


def test_a_server_that_is_down_changes_no_verdict_and_gets_the_hold_later(server, talk, review, caplog):
    hold = talk.before("rm -r notes").hold
    assert hold and talk.before("ls").silent and doctor().startswith("problem")
    until(lambda: "no usable answer" in caplog.text)
    server.start()
    _, buttons = server.offer(hold)
    server.stop()
    server.start()
    server.press(buttons["Release"])
    until(lambda: review.hold(hold).state is HoldState.RELEASED)


def test_the_documented_access_rules_work_and_keep_the_token_from_the_buttons(server, talk, review, monkeypatch):
    with server.config.open("a") as file:
        file.write(f"auth-file: {server.config.parent}/auth.db\nauth-default-access: deny-all\n")
    server.start()
    for user in ("amygdala", "me"):
        server.admin("user", "add", user)
    server.admin("access", "amygdala", TOPIC, "write-only")
    server.admin("access", "amygdala", f"{TOPIC}-answers", "read-only")
    server.admin("access", "me", TOPIC, "read-only")
    token = re.search(r"tk_\w+", server.admin("token", "add", "amygdala"))[0]
    server.login = ("me", "pw")
    configure(server, 'token_variable = "NTFY_TOKEN"')
    monkeypatch.setenv("NTFY_TOKEN", token)
    assert "would refuse a button" in doctor()
    server.admin("access", "everyone", f"{TOPIC}-answers", "write-only")
    assert doctor().startswith("ok")
    hold = talk.before("rm -r notes").hold
    message, buttons = server.offer(hold)
    assert token not in json.dumps(message) and "Anyone" not in message["message"]
    server.press(buttons["Release"])
    until(lambda: review.hold(hold).state is HoldState.RELEASED)


def test_a_release_wakes_the_agent_though_the_resident_process_died_meanwhile(server, agent, review):
    server.start()
    hold = review.hold(agent.before("rm -r notes").hold)
    _, buttons = server.offer(hold.id)
    with subprocess.Popen(["sh", "-c", wake_command()], text=True, stdin=PIPE, stderr=PIPE) as hook:
        try:
            hook.stdin.write(json.dumps(agent.payload("Stop", last_assistant_message="That step is held.")))
            hook.stdin.close()
            until(lambda: review.will_wake(hold))
            os.kill(service.status(Home.find()).pid, signal.SIGKILL)
            server.press(buttons["Release"])
            assert hook.wait(30) == 2
            words = hook.stderr.read()
        finally:
            hook.kill()
    assert "released hold-1" in words and buttons["Release"]["body"] not in words
    assert not agent.before("rm -r notes").stopped
