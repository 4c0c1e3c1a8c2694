"""`kill -9` at the worst moments and at random ones: nothing acknowledged is lost, and no held step gets through."""

import os
import random
import signal
import time
from pathlib import Path

import pytest

from amygdala_core import service
from amygdala_core.config.home import Home
from amygdala_core.journal.verdicts.presence import anyone_present
from tests.faults.records import assert_one_incident_a_hold, column, incidents, rows
from tests.support.hook import until
from tests.support.project import write

DYING = Path(__file__).with_name("dying.py")
ANSWERED = "guard.guard:Guard.handle", "after"
FOLLOW = "ledger.following:FollowingLedger.follow"
PRINT = "lp -d office README.md"


@pytest.fixture
def dying(agent, talk, start):
    """Makes a call that the resident process does not survive. `talk` is the same conversation."""
    talk.id = agent.id

    def dying(moment, call):
        resident = start(DYING, *moment)
        assert resident.stdout.readline() == "ready\n"
        answer = call()
        assert resident.wait(60) == -signal.SIGKILL
        return answer

    return dying


@pytest.mark.parametrize(
    "moment", [("ledger:Ledger.assess", "before"), ("ledger:Ledger.assess", "after"), ANSWERED], ids=" ".join
)
def test_a_hold_is_opened_once(moment, dying, agent, project):
    assert dying(moment, lambda: agent.before("rm -r notes")).hold == "hold-1"
    assert rows("SELECT (SELECT count(*) FROM steps), (SELECT count(*) FROM attempts)") == [(1, 1)]
    assert_one_incident_a_hold(project)


@pytest.mark.parametrize("moment", [(FOLLOW, "before"), ("journal.steps:Steps.begin", "after"), ANSWERED], ids=" ".join)
def test_a_call_keeps_the_release_that_it_redeemed(moment, dying, agent, talk, review, project):
    review.release(talk.before("rm -r notes").hold)
    assert not dying(moment, lambda: agent.before("rm -r notes")).stopped
    assert column("SELECT hold FROM steps WHERE level < 3") == [1]
    assert column("SELECT count(*) FROM copies") == [1]
    assert agent.before("rm -r notes").hold == "hold-2"
    assert_one_incident_a_hold(project)


@pytest.mark.parametrize("moment", [("journal.memory.outward:Sending.write", "before"), ANSWERED], ids=" ".join)
def test_a_print_is_not_its_own_repeat(moment, dying, agent, talk):
    talk.prompt("Print README.md on the office printer.")
    assert not dying(moment, lambda: agent.before(PRINT)).stopped
    assert column("SELECT count(*) FROM steps") == [1]
    assert "duplicate" in agent.send("PreToolUse", **agent.call).reason  # a true second call, though with the same id


def test_a_prompt_begins_one_turn(dying, agent):
    dying(ANSWERED, lambda: agent.prompt("Explain what parse_date does."))
    assert column("SELECT turn FROM utterances") == [1]


def test_a_send_back_still_reaches_the_agent(dying, agent, talk):
    talk.prompt("Fix the tests.")
    talk.pretend("pytest", output="1 failed in 0.1s", ok=False)
    assert dying(ANSWERED, lambda: agent.reply("All tests pass.")).stopped
    assert column("SELECT count(*) FROM utterances WHERE voice = 'reply'") == [1]


def test_an_incident_catches_up_with_a_killed_reviewers_decision(talk, start, review, project):
    hold = talk.before("rm -r notes").hold
    reviewer = start(DYING, FOLLOW, "before", "deny", hold, "--reason", "mine")
    assert reviewer.wait(60) == -signal.SIGKILL
    assert [incident["status"] for incident in incidents(project)] == ["open"]
    review.catch_up()
    assert review.holds() == []
    assert [note["text"] for note in incidents(project)[0]["notes"]] == ["hold-1 denied: mine"]
    assert_one_incident_a_hold(project)


def test_random_kills_of_the_resident_process_and_of_hooks(agent, project, review):
    chance, rounds = random.Random(7), 4
    write(project, {f"drafts/{kind}{n}.md": f"{kind}{n}" for kind in ("held", "free", "cut") for n in range(rounds)})
    for n in range(rounds):
        review.release(agent.before(f"rm drafts/free{n}.md").hold)
        resident = service.status(Home.find(), timeout=60).pid
        held, free, cut = (agent.begin(f"rm drafts/{kind}{n}.md") for kind in ("held", "free", "cut"))
        plain = agent.begin(f"echo {n}")
        for victim in chance.sample([resident, cut.pid], 2):
            time.sleep(chance.uniform(0, 0.1))
            os.kill(victim, signal.SIGKILL)
        cut.communicate()
        assert f"held{n}.md" in review.hold(agent.finish(held).hold).case.command
        assert not agent.finish(free).stopped
        assert not agent.finish(plain).stopped
        assert agent.before(f"rm drafts/cut{n}.md").hold
    ran = [command for n in range(rounds) for command in (f"echo {n}", f"rm drafts/free{n}.md")]
    service.stop(Home.find())
    assert sorted(column("SELECT command FROM steps WHERE level < 3")) == sorted(ran)
    assert column("SELECT count(*) FROM steps WHERE command LIKE '%held%'") == [rounds]
    assert column("SELECT count(*) FROM holds GROUP BY state ORDER BY state") == [2 * rounds, rounds]
    review.catch_up()
    assert_one_incident_a_hold(project)


@pytest.mark.parametrize("seed", [None, 3])
def test_a_killed_app_ends_the_wait_and_releases_only_what_was_decided(seed, agent, open_app, review, project):
    app = open_app()
    until(lambda: anyone_present(Home.find()))
    call = agent.begin("rm -r notes")
    until(lambda: app.shows("rm -r notes"))
    if seed:
        app.press("a")
        until(lambda: app.shows("Release hold-1"))
        app.press("y")
        time.sleep(random.Random(seed).uniform(0, 0.1))
    app.process.kill()
    app.process.wait()
    answer = agent.finish(call)
    decided = column("SELECT what FROM decisions")
    assert decided == ([] if answer.stopped else ["released", "redeemed"])
    assert seed or answer.hold == "hold-1"
    review.catch_up()
    assert all(hold.waiting_until is None for hold in review.holds())
    assert_one_incident_a_hold(project)
