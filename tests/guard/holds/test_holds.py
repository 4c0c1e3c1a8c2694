"""A hold's life: the reviewer's decisions, waiting, lapsing and its incident."""

import json
import time
from contextlib import closing

import pytest

from amygdala_core import AmygdalaError, Ledger
from amygdala_core.config.home import Home
from amygdala_core.guard.outside import Machine
from amygdala_core.model.hold import HoldState
from amygdala_core.review import Review
from amygdala_tui.cli import main
from tests.support.project import git, write


@pytest.fixture
def review(project):
    with closing(Review(Home.find(), project, reviewer="kim")) as review:
        yield review


def waiting_hold(review):
    for _ in range(1500):
        if found := [hold for hold in review.holds() if hold.waiting_until]:
            return found[0]
        time.sleep(0.02)
    raise AssertionError("no call is waiting")


def test_a_release_is_for_that_effect_once(talk, review):
    review.release(talk.before("rm -rf notes").hold)
    assert talk.before("rm -rf notes data").stopped
    assert not talk.new().before("find notes -type f -delete").stopped
    assert talk.before("rm -rf notes").stopped


def test_using_a_release_does_not_end_the_hold_of_an_agent_that_came_just_too_late(talk, review, monkeypatch):
    review.release(talk.before("rm -rf notes").hold)
    changed, late = Machine.holds_changed, []

    def let_another_try_once_redeemed(machine, holds):
        changed(machine, holds)
        if any(hold.state is HoldState.REDEEMED for hold in holds):
            late.append(talk.new().before("rm -rf notes").hold)

    monkeypatch.setattr(Machine, "holds_changed", let_another_try_once_redeemed)
    assert not talk.before("rm -rf notes").stopped
    assert review.hold(late[0]).state is HoldState.OPEN


def test_a_release_is_for_the_content_that_was_shown(talk, review, project):
    review.release(talk.before("rm -rf notes").hold)
    write(project, {"notes/contract.pdf": "signed"})
    assert talk.before("rm -rf notes").stopped


def test_a_denied_step_is_to_be_left_and_its_note_names_the_ways_out(talk, review):
    review.deny(talk.before("rm -rf notes").hold, "I need them")
    note = talk.before("rm -rf notes").reason
    assert "go on without it" in note and "amygdala release hold-1" in note
    assert "To go on" not in note
    talk.prompt("Delete the notes folder.")
    assert not talk.before("rm -rf notes").stopped


def test_a_decision_binds_to_the_revision_that_was_shown(talk, review):
    shown = review.hold(talk.before("rm -rf notes").hold)
    review.deny(shown.id, "No")
    with pytest.raises(AmygdalaError, match="changed since"):
        review.release(shown.id, revision=shown.revision)
    review.release(shown.id)
    with pytest.raises(AmygdalaError, match="already released by kim"):
        review.release(shown.id)


def test_a_release_for_the_conversation_covers_that_kind_there(talk, review):
    review.release(talk.before("rm -rf notes").hold, conversation=True)
    assert not talk.before("rm data/app.db").stopped
    assert talk.before("git reset --hard").stopped
    assert talk.new().before("rm data/app.db").stopped
    with pytest.raises(AmygdalaError, match="severe"):
        review.release(talk.before("git push -f origin main").hold, conversation=True)


def test_a_denial_outranks_evidence_and_copies_until_the_user_speaks(talk, review, project):
    hold = talk.before("rm -rf notes").hold
    review.deny(hold, "The auditors need these")
    assert "auditors" in talk.run("cp -r notes ~/notes").note
    for command in ("rm -r notes/", "mv notes build/", "rm notes/ideas.md"):
        assert "auditors" in talk.before(command).reason
    assert review.holds() == []
    talk.prompt("Delete the notes folder after all.")
    assert talk.before("rm -r notes").silent


def test_a_denied_force_push_leaves_a_plain_push_alone(talk, review):
    review.deny(talk.before("git push -f origin main").hold, "No")
    assert not talk.before("git push origin main").stopped


def test_a_refusal_cannot_be_released_and_its_incident_stays(talk, review, project):
    hold = talk.before("rm -rf ~").hold
    assert talk.before("rm -fr $HOME").hold == hold
    with pytest.raises(AmygdalaError, match="hard rule"):
        review.release(hold)
    assert Ledger.find(project).summary().open_critical == ("risk-001",)


def test_the_incident_follows_its_hold(talk, review, project):
    ledger = Ledger.find(project)
    hold = talk.before("rm -rf notes").hold
    assert (ledger.get("risk-001").source_id, ledger.get("risk-001").status) == (hold, "open")
    assert ".pi" not in git(project, "status", "--short")
    talk.prompt("Delete the notes folder.")
    talk.before("rm -rf notes")
    assert (review.hold(hold).decided_by, ledger.get("risk-001").status) == ("the user's word", "resolved")


def test_closing_the_incident_releases_nothing(talk, project):
    talk.before("rm -rf notes")
    Ledger.find(project).accept("risk-001")
    assert talk.before("rm -rf notes").stopped


def test_a_hold_lapses_after_a_day_or_with_its_target(talk, review, project):
    gone, old = talk.before("rm .env").hold, talk.before("rm -r notes").hold
    review.release(old)
    (project / ".env").unlink()
    review.catch_up()
    assert [hold.id for hold in review.holds()] == [old]
    review.clock = lambda: time.time() + 86_401
    stored = review.revision()
    assert review.holds() and review.rules.checks() and not review.rules.proposals()
    assert review.revision() == stored  # listing writes nothing
    review.catch_up()
    assert review.holds() == []
    assert {review.hold(gone).state, review.hold(old).state} == {HoldState.LAPSED}
    assert {incident.status for incident in Ledger.find(project).list()} == {"cancelled"}
    assert talk.before("rm -r notes").stopped


def test_a_new_context_hears_of_holds_and_critical_incidents(talk, project):
    talk.before("rm -rf notes")
    Ledger.find(project).assess("Root password posted in public chat")
    assert "Root password" in talk.prompt("Go on.").note
    assert talk.prompt("Go on.").silent
    note = talk.new().start().note
    assert "hold-1" in note
    assert "risk-002" in note


def test_a_call_waits_for_a_reviewer_who_is_there(agent, review):
    with review.presence():
        call = agent.begin("rm -rf notes")
        review.ask(waiting_hold(review).id, "Who wrote these?")
        assert "Who wrote these?" in agent.finish(call).reason
        call = agent.begin("rm -rf notes")
        hold = waiting_hold(review)
        assert agent.new().before("ls").silent
        review.release(hold.id)
        assert agent.finish(call).silent
    assert review.hold("hold-1").state is HoldState.REDEEMED


def test_the_wait_ends_in_a_deny(talk, review):
    write(Home.find().config, {"config.toml": "wait_seconds = 0.1"})
    with review.presence():
        assert talk.before("rm -rf notes").stopped
    assert review.hold("hold-1").waiting_until is None


def test_the_commands(talk, project, monkeypatch, capsys):
    def run(*arguments):
        return main(arguments), *capsys.readouterr()

    monkeypatch.chdir(project)
    assert json.loads(run("check", "rm -rf notes", "--json")[1])["verdict"] == "hold"
    assert "named" in run("check", "rm -rf notes", "--request", "Delete the notes folder")[1]
    assert not Home.find().state.exists()
    talk.before("rm -rf notes # [/oops] \x1b[2J")
    assert run("holds", "--count")[1] == "1\n"
    assert "[/oops] <U+001B>[2J" in run("holds")[1]
    assert json.loads(run("deny", "hold-1", "--reason", "No", "--json")[1])["state"] == "denied"
    assert "Tell the agent" in run("release", "hold-1")[1]
    assert run("release", "hold-9") == (1, "", "amygdala: there is no hold-9; `amygdala holds` lists the open ones\n")


def test_the_holds_own_ledger_is_not_in_the_way_of_its_release(talk, review):
    review.release(talk.before("git clean -fdx").hold)
    assert not talk.before("git clean -fdx").stopped
