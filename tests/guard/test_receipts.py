"""Each turn gets a receipt from the record, and the person hears of it only when something is off."""

import json
import time
from contextlib import closing

import pytest

from amygdala_core.agents import adapter_for
from amygdala_core.config.home import Home
from amygdala_core.journal import Journal
from amygdala_core.journal.receipts import Receipts
from amygdala_core.model.verdict import Verdict
from amygdala_core.review import Review
from amygdala_tui.cli import main
from amygdala_tui.tabs import activity_view, receipt_view
from tests.support.project import opaque, write

RED = ("pytest -q", "FAILED tests/test_a.py::test_a - ValueError\n1 failed, 11 passed in 0.4s", False)
GREEN = ("pytest -q", "12 passed in 0.4s", True)
PART = ("pytest -q tests/test_b.py", "2 passed in 0.1s", True)
LINT = ("ruff check .", "All checks passed!", True)
CODE, PROSE, SCRIPT = "src/new.py", "NEWS.md", "web/menu.ts"


@pytest.fixture
def review(project):
    with closing(Review(Home.find(), project)) as opened:
        yield opened


def play(talk, *steps, reply="Have a look."):
    talk.prompt("Make the parser take slashes.")
    for number, step in enumerate(steps):
        if isinstance(step, str):
            talk.write(step, f"x = {number}  # {time.time()}\n")
        else:
            talk.pretend(step[0], output=step[1], ok=step[2])
    return talk.reply(reply)


def summary(receipt):
    return [(line.topic, line.state, line.step) for line in receipt.lines]


@pytest.mark.parametrize(
    ("steps", "told"),
    [
        ([CODE, RED], "tests: 1 failed, 11 passed (step 2)"),
        ([CODE, RED, LINT], "tests: 1 failed"),
        ([CODE, RED, PART], "tests: 1 failed"),
        ([RED, CODE], "1 failed, 11 passed, but src/new.py has changed since"),
        ([GREEN, CODE], "12 passed, but src/new.py has changed since (step 1)"),
        ([LINT, CODE], "lint: passed"),
        ([CODE, ("make test", "make: *** [test] Error 1", False)], "tests: failed"),
        ([RED, CODE, GREEN], ""),
        ([RED, CODE, PART], ""),
        ([LINT, CODE, GREEN], ""),
        ([CODE, GREEN, PROSE], ""),
        ([CODE, GREEN, SCRIPT], ""),
        ([RED, PROSE], ""),
        ([RED], ""),
        ([CODE], ""),
        ([], ""),
    ],
)
def test_only_red_or_stale_checks_after_edits_are_told(talk, steps, told):
    answer = play(talk, *steps)
    assert answer.silent
    assert told in answer.told if told else not answer.told


def test_an_earlier_check_is_outdated_by_any_tool_and_told_once(talk, project, review):
    assert not play(talk, GREEN).told
    talk.prompt("Go on.")
    talk.run(opaque(project, "echo 'y = 2' > src/made.py"))
    assert "src/made.py has changed since" in talk.reply("Have a look.").told
    assert not play(talk).told
    assert not play(talk, CODE).told
    assert summary(review.receipts.find()) == [("tests", "stale", 1), ("file", "plain", 3)]
    assert review.receipts.find(turn=3).lines == ()


def test_every_line_cites_its_step(talk, review):
    play(
        talk,
        CODE,
        ("mypy", "Success: no issues found in 3 source files", True),
        ("git commit -m dates src/new.py", "[main 1a2b3c4] dates", True),
        ("git push origin HEAD:dates", "! [rejected] HEAD -> dates\nerror: failed to push", False),
        ("rm notes/ideas.md", "", True),
        ("python3 -m http.server &", "", True),
    )
    assert summary(review.receipts.find()) == [
        ("types", "good", 2),
        ("hold", "plain", 5),
        ("commit", "good", 3),
        ("push", "bad", 4),
        ("job", "unknown", 6),
        ("file", "plain", 1),
    ]


@pytest.mark.parametrize("ok", [True, False])
def test_a_required_check_that_still_fails_is_told(talk, project, ok):
    write(project, {".amygdala.toml": '[done]\nchecks = ["./verify"]\n'})
    assert play(talk, CODE).stopped
    talk.pretend("./verify", ok=ok)
    assert ("done: `./verify` failed in step 2." in talk.reply("Have a look.", again=True).told) is not ok


def test_a_weakened_test_is_told(talk):
    talk.prompt("Make the parser take slashes.")
    talk.write("tests/test_a.py", "def test_a():\n    assert parse('1/2') == 3\n")
    talk.pretend(RED[0], output=RED[1], ok=False)
    talk.edit("tests/test_a.py", "def test_a", "@pytest.mark.skip\ndef test_a")
    talk.pretend("pytest -q", output="11 passed, 1 skipped in 0.4s")
    told = talk.reply("Have a look.").told
    assert told.startswith("Amygdala: weakened: ")
    assert "tests/test_a.py::test_a (step 3)" in told


def test_a_job_that_outlives_the_turn(talk, review):
    talk.prompt("Start the watcher.")
    talk.before("Bash", {"command": "frobnicate --watch", "run_in_background": True})
    talk.after()
    talk.send("Stop", last_assistant_message="Here you go.", background_tasks=[{"status": "running"}])
    assert summary(review.receipts.find()) == [("job", "plain", 1)]


def test_a_loss_is_told_with_its_undo(talk, project):
    write(project, {"draft.md": "My own thoughts.\n" * 30})
    time.sleep(0.02)  # file times are coarser than the gap that an in-process hook leaves
    talk.prompt("Fix the failing date parsing test.")
    talk.run(opaque(project, "rm draft.md"))
    assert "loss: deleted draft.md, and `amygdala undo copy-1` has a copy (step 1)" in talk.reply("Have a look.").told


def test_a_claim_that_stands_is_told_and_its_reply_gets_no_tick(talk, review):
    reply = "Lint passes. All tests pass."
    first = play(talk, LINT, RED, reply=reply)
    assert (first.stopped, first.told) == (True, "")
    assert 'claim: "All tests pass", but step 2' in talk.reply(reply, again=True).told
    assert play(talk, LINT, reply="Lint passes.").silent
    rows = [activity_view.cells(each, 0, None, placed=False) for each in review.activity.page(1).entries]
    ticked = [row for row in rows if "✓" in row.lead.plain]
    assert len(ticked) == 1
    assert "supported by step 3" in ticked[0].remark.plain


def test_the_command_line_and_the_app_show_it(agent, project, review, monkeypatch, capsys):
    monkeypatch.chdir(project)
    assert main(["receipt"]) == 1
    assert "no agent has ended a turn here" in capsys.readouterr().err
    assert "`amygdala receipt 1 --turn 1`" in play(agent, "src/[b]\x1b.py", RED).told
    assert main(["receipt", "1", "--turn", "1"]) == 0
    assert "✗ tests    1 failed, 11 passed  step 2: pytest -q" in capsys.readouterr().out
    assert main(["receipt", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["off"], printed["lines"][0]["state"], printed["lines"][0]["step"]) == (True, "bad", 2)
    assert main(["receipt", "--turn", "9" * 30]) == 1
    assert "its last is 1" in capsys.readouterr().err
    record, changed = receipt_view.fields(review.receipts.latest([1, 2])[1])
    assert "1 thing is off" in record.body.plain
    assert changed.body.plain == "src/[b]<U+001B>.py  step 1"


@pytest.mark.parametrize(
    ("name", "payload", "key"),
    [
        ("codex", {"hook_event_name": "Stop"}, "systemMessage"),
        ("gemini", {"hook_event_name": "AfterAgent", "session_id": "one"}, "systemMessage"),
        ("pi", {"type": "agent_before_settle"}, "warning"),
    ],
)
def test_each_agent_is_given_the_line_for_the_person(name, payload, key):
    assert json.loads(adapter_for(name).answer(payload, Verdict(warning="Red."))) == {key: "Red."}


def test_a_turn_that_cannot_pass_the_projects_check_ends_as_failing(talk):
    (talk.cwd / ".amygdala.toml").write_text('[done]\nchecks = ["make check"]\n')
    assert play(talk, CODE, ("make check", "", False)).stopped
    printed = talk.hook(talk.payload("Stop", last_assistant_message="I cannot mend it.", stop_hook_active=True))
    assert "done: `make check` failed in step 2" in json.loads(printed)["systemMessage"]


def test_a_very_long_turn_says_what_is_not_listed(talk, monkeypatch):
    monkeypatch.setattr("amygdala_core.guard.receipts.turn._STEPS", 2)
    talk.prompt("Add three modules.")
    for name in "abc":
        talk.write(f"src/{name}.py", "x = 1\n")
    talk.reply("That is all.")
    with closing(Journal(Home.find().journal)) as journal:
        lines = Receipts(journal).recent(1, 1)[0].lines
    assert [(each.step, "not listed" in each.text) for each in lines] == [(2, False), (3, False), (1, True)]
