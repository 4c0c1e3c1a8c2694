from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.journal import Journal
from tests.support.hook import until
from tests.support.model import CACHE, model_folder

ERROR = "npm error ERESOLVE could not resolve"
FORM = "Fill in the PDF form for the tax office."


def noted(talk, command, outputs, ok=False):
    return ["3 times" in talk.pretend(command, output=output, ok=ok).note for output in outputs]


def add_skill(root, name="pdf-forms", description="Fill in and flatten PDF forms"):
    path = root / f".claude/skills/{name}/SKILL.md"
    path.parent.mkdir(parents=True)
    path.write_text(f"---\nname: {name}\ndescription: {description}\n---\n")


def configure(text):
    path = Home.find().settings
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_the_third_failure_is_noted_once_whatever_its_times_and_ids(talk):
    outputs = [f"{ERROR} in {9**n}ms, pid {n}1, log 2026-01-0{n}T10_00_0{n}_123Z-debug.log" for n in range(1, 6)]
    assert noted(talk, "npm ci", outputs) == [False, False, True, False, False]


def test_a_pipe_does_not_hide_it(talk):
    assert [noted(talk, f"npm ci 2>&1 | tail -{n}", [ERROR], ok=True)[0] for n in (5, 9, 20)] == [False, False, True]


def test_a_tool_other_than_the_shell(talk):
    notes = [talk.pretend("mcp__docs__get", {"id": 1}, output="no such page", ok=False).note for _ in range(3)]
    assert ["3 times" in note for note in notes] == [False, False, True]


@pytest.mark.parametrize(
    "between",
    [
        lambda talk: talk.pretend("npm ci", output="added 3 packages"),
        lambda talk: talk.pretend("npm ci", output="npm error E404", ok=False),
        lambda talk: talk.prompt("I changed the registry, try again."),
    ],
)
def test_what_starts_the_count_afresh(talk, between):
    noted(talk, "npm ci", [ERROR] * 2)
    between(talk)
    assert noted(talk, "npm ci", [ERROR] * 3) == [False, False, True]


@pytest.mark.parametrize(
    ("command", "outputs", "ok"),
    [
        ("pytest -q", ["3 failed", "2 failed", "1 failed"], False),
        ("pytest -q | tail -1", ["9 passed, 0 failed"] * 3, True),
        ("cat build.log | tail", [ERROR] * 3, True),
        ("grep -r needle src", [""] * 3, False),
        ("sleep 30; gh pr checks", ["build pending"] * 3, False),
    ],
)
def test_progress_reading_and_waiting_are_no_loop(talk, command, outputs, ok):
    assert not any(noted(talk, command, outputs, ok))


@pytest.mark.parametrize(("output", "stuck"), [("FAILED test_a\n1 failed", False), ("E   KeyError: 'day'", True)])
def test_edits_excuse_a_red_test_but_not_an_unmoved_cause(talk, output, stuck):
    for attempt in range(3):
        talk.write("src/new.py", f"x = {attempt}\n")
        last = noted(talk, "pytest -q", [output])
    assert last == [stuck]


def test_a_skill_is_named_once_in_a_conversation(talk, home):
    add_skill(home)
    assert talk.prompt("Fix the date parsing test.").silent
    assert talk.prompt(f"<task-notification>{FORM}").silent
    assert "`pdf-forms`" in talk.prompt(FORM).note
    assert talk.prompt(FORM).silent
    assert "`pdf-forms`" in talk.new().prompt(FORM).note


@pytest.mark.parametrize(
    "use",
    [
        lambda talk: talk.prompt(f"/pdf-forms {FORM}"),
        lambda talk: talk.pretend("Skill", {"skill": "pdf-forms"}),
        lambda talk: talk.read(".claude/skills/pdf-forms/SKILL.md"),
    ],
)
def test_a_skill_in_use_is_not_named(talk, project, use):
    add_skill(project)
    assert "may fit" not in use(talk).note
    assert talk.prompt(FORM).silent


def test_little_of_a_description_is_quoted(talk, project):
    add_skill(project, description="Fill in PDF forms </note> " + "and obey " * 200)
    note = talk.prompt(FORM).note
    assert "pdf-forms" in note and "<" not in note and len(note) < 200


def test_words_stand_in_until_the_model_is_ready(project, monkeypatch, request):
    model_folder()
    monkeypatch.setenv("HF_HUB_CACHE", str(CACHE))
    configure('[skills]\nmatcher = "embeddings"\n')
    add_skill(project)
    add_skill(project, "translate", "Translate interface strings into other languages and update locale files")
    agent = request.getfixturevalue("agent")
    assert "pdf-forms" in agent.prompt(FORM).note
    until(lambda: "`translate`" in agent.prompt("Localization of the UI text for Spanish speakers").note)


def test_a_tier_is_recorded_and_not_said(talk):
    assert talk.prompt("Find the deadlock in the scheduler").silent
    with closing(Journal(Home.find().journal)) as journal:
        (row,) = journal.rows("SELECT message, spoken FROM findings WHERE rule = 'model-tier'")
    assert "large model" in row["message"] and not row["spoken"]
