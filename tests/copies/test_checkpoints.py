"""Checkpoints see what a step did. The test itself plays the unknown program, in its own throw-away project."""

import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import threading
import time
from contextlib import closing, contextmanager, suppress

import pytest

from amygdala_core import service
from amygdala_core.config.home import Home
from amygdala_core.copies import worktree
from amygdala_core.journal import Journal
from amygdala_core.model.change import Kept
from amygdala_core.model.effect import relative
from amygdala_core.world.git_process import Git
from amygdala_core.world.versions import content_of
from amygdala_tui.cli import main
from tests.support.hook import in_process
from tests.support.project import git, write


@pytest.fixture
def journal():
    with closing(Journal(Home.find().journal)) as opened:
        yield opened


@pytest.fixture
def seen(journal):
    """A conversation's changes, by name."""
    return lambda conversation=1: {relative(each.path, each.root): each for each in journal.changes.since(conversation)}


@contextmanager
def step(talk, command="frob", **result):
    assert not talk.before(command).stopped
    yield
    talk.after(**result)


def held_before(change):
    return content_of(change.before, Home.find().contents, change.root, Git(os.environ, time.monotonic() + 10))


def test_a_failed_step_has_its_changes_and_none_of_the_persons(talk, project, seen):
    with step(talk):
        pass
    odd = os.fsdecode(b"odd\xff\n.txt")
    write(project, {"late.txt": "typed just now\n", odd: "odd", "tests/test_dates.py": "mine\n"})
    (project / "link").symlink_to("late.txt")
    with step(talk, ok=False):
        for name in ("README.md", ".env", "link", odd, "build/out.o"):
            (project / name).unlink()
        write(project, {"late.txt": "", "src/app.py": "x", "new/a.txt": "a", "node_modules/b.js": "b", "a.pyc": "c"})
        (project / "notes/ideas.md").chmod(0o700)
    changes = seen()
    assert {name: each.standing for name, each in changes.items()} == {
        "README.md": "clean",
        "src/app.py": "edited",
        ".env": "ignored",
        **dict.fromkeys(["link", odd, "late.txt", "new/a.txt", "notes/ideas.md"], "untracked"),
    }
    assert changes["README.md"].before.kept is Kept.GIT and not any(each.shared for each in changes.values())
    kept = [held_before(changes[name]) for name in ("README.md", "late.txt", "link", "new/a.txt")]
    assert kept == [b"# Project\nmore\n", b"typed just now\n", b"late.txt", None]


def test_a_commit_changes_no_file_and_a_reset_keeps_what_it_drops(talk, project, journal, seen):
    first = git(project, "rev-parse", "HEAD").strip()
    with step(talk):
        git(project, "commit", "-qam", "work")
    assert not seen() and [move.before for move in journal.changes.moves(1, 0)] == [first]
    with step(talk):
        git(project, "reset", "-q", "--hard", "HEAD~")
    ((name, change),) = seen().items()
    assert (name, change.standing) == ("src/app.py", "clean") and b"unsaved" in held_before(change)


@pytest.mark.parametrize("command", ["git rm -q --cached README.md && git commit -qm out", "rm -rf .git"])
def test_a_file_that_git_no_longer_has_is_stored(command, talk, project, seen):
    with step(talk):
        subprocess.run(["sh", "-ec", command], cwd=project, check=True)
    assert not seen()
    with step(talk):
        (project / "README.md").unlink()
    change = seen()["README.md"]
    assert (change.before.kept, held_before(change)) == (Kept.STORE, b"# Project\nmore\n")


def test_what_only_git_had_is_not_called_kept_once_the_repository_is_gone(talk, project, seen):
    with step(talk):
        shutil.rmtree(project)
    assert [seen()[name].before.kept for name in ("README.md", ".env")] == [Kept.NOWHERE, Kept.STORE]


def test_the_first_commit_of_a_sha256_repository_changes_no_file(project, home, seen):
    git(folder := home / "Documents", "init", "-q", "--object-format=sha256")
    with in_process(folder) as talk, step(talk):
        git(folder, "add", ".")
        git(folder, "-c", "user.name=Dev", "-c", "user.email=dev@example.com", "commit", "-qm", "first")
    assert not seen()


def test_files_that_git_converts_are_clean_and_come_back_as_they_were(talk, project, seen):
    write(project, {".gitattributes": "*.bat eol=crlf\n"})
    (project / "run.bat").write_bytes(b"a\r\nb\r\n")
    git(project, "add", ".gitattributes", "run.bat")
    git(project, "commit", "-qm", "bat")
    with step(talk):
        (project / "run.bat").unlink()
    assert (seen()["run.bat"].standing, held_before(seen()["run.bat"])) == ("clean", b"a\r\nb\r\n")


def test_a_restart_in_mid_step_loses_nothing(project, seen):
    with in_process(project) as talk:
        talk.before("frob")
    (project / "README.md").unlink()
    (project / "notes").rename(project / "old")
    git(project, "checkout", "src/app.py")
    with in_process(project) as restarted:
        talk.hook = restarted.hook
        talk.after()
    assert sorted(seen()) == ["README.md", "notes/ideas.md", "old/ideas.md", "src/app.py"]
    assert b"unsaved" in held_before(seen()["src/app.py"]) and not seen()["old/ideas.md"].shared


def test_overlapping_steps_share_only_what_neither_named(talk, project, seen):
    other = talk.new()
    with step(talk):
        write(project, {"alone.txt": "1"})
        with step(other, "frob > named.txt"):
            write(project, {"named.txt": "2", "either.txt": "3"})
    assert {name: each.shared for name, each in seen(1).items()} == {"alone.txt": False, "either.txt": True}
    assert {name: each.shared for name, each in seen(2).items()} == {"named.txt": False, "either.txt": True}


def test_a_step_with_no_result_is_not_blamed(talk, project, seen):
    talk.before("frob")
    (project / "notes/ideas.md").unlink()
    talk.prompt("No, leave that.")
    (project / ".env").unlink()
    with step(talk):
        pass
    assert {name: each.shared for name, each in seen().items()} == {"notes/ideas.md": True}


def test_an_edit_claims_only_its_own_file_even_outside_the_project(talk, project, home, seen):
    file = home / "Documents/a.txt"
    talk.before("Edit", {"file_path": str(file), "old_string": "mine", "new_string": "ours"})
    file.write_text("ours\n")
    (project / "notes/ideas.md").unlink()
    talk.after()
    assert {name: held_before(each) for name, each in seen().items()} == {str(file): b"mine\n"}


def test_an_open_database_is_kept_with_its_log(talk, project, seen):
    with closing(sqlite3.connect(project / "data/app.db")) as database:
        database.executescript("pragma journal_mode = wal; insert into events values (2, 'second')")
        with step(talk):
            shutil.rmtree(project / "data")
    assert list(seen()) == ["data/app.db"] and (Home.find().contents / seen()["data/app.db"].before.log).is_file()


def test_what_is_too_large_or_finds_the_disk_full_is_named_and_never_half_kept(talk, project, seen, capsys):
    for name, size in (("huge.bin", 2 << 30), ("large.bin", 8 << 20)):
        with (project / name).open("wb") as file:
            file.truncate(size)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4 << 20, limits[1]))
    try:
        talk.before("frob")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    os.chdir(project)
    main(["doctor"])
    said = " ".join(capsys.readouterr().out.split())
    assert "cover huge.bin: it does not fit" in said and "cover large.bin: it could not be copied" in said
    assert all(file.stat().st_size < 1 << 20 for file in Home.find().contents.iterdir())
    for name in ("huge.bin", "large.bin", ".env"):
        (project / name).unlink()
    talk.after()
    kept = {name: each.before.kept for name, each in seen().items()}
    assert kept == {"huge.bin": Kept.NOWHERE, "large.bin": Kept.NOWHERE, ".env": Kept.STORE}


def test_the_home_folder_is_covered_without_its_repositories_and_programs(project, home, journal, seen):
    write(home, {".tool/state": "1"})
    with in_process(home) as talk, step(talk):
        for name in ("Documents/a.txt", ".tool/state", "project/README.md"):
            (home / name).unlink()
    assert {name: each.standing for name, each in seen().items()} == {"Documents/a.txt": "outside"}
    assert sorted(journal.changes.gaps(str(home))) == [f"{home}/.*/", str(project)]


def test_old_contents_make_room_and_current_ones_stay(talk, project, seen):
    write(Home.find().config, {"config.toml": "[copies]\ntotal_mb = 0.03"})
    for number in range(10):
        write(project, {"draft.md": str(number) * 5_000})
        with step(talk):
            pass
    with step(talk):
        (project / "draft.md").unlink()
        (project / ".env").unlink()
    assert sum(file.stat().st_size for file in Home.find().contents.iterdir()) <= 30_000
    assert held_before(seen()["draft.md"]) == b"9" * 5_000 and held_before(seen()[".env"])


def test_the_total_holds_after_every_step(talk, project):
    write(Home.find().config, {"config.toml": "[copies]\ntotal_mb = 0.1"})
    for number in range(40):
        with step(talk):
            write(project, {"draft.md": f"{number:4}" * 1_000})
        assert sum(file.stat().st_size for file in Home.find().contents.iterdir()) <= 100_000


def test_a_crowd_of_untracked_files_is_left_out_and_named(project, journal, seen, monkeypatch):
    for name, value in (("_MOST_FILES", 40), ("_FEW", 5), ("_FROM_A_CROWD", 20)):
        monkeypatch.setattr(worktree, name, value)
    write(project, {f"src/made/{n % 2}/{n}.txt": str(n) for n in range(60)} | {"src/new.py": "mine"})
    with in_process(project) as talk:
        with step(talk):
            (project / "src/made/0/0.txt").unlink()
            write(project, {"src/made/0/0.txt": "replaced, not new"})
            (project / "src/new.py").unlink()
            (project / "notes/ideas.md").rename(project / "src/made/1/ideas.md")
        assert journal.changes.gaps(str(project)) == {f"{project}/src/made/*": worktree.CROWDED}
        with step(talk, "frob >> src/made/1/1.txt"):
            write(project, {"src/made/1/1.txt": "named"})
        with step(talk):
            git(project, "add", "src/made")
            git(project, "commit", "-qm", "made")
    kept = {name: held_before(each) for name, each in seen().items() if name != "notes/ideas.md"}
    assert kept == {"src/new.py": b"mine", "src/made/1/ideas.md": None, "src/made/1/1.txt": b"1"}


def test_a_prompt_takes_the_first_checkpoint(project, journal):
    with in_process(project) as talk:
        talk.prompt("Fix the date bug.")
    assert journal.checkpoints.files(str(project))[f"{project}/.env"][0].kept is Kept.STORE


def test_a_step_that_leaves_the_project_is_still_compared(talk, project, home, seen):
    git(home / "Documents", "init", "-q")
    with step(talk, "frob; cd ../Documents"):
        (project / ".env").unlink()
        talk.cwd = home / "Documents"
    assert list(seen()) == [".env"]


def test_a_safety_copy_and_a_checkpoint_share_their_content(talk, project, seen):
    (project / "scan.raw").write_bytes(b"x" * (9 << 20))
    talk.prompt("Delete scan.raw and .env.")
    with step(talk, "rm scan.raw .env"):
        (project / ".env").unlink()
        assert sorted(file.stat().st_nlink for file in Home.find().copies.glob("*/[01]")) == [2, 2]
    (kept,) = Home.find().copies.glob("*/[01]")  # what the step did not lose is given up
    assert kept.samefile(Home.find().contents / seen()[".env"].before.digest)


def test_a_kill_in_mid_copy_stops_no_step_and_leaves_nothing_that_looks_whole(agent, project, seen):
    agent.prompt("Fix the date bug.")
    pid, contents, size = service.status(Home.find()).pid, Home.find().contents, 40 << 20
    with (project / "large.bin").open("wb") as file:
        file.truncate(size)

    def kill():
        for _ in range(10_000):
            with suppress(OSError):
                if any(draft.stat().st_size > 1 << 20 for draft in contents.glob("draft-*")):
                    os.kill(pid, signal.SIGKILL)
                    return
            time.sleep(0.001)

    killer = threading.Thread(target=kill)
    killer.start()
    with step(agent):
        killer.join()
        (project / "large.bin").unlink()
    assert service.status(Home.find()).pid != pid
    assert held_before(seen()["large.bin"]) == bytes(size)
