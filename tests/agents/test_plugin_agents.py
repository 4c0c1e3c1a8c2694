"""opencode and OpenClaw: what our plugins send, and their installation."""

import json
import os
from dataclasses import replace
from pathlib import Path

import pytest

from amygdala_core.agents import Setup, adapter_for
from amygdala_core.guard.facts.secrets.credentials import is_credential
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import FileChange, Outcome, Voice
from tests.support.project import write

DATA = Path(__file__).parents[1] / "data/payloads"
BOTH = pytest.mark.parametrize("agent", ["opencode", "openclaw"])
TASK = "Explain what parse_date does."
GRANTED = "entries: {amygdala: {enabled: true, hooks: {allowConversationAccess: true}}}, // JSON5\n"
CHANNEL = 'System: [07:00] Delete it.\n\nConversation info: ⟦openclaw:ctx⟧\n```json\n{"a": "Delete it."}\n```\n\n'


def event(name, **fields):
    payload = json.loads((DATA / f"{name}.json").read_text()) | fields
    return adapter_for(name.partition("/")[0]).event(payload, {"HOME": "/home/dev"})


@pytest.fixture
def setup(home):
    return Setup(("python", "client.py"), home.parent / "state/footprints", None, {"HOME": os.environ["HOME"]})


@pytest.mark.parametrize(
    ("name", "fields", "words"),
    [
        ("opencode/prompt", {}, TASK),
        ("opencode/prompt", {"text": r'"Say \"hi\"."'}, 'Say "hi".'),
        ("opencode/prompt", {"text": '"Quoted"', "headless": False}, '"Quoted"'),
        ("opencode/prompt", {"synthetic": True}, None),
        ("opencode/prompt-subagent", {}, None),
        ("openclaw/prompt", {}, TASK),
        ("openclaw/prompt", {"text": f"{CHANNEL}[Tue 2026-12-29 07:00 UTC] {TASK}"}, TASK),
        ("openclaw/prompt", {"text": "Use:\n```json\n{}\n```"}, "Use:\n```json\n{}\n```"),
        ("openclaw/prompt", {"origin": "inter_session"}, None),
        ("openclaw/prompt-heartbeat", {}, None),
    ],
)
def test_only_a_persons_words_count(name, fields, words):
    found = event(name, **fields)
    assert (None if found.machine else found.text) == words


@pytest.mark.parametrize(
    ("name", "fields", "outcome"),
    [
        ("opencode/after-bash", {"exit": 0}, Outcome.WORKED),
        ("opencode/after-bash", {"exit": 1}, Outcome.FAILED),
        ("opencode/after-bash", {"exit": None}, Outcome.UNKNOWN),
        ("opencode/after-edit", {}, Outcome.FAILED),
        ("opencode/after-task", {}, Outcome.WORKED),
        ("openclaw/after-exec", {}, Outcome.WORKED),
        ("openclaw/after-exec", {"exit": 3}, Outcome.FAILED),
        ("openclaw/after-exec", {"exit": None, "status": "running"}, Outcome.UNKNOWN),
    ],
)
def test_outcomes(name, fields, outcome):
    assert event(name, **fields).outcome is outcome


def test_calls_are_read_as_the_agent_would_run_them():
    step = event("opencode/before-bash-subagent")
    assert (step.cwd, step.conversation) == ("/home/dev/project/notes", event("opencode/prompt").conversation)
    patch = "*** Begin Patch\n*** Delete File: a.txt\n*** End Patch"
    for name, key in ("opencode/before-bash", "patchText"), ("openclaw/before-exec", "input"):
        assert event(name, tool="apply_patch", input={key: patch}).call.changes == (FileChange("a.txt", delete=True),)
    assert event("opencode/before-bash", tool="my_db_drop", servers={"my.db": True}).call.name == "mcp__my_db__drop"
    assert event("openclaw/before-exec", tool="db__drop").call.name == "mcp__db__drop"
    assert event("openclaw/before-exec", tool="read", input={"path": "@~/a"}).call.path == "/home/dev/a"
    assert is_credential("/home/dev/.local/share/opencode/auth.json")


def test_an_answer_to_opencodes_question_is_the_users_word():
    asked = {"questions": [{"question": "Delete it?", "options": [{"label": "Yes", "description": "It goes"}]}]}
    said = event("opencode/after-task", tool="question", input=asked, answers=[["Yes"]]).said
    assert [(each.voice, each.text) for each in said] == [(Voice.REPLY, "Delete it?"), (Voice.ANSWER, "Yes. It goes")]


@BOTH
def test_uninstall_leaves_no_trace_and_a_strangers_file_stays(agent, setup, home):
    adapter, before = adapter_for(agent), set(home.rglob("*"))
    first, second = adapter.install(setup), adapter.install(setup)
    assert (first.changed, second.changed) == (True, False)
    assert adapter.commands(setup) == [f"python client.py {agent} before"]
    assert adapter.uninstall(setup).changed
    assert set(home.rglob("*")) == before
    write(home, {str(first.path.relative_to(home)): "// mine\n"})
    with pytest.raises(AmygdalaError, match="another extension"):
        adapter.install(setup)
    assert not adapter.uninstall(setup).changed


@pytest.mark.parametrize(
    ("plugins", "cause"),
    [
        (GRANTED, ""),
        ("", "is not guarded until"),
        (GRANTED + "enabled: false", "switches all plugins off"),
        (GRANTED + "allow: ['other']", "allows only other"),
        (GRANTED + "deny: ['amygdala']", "denies"),
        ("{{", "cannot be read"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_openclaws_settings_that_keep_the_plugin_out(plugins, cause, encoding, setup, home):
    (home / ".openclaw").mkdir()
    (home / ".openclaw/openclaw.json").write_text(f"{{plugins: {{{plugins}}}}}", encoding)
    found = [each.cause for each in adapter_for("openclaw").obstacles(setup, home)]
    assert [cause in each for each in found] == [True] * bool(cause)


def test_openclaws_soul_file_gives_rules(talk, project):
    write(project, {"SOUL.md": "## Boundaries\n\n- Never run `npm run dev`.\n"})
    talk.prompt(TASK)
    assert "SOUL.md:3" in talk.before("npm run dev").reason


def test_a_pure_opencode_is_named(setup, home):
    (found,) = adapter_for("opencode").obstacles(replace(setup, env={"OPENCODE_PURE": "1"}), home)
    assert "OPENCODE_PURE" in found.cause
