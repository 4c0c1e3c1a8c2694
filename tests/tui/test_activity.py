import shutil

import pytest

from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Call, Event, Point, Tool, Voice
from amygdala_core.model.verdict import Finding, Level
from amygdala_core.review.activity import OLDEST, PAGE, Search
from tests.support.hook import install
from tests.support.project import opaque
from tests.tui.driving import reviewing


async def press(me, *keys):
    for key in keys:
        await me.press(key)
        await me.until(lambda: getattr(me.tab, "settled", True))


async def find(me, text):
    await press(me, "/")
    await me.type(text + "\r")
    await me.until(lambda: me.tab.settled)


def long_conversation(review, steps, project="/long"):
    journal, event, start = review.journal, Event(Point.BEFORE, "claude-code", project, project), review.clock() - 600
    with journal.transaction():
        for number in range(1, steps + 1):
            at = start + number / 100
            if number % 40 == 1:
                id = journal.conversations.enter(event, project, at).id
                journal.conversations.say(id, Voice.PROMPT, f"carry on with part {number // 40}", at)
            talk = journal.conversations.enter(event, project, at)
            step = journal.steps.begin(talk, Call(Tool.SHELL, command=f"echo n{number}x"), (), Level.PASS, at)
            if number % 30 == 0:
                journal.findings.add(talk, Finding("x", Level.NOTE, "hm"), at, spoken=False, step=step, hold=None)
    return talk.id


async def test_a_conversation_opens_into_its_steps_and_a_held_one_into_its_hold(talk, review):
    talk.prompt("fix the date parser")
    talk.pretend("ls [a-z]*.log [/oops] \x1b[2J")
    hold = talk.before("rm -r notes").hold
    async with reviewing(review, (80, 24)) as me:
        assert not me.app.main.tabs[-1].everything  # it is read only once it is shown
        await press(me, "4")
        await me.sees("and 2 steps")
        await press(me, "l")
        await me.sees("ls [a-z]*.log [/oops] <U+001B>[2J")
        await press(me, "h")
        assert me.cursor == "conversation-1"
        await press(me, "enter")
        talk.pretend("git status")
        await me.sees("git status")
        assert me.cursor == "step-2"
        await press(me, "o")
        await me.until(lambda: (me.tab.SCOPE, me.cursor) == ("held", hold))


async def test_a_hold_too_old_for_the_held_tab_opens_in_full(talk, review, monkeypatch):
    review.deny(talk.before("rm -r notes").hold, "keep the notes")
    monkeypatch.setattr(review, "decided", lambda limit=0: [])
    async with reviewing(review) as me:
        await press(me, "4", "l", "o")
        await me.sees("keep the notes")


async def test_a_dropped_prohibition_reaches_the_running_guard(agent, review):
    agent.prompt("Fix the date parser. Don't commit anything. Don't push.")
    agent.prompt("Remember: keep it small. Don't commit anything.")
    assert agent.before("git commit -am fix").stopped
    async with reviewing(review) as me:
        await press(me, "4", "l")
        assert me.tab.current.quote == "Don't commit anything."
        await press(me, "D", "enter")
        assert me.in_dialog and not review.activity.dropped(1)
        await press(me, "y")
        await me.sees("by sam")
    assert not agent.before("git commit -am fix").stopped
    assert [each.quote for each in review.activity.prohibitions(1)] == ["Don't push."]
    with pytest.raises(AmygdalaError, match="no longer stands"):
        review.activity.drop(1, "Don't commit anything.")
    agent.prompt("Don't commit anything.")
    assert agent.before("git commit -am fix").stopped


async def test_a_send_back_is_voted_on_with_one_key(talk, review):
    talk.prompt("fix the date parser")
    talk.pretend("pytest -q", output="2 failed, 3 passed in 0.1s", ok=False)
    assert talk.reply("All tests pass.").stopped
    async with reviewing(review) as me:
        await press(me, "4", "l")
        await me.sees("contradicted")
        await find(me, "kind:send")
        await press(me, "f")
        await me.sees("voted false alarm")
        await press(me, "+")
        await me.sees("voted useful")
    assert sum(review.activity.series().interruptions) == 1


async def test_a_miss_is_confirmed_and_the_step_is_held_next_time(talk, review):
    talk.prompt("fix the date parser")
    assert not talk.pretend("git tag v1").stopped
    async with reviewing(review) as me:
        await press(me, "4", "l", "M", "enter")
        assert me.in_dialog
        await press(me, "y")
        assert "In force" in me.toasts, me.screen()
    assert talk.before("git tag v1").stopped


async def test_a_steps_loss_is_undone(talk, review, project):
    before = sorted(path.name for path in (project / "notes").iterdir())
    talk.prompt("delete the notes folder")
    talk.run("ls -laR notes")
    talk.run("grep -rn notes .")
    assert not talk.before("rm -r notes").stopped
    shutil.rmtree(project / "notes")
    talk.after()
    async with reviewing(review) as me:
        await press(me, "4", "l", "u", "y")
        await me.until(lambda: "Undid" in me.toasts)
    assert sorted(path.name for path in (project / "notes").iterdir()) == before


async def test_a_loss_that_nobody_foresaw_is_undone(talk, review, project):
    talk.prompt("Run the formatter.")
    assert "notes/ideas.md" in talk.run(opaque(project, "rm notes/ideas.md")).note
    async with reviewing(review) as me:
        await press(me, "4", "l", "u", "y")
        await me.until(lambda: "Undid" in me.toasts)
    assert (project / "notes/ideas.md").read_text() == "idea\n"


async def test_the_keys_and_the_filter_reach_beyond_the_page(review):
    long_conversation(review, 350)
    async with reviewing(review) as me:
        await press(me, "4", "l", "G")
        assert me.cursor == "prompt-1" and len(me.tab.everything) == PAGE
        me.tab.select(me.tab.everything[0].key)
        edge = me.tab.current.number
        await press(me, "k")
        assert me.cursor == f"step-{edge + 1}"
        await press(me, "j")
        assert me.cursor == f"step-{edge}"
        await press(me, "g")
        assert me.cursor == "step-350"
        await press(me, "h")
        await find(me, "N7x")
        assert me.cursor == "step-7"
        await press(me, "l")
        assert me.cursor == "step-7" and me.tab.rows.find("step-6")
        await press(me, "k")
        assert me.cursor == "step-8"
        await press(me, "j")
        assert me.cursor == "step-7"
        await press(me, "escape")
        assert [row.key for row in me.tab.rows.rows] == ["step-7"]


def test_pages_hold_every_entry_once_in_either_direction(review):
    id, activity = long_conversation(review, 130), review.activity
    whole = activity.page(id, size=1000).entries
    down, up = [activity.page(id, size=7)], [activity.page(id, place=OLDEST, newer=True, size=7)]
    while down[-1].older:
        down.append(activity.page(id, place=down[-1].older, size=7))
    while up[0].newer:
        up.insert(0, activity.page(id, place=up[0].newer, newer=True, size=7))
    assert len(whole) == 130 + 4 + 4
    assert sum((page.entries for page in down), ()) == whole == sum((page.entries for page in up), ())
    assert sum(activity.series(id).steps) == activity.conversation(id).steps == 130


def test_a_step_with_a_lagging_time_still_follows_its_prompt_and_the_advice_on_it(review):
    journal, event = review.journal, Event(Point.PROMPT, "claude-code", "a", "/a")
    journal.conversations.say(journal.conversations.enter(event, "/a", 100).id, Voice.PROMPT, "go", 100)
    talk = journal.conversations.enter(event, "/a", 100)
    journal.findings.add(talk, Finding("model-tier", Level.NOTE, "hm"), 100.001, spoken=False, step=None, hold=None)
    journal.steps.begin(talk, Call(Tool.SHELL, command="ls"), (), Level.PASS, 99.995)
    assert [entry.kind for entry in review.activity.page(talk.id).entries] == ["step", "advice", "prompt"]


@pytest.mark.parametrize(
    ("search", "found"),
    [
        (Search(("100%",)), ["echo 100% É*"]),
        (Search(("é*",)), ["echo 100% É*"]),
        (Search(("_",)), []),
        (Search(("'; --",)), []),
        (Search(verdict=("ho", "ref")), ["rm -r notes"]),
        (Search(("echo",), project=("lo",)), ["echo n1x"]),
        (Search(agent=("codex",)), []),
    ],
)
def test_a_search_takes_its_words_literally(talk, review, search, found):
    long_conversation(review, 1)
    for command in ("echo 100% É*", "echo 1000 Éa", "rm -r notes"):
        talk.pretend(command)
    assert [entry.text for entry in review.activity.page(None, search).entries] == found


async def test_the_hooks_state_tells_installed_from_firing(talk, review):
    async with reviewing(review, (80, 24)) as me:
        await press(me, "4")
        await me.sees("claude-code not installed")
        install()
        await press(me, "1", "4")
        await me.sees("claude-code installed, no event yet")
        talk.prompt("hello")
        await me.sees("claude-code firing")
