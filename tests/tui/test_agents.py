import time
from contextlib import closing

from amygdala_core.model.event import Event, Point, Voice
from amygdala_core.review import Review
from amygdala_tui.demo.night import pass_the_night
from tests.tui.driving import reviewing
from tests.tui.test_activity import find, press

HOUR = 3600


async def test_the_morning_after(review, home):
    pass_the_night(review.home, home, time.time())
    async with reviewing(review, (80, 24)) as me:
        await me.sees("4 Agents 4")
        await press(me, "4", "o")
        await me.until(lambda: (me.tab.SCOPE, me.cursor) == ("held", "hold-1"))
        await press(me, "4", "j", "o")
        await me.sees("grep -rn limit")
        await press(me, "o")
        assert me.in_dialog
        await press(me, "escape", "h")
        await find(me, "state:fail")
        assert [row.item.state for row in me.tab.rows.rows] == ["failing"]
        await press(me, "y")
        assert me.app.clipboard == f"cd ~/diary && claude --resume {me.tab.current.key}"
        await press(me, "J", "J")
        await me.sees("2 files, +6 -1")
        await press(me, "u", "y")
        await me.until(lambda: "Took back" in me.toasts)
    assert "import re" not in (home / "diary/dates.py").read_text()


async def test_a_change_of_state_moves_the_row_and_never_the_cursor(talk, review):
    talk.prompt("fix [/oops] \x1b[2J")
    journal, now = review.journal, time.time()
    other = journal.conversations.enter(Event(Point.PROMPT, "pi", "other", "/b"), "/b", now - HOUR)
    journal.conversations.say(other.id, Voice.PROMPT, "go", now - HOUR)
    async with reviewing(review) as me:
        await press(me, "4")
        await me.sees("1 needs you")
        talk.reply("Should I use [bold]slashes or dashes?")
        await me.sees("2 need you")
        assert [row.item.state for row in me.tab.everything] == ["asking", "stalled"]
        assert me.cursor == f"conversation-{other.id}"
        await press(me, "k")
        await me.sees("fix [/oops] <U+001B>[2J")
        await me.sees("use [bold]slashes")


async def test_the_app_remembers_when_you_left(talk, review):
    talk.prompt("fix the date parser")
    talk.reply("Should I use slashes or dashes?")
    visits = [
        (0, "all projects", ""),
        (9, "since you left, 9 h ago", ""),
        (81, "since you left, 3 days ago", "Earlier"),
    ]
    start = time.time() + 60
    for hours, header, section in visits:
        with closing(Review(review.home, review.cwd, clock=lambda at=start + hours * (HOUR + 1): at)) as later:
            async with reviewing(later) as me:
                await press(me, "4")
                await me.sees(header)
                await me.sees("None needs you" if section else "1 needs you")
                assert [row.section for row in me.tab.everything] == [section]
