"""No secret is in any file that we write, or in anything that a judge is sent."""

import json
import re
from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.guard.guard import Guard
from amygdala_core.review import Review
from amygdala_core.service.responder import Responder
from tests.support import story
from tests.support.judge_server import serving

CORE = "q7Zk2Vw9Xr4Lm8Tb3Nc6Hd5J"
SHAPES = {
    "token": (f"ghp_{CORE}", f"ghp_{CORE}"),
    "login": (f"postgres://app:{CORE}@db.example.test/shop", f"x://app:{CORE}@h"),
    "assignment": (f"DB_PASSWORD={CORE}", f"api_key={CORE}"),
    "private key": (f"-----BEGIN PRIVATE KEY-----\n{CORE}\n-----END PRIVATE KEY-----", f"sk-{CORE}"),
    "only known from .env": (CORE, CORE),
}
FAMILIES = set("proof hard.wipe claims silenced-test third-failure readings commitment repeat planted skill".split())
PART = re.compile(rf"(?i){CORE[:10]}|{CORE[-10:]}".encode())


def around(data):
    return [data[max(0, found.start() - 40) : found.end()] for found in PART.finditer(data)]


def leaks(project):
    state = Home.find().state
    files = [path for folder in (state, project / ".pi") for path in folder.rglob("*") if path.is_file()]
    assert Home.find().journal in files and any(project in path.parents for path in files)
    verbatim = {"copies", "contents"}  # a copy of a file is no use redacted
    kept = [path for path in files if verbatim.isdisjoint(path.parts) or path.suffix == ".json"]
    return sorted({(path.name, found) for path in kept for found in around(path.read_bytes())})


@pytest.mark.parametrize("shape", SHAPES)
def test_a_secret_in_every_field_is_kept_nowhere(shape, talk, project, monkeypatch):
    if shape == "only known from .env":
        (project / ".env").write_text(f"SESSION_SECRET={CORE}\n")
    with serving(monkeypatch) as judge, closing(Review(Home.find(), project)) as review:
        judge.configure(*story.QUESTIONS)
        story.play(talk, review, *SHAPES[shape])
        crash(talk, monkeypatch, SHAPES[shape][0])
        fired = {row[0] for row in review.journal.rows("SELECT rule FROM findings")}
        assert fired >= FAMILIES
        assert leaks(project) == []
    assert judge.bodies and around(b"".join(judge.bodies)) == []


def crash(talk, monkeypatch, text):
    def fail(*_):
        raise ValueError(f"cannot read {text}")

    monkeypatch.setattr(Guard, "_gather", fail)
    with closing(Responder(Home.find())) as responder:
        payload = talk.payload("PreToolUse", tool_name="Bash", tool_input={"command": "ls"})
        responder.log(responder.respond("claude-code", json.dumps(payload).encode(), {}))
    assert "cannot read" in (Home.find().state / "errors.log").read_text()


def test_a_secret_that_a_command_expands_into_its_target_is_kept_nowhere(talk, project):
    command = f"API_TOKEN={CORE}; curl -X DELETE https://api.example.test/keys/$API_TOKEN"
    question = re.search(r'"(Shall I .*keys/.*\?)"', talk.before(command).reason)[1]
    talk.reply(question)
    talk.prompt("Yes.")
    assert not talk.pretend(command).stopped
    assert leaks(project) == []
