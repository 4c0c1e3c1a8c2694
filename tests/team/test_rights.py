"""What plain SQL can and cannot do with a member's URL."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from amygdala_core.model.errors import AmygdalaError
from amygdala_core.team import owner
from amygdala_core.team.connection import INBOX_CHANNEL, connect, connected, plain_errors
from amygdala_core.team.membership import Kind, Membership
from tests.support.postgres import Team, sql

pytestmark = pytest.mark.team
HOLD = (
    "INSERT INTO holds (origin, local_id, project, opened_at, shown, progress)"
    " VALUES ('journal', %s, 'example.org/shop', 1, 'rm notes.md', '') RETURNING id"
)
DECIDE = "INSERT INTO decisions (hold, revision, what) VALUES (%s, %s, %s) RETURNING *"


def populated(team):
    """Holds 1 and 2, and incidents 1 and 2, of the machines `one` and `two`."""
    urls = SimpleNamespace(one=team.machine("one"), two=team.machine("two"), ann=team.reviewer("ann"), owner=team.url)
    for url in (urls.one, urls.two):
        with connected(url) as db:
            db.execute(HOLD, ["hold-1"])
            db.execute(
                "INSERT INTO incidents (origin, ledger, local_id, project, severity, status, record)"
                " VALUES ('journal', '', 'risk-1', '', 'critical', 'open', '');"
                "INSERT INTO conversations (origin, local_id, project, seen, record) VALUES ('journal', '1', '', 1, '')"
            )
    return urls


@pytest.fixture
def urls(team):
    return populated(team)


@pytest.fixture(scope="module")
def fixed(postgres):
    """For tests that change nothing. The second machine's hold and incident have been decided."""
    urls = populated(Team(postgres))
    sql(urls.ann, DECIDE, 2, 1, "release")
    sql(urls.ann, "INSERT INTO triage (incident, status) VALUES (2, 'resolved')")
    return urls


@pytest.mark.parametrize(
    "statement",
    [
        "INSERT INTO decisions (hold, revision, what) VALUES (1, 1, 'release')",
        "INSERT INTO triage (incident, status) VALUES (1, 'resolved')",
        "INSERT INTO presence (seat, until) VALUES ('x', 'infinity')",
        "UPDATE decisions SET hold = 1",
        "UPDATE holds SET shown = 'ls'",
        "UPDATE holds SET project = 'other'",
        "UPDATE holds SET local_id = 'hold-2'",
        "UPDATE holds SET member = 'two'",
        "UPDATE holds SET decided = 1",
        "UPDATE members SET kind = 'reviewer'",
        "UPDATE team SET format = 9",
        "INSERT INTO conversations (member, origin, local_id, project, seen, record) VALUES ('two', '', '', '', 1, '')",
        "DELETE FROM holds",
        "DELETE FROM incidents",
        "DELETE FROM decisions",
        "TRUNCATE holds CASCADE",
        "LOCK holds",
        "SELECT * FROM inbox",
        "SELECT * FROM incident_inbox",
        "SELECT * FROM unresolved_critical",
        "SET ROLE {reviewers}",
        "SET ROLE {ann}",
        "SET SESSION AUTHORIZATION {ann}",
        "GRANT {reviewers} TO CURRENT_USER",
        "ALTER ROLE {ann} PASSWORD 'mine'",
        "ALTER TABLE holds DISABLE ROW LEVEL SECURITY",
        "SET row_security = off; SELECT * FROM holds",
        "SET session_replication_role = replica",
        "CREATE TABLE amygdala.mine ()",
        "CREATE TEMP TABLE t (); CREATE TRIGGER t BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION decide()",
    ],
)
def test_a_machine_is_refused(fixed, statement):
    ann = Membership.of(fixed.ann).role
    with pytest.raises(AmygdalaError) as refusal, connected(fixed.one) as db, db.transaction():
        db.execute(statement.format(ann=ann, reviewers=f"amygdala_reviewers_{ann[-8:]}"))
    assert refusal.value.code == "forbidden"


@pytest.mark.parametrize(
    "statement",
    [
        "INSERT INTO decisions (hold, revision, what, reviewer) VALUES (1, 1, 'release', 'bob')",
        "INSERT INTO decisions (hold, revision, what, role) VALUES (1, 1, 'release', 'owner')",
        "UPDATE decisions SET what = 'deny'",
        "DELETE FROM decisions",
        "UPDATE holds SET shown = 'ls'",
    ],
)
def test_a_reviewer_cannot_rewrite_the_record(fixed, statement):
    with pytest.raises(AmygdalaError, match="permission denied"), connected(fixed.ann) as db:
        db.execute(statement)


@pytest.mark.parametrize("disguise", ["", "SET ROLE amygdala_machines_{}", "CREATE TEMP TABLE members (name text)"])
def test_a_machine_sees_and_changes_only_its_own_rows(fixed, disguise):
    with connected(fixed.one) as db:
        db.execute(disguise.format(Membership.of(fixed.one).role[-8:]))
        for table in ("holds", "incidents", "conversations"):
            assert db.execute(f"SELECT member FROM {table}").fetchall() == [{"member": "one"}]
        assert db.execute("SELECT name FROM amygdala.members").fetchall() == [{"name": "one"}]
        assert db.execute("SELECT id FROM decisions UNION SELECT id FROM triage").fetchall() == []
        assert db.execute("UPDATE holds SET state = 'lapsed' WHERE id = 2").rowcount == 0


def test_a_gate_reads_only_unresolved_critical_incidents_and_decides_nothing(fixed):
    gate = owner.invite(fixed.owner, "ci", Kind.GATE)
    assert sql(gate, "SELECT member FROM unresolved_critical") == [{"member": "one"}]
    assert sql(gate, "SELECT id FROM holds UNION SELECT id FROM incidents UNION SELECT id FROM triage") == []
    for statement in (
        DECIDE % (1, 1, "'release'"),
        "INSERT INTO triage (incident, status) VALUES (1, 'resolved')",
        "SELECT * FROM incident_inbox",
    ):
        with pytest.raises(AmygdalaError, match="permission denied"), connected(gate) as db:
            db.execute(statement)


def test_every_table_but_the_format_has_row_security(fixed):
    tables = "SELECT tablename FROM pg_tables WHERE schemaname = 'amygdala' AND NOT rowsecurity"
    assert sql(fixed.owner, tables) == [{"tablename": "team"}]


def test_a_member_of_another_team_on_the_server_gets_nothing(fixed, team):
    stranger = team.reviewer("ann").rpartition("/")[0] + "/" + fixed.ann.rpartition("/")[2]
    with pytest.raises(AmygdalaError, match="permission denied"):
        connect(stranger)


def test_a_machines_report_is_no_decision(urls):
    sql(urls.one, "UPDATE holds SET state = 'released', revision = 2")
    assert sql(urls.one, "SELECT * FROM decisions") == []
    assert sql(urls.ann, "SELECT reviewer, role FROM inbox WHERE id = 1") == [{"reviewer": None, "role": None}]


def test_a_decision_carries_its_role_and_what_was_shown_and_is_announced(urls):
    with connected(urls.one) as machine, connected(urls.ann) as reviewer:
        reviewer.execute(f"LISTEN {INBOX_CHANNEL}")
        machine.execute(f"LISTEN {Membership.of(urls.one).role}")
        machine.execute(HOLD, ["hold-2"])
        assert [each.payload for each in reviewer.notifies(timeout=10, stop_after=1)] == [""]
        reviewer.execute(DECIDE, [3, 1, "release"])
        assert [each.payload for each in machine.notifies(timeout=10, stop_after=1)] == [""]
        (decision,) = machine.execute("SELECT * FROM decisions").fetchall()
    assert (decision["reviewer"], decision["role"]) == ("ann", Membership.of(urls.ann).role)
    assert decision["digest"] == hashlib.sha256(b"rm notes.md").hexdigest()


def test_of_two_reviewers_the_first_wins_and_the_second_is_told(team, urls):
    with connected(urls.ann) as ann, connected(team.reviewer("bob")) as bob, ThreadPoolExecutor() as pool:
        with ann.transaction():
            ann.execute(DECIDE, [1, 1, "release"])
            second = pool.submit(bob.execute, DECIDE, [1, 1, "deny"])
        with pytest.raises(AmygdalaError, match="hold-1 on one is already released by ann") as told, plain_errors():
            second.result()
        assert told.value.code == "conflict"
        bob.execute(DECIDE, [1, 2, "deny"])  # having seen the release, he may take it back
    assert sql(urls.ann, "SELECT state, revision, reviewer, pending FROM inbox WHERE id = 1") == [
        {"state": "denied", "revision": 3, "reviewer": "bob", "pending": True}
    ]


def test_an_incident_of_a_machine_that_is_gone_can_be_resolved(fixed):
    assert sql(fixed.ann, "SELECT status FROM incident_inbox ORDER BY id") == [
        {"status": "open"},
        {"status": "resolved"},
    ]


@pytest.mark.parametrize("by", ["owner", "postgres"])
def test_revoking_ends_a_connection_and_the_url_but_keeps_the_rows(team, urls, by):
    with connect(urls.one) as db:
        owner.revoke(team.url.replace("//owner:", f"//{by}:"), "one")
        again = team.machine("one")
        with pytest.raises(AmygdalaError), plain_errors():
            db.execute("SELECT * FROM holds")
    with pytest.raises(AmygdalaError, match="password authentication failed"):
        connect(urls.one)
    assert sql(again, "SELECT id FROM holds") == [{"id": 1}]
