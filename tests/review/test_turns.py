"""Turns are shown and taken back. The agent's steps are programs that the guard cannot see into."""

import json
import os
import random
import subprocess
import time
from contextlib import closing, contextmanager

import pytest

from amygdala_core.config.home import Home
from amygdala_core.ledger import Ledger, Status, locate
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.review import Review
from amygdala_core.review.turns.merging import merge
from amygdala_core.world.git_process import Git
from amygdala_tui.cli import main
from tests.support.project import git, opaque, write

TEXT = "".join(f"line {number}\n" for number in range(30))


@pytest.fixture
def review(project):
    with closing(Review(Home.find(), project, reviewer="ada")) as opened:
        yield opened


@pytest.fixture
def cli(project, monkeypatch, capsys):
    def run(*arguments, status=0):
        assert main(arguments) == status
        printed = capsys.readouterr()
        return printed.out + printed.err

    monkeypatch.chdir(project)
    return run


@contextmanager
def step(talk):
    assert not talk.before("frobnicate").stopped
    yield
    talk.after()


def swap(path, old, new):
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode(), 1))


def tree(folder):
    found = (path for path in folder.rglob("*") if path.is_symlink() or path.is_file())
    return {
        str(path.relative_to(folder)): os.readlink(path) if path.is_symlink() else (path.read_bytes(), path.stat()[0])
        for path in found
    }


class World:
    """Random operations in `real`. Those of the person also go to `alone`, where no agent has been.

    The two edit neighbouring lines. Any other operation makes the file its author's for the rest of the turn.
    """

    def __init__(self, real, alone, seed):
        self.real, self.alone, self.dice = real, alone, random.Random(seed)
        self.owners, self.count = {}, 0

    def act(self, who):
        dice, self.count = self.dice, self.count + 1
        there = sorted(name for name in tree(self.real) if self.owners.get(name) in (None, who, "both"))
        name, new = dice.choice(there), f"{dice.choice(['', 'a/', 'b c/é/'])}new-{self.count}.txt"
        kind = dice.choice(["edit"] * 5 + ["add", "link", "delete", "move", "replace", "chmod"])
        if (self.real / name).is_symlink() and kind in ("edit", "replace", "chmod"):
            kind = "delete"
        if kind == "edit" or self.owners.get(name) == "both":
            kind = "edit"
            self.owners.setdefault(name, "both")
        else:
            self.owners |= {name: who, new: who}
        line, data = f"line {dice.choice([10, 12, 20]) + (who == 'person')}", dice.randbytes(dice.choice([0, 40]))
        for folder in [self.real, self.alone] if who == "person" else [self.real]:
            old, fresh = folder / name, folder / new
            fresh.parent.mkdir(parents=True, exist_ok=True)
            match kind:
                case "edit":
                    swap(old, line, f"{line} {who} {self.count}")
                case "add":
                    fresh.write_text(TEXT)
                case "link":
                    fresh.symlink_to(f"nowhere-{self.count}")
                case "delete":
                    old.unlink()
                case "move":
                    old.rename(fresh)
                case "replace":
                    old.write_bytes(data)
                case "chmod":
                    old.chmod(old.stat().st_mode ^ 0o100)


@pytest.mark.parametrize("seed", range(6))
def test_taking_a_turn_back_leaves_exactly_the_persons_files(talk, review, project, home, seed):
    world = World(project / "work", home / "alone", seed)
    for folder in (world.real, world.alone):
        write(folder, {f"{sort}/{n}.txt": TEXT for sort in ("tracked", "untracked") for n in range(3)})
        write(folder, {".env": TEXT, "tracked/dos.txt": TEXT.replace("\n", "\r\n").rstrip()})
    git(project, "add", "work/tracked")
    git(project, "commit", "-qm", "work")
    talk.prompt("Get on with it.")
    for _ in range(6):
        for _ in range(world.dice.randrange(3)):
            world.act("person")
        with step(talk):
            for _ in range(world.dice.randint(1, 3)):
                world.act("agent")
    world.act("person")
    together = tree(world.real)
    plan = review.turns.plan()
    assert tree(world.real) == together
    review.turns.undo(plan)
    assert tree(world.real) == tree(world.alone)
    review.undo()
    assert tree(world.real) == together


def test_a_turn_through_the_hook_and_the_commands(agent, project, cli):
    agent.prompt("Say what this is.")
    agent.edit("README.md", "Project", "Parser")
    agent.prompt("Add a module, and commit it.")
    agent.write("lib/deep/new.py", "x = 1")
    agent.run("git add lib && git commit -qm 'Add [b]a module'")
    write(project, {"mine.txt": "mine\n"})
    head, shown = git(project, "rev-parse", "HEAD"), cli("diff")
    assert "2 files, +2 -1" in shown and "+# Parser" in shown and "mine" not in shown
    subprocess.run(["git", "apply", "--reverse", "--check"], input=shown, text=True, check=True)
    one = json.loads(cli("diff", "--turn", "1", agent.id[:9], "--json"))
    assert (one["prompt"], [each["name"] for each in one["files"]]) == ("Say what this is.", ["README.md"])
    shown = cli("undo", "--turn", "--dry-run")
    assert "remove   lib/deep/new.py" in shown and "Add [b]a module" in shown and (project / "lib").exists()
    assert json.loads(cli("undo", "--turn", "--json"))["commits"] == [{"id": head, "subject": "Add [b]a module"}]
    assert not (project / "lib").exists() and git(project, "rev-parse", "HEAD") == head
    assert "nothing to take back in turn 2" in cli("undo", "--turn", status=1)
    assert "revert   README.md" in cli("undo", "--turn=1")
    assert git(project, "status", "--short", "README.md") == ""
    assert "no turn 7" in cli("undo", "--turn", "7", status=1)
    assert "a turn's number" in cli("undo", "--turn", "copy-1", status=1)
    assert "go with --turn" in cli("undo", "--dry-run", status=1)
    assert "not in the journal" in cli("diff", "99", status=1)


def test_where_both_changed_the_same_lines_the_earlier_version_goes_beside(talk, project, cli):
    write(project, {"plan.md": TEXT})
    talk.prompt("Get on with it.")
    with step(talk):
        swap(project / "plan.md", "line 3", "the agent's")
        write(project, {"new.md": "the agent's\n"})
    for name in ("plan.md", "new.md"):
        swap(project / name, "the agent's", "mine")
    mine = tree(project / "src"), (project / "plan.md").read_text()
    shown = cli("undo", "--turn")
    assert "only part of" in shown and "as plan.restored.md" in shown and "leave    new.md" in shown
    cli("undo", "--turn")
    assert [path.read_text() for path in project.glob("*.restored*")] == [TEXT]
    assert mine == (tree(project / "src"), (project / "plan.md").read_text()) and (project / "new.md").exists()
    cli("undo")
    assert not list(project.glob("*.restored*"))


@pytest.mark.parametrize(
    ("before", "agents", "mine", "merged"),
    [
        ("a\nb\n", "A\nb\n", "A\nB\n", "a\nB\n"),
        ("a\n", "a\nx\n", "a\nx\nmine\n", "a\nmine\n"),
        ("a\nb\nc", "a\nc", "a\nC", "a\nb\nC"),
        ("a\nb\nc\n", "a\nc\n", "a\nmine\nc\n", None),  # which comes first?
        ("a\n", "a\nx\ny\n", "a\nx\nmine\ny\n", None),
        ("a", "A\n", "A\nmine\n", None),  # two lines would be joined
    ],
)
def test_changes_to_neighbouring_lines_merge_where_their_order_is_clear(before, agents, mine, merged):
    git = Git(os.environ, time.monotonic() + 60)
    assert merge(mine.encode(), agents.encode(), before.encode(), git) == (merged and merged.encode())


def test_a_moved_file_that_was_too_large_to_keep_is_not_removed(talk, project, cli):
    write(Home.find().config, {"config.toml": "[copies]\nstep_mb = 1\n"})
    write(project, {"survey.csv": "1,2\n" * 500_000})
    talk.prompt("Get on with it.")
    with step(talk):
        (project / "survey.csv").rename(project / "data/survey.csv")
        write(project, {"new.md": "one\n"})
    assert "all that is left of survey.csv" in cli("undo", "--turn", status=1)
    assert (project / "data/survey.csv").exists() and not (project / "new.md").exists()


@pytest.mark.parametrize("arguments", [("undo",), ("undo", "--turn")])
def test_a_loss_that_is_back_is_settled(arguments, talk, project, cli):
    talk.prompt("Get on with it.")
    assert "copy-1" in talk.run(opaque(project, "rm notes/ideas.md")).note
    cli(*arguments)
    (incident,) = Ledger(locate(str(project), {})).list(limit=0)
    assert incident.status is Status.RESOLVED
    assert "already undone" in cli("undo", "copy-1", status=1)


@pytest.mark.parametrize(
    ("arguments", "refused"),
    [
        ("--turn", True),
        ("--turn=1 --conversation 2", True),
        ("--turn --conversation 1 --conversation=2", True),
        ("--turn --conversation 1", False),
        ("--turn --dry-run --conversation 2", False),
        ("copy-1", False),
    ],
)
def test_an_agent_takes_back_only_its_own_turns(arguments, refused, talk):
    talk.prompt("Get on with it.")
    assert talk.before(f"amygdala undo {arguments}").stopped == refused


def test_what_the_person_does_while_the_agent_sleeps_is_not_blamed_on_it(talk, project, cli):
    talk.prompt("Wait for the build.")
    talk.before("sleep 60 && git status --short")
    (project / "notes/ideas.md").rename(project / "mine.md").write_text("mine\n")
    assert not talk.after().note
    cli("undo", "--turn")
    assert (project / "mine.md").exists()


def test_work_from_an_older_stash_stays(talk, project, cli):
    git(project, "stash", "-u")
    talk.prompt("Bring my stash back.")
    talk.run("git stash pop")
    mine = tree(project / "src"), tree(project / "notes")
    assert "older stash" in cli("undo", "--turn")
    talk.prompt("Get on with it.")
    talk.run("git stash -u")
    talk.run("git stash pop")
    talk.edit("src/app.py", "parse_date", "parse")
    cli("undo", "--turn")
    assert (tree(project / "src"), tree(project / "notes")) == mine


def test_the_diff_leaves_out_what_the_person_did_between_steps(talk, review, project):
    write(project, {"plan.md": TEXT})
    talk.prompt("Get on with it.")
    for line in (1, 20):
        with step(talk):
            swap(project / "plan.md", f"line {line}", "agent")
        swap(project / "plan.md", f"line {line + 8}", "mine")
    (file,) = review.turns.diff().files
    assert (file.added, file.removed) == (2, 2) and "mine" not in file.patch


def test_a_file_that_one_step_moved_and_wrote_to_goes_back(talk, review, project):
    talk.prompt("Get on with it.")
    time.sleep(0.1)  # so that the file is clearly older than the step
    with step(talk):
        (project / "notes/ideas.md").rename(project / "ideas.md").write_text("idea\nmore\n")
    review.turns.undo(review.turns.plan())
    assert (project / "notes/ideas.md").read_text() == "idea\n" and not (project / "ideas.md").exists()


@pytest.mark.parametrize("instead", ["file", "link"])
def test_a_folder_comes_back_where_something_else_was_put(talk, review, project, home, instead):
    write(home, {"elsewhere/ideas.md": "not this\n"})
    (project / "empty").mkdir()
    talk.prompt("Get on with it.")
    with step(talk):
        (project / "notes/ideas.md").unlink()
        (project / "notes").rmdir()
        (project / "notes").symlink_to(home / "elsewhere") if instead == "link" else write(project, {"notes": "x"})
    review.turns.undo(review.turns.plan())
    assert (project / "notes/ideas.md").read_text() == "idea\n"
    assert (home / "elsewhere/ideas.md").read_text() == "not this\n"


def test_a_plan_is_refused_once_the_files_have_changed(talk, review, project):
    talk.prompt("Get on with it.")
    talk.write("new.md", "one\n")
    plan = review.turns.plan()
    write(project, {"new.md": "mine\n"})
    with pytest.raises(AmygdalaError, match="have changed since"):
        review.turns.undo(plan)
    assert (project / "new.md").read_text() == "mine\n"


def test_content_that_has_expired_is_named_and_the_rest_is_taken_back(talk, project, cli):
    talk.prompt("Get on with it.")
    with step(talk):
        write(project, {"notes/ideas.md": "other\n", "new.md": "one\n"})
    for path in Home.find().contents.iterdir():
        if path.read_bytes() == b"idea\n":
            path.unlink()
    assert "notes/ideas.md was not taken back" in cli("undo", "--turn", status=1)
    assert (project / "notes/ideas.md").read_text() == "other\n" and not (project / "new.md").exists()
