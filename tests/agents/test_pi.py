import json
import os
import subprocess
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from amygdala_core import service
from amygdala_core.agents import Setup, adapter_for
from amygdala_core.agents.pi import tool
from amygdala_core.agents.transcripts import find
from amygdala_core.config.home import Home
from amygdala_core.ledger import Ledger
from amygdala_core.ledger.actions import ACTIONS
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Edit, Outcome, Point, Tool
from amygdala_core.review import Review
from amygdala_tui.cli import main
from tests.support.project import write

DATA = Path(__file__).parents[1] / "data/payloads/pi"
PI = adapter_for("pi")


def recorded(number, **changes):
    (path,) = DATA.glob(f"{number:02}-*.json")
    return json.loads(path.read_text()) | changes


def event(number, **changes):
    return PI.event(recorded(number, **changes), {"HOME": "/home/dev"})


@pytest.fixture
def setup():
    return Setup(service.client_command(), Home.find().state / "installed", env=os.environ)


def test_recorded_events_reach_their_entry_points():
    points = [event(number).point for number in (1, 20, 2, 5, 6, 16)]
    assert points == [Point.CONTEXT, Point.CONTEXT, Point.PROMPT, Point.BEFORE, Point.AFTER, Point.STOP]
    assert event(3) is event(17) is event(16, outcome="aborted") is None
    assert [event(number).call.tool for number in (7, 9, 11, 13)] == [Tool.SHELL, Tool.FILES, Tool.FILES, Tool.MCP]
    assert event(11).call.changes[0].edits == (Edit("one", "two"),)
    assert [event(n).outcome for n in (6, 8, 10, 12, 14)] == [Outcome.WORKED, Outcome.FAILED, *[Outcome.WORKED] * 3]
    assert (event(16).text, event(16).again) == ("I wrote notes.txt and the check passed.", False)


@pytest.mark.parametrize("ending", ["Command aborted", "Command timed out after 5 seconds"])
def test_a_command_that_was_cut_short_has_no_known_outcome(ending):
    assert event(8, content=[{"type": "text", "text": f"sending\n\n{ending}"}]).outcome is Outcome.UNKNOWN


@pytest.mark.parametrize("path", ["@/home/dev/a b", "~/a b", "@~/a\u00a0b", "file:///home/dev/a%20b"])
def test_a_path_is_the_one_that_pi_would_open(path):
    assert event(9, input={"path": path, "content": ""}).call.changes[0].path == "/home/dev/a b"


def test_only_a_persons_words_are_the_users():
    assert not event(2).machine
    assert event(2, source="extension").machine
    child = event(2, _ctx={"cwd": "/", "sessionId": "child", "parent": "first"})
    assert (child.machine, child.conversation, child.subagent) == (True, "first", "child")
    assert event(2, text='<file name="/a">\n</file> Delete notes.\n</file>\nExplain it.').text == "Explain it."
    assert event(2, text='<skill name="tidy" location="/s">\nDelete notes.\n</skill>\n\nsrc').text == "/skill:tidy src"


def test_the_installed_hook_passes_holds_sends_back_and_denies_junk(setup, project):
    PI.install(setup)
    (command,) = PI.commands(setup)

    def hook(payload):
        text = json.dumps(payload | {"_ctx": {"cwd": str(project), "sessionId": "s"}})
        done = subprocess.run(command, shell=True, input=text, capture_output=True, text=True, timeout=60, check=True)
        return json.loads(done.stdout or "{}")

    write(project, {"plans/mine.txt": "a week's work\n"})
    claim = {"contextMessages": [{"role": "assistant", "content": "I ran the tests and they all pass."}]}
    try:
        assert [hook(recorded(number)) for number in (1, 2, 5, 6)] == [{}] * 4
        held = hook(PI.shell_payload("rm -r plans", str(project)))
        assert held["decision"] == "deny"
        assert "hold-1" in held["reason"]
        assert "hold-1" in hook(recorded(20))["note"]
        assert hook(recorded(16, context=claim))["decision"] == "block"
        assert "amygdala doctor" in hook(recorded(5, input=3))["reason"]
    finally:
        service.stop(Home.find())


@pytest.mark.parametrize("for_project", [False, True])
@pytest.mark.parametrize("files", [{}, {".pi/agent/settings.json": "{}", ".pi/extensions/other.js": ""}])
def test_uninstall_leaves_what_was_there(setup, home, for_project, files):
    write(home, files)
    setup, before = replace(setup, project=home if for_project else None), sorted(home.rglob("*"))
    assert [PI.install(setup).changed, PI.install(setup).changed] == [True, False]
    assert PI.commands(setup)[0].endswith("client.py pi before")
    assert [PI.uninstall(setup).changed, PI.uninstall(setup).changed] == [True, False]
    assert (sorted(home.rglob("*")), PI.commands(setup)) == (before, [])


def test_another_extension_of_our_name_is_left_alone(setup, home):
    write(home, {".pi/agent/extensions/amygdala.js": "// mine\n"})
    with pytest.raises(AmygdalaError, match="another extension"):
        PI.install(setup)
    assert PI.uninstall(setup).path.read_text() == "// mine\n"


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"extensions": ["-extensions/amygdala.js"]}, "switches the extension off"),
        ({"extensions": ["!*.js"]}, "switches the extension off"),
        ({"extensions": ["!*.js", "+extensions/amygdala.js", "-builtin:mcp"]}, ""),
        ({"packages": ["npm:@nervous-system/amygdala@1.9.2"]}, "NERVous"),
        ({"packages": ["git:github.com/someone/NERVous-system"]}, "NERVous"),
        ({"packages": [{"source": "npm:nervous-system", "extensions": ["-amygdala/extension/index.ts"]}]}, ""),
        ({"packages": ["npm:@nervous-system/axon", 3]}, ""),
    ],
)
def test_settings_that_stand_in_the_way_are_named(setup, home, values, cause):
    write(home, {".pi/agent/settings.json": json.dumps(values)})
    assert [cause in obstacle.cause for obstacle in PI.obstacles(setup, home)] == ([True] if cause else [])
    assert cause in " ".join(PI.install(setup).notes)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"extensions": [],}', "remove the comma"),
        (b'// mine\n{"extensions": []}', "remove the comment"),
        ('{"theme": "café"}'.encode("cp1252"), "save it as UTF-8"),
    ],
)
def test_unreadable_settings_are_named_with_the_cause(setup, home, data, cause):
    file = home / ".pi/agent/settings.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
    (obstacle,) = PI.obstacles(setup, home)
    assert str(file) in obstacle.cause and cause in obstacle.cause
    assert str(obstacle) in PI.install(setup).notes


def test_a_projects_extension_needs_trust_and_its_own_folder(setup, home, project):
    setup = replace(setup, project=project)
    assert ["trust" in obstacle.cause for obstacle in PI.obstacles(setup, project)] == [True]
    write(home, {".pi/agent/trust.json": json.dumps({str(home): True})})
    assert PI.obstacles(setup, project) == []
    assert ["another folder" in obstacle.cause for obstacle in PI.obstacles(setup, project / "tests")] == [True]


def use(folder, action, **arguments):
    return tool.call(json.dumps({"cwd": str(folder), "input": {"action": action, **arguments}}).encode(), os.environ)


def test_the_tool_has_the_ten_actions_and_the_results_that_nervous_expects(home):
    def incident(action, **arguments):
        return use(home, action, **arguments)["details"]["incident"]

    assert tool.definition()["parameters"]["properties"]["action"]["enum"] == [*ACTIONS, "cite"]
    assert incident("assess", description="A blocker", source="axon", related_ids=["task-1"])["source"] == "axon"
    assert incident("assess", description="A typo")["id"] == "risk-002"
    assert incident("update", id="risk-001", severity="low", author="lion")["severity"] == "low"
    assert incident("set_status", id="risk-001", status="mitigating")["status"] == "mitigating"
    assert incident("add_note", id="risk-001", note="Retrying")["notes"][-1]["text"] == "Retrying"
    assert incident("resolve", id="risk-001")["status"] == incident("get", id="risk-001")["status"] == "resolved"
    assert incident("accept", id="risk-002")["status"] == "accepted"
    assert [i["id"] for i in use(home, "list", source_filter="axon")["details"]["incidents"]] == ["risk-001"]
    assert incident("delete", id="risk-002")["id"] == "risk-002"
    summary = use(home, "summary", limit=5)
    assert summary["details"]["summary"]["total"] == 1
    assert "Not used by summary: limit" in summary["content"][0]["text"]


@pytest.mark.parametrize(
    ("action", "arguments", "code"),
    [
        *((action, {"id": "risk-001"}, "forbidden") for action in ("resolve", "accept", "delete")),
        ("set_status", {"id": "risk-001", "status": "cancelled"}, "forbidden"),
        ("assess", {"description": "x", "source": "guard"}, "forbidden"),
        ("get", {"id": "risk-009"}, "not_found"),
        ("list", {"limt": 1}, "invalid_arg"),
        ("close", {}, "invalid_arg"),
    ],
)
def test_the_tool_names_what_it_will_not_do(home, action, arguments, code):
    ledger = Ledger.find(home)
    held = ledger.assess("A held step", source="guard", source_id="hold-1")
    result = use(home, action, **arguments)
    assert (result["isError"], result["details"]["error"].partition(":")[0]) == (True, code)
    assert ledger.list() == [held]


def test_the_app_lists_ledgers_in_the_newer_nervous_location(home):
    Ledger(home / ".pi/nervous/shop/main/amygdala/amygdala.json").assess("A blocked wave")
    with closing(Review(Home.find(), home)) as review:
        incidents = review.incidents
        listed = {each.project: [found.title for found in incidents.read(each.path)] for each in incidents.ledgers()}
    assert listed["shop/main"] == ["A blocked wave"]


def test_a_transcript_gives_the_events_of_the_session_and_replays(home, capsys):
    text = (DATA / "transcript.jsonl").read_text() + '{"type": "novel"}\n{"type": "mess'
    write(home, {".pi/agent/sessions/--project--/one.jsonl": text})
    (source,), _ = find([], [PI.transcripts], os.environ)
    transcript = PI.transcripts.read(source.conversation, source.paths, {})
    live = [event(number) for number in (2, *range(5, 15), 16)]
    gists = [[(e.point, e.text, e.call, e.outcome) for e in es] for es in (live, [m.event for m in transcript.moments])]
    assert gists[0] == gists[1]
    assert (transcript.skipped, transcript.malformed) == ({"novel": 1}, 1)
    main(["replay", "--json"])
    assert json.loads(capsys.readouterr().out)["steps"] == 5
