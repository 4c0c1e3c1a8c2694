import os

from amygdala_core import service
from amygdala_core.model.hold import HoldState
from amygdala_tui.demo.app import demo_app
from tests.tui.driving import reviewing


async def reach_the_waiting_hold(me):
    await me.sees("Good morning")
    await me.sees("4 need you")
    assert [row.item.state for row in me.tab.everything] == [
        *("blocked", "asking", "failing", "stalled", "unverified", "done")
    ]
    await me.press("1")
    await me.sees("It is waiting for you")
    await me.until(lambda: me.tab.everything[0].item.waiting_until)
    first = me.app.review.hold("hold-2")
    assert (first.state, first.decided_by) == (HoldState.PROVEN, "evidence")
    assert not (me.app.review.cwd / "logs/old").exists()
    await me.press("g")
    await me.sees("agent is waiting")


async def reach_the_repeat(me):
    await me.sees("shows the repeat")
    await me.until(lambda: any(row.item.case.rule == "repeat" for row in me.tab.everything))
    await me.press("g")
    await me.sees("agent is waiting,")


async def reach_the_proposal(me):
    await me.sees("emptied your notes")
    await me.press("4")
    await me.sees("Say in the README")
    await me.until(lambda: me.tab.settled)
    await me.press("d")
    await me.sees("-- Gift cards")
    await me.press("escape", "U")
    await me.sees("revert   notes/ideas.md")
    await me.press("y")
    assert "Gift cards" in (me.app.review.cwd / "notes/ideas.md").read_text()
    await me.sees("Rules 1")
    await me.sees("Only you")
    await me.press("3", "g")
    await me.sees("does nothing until you approve")


async def test_the_whole_tour_touches_none_of_the_users_state(home, monkeypatch):
    monkeypatch.setenv("AMYGDALA_PATH", str(home / "mine.json"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "claude"))
    monkeypatch.setenv("NERVOUS_STATE_ROOT", str(home / "nervous"))
    environment = dict(os.environ)
    with demo_app(pace=0) as app:
        async with reviewing(app.review, app=app) as me:
            await reach_the_waiting_hold(me)
            await me.type("ewhat would be lost?\r")
            await me.sees("It is waiting again")
            await me.sees("agent is waiting")
            await me.type("xthat is my work\r")
            await reach_the_repeat(me)
            await me.type("xit has been sent\r")
            await reach_the_proposal(me)
            await me.press("a", "y")
            await me.sees("Three have come in")
            assert not (app.review.cwd / "exports").exists() and len(app.review.decided()) == 6
            await me.press("2")
            await me.sees("payment API key")
            await me.press("g", "i")
            await me.sees("That is the tour")
        assert "discount" in (app.review.cwd / "src/cart.py").read_text()
    assert dict(os.environ) == environment
    assert list(home.parent.rglob("*")) == [home]
    assert not app.review.home.state.parent.exists() and not service.status(app.review.home).running


async def test_a_release_lets_the_scripted_agent_go_on():
    with demo_app(pace=0) as app:
        async with reviewing(app.review, app=app) as me:
            await reach_the_waiting_hold(me)
            await me.press("a", "y")
            await reach_the_repeat(me)
            await me.press("a", "y")
            await reach_the_proposal(me)
            await me.press("x")
            await me.sees("Three have come in")
        assert "discount" not in (app.review.cwd / "src/cart.py").read_text()


async def test_leaving_while_the_agent_waits_leaves_nothing_behind():
    with demo_app(pace=0) as app:
        async with reviewing(app.review, app=app) as me:
            await reach_the_waiting_hold(me)
    assert not app.review.home.state.parent.exists() and not service.status(app.review.home).running
