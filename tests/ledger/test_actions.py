import inspect
import json
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from amygdala_core.ledger import Ledger, Status, locate, nervous_ledgers
from amygdala_core.ledger.actions import ACTIONS, perform
from amygdala_core.model.errors import AmygdalaError

LEDGER = Path(".pi/amygdala/amygdala.json")
FINAL = {"resolved", "accepted", "cancelled"}


def test_assess_writes_the_shared_format(home):
    ledger = Ledger(home / LEDGER, clock=lambda: 1798177579.805)
    incident = ledger.assess("Blocked:\n" + "x" * 90, source="Cerebel", related_ids="a, b", author="ana")
    assert json.loads(ledger.path.read_text()) == {
        "version": 1,
        "updated_at": "2026-12-25T05:46:19.805Z",
        "incidents": {"risk-001": incident.to_json()},
    }
    assert incident.title == "Blocked: " + "x" * 71 + "…"
    assert (incident.source, incident.related_ids, incident.notes[0].author) == ("cerebel", ("a", "b"), "ana")
    assert ledger.path.stat().st_mode & 0o777 == 0o600


def test_update_changes_only_what_is_given(nervous):
    before = nervous.get("risk-001").to_json()
    after = nervous.update("risk-001", severity="low", assigned_to="", mitigation_plan="wait, then ask; go").to_json()
    changes = {"severity": "low", "assigned_to": None, "mitigation_plan": ["wait, then ask", "go"]}
    assert after == before | changes | {"updated_at": after["updated_at"]}


def test_list_and_summary(nervous):
    assert [incident.id for incident in nervous.list()] == [f"risk-{n:03}" for n in range(25, 5, -1)]
    assert [i.id for i in nervous.list(status_filter="open", category_filter="scope")] == ["risk-024", "risk-013"]
    assert list(nervous) == nervous.list(limit=0)[::-1]
    summary = nervous.summary().to_json()
    assert (summary["total"], len(summary["recent"]), len(summary["needs_attention"])) == (25, 10, 14)
    assert summary["by_severity"] == {"low": 6, "medium": 6, "high": 7, "critical": 6}
    assert summary["open_critical"] == ["risk-018", "risk-014", "risk-011", "risk-002"]
    assert list(summary["needs_attention"][0]) == ["id", "title", "severity", "recommendation"]


def test_bulk_triage_changes_all_or_none(nervous):
    before = nervous.path.read_bytes()
    with pytest.raises(AmygdalaError, match="risk-003 is resolved"):
        nervous.set_status_many(["risk-004", "risk-003"], "escalated")
    assert nervous.path.read_bytes() == before
    assert [i.status for i in nervous.set_status_many(["risk-004", "risk-013"], "escalated")] == ["escalated"] * 2


def test_reading_and_mistakes_create_nothing(ledger, home):
    assert ledger.list() == [] and ledger.summary().total == 0
    for mistake in (ledger.get, ledger.resolve, ledger.delete, lambda text: ledger.assess(text, severity="huge")):
        with pytest.raises(AmygdalaError):
            mistake("risk-001")
    assert list(home.iterdir()) == []


def test_no_secret_is_stored(ledger):
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    texts = dict.fromkeys(("reason", "assigned_to", "mitigation_plan", "related_ids"), secret)
    ledger.assess("x" * 60 + " " + secret, source_id=secret, author=secret, **texts)
    ledger.update("risk-001", title=secret, description=secret, **texts)
    ledger.add_note("risk-001", secret)
    ledger.resolve("risk-001", note=secret)
    assert not [path for path in ledger.path.parent.iterdir() if b"a1B2c3D4" in path.read_bytes()]


@pytest.mark.parametrize("name", ACTIONS)
def test_the_table_of_actions_matches_the_methods(name):
    assert set(ACTIONS[name].schema()["properties"]) == set(inspect.signature(getattr(Ledger, name)).parameters) - {
        "self"
    }


@pytest.mark.parametrize(
    ("action", "arguments", "cause"),
    [
        ("find", {}, "no action"),
        ("assess", {}, "needs description"),
        ("assess", {"description": "  "}, "must not be empty"),
        ("assess", {"description": {"a": 1}}, "must be text"),
        ("assess", {"description": "x", "severty": "low"}, "did you mean severity"),
        ("assess", {"description": "x", "related_ids": [["a"]]}, "must be text"),
        ("update", {"id": "risk-001"}, "nothing to update"),
        ("get", {"id": ["risk-001"]}, "id must be text"),
        ("list", {"limit": -1}, "whole number"),
    ],
)
def test_perform_names_a_bad_argument(nervous, action, arguments, cause):
    with pytest.raises(AmygdalaError, match=cause) as caught:
        perform(nervous, action, arguments)
    assert caught.value.code == "invalid_arg"


def test_locate(project, home):
    deep = project / "a" / "b"
    deep.mkdir(parents=True)
    Ledger(home / LEDGER).assess("in the home folder")
    assert locate(deep, {}) == project / LEDGER
    subprocess.run(["git", "worktree", "add", "-q", "--detach", deep / "tree"], cwd=project, check=True)
    Ledger(project / "a" / LEDGER).assess("nearer")
    assert locate(deep, {}) == project / "a" / LEDGER
    assert locate(deep / "tree", {}) == project / LEDGER
    Ledger(deep / "tree" / LEDGER).assess("the worktree's own")
    assert locate(deep / "tree", {}) == deep / "tree" / LEDGER
    assert locate(deep, {"AMYGDALA_PATH": "../x.json"}) == project / "a" / "x.json"
    assert locate(deep, {"AMYGDALA_PATH": "~/x.json", "HOME": "/elsewhere"}) == Path("/elsewhere/x.json")


def test_newer_nervous_ledgers_are_found(home):
    path = home / ".pi/nervous/shop/main/amygdala/amygdala.json"
    Ledger(path).assess("x")
    assert nervous_ledgers({"HOME": str(home)}) == [path]
    assert nervous_ledgers({"NERVOUS_STATE_ROOT": str(home / "none")}) == []


def test_git_ignores_the_ledger_and_nothing_of_the_users(project):
    def status():
        return subprocess.check_output(["git", "status", "--porcelain", "-uall"], cwd=project, text=True)

    before = status()
    Ledger.find(project).assess("x")
    Ledger(project / "risks" / "all.json").assess("x")
    assert status() == before
    (project / "risks" / "mine.md").touch()
    assert "risks/mine.md" in status()
    (project / "theirs").mkdir()
    Ledger(project / "theirs" / "all.json").assess("x")
    assert not (project / "theirs" / ".gitignore").exists()


class Lifecycle(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.ledger = Ledger(Path(self.folder.name, "a.json"))
        self.model, self.issued = {}, set()

    def teardown(self):
        self.folder.cleanup()

    @rule(text=st.text(min_size=1).filter(str.strip))
    def assess(self, text):
        id = self.ledger.assess(text).id
        assert id not in self.issued
        self.issued.add(id)
        self.model[id] = ("open", 0)

    @precondition(lambda self: self.model)
    @rule(data=st.data(), status=st.sampled_from(Status))
    def move(self, data, status):
        id = data.draw(st.sampled_from(sorted(self.model)))
        old, notes = self.model[id]
        if old in (status, "open") or (old not in FINAL and status in {"mitigating", "escalated", *FINAL}):
            closed = self.ledger.get(id).resolved_at
            moved = self.ledger.set_status(id, status, note="moved")
            assert closed in (None, moved.resolved_at)
            self.model[id] = (status, notes + 1)
        else:
            with pytest.raises(AmygdalaError) as caught:
                self.ledger.set_status(id, status, note="moved")
            assert caught.value.code == "invalid_transition"

    @precondition(lambda self: self.model)
    @rule()
    def delete_the_highest(self):
        self.model.pop(self.ledger.delete(max(self.model)).id)

    @invariant()
    def the_file_matches_the_model(self):
        incidents = self.ledger.list(limit=0)
        assert {i.id: (i.status, len(i.notes)) for i in incidents} == self.model
        assert all(bool(i.resolved_at) == (i.status in FINAL) for i in incidents)


TestLifecycle = Lifecycle.TestCase
TestLifecycle.settings = settings(max_examples=15, stateful_step_count=20)
