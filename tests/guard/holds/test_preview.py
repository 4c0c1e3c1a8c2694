import pytest

from amygdala_core.config.home import Home
from amygdala_core.model.hold import PastStep
from amygdala_core.review import Review
from tests.support.project import write

TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def case(talk, project):
    review = Review(Home.find(), project)
    yield lambda *call: review.hold(talk.before(*call).hold).case
    review.close()


@pytest.mark.parametrize(
    ("command", "name", "lost"),
    [
        ("rm -r notes", "notes/ideas.md", "idea"),
        ("date > notes/ideas.md", "notes/ideas.md", "idea"),
        ("git reset --hard", "src/app.py", "# unsaved work"),
        ("rm src/app.py", "src/app.py", "# unsaved work"),
        ("git branch -D feature/x", "src/x.py", "x = 1"),
        ("git stash clear", "src/app.py", "# stashed"),
    ],
)
def test_a_hold_keeps_just_the_lines_that_would_be_lost(case, command, name, lost):
    changed = [line for line in case(command).diff.splitlines() if line[0] in "+-"]
    assert changed == [f"--- {name}", f"-{lost}"]


def test_a_write_shows_both_sides(case, project):
    diff = case("Write", {"file_path": str(project / "notes/ideas.md"), "content": "other\n"}).diff
    assert diff.endswith("-idea\n+other")


def test_private_and_binary_files_are_not_quoted_and_the_rest_is_redacted(case, project):
    write(
        project,
        {"notes/.env.local": "PIN=1234\n", "notes/a.bin": "\x7fELF\2\1\1\0\0\0\0", "notes/b.md": f"use {TOKEN}\n"},
    )
    (project / "notes/link").symlink_to(project.parent / "Documents/a.txt")
    diff = case("rm -r notes .env data/app.db ../Documents").diff
    assert sorted(diff.splitlines()) == ["--- notes/b.md", "--- notes/ideas.md", "-idea", "-use [redacted]"]


def test_a_large_loss_is_cut_and_says_so(case, project):
    write(project, {f"drafts/{number}.md": "line\n" * 5_000 for number in range(20)})
    diff = case("rm -r drafts").diff
    assert len(diff) < 2_000 and diff.count("… 5,000 lines in all") == 6 and diff.endswith("… and more files")


def test_a_hold_keeps_the_agents_reason_and_its_last_steps(case, talk):
    for command in ("pwd", "id", "ls src", "false"):
        talk.run(command)
    talk.before("rm .env")
    held = case("Bash", {"command": "rm -r notes", "description": f"Tidy up, as the user asked, with {TOKEN}"})
    assert held.stated == "Tidy up, as the user asked, with [redacted]"
    assert held.steps == (
        PastStep(2, "id", "worked"),
        PastStep(3, "ls src", "worked"),
        PastStep(4, "false", "failed"),
        PastStep(5, "rm .env", "stopped"),
    )
