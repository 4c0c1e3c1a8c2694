"""A machine with the real hook and resident process. The reviewer is plain SQL."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from amygdala_core import service
from amygdala_core.config.home import Home
from amygdala_core.journal import Journal
from amygdala_core.journal.verdicts.outbox import Outbox
from amygdala_core.journal.verdicts.presence import anyone_present
from amygdala_core.ledger import Ledger
from amygdala_core.review import Review
from amygdala_core.review.doctor import team as doctor
from amygdala_core.team import records
from amygdala_core.team.connection import connected
from amygdala_core.team.membership import Membership, url_file
from amygdala_core.team.sync import sync_once
from tests.support.hook import until
from tests.support.postgres import sql
from tests.support.project import git

pytestmark = pytest.mark.team
STEP, REQUEST = "git reset --hard", "Fix the rounding for Wombat Ltd. Never run git reset --hard."
DECIDE = "INSERT INTO decisions (hold, revision, what, reason) SELECT id, revision, %s, %s FROM inbox"
SEAT = "INSERT INTO presence (seat, until) VALUES ('app', now() + %s * interval '1 second')"


@pytest.fixture
def ann(team):
    return team.reviewer("ann")


@pytest.fixture
def member(team, monkeypatch):
    """As in a container."""
    monkeypatch.setenv("AMYGDALA_TEAM", url := team.machine("box"))
    return Membership.of(url)


@pytest.fixture
def review(project):
    with closing(Review(Home.find(), project, reviewer="local")) as review:
        yield review


@pytest.fixture
def offline(team, talk):
    """A member with one hold and no thread. Calling it makes one exchange."""
    talk.prompt(REQUEST)
    assert talk.before(STEP).stopped
    member = Membership.of(team.machine("box"))
    sync_once(Home.find(), member)
    return lambda: sync_once(Home.find(), member)


def inbox(url, state):
    """The rows, once the machine itself has reported that state."""
    query = "SELECT * FROM inbox WHERE reported = %s ORDER BY id"
    until(lambda: sql(url, query, state))
    return sql(url, query, state)


def decisions():
    with closing(Journal(Home.find().journal)) as journal:
        return [(row["who"], row["what"]) for row in journal.rows("SELECT * FROM decisions")]


def test_a_hold_goes_out_and_its_release_comes_back(ann, member, agent, project, review):
    git(project, "config", "remote.origin.url", "https://ci:hunter2@example.com/acme/shop.git")
    agent.prompt(REQUEST)
    agent.pretend("ls", output="an output that stays")
    assert agent.before(STEP).stopped
    (row,) = inbox(ann, "open")
    assert (row["member"], row["project"]) == ("box", "example.com/acme/shop")
    assert records.hold_in(row["shown"], row["progress"]).case.command == STEP
    until(lambda: "blocked" in str(sql(ann, "SELECT record FROM conversations")))

    sql(ann, DECIDE, "release", "")
    inbox(ann, "released")
    assert review.hold("hold-1").decided_by == "ann"
    assert not agent.before(STEP).stopped
    assert inbox(ann, "redeemed")[0]["reviewer"] == "ann"
    until(lambda: sql(ann, "SELECT status FROM incidents") == [{"status": "resolved"}])
    agent.reply("That is done, my reply says.")
    service.stop(Home.find())
    left = str([sql(ann, f"SELECT * FROM {table}") for table in ("holds", "incidents", "conversations")])
    assert records.status_from(json.loads(sql(ann, "SELECT record FROM conversations")[0]["record"])).ended
    assert [each for each in ("Wombat", "hunter2", "that stays", "my reply") if each in left] == []


def test_a_new_process_knows_of_a_release_at_its_first_step(ann, member, agent):
    agent.prompt(REQUEST)
    assert agent.before(STEP).stopped
    service.stop(Home.find())
    assert sql(ann, DECIDE, "release", "") == 1
    assert not agent.before(STEP).stopped


def test_a_reviewer_elsewhere_keeps_the_call_waiting(ann, member, agent):
    agent.prompt(REQUEST)
    sql(ann, SEAT, 600)
    until(lambda: anyone_present(Home.find()))
    call = agent.begin(STEP)
    until(lambda: json.loads(inbox(ann, "open")[0]["progress"])["waiting_until"])
    sql(ann, DECIDE, "release", "")
    assert not agent.finish(call).stopped
    sql(ann, "UPDATE presence SET until = now() + interval '0.2 seconds'")  # as if the app had been killed
    until(lambda: not anyone_present(Home.find()))


def test_a_release_wakes_the_agent(ann, member, agent, home):
    agent.prompt(REQUEST)
    agent.before(STEP)
    agent.reply("I wait for hold-1.")
    hooks = json.loads((home / ".claude/settings.json").read_text())["hooks"]["Stop"][0]["hooks"]
    inbox(ann, "open")
    with ThreadPoolExecutor(1) as thread:
        stop = json.dumps(agent.payload("Stop", last_assistant_message="That step is held."))
        sleeper = thread.submit(
            subprocess.run, hooks[1]["command"], shell=True, input=stop, text=True, capture_output=True, timeout=30
        )
        until(lambda: service.will_wake(Home.find(), "claude-code", agent.id))
        sql(ann, DECIDE, "release", "")
    assert sleeper.result().returncode == 2
    assert "hold-1" in sleeper.result().stderr


def test_nothing_is_lost_while_the_server_is_down(team, ann, member, agent, review):
    agent.prompt(REQUEST)
    agent.before(STEP)
    inbox(ann, "open")
    sql(ann, SEAT, 600)
    until(lambda: anyone_present(Home.find()))
    team.server.stop("immediate")
    until(lambda: not anyone_present(Home.find()))
    review.deny("hold-1", "No")
    assert agent.before("git clean -fdx").hold == "hold-2"
    (line,) = doctor.examine(Home.find(), os.environ, review.journal)
    assert line.state == "problem"
    assert "wait to be sent: 2" in line.message
    team.server.start()
    assert [inbox(ann, state)[0]["local_id"] for state in ("denied", "open")] == ["hold-1", "hold-2"]
    sql(ann, DECIDE + " WHERE state = 'open'", "release", "")
    inbox(ann, "released")
    assert decisions() == [("local", "denied"), ("ann", "released")]
    assert next(doctor.examine(Home.find(), os.environ, review.journal)).state == "ok"
    assert member.url.split(":")[2].partition("@")[0] not in (Home.find().state / "errors.log").read_text()


@contextmanager
def killed_at(team, ann, table):
    """A process whose write to that table has begun on the server is killed, and the write is undone."""
    blocked = "SELECT pid FROM pg_locks WHERE NOT granted"
    code = "from amygdala_core.team.sync import *; home = Home.find(); sync_once(home, Membership.find(home))"
    with connected(team.url) as db, db.transaction():
        db.execute(f"LOCK {table} IN SHARE MODE")
        with subprocess.Popen([sys.executable, "-c", code]) as process:
            until(lambda: sql(ann, blocked))
            process.send_signal(signal.SIGKILL)
        team.server.as_superuser(f"SELECT pg_terminate_backend(pid) FROM ({blocked}) waiting")
        yield


@pytest.mark.parametrize("table", ["holds", "incidents", "conversations"])
def test_a_member_that_is_killed_in_mid_sync_applies_each_decision_once(team, ann, talk, review, table):
    talk.prompt(REQUEST)
    talk.before(STEP)
    (member := Membership.of(team.machine("box"))).save(home := Home.find())
    sync_once(home, member)
    for what, reason in (("ask", "Why?"), ("comment", "Seen"), ("vote", "useful"), ("release", "")):
        sql(ann, DECIDE, what, reason)
    with killed_at(team, ann, table):
        assert sql(ann, "SELECT applied FROM holds") == [{"applied": 0}]
    sync_once(home, member)
    assert decisions() == [("ann", "asked"), ("ann", "useful"), ("ann", "released")]
    assert sql(ann, "SELECT state, applied = decided AS done FROM holds") == [{"state": "released", "done": True}]
    notes = [note["text"] for note in json.loads(sql(ann, "SELECT record FROM incidents")[0]["record"])["notes"]]
    assert (len(notes), notes[1:]) == (3, ["asked for evidence: Why?", "Seen"])


def test_a_machines_url_cannot_replay_a_release_or_report_one(team, ann, offline, talk, review):
    sql(ann, DECIDE, "release", "")
    offline()
    assert not talk.before(STEP).stopped
    assert talk.before(STEP).hold == "hold-2"
    offline()
    sql(team.url, "UPDATE holds SET state = 'released', applied = 0, revision = 1")
    offline()
    assert talk.before(STEP).stopped
    assert [what for _, what in decisions()] == ["released", "redeemed"]
    assert [row["state"] for row in sql(ann, "SELECT state FROM inbox ORDER BY id")] == ["redeemed", "open"]


def test_a_decision_on_a_row_that_was_put_in_the_holds_place_is_ignored(team, ann, talk, review):
    talk.prompt(REQUEST)
    talk.before(STEP)
    member = Membership.of(team.machine("box"))
    origin = Outbox(review.journal).open(member.role, 0)
    plant = "INSERT INTO holds (origin, local_id, project, opened_at, shown, progress) VALUES (%s, %s, '', 1, 'ls', '')"
    for id in ("hold-1", "hold-9", "nonsense"):
        sql(member.url, plant, origin, id)
    sync_once(Home.find(), member)
    sql(ann, DECIDE, "release", "")
    sync_once(Home.find(), member)
    assert talk.before(STEP).stopped
    assert {row["state"] for row in sql(ann, "SELECT state FROM inbox")} == {"open"}


def test_what_was_decided_on_the_machine_stands(ann, offline, review):
    review.deny("hold-1", "No")
    sql(ann, DECIDE, "deny", "Not now")
    sql(ann, DECIDE, "release", "")
    offline()
    assert decisions() == [("local", "denied")]
    assert sql(ann, "SELECT state FROM inbox") == [{"state": "denied"}]


def test_incidents_go_out_and_triage_comes_back(ann, offline, project):
    ledger = Ledger.find(project)
    first, second = (ledger.assess(text, severity="critical").id for text in ("The key leaked", "A mistake"))
    offline()
    triage = "INSERT INTO triage (incident, status, note) SELECT id, 'resolved', 'Rotated' FROM incidents"
    sql(ann, triage + " WHERE local_id = %s", first)
    ledger.delete(second)
    offline()
    offline()
    assert [(note.author, note.text) for note in ledger.get(first).notes] == [("ann", "Rotated")]
    found = sql(ann, "SELECT status FROM incidents ORDER BY id")
    assert [row["status"] for row in found] == ["open", "resolved", "cancelled"]
    ledger.path.write_text("{")
    ledger.path.with_name(ledger.path.name + ".bak").unlink()
    offline()
    assert sql(ann, "SELECT status FROM incidents ORDER BY id") == found


def test_containers_that_share_a_url_keep_their_holds_apart_after_they_are_gone(ann, member, agent, monkeypatch, home):
    for name in ("first", "second"):
        monkeypatch.setenv("AMYGDALA_HOME", str(home / name))
        agent.prompt(REQUEST)
        assert agent.before(STEP).hold == "hold-1"
        service.stop(Home.find())
    assert len({row["origin"] for row in sql(ann, "SELECT origin FROM inbox")}) == 2


def test_the_thread_asks_nothing_while_idle_and_ends_when_the_machine_leaves(team, ann, agent):
    (member := Membership.of(team.machine("box"))).save(home := Home.find())
    agent.prompt(REQUEST)
    until(lambda: sql(ann, "SELECT FROM conversations"))
    own = "SELECT FROM pg_stat_activity WHERE usename = session_user AND pid <> pg_backend_pid()"
    until(lambda: sql(member.url, own + " AND state = 'idle' AND state_change < now() - interval '2.5 seconds'"))
    url_file(home).unlink()
    until(lambda: not sql(member.url, own))


def test_commands_send_their_changes_with_no_resident_process(team, ann, talk, project):
    def amygdala(*words, **env):
        command = [sys.executable, "-m", "amygdala_tui", *words]
        return subprocess.run(command, cwd=project, env=os.environ | env, text=True, capture_output=True, check=True)

    talk.prompt(REQUEST)
    talk.before(STEP)
    amygdala("team", "join", team.machine("box"))
    assert sql(ann, "SELECT member, state FROM inbox") == [{"member": "box", "state": "open"}]
    amygdala("deny", "hold-1", "--reason", "No", AMYGDALA_TEAM=ann)
    amygdala("assess", "--description", "The key leaked", "--severity", "critical")
    assert sql(ann, "SELECT member, state FROM inbox") == [{"member": "box", "state": "denied"}]
    assert "The key leaked" in str(sql(ann, "SELECT record FROM incidents"))
    team.server.stop()
    assert "the team will be told later" in amygdala("release", "hold-1").stderr
    team.server.start()
    with closing(Review(Home.find(), project)) as app, app.presence():
        assert inbox(ann, "released")[0]["reviewer"] is None
