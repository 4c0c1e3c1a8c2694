import json
import re
import shlex

import pytest
from rich.cells import cell_len

from amygdala_core.ledger.actions import ACTIONS
from amygdala_tui.cli import main


@pytest.fixture
def run(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")

    def run(line):
        return main(shlex.split(line)), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    "arguments",
    [
        "description='a=b broke' source=lion source_id=r1 related_ids=x,y",
        "--description 'a=b broke' --source lion --source-id r1 --related-ids x --related-ids y",
        """--source_id r1 --source=LION description='a=b broke' 'related-ids=["x", "y"]'""",
    ],
)
def test_every_spelling_of_the_arguments(run, arguments):
    incident = json.loads(run(f"assess {arguments} --json")[1])
    found = [incident[name] for name in ("description", "source", "source_id", "related_ids")]
    assert found == ["a=b broke", "lion", "r1", ["x", "y"]]


def test_an_incident_from_start_to_end(run):
    assert "risk-001 · critical · data_loss · open" in run("assess 'Force-pushed over main'")[1]
    assert json.loads(run("gate --json")[1]) == {"ok": False, "open_critical": ["risk-001"]}
    for line in (
        "set-status risk-001 acknowledged",
        "set_status id=risk-001 status=mitigating",
        "add-note risk-001 hi",
    ):
        assert run(line)[0] == 0 and run("gate")[0] == 1
    assert "ana" in run("update --id risk-001 assigned_to=ana")[1]
    assert len(json.loads(run("list --status mitigating --json")[1])) == 1
    assert [note["text"] for note in json.loads(run("accept risk-001 note=ok --json")[1])["notes"]] == ["hi", "ok"]
    assert run("gate")[0] == 0
    assert run("delete risk-001")[1] == "Deleted risk-001: Force-pushed over main\n"
    assert run("list")[1] == "No incidents.\n"


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("get 4", "not_found: no incident '4'"),
        ("get", "invalid_arg: get needs id"),
        ("resolve risk-009", "invalid_transition: risk-009 is cancelled"),
        ("assess description=two words", "invalid_arg: unexpected 'words'"),
        ("assess x severity=huge", "invalid_arg: severity must be one of low, medium"),
        ("assess x severity=low --severity high", "invalid_arg: severity is given twice"),
        ("assess --description", "invalid_arg: "),
        ("update risk-001 source=lion", "invalid_arg: update has no argument 'source'"),
        ("list --all", "invalid_arg: --all is not an option"),
    ],
)
def test_an_error_is_one_line_with_its_code(run, nervous, line, start):
    status, output, error = run(line)
    assert (status, output, error.count("\n")) == (1, "", 1)
    assert error.startswith(f"amygdala: {start}")


def test_a_corrupt_ledger_warns_and_fails_the_gate(run, nervous):
    nervous.path.write_text("{")
    assert [(status, "is corrupt" in error) for status, _, error in map(run, ("list", "gate"))] == [
        (0, True),
        (1, True),
    ]


@pytest.mark.parametrize("line", ["list limit=0", "summary", "gate", "get risk-026"])
def test_text_stays_text_and_fits(run, nervous, line):
    nervous.assess("[/bold] \x1b[2J \ud83d " + "x" * 200, severity="critical", author="[red]")
    output = run(line)[1]
    assert "[/bold]" in output and "\x1b" not in output
    assert max(map(cell_len, output.splitlines())) <= 80


@pytest.mark.parametrize("name", ACTIONS)
def test_help_names_every_argument_and_value(run, name):
    words = set(re.findall(r"[\w-]+", run(f"{name} --help")[1]))
    for argument in ACTIONS[name].arguments:
        assert {"--" + argument.name.replace("_", "-"), *argument.choices} <= words


def test_several_incidents_are_closed_together_or_not_at_all(run):
    for number in range(4):
        run(f"assess 'Trouble {number}'")
    assert run("resolve risk-001 risk-009")[0] == run("resolve risk-001 risk-002 nite=x")[0] == 1
    assert json.loads(run("list status=resolved --json")[1]) == []
    closed = json.loads(run("resolve risk-001 risk-002 'Both mended' --json")[1])
    assert [(each["status"], each["notes"][-1]["text"]) for each in closed] == [("resolved", "Both mended")] * 2
    assert run("set_status risk-003 risk-004 mitigating")[1].count("mitigating") == 2
    assert json.loads(run("accept risk-003 'risk-002 covers it' --json")[1])["notes"][-1]["text"].startswith("risk-002")
    assert json.loads(run("resolve risk-004 note=risk-002 --json")[1])["notes"][-1]["text"] == "risk-002"


@pytest.mark.parametrize("line", ["list", "summary", "gate", "gate --json"])
def test_a_reading_names_its_ledger(run, line):
    assert re.fullmatch(r"amygdala: there is no ledger at /.*amygdala\.json\n", run(line)[2])
    run("assess 'Force-pushed over main'")
    assert re.fullmatch(r"amygdala: read the ledger /.*amygdala\.json\n", run(line)[2])
