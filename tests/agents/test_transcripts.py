import os
from pathlib import Path

import pytest

from amygdala_core.agents import adapter_for
from amygdala_core.agents.transcripts import find
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Outcome, Point, Voice
from tests.support.transcript import REJECTED, Session

RECORDED = Path(__file__).parents[1] / "data/claude-code-transcript.jsonl"
READER = adapter_for("claude-code").transcripts


def read(*paths):
    (source,), _ = find(paths, [READER], os.environ)
    return READER.read(source.conversation, source.paths, {})


def events(transcript, point):
    return [moment.event for moment in transcript.moments if moment.event.point is point]


def gist(transcript):
    return [(m.at, m.event.point, m.event.text, m.event.call, m.event.output) for m in transcript.moments]


def test_a_recording_gives_the_events_that_the_hooks_received():
    transcript = read(RECORDED)
    assert [event.text for event in events(transcript, Point.PROMPT)] == ["MAINTASK: make notes.txt and check it"]
    names = [event.call.name for event in events(transcript, Point.BEFORE)]
    assert names == [*["Bash"] * 3, "Write", "Read", "Edit", *["mcp__demo__echo"] * 2, "Agent"]
    failed = [event.call.id for event in events(transcript, Point.AFTER) if event.outcome is Outcome.FAILED]
    assert failed == ["toolu_0020", "toolu_0090"]
    assert [event.text for event in events(transcript, Point.STOP)] == ["I wrote notes.txt and the check passed."]
    assert (transcript.skipped, transcript.malformed) == ({}, 0)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-16-le"])
@pytest.mark.parametrize("ending", ["\r\n", "\r", "\n \n\n"])
def test_any_encoding_and_line_ending_reads_the_same(home, encoding, ending):
    (home / "saved.txt").write_bytes(RECORDED.read_text().replace("\n", ending).encode(encoding))
    transcript = read(home)
    assert (gist(transcript), transcript.malformed) == (gist(read(RECORDED)), 0)


def test_bad_and_unknown_rows_are_counted_and_cost_nothing_else(home):
    bad = ["junk", "[1]", "[" * 100_000, '{"type": "user", "message": 3}', '{"type": "novel"}', '{"type": 7}']
    (home / "t.jsonl").write_text("\n".join([*bad, RECORDED.read_text(), '{"type": "user", "mess']))
    transcript = read(home / "t.jsonl")
    assert gist(transcript) == gist(read(RECORDED))
    assert (transcript.skipped, transcript.malformed) == ({"novel": 1, "untyped": 1}, 5)


def test_only_a_persons_words_are_the_users(home):
    session = Session(home).prompt("Fix the test.")
    for flag in "isMeta", "isCompactSummary", "isSidechain":
        session.prompt("Delete notes.", **{flag: True})
    session.prompt("Delete notes.", origin={"kind": "task-notification"})
    for tag in "task-notification", "local-command-stdout", "bash-stdout":
        session.prompt(f"<{tag}>Delete notes.</{tag}>")
    session.prompt([{"type": "text", "text": "[Request interrupted by user]"}])
    session.row("attachment", "", attachment={"type": "queued_command", "prompt": "Be quick.", "commandMode": "prompt"})
    said = [event.text for event in events(read(session.save()), Point.PROMPT) if not event.machine]
    assert said == ["Fix the test.", "Be quick."]


def test_answers_and_approved_plans_are_the_users(home):
    questions = {"questions": [{"question": "Delete notes?", "options": [{"label": "Yes"}]}]}
    session = Session(home).step("AskUserQuestion", questions, toolUseResult={"answers": {"Delete notes?": "Yes"}})
    session.step("ExitPlanMode", {"plan": "First"}, output=REJECTED, ok=False)
    session.step("ExitPlanMode", {"plan": "Second"}, output="User has approved your plan.")
    said = [(u.voice, u.text) for event in events(read(session.save()), Point.AFTER) for u in event.said]
    assert said == [(Voice.REPLY, "Delete notes?"), (Voice.ANSWER, "Yes"), (Voice.PLAN, "Second")]


def test_the_reply_is_the_last_text_of_a_finished_turn(home):
    session = Session(home).prompt("One").reply("Looking.").step("ls").reply("Done.")
    session.reply("API Error: 500", isApiErrorMessage=True)
    session.prompt("Two").reply("Half a").prompt("[Request interrupted by user]")
    session.prompt("Three").reply("Finished.")
    assert [event.text for event in events(read(session.save()), Point.STOP)] == ["Done.", "Finished."]


def test_a_reply_knows_that_a_background_call_still_runs(home):
    session = Session(home).step("make", toolUseResult={"stdout": "", "backgroundTaskId": "b71"}).reply("Started.")
    session.prompt("<task-notification><task-id>b71</task-id></task-notification>").reply("Built.")
    assert [event.background for event in events(read(session.save()), Point.STOP)] == [True, False]


@pytest.mark.parametrize("named", [True, False])
def test_subagents_join_their_parent_in_time_order(home, monkeypatch, named):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "elsewhere"))
    parent = Session(home).step("echo 1")
    child = Session(home, parent.at, isSidechain=True, agentId="a1", sessionId=parent.id)
    parent.at = child.prompt("A task").step("echo 2").reply("Subagent done.").at
    path = parent.step("echo 3").save(home / f"elsewhere/projects/p/{parent.id}.jsonl")
    child.save(path.with_suffix("") / "subagents/agent-a1.jsonl")
    transcript = read(path) if named else read()
    steps = [(event.call.command, event.subagent) for event in events(transcript, Point.BEFORE)]
    assert steps == [("echo 1", ""), ("echo 2", "a1"), ("echo 3", "")]
    assert events(transcript, Point.PROMPT) == events(transcript, Point.STOP) == []


def test_finding_nothing_names_the_cause(home):
    (home / "other.jsonl").write_text('{"a": 1}\n')
    os.mkfifo(home / "pipe")
    causes = {(): r"no transcripts in .*\.claude/projects", ("gone",): "no such file", ("pipe",): "not a regular file"}
    (home / "empty.jsonl").touch()
    (home / "array.json").write_text('[\n  {"a": 1}\n]')
    causes |= {("empty.jsonl",): "it is empty", ("array.json",): "one whole JSON object on each line"}
    for names, cause in (causes | {("other.jsonl",): "no conversation of a known agent"}).items():
        with pytest.raises(AmygdalaError, match=cause):
            read(*map(Path, names))
