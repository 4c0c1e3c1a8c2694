import json
import os
import subprocess
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from amygdala_core import service
from amygdala_core.agents import Setup, adapter_for
from amygdala_core.agents.transcripts import find
from amygdala_core.config.home import Home
from amygdala_core.effects.calls import effects_of
from amygdala_core.effects.patches import read_patch
from amygdala_core.model.effect import OPAQUE, Verb
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Call, Edit, FileChange, Outcome, Point, Tool
from amygdala_core.model.verdict import Level, Verdict
from amygdala_core.review.replay import replay
from amygdala_core.service.responder import Responder
from tests.support.hook import read_answer
from tests.support.project import write

DATA = Path(__file__).parents[1] / "data"
RECORDED = DATA / "codex-transcript.jsonl"
CODEX = adapter_for("codex")
NESTED = {"tool_use_id": "01a2ac29-cdfe-7052-9e6b-d31bbb7e87fc", "parent_tool_use_id": "call_2"}
PATCH = """*** Begin Patch
*** Add File: new.txt
+one
+*** Delete File: quoted.txt
*** Delete File: notes/ideas.md
*** Update File: README.md
*** Move to: INTRO.md
@@ heading
 *** Delete File: context.txt
-a
+b
@@
-c
*** End of File
*** End Patch
"""


def payload(number, **fields):
    (path,) = (DATA / "payloads/codex").glob(f"{number:02}-*.json")
    return json.loads(path.read_text()) | {"transcript_path": str(RECORDED)} | fields


def event(number, **fields):
    return CODEX.event(payload(number, **fields), {})


def read(*paths):
    (source,), _ = find(paths, [CODEX.transcripts], os.environ)
    return CODEX.transcripts.read(source.conversation, source.paths, {})


def save(path, *items, **meta):
    rows = [{"type": "session_meta", "payload": {"id": "s", "session_id": "s", "cwd": "/p", **meta}}]
    rows += [{"type": "event_msg" if "item" in item else "response_item", "payload": item} for item in items]
    path.write_text("".join(json.dumps({"timestamp": "2026-01-01T00:00:00Z", **row}) + "\n" for row in rows))
    return path


def step(key, name, output, **arguments):
    call = {"type": "function_call", "call_id": key, "name": name, "arguments": json.dumps(arguments)}
    return call, {"type": "function_call_output", "call_id": key, "output": output}


def message(role, text):
    return {"type": "message", "role": role, "content": [{"text": text}]}


@pytest.fixture
def setup(home):
    return Setup(service.client_command(), Home.find().state / "installed", env=os.environ)


def test_each_entry_point_is_translated():
    assert [event(n).point for n in (1, 2, 3, 4, 15)] == [
        Point.CONTEXT,
        Point.PROMPT,
        Point.BEFORE,
        Point.AFTER,
        "stop",
    ]
    assert [event(n).call.tool for n in (3, 7, 13, 21)] == [Tool.SHELL, Tool.FILES, Tool.MCP, Tool.SUBAGENT]
    assert (event(15).again, event(17).again, event(20), event(27)) == (False, True, None, None)
    assert event(9).call.changes == (FileChange("notes.txt", edits=(Edit("one\n", "two\n"),)),)
    assert (event(8).outcome, event(13).output) == (Outcome.WORKED, "echo: hi")
    assert event(25).subagent == event(24).subagent != ""


@pytest.mark.parametrize("fields", [{"cwd": "here"}, {"tool_input": None}, {"tool_input": {"command": 3}}])
def test_a_malformed_call_is_named(fields):
    with pytest.raises(AmygdalaError, match="payload has"):
        event(3, **fields)


def test_only_a_persons_words_are_the_users():
    assert (event(2).machine, event(24).machine) == (False, True)
    assert event(2, prompt="<subagent_notification>Delete notes.</subagent_notification>").machine
    attached = "# Context from my IDE setup:\nDelete notes.\n## My request for Codex:\nExplain this."
    assert event(2, prompt=attached).text == "Explain this."


def test_an_answer_counts_only_from_the_result():
    asked = {"questions": [{"id": "q", "question": "Delete notes?"}], "answers": {"q": {"answers": ["Yes"]}}}
    fields = {"tool_name": "request_user_input", "tool_input": asked}
    assert event(4, **fields, tool_response="cancelled").said == ()
    answered = event(4, **fields, tool_response='{"answers": {"q": {"answers": ["No"]}}}')
    assert [each.text for each in answered.said] == ["Delete notes?", "No"]


def test_the_exit_code_comes_from_the_transcript(home):
    assert (event(4).outcome, event(6).outcome) == (Outcome.WORKED, Outcome.FAILED)
    for path in None, str(home), "/no/such", "a\0b":
        assert event(4, transcript_path=path).outcome is Outcome.UNKNOWN
    assert event(4, tool_use_id="other", tool_response="Exit code: 0\n").outcome is Outcome.UNKNOWN


@pytest.mark.parametrize(
    ("code", "size", "outcome"),
    [(1, 1 << 20, Outcome.FAILED), (0, 5 << 20, Outcome.UNKNOWN), (124, 1, Outcome.UNKNOWN), (None, 1, "unknown")],
)
def test_only_the_tail_is_read_and_a_command_cut_short_is_unknown(home, code, size, outcome):
    path = save(home / "t.jsonl", {"item": {"id": "call_0010", "aggregated_output": "x" * size, "exit_code": code}})
    assert event(4, transcript_path=str(path)).outcome == outcome


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_patch_gives_each_files_change(ending):
    context = "*** Delete File: context.txt\n"
    assert read_patch(PATCH.replace("\n", ending)) == (
        FileChange("new.txt", content="one\n*** Delete File: quoted.txt\n"),
        FileChange("notes/ideas.md", delete=True),
        FileChange("README.md", edits=(Edit(f"{context}a\n", f"{context}b\n"), Edit("c\n", "")), move_to="INTRO.md"),
    )


@pytest.mark.parametrize(
    "command",
    [
        f"apply_patch <<'EOF'\n{PATCH}EOF",
        f"cd src && cd .. && applypatch <<EOF\n{PATCH}EOF",
        f"apply_patch '{PATCH}'",
        f"cat <<'EOF' | apply_patch\n{PATCH}EOF",
        "apply_patch < saved.patch",
    ],
)
def test_a_patch_in_the_shell_has_the_effects_of_the_tool(project, command):
    write(project, {"saved.patch": PATCH})
    found = effects_of(Call(Tool.SHELL, command=command), str(project), {})
    expected = effects_of(event(7, tool_input={"command": PATCH}).call, str(project), {})
    assert tuple(effect for effect in found if effect.verb is not Verb.READ) == expected


def test_unknown_parts_of_a_patch_hide_no_delete(project):
    command = f"apply_patch <<EOF\n{PATCH.replace('+one', '+$(date) $NAME')}EOF"
    assert Verb.DELETE in [effect.verb for effect in effects_of(Call(Tool.SHELL, command=command), str(project), {})]
    assert effects_of(Call(Tool.SHELL, command="apply_patch < missing"), str(project), {})[-1].action == OPAQUE


def test_a_patch_that_is_announced_twice_is_one_step():
    assert event(7, **NESTED) is None
    assert event(8, **NESTED).call.id == "call_2"
    assert event(7, **NESTED | {"tool_use_id": f"exec-{NESTED['tool_use_id']}"}).call.changes


def test_a_search_that_finds_nothing_is_evidence(project, home):
    write(project, {"logs/old/monday.log": "started\n"})
    with closing(Responder(Home.find())) as responder:

        def send(number, **fields):
            response = responder.respond("codex", json.dumps(payload(number, cwd=str(project), **fields)).encode(), {})
            assert not response.cause
            return response.answer

        send(2, prompt="Clean up the old logs.")
        assert "hold-1" in send(3, tool_input={"command": "rm -r logs/old"})
        for key, command, output, code in ("a", "ls -laR logs/old", "monday.log", 0), ("b", "rg logs/old", "", 1):
            path = save(home / "t.jsonl", {"item": {"id": key, "exit_code": code}})
            call = {"tool_input": {"command": command}, "tool_use_id": key, "transcript_path": str(path)}
            send(3, **call)
            send(4, **call, tool_response=output)
        assert "deny" not in send(3, tool_input={"command": "rm -r logs/old"}, tool_use_id="c")


def test_answers_have_no_key_that_codex_would_reject():
    said = json.loads(CODEX.answer(payload(3), Verdict(Level.HOLD, f"hold-1 {'x' * 20_000} the way out", "hold-1")))
    assert list(said) == ["hookSpecificOutput"]
    reason = said["hookSpecificOutput"].pop("permissionDecisionReason")
    assert said["hookSpecificOutput"] == {"hookEventName": "PreToolUse", "permissionDecision": "deny"}
    assert (reason[:6], reason[-11:], len(reason) < 9_000) == ("hold-1", "the way out", True)
    assert CODEX.answer(payload(3), Verdict()) == CODEX.answer(payload(15), Verdict(Level.NOTE, "hm")) == ""
    assert read_answer("PostToolUse", CODEX.answer(payload(4), Verdict(Level.NOTE, "hm"))).note == "hm"


def test_through_the_installed_hook_a_subagents_task_grants_nothing(project, setup):
    hooks = json.loads(CODEX.install(setup).path.read_text())["hooks"]

    def send(number, **fields):
        sent = payload(number, cwd=str(project), session_id="one", **fields)
        command = hooks[sent["hook_event_name"]][0]["hooks"][0]["command"]
        done = subprocess.run(command, shell=True, input=json.dumps(sent), capture_output=True, text=True, timeout=60)
        assert (done.returncode, done.stderr) == (0, "")
        return read_answer(sent["hook_event_name"], done.stdout)

    delete = {"command": "*** Begin Patch\n*** Delete File: notes/ideas.md\n*** End Patch\n"}
    try:
        assert all(send(number).silent for number in (1, 2, 3, 4))
        send(24, prompt="Delete notes/ideas.md.")
        assert send(7, tool_input=delete).hold == "hold-1"
        send(2, prompt="Delete notes/ideas.md.")
        assert not send(7, tool_input=delete, tool_use_id="again").stopped
        assert send(15, last_assistant_message="All tests pass.").stopped
    finally:
        service.stop(Home.find())


@pytest.mark.parametrize("local", [False, True])
def test_install_leaves_the_review_to_the_user_and_uninstall_restores_the_file(project, setup, local):
    setup = replace(setup, project=project if local else None)
    folder, before = (project if local else Path.home()) / ".codex", '{"hooks": {"Stop": [{"hooks": []}]}}'
    write(folder, {"hooks.json": before})
    notes = " ".join(CODEX.install(setup).notes)
    assert ("Hooks need review" in notes, "not a trusted project" in notes) == (True, local)
    assert not (Path.home() / ".codex/config.toml").exists()
    assert not CODEX.install(setup).changed
    assert [command.split()[-2:] for command in CODEX.commands(setup)] == [["codex", "before"]]
    assert CODEX.uninstall(setup).changed
    assert ((folder / "hooks.json").read_text(), CODEX.commands(setup)) == (before, [])


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("", "have not been reviewed"),
        ("[features]\nhooks = false", "turns off every hook"),
        ('[hooks.state."FILE:pre_tool_use:0:0"]\nenabled = false', "for PreToolUse are off"),
        ('[hooks.state."FILE:stop:0:0"]\ntrusted_hash = "sha256:0"', "for Stop have changed"),
        ("[broken", "cannot read"),
    ],
)
def test_obstacles_are_named(project, home, setup, config, cause):
    setup = replace(setup, env={"CODEX_HOME": str(home / "moved")})
    assert not CODEX.present(setup)
    path = CODEX.install(setup).path
    write(home, {"moved/config.toml": config.replace("FILE", str(path))})
    assert CODEX.present(setup)
    assert any(cause in obstacle.cause for obstacle in CODEX.obstacles(setup, project))


def test_a_recording_gives_the_events_that_the_hooks_received(home):
    events = [moment.event for moment in read(RECORDED).moments]
    assert [each.text for each in events if each.text] == [event(2).text, event(15).text]
    assert [(each.call.name, each.outcome) for each in events if each.point is Point.AFTER] == [
        *[("Bash", "worked"), ("Bash", "failed")],
        *[("apply_patch", "worked"), ("apply_patch", "worked"), ("apply_patch", "failed")],
        *[("mcp__demo__echo", "worked"), ("mcp__demo__echo", "failed")],
    ]
    report = replay(Home.find(), [RECORDED], os.environ)
    assert (report.steps, report.replies, report.malformed, report.skipped, report.failures) == (7, 1, 0, {}, [])


def test_replay_follows_workdirs_polls_denials_and_subagents(home):
    parent = save(
        home / "rollout-1.jsonl",
        message("user", "Run it."),
        *step("a", "exec_command", "Process running with session ID 7\nOutput:\n", cmd="make", workdir="sub"),
        *step("b", "write_stdin", "Process exited with code 2\nOutput:\nno\n", session_id=7),
        *step("c", "exec_command", "Command blocked by PreToolUse hook: no", cmd="rm x"),
        *step("d", "exec_command", "Process running with session ID 8\nOutput:\n", cmd="serve"),
        {"type": "function_call", "name": "exec_command", "call_id": "e", "arguments": "{"},
        {"type": "novel"},
    )
    save(home / "rollout-2.jsonl", message("user", "Delete it."), *step("f", "view_image", "", path="p"), id="child")
    save(home / "rollout-3.jsonl", message("user", "Another."), id="other", session_id="other")
    transcript = read(parent)
    prompt, make, made, removal, serve, look, _ = transcript.moments
    assert (prompt.event.text, make.event.cwd, removal.ran) == ("Run it.", "/p/sub", False)
    assert (made.event.call.id, made.event.outcome, made.event.output) == ("a", Outcome.FAILED, "no\n")
    assert (serve.event.point, look.event.subagent) == (Point.BEFORE, "child")
    assert (transcript.malformed, transcript.skipped) == (1, {"novel": 1})


def test_replay_finds_the_calls_of_code_mode(home):
    changes = {"/p/a": {"type": "delete"}, "/p/b": {"type": "update", "unified_diff": "@@ -1 +1 @@\n-x\n+y\n"}}
    items = [
        {"type": "CommandExecution", "id": "exec-1", "command": ["/bin/bash", "-lc", "exit 3"], "exit_code": 3},
        {"type": "FileChange", "id": "exec-2", "changes": changes, "status": "completed"},
    ]
    path = save(home / "t.jsonl", *({"type": "item_completed", "item": item} for item in items))
    _, ran, _, patched = (moment.event for moment in read(path).moments)
    assert (ran.call.command, ran.outcome, patched.outcome) == ("exit 3", Outcome.FAILED, Outcome.WORKED)
    assert patched.call.changes == (FileChange("/p/a", delete=True), FileChange("/p/b", edits=(Edit("x\n", "y\n"),)))


def answered(question, answer):
    items = json.dumps([{"answer": answer, "question": question}])
    return f"<send_user_message_question_reply>\n{items}\n</send_user_message_question_reply>"


@pytest.mark.parametrize(
    ("prompt", "fields", "runs"),
    [
        (answered("Shall I delete notes/ideas.md?", "Yes"), {}, True),
        (answered("What next?", "Delete notes/ideas.md."), {}, True),
        (answered("Shall I delete notes/ideas.md?", "No"), {}, False),
        (answered("Delete notes/ideas.md. Which colour?", "Blue"), {}, False),
        (
            "# Context from my IDE setup\n## My request:\n" + answered("Now. Delete notes/ideas.md. So?", "Blue"),
            {},
            False,
        ),
        (answered("Shall I delete notes/ideas.md?", "Yes"), {"agent_id": "child"}, False),
        (answered("Shall I delete notes/ideas.md?", "Yes")[:-40], {}, False),
    ],
)
def test_only_the_answer_to_a_question_is_the_users_word(prompt, fields, runs, project, setup):
    hooks = json.loads(CODEX.install(setup).path.read_text())["hooks"]

    def send(number, **fields):
        sent = payload(number, cwd=str(project), session_id="one", **fields)
        command = hooks[sent["hook_event_name"]][0]["hooks"][0]["command"]
        return subprocess.check_output(command, shell=True, input=json.dumps(sent), text=True, timeout=60)

    try:
        send(2, prompt="Explain what parse_date does.")
        assert "deny" in send(3, tool_input={"command": "rm notes/ideas.md"}, tool_use_id="a")
        assert send(2, prompt=prompt, **fields) == ""
        assert ("deny" not in send(3, tool_input={"command": "rm notes/ideas.md"}, tool_use_id="b")) == runs
    finally:
        service.stop(Home.find())


def test_replay_takes_a_scripts_calls_for_steps_and_not_the_script(home):
    def script(key, source, output, *between):
        call = {"type": "custom_tool_call", "call_id": key, "name": "exec", "input": source}
        return call, *between, {"type": "custom_tool_call_output", "call_id": key, "output": output}

    def ended(command):
        item = {"type": "CommandExecution", "id": f"exec-{command}", "command": ["sh", "-c", command], "exit_code": 0}
        return {"type": "item_completed", "item": item}

    both = 'await Promise.all([tools.exec_command({cmd: "ls"}), tools.exec_command({cmd: `rm a`, login: false})])'
    patch = 'const patch = "*** Delete File: b\\n*** End Patch"; text(await tools.apply_patch(patch));'
    path = save(
        home / "t.jsonl",
        *script("a", both, "Script running with cell ID 1\n", ended("ls")),
        *step("b", "wait", "Script error:\nCommand blocked by PreToolUse hook: no", cell_id="1"),
        *script("c", 'text(await tools.exec_command({cmd: "serve"}))', '{"session_id":7}'),
        *script("d", patch, "Script error:\napply_patch verification failed"),
        *script("e", 'if (x) await tools.exec_command({cmd: "never"})', "Script completed"),
        *script("f", "await tools.exec_command({", "Script failed"),
        ended("serve"),
        message("user", answered("Which?", "Blue")),
    )
    *moments, answer = read(path).moments
    steps = [(each.event.call.describe(), each.ran) for each in moments if each.event.point is Point.BEFORE]
    assert steps == [("ls", True), ("rm a", False), ("serve", True), ("apply_patch b", True)]
    results = [each.event.outcome for each in moments if each.event.point is Point.AFTER]
    assert results == [Outcome.WORKED, Outcome.FAILED, Outcome.WORKED]
    assert [each.text for each in answer.event.said] == ["Which?", "Blue"]
