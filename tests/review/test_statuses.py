"""Each conversation's state follows from its record."""

import json
import re
import time
from contextlib import closing
from datetime import UTC, datetime

import pytest
from markdown_it import MarkdownIt

from amygdala_core.config.home import Home
from amygdala_core.language import READER
from amygdala_core.model.status import STALLED_AFTER
from amygdala_core.review import Review
from amygdala_core.world import now
from amygdala_tui import receipt_words
from amygdala_tui.cli import main
from tests.support.project import write

RED = ("pytest -q", "FAILED tests/test_a.py::test_a - ValueError: no\n1 failed, 11 passed in 0.4s", False)
GREEN = ("pytest -q", "12 passed in 0.4s", True)
PART = ("pytest -q tests/test_b.py", "2 passed in 0.1s", True)
LINT = ("ruff check .", "All checks passed!", True)
DOWN = ("npm install", "npm error network timeout", False)
LOOK = ("ls", "src", True)
CODE, PROSE = "src/new.py", "NEWS.md"
ASK, END = "> Make the parser take slashes.", "< Have a look."


def play(talk, *moves):
    talk.prompt(ASK[2:])
    for number, move in enumerate(moves):
        if isinstance(move, tuple):
            talk.pretend(move[0], output=move[1], ok=move[2])
        elif move[0] in "<>":
            (talk.reply if move[0] == "<" else talk.prompt)(move[2:])
            said = time.time()
            while now() <= said:  # the clock that stamps steps lags
                time.sleep(0.001)
        else:
            talk.write(move, f"x = {number}\n")


def status(project, later=0):
    with closing(Review(Home.find(), project, clock=lambda: time.time() + later)) as review:
        (found,) = review.statuses.recent()
        assert review.statuses.of(found.id) == found
        return found


@pytest.mark.parametrize(
    ("moves", "state"),
    [
        ([], "working"),
        ([CODE, RED], "working"),
        ([CODE, RED, END, ASK], "working"),
        ([END, LOOK], "working"),
        ([END], "done"),
        ([PROSE, END], "done"),
        ([RED, CODE, GREEN, END], "done"),
        ([RED, CODE, PART, END], "done"),
        ([CODE, RED, END, ASK, GREEN, END], "done"),
        ([CODE, END, ASK, GREEN, END], "done"),
        ([CODE, END], "unverified"),
        ([GREEN, CODE, END], "unverified"),
        ([CODE, END, ASK, END], "unverified"),
        ([CODE, ASK, END], "unverified"),
        ([CODE, RED, LINT, END], "failing"),
        ([CODE, RED, PART, END], "failing"),
        ([CODE, RED, END, ASK, LINT, END], "failing"),
        ([CODE, RED, ASK, END], "failing"),
        ([CODE, RED, "< All tests pass."], "failing"),
        ([CODE, RED, "< All tests pass.", LOOK], "working"),
        ([CODE, "< Which format comes first?"], "asking"),
        (["< Which format comes first?", ASK], "working"),
        ([DOWN, DOWN, DOWN], "stalled"),
        ([DOWN, DOWN, DOWN, *[LOOK] * 6], "working"),
        ([DOWN, DOWN, DOWN, (DOWN[0], "added 3 packages", True)], "working"),
    ],
)
def test_the_state_follows_the_record(talk, project, moves, state):
    play(talk, *moves)
    found = status(project)
    assert found.state == state
    assert bool(found.why) is (state not in ("working", "done"))


def test_only_a_turn_that_has_not_ended_stalls(talk, project):
    play(talk, LOOK)
    assert status(project, STALLED_AFTER + 60).state == "stalled"
    talk.reply("Nothing to change.")
    found = status(project, STALLED_AFTER + 60)
    assert (found.state, found.task, found.reply, found.steps) == ("done", ASK[2:], "Nothing to change.", 1)


def test_a_hold_blocks_until_it_is_decided(talk, project):
    write(project, {"notes/ideas.md": "The only copy.\n" * 20})
    play(talk, END, ASK)
    talk.before("rm notes/ideas.md")
    found = status(project)
    assert (found.state, found.why, found.holds) == ("blocked", "hold-1: rm notes/ideas.md", ("hold-1",))
    with closing(Review(Home.find(), project)) as review:
        assert review.statuses.recent(since=time.time() + 60) == [found]
        review.deny("hold-1", "Keep it.")
    assert status(project).state == "working"


@pytest.mark.parametrize(
    ("reply", "question"),
    [
        ("I found two. Which one do you mean?", "Which one do you mean?"),
        ("**Which database?**\n\n1. SQLite. It is small.\n2. PostgreSQL", "Which database?"),
        ("Should I drop `old.v2`? Let me know.", "Should I drop `old.v2`?"),
        ("どちらにしますか？", "どちらにしますか？"),
        ("Why did it fail? The path was wrong. I fixed it.", ""),
        ("## What changed?\n- the parser", ""),
        ("Fixed. Anything else?", ""),
        ('The dialog now says "Are you sure?"', ""),
        ("Use this:\n```sql\nSELECT * FROM t WHERE id = ?\n```", ""),
        ("", ""),
    ],
)
def test_the_question_that_a_reply_ends_on(reply, question):
    assert READER.closing_question(reply) == question


def test_the_agents_own_dialog_asks_until_the_step_goes_on(talk, project):
    play(talk)
    talk.before("make docs")
    assert talk.send("PermissionRequest", tool_name="Bash", tool_input={"command": "make docs"}).silent
    found = status(project, STALLED_AFTER + 60)
    assert (found.state, found.why) == ("asking", "wants permission for make docs")
    talk.after()
    assert status(project).state == "working"
    talk.before("AskUserQuestion", {"questions": [{"question": "Which one?"}]})
    assert status(project).state == "asking"


def test_the_report_puts_the_urgent_first_and_keeps_text_as_text(talk, project, capsys, monkeypatch):
    def report(*arguments, code=0):
        assert main(["report", *arguments]) == code
        return "".join(capsys.readouterr())

    monkeypatch.chdir(project)
    assert report() == "No conversation in the last 1d\n"
    play(talk, CODE, RED, "< ``x` <img src=x> ![a](http://b.example) @all\n# Big\n\x1b[2J | **b** `")
    play(other := talk.new(), END)
    found = json.loads(report("--json", "--since", "1h30m", "--project", "."))["conversations"]
    ids = [each.payload("Stop")["session_id"] for each in (talk, other)]
    assert [(each["id"], each["state"]) for each in found] == list(zip(ids, ["failing", "done"], strict=True))
    printed = report("--project", project.name)
    assert printed.startswith("2 conversations in the last 1d, 1 needs you")
    assert "1 failed, 11 passed (step 2: pytest -q)" in printed
    assert "\x1b" not in printed
    html = MarkdownIt().render(report("--markdown"))
    assert set(re.findall(r"<(\w+)", html)) == {"h2", "h3", "p", "ul", "li", "strong", "code"}
    assert "<code>``x` &lt;img src=x&gt; ![a](http://b.example) @all # Big &lt;U+001B&gt;[2J | **b** `</code>" in html
    assert "No conversation" in report("--since", "0s")
    assert "not a span of time" in report("--since", "soon", code=1)
    assert "neither a folder nor" in report("--project", "nowhere", code=1)
    assert "not both" in report("--json", "--markdown", code=1)


def test_a_turn_that_the_person_interrupted_neither_asks_nor_stalls(talk, project, tmp_path):
    transcript = tmp_path / "talk.jsonl"
    talk.send("UserPromptSubmit", prompt=ASK[2:], transcript_path=str(transcript))
    talk.before("make docs")
    talk.send("PermissionRequest", tool_name="Bash", tool_input={"command": "make docs"})
    message = {"role": "user", "content": [{"type": "text", "text": "[Request interrupted by user for tool use]"}]}
    row = {"type": "user", "message": message, "timestamp": datetime.now(UTC).isoformat()}
    transcript.write_text(json.dumps(row, separators=(",", ":")) + "\n")
    found = status(project, STALLED_AFTER + 60)
    assert (found.state, found.why) == ("unverified", "you interrupted its turn")
    time.sleep(0.05)  # the journal's times lag by up to a tick
    talk.prompt("Do it another way.")
    assert status(project).state == "working"


def test_a_receipt_with_a_red_check_never_says_that_nothing_is_off(talk, project):
    play(talk, RED, END)
    assert receipt_words.heading(status(project).receipt) == "turn 1: something failed"
