"""What earlier versions wrote opens whole in this one. tests/data/stored/make.py adds a version."""

import json
import os
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from amygdala_core.config.home import Home
from amygdala_core.config.settings import user_settings
from amygdala_core.guard.guard import Guard
from amygdala_core.journal import Journal
from amygdala_core.journal.schema import MIGRATIONS
from amygdala_core.ledger import Ledger, locate
from amygdala_core.model.event import Call, Event, Point, Tool
from amygdala_core.review import Review
from tests.data.stored.make import ROOT
from tests.support.project import write

FOLDERS = sorted((Path(__file__).parents[1] / "data/stored").glob("format-*"))


@pytest.fixture(params=FOLDERS, ids=lambda folder: folder.name)
def folder(request):
    return request.param


@pytest.fixture
def facts(folder, project):
    """Puts the journal and the ledger in place, but not the config, which names servers."""

    def text(name):
        return (folder / name).read_text(encoding="utf-8").replace(ROOT, str(project.parents[1]))

    ledger, home = locate(project, os.environ), Home.find()
    for path in (ledger, home.journal):
        path.parent.mkdir(parents=True, exist_ok=True)
    write(project, {"exports/a.csv": "restored"})  # a hold lapses when its target is gone
    ledger.write_text(text("ledger.json"), encoding="utf-8")
    with closing(sqlite3.connect(home.journal)) as journal:
        journal.executescript(text("journal.sql"))
    return json.loads(text("facts.json"))


@pytest.fixture
def review(facts, project):
    with closing(Review(Home.find(), project, clock=lambda: facts["at"])) as review:
        yield review


def columns_of(journal):
    tables = journal.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    return {table: [column[1] for column in journal.execute(f"PRAGMA table_info({table})")] for (table,) in tables}


def rows_of(journal, columns):
    selects = {table: ", ".join(f"[{name}]" for name in names) for table, names in columns.items()}
    return {table: Counter(journal.execute(f"SELECT {names} FROM {table}")) for table, names in selects.items()}


def test_a_version_is_stored():
    assert FOLDERS


def test_opening_keeps_every_row_of_every_table(facts):
    """A migration may add tables, columns and rows. One that moves or rewrites data must be followed here."""
    path = Home.find().journal
    with closing(sqlite3.connect(path)) as stored:
        columns = columns_of(stored)
        before = rows_of(stored, columns)
    assert before["holds"].total() == len(facts["holds"])
    with closing(Journal(path)) as journal:
        assert journal.row("PRAGMA user_version")[0] == len(MIGRATIONS)
        assert journal.row("PRAGMA integrity_check")[0] == "ok"
    with closing(sqlite3.connect(path)) as opened:
        after = rows_of(opened, columns)
    assert {table: lost for table in before if (lost := before[table] - after[table])} == {}


def test_a_write_keeps_every_field_of_every_incident(facts, project):
    path = locate(project, os.environ)
    before = json.loads(path.read_bytes())["incidents"]
    new = Ledger(path).assess("A later incident").id
    after = json.loads(path.read_bytes())["incidents"]
    assert after.pop(new) and after == before
    read = {
        each.id: (each.title, each.status, each.created_at) for each in Ledger(path).list(limit=0) if each.id != new
    }
    assert read == {id: (entry["title"], entry["status"], entry["created_at"]) for id, entry in before.items()}


def test_the_config_is_read(folder):
    settings = user_settings(Home.at(folder))
    assert (settings.wait_seconds, settings.forbid[0].command, settings.judge.deadline) == (30, "make deploy", 3)


def test_holds_proposals_incidents_and_activity_are_read(review, facts):
    review.catch_up()
    review.rules.catch_up()
    holds = [*review.holds(), *review.decided()]
    assert {hold.id: hold.state for hold in holds} == facts["holds"]
    assert {each.id: each.state for each in review.rules.proposals()}.items() >= facts["proposals"].items()
    assert [hold.reason for hold in holds if hold.state == "denied"] == ["It has the blue café"]
    assert all(Ledger(Path(hold.ledger)).get(hold.incident).source_id == hold.id for hold in holds)
    conversations = review.activity.conversations()
    assert len(conversations) == 3 and all(review.activity.page(each.id) for each in conversations)
    assert any(check.fired for check in review.rules.checks()) and review.warnings() == []


def test_an_unused_release_is_redeemed_once(facts, project):
    call = Call(Tool.SHELL, command=facts["unused_release"])
    event = Event(Point.BEFORE, "claude-code", "later", str(project), dict(os.environ), call=call)
    with closing(Guard(Home.find(), clock=lambda: facts["at"])) as guard:
        assert [guard.handle(event).stops for _ in range(2)] == [False, True]


def test_older_conversations_get_their_states(review):
    assert [each.state for each in review.statuses.recent()] == ["blocked", "blocked", "failing"]
