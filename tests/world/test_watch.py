"""Each way of watching, on real folders."""

import errno
import os
import random
import shutil
import sys
from contextlib import closing, suppress
from types import SimpleNamespace

import psutil
import pytest

from amygdala_core.world.watch import Watchers, tree, watchers
from amygdala_core.world.watch.cookies import Cookies
from amygdala_core.world.watch.sources import Source
from tests.support.project import git, write

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")


@pytest.fixture
def watch(monkeypatch):
    def start(root, source=None):
        if source:
            monkeypatch.setattr(watchers, "source_for", source)
        watcher = every.of(str(root))
        assert watcher.changed() is None
        return watcher

    with closing(Watchers()) as every:
        yield start


def names(root, paths):
    return {os.path.relpath(path, root) for path in paths}


def contents(root):
    paths = (os.path.join(top, name) for top, _, files in os.walk(root) for name in files)
    return {path: (os.lstat(path).st_mode, os.lstat(path).st_size) for path in paths}


@pytest.mark.parametrize("source", [None, lambda root: Source()], ids=["watching", "scanning"])
def test_no_change_is_missed(source, watch, tmp_path):
    (root := tmp_path / "work").mkdir()
    watcher, dice, before = watch(root, source), random.Random(1), {}

    def place():
        return root.joinpath(*dice.choices(["a", "b", "c \udcff"], k=dice.randint(1, 3)))

    for n in range(300):
        for _ in range(dice.randint(1, 6)):
            path = place()
            with suppress(OSError):
                match dice.randrange(7):
                    case 0 | 1:
                        path.parent.mkdir(parents=True, exist_ok=True)
                        path.write_text("x" * n)
                    case 2 | 3:
                        path.rename(place())
                    case 4:
                        shutil.rmtree(path) if path.is_dir() else path.unlink()
                    case 5:
                        path.chmod(dice.choice([0o700, 0o755]))
                    case 6:
                        path.symlink_to("nowhere")
        changed, after = watcher.changed(), contents(root)
        assert {path for path, _ in before.items() ^ after.items()} <= changed
        assert set(watcher.files()) == after.keys()
        before = after


def test_a_cookie_waits_for_late_events_and_leaves_nothing(watch, project):
    watcher, status = watch(project, Cookies), git(project, "status", "--short", "--ignored")
    for n in range(20):
        write(project, {f"note-{n}": "text"})
        assert f"note-{n}" in names(project, watcher.changed())
        (project / f"note-{n}").unlink()
    assert not watcher.trouble and not list(project.rglob("*cookie*"))
    assert git(project, "status", "--short", "--ignored") == status


def test_output_is_left_out_unless_it_is_tracked_or_precious(watch, project):
    root = project
    kept = ["dist/tracked.js", "build/.env", "out/essay.md", ".env", "package.json"]
    left = ["node_modules/a/b.js", "build/app.js", "build/deep/app.js", "src/__pycache__/a.pyc"]
    write(root, {".gitignore": "build/\n.env\n", **dict.fromkeys(kept + left, "old")})
    git(root, "add", "dist")
    watcher = watch(root)
    write(root, dict.fromkeys(kept + left, "new"))
    assert names(root, watcher.changed()) == set(kept)
    assert [name for name in kept + left if watcher.covers(str(root / name))] == kept
    git(root, "add", "-f", "build/deep"), git(root, "commit", "-m", "Ship the build"), watcher.changed()
    write(root, {"build/deep/app.js": "edited"})
    assert names(root, watcher.changed()) == {"build/deep/app.js"}


def test_a_move_of_head_or_the_index_is_told_once(watch, project):
    watcher = watch(project)
    for command in ("add", "-A"), ("commit", "-m", "All"), ("reset", "--soft", "HEAD~"), ("switch", "-c", "other"):
        git(project, *command)
        assert names(project, watcher.changed()) == {".git"}
        assert watcher.changed() == set()


@linux
def test_a_project_that_is_made_again_is_still_watched(watch, tmp_path):
    write(root := tmp_path / "work", {"a": "old"})
    watcher = watch(root)
    shutil.rmtree(root), root.mkdir(), watcher.changed()
    write(root, {"b": "new"})
    assert names(root, watcher.changed()) == {"b"}


@linux
def test_an_overflow_of_events_loses_nothing(watch, project, monkeypatch):
    from inotify_simple import Event, INotify, flags

    watcher = watch(project)
    write(project, {"new/note": "text"})
    monkeypatch.setattr(INotify, "read", lambda *_, **__: [Event(-1, flags.Q_OVERFLOW, 0, "")])
    assert "new/note" in names(project, watcher.changed())


@linux
def test_at_the_limit_on_watches_it_scans_and_says_why(watch, project, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    watcher = watch(project)
    monkeypatch.setattr("inotify_simple.INotify.add_watch", refuse)
    for text in "one", "two":
        write(project, {"new/note": text})
        assert "new/note" in names(project, watcher.changed())
    assert "max_user_watches" in watcher.trouble


@pytest.mark.parametrize(("mount", "scans"), [("{}", True), ("{}/data", True), ("{}-other", False)])
def test_a_network_disk_is_scanned(mount, scans, watch, project, monkeypatch):
    disks = [SimpleNamespace(mountpoint=mount.format(project), fstype="nfs4")]
    monkeypatch.setattr(psutil, "disk_partitions", lambda **_: disks)
    assert ("network disk (nfs4)" in watch(project).trouble) == scans


def test_what_the_limits_leave_out_is_named(watch, tmp_path, monkeypatch):
    monkeypatch.setattr(tree, "_MOST_WITHOUT_GIT", 10)
    write(root := tmp_path / "work", {"small/a": "", **{f"large/{n}": "" for n in range(20)}})
    watcher = watch(root)
    assert names(root, watcher.files()) == {"small/a"} and names(root, watcher.uncovered) == {"large"}
    assert not watcher.covers(str(root / "large/1"))


def test_a_scan_that_runs_out_of_time_says_so_and_reports_no_deletions(watch, project, monkeypatch):
    watcher = watch(project, lambda root: Source())
    monkeypatch.setattr(tree, "_WALK_SECONDS", -1)
    assert names(project, watcher.changed()) <= {".git"} and watcher.uncovered == [str(project)]


def test_the_least_recently_used_watcher_is_closed(watch, tmp_path, monkeypatch):
    monkeypatch.setattr(watchers, "_MOST_WATCHERS", 2)
    write(tmp_path, {f"{name}/file": "" for name in "abc"})
    first, second, _ = (watch(tmp_path / name) for name in "abc")
    assert first.files() == [] and second.changed() == set()
