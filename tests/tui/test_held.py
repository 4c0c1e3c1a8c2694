import asyncio
import subprocess
import sys

from amygdala_core.model.hold import HoldState
from tests.tui.driving import reviewing


async def test_a_then_y_lets_the_waiting_call_go_on(agent, review):
    agent.prompt("fix the date parser")
    async with reviewing(review) as me:
        call = agent.begin("rm -r notes")
        await me.sees("agent is waiting")
        assert me.app.title == "(1) amygdala"
        await me.press("a", "enter")
        assert me.in_dialog and review.hold("hold-1").state is HoldState.OPEN
        await me.press("y")
        assert not (await asyncio.to_thread(agent.finish, call)).stopped
        await me.sees("hold-1 released by you")
        assert me.app.title == "amygdala"


async def test_a_denial_needs_a_reason_and_the_agent_gets_it(agent, review):
    agent.prompt("fix the date parser")
    async with reviewing(review) as me:
        call = agent.begin("rm -r notes")
        await me.sees("agent is waiting")
        await me.press("x", "enter")
        await me.sees("Give a reason")
        await me.press("escape")
        await me.type("xany idea may matter\r")
        answer = await asyncio.to_thread(agent.finish, call)
        assert answer.stopped and "any idea may matter" in answer.reason


async def test_a_late_release_offers_a_line_to_paste(talk, review):
    hold = talk.before("rm -r notes").hold
    async with reviewing(review, (80, 24)) as me:
        await me.press("a", "c", "y")
        await me.sees("released, not yet retried")
        await me.sees("claude --resume")
        await me.press("y")
        assert me.app.clipboard == review.hold(hold).retry_line
    assert review.hold(hold).for_conversation


async def test_a_severe_hold_is_only_released_once(talk, review):
    hold = talk.before("git push --force origin main").hold
    async with reviewing(review) as me:
        await me.press("a", "c")
        assert "for the conversation" not in me.screen()
        await me.press("y")
    assert (review.hold(hold).state, review.hold(hold).for_conversation) == (HoldState.RELEASED, False)


async def test_asking_commenting_and_voting_leave_the_hold_open(talk, review, ledger):
    hold = talk.before("rm -r notes").hold
    async with reviewing(review) as me:
        await me.type("ewhose are they?\r")
        await me.until(lambda: not me.in_dialog)
        await me.type("cseen before\r")
        await me.until(lambda: not me.in_dialog)
        await me.press("f", "o")
        await me.sees("sam: seen before")
        await me.press("o")
        assert (me.tab.SCOPE, me.cursor) == ("held", hold)
    held = review.hold(hold)
    assert (held.state, held.question, held.vote) == (HoldState.OPEN, "whose are they?", "false_alarm")


async def test_an_arrival_rings_once_and_leaves_the_cursor(talk, review):
    first = talk.before("rm -r notes").hold
    review.home.settings.write_text("wait_seconds = 0")
    async with reviewing(review) as me:
        rings = []
        me.app.bell = lambda: rings.append(1)
        second = talk.before("git push --force origin main").hold
        await me.sees("+1 new")
        assert [row.key for row in me.tab.rows.rows] == [second, first]
        assert (me.cursor, me.in_dialog, rings) == (first, False, [1])


async def test_another_process_decides_and_the_cursor_stays_with_the_hold(talk, review):
    first, second = talk.before("rm -r notes").hold, talk.before("rm .env").hold
    async with reviewing(review) as me:
        await me.press("x")
        await me.type("not now")
        kim = "from amygdala_core.review.context import *; from amygdala_core.review import Review"
        kim += "; kim = Review(Home.find(), Path(), reviewer='kim')"
        script = f"{kim}; kim.deny('{first}', 'no')"
        await asyncio.to_thread(subprocess.run, [sys.executable, "-c", script], check=True)
        await me.press("enter")
        await me.sees("already denied by kim")
        assert "not now" in me.screen()
        await me.press("escape")
        await me.sees(f"{first} denied by kim")
        assert me.cursor == first
    assert review.hold(second).state is HoldState.OPEN


async def test_a_hold_that_changes_under_the_dialog_is_not_released(talk, review, project):
    hold = talk.before("rm -r notes").hold
    review.home.settings.write_text("wait_seconds = 0")
    async with reviewing(review) as me:
        await me.press("a")
        (project / "notes/thesis.md").write_text("three years")
        wider = talk.before("rm -r notes").hold
        await me.press("y")
        await me.sees(f"{wider} takes its place")
    assert (review.hold(hold).state, review.hold(wider).state) == (HoldState.LAPSED, HoldState.OPEN)


async def test_a_long_command_must_be_read_to_its_end(talk, review):
    hold = talk.before("echo harmless\n" * 40 + "rm -r notes").hold
    async with reviewing(review, (80, 24)) as me:
        await me.press("a", "y")
        await me.sees("The command goes on below")
        assert review.hold(hold).state is HoldState.OPEN
        await me.press("G")
        assert "rm -r notes" in me.screen()
        await me.press("y")
    assert review.hold(hold).state is HoldState.RELEASED


async def test_hostile_text_stays_text(talk, review, ledger):
    hostile = "[/oops] [a-z]* \x1b]52;c;eA==\x07 \u202e"
    talk.prompt(f"look at {hostile}")
    talk.before(f"rm -r notes # {hostile}")
    ledger.assess(hostile, assigned_to=hostile, mitigation_plan=[hostile], author=hostile, severity="critical")
    async with reviewing(review, notifications=True) as me:
        for keys in (
            [],
            ["a"],
            ["escape", "x"],
            ["escape", "enter"],
            ["escape", "y", "2", "g"],
            ["E"],
            ["escape", "D"],
        ):
            await me.press(*keys)
            await me.sees("[/oops] [a-z]* <U+001B>")
            assert not {"\x1b", "\x07", "\u202e"} & set(me.screen() + me.app.clipboard)
        await me.press("escape", "1")
        me.tab.say(f"toast {hostile}")
        await me.sees("toast [/oops] [a-z]* <U+001B>")


async def test_u_then_y_undoes_a_released_loss(talk, review, project):
    review.release(talk.before("rm -r notes").hold)
    async with reviewing(review) as me:
        await me.press("u")
        assert not me.in_dialog and "has not run" in me.toasts
        assert not talk.run("rm -r notes").stopped
        await me.sees("undo…")
        await me.press("u", "enter")
        assert "notes/ideas.md" in me.screen() and not (project / "notes").exists()
        await me.press("y")
        await me.until(lambda: "Undid copy-1" in me.toasts)
        assert (project / "notes/ideas.md").read_text() == "idea\n"


async def test_a_hold_shows_the_agents_reason_its_steps_and_the_loss(talk, review):
    talk.run("git status")
    talk.before("Bash", {"command": "git reset --hard", "description": "Start [/afresh]"})
    async with reviewing(review) as me:
        for text in ("“Start [/afresh]”", "✓ 1 git status", "-# unsaved work"):
            await me.sees(text)


async def test_only_a_hold_that_shows_when_a_key_is_pressed_is_seen(talk, review):
    first, second = talk.before("rm -r notes").hold, talk.before("rm -r data").hold
    async with reviewing(review) as me:
        await me.sees("rm -r data")
        shown = me.cursor
        await me.press("j")
        await me.app.workers.wait_for_complete()
    later = review.clock() + 3 * 86_400
    review.clock = lambda: later
    review.catch_up()
    assert {hold.id for hold in review.holds()} == {first, second} - {shown}
