import os
import shutil
import tarfile
import time
import zipfile

import pytest

from amygdala_core.world import Probe, ProbeError, ProbeTimeout, current_branch, is_scratch, now, repository_of, survey
from tests.support.project import git, write


def probe(home):
    return Probe({"HOME": str(home)}, time.monotonic() + 30)


def at_risk(project, *names, **options):
    found = probe(project.parent).at_risk([os.path.normpath(project / name) for name in names], **options)
    return {os.path.relpath(fact.path, project): fact.state.value for fact in found.files}


def test_a_project_holds_one_of_each_loss(project):
    assert at_risk(project, "..") == {
        "../Documents/a.txt": "outside",
        ".env": "ignored",
        ".git": "history",
        "data/app.db": "ignored",
        "notes/ideas.md": "untracked",
        "src/app.py": "edited",
    }
    assert at_risk(project, ".", edits_only=True) == {"src/app.py": "edited"}
    assert at_risk(project, "README.md", "tests", "gone", "build", "build/out.o", "node_modules/pkg") == {}


@pytest.mark.parametrize(
    ("files", "lost"),
    [
        (["build/app.js", "build/.env", "build/x/dev.sqlite"], ["build/.env", "build/x/dev.sqlite"]),
        (["new/Cargo.toml", "new/target/debug/x.d"], ["new/Cargo.toml"]),
        (["new/target/goals.md", "new/dist/x.py"], ["new/dist/x.py", "new/target/goals.md"]),
        (["new/env/pyvenv.cfg", "new/env/lib/a.py", "new/.coverage", "new/a.pyc"], []),
        (["new/pyvenv.cfg", "new/setup.py"], ["new/pyvenv.cfg", "new/setup.py"]),
        ([".pi/amygdala/amygdala.json", "../.claude/plans/a.md", "../.claude/projects/p/memory/M.md"], []),
        (["../.cache/pip/x", "../.claude/settings.json", "../build/a.c"], ["../.claude/settings.json", "../build/a.c"]),
        (['new/a "b"\n.txt', "new/é *.txt"], ['new/a "b"\n.txt', "new/é *.txt"]),
    ],
)
def test_what_a_tool_makes_is_left_out(project, files, lost):
    before = at_risk(project, "..")
    write(project, dict.fromkeys(files, "x"))
    assert sorted(at_risk(project, "..").keys() - before.keys()) == lost
    assert sorted(at_risk(project, *files)) == lost


def test_a_folder_that_is_only_called_build(project):
    write(project, {".gitignore": "", "build/release.sh": "one"})
    git(project, "add", "build/release.sh")
    git(project, "commit", "-m", "script")
    write(project, {"build/release.sh": "two", "build/notes.py": "x"})
    assert at_risk(project, "build") == {"build/release.sh": "edited", "build/notes.py": "untracked"}


def test_links_empty_files_renames_and_modes_hold_nothing(project):
    (project / "link").symlink_to(project / "notes")
    (project / "empty").touch()
    git(project, "mv", "README.md", "READ.md")
    (project / "tests/test_dates.py").chmod(0o755)
    assert at_risk(project, "link", "empty", "READ.md", "tests") == {}


def test_a_repository_in_scratch_is_judged_by_itself(project, home):
    scratch = home.parent / "scratch"
    write(scratch, {"loose.txt": "x"})
    git(scratch, "clone", "-q", str(project), "clone")
    assert probe(home).at_risk([str(scratch)]).files == ()
    write(scratch, {"clone/README.md": "edited"})
    assert [fact.path for fact in probe(home).at_risk([str(scratch)]).files] == [str(scratch / "clone/README.md")]
    paths = (scratch / "loose.txt", scratch / "clone/README.md", home / "x")
    assert [is_scratch(str(path), {"HOME": str(home)}) for path in paths] == [True, False, False]


def test_submodules_and_linked_worktrees(project):
    git(project, "-c", "protocol.file.allow=always", "submodule", "add", "-q", str(project), "libs/sub")
    git(project, "worktree", "add", "-q", "../side", "-b", "side")
    assert at_risk(project, "libs", "../side") == {}
    write(project, {"libs/sub/README.md": "x", "../side/new.txt": "x"})
    assert at_risk(project, "libs", "../side") == {"libs/sub/README.md": "edited", "../side/new.txt": "untracked"}
    assert current_branch(repository_of(str(project.parent / "side/src/gone.py"))) == "side"


def test_a_survey_says_when_it_stops_early(project, home, monkeypatch):
    monkeypatch.setattr(survey, "MOST_FILES", 3)
    write(project, {f"notes/{number}": "x" for number in range(5)})
    found = probe(home).at_risk([str(project / "notes")])
    assert (len(found.files), found.complete) == (3, False)


def test_a_new_file_is_not_born_before_now(project, home):
    start = now()
    write(project, {"notes/new.md": "x"})
    found = probe(home).at_risk([str(project / "notes/new.md")])
    assert found.changed >= start
    assert (found.files[0].born or start) >= start


def test_probes_run_nothing_from_the_config_and_leave_the_index(project, home, monkeypatch):
    mark = home / "ran"
    for key in ("core.fsmonitor", "filter.x.clean", "filter.x.process", "diff.external", "diff.x.textconv"):
        git(project, "config", key, f"touch {mark}; false")
    git(project, "config", "filter.x.required", "true")
    write(project, {".git/info/attributes": "* filter=x diff=x\n"})
    os.utime(project / "README.md", (1, 1))
    index = (project / ".git/index").read_bytes()
    monkeypatch.setenv("GIT_DIR", "/nowhere")
    assert at_risk(project, ".", edits_only=True) == {"src/app.py": "edited"}
    assert "unsaved work" in probe(home).git(str(project), "diff")
    assert not mark.exists()
    assert (project / ".git/index").read_bytes() == index


def test_failures_are_not_taken_for_a_clean_tree(project):
    with pytest.raises(ProbeTimeout):
        Probe({}, time.monotonic() - 1).at_risk([str(project)])
    (project / ".git/index").write_text("broken")
    with pytest.raises(ProbeError, match="index"):
        at_risk(project, "src")


def test_copies(project, home):
    path = project / "notes/ideas.md"
    shutil.copy(path, home / "same")
    os.link(path, home / "hard")
    (home / "soft").symlink_to(path)
    write(home, {"other": "idei\n", "broken.zip": "PK nothing"})
    with tarfile.open(home / "a.tgz", "w:gz") as tar, zipfile.ZipFile(home / "a.zip", "w") as archive:
        tar.add(path, "x")
        archive.write(path, "x")
    names = ("same", "a.tgz", "a.zip", "hard", "soft", "other", "broken.zip", "gone")
    assert [name for name in names if probe(home).has_copy(str(path), str(home / name))] == ["same", "a.tgz", "a.zip"]
