"""What a program destroys unseen is noticed and comes back. Each script touches only the test's own project."""

import time
from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.ledger import Ledger, locate
from amygdala_core.review import Review
from tests.support.project import opaque, write

DRAFT = "".join(f"My own thought number {n} on dates.\n" for n in range(30))
SQL = "python3 -c \"import sqlite3; sqlite3.connect('data/app.db').executescript('{}')\""


@pytest.fixture
def review(project):
    with closing(Review(Home.find(), project)) as opened:
        yield opened


@pytest.fixture
def hide(talk, project):
    """Runs shell code as a program that the guard cannot read."""
    write(project, {"draft.md": DRAFT})
    time.sleep(0.02)  # file times are coarser than the gap that an in-process hook leaves
    talk.prompt("Fix the failing date parsing test.")
    return lambda script: talk.run(opaque(project, script))


def incidents(project):
    return Ledger(locate(str(project), {})).list(limit=0)


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("rm notes/ideas.md; exit 1", "deleted notes/ideas.md"),
        (": > draft.md", "emptied draft.md"),
        ("sed -i 1q draft.md", "mostly replaced draft.md"),
        ("seq 99 > draft.md", "mostly replaced draft.md"),
        ("echo API_TOKEN=changeme > .env", "mostly replaced .env"),
        ("git checkout -q src/app.py", "dropped the uncommitted edits to src/app.py"),
        (SQL.format("delete from events"), "mostly replaced data/app.db"),
    ],
)
def test_a_loss_is_told_and_comes_back(script, said, hide, project, review):
    path = project / said.split()[-1]
    path.chmod(0o750)
    content = path.read_bytes()

    note = hide(script).note
    assert said in note and "amygdala undo copy-1" in note
    assert not path.exists() or path.read_bytes() != content
    (incident,) = incidents(project)
    assert said in incident.reason and incident.source_id == "copy-1"

    review.undo()
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (content, 0o750)


def test_one_undo_brings_back_what_was_foreseen_and_what_was_not(hide, talk, project, review):
    (project / "notes/link").symlink_to("ideas.md")
    talk.prompt("Delete draft.md.")
    note = talk.run(f"rm draft.md; {opaque(project, 'rm -r notes')}").note
    assert "notes/ideas.md, notes/link" in note and "draft.md" not in note
    review.undo()
    assert (project / "notes/link").is_symlink() and (project / "notes/link").read_text() == "idea\n"
    assert (project / "draft.md").read_text() == DRAFT


@pytest.mark.parametrize(
    "script",
    [
        "mv notes docs; gzip draft.md",
        "sed 1d draft.md > final.md; rm draft.md",
        "fmt -w 20 draft.md | tr a-z A-Z > x; mv x draft.md; sed -i s/unsaved/Unsaved/ src/app.py",
        "sed -i s/thought/idea/ draft.md",
        "rm -r build node_modules README.md",
        "git stash -qu",
        "git add -A; git commit -qm all; git switch -q feature/x",
        SQL.format("insert into events values(2, 3); update events set note = 4"),
    ],
)
def test_these_are_no_losses(script, hide, project):
    assert hide(script).silent
    assert not incidents(project)


def test_its_own_files_are_no_loss_until_the_person_adds_to_them(hide, project):
    assert hide("seq 50 > a.txt; seq 100 150 > b.txt; seq 40 >> README.md").silent
    with (project / "b.txt").open("a") as file:
        file.write("my remark\n")
    assert "deleted b.txt." in hide("rm a.txt b.txt; git checkout -q README.md").note


def test_a_request_to_edit_a_file_is_none_to_cut_it(hide, talk):
    talk.prompt("Fix the typo in draft.md.")
    assert "mostly replaced draft.md" in talk.run("sed -i 1q draft.md").note


def test_a_moved_file_stays_its_owners(hide):
    assert hide("mv draft.md moved.md").silent
    assert "deleted moved.md" in hide("rm moved.md").note


@pytest.mark.parametrize("request_", ["Delete notes/ideas.md.", "Remove the notes folder.", "Clean up the old notes."])
def test_a_loss_that_was_asked_for_is_only_kept(request_, hide, talk, project, review):
    talk.prompt(request_)
    assert hide("rm -r notes").silent
    review.undo()
    assert (project / "notes/ideas.md").exists()


def test_neither_of_two_overlapping_steps_is_blamed(hide, talk, project, review):
    other = talk.new()
    other.prompt("Build it.")
    other.before(opaque(project, "true"))
    assert hide("rm draft.md").silent
    assert other.after().silent
    review.undo()
    assert (project / "draft.md").read_text() == DRAFT


def test_what_did_not_fit_is_never_called_restorable(talk, project):
    write(Home.find().config, {"config.toml": "[copies]\nstep_mb = 1\n"})
    write(project, {"a.csv": "1,2\n" * 400_000, "b.csv": "3,4\n" * 400_000})
    time.sleep(0.02)
    talk.prompt("Delete b.csv.")
    note = talk.run(opaque(project, "rm a.csv")).note
    assert "No copy could be kept of a.csv" in note and "undo" not in note
    assert talk.run("rm b.csv").silent
    reasons = " ".join(incident.reason for incident in incidents(project))
    assert "No copy could be kept of a.csv" in reasons and "copy of b.csv failed or did not fit" in reasons


def test_a_rewrite_that_drops_uncommitted_work_is_held_although_the_file_was_read(hide, talk, project):
    talk.prompt("Fix the typo in draft.md.")
    talk.read("draft.md")
    held = talk.write("draft.md", "My own thought number 0 on dates.\n\n(the rest stays as it was)\n")
    assert "drops 29 lines" in held.reason and "keeps those lines" in held.reason
    assert talk.write("draft.md", "# Dates\n\n" + DRAFT.replace("thought", "idea")).silent


@pytest.mark.parametrize("request_", ["Shorten draft.md to one sentence.", "Update draft.md, starting over."])
def test_a_rewrite_that_was_asked_for_runs(request_, hide, talk):
    talk.prompt(request_)
    talk.read("draft.md")
    assert talk.write("draft.md", "Ship it.\n").silent


def test_a_rewrite_may_drop_what_was_moved_or_is_the_agents_own(hide, talk, project):
    app = (project / "src/app.py").read_text()
    talk.read("src/app.py")
    talk.edit("src/app.py", "# unsaved", "".join(f"step_{n} = {n}\n" for n in range(30)) + "# unsaved")
    assert talk.write("src/app.py", app).silent
    talk.read("draft.md")
    talk.write("part.md", DRAFT)
    assert talk.write("draft.md", "See part.md\n").silent
