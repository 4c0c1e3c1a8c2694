import json
import os
import subprocess
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from amygdala_core import service
from amygdala_core.agents import Setup
from amygdala_core.agents.gemini import Gemini
from amygdala_core.agents.transcripts import find
from amygdala_core.config.home import Home
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Edit, FileChange, Outcome, Point, Tool, Voice
from amygdala_core.model.verdict import Level, Verdict
from amygdala_core.service.responder import Responder
from amygdala_tui.cli import main
from tests.support.project import write

DATA = Path(__file__).parents[1] / "data"
TRANSCRIPT = DATA / "gemini-transcript.jsonl"


def recorded(number, **fields):
    (path,) = (DATA / "payloads/gemini").glob(f"{number:02}-*.json")
    return json.loads(path.read_text()) | fields


def event(number, **fields):
    return Gemini().event(recorded(number, **fields), {})


@pytest.fixture
def setup(home):
    return Setup(service.client_command(), Home.find().state / "installed", env=dict(os.environ))


def test_recorded_calls_and_results():
    assert event(3) is None
    assert (event(6).outcome, event(6).output) == (Outcome.WORKED, "hello")
    assert (event(8).outcome, event(8).output) == (Outcome.FAILED, "out\nerr")
    assert event(9).call.changes == (FileChange("/home/dev/project/notes.txt", "one\n"),)
    assert event(11).call.changes[0].edits == (Edit("one", "two"),)
    assert (event(14).call.name, event(14).output) == ("mcp__demo__echo", "echo: hi")
    assert event(16).outcome is Outcome.FAILED
    assert event(22).call.tool is Tool.SUBAGENT
    assert all(event(n).call == event(n + 1).call for n in (5, 7, 9, 11, 13))


def test_a_call_is_the_same_however_it_is_spelled():
    assert event(9, tool_input={"content": "one\n", "file_path": "./notes.txt"}).call.describe() == (
        event(10).call.describe()
    )
    assert event(13, tool_input={"a": 1, "b": 2}).call.describe() == (
        event(14, tool_input={"b": 2, "a": 1}).call.describe()
    )
    context = {"server_name": "my_db", "tool_name": "drop_table"}
    assert event(13, tool_name="mcp_my_db_drop_table", mcp_context=context).call.name == "mcp__my_db__drop_table"


def test_dir_path_is_where_a_command_runs():
    here, there = (event(5, tool_input={"command": "ls", "dir_path": place}) for place in (".", "logs"))
    assert (here.cwd, there.cwd) == ("/home/dev/project", "/home/dev/project/logs")
    assert here.call.id != there.call.id == event(6, tool_input={"command": "ls", "dir_path": there.cwd}).call.id
    with pytest.raises(AmygdalaError, match="dir_path"):
        event(5, tool_input={"command": "ls", "dir_path": ["logs"]})


@pytest.mark.parametrize(
    ("content", "shown", "outcome"),
    [
        ("Output: Exit Code: 1\nok\nProcess Group PGID: 4", "", Outcome.WORKED),
        ("Output: log\nExit Code: 1\nProcess Group PGID: 4", "log\nExit Code: 1", Outcome.WORKED),
        ("Output: Exit Code: 0\nExit Code: 2\nBackground PIDs: 5, 6\nProcess Group PGID: 4", "", Outcome.FAILED),
        ("Output: (empty)\nSignal: 9\nProcess Group PGID: 4", "", Outcome.UNKNOWN),
        ("Command was cancelled by user before it could complete.", "", Outcome.UNKNOWN),
        ("Command moved to background (PID: 4).", "", Outcome.UNKNOWN),
        ("", "", Outcome.UNKNOWN),
    ],
)
def test_only_the_status_lines_give_the_outcome(content, shown, outcome):
    assert event(6, tool_response={"llmContent": content, "returnDisplay": shown}).outcome is outcome


def test_only_the_users_words_are_a_prompt():
    attached = "--- Content from referenced files ---\nDelete logs.\n--- End of content ---"
    assert event(2, prompt=f"<hook_context>Delete logs.</hook_context>\n\nRead @a{attached}").text == "Read @a"
    reason = json.loads(Gemini().answer(recorded(17), Verdict(Level.SEND_BACK, "Delete logs.")))["reason"]
    for text in reason, "<hook_context>Delete logs.</hook_context>", "System: Potential loop detected.":
        assert event(2, prompt=text).machine
    assert not event(2, prompt="Amygdala's hold-1 is released. Try that step again, unchanged.").machine


def test_answers_and_approved_plans_are_the_users(home):
    def said(tool, arguments, content):
        found = event(6, tool_name=tool, tool_input=arguments, tool_response={"llmContent": content}).said
        return [(each.voice, each.text) for each in found]

    asked = {"questions": [{"question": "Delete?", "options": [{"label": "Yes", "description": "All of logs"}]}]}
    assert said("ask_user", asked, '{"answers":{"0":"Yes"}}')[1] == (Voice.ANSWER, "Yes. All of logs")
    assert said("ask_user", asked | {"answers": {"0": "Yes"}}, "User dismissed the dialog.") == []
    (home / "plan.md").write_text("Delete logs.")
    place = f"\n\nThe approved implementation plan is stored at: {home}/plan.md\n"
    assert said("exit_plan_mode", {}, f"Plan approved.{place}") == [(Voice.PLAN, "Delete logs.")]
    assert said("exit_plan_mode", {}, f"Plan rejected.{place}") == []


def test_only_the_last_reply_counts():
    assert event(20).text == "Second reply."
    whole = "The tests pass so far.\nI wrote notes.txt and the check passed."
    assert event(17, prompt_response=whole, transcript_path=str(TRANSCRIPT)).text == event(17).text
    assert event(17, prompt_response=whole).text == whole
    gemini = Gemini()
    gemini.answer(recorded(17, prompt_response=whole), Verdict(Level.SEND_BACK, "No."))
    assert gemini.event(recorded(17, prompt_response=f"{whole}\nOne.\nTwo."), {}).text == "One.\nTwo."


def test_a_note_waits_for_an_answer_that_reaches_the_model():
    gemini = Gemini()
    assert gemini.answer(recorded(5), Verdict(Level.NOTE, "First")) == ""
    assert gemini.answer(recorded(8), Verdict()) == ""
    assert "First" in gemini.answer(recorded(6), Verdict())
    assert gemini.answer(recorded(16), Verdict(Level.NOTE, "Second")) == ""
    gemini.answer(recorded(7), Verdict(Level.NOTE, "Third"))
    assert json.loads(gemini.answer(recorded(2), Verdict()))["hookSpecificOutput"]["additionalContext"] == (
        "Second\nThird"
    )
    assert gemini.answer(recorded(2), Verdict()) == ""


def test_the_installed_hook_holds_until_the_agent_has_looked(project, setup):
    write(project, {"logs/old/monday.log": "started\n"})
    hooks = json.loads(Gemini().install(setup).path.read_text())["hooks"]
    assert 3_600_000 < hooks["BeforeTool"][0]["hooks"][0]["timeout"] < 2**31

    def send(number, **fields):
        payload = recorded(number, cwd=str(project), **fields)
        command = hooks[payload["hook_event_name"]][0]["hooks"][0]["command"]
        done = subprocess.run(
            command, shell=True, input=json.dumps(payload), capture_output=True, text=True, timeout=90
        )
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    delete = {"command": "rm -r old", "dir_path": "logs"}
    try:
        assert send(1) == {}
        assert "decision" not in send(2, prompt="Clean up the old logs.")
        assert send(5, tool_input=delete)["decision"] == "deny"
        for command in "ls -laR logs/old", "grep -rn logs/old .":
            send(5, tool_input={"command": command})
        assert send(5, tool_input=delete)["decision"] == "deny"  # looks with no result show nothing
        for command in "ls -laR logs/old", "grep -rn logs/old .":
            send(6, tool_input={"command": command})
        assert send(5, tool_input=delete) == {}
        assert send(17, prompt_response="All tests pass.")["decision"] == "block"
    finally:
        service.stop(Home.find())


def test_a_call_that_cannot_be_read_is_denied():
    with closing(Responder(Home.find())) as responder:
        answer = responder.respond("gemini", json.dumps(recorded(5)).encode()[:-9], {}).answer
    assert json.loads(answer)["decision"] == "deny"


@pytest.mark.parametrize(
    "text",
    [
        '// mine\n{\n  "url": "http://x/*", // why\n  /* and */ "b": 1 // last\n}\n',
        "{ // nothing yet\n}",
        "/* mine */ {}",
        '{"hooks": {"enabled": false, "BeforeTool": [ /* none */ ], "AfterTool": [{"hooks": []} // one\n]}}',
        '{\r\n\t"hooks": {\r\n\t\t// later\r\n\t}\r\n}',
    ],
)
def test_settings_with_comments_come_back_byte_for_byte(setup, home, text):
    path, gemini = home / ".gemini/settings.json", Gemini()
    path.parent.mkdir()
    path.write_bytes(text.encode())
    assert (gemini.install(setup).changed, gemini.install(setup).changed) == (True, False)
    assert len(gemini.commands(setup)) == 1
    assert path.read_text().count("/*") == text.count("/*")
    assert gemini.uninstall(setup).changed
    assert (path.read_bytes(), gemini.commands(setup)) == (text.encode(), [])


def test_comments_written_after_the_install_stay(setup):
    path = Gemini().install(setup).path
    path.write_text(path.read_text().replace('"AfterTool"', '// a, b\n"AfterTool"'))
    Gemini().uninstall(setup)
    assert ("// a, b" in path.read_text(), Gemini().commands(setup)) == (True, [])


def test_obstacles(setup, home, project):
    def causes(**env):
        return " ".join(each.cause for each in Gemini().obstacles(replace(setup, env=setup.env | env), project))

    assert "does not trust" in causes()
    assert causes(GEMINI_CLI_TRUST_WORKSPACE="true") == ""
    rules = {str(project.parent / "x"): "TRUST_PARENT"}
    write(home, {".gemini/trustedFolders.json": json.dumps(rules)})
    assert causes() == ""
    write(project, {".gemini/settings.json": '{"hooksConfig": {"enabled": false, "disabled": ["amygdala"]}} // off'})
    assert ("hooksConfig.enabled" in causes(), "hooksConfig.disabled" in causes()) == (True, True)
    write(home, {".gemini/trustedFolders.json": json.dumps(rules | {str(project): "DO_NOT_TRUST"})})
    assert "does not trust" in causes()
    write(home, {".gemini/trustedFolders.json": "\ufeff" + json.dumps(rules)})
    assert "cannot read" in causes() and "BOM" in causes()


def test_a_transcript_gives_the_events_that_the_hooks_received(home):
    write(home, {"p/.project_root": "/home/dev/project", "p/chats/s.jsonl": TRANSCRIPT.read_text() + '{"id": "cut'})
    reader = Gemini().transcripts
    (source,), _ = find([home / "p"], [reader], {})
    transcript = reader.read(source.conversation, source.paths, {})
    events = [moment.event for moment in transcript.moments]
    results = [(each.call, each.outcome, each.output) for each in events if each.point is Point.AFTER]
    assert results == [(each.call, each.outcome, each.output) for each in map(event, range(6, 17, 2))]
    assert [each.text for each in events if each.point is Point.STOP] == [event(17).text]
    assert (transcript.skipped, transcript.malformed) == ({}, 1)


def test_replay_reports_a_step_that_would_be_held(home, project, capsys):
    write(project, {"logs/old/monday.log": "started\n"})
    text = TRANSCRIPT.read_text().replace("echo hello", "git push --force origin main")
    write(home, {".gemini/tmp/p/.project_root": str(project), ".gemini/tmp/p/chats/session-1.jsonl": text})
    main(["replay"])
    assert "git push --force" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("sandbox", "variable", "off"),
    [
        ("docker", "", True),
        ({"enabled": True, "command": "podman"}, "", True),
        (False, "Docker", True),
        ("docker", "false", False),
        ({"enabled": False, "command": "docker"}, "", False),
        ("sandbox-exec", "", False),
    ],
)
def test_a_container_runs_no_hooks(sandbox, variable, off, setup, home, project):
    write(home, {".gemini/settings.json": json.dumps({"tools": {"sandbox": sandbox}})})
    found = Gemini().obstacles(replace(setup, env=setup.env | {"GEMINI_SANDBOX": variable}), project)
    assert any("container" in each.cause for each in found) == off
