"""A ledger that is read again reuses what did not change, and shows just what a first reading would."""

import json

import pytest

from amygdala_core.ledger import Ledger
from amygdala_core.model.errors import AmygdalaError


@pytest.fixture
def listed(tmp_path):
    ledger = Ledger(tmp_path / "amygdala.json")
    for number in range(4):
        ledger.assess(f"Risk {number}", author="me")
    ledger.list()
    return ledger


@pytest.mark.parametrize("indent", [2, 4, None])
def test_only_what_changed_is_read_again(listed, indent):
    root = json.loads(listed.path.read_text())
    listed.path.write_text(json.dumps(root, indent=indent))
    before = {incident.id: incident for incident in listed.list()}
    root["incidents"]["risk-002"]["title"] = "Risk 9"
    root["incidents"]["risk-007"] = root["incidents"].pop("risk-004") | {"id": "risk-007"}
    listed.path.write_text(json.dumps(root, indent=indent))

    after = listed.list()

    assert {each.id: each.title for each in after} == {
        "risk-001": "Risk 0",
        "risk-002": "Risk 9",
        "risk-003": "Risk 2",
        "risk-007": "Risk 3",
    }
    assert {each.id for each in after if each is before.get(each.id)} == {"risk-001", "risk-003"}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("risk-003", "risk-002", "risk-002 twice"), ('"version": 1', '"version": 2', "version 2")],
)
def test_a_refusal_is_not_skipped(listed, old, new, cause):
    listed.path.write_text(listed.path.read_text().replace(old, new))
    with pytest.raises(AmygdalaError, match=cause):
        listed.list()


def test_another_key_laid_out_like_the_incidents_holds_none(listed):
    root = json.loads(listed.path.read_text())
    root["archive"] = {"risk-050": {"title": "Old"}, "risk-051": {"title": "Older"}}
    listed.path.write_text(json.dumps(root, indent=2))
    assert sorted(each.id for each in listed.list()) == ["risk-001", "risk-002", "risk-003", "risk-004"]


def test_damage_is_reported_each_time_that_it_returns(listed):
    warnings = []
    ledger, good = Ledger(listed.path, warn=warnings.append), listed.path.read_text()
    counts = []
    for text in [good, good.replace('"Risk 1"', '"Risk 1')] * 2:
        ledger.path.write_text(text)
        counts.append(len(ledger.list()))
    assert (counts, len(warnings)) == ([4, 3, 4, 3], 2)
