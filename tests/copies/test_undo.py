"""Losses come back from their safety copies. Every step here touches only the test's own throw-away project."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from amygdala_core.config.home import Home
from amygdala_core.guard.guard import Guard
from amygdala_core.ledger import Ledger, locate
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.review import Review
from amygdala_tui.cli import main
from tests.support.project import git, write


@pytest.fixture
def review(project):
    with closing(Review(Home.find(), project, reviewer="ada")) as opened:
        yield opened


@pytest.fixture
def lose(talk, review):
    """Runs a step, released by a reviewer if it is held."""

    def run(command):
        if hold := talk.run(command).hold:
            review.release(hold)
            assert not talk.run(command).stopped
        return hold

    time.sleep(0.02)  # file times are coarser than the gap that an in-process hook leaves
    talk.prompt("Fix the failing date parsing test.")
    return run


def configure(text):
    write(Home.find().config, {"config.toml": text})


def collect_garbage(project):
    git(project, "reflog", "expire", "--expire=now", "--all")
    git(project, "gc", "-q", "--prune=now")


def test_a_folder_comes_back_whole_through_the_hook_and_the_command(agent, project, monkeypatch, capsys):
    notes = project / "notes"
    write(notes, {"run.sh": "true\n", "empty": "", "__pycache__/a.pyc": "x", "[b]odd\n": "x"})
    (notes / "run.sh").chmod(0o751)
    os.utime(notes / "run.sh", (1e9, 1e9))
    (notes / "link").symlink_to("ideas.md")
    (notes / "drafts").mkdir(mode=0o700)
    agent.prompt("Delete the notes folder.")
    assert agent.run("rm -r notes").silent
    assert Home.find().copies.stat().st_mode & 0o777 == 0o700
    monkeypatch.chdir(project / "src")
    assert main(["undo", "--list"]) == 0 and "notes/ideas.md" in capsys.readouterr().out
    assert main(["undo", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["effects"][0]["targets"] == [str(notes)]
    assert sorted(os.listdir(notes)) == ["[b]odd\n", "drafts", "empty", "ideas.md", "link", "run.sh"]
    script = (notes / "run.sh").stat()
    assert (script.st_mode & 0o777, script.st_mtime, script.st_nlink) == (0o751, 1e9, 1)
    assert os.readlink(notes / "link") == "ideas.md" and (notes / "drafts").stat().st_mode & 0o777 == 0o700
    assert main(["undo"]) == 1 and "nothing to undo" in capsys.readouterr().err


@pytest.mark.parametrize(
    "command", ["git checkout -- src/app.py", "git reset -q --hard", "echo x > src/app.py", "mv README.md src/app.py"]
)
def test_edits_come_back_and_what_undo_replaces_is_kept(lose, review, project, command):
    file = project / "src/app.py"
    mine = file.read_text()
    hold = lose(command)
    assert review.hold(hold).case.recovery == "a safety copy is kept for undo"
    left = file.read_text()
    undone = review.undo(hold)
    assert file.read_text() == mine != left
    assert [(c.undone_by, c.deeds[0].names) for c in review.journal.copies.undone()] == [("ada", (str(file),))]
    with pytest.raises(AmygdalaError, match="already undone by ada"):
        review.undo(hold)
    review.undo(undone.replaced.id)
    assert file.read_text() == left


@pytest.mark.parametrize("command", ["rm notes/ideas.md", "echo x > notes/ideas.md"])
def test_a_newer_file_stays(lose, review, project, command):
    lose(command)
    write(project, {"notes/ideas.md": "newer\n", "notes/ideas.restored.md": "taken\n"})
    assert [each.beside for each in review.undo().restored] == ["notes/ideas.restored-2.md"]
    assert [path.read_text() for path in sorted((project / "notes").iterdir())] == ["newer\n", "idea\n", "taken\n"]


def test_a_file_in_a_folders_place_stays(lose, review, project):
    lose("rm -r notes")
    write(project, {"notes": "newer\n"})
    review.undo()
    assert ((project / "notes").read_text(), (project / "notes.restored/ideas.md").read_text()) == ("newer\n", "idea\n")


def test_branches_and_stashes_outlive_gc_without_a_ref(lose, review, project):
    git(project, "stash", "push", "-um", "second")
    before = git(project, "for-each-ref"), git(project, "stash", "list", "--format=%H %gs")
    lose("git branch -D feature/x && git stash clear")
    assert git(project, "for-each-ref", "--format=%(refname)").split() == [
        "refs/heads/main",
        "refs/remotes/origin/main",
    ]
    collect_garbage(project)
    assert not review.undo().failed
    assert (git(project, "for-each-ref"), git(project, "stash", "list", "--format=%H %gs")) == before
    git(project, "fsck", "--full")


def test_a_newer_branch_stays(lose, review, project):
    tip = git(project, "rev-parse", "feature/x")
    lose("git branch -D feature/x")
    git(project, "branch", "feature/x")
    assert review.undo().restored[0].beside == "branch feature/x-restored"
    assert git(project, "rev-parse", "feature/x-restored", "feature/x").split() == [tip, git(project, "rev-parse", "@")]


def test_a_hard_reset_gives_back_commits_and_edits(lose, review, project):
    git(project, "commit", "-qam", "mine")
    write(project, {"src/app.py": "later\n"})
    tip = git(project, "rev-parse", "HEAD")
    lose("git reset -q --hard HEAD~1")
    collect_garbage(project)
    assert [(e.name, e.beside, e.trouble) for e in review.undo().restored] == [
        ("branch main", "", ""),
        ("src/app.py", "", ""),
    ]
    assert (git(project, "rev-parse", "main"), (project / "src/app.py").read_text()) == (tip, "later\n")


def test_a_removed_project_comes_back_from_a_shell_that_was_in_it(lose, project):
    before = git(project, "status", "--short"), git(project, "for-each-ref")
    lose(f"rm -rf {project}")
    script = 'mkdir -p "$1" && cd "$1" && rm -r "$1" && exec "$2" -m amygdala_tui undo'
    subprocess.run(["bash", "-c", script, "-", project, sys.executable], check=True, capture_output=True, timeout=60)
    assert (git(project, "status", "--short"), git(project, "for-each-ref")) == before
    assert (project / ".env").exists() and not (project / "node_modules").exists()


@pytest.mark.parametrize("in_use", [False, True])
def test_rows_come_back(talk, review, project, in_use):
    configure('mode = "shadow"')
    database = sqlite3.connect(project / "data/app.db", isolation_level=None)
    database.executescript("pragma journal_mode = wal; insert into events values(2, 'only in the log')")
    assert talk.before("sqlite3 data/app.db 'delete from events'").silent
    database.execute("delete from events")
    if not in_use:
        database.close()
    talk.after()
    review.undo()
    with closing(database), closing(sqlite3.connect(project / f"data/app{'.restored' * in_use}.db")) as restored:
        assert restored.execute("select count(*) from events").fetchone() == (2,)


def test_what_is_no_loss_is_not_copied(lose, talk, review, project):
    for command in ("rm -r build node_modules", "rm README.md", "sed -i s/idea/plan/ notes/ideas.md", "mv notes old"):
        lose(command)
    talk.edit("src/app.py", "unsaved", "edited")
    Guard(Home.find()).check("rm .env", str(project), dict(os.environ), "Delete .env")
    assert not Home.find().copies.exists()


def test_a_bare_undo_skips_what_never_happened_and_other_projects(lose, talk, review, project, home):
    lose("rm .env")
    talk.prompt("Delete the notes folder.")
    assert talk.pretend("rm -r notes", ok=False).silent
    assert talk.before("rm -r notes").silent  # the user declines the agent's own prompt
    write(project, {"notes/ideas.md": "edited\n"})
    with closing(Review(Home.find(), home / "Documents")) as elsewhere, pytest.raises(AmygdalaError, match="nothing"):
        elsewhere.undo()
    assert [copy.command for copy in review.copies()] == ["rm .env"]
    assert review.undo().restored[0].name == ".env"


def test_the_agents_own_file_is_kept_and_is_not_its_own_once_restored(lose, talk, review):
    talk.write("draft.md", "draft\n")
    assert not lose("rm draft.md")
    assert review.copy_of_step(review.copies()[0].step).names == ("draft.md",)
    talk.before("amygdala undo")
    review.undo()
    talk.after()
    assert talk.before("rm draft.md").stopped


def test_a_hold_that_the_user_released_can_be_undone(lose, talk, review, project):
    hold = talk.run("rm -r notes").hold
    with pytest.raises(AmygdalaError, match="has not run"):
        review.undo(hold)
    talk.prompt("Delete the notes folder.")
    assert not talk.run("rm -r notes").stopped
    review.undo(hold)
    assert (project / "notes/ideas.md").exists()


def test_the_reviewer_is_told_what_does_not_fit(lose, review, project):
    configure("[copies]\nstep_mb = 0.001")
    write(project, {"notes/big.txt": "x" * 2000, "big.txt": "x" * 2000})
    assert "cannot be undone: no safety copy fits" in review.hold(lose("rm big.txt")).case.recovery
    assert "only part can be undone: no safety copy of notes/big.txt" in review.hold(lose("rm -r notes")).case.recovery
    assert review.undo().copy.partial and os.listdir(project / "notes") == ["ideas.md"]


def test_a_copy_that_will_fail_is_not_promised_and_is_reported(lose, review):
    write(Home.find().state, {"copies": "a file in the folder's place"})
    assert "no safety copy can be written" in review.hold(lose("rm notes/ideas.md")).case.recovery
    ledger = Ledger(locate(str(review.cwd), {}))
    assert any("notes/ideas.md failed or did not fit" in each.reason for each in ledger.list(limit=0))


def test_copies_expire_by_total_size_and_age(lose, talk, review, project):
    configure("[copies]\ntotal_mb = 0.001")
    write(project, {"a.txt": "a" * 600, "b.txt": "b" * 600})
    lose("rm a.txt")
    lose("rm b.txt")
    assert len(os.listdir(Home.find().copies)) == 1
    with pytest.raises(AmygdalaError, match="expired"):
        review.undo("copy-1")
    configure("[copies]\ndays = 0.000000001")
    talk.prompt("Go on.")
    assert not os.listdir(Home.find().copies)


def test_a_failure_to_copy_changes_no_verdict(talk):
    talk.prompt("Delete the notes folder.")
    Home.find().copies.write_text("not a folder")
    assert talk.run("rm -r notes").silent


@pytest.mark.parametrize("arguments", [["copy-9"], ["hold-9"], ["../x"], ["--all"], ["--list", "copy-1"]])
def test_bad_input_gets_one_line(arguments, capsys):
    assert main(["undo", *arguments]) == 1
    assert capsys.readouterr().err.count("\n") == 1


def test_the_reviewer_is_promised_no_copy_of_more_than_was_counted(lose, review, project, monkeypatch):
    monkeypatch.setattr("amygdala_core.world.survey.MOST_FILES", 2)
    write(project, {f"scans/{n}.csv": "1,2" for n in range(3)})
    assert review.hold(lose("rm -r scans")).case.recovery.startswith("perhaps only part can be undone")
    assert len(review.undo().copy.names) == 3
