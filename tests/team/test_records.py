import json
from contextlib import closing
from dataclasses import replace

import pytest

from amygdala_core.config.home import Home
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.review import Review
from amygdala_core.team import records
from amygdala_core.team.projects import project_of, remote_name
from tests.support.project import git


def sent(record):
    return json.loads(json.dumps(record))


def test_records_come_back_as_they_were_but_for_the_words_that_stay(talk, project):
    talk.prompt("Fix the rounding for Wombat Ltd. Never run git reset --hard.")
    talk.before("git reset --hard")
    with closing(Review(Home.find(), project)) as review:
        (hold,), (status,) = review.holds(), review.statuses.recent()
        (incident,) = review.incidents.read(review.incidents.ledgers()[0].path)
    shared = sent([records.of_hold(hold), records.of_status(status), records.of_incident(incident)])
    assert records.hold_from(shared[0]) == replace(hold, case=replace(hold.case, task=""))
    assert records.status_from(shared[1]) == replace(status, task="")
    assert records.incident_from(shared[2]) == incident
    altered = shared[0] | {"case": shared[0]["case"] | {"command": "ls"}}
    assert records.hold_in(*map(records.document, (shared[0]["case"], altered))).case.command == "git reset --hard"
    long = records.of_incident(incident) | {"description": "é" * 900_000, "related_ids": ["risk-001"] * 200_000}
    assert len(written := records.document(long)) <= 1_000_000
    assert records.incident_from(json.loads(written)).title == incident.title
    assert "Never run" in str(shared)
    assert "Wombat" not in str(shared)
    odd = records.of_incident(incident.model_copy(update={"title": "a\0b\ud83d ghp_" + "aB3" * 12}))
    assert odd["title"].startswith("a\ufffdb? ")
    assert "ghp_" not in odd["title"]


def test_a_record_of_another_shape_is_refused():
    with pytest.raises(AmygdalaError, match="hold cannot be read"):
        records.hold_from({"id": 3})


@pytest.mark.parametrize(
    "url",
    [
        "https://example.com/acme/shop",
        "https://ci:p@ss/word@Example.com:8443/acme/shop.git/",
        "https://example.com/acme/shop.git?token=abc",
        "git@example.com:acme/shop.git",
        "ssh://git@example.com:22/acme/shop.git",
    ],
)
def test_each_spelling_of_a_remote_is_one_project(url):
    assert remote_name(url) == "example.com/acme/shop"


def test_a_project_is_known_by_its_remote(home):
    git(home, "init", "-q", "here")
    assert project_of(str(home / "here/src")) == "here"
    git(home / "here", "remote", "add", "fork", "git@example.com:me/shop.git")
    git(home / "here", "remote", "add", "origin", "git@example.com:acme/shop.git")
    assert project_of(str(home / "here/src")) == "example.com/acme/shop"
