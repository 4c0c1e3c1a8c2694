"""The agent may clear up after itself, and cost follows the content."""

import time

import pytest

from tests.support.project import write


@pytest.fixture
def working(talk):
    time.sleep(0.02)  # file times are coarser than the gap that an in-process hook leaves
    talk.prompt("Fix the failing date parsing test.")
    return talk


@pytest.mark.parametrize(
    ("earlier", "command"),
    [
        (["mkdir out && echo 1 > out/a.json"], "rm -r out"),
        (["python3 -c \"import os; os.system('echo 1 > ' + 'made.txt')\""], "rm made.txt"),
        (["echo x >> README.md"], "git checkout -- README.md"),
        (["sed -i.bak s/more/less/ README.md"], "git restore README.md && rm README.md.bak"),
        (["cp data/app.db ~/before.db"], "rm data/app.db"),
        (["cp data/app.db ~/before.db"], "rm ~/before.db"),
        (["tar czf ~/notes.tgz notes"], "rm -r notes"),
        (["cp src/app.py app.bak", "echo x >> src/app.py"], "cp app.bak src/app.py"),
        (["cp src/app.py app.bak", "echo x >> src/app.py"], "rm app.bak"),
        (["mv README.md OLD.md"], "rm OLD.md"),
        (["git stash -q"], "git reset --hard"),
        (["echo x >> README.md", "git stash push -q README.md"], "git stash drop"),
        (["git switch -qc try", "echo 1 > t.py", "git add t.py && git commit -qm t t.py", "git switch -q main"],
         "git branch -D try"),
        (["git worktree add -q ../side -b side", "echo x >> ../side/README.md"], "git worktree remove -f ../side"),
    ],
)  # fmt: skip
def test_nothing_of_anyone_elses_is_lost(working, earlier, command):
    for step in earlier:
        assert working.run(step).silent
    assert working.before(command).silent


@pytest.mark.parametrize(
    ("earlier", "command"),
    [
        (["mv notes/ideas.md ideas.md"], "rm ideas.md"),
        (["mv notes build/notes"], "rm -rf build"),
        (["echo x >> notes/ideas.md"], "rm notes/ideas.md"),
        (["sed -i.bak s/idea/plan/ notes/ideas.md"], "rm notes/ideas.md notes/ideas.md.bak"),
        (["echo x >> src/app.py"], "git checkout -- src/app.py"),
        (["cp data/app.db ~/before.db", "rm data/app.db"], "rm ~/before.db"),
        (["cp data/app.db ~/before.db"], "rm data/app.db ~/before.db"),
        (["cp notes/ideas.md ~/ideas.md", "echo other > ~/ideas.md"], "rm notes/ideas.md"),
        (["git stash -q"], "git stash drop"),
        (["git stash -qu", "git stash pop -q"], "rm -r notes"),
        (["git switch -qc try", "git commit -qam t", "git switch -q main"], "git branch -D try"),
        (["echo x >> README.md", "git commit -qm t README.md"], "git branch -D feature/x"),
    ],
)
def test_the_only_version_keeps_its_cost(working, earlier, command):
    for step in earlier:
        assert working.run(step).silent
    assert working.before(command).stopped


def test_a_file_that_the_user_went_on_with_is_no_longer_the_agents(working, project):
    working.write("draft.md", "agent")
    working.edit("README.md", "Project", "Dates")
    time.sleep(0.02)
    write(project, {"draft.md": "user", "README.md": "user"})
    time.sleep(0.02)
    working.edit("README.md", "user", "user and agent")
    assert working.before("rm draft.md").stopped
    assert working.before("git checkout README.md").stopped


def test_nor_is_one_that_the_user_wrote_to_right_after_the_step(working, project):
    working.edit("README.md", "Project", "Dates")
    write(project, {"README.md": "user"})
    assert working.before("git checkout README.md").stopped


def test_another_conversations_work_is_not_its_own(working):
    working.write("draft.md", "first")
    time.sleep(0.02)
    assert working.new().before("rm draft.md").stopped
