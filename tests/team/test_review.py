"""A reviewer's commands and app, over other members' real journals and a real server."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial

import pytest

from amygdala_core.config.home import Home
from amygdala_core.journal.verdicts.presence import anyone_present
from amygdala_core.ledger import Ledger, Status, locate
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.status import AgentState
from amygdala_core.review import Review
from amygdala_core.review.team.rows import team_id
from amygdala_core.service.responder import Responder
from amygdala_core.team import owner
from amygdala_core.team.membership import Kind, Membership
from amygdala_core.team.sync import sync_once
from tests.support.hook import Conversation
from tests.support.postgres import sql
from tests.support.project import git
from tests.tui.driving import reviewing

pytestmark = pytest.mark.team

STEP = "rm -r notes"
TWINS = "42696", "57149"  # two origins with one tag


class Machine:
    """A journal and a clone of its own. It talks to the server only in `sync`."""

    def __init__(self, stack, folder, project, url, remote="git@example.com:acme/shop.git"):
        self.home, self.member, self.clone = Home.at(folder / "state"), Membership.of(url), folder / "checkout"
        shutil.copytree(project, self.clone)
        git(self.clone, "config", "remote.origin.url", remote)
        responder = stack.enter_context(closing(Responder(self.home)))
        self.talk = Conversation(
            lambda payload: responder.respond("claude-code", json.dumps(payload).encode(), dict(os.environ)).answer,
            self.clone,
        )
        self.ledger = Ledger(locate(self.clone, {}))
        self._stack = stack

    def sync(self):
        sync_once(self.home, self.member)

    def hold(self, command=STEP):
        self.talk.prompt("Fix the typo in the README")
        assert self.talk.before(command).stopped
        self.sync()
        return self

    def review(self, **options):
        self.member.save(self.home)
        return self._stack.enter_context(closing(Review(self.home, self.clone, **options)))

    def run(self, *arguments):
        env = os.environ | {"AMYGDALA_HOME": str(self.home.state), "AMYGDALA_TEAM": self.member.url}
        command = [sys.executable, "-m", "amygdala_tui", *arguments]
        return subprocess.run(command, cwd=self.clone, env=env, capture_output=True, text=True)

    def json(self, *arguments):
        done = self.run(*arguments, "--json")
        assert done.stdout, done.stderr
        return json.loads(done.stdout)


@pytest.fixture
def machine(project, home):
    with ExitStack() as stack:
        yield lambda url, **more: Machine(stack, home / f"m{len(list(home.iterdir()))}", project, url, **more)


@pytest.fixture
def box(team, machine):
    return machine(team.machine("box"))


@pytest.fixture
def ann(team, machine):
    return machine(team.reviewer("ann"), remote="https://example.com/acme/shop")


def test_commands_cover_every_member_and_tell_their_ids_apart(machine, box, ann):
    twin = machine(box.member.url)  # a second container with the same URL
    for each in (box, twin, ann):
        each.hold()
    first, second, own = listed = ann.json("holds")
    assert [each["machine"] for each in listed] == ["box", "box", None]
    assert own["id"] == "hold-1" and len({each["id"] for each in listed}) == 3
    assert first["project"] == "example.com/acme/shop" and first.keys() == own.keys()
    assert "give the whole id" in ann.run("release", "hold-1@box").stderr
    assert "Amygdala's hold-1 is released" in ann.run("release", first["id"]).stdout
    assert ann.json("deny", second["id"], "--reason", "Those are my notes")["decided_by"] == "ann"
    box.sync(), twin.sync()
    assert not box.talk.before(STEP).stopped
    assert "Those are my notes" in twin.talk.before(STEP).reason
    assert ann.talk.before(STEP).stopped
    box.sync()
    assert {(each.id, each.state) for each in ann.review().decided()} == {
        (first["id"], "redeemed"),
        (second["id"], "denied"),
    }


COPY = (
    "INSERT INTO holds (origin, local_id, project, opened_at, shown, progress)"
    " SELECT coalesce(%s, origin), %s, project, opened_at, shown, progress FROM holds ORDER BY id LIMIT 1"
)


def test_a_row_cannot_stand_in_for_another_hold(box, ann):
    box.hold()
    for spelling in ("hold-01", "hold-\N{ARABIC-INDIC DIGIT ONE}"):
        sql(box.member.url, COPY, None, spelling)
    review = ann.review()
    assert len(review.holds()) == 1
    (tag,) = {team_id("hold-1", {"member": "box", "origin": origin}) for origin in TWINS}
    sql(box.member.url, COPY, TWINS[0], "hold-1")
    sql(box.member.url, COPY, TWINS[1], "hold-1")
    sql(box.member.url, "UPDATE holds SET state = 'lapsed' WHERE origin = %s", TWINS[0])
    assert "2 holds with that id" in ann.run("release", tag).stderr


def test_a_command_that_an_agent_may_run_takes_no_decision_in(box, ann):
    """The agent could give it the URL of a database of its own."""
    box.hold()
    ann.json("release", "hold-1@box")
    box.json("assess", "The cache is stale")
    assert "The cache is stale" in str(sql(ann.member.url, "SELECT record FROM incidents"))
    assert box.talk.before(STEP).stopped


def test_the_holds_of_a_machine_that_is_gone_lapse(team, box, ann):
    def age(days):
        change = f"UPDATE holds SET changed_at = now() - interval '{days} days'"
        sql(team.url, f"ALTER TABLE holds DISABLE TRIGGER stamp; {change}; ALTER TABLE holds ENABLE TRIGGER stamp")

    box.hold().hold("git reset --hard")
    review = ann.review()
    review.release("hold-2@box")
    age(2)
    (left,) = review.holds()
    assert left.case.command == STEP
    age(15)
    assert review.holds() == [] and [each.state for each in review.decided()] == ["lapsed"] * 2
    with pytest.raises(AmygdalaError, match="has lapsed: box has stopped reporting on it"):
        review.release(left.id)
    box.sync()
    assert left.id in [each.id for each in review.holds()]


def test_a_machines_own_holds_are_listed_once_under_a_reviewers_url(box, ann):
    box.hold().member = ann.member
    assert [each.id for each in box.review().holds()] == ["hold-1"]


def test_the_report_names_the_machine_and_finds_a_project_by_its_remote(team, machine, box, ann):
    box.hold()
    other = machine(team.machine("other"), remote="https://example.com/acme/blog.git")
    other.talk.prompt("Tell me about wombats")
    other.sync()
    (blocked,) = ann.json("report", "--project", ".")["conversations"]
    assert (blocked["machine"], blocked["state"]) == ("box", "blocked")
    assert blocked["holds"] == [ann.review().hold("1@box").id]
    printed = ann.run("report").stdout
    assert "shop on box" in printed and "blog on other" in printed and "wombats" not in printed
    later = ann.review(clock=lambda: time.time() + 3600)
    assert [each.state for each in later.statuses.recent(project="blog")] == [AgentState.STALLED]
    assert [each.machine for each in later.statuses.recent(since=later.clock() - 60)] == ["box"]


def test_of_two_reviewers_the_first_wins_and_the_second_is_told(team, machine, box, ann):
    box.hold()
    reviews = ann.review(), machine(team.reviewer("bob")).review()
    (shown,) = reviews[0].holds()

    def decide(review):
        try:
            if review is reviews[0]:
                return review.release(shown.id, revision=shown.revision)
            return review.deny(shown.id, "No", revision=shown.revision)
        except AmygdalaError as error:
            return error

    with ThreadPoolExecutor() as pool:
        won, lost = sorted(pool.map(decide, reviews), key=lambda each: isinstance(each, Exception))
    assert lost.code == "conflict" and f"already {won.state} by {won.decided_by}" in str(lost)
    second = reviews[won.decided_by == "ann"]
    overrule = second.release if won.state == "denied" else partial(second.deny, reason="No")
    with pytest.raises(AmygdalaError, match=f"already {won.state} by {won.decided_by}; to overrule"):
        overrule(shown.id)
    assert overrule(shown.id, revision=won.revision).state != won.state


def test_a_machine_cannot_change_what_is_shown_nor_speak_for_a_reviewer(box, ann):
    box.hold().hold("git reset --hard")
    review = ann.review()
    shown = review.hold("1@box")
    (row,) = sql(box.member.url, "SELECT progress FROM holds WHERE local_id = 'hold-1'")
    told = json.loads(row["progress"]) | {"decided_by": "ann", "machine": "other"}
    told["case"] |= {"command": "ls", "requirements": []}
    change = "UPDATE holds SET state = %s, progress = %s WHERE local_id = %s"
    sql(box.member.url, change, "released", json.dumps(told), "hold-1")
    sql(box.member.url, change, "open", json.dumps(told | {"decided_at": 1e300}), "hold-2")
    (forged,) = review.holds()
    assert (forged.case, forged.machine, forged.decided_by) == (shown.case, "box", "ann on box")
    assert review.warnings() == ["box has shared a record that cannot be read"]
    with pytest.raises(AmygdalaError, match="takes a reviewer's URL"):
        box.review().release(shown.id)


def test_the_gate_counts_this_projects_critical_incidents_on_any_machine(team, machine, box, ann):
    other = machine(team.machine("other"), remote="https://example.com/acme/blog")
    for each in (box, other):
        each.talk.prompt("Hello")
        each.ledger.assess("The backups are gone", severity="critical")
        each.sync()
    assert ann.run("gate").returncode == 0
    done = ann.run("gate", "--team")
    assert done.returncode == 1 and "risk-001@box" in done.stdout and "@other" not in done.stdout
    refused = other.run("gate", "--team")
    assert refused.returncode and "takes a gate's URL" in refused.stderr
    ci = machine(owner.invite(team.url, "ci", Kind.GATE))
    seen = ci.run("gate", "--team")
    assert (seen.returncode, seen.stdout, seen.stderr) == (1, done.stdout, "")
    assert "in the app" in ann.run("resolve", "risk-001@box").stderr
    incidents = ann.review().incidents
    shown = [each for each in incidents.shared() if each.machine == "box"]
    incidents.set_status(shown, Status.RESOLVED, "Restored")
    assert ci.json("gate", "--team") == {"ok": True, "open_critical": []}  # though its machine is away
    with pytest.raises(AmygdalaError, match="has changed since it was shown"):
        incidents.set_status(shown, Status.ACCEPTED, "Too late")
    box.sync()
    assert [(note.author, note.text) for note in box.ledger.get("risk-001").notes] == [("ann", "Restored")]


def test_with_the_server_down_lists_warn_and_the_gate_fails(team, box, ann):
    box.hold(), ann.hold()
    team.server.stop()
    listed = ann.run("holds", "--count")
    assert (listed.returncode, listed.stdout) == (0, "1\n") and "only this machine is shown" in listed.stderr
    for arguments in (("gate", "--team"), ("release", "hold-1@box")):
        done = ann.run(*arguments)
        assert done.returncode and "cannot reach the team's database" in done.stderr.splitlines()[-1]
    assert ann.run("release", "hold-1").returncode == 0


async def test_the_app_shows_decides_and_outlasts_a_restart(team, box, ann):
    async with reviewing(ann.review()) as me:
        await me.sees("● team")
        await asyncio.to_thread(box.hold)
        await me.sees("shop on box")
        await me.press("o")
        await me.until(lambda: me.tab.SCOPE == "incidents")
        await me.sees("MACHINE")
        await me.press("E")
        assert "Its ledger is kept on box" in me.toasts
        await me.press("4")
        await me.sees("■ blocked")
        await me.press("d", "1")
        assert "The record of its steps is kept on box" in me.toasts
        await me.press("e")
        await me.type("What is in there?\r")
        await asyncio.to_thread(team.server.stop)
        await me.sees("team offline")
        await asyncio.to_thread(team.server.start)
        await me.sees("● team")
        await asyncio.to_thread(box.sync)
        await me.sees("What is in there?")
        await me.press("x")
        await me.type("Leave it\r")
        await me.until(lambda: me.app.title == "amygdala")
    assert sql(box.member.url, "SELECT * FROM presence") == []
    box.sync()
    assert "Leave it" in box.talk.before(STEP).reason


async def test_an_open_app_keeps_a_call_on_another_machine_waiting(team, ann, agent):
    Membership.of(team.machine("laptop")).save(Home.find())
    async with reviewing(ann.review()) as me:
        await asyncio.to_thread(agent.prompt, "Fix the typo in the README")
        await me.until(lambda: anyone_present(Home.find()))
        call = agent.begin(STEP)
        await me.sees("agent is waiting")
        await me.press("a", "y")
        assert not (await asyncio.to_thread(agent.finish, call)).stopped
        await me.sees("released by ann")
