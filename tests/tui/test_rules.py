import asyncio

import pytest

from amygdala_core.model.rule import ProposalState
from amygdala_core.review import Review
from tests.support.project import write
from tests.tui.driving import reviewing


def propose(talk, review, folder="notes"):
    return review.rules.stop_asking(talk.before(f"rm -r '{folder}'").hold)


def mode_of(review, name):
    return next(check.mode for check in review.rules.checks() if check.name == name)


async def test_three_releases_make_a_proposal_that_only_an_approval_applies(agent, review, project):
    write(project, {"exports-2023/orders.csv": "kept\n"})
    agent.prompt("fix the date parser")
    night = 0

    def clear(folder="exports"):
        nonlocal night
        night += 1
        write(project, {f"exports/{night}.csv": f"{night}\n"})
        return asyncio.create_task(asyncio.to_thread(agent.run, f"rm -r {folder}"))

    async def waits(me, call):
        await me.press("1")
        await me.until(
            lambda: call.done() or any(row.item.waiting_until for row in me.tab.everything if not row.section)
        )
        assert not call.done()
        await me.press("g")

    async def is_held(me, folder="exports"):
        call = clear(folder)
        await waits(me, call)
        await me.type("ewhy?\r")
        assert (await call).hold and (project / folder).exists()
        await me.until(lambda: not any(row.item.waiting_until for row in me.tab.everything))

    async with reviewing(review) as me:
        for _ in range(3):
            assert not review.rules.proposals()
            call = clear()
            await waits(me, call)
            await me.press("a", "y")
            assert not (await call).stopped and not (project / "exports").exists()
            await me.until(lambda: not me.tab.undecided)
        await me.sees("3 Rules 1")
        await is_held(me)

        await me.press("3", "g", "a", "enter")
        assert me.in_dialog and review.rules.get(me.cursor).state is ProposalState.PROPOSED
        await me.press("y")
        await me.sees("approved by you")
        assert not (await clear()).stopped and not (project / "exports").exists()
        await is_held(me, "exports-2023")

        await me.press("3", "g", "u", "y")
        await me.until(lambda: "Reverted" in me.toasts)
        await is_held(me)


async def test_stop_asking_makes_a_proposal_and_goes_to_it(talk, review):
    hold = talk.before("rm -r notes").hold
    async with reviewing(review, (80, 24)) as me:
        await me.press("s")
        await me.sees("does nothing until you approve")
        (proposal,) = review.rules.proposals()
        assert (me.tab.SCOPE, me.cursor) == ("rules", proposal.id)
        await me.press("o")
        assert (me.tab.SCOPE, me.cursor) == ("held", hold)
    assert talk.before("rm -r notes").stopped


async def test_a_hard_rule_gets_no_proposal(talk, review):
    talk.before("rm -rf ~")
    async with reviewing(review) as me:
        await me.press("g", "s")
        assert me.tab.SCOPE == "held" and "hard rule" in me.toasts
    assert not review.rules.proposals()


async def test_keys_typed_after_a_rejection_do_not_approve_the_next(talk, review):
    older, newer = propose(talk, review), propose(talk, review, "data")
    async with reviewing(review) as me:
        await me.press("3", "g", "x", "a", "y")
        await me.sees("1 proposal to decide")
    states = [review.rules.get(each.id).state for each in (older, newer)]
    assert states == [ProposalState.PROPOSED, ProposalState.REJECTED]


async def test_another_reviewer_was_first(talk, review):
    proposal = propose(talk, review)
    async with reviewing(review) as me:
        await me.press("3", "g", "a")
        kim = Review(review.home, review.cwd, reviewer="kim")
        kim.rules.reject(proposal.id)
        kim.close()
        await me.press("y")
        assert me.in_dialog and "rejected" in me.screen()
    assert talk.before("rm -r notes").stopped


async def test_a_folders_name_stays_text(talk, review, project):
    write(project, {"[b]x\u202e/a.txt": "a\n"})
    propose(talk, review, "[b]x\u202e")
    async with reviewing(review) as me:
        await me.press("3", "g")
        assert "[b]x<U+202E>" in me.screen()
        await me.press("a")
        assert "[b]x<U+202E>" in me.screen()


@pytest.mark.parametrize(("before", "key"), [("shadow", "k"), ("on", "j")])
async def test_a_stricter_mode_applies_and_a_laxer_one_is_proposed(review, before, key):
    name = next(c.name for c in review.rules.checks() if c.mode == before and c.family != "safety")
    async with reviewing(review) as me:
        await me.press("3")
        me.tab.select(f"check:{name}")
        await me.press("m", key, "enter")
        await me.until(lambda: not me.in_dialog)
        assert mode_of(review, name) == "on"
        if before == "on":
            await me.sees("does nothing until you approve")
            await me.press("a", "y")
            assert mode_of(review, name) == "shadow"


@pytest.mark.parametrize("width", [80, 60])
async def test_the_bar_has_room_for_every_tab(talk, review, ledger, width):
    propose(talk, review)
    ledger.assess("a leak", severity="critical")
    async with reviewing(review, (width, 24)) as me:
        await me.until(lambda: "critical" in me.screen().split("\n")[0])
        bar = me.screen().split("\n")[0]
        assert all(label in bar for label in (["3 Rules 1", "4 Agents"] if width == 80 else ["3 R 1", "4 A"]))


@pytest.mark.parametrize(
    ("text", "first"),
    [("kind:loose project:pro", "proposal-1"), ("family:safety proof", "check:proof"), ("kind:judge", "judge")],
)
async def test_the_filter_tells_the_kinds_of_row_apart(talk, review, text, first):
    propose(talk, review)
    async with reviewing(review) as me:
        await me.press("3", "/")
        await me.type(text)
        await me.until(lambda: [row.key for row in me.tab.rows.rows] == [first])


async def test_an_approval_says_that_the_waiting_call_still_needs_a_release(agent, review):
    agent.prompt("fix the date parser")
    async with reviewing(review) as me:
        call = agent.begin("rm -r notes")
        await me.sees("agent is waiting")
        await me.press("s")
        await me.sees("does nothing until you approve")
        await me.press("a", "y")
        await me.until(lambda: "hold-1 still waits" in me.toasts)
        await me.press("o", "a", "y")
        assert not (await asyncio.to_thread(agent.finish, call)).stopped
