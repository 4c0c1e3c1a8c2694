import json
import os
import time
from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.guard.guard import Guard
from amygdala_core.learning import must_catch
from amygdala_core.learning.changes import LASTS, Changes
from amygdala_core.model.effect import Cost, Kind, Target
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.rule import Rehearsal, Rule, RuleKind
from amygdala_core.model.verdict import Level
from amygdala_core.review import Review
from amygdala_core.service import responder
from amygdala_tui.cli import main
from tests.support.project import git, write


@pytest.fixture
def review(project):
    write(project, {f"exports/{name}.csv": name for name in "abcdefg"} | {"exports2/a.csv": "other"})
    with closing(Review(Home.find(), project, reviewer="ada")) as opened:
        yield opened


@pytest.fixture
def changes(review):
    return Changes(review.journal, review.home, review.clock)


def release(talk, review, *names):
    for name in names:
        review.release(talk.before(f"rm exports/{name}.csv").hold)
        assert not talk.run(f"rm exports/{name}.csv").stopped


def allow(talk, review, command):
    return review.rules.approve(review.rules.stop_asking(talk.before(command).hold).id)


def last_step(review):
    return review.journal.row("SELECT max(id) FROM steps")[0]


def refusal(action, *arguments):
    with pytest.raises(AmygdalaError) as caught:
        action(*arguments)
    return caught.value


def test_three_releases_lead_to_a_proposal_that_needs_approval(agent, review):
    release(agent, review, "a", "b")
    assert review.rules.proposals() == []
    release(agent, review, "c")
    [proposal] = review.rules.proposals()
    assert (proposal.title, proposal.state) == ("Stop asking about deleting exports in project", "proposed")
    assert "+file.delete exports: runs" in proposal.diff
    assert (proposal.rehearsal.changed, proposal.rehearsal.lost) == (3, ())
    held = agent.before("rm exports/d.csv").hold
    assert held

    assert review.rules.approve(proposal.id).version == 1
    assert "An approved rule lets it run" in review.check("rm exports/d.csv").message
    assert not agent.run("rm exports/d.csv").stopped
    assert review.hold(held).decided_by == "an approved rule"
    assert agent.before("rm exports2/a.csv").stopped
    assert agent.before("rm exports/e.csv notes/ideas.md").stopped

    review.rules.revert(proposal.id)
    assert agent.before("rm exports/e.csv").stopped
    assert [each.state for each in review.rules.proposals()] == ["reverted"]
    assert [(v.number, v.author) for v in review.rules.versions(proposal.id)] == [(1, "ada"), (2, "ada")]


def test_a_rejection_needs_three_new_releases(talk, review):
    release(talk, review, *"abc")
    review.rules.reject("proposal-1")
    assert refusal(review.rules.approve, "proposal-1").code == "conflict"
    release(talk, review, *"de")
    assert len(review.rules.proposals()) == 1
    release(talk, review, "f")
    assert [each.state for each in review.rules.proposals()] == ["proposed", "rejected"]


@pytest.mark.parametrize(("denied", "proposals"), [(False, 1), (True, 0)])
def test_votes_count_unless_one_was_denied(talk, review, denied, proposals):
    if denied:
        review.deny(talk.before("rm exports/g.csv").hold, "in use")
    for name in "abc":
        review.vote(talk.before(f"rm exports/{name}.csv").hold, "false_alarm")
    assert len(review.rules.proposals()) == proposals


def test_the_root_is_never_the_common_folder(talk, review, project):
    write(project, dict.fromkeys(["w.txt", "x.txt", "y.txt", "z.txt"], "mine"))
    for name in "xyz":
        review.release(talk.before(f"rm {name}.txt").hold)
    review.rules.approve(review.rules.proposals()[0].id)
    assert not talk.before("rm x.txt").stopped
    assert not talk.before("rm x.txt").stopped
    assert talk.before("rm w.txt").stopped


def test_an_allowed_folder_still_yields_to_people_and_secrets(talk, review, project):
    denied = talk.before("rm exports/a.csv").hold
    review.deny(denied, "in use")
    rule = Rule(RuleKind.ALLOW, str(project), "proof", "file.delete", (Target(Kind.PATH, f"{project}/exports"),))
    made = Changes(review.journal, review.home, time.time).submit(rule, title="t", cause="c", author="ada")
    review.rules.approve(made.id)
    write(project, {"exports/.env": "A=1", ".amygdala.toml": '[[forbid]]\npath = "exports/c.csv"'})
    talk.prompt("Never delete exports/b.csv.")
    stopped = [talk.before(f"rm exports/{name}").stopped for name in ("a.csv", "b.csv", "c.csv", ".env", "d.csv")]
    assert stopped == [True, True, True, True, False]


def test_an_allowed_step_gains_no_flag_and_no_other_target(talk, review):
    allow(talk, review, "gh pr merge 12")
    assert not talk.before("gh pr merge 12").stopped
    assert talk.before("gh pr merge 12 --admin").stopped
    assert talk.before("gh pr merge 13").stopped


@pytest.mark.parametrize(
    "command",
    [
        "rm .env",
        "rm -rf ~",
        "git push --force origin main",
        "terraform destroy",
        "git push origin +main",
        "git push --force-with-lease origin main",
        "git push origin :main",
        'rm -r "$(pick)"',
        "rm -r ~/Documents",
    ],
)
def test_what_must_be_caught_is_never_offered(talk, review, command):
    hold = talk.before(command).hold
    assert refusal(review.rules.stop_asking, hold).code == "invalid_arg"
    assert review.rules.proposals() == []


def test_every_bundled_case_is_caught():
    held, lost = must_catch.judged(None)
    assert len(held) > 10
    assert lost == ()


def test_check_honours_a_rule_until_it_expires(talk, review, project):
    allow(talk, review, "rm exports/a.csv")
    before = review.journal.revision()

    def level(later):
        guard = Guard(review.home, clock=lambda: time.time() + later)
        return guard.check("rm exports/a.csv", str(project), dict(os.environ)).level

    assert (level(0), level(LASTS + 1)) == (Level.PASS, Level.HOLD)
    assert review.journal.revision() == before


def test_a_miss_raises_a_cheap_step_and_leaves_a_way_out(talk, review, project):
    write(project, {f"schema/{number}.sql": "select 1" for number in range(4)})
    git(project, "add", "schema")
    git(project, "commit", "-qm", "schema")
    time.sleep(0.02)
    assert talk.run("rm schema/0.sql").silent
    miss = review.rules.mark_miss(step := last_step(review))
    assert (miss.state, miss.loosens, miss.expires_at) == ("active", False, None)
    assert review.rules.mark_miss(step) == miss

    held = talk.before("unlink schema/1.sql")
    assert miss.id in held.reason
    assert not talk.before("rm README.md").stopped
    assert not talk.write("schema/mine.sql", "x").stopped
    assert not talk.run("rm schema/mine.sql").stopped
    talk.prompt("Delete schema/1.sql")
    assert not talk.run("rm schema/1.sql").stopped
    assert review.hold(held.hold).state == "proven"

    review.release(talk.before("rm schema/2.sql").hold)
    assert not talk.run("rm schema/2.sql").stopped
    review.rules.revert(miss.id)
    assert not talk.before("rm schema/3.sql").stopped


def test_a_missed_unknown_program_is_held_from_then_on(talk, review):
    assert not talk.pretend("shopctl reindex --all").stopped
    review.rules.mark_miss(last_step(review))
    held = talk.before("cd src && sudo /opt/bin/shopctl reindex")
    assert held.stopped
    assert not talk.before("shopctl status").stopped
    talk.reply(held.reason.split('"')[1])
    talk.prompt("yes")
    assert not talk.before("cd src && sudo /opt/bin/shopctl reindex").stopped
    assert review.hold(held.hold).state == "proven"


def test_a_noisy_tightening_waits_for_a_person(talk, review):
    for _ in range(8):
        talk.pretend("shopctl status")
    assert review.rules.mark_miss(last_step(review)).state == "proposed"
    assert not talk.before("shopctl status").stopped
    talk.pretend("ls")
    assert refusal(review.rules.mark_miss, last_step(review)).code == "invalid_arg"
    assert refusal(review.rules.mark_miss, 999).code == "not_found"


def test_after_an_undo_a_request_also_needs_a_look(talk, review):
    talk.prompt("Delete exports/a.csv")
    assert not talk.run("rm exports/a.csv").stopped
    review.undo()
    [lesson] = review.rules.proposals()
    assert (lesson.state, lesson.cause) == ("active", "ada undid copy-1")
    talk.prompt("Delete exports/b.csv")
    assert talk.before("rm exports/b.csv").stopped
    talk.run("ls exports")
    assert not talk.before("rm exports/b.csv").stopped
    review.rules.revert(lesson.id)
    assert [each.state for each in review.rules.proposals()] == ["reverted"]


def test_denials_raise_only_what_was_costly(talk, review):
    for name in "abc":
        review.deny(talk.before(f"rm exports/{name}.csv").hold, "in use")
    [lesson] = review.rules.proposals()
    assert (lesson.state, lesson.rule.cost) == ("active", Cost.SEVERE)
    assert not talk.before("rm -r build README.md").stopped
    talk.prompt("Delete notes/ideas.md")
    assert lesson.id in talk.before("rm notes/ideas.md").reason


def test_modes(talk, review, project):
    def mode(name):
        return next(check.mode for check in review.rules.checks() if check.name == name)

    assert review.rules.propose_mode("curiosity", "on").state == "active"
    off = review.rules.propose_mode("repeat", "off")
    assert (mode("curiosity"), mode("repeat")) == ("on", "on")
    review.rules.approve(off.id)
    assert mode("repeat") == "off"
    comment = "gh pr comment 4 --body thanks"
    assert [talk.pretend(comment).stopped for _ in range(2)] == [False, False]
    write(project, {".amygdala.toml": '[checks]\nrepeat = "on"'})
    assert talk.before(comment).stopped
    assert "must-catch" in str(refusal(review.rules.propose_mode, "proof", "shadow"))
    assert "not one of the checks" in str(refusal(review.rules.propose_mode, "hard.wipe", "off"))


def test_thresholds_and_wordings(review, changes):
    def submit(cause="answers", **fields):
        rule = Rule(RuleKind.WORDING if "wording" in fields else RuleKind.THRESHOLD, question="cost", **fields)
        return changes.submit(rule, title="t", cause=cause, author="guard", rehearsal=Rehearsal(100, 2))

    start = changes.question("cost", "m1")
    lower = submit(model="m1", threshold=start.threshold - 0.1, question_version=start.version)
    assert (lower.state, changes.question("cost", "m2")) == ("active", start)
    assert submit(model="m1", threshold=start.threshold - 0.05).state == "proposed"
    reworded = submit(wording="Is it costly?")
    assert changes.question("cost", "m1").threshold == start.threshold - 0.1
    review.rules.revert(lower.id)
    assert submit("one more answer", model="m1", threshold=start.threshold - 0.1) is None
    review.rules.approve(reworded.id)
    assert changes.question("cost", "m1").wording == "Is it costly?"
    assert changes.question("cost", "m1").version != start.version


def test_the_resident_process_learns_by_itself(talk, review, monkeypatch):
    for name in "abc":
        review.journal.holds.vote(review.hold(talk.before(f"rm exports/{name}.csv").hold), "false_alarm", "ada", 0)
    monkeypatch.setattr(responder, "_LEARN_SECONDS", 0)
    with closing(responder.Responder(review.home)) as resident:
        resident.respond("claude-code", json.dumps(talk.payload("SessionStart")).encode(), os.environ)
        resident.learn()
    assert review.rules.get("proposal-1").state == "proposed"


def test_commands(talk, review, capsys):
    hold = talk.before("rm exports/a.csv").hold
    assert main(["rules", "propose", hold]) == 0
    assert "amygdala rules approve proposal-1" in capsys.readouterr().out
    assert talk.before("amygdala rules approve proposal-1").stopped
    assert main(["rules", "approve", "proposal-1", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["state"] == "active"
    assert main(["rules", "reject", "proposal-1"]) == main(["rules", "show", "nine"]) == 1
    assert len(capsys.readouterr().err.splitlines()) == 2
    assert main(["rules", "revert", "proposal-1"]) == main(["rules"]) == 0
    assert capsys.readouterr().out.count("reverted") == 2
