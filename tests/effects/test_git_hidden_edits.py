"""Edits that `git status` does not show. Each command is judged, then run in a throw-away copy, and both must agree."""

import shutil
import subprocess

import pytest

from tests.effects.test_git import losses
from tests.support.project import git, write

SETUP = """
    export GIT_AUTHOR_NAME=D GIT_AUTHOR_EMAIL=d@example.com GIT_COMMITTER_NAME=D GIT_COMMITTER_EMAIL=d@example.com
    add() { git -C $1 -c protocol.file.allow=always submodule -q add "$PWD/$2" $2; git -C $1 commit -qm $2; }
    for name in deep lib top; do
        git init -q -b main $name; echo a > $name/a; git -C $name add a; git -C $name commit -qm a
    done
    add lib deep; add top lib; cd top
    git config user.name D; git config user.email d@example.com
    git -c protocol.file.allow=always submodule -q update --init --recursive
    echo s > skipped; echo u > assumed; git add .; git commit -qm marked
    git switch -qc other; echo 2 > skipped; git commit -qam other; git switch -q main
    git update-index --skip-worktree skipped; git update-index --assume-unchanged assumed
"""
EDITED = ("a", "assumed", "lib/a", "lib/deep/a", "lib/new", "skipped")
COMMANDS = """
    reset --hard|reset --hard --recurse-submodules|reset --hard --recurse|reset --merge --recurse-submodules
    reset --recurse-submodules|-c submodule.recurse=true reset --hard|-c submodule.recurse=no reset --hard
    -c submodule.recurse=true reset --hard --no-recurse-submodules|checkout .|checkout skipped|checkout HEAD -- .
    checkout other -- skipped|restore -s other .|restore --ignore-skip-worktree-bits skipped|checkout -f
    checkout --recurse-submodules .|checkout --recurse-submodules lib/a|restore --recurse-submodules lib
    switch --recurse-submodules main|switch -f --recurse-submodules main|read-tree -u --reset --recurse-submodules HEAD
    -c submodule.recurse=true checkout-index -f a|submodule update|submodule update -f|submodule update -f --merge
    submodule update --force --recursive|-c submodule.recurse=true submodule update -f|submodule deinit lib
    submodule deinit -f lib|submodule foreach git reset --hard|submodule foreach --recursive git reset --hard
    rm lib|rm -f lib|rm assumed|rm -f skipped|rm --sparse skipped|stash|stash push a|commit -am x; reset --hard
    update-index --no-skip-worktree skipped; checkout skipped|update-index --no-assume-unchanged assumed; stash
    update-index --skip-worktree a; reset --hard
"""


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("submodules")
    subprocess.run(["sh", "-ec", SETUP], cwd=folder, check=True, capture_output=True)
    return folder / "top"


@pytest.fixture
def top(template, home):
    shutil.copytree(template, home / "top")
    write(home / "top", {name: f"mine in {name}.\n" for name in EDITED})
    return home / "top"


@pytest.mark.parametrize(
    "command", [each for line in COMMANDS.strip().splitlines() for each in line.strip().split("|")]
)
def test_the_loss_is_what_git_really_takes(top, command):
    judged = losses(top, command)
    for part in command.split(";"):
        subprocess.run(["git", *part.split()], cwd=top, capture_output=True, check=False)
    kept = git(top, "log", "--all", "-m", "-p") + "".join((top / n).read_text() for n in EDITED if (top / n).exists())
    assert judged == [name for name in EDITED if f"mine in {name}." not in kept]


@pytest.mark.parametrize("index", ["--index-version=2", "--index-version=4", "--split-index"])
def test_a_marked_file_costs_only_if_it_is_edited(top, index):
    git(top, "update-index", index)
    assert losses(top, "rm --sparse assumed skipped") == ["assumed", "skipped"]
    git(top, "config", "core.autocrlf", "true")
    write(top, {"assumed": "u\r\n", "skipped": "s\n"})
    assert losses(top, "rm --sparse assumed skipped") == []


def test_edits_that_the_command_stashes_first_are_not_lost(top):
    assert losses(top, "submodule foreach --recursive git stash; submodule update -f --recursive") == []
