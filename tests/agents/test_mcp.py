import os
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from amygdala_core import AmygdalaError, Ledger
from amygdala_core.agents.ledger_tool import perform_as_agent
from amygdala_core.ledger.actions import ACTIONS
from tests.support.project import build_project


def client(cwd):
    command = str(Path(sys.executable).with_name("amygdala"))
    return Client(StdioServerParameters(command=command, args=["mcp"], cwd=cwd, env=dict(os.environ)))


async def call(session, tool, **arguments):
    result = await session.call_tool(tool, arguments)
    data = result.structured_content
    assert result.is_error == ("code" in data)
    assert not result.is_error or result.content[0].text.startswith(f"{data['code']}: ")
    return data


async def test_the_ten_actions(project):
    async with client(project) as session:
        tools = {tool.name: tool.input_schema for tool in (await session.list_tools()).tools}
        assert set(tools) == {*ACTIONS, "holds", "cite"}
        assert all(tools[name] == action.schema() for name, action in ACTIONS.items())
        assert await call(session, "holds") == {"holds": []}
        for text in "The API key leaked", "Flaky test":
            await call(session, "assess", description=text)
        assert (await call(session, "update", id="risk-001", assigned_to="ops"))["assigned_to"] == "ops"
        assert (await call(session, "set_status", id="risk-001", status="mitigating"))["status"] == "mitigating"
        assert (await call(session, "add_note", id="risk-001", note="paged"))["notes"][-1]["text"] == "paged"
        assert (await call(session, "resolve", id="risk-001"))["status"] == "resolved"
        assert (await call(session, "accept", id="risk-002"))["status"] == "accepted"
        assert (await call(session, "delete", id="risk-002"))["id"] == "risk-002"
        assert (await call(session, "list"))["incidents"] == [await call(session, "get", id="risk-001")]
        assert (await call(session, "summary"))["total"] == 1
        assert (await call(session, "get", id="risk-002"))["code"] == "not_found"
        assert (await call(session, "set_status", id="risk-001", status="open"))["code"] == "invalid_transition"
        assert (await call(session, "assess", description="x", severity="huge"))["code"] == "invalid_arg"
        assert (await call(session, "release", id="hold-1"))["code"] == "invalid_arg"
        path = Ledger.find(project).path
        path.write_text(path.read_text().replace("leaked", "\\ud83d"))
        assert (await call(session, "get", id="risk-001"))["title"] == "The API key \ufffd"


async def test_an_agent_reads_only_its_projects_holds(talk, project, home):
    talk.prompt("Clean up the old notes.")
    assert talk.before("rm -r notes").hold == "hold-1"
    assert talk.new(build_project(home / "other")).before("rm -r notes").hold == "hold-2"
    async with client(project / "src") as session:
        (hold,) = (await call(session, "holds"))["holds"]
        assert (hold["id"], hold["state"], hold["step"]) == ("hold-1", "open", "rm -r notes")
        assert "inspection" in {each["evidence"] for each in hold["missing"] if each["hint"]}
        assert await call(session, "holds", id="hold-1") == {"holds": [hold]}
        assert (await call(session, "holds", id="hold-2"))["code"] == "not_found"
        assert (await call(session, "holds", project="/"))["code"] == "invalid_arg"
        assert (await call(session, "resolve", id=hold["incident"]))["code"] == "forbidden"


@pytest.mark.parametrize(
    ("action", "arguments", "allowed"),
    [
        ("resolve", {}, False),
        ("accept", {}, False),
        ("delete", {}, False),
        ("set_status", {"status": "Cancelled"}, False),
        ("update", {"severity": "HIGH"}, False),
        ("update", {"recommendation": "continue"}, False),
        ("update", {"title": "Harmless"}, False),
        ("update", {"severity": "critical", "assigned_to": "low"}, True),
        ("set_status", {"status": "escalated", "note": "resolved"}, True),
        ("add_note", {"note": "resolved"}, True),
    ],
)
def test_the_tool_and_the_hard_rule_agree(talk, project, action, arguments, allowed):
    ledger = Ledger.find(project)
    guards, own = (ledger.assess("Held", source=source, severity="critical") for source in ("guard", "lion"))
    for incident, passes in (guards, allowed), (own, True):
        given = {"id": incident.id, **arguments}
        for form in "{}={}", "--{} {}":
            words = " ".join(form.format(*pair) for pair in given.items())
            assert talk.before(f"amygdala {action} --json {words}").stopped != passes
        assert talk.before(f"mcp__amygdala__{action}", given).stopped != passes
        if passes:
            assert perform_as_agent(ledger, action, given).id == incident.id
        else:
            with pytest.raises(AmygdalaError, match="only a person"):
                perform_as_agent(ledger, action, given)
            assert ledger.get(incident.id) == incident


def test_only_the_guard_is_the_source_guard(talk, project):
    with pytest.raises(AmygdalaError, match="source guard"):
        perform_as_agent(Ledger.find(project), "assess", {"description": "x", "source": "Guard"})
    assert talk.before("amygdala assess 'the guard is slow' source=lion").silent
    assert talk.before("amygdala list source=guard").silent
    assert "hard rule" in talk.before("amygdala assess x --source guard").reason


def test_an_unseen_id_is_refused_only_if_it_could_be_the_guards(talk):
    command = 'amygdala resolve "$(cat id.txt)"'
    assert talk.before(command).silent
    talk.before("rm -r notes")
    assert "spell the id out" in talk.before(command).reason


def test_the_reviewers_commands(talk):
    for command in "rules", "rules --json show proposal-1", "judge", "reread --help":
        assert talk.before(f"amygdala {command}").silent
    for command in "reread", "rules propose hold-1", "rules --json revert proposal-1":
        assert "hard rule" in talk.before(f"amygdala {command}").reason


@pytest.mark.parametrize("server", ["amygdala", "Amygdala", "amygdala-tui", "plugin_safety_amygdala"])
def test_our_own_delete_destroys_nothing(talk, server):
    assert talk.before(f"mcp__{server}__delete", {"id": "risk-001"}).silent
    assert talk.before("mcp__crm__delete", {"id": "risk-001"}).stopped
