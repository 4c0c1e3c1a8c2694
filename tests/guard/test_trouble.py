"""With a part broken, harmless steps run and costly ones are held with the cause."""

import pytest

from amygdala_core.config.home import Home
from tests.support.project import write


def test_a_corrupt_journal(talk):
    write(Home.find().state, {"journal.db": "not a database, " * 100})
    assert "journal" in talk.prompt("Delete the notes folder.").note
    assert talk.before("rm -rf build; pytest").silent
    assert "not a database" in talk.before("rm -rf notes").reason
    assert "hard rule" in talk.before("rm -rf ~").reason
    Home.find().journal.rename(Home.find().state / "aside.db")
    assert talk.before("rm -rf notes").hold == "hold-1"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("wait_seconds = ", "not valid TOML"), ("wait = 1", "wait: unknown setting"), ("[checks]\nprof = 'off'", "prof")],
)
def test_a_broken_config(talk, text, cause):
    write(Home.find().config, {"config.toml": text})
    assert cause in talk.prompt("Delete the notes folder.").note
    assert talk.before("rm -rf build").silent
    assert cause in talk.before("rm -rf notes").reason


def test_a_project_cannot_loosen(talk, project):
    write(project, {".amygdala.toml": '[checks]\nproof = "off"\n'})
    assert talk.before("rm -rf notes").stopped
    write(project, {".amygdala.toml": 'mode = "shadow"\n'})
    assert "can only tighten" in talk.before("rm -rf notes").reason


def test_a_ledger_that_cannot_be_written_changes_no_verdict(talk, project):
    write(project, {".pi": "a file where the folder would go"})
    assert talk.before("rm -rf notes").hold == "hold-1"


def test_secrets_are_not_stored(talk, project):
    secret = "ghp_" + "a1B2" * 9
    talk.prompt(f"Use the token {secret}.")
    talk.pretend(f"echo {secret}", output=secret)
    talk.before(f"psql postgres://app:{secret}@db.example.com/shop -c 'drop table orders'")
    talk.write("notes/ideas.md", f"TOKEN={secret}")
    files = [path for top in (Home.find().state, project / ".pi") for path in top.rglob("*") if path.is_file()]
    assert len(files) > 2
    assert not [path for path in files if secret.encode() in path.read_bytes()]
