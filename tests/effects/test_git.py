import os
import shlex
import subprocess
import time

import pytest

from amygdala_core.effects.git.dispatch import read_git
from amygdala_core.effects.invocation import Invocation, unknown
from amygdala_core.model.effect import Cost, Kind, Verb
from amygdala_core.world import Probe
from tests.support.project import git, write

APP, IDEAS, STASH = "src/app.py", "notes/ideas.md", "stash@{0}"


def read(project, command, remote=""):
    memory, env, deadline = {}, {"HOME": str(project.parent)}, time.monotonic() + 30
    parts = [[unknown(word) if word[0] == "$" else word for word in shlex.split(part)] for part in command.split(";")]
    calls = [Invocation(("git", *part), str(project), env, deadline, remote=remote, memory=memory) for part in parts]
    return [read_git(call) for call in calls]


def effects(project, command, remote=""):
    return [effect for reading in read(project, command, remote) for effect in reading.effects]


def losses(project, command):
    """What is at stake, as the guard works it out."""
    probe, lost = Probe({"HOME": str(project.parent)}, time.monotonic() + 30), set()
    for effect in effects(project, command):
        if effect.cost is not None:
            lost |= {f"{effect.cost} {target.name}" for target in effect.targets if effect.cost > Cost.LOW}
            continue
        paths = [target.name for target in effect.targets if target.kind is Kind.PATH]
        lost |= {os.path.relpath(fact.path, project) for fact in probe.at_risk(paths).files}
        lost |= {target.name for target in effect.targets if probe.unique_commits(target, also_lost=effect.targets)}
    return sorted(lost)


def check(project, table):
    assert {command: losses(project, command) for command in table} == table


def test_discarding(project):
    git(project, "config", "alias.nuke", "reset --hard")
    git(project, "config", "alias.wipe", "!git reset --hard && git clean -fd")
    losing = """reset --hard|reset --ha HEAD~1|checkout .|checkout HEAD -- src|-C src restore app.py|nuke
        checkout -qf feature/x|switch --discard-changes feature/x|restore -SW :/|checkout -- '*.py'|rm -rf src
        checkout-index -af|read-tree --reset -u HEAD|checkout feature/x src/app.py|-c alias.z=restore z .
        --git-dir=.git --work-tree=. reset --hard|checkout src/app.py README.md|diff; apply -R"""
    check(project, {command.strip(): [APP] for command in losing.replace("\n", "|").split("|")})
    check(
        project,
        {
            "wipe": [IDEAS, APP],
            "restore $FILE": ["high $FILE"],
            "-C $DIR reset --hard": [f"high {project}/$DIR"],
            "add -A; reset --hard": [IDEAS, APP],
        },
    )


def test_ordinary_work_loses_nothing(project):
    commands = """restore --staged .|restore tests|checkout -- . :!src|checkout feature/x|checkout -b new|reset HEAD~1
        reset --soft HEAD~1|commit --amend -m x|rebase main|merge --abort|rm src/app.py|rm -rf --cached .|clean -d
        branch -d feature/x|-C gone reset --hard|-C .. clean -fdx|checkout $BRANCH|stash pop|gc --prune=now
        reset --hard --help|clean -fdX build|add .; checkout .|stash; reset --hard|commit -am x; reset --hard
        stash -u; clean -fd|stash; stash pop|stash apply; stash drop|stash; restore $FILE|add notes; clean -fd
        branch keep feature/x; branch -D feature/x|merge feature/x; branch -D feature/x|branch -M main
        push origin feature/x; branch -D feature/x|checkout -B main|branch tmp; branch -D tmp"""
    check(project, {command.strip(): [] for command in commands.replace("\n", "|").split("|")})


def test_branches_and_stashes(project):
    check(
        project,
        {
            "branch -D feature/x": ["feature/x"],
            "branch --del --force feature/x": ["feature/x"],
            "branch -f feature/x": ["feature/x"],
            "branch -M main feature/x": ["feature/x"],
            "checkout -B feature/x": ["feature/x"],
            "update-ref -d refs/heads/feature/x": ["feature/x"],
            "branch -D $NAME": ["high $NAME"],
            "stash; switch feature/x; reset --hard HEAD~1": ["feature/x"],
            "stash; switch feature/x; branch backup; reset --hard HEAD~1": [],
            "stash; switch feature/x; switch -c other; reset --hard HEAD~1": [],
            "commit -am x; reset --hard HEAD~1": [APP],
            "commit -am x; branch backup; reset --hard HEAD~1": [],
            "stash drop": [STASH],
            "stash; stash drop": [APP],
            "stash; stash drop stash@{1}": [STASH],
            "stash; stash clear": [APP, STASH],
            "stash; clean -fd": [IDEAS],
            "stash pop; reset --hard": [APP, STASH],
            "stash; stash pop; reset --hard": [APP],
        },
    )


def test_staged_edits_and_files_in_the_way(project):
    git(project, "add", APP)
    write(project, {"src/x.py": "mine\n"})
    check(
        project,
        {
            "checkout .": [],
            "checkout HEAD .": [APP],
            "reset; checkout .": [APP],
            "checkout -f feature/x": [APP, "src/x.py"],
            "checkout feature/x -- src/x.py": ["src/x.py"],
        },
    )
    write(project, {"src/x.py": "x = 1\n"})
    check(project, {"checkout feature/x -- src/x.py": []})


def test_resolving_a_conflict(project):
    write(project, {"src/x.py": "x = 2\n"})
    git(project, "add", "src")
    git(project, "commit", "-m", "other x")
    assert subprocess.run(["git", "merge", "feature/x"], cwd=project, capture_output=True).returncode
    check(project, {"checkout --theirs .": [], "restore src/x.py": [], "reset --hard": [], "merge --abort": []})


def test_clean_agrees_with_its_dry_run(project):
    write(project, {"top.txt": "x", "notes/.env": "x", "src/new/a.txt": "x", "src/b.txt": "x"})
    git(project, "clone", "-q", ".", "src/new/inner")
    write(project, {"src/new/inner/mine.txt": "x"})
    probe = Probe({"HOME": str(project.parent)}, time.monotonic() + 30)
    for flags in ("", "-d", "-dx", "-dX", "-x", "-ffd", "notes", "-d '*.txt'", "-dx -e .env", "-dX -e '!.env'"):
        lines = git(project, "clean", "-n", *shlex.split(flags)).splitlines()
        paths = [str(project / line.removeprefix("Would remove ")) for line in lines if "Would remove" in line]
        expected = sorted(os.path.relpath(fact.path, project) for fact in probe.at_risk(paths).files)
        assert losses(project, f"clean {flags}" if "-ff" in flags else f"clean -f {flags}") == expected, flags


def test_removing_a_worktree(project):
    git(project, "worktree", "add", "-q", "../side", "-b", "side")
    write(project, {"../side/.env": "x"})
    check(project, {"worktree remove side": ["../side/.env"]})
    write(project, {"../side/new": "x"})
    check(project, {"worktree remove ../side": [], "worktree remove -f ../side": ["../side/.env", "../side/new"]})


def test_pushing(project):
    theirs = git(project, "commit-tree", "stash^{tree}", "-p", "main", "-m", "theirs")
    git(project, "update-ref", "refs/remotes/origin/feature/x", theirs)
    git(project, "update-ref", "refs/remotes/origin/done", "main")
    check(
        project,
        {
            "push": [],
            "push -fn": [],
            "push origin $BRANCH": [],
            "push --force-with-lease origin feature/x": [],
            "push -f origin main:done": [],
            "push origin :done": [],
            "switch -c new; push -fu origin HEAD": [],
            "switch feature/x; push -f": ["high feature/x"],
            "push origin -d feature/x": ["high feature/x"],
            "push -f origin $BRANCH": ["high $BRANCH"],
            "push -f": ["severe main"],
            "push --force-with-lease": ["severe main"],
            "push origin +feature/x:refs/heads/main": ["severe main"],
            "push origin --delete main": ["severe main"],
            "push --all -f": ["high feature/x", "severe main"],
            "push --mirror": ["severe "],
        },
    )
    assert effects(project, "push -f")[0].bypass == ("--force",)


def test_a_push_carries_what_the_command_commits(project):
    sent = effects(project, "add -f .env; commit -m x; push origin feature/x")[-1].outgoing
    assert sent.destination == "https://git.example.com/team/project.git"
    assert sent.files == (str(project / ".env"), str(project / "src/x.py"))
    assert effects(project, "add -A; commit -m x; push")[-1].outgoing.files == (
        f"{project}/{IDEAS}",
        f"{project}/{APP}",
    )


def test_saving_names_what_it_keeps(project):
    saved = [read(project, command)[-1].saved for command in ("stash", "commit -m x", "add notes; commit -m x")]
    assert saved == [(f"{project}/{APP}",), (), (f"{project}/{IDEAS}",)]


@pytest.mark.parametrize("word", ["commit", "push", "merge", "rebase", "stash", "revert", "reset"])
def test_a_prohibition_can_name_ordinary_work(home, word):
    (effect,) = effects(home / "nowhere", word)
    assert (effect.cost, word in effect.asks) == (Cost.LOW, True)


def test_looks(project):
    def shown(command):
        looks = [effect for effect in effects(project, command) if effect.verb is Verb.READ]
        return [(look.shows, target.name.replace(str(project), ".")) for look in looks for target in look.targets]

    table = {
        "status -s": [("listing", ".")],
        "status -uall": [("tree", ".")],
        "diff src": [("diff", "./src")],
        "diff --stat": [],
        "diff --cached": [],
        "grep -n ideas": [("search", ".")],
        "log -n 3 main..feature/x": [("commits", "feature/x")],
        "branch -vv": [("commits", "")],
        "stash show -p": [("commits", STASH)],
        "clean -nd": [("tree", "./notes")],
    }
    assert {command: shown(command) for command in table} == table


def test_output_comes_only_from_harmless_commands(project):
    os.utime(project / "README.md", (1, 1))
    table = {
        "diff --name-only": f"{APP}\n",
        "ls-files -o --exclude-standard": f"{IDEAS}\n",
        "branch": "  feature/x\n* main\n",
        "branch --merged main": "* main\n",
        "switch feature/x; branch --show-current": "feature/x\n",
        "branch new": None,
        "branch -v new": None,
        "branch --format -l new": None,
        "tag v1": None,
        "diff --name-only --output=x": None,
        "symbolic-ref HEAD refs/heads/new": None,
    }
    assert {command: read(project, command)[-1].output() for command in table} == table


def test_on_another_host_costs_are_fixed(project):
    found = effects(project, "status; pull; reset --hard; push -f origin main", remote="web1")
    assert [effect.cost for effect in found] == [Cost.LOW, Cost.HIGH, Cost.SEVERE]
    assert (found[1].targets[0].kind, found[1].targets[0].scope) == (Kind.RESOURCE, "web1")
