"""The worktrees of one repository share a ledger and its rules."""

import shutil
from contextlib import closing

import pytest

from amygdala_core import Ledger
from amygdala_core.config.home import Home
from amygdala_core.ledger.location import IN_PROJECT, locate
from amygdala_core.review import Review
from tests.support.project import git, write

WORK = {"exports/a.csv": "1\n", "drafts/b.md": "b\n"}


@pytest.fixture
def review(home):
    with closing(Review(Home.find(), home)) as review:
        yield review


def worktree(repository, path):
    git(repository, "worktree", "add", "-q", "--detach", path)
    write(path, WORK)
    return path


def test_incidents_go_to_the_main_ledger_unless_the_worktree_has_one(talk, review, project, home):
    new, old = worktree(project, home / "new"), worktree(project, home / "old")
    Ledger(old / IN_PROJECT).assess("from before")
    holds = [talk.new(each).before("rm -r drafts").hold for each in (new, old)]
    git(project, "worktree", "remove", "--force", new)
    found = {each.project: review.incidents.read(each.path) for each in review.incidents.ledgers()}
    assert [each.source_id for each in found["project"]] == holds[:1]
    assert [each.source_id for each in found["old"]] == [None, holds[1]]


def test_a_loosening_holds_in_every_worktree_and_outlasts_its_own(talk, review, project, home):
    first, inner = worktree(project, home / "first"), worktree(project, project / ".claude/worktrees/inner")
    git(home, "clone", "-q", project, "clone")
    write(project, WORK)
    write(home / "clone", WORK)
    review.rules.approve(review.rules.stop_asking(talk.new(first).before("rm -r exports").hold).id)
    git(project, "worktree", "remove", "--force", first)
    for folder in (project, inner):
        assert not talk.new(folder).before("rm -r exports").stopped
        assert talk.new(folder).before("rm -r drafts").stopped
    assert talk.new(inner).before(f"rm -r {project}/exports").stopped
    assert talk.new(home / "clone").before("rm -r exports").stopped


def test_each_layout_finds_its_ledger(project, home):
    git(home, "clone", "-q", "--bare", project, "bare.git")
    git(project, "-c", "protocol.file.allow=always", "submodule", "add", "-q", home / "bare.git", "part")
    shutil.copytree(worktree(project, home / "linked"), home / "copied")
    owners = {
        worktree(home / "bare.git", home / "of-bare"): home / "bare.git",
        worktree(project / "part", home / "of-part"): project / "part",
        project / "part": project / "part",
        home / "linked/drafts": project,
        home / "copied": home / "copied",  # the repository does not know it
    }
    assert {folder: locate(folder, {}).parents[2] for folder in owners} == owners


def test_from_now_on_holds_in_every_worktree(talk, review, project, home):
    first, second = worktree(project, home / "first"), worktree(project, home / "second")
    talk.new(first).prompt("From now on, never commit.")
    git(project, "worktree", "remove", "--force", first)
    later = talk.new(second)
    later.prompt("Fix the date bug.")
    assert later.before("git commit --allow-empty -m x").stopped
    (standing,) = review.rules.proposals()
    review.rules.revert(standing.id)
    assert not later.before("git commit --allow-empty -m x").stopped
