"""What the two stores hold, read with none of the code that could mend them."""

import json
import sqlite3
from contextlib import closing

from amygdala_core.config.home import Home

STATUS = {"open": "open", "released": "mitigating", "redeemed": "resolved", "denied": "resolved"}


def rows(sql, *values):
    with closing(sqlite3.connect(Home.find().journal, timeout=60)) as journal:
        return journal.execute(sql, values).fetchall()


def column(sql, *values):
    return [row[0] for row in rows(sql, *values)]


def incidents(project):
    path = project / ".pi/amygdala/amygdala.json"
    return list(json.loads(path.read_text())["incidents"].values()) if path.exists() else []


def assert_one_incident_a_hold(project):
    holds = rows("SELECT 'hold-' || id, incident, state FROM holds")
    found = [(each["source_id"], each["id"], each["status"]) for each in incidents(project)]
    assert sorted(found) == sorted((hold, incident, STATUS[state]) for hold, incident, state in holds)
    for incident in incidents(project):
        notes = [note["text"] for note in incident["notes"]]
        assert len(notes) == len(set(notes))
    assert column("PRAGMA integrity_check") == ["ok"]
