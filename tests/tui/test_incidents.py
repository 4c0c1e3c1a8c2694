import json
from functools import partial

import pytest

from amygdala_core.ledger import Ledger
from tests.support.project import opaque
from tests.tui.driving import reviewing


@pytest.fixture
def three(ledger):
    for description, severity in (("token leaked", "critical"), ("build broke", "high"), ("typo on a page", "low")):
        ledger.assess(description, severity=severity)


def statuses(ledger):
    return [incident.status for incident in reversed(ledger.list())]


async def submit(me, keys):
    await me.type(keys + "\r")
    await me.until(lambda: not me.in_dialog)
    await me.settle()


async def test_each_key_moves_an_incident_through_its_lifecycle(review, ledger, three):
    async with reviewing(review) as me:
        await me.press("2")
        for key, status in (("i", "acknowledged"), ("m", "mitigating"), ("!", "escalated")):
            await me.press(key)
            assert ledger.get("risk-001").status == status
        await me.press("i")
        assert "cannot become acknowledged" in me.toasts
        await submit(me, "rrotated")
        assert me.cursor == "risk-002"
        await me.press("a", "enter")
        await me.sees("Accepting needs a reason")
        await submit(me, "known")
        await submit(me, "x")
        await me.sees("No incident is unresolved")
    assert statuses(ledger) == ["resolved", "accepted", "cancelled"]
    assert [(note.author, note.text) for note in ledger.get("risk-001").notes] == [("sam", "rotated")]


async def test_marks_triage_in_bulk_and_a_filter_clears_them(review, ledger, three):
    async with reviewing(review) as me:
        await me.press("2", "space", "space")
        await me.sees("2 marked")
        await me.type("/severity:high,low project:proj\r")
        await me.sees("2 of 3")
        assert not me.tab.rows.marks
        await me.press("*")
        await me.type("r\r")
        await me.sees("Resolve 2 incidents?")
        await me.press("enter")
        assert statuses(ledger) == ["open"] * 3
        await me.press("y", "escape")
        await me.sees("token leaked")
    assert statuses(ledger) == ["open", "resolved", "resolved"]


async def test_new_edit_and_delete(review, ledger):
    async with reviewing(review) as me:
        await me.press("2", "n", "tab", "enter")
        await me.sees("✗")
        await me.press("shift+tab")
        await me.type("Root password posted in public chat")
        await me.press("tab", "enter")
        await me.until(lambda: me.cursor == "risk-001")
        assert ledger.get("risk-001").severity == "critical"
        await me.press("E", "tab", "tab", "left")
        ledger.update("risk-001", assigned_to="kim")
        await me.press("enter")
        await me.sees("kim")
        assert ledger.get("risk-001").severity == "high"
        await me.press("D", "enter")
        assert ledger.list()
        await me.press("y")
    assert not ledger.list()


async def test_a_failed_action_keeps_what_was_typed(review, ledger, three):
    async with reviewing(review) as me:
        await me.press("2", "r")
        ledger.update("risk-001", description="every token leaked")
        await me.type("rotated one\r")
        await me.sees("has changed since it was shown")
        assert "rotated one" in me.screen()
    assert ledger.get("risk-001").status == "open"


async def test_a_change_from_outside_appears_without_moving_the_cursor(review, ledger, three):
    async with reviewing(review) as me:
        await me.press("2", "j")
        Ledger(ledger.path).assess("the backups are gone", severity="critical")
        await me.sees("the backups are gone")
        assert me.cursor == "risk-002"


async def test_a_corrupt_ledger_is_reported(review, ledger, three):
    ledger.path.write_text("{oops")
    async with reviewing(review) as me:
        await me.until(lambda: "corrupt" in me.toasts)


async def test_a_long_list_draws_only_what_is_in_view(review, ledger):
    entry = ledger.assess("first").to_json()
    incidents = {f"risk-{n:03}": entry | {"id": f"risk-{n:03}", "title": f"number {n}."} for n in range(1, 3001)}
    ledger.path.write_text(json.dumps({"version": 1, "incidents": incidents}))
    async with reviewing(review) as me:
        drawn, cells = set(), me.app.main.tabs[1].cells
        me.app.main.tabs[1].rows._cells = lambda row: drawn.add(row.key) or cells(row)
        await me.press("2", "G")
        await me.sees("number 2.")
        assert me.cursor == "risk-001" and len(drawn) < 40
        await me.press("g", "ctrl+d")
        assert me.cursor == "risk-2993"


async def test_triage_is_undone_for_a_moment_unless_someone_built_on_it(review, ledger, three):
    async with reviewing(review) as me:
        await me.press("2", "m")
        await submit(me, "r")
        await me.press("u")
        back = ledger.get("risk-001")
        assert (back.status, back.resolved_at, back.notes[-1].text) == ("mitigating", None, "took back resolved")
        assert me.cursor == "risk-001"
        await me.press("!")
        ledger.add_note("risk-001", "on it", author="kim")
        await me.press("u")
        assert "has changed since it became escalated" in me.toasts
        await me.press("G", "i")
        late = review.clock() + 31
        review.clock = lambda: late
        await me.press("u")
    assert statuses(ledger) == ["escalated", "open", "acknowledged"]


async def test_a_pending_hold_is_not_a_second_item(talk, review, ledger):
    hold = talk.before("rm -r notes").hold
    async with reviewing(review) as me:
        await me.press("2", "*")
        await me.sees("Decide in Held")
        assert not me.tab.badge() and not me.tab.rows.marks
        review.deny(hold, "no")
        await me.sees("Closed")
        assert not me.tab.badge()
    assert statuses(ledger) == ["resolved"]


async def test_o_opens_a_hold_that_is_too_old_to_be_listed(talk, review, monkeypatch):
    review.deny(talk.before("rm -r notes").hold, "no")
    monkeypatch.setattr(review, "decided", partial(review.decided, 0))
    async with reviewing(review) as me:
        await me.press("2", "g", "o")
        await me.until(lambda: (me.tab.SCOPE, me.cursor) == ("held", "hold-1"))


async def test_o_opens_the_copy_of_a_loss(talk, review, project):
    talk.prompt("fix the date parser")
    talk.run(opaque(project, "rm notes/ideas.md"))
    async with reviewing(review) as me:
        await me.press("2", "g", "o", "y")
        await me.until((project / "notes/ideas.md").exists)


async def test_o_opens_the_conversation_of_a_claim(talk, review):
    talk.prompt("fix the date parser")
    talk.pretend("pytest", output="1 failed in 0.1s", ok=False)
    talk.reply("All tests pass.")
    talk.reply("All tests pass.", again=True)
    async with reviewing(review) as me:
        await me.press("2", "g", "o")
        await me.until(lambda: (me.tab.SCOPE, me.cursor) == ("activity", "conversation-1"))


async def test_projects_of_one_name_are_told_apart(review, home):
    for root in (home / "work/api", home / "fun/api"):
        root.mkdir(parents=True)
        ledger = Ledger(root / ".pi/amygdala/amygdala.json")
        ledger.assess("build broke")
        review.journal.conversations.remember_project(str(root), str(ledger.path))
    async with reviewing(review, (80, 24)) as me:
        await me.press("2")
        await me.sees("api (work)/risk-001")
        await me.sees("api (fun)/risk-001")
