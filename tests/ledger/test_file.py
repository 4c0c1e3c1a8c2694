import json
import re

import pytest

from amygdala_core.ledger import parse_time
from amygdala_core.model.errors import AmygdalaError


def edit(ledger, change):
    root = json.loads(ledger.path.read_bytes())
    change(root)
    ledger.path.write_text(json.dumps(root, indent=2))


def test_every_nervous_incident_reads_as_written(nervous):
    assert {i.id: i.to_json() for i in nervous.list(limit=0)} == json.loads(nervous.path.read_bytes())["incidents"]


def test_a_write_changes_no_other_byte(nervous):
    before = nervous.path.read_bytes()
    now = nervous.update("risk-004", severity="low").updated_at
    expected = before.replace(b"2026-12-25T05:46:19.805Z", now.encode())
    assert nervous.path.read_bytes() == expected.replace(
        b'"goal-002",\n      "severity": "high"', b'"goal-002",\n      "severity": "low"'
    )
    assert nervous.path.with_suffix(".json.bak").read_bytes() == before


def test_unknown_fields_and_values_are_kept(nervous):
    odd = {"severity": "dire", "status": "parked", "team": {"n": 1.5}, "notes": [{"text": "x", "mood": "ok"}]}
    edit(nervous, lambda root: root.update(extra=[1], incidents={"a": odd, "b": None}))
    incident = nervous.add_note("a", "y").to_json()
    defaults = [incident[name] for name in ("source", "severity", "category", "status", "recommendation")]
    assert defaults == ["manual", "medium", "unknown", "open", "pause"]
    root = json.loads(nervous.path.read_bytes())
    del root["incidents"]["a"]["updated_at"], root["incidents"]["a"]["notes"][1]
    assert (root["extra"], root["incidents"]) == ([1], {"a": odd, "b": None})


def test_half_a_surrogate_pair_loads_and_saves(nervous):
    edit(nervous, lambda root: root["incidents"]["risk-024"].update(title="cut \ud83d…"))
    nervous.add_note("risk-024", "é")
    assert nervous.get("risk-024").to_json()["title"] == "cut \ud83d…"
    text = nervous.path.read_text()
    assert text == json.dumps(json.loads(text), indent=2, ensure_ascii=False).replace("\ud83d", "\\ud83d")


def as_list(text):
    root = json.loads(text)
    return json.dumps(root | {"incidents": list(root["incidents"].values())}).encode()


SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf and blank lines": lambda text: ("\r\n" + text.replace("\n", "\r\n\r\n")).encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 with no mark": lambda text: text.encode("utf-16-be"),
    "values in capitals": lambda text: re.sub(
        r'("(?:severity|status|category|source|recommendation)": )(".*")',
        lambda found: found[1] + found[2].upper().replace("_", " "),
        text,
    ).encode(),
    "keys in capitals": lambda text: re.sub(r'"[a-z_]+":', lambda found: found[0].title(), text).encode(),
    "other times": lambda text: re.sub(r"2026-12-25T05:(.{9})Z", r"25/12/2026 06:\1 +01:00", text).encode(),
    "comments and last commas": lambda text: ("// mine\n" + text.replace("null\n", "null, /* x */\n")).encode(),
    "pasted from a chat": lambda text: f"```json\n{text}\n```\n".encode(),
    "utf-32 with an end-of-file mark": lambda text: f"{text}\x1a".encode("utf-32"),
    "a raw tab and a last comma": lambda text: text.replace("{", '{"mine": ["a\tb", // c\n],', 1).encode(),
    "version as text": lambda text: text.replace('"version": 1', '"version": "1.0"').encode(),
    "incidents as a list": as_list,
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_ledger_as_people_save_it_reads_like_a_clean_one(nervous, warnings, form):
    clean = nervous.list(limit=0)
    nervous.path.write_bytes(SAVED_AS[form](nervous.path.read_text()))
    assert nervous.list(limit=0) == clean
    assert nervous.assess("new").id == "risk-026"
    assert [incident for incident in nervous.list(limit=0) if incident.id != "risk-026"] == clean
    assert json.loads(nervous.path.read_text()) and warnings == []


@pytest.mark.parametrize(
    "text",
    [
        "2026-12-25 05:46",
        "2026-12-25T06:46:00+0100",
        "2026/12/25 5:46:00",
        "12/25/2026 5:46:00 AM",
        "25.12.2026 05:46",
        "Fri, 25 Dec 2026 05:46:00 GMT",
        "Fri Dec 25 2026 06:46:00 GMT+0100 (Central European Time)",
        "December 25th, 2026 at 5:46 am",
        "1798177560",
        "/Date(1798177560000)/",
    ],
)
def test_spellings_of_a_time(text):
    assert parse_time(text).isoformat() == "2026-12-25T05:46:00+00:00"


def test_an_ambiguous_date_is_not_guessed(nervous):
    edit(nervous, lambda root: root["incidents"]["risk-025"].update(created_at="01/02/2026"))
    assert nervous.list()[0].created_at == "01/02/2026"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"version": 2, "incidents": {}}', "version 2"),
        (b'{"name": "package"}', "some other JSON file"),
        ('{"incidents": {"risk-001": {"title": "José"}}}'.encode("cp1252"), "save the file as UTF-8"),
        (b'{"incidents": {"risk-001": {"id": "risk-001"}, "risk-001": {"id": "risk-001"}}}', "risk-001 twice"),
        (b"{\n<<<<<<< HEAD\n", "conflict markers"),
        pytest.param(b'{"incidents": {}, "a": ' + b"[" * 10_000 + b"]" * 10_000 + b"}", "too deeply", id="deep"),
    ],
)
def test_a_file_that_a_write_could_harm_is_left_alone(nervous, content, cause):
    nervous.path.write_bytes(content)
    for action in (nervous.list, lambda: nervous.assess("x")):
        with pytest.raises(AmygdalaError, match=cause):
            action()
    assert nervous.path.read_bytes() == content


@pytest.mark.parametrize("damage", [lambda data: data[:900], lambda data: b"", lambda data: b"\xff\0\xfe" * 9])
def test_a_corrupt_ledger_continues_from_its_backup(nervous, warnings, damage):
    backup = nervous.path.with_suffix(".json.bak")
    assert nervous.assess("only in the damaged file").id == "risk-026"
    good, damaged = backup.read_bytes(), damage(nervous.path.read_bytes())
    nervous.path.write_bytes(damaged)
    assert nervous.summary().total == nervous.summary().total == 25
    assert len(warnings) == 1 and "continuing from amygdala.json.bak" in warnings[0]
    for expected in ("risk-027", "risk-028"):
        nervous.path.write_bytes(damaged)
        assert nervous.assess("after").id == expected
    assert [copy.read_bytes() for copy in nervous.path.parent.glob("*.corrupt-*")] == [damaged]
    assert backup.read_bytes() == good


def test_with_no_backup_the_damaged_file_still_reserves_its_ids(nervous, warnings):
    nervous.path.write_bytes(nervous.path.read_bytes()[:-20])
    assert nervous.assess("after").id == "risk-026"
    assert "empty ledger" in warnings[0]


def test_ids_survive_a_delete_and_a_rewrite_by_nervous(nervous):
    nervous.delete("risk-025")
    nervous.delete("risk-024")
    edit(nervous, lambda root: [root.pop(key) for key in root.keys() - {"version", "updated_at", "incidents"}])
    assert nervous.assess("new").id == "risk-026"
