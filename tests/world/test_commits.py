import time

import pytest

from amygdala_core.model.effect import Kind, Target
from amygdala_core.world import Probe
from tests.support.project import git, write


def lost(project, name, ref="", also=()):
    def target(name, ref=""):
        return Target(Kind.STASH if name.startswith("stash") else Kind.BRANCH, name, str(project), ref)

    probe = Probe({}, time.monotonic() + 30)
    return [commit.subject for commit in probe.unique_commits(target(name, ref), also_lost=[*map(target, also)])]


def commit(project, subject, files):
    write(project, files)
    git(project, "add", *files)
    git(project, "commit", "-m", subject)


def test_another_ref_keeps_a_branch_unless_it_goes_too(project):
    assert lost(project, "feature/x") == ["x"]
    assert lost(project, "main", "HEAD~1") == lost(project, "missing") == []
    git(project, "branch", "twin", "feature/x")
    assert lost(project, "feature/x") == []
    assert lost(project, "feature/x", also=["twin"]) == ["x"]


@pytest.mark.parametrize(
    ("landing", "left"),
    [(["merge", "--squash", "side"], []), (["cherry-pick", "-n", "side~1"], ["second step"])],
)
def test_squashed_and_picked_commits_are_kept(project, landing, left):
    middle = "".join(f"{number}\n" for number in range(20))
    commit(project, "base", {"f": middle})
    git(project, "switch", "-c", "side")
    commit(project, "first step", {"f": middle + "a\n"})
    commit(project, "second step", {"f": middle + "b\n"})
    git(project, "switch", "main")
    commit(project, "meanwhile", {"f": "top\n" + middle})
    assert lost(project, "side") == ["second step", "first step"]
    git(project, *landing)
    git(project, "commit", "-m", "landed")
    commit(project, "later", {"f": "rewritten\n"})
    assert lost(project, "side") == left


def test_a_stash_is_kept_by_the_worktree_or_a_commit(project):
    assert len(lost(project, "stash@{0}")) == 1
    write(project, {"src/app.py": git(project, "show", "stash:src/app.py") + "\n# and more\n"})
    assert lost(project, "stash@{0}") == []
    commit(project, "applied", {"src/app.py": git(project, "show", "stash:src/app.py") + "\n"})
    commit(project, "later", {"src/app.py": "rewritten\n"})
    assert lost(project, "stash@{0}") == []


def test_untracked_files_in_a_stash_count(project):
    git(project, "stash", "push", "-u", "-m", "ideas", "notes")
    assert lost(project, "stash@{0}") == ["On main: ideas"]
    write(project, {"notes/ideas.md": "idea\n"})
    assert lost(project, "stash@{0}") == []
