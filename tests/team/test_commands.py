"""`amygdala team`, from an empty database to a revoked member."""

import io
import json
import subprocess
import sys

import pytest

from amygdala_core.config.home import Home
from amygdala_core.team import connection, owner
from amygdala_core.team.membership import Membership, url_file
from amygdala_tui.cli import main
from tests.support.postgres import PASSWORD, sql

MEMBER = "postgresql://amygdala_machine_one_0123abcd"


@pytest.fixture
def run(capsys):
    def run(*arguments):
        assert main(["team", *arguments, "--json"]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def refused(capsys):
    def refused(*arguments, secret=PASSWORD):
        assert main(["team", *arguments]) == 1
        printed = capsys.readouterr()
        assert printed.err.count("\n") == 1 and secret not in printed.out + printed.err
        return printed.err

    return refused


@pytest.mark.team
def test_from_nothing_to_leaving(postgres, run, refused, monkeypatch):
    url = postgres.database()
    assert "amygdala team init" in refused("invite", "ann", "--role", "reviewer", "--url", url)
    assert run("init", "--url", url)["previous_format"] == 0
    ann = run("invite", "ann", "--role", "reviewer", "--url", url)["url"]
    build = run("invite", "build-1.eu", "--role", "machine", "--url", url)["url"]
    assert run("init", "--url", url)["previous_format"] == connection.FORMAT
    password = connection.parse(ann)["password"]
    assert PASSWORD not in ann and password not in postgres.log.read_text()

    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{ann}\r\n"))
    assert run("join")["role"] == "reviewer"
    assert url_file(Home.find()).stat().st_mode & 0o777 == 0o600
    status = run("status")
    assert [each["name"] for each in status["members"]] == ["ann", "build-1.eu"] and password not in str(status)

    with monkeypatch.context() as container:
        container.setenv("AMYGDALA_TEAM", build)
        assert run("status")["members"] == [{"name": "build-1.eu", "role": "machine", "revoked": False}]
        assert "unset it" in refused("leave")

    run("revoke", "ann", "--url", url)
    assert "authentication failed" in refused("status", secret=password)
    assert run("leave") == {"left": True}
    assert "authentication failed" in refused("join", ann, secret=password)
    assert run("status") == {"joined": False}


@pytest.mark.team
def test_mistakes_get_one_line(team, refused):
    ann = team.reviewer("ann")
    assert "not a member's URL" in refused("join", team.url)
    assert "a member already" in refused("invite", "ann", "--role", "machine", "--url", team.url)
    assert "name has up to 32" in refused("invite", 'x"; DROP ROLE owner', "--role", "machine", "--url", team.url)
    assert "no member" in refused("revoke", "bob", "--url", team.url)
    assert "does not exist" in refused("init", "--url", team.url + "x")
    for command in (["init"], ["invite", "bob", "--role", "reviewer"], ["revoke", "ann"]):
        assert "owner" in refused(*command, "--url", ann)

    sql(team.url, "UPDATE team SET format = format + 1")
    assert "upgrade Amygdala" in refused("join", ann)
    assert "upgrade Amygdala" in refused("init", "--url", team.url)
    team.server.stop()
    assert "cannot reach" in refused("join", ann)
    assert Membership.find(Home.find()) is None


@pytest.mark.team
def test_a_migration_is_whole_or_not_at_all(team, run, refused, monkeypatch, tmp_path):
    ann, migration = team.reviewer("ann"), tmp_path / "next.sql"
    monkeypatch.setattr(owner, "MIGRATIONS", [*connection.MIGRATIONS, migration])
    for module in (owner, connection):
        monkeypatch.setattr(module, "FORMAT", len(owner.MIGRATIONS))
    assert "older format" in refused("join", ann)
    good = "CREATE TABLE extra (id int); GRANT SELECT ON extra TO {reviewers};"
    migration.write_text(good + "SELECT 1 / 0")
    assert "division by zero" in refused("init", "--url", team.url)
    migration.write_text(good)
    run("init", "--url", team.url)
    assert run("join", ann)["name"] == "ann" and sql(ann, "SELECT * FROM extra") == []


@pytest.mark.parametrize(
    "url",
    [
        "mysql://owner:hunter2@db.invalid/team",
        "password=hunter2",
        "postgresql://owner:hunter2%zz@db.invalid/team",
        "postgresql://owner:p@hunter2@db.invalid/team",
        "postgresql://owner:hunter2/x@db.invalid/team",
        "postgresql://owner:12/hunter2@db.invalid/team",
        "postgresql://owner:hunter2@[::1/team",
        "postgresql://owner:hunter2@db.invalid/team?colour=red",
        "postgresql://owner:hunter2\udcff@db.invalid/team",
    ],
)
def test_a_bad_url_is_not_repeated(refused, url):
    assert "must look like" in refused("init", "--url", url, secret="hunter2")


@pytest.mark.parametrize("before", [[], ["status"], ["invite", "x", "--role"]])
def test_nor_is_a_url_in_the_wrong_place(refused, before):
    assert "URL" in refused(*before, f"{MEMBER}:hunter2@db.invalid/team", secret="hunter2")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_url_that_was_saved_in_an_editor(encoding):
    home = Home.find()
    home.state.mkdir(exist_ok=True)
    url_file(home).write_bytes(f"{MEMBER}:hunter2@db.invalid/team\r\n".encode(encoding))
    member = Membership.find(home)
    assert member.url.endswith("/team") and member.name == "one" and "hunter2" not in repr(member)


def test_without_the_driver_it_says_what_to_install():
    code = "import sys; sys.modules['psycopg'] = None; from amygdala_tui.cli import main; sys.exit(main())"
    done = subprocess.run([sys.executable, "-c", code, "team", "status"], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and "amygdala-tui[team]" in done.stderr
