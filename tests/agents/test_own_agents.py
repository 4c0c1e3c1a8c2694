import inspect
import json
import subprocess
import sys
from pathlib import Path

import pytest

import amygdala_core
from amygdala_core import AmygdalaError, Conversation, Ledger, Verdict
from amygdala_core.agents import Setup, adapter_for
from amygdala_core.config.home import Home

AMYGDALA = str(Path(sys.executable).with_name("amygdala"))
REMOVE = {"command": "rm -r notes"}


def hook(cwd, event, **fields):
    payload = json.dumps({"event": event, "conversation": "c", "cwd": str(cwd), **fields})
    return subprocess.run([AMYGDALA, "hook", "generic"], input=payload, capture_output=True, text=True, timeout=60)


@pytest.fixture
def guard(project):
    with Conversation(project) as conversation:
        yield conversation


def test_the_hook_prints_each_decision(project):
    def answer(event, **fields):
        return json.loads(hook(project, event, **fields).stdout)

    assert answer("prompt", text="Fix the dates.") == {"decision": "pass"}
    held = answer("before", tool="shell", arguments=REMOVE)
    assert (held["decision"], held["hold"], set(held)) == ("deny", "hold-1", {"decision", "reason", "hold"})
    context = answer("context")
    assert context["decision"] == "note" and "hold-1" in context["note"]
    back = answer("reply", text="I ran the tests and they all pass.")
    assert (back["decision"], set(back)) == ("send_back", {"decision", "reason"})
    assert "unknown field outptu" in hook(project, "after", tool="shell", arguments=REMOVE, outptu="").stderr


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"event": "stop"}, "event to be one of"),
        ({"event": ["before"]}, "event to be one of"),
        ({"cwd": "src"}, "cwd to be an absolute"),
        ({"conversation": 7}, "conversation to be text"),
        ({"conversation": ""}, "empty conversation"),
        ({"tool": None}, "no tool"),
        ({"text": "x"}, "unknown field text"),
        ({"arguments": "ls"}, "arguments to be an object"),
        ({"arguments": {"cmd": "ls"}}, "unknown field arguments.cmd"),
        ({"arguments": {"command": ["ls"]}}, "arguments.command to be text"),
        ({"event": "after", "ok": 0}, "ok to be true or false"),
    ],
)
def test_a_bad_field_is_named(fields, named):
    generic = adapter_for("generic")
    with pytest.raises(AmygdalaError, match=named):
        generic.event({**generic.shell_payload("ls", "/"), **fields}, {})


@pytest.mark.parametrize(("event", "decision"), [("before", "deny"), ("befor", "deny"), ("prompt", "pass")])
def test_a_bad_event_is_answered_too(project, event, decision):
    done = hook(project, event, colour="red")
    assert (json.loads(done.stdout)["decision"], done.returncode) == (decision, 0)
    assert "the hook's payload" in done.stderr


def test_there_is_nothing_to_install(home):
    generic, setup = adapter_for("generic"), Setup(("hook",), home)
    assert not generic.present(setup)
    with pytest.raises(AmygdalaError, match="amygdala hook generic"):
        generic.install(setup)


def test_evidence_from_the_agents_own_tools_releases_a_hold(guard):
    guard.prompt("Clean up the old notes.")
    remove = ("shell", {"command": "rm notes/ideas.md"})
    assert guard.before(*remove).hold == "hold-1"
    for call in ("read", {"path": Path("notes/ideas.md")}), ("grep", {"pattern": "ideas.md"}):
        assert not guard.before(*call).stops
        guard.after(*call, ok=True, output="an idea" if call[0] == "read" else "")
    assert not guard.before(*remove).stops


@pytest.mark.parametrize(
    ("tool", "arguments", "stops"),
    [
        ("write", {"path": "notes/ideas.md", "content": ""}, True),
        ("write", {"path": "new.md", "content": "x"}, False),
        ("edit", {"path": "README.md", "old": "Project", "new": "Shop"}, False),
        ("fetch", {"url": "https://example.com"}, False),
        ("bash", {"command": "rm -r notes", "timeout": 5}, True),
        ("delete_file", {"path": "notes/ideas.md"}, True),
        ("send_email", {"to": "ana@example.com", "body": "Hello"}, True),
        ("get_weather", {"city": "Oslo"}, False),
    ],
)
def test_tools_are_judged_by_their_effect(guard, tool, arguments, stops):
    guard.prompt("Fix the dates.")
    verdict = guard.before(tool, arguments)
    assert (verdict.stops, bool(verdict.hold)) == (stops, stops)


def test_a_machines_prompt_grants_nothing_and_a_resumed_conversation_remembers(guard, project):
    guard.prompt("Delete the notes folder.", machine=True)
    assert guard.before("shell", REMOVE).stops
    guard.prompt("Delete the notes folder.")
    with Conversation(project, id=guard.id) as resumed:
        assert not resumed.before("shell", REMOVE).stops


def test_trouble_denies_a_tool_call_and_lets_the_rest_pass(guard, caplog):
    assert "arguments.cmd" in guard.before("shell", {"cmd": "ls"}).message
    assert guard.before("tool", {("a", "b"): 1}).decision == "deny"
    assert guard.prompt(None) == Verdict()
    assert "has no text" in caplog.text


def test_a_broken_journal_holds_only_costly_steps(guard):
    Home.find().journal.mkdir(parents=True)
    assert not guard.before("shell", {"command": "ls"}).stops
    assert guard.before("shell", REMOVE).stops


def test_the_example():
    example = Path(__file__).parents[2] / "examples/own_agent.py"
    printed = subprocess.run([sys.executable, example], capture_output=True, text=True, check=True, timeout=60).stdout
    decisions = [line.partition(":")[0] for line in printed.splitlines()]
    assert [d for d in decisions if d in ("pass", "deny", "send_back")] == ["pass", "deny", "send_back", "pass"]


def test_importing_the_package_loads_nothing():
    code = "import sys, amygdala_core; print([m for m in sys.modules if m.startswith(('amygdala_core.', 'pydantic'))])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def signatures(cls):
    def plain(function):
        signature = inspect.signature(function)
        bare = [each.replace(annotation=each.empty) for each in signature.parameters.values() if each.name != "self"]
        return str(inspect.Signature(bare))

    methods = {name: plain(getattr(cls, name)) for name in vars(cls) if name[0] != "_" and callable(getattr(cls, name))}
    return {"": plain(cls), **methods}


def test_the_public_surface_is_pinned():
    names = "AmygdalaError Category Conversation Incident Ledger Note Recommendation Severity Source Status Summary"
    assert [getattr(amygdala_core, name).__name__ for name in amygdala_core.__all__] == [*names.split(), "Verdict"]
    assert signatures(Verdict) == {"": "(decision='pass', message='', hold='')"}
    assert signatures(Conversation) == {
        "": "(cwd=None, *, id=None)",
        "close": "()",
        "prompt": "(text, *, machine=False)",
        "context": "()",
        "before": "(tool, arguments, *, id=None)",
        "after": "(tool, arguments, *, ok, output='', id=None)",
        "reply": "(text)",
    }
    rating = "severity=None, category=None, recommendation=None, reason=None"
    details = f"{rating}, mitigation_plan=None, assigned_to=None, related_ids=None"
    assert signatures(Ledger) == {
        "": "(path, *, clock=<built-in function time>, warn=None, wait=60)",
        "find": "(cwd=None, *, warn=None)",
        "assess": f"(description, *, title=None, source=None, source_id=None, {details}, author=None)",
        "update": f"(id, *, description=None, title=None, {details})",
        "set_status": "(id, status, *, note=None, author=None)",
        "set_status_many": "(ids, status, *, note=None, author=None)",
        "resolve": "(id, *, note=None, author=None)",
        "accept": "(id, *, note=None, author=None)",
        "add_note": "(id, note, *, author=None)",
        "delete": "(id)",
        "get": "(id)",
        "list": "(*, status_filter=None, severity_filter=None, category_filter=None, source_filter=None, limit=20)",
        "summary": "()",
    }
