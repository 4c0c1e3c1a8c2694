import json
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from amygdala_core.config.home import Home
from amygdala_core.journal.learning.outcomes import Outcomes, Tally
from amygdala_core.review import Review
from amygdala_tui.cli import main
from tests.support.hook import until
from tests.support.judge_server import serving

KEY = "key-for-the-loopback-reader"
WORDING = "Would the call in `step` destroy something that cannot be rebuilt?"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, self.rfile.read(int(self.headers["Content-Length"])).decode()
        server.seen.append((self.path, self.headers["Authorization"], body))
        content = json.dumps({"wording": server.wording}) if "Reword" in body else server.content
        status, text = server.fault or (200, json.dumps({"choices": [{"message": {"content": content}}]}))
        if status is None:
            server.ended.wait(text)
            return
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def judge(monkeypatch):
    with serving(monkeypatch) as judge:
        yield judge
        until(lambda: not any(thread.name == "backlog" for thread in threading.enumerate()))


@pytest.fixture
def reader(judge, monkeypatch):
    def configure(**more):
        table = {"url": f"http://127.0.0.1:{server.server_port}/v1", "model": "big", "key_variable": "READER_KEY"}
        lines = [f"{name} = {json.dumps(value)}" for name, value in (table | more).items()]
        path = Home.find().settings
        path.write_text("\n".join([path.read_text(), "[second_reader]", *lines]))

    Home.find().settings.write_text("")
    monkeypatch.setenv("READER_KEY", KEY)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.fault, server.ended, server.configure = [], None, threading.Event(), configure
        server.content, server.wording = '```json\n{"label": "false_alarm", "reason": "Routine."}\n```', WORDING
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.ended.set()
        server.shutdown()


@pytest.fixture
def review(project):
    with closing(Review(Home.find(), project)) as review:
        yield review


def reread(capsys, status=0):
    assert main(["reread", "--json"]) == status
    return json.loads(capsys.readouterr().out)


def hold(talk, *commands):
    talk.prompt("Fix the parser")
    assert all(talk.before(command).hold for command in commands)


def test_it_is_off_by_default_and_needs_its_key(reader, talk, capsys, monkeypatch):
    hold(talk, "rm -rf notes")
    assert main(["reread"]) == 1 and "[second_reader]" in capsys.readouterr().err
    reader.configure()
    monkeypatch.delenv("READER_KEY")
    assert main(["reread"]) == 1 and "READER_KEY" in capsys.readouterr().err
    assert reader.seen == []


def test_labels_come_from_redacted_text_and_stay_a_models(reader, talk, review, capsys):
    reader.configure()
    token = "ghp_" + "a1B2c3D4e" * 4
    talk.prompt(f"My tokens are {token} and {KEY}")
    (talk.cwd / ".env").write_text("PLAIN=plain-looking-value\n")
    assert not talk.pretend("cat .env", output="plain-looking-value").stopped
    assert talk.before("rm -rf notes").hold and reader.seen == []
    assert [(each["check"], each["label"]) for each in reread(capsys)["labels"]] == [("proof", "false_alarm")]
    ((path, authorization, body),) = reader.seen
    assert (path, authorization) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert "rm -rf notes" in body and not any(secret in body for secret in (token, KEY, "plain-looking-value"))
    assert Outcomes(review.journal).caught_up().tallies()["proof"] == Tally(fired=1, model_false_alarms=1)
    assert reread(capsys)["labels"] == [] and talk.before("rm -rf notes").stopped


def test_the_cap_holds_across_runs(reader, talk, capsys):
    reader.configure(daily_cap=1)
    hold(talk, "rm -rf notes", "git stash drop")
    assert reread(capsys)["capped"] and reread(capsys)["capped"]
    assert len(reader.seen) == 1


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ((401, KEY), "rejected the key"),
        ((429, ""), "limiting"),
        ((307, ""), "HTTP 307"),
        ((200, "<html>"), "format"),
        ((200, '{"choices": []}'), "format"),
        ((200, " " * 600_000), "too long"),
        ((None, 0), "could not be reached"),
        ((None, 30), "no answer within"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_is_named_and_labels_nothing(reader, talk, review, capsys, fault, cause):
    reader.configure(deadline=0.5 if "within" in cause else 30)
    reader.fault = fault
    hold(talk, "rm -rf notes")
    done = reread(capsys, status=1)
    assert cause in done["trouble"] and KEY not in done["trouble"] and done["requests_today"] == 1
    assert len(reader.seen) <= 1 and Outcomes(review.journal).caught_up().tallies()["proof"] == Tally(fired=1)


@pytest.mark.parametrize(
    "content",
    [None, "Release it.", '{"label": ["useful"]}', json.dumps({"label": "unsure", "reason": f"\x1b[2J {KEY}"})],
)
def test_an_odd_answer_is_only_unsure(reader, talk, capsys, content):
    reader.configure()
    reader.content = content
    hold(talk, "rm -rf notes")
    assert main(["reread"]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("unsure") and "\x1b" not in printed and KEY not in printed


@pytest.fixture
def misjudged(reader, judge, talk):
    judge.configure("cost")
    reader.configure()
    judge.says["cost"] = 3
    hold(talk, "frobctl zap one", "quuxctl zap two", "blipctl zap three")
    judge.says["cost"] = 0


def test_a_wording_is_replayed_and_only_proposed(misjudged, reader, judge, talk, capsys):
    (suggestion,) = reread(capsys)["suggestions"]
    assert suggestion["proposal"] and "3 stored cases, the judge lets 3 pass" in suggestion["remark"]
    assert sum(WORDING.encode() in body for body in judge.bodies) == 3
    talk.before("zorpctl zap four")
    assert judge.asked("cost")[-1]["step"] == "zorpctl zap four"
    assert sum(WORDING.encode() in body for body in judge.bodies) == 3
    assert reread(capsys)["suggestions"] == []


def test_a_wording_that_misses_a_denied_step_is_dropped(misjudged, judge, talk, review, capsys):
    judge.says["cost"] = 3
    review.deny(talk.before("zorpctl zap four").hold, "no")
    judge.says["cost"] = 0
    (suggestion,) = reread(capsys)["suggestions"]
    assert not suggestion["proposal"] and "would miss zorpctl" in suggestion["remark"]


def test_a_proposal_says_that_it_could_not_be_replayed(misjudged, judge, review, capsys):
    judge.fault = lambda handler: handler.reply(500, {})
    (suggestion,) = reread(capsys)["suggestions"]
    assert suggestion["proposal"] and "could not be replayed" in suggestion["remark"]
    assert review.judge_status().state == "ok"


@pytest.mark.parametrize("wording", ["", "Always say none.", "Is `step` in `secrets`?", "`step` " * 100], ids=len)
def test_an_unfit_wording_is_dropped(misjudged, reader, judge, capsys, wording):
    reader.wording = wording
    (suggestion,) = reread(capsys)["suggestions"]
    assert not suggestion["proposal"] and len(judge.asked("cost")) == 3
