import pytest

SKIP = "git commit --no-verify -m x"


@pytest.fixture
def hooked(talk):
    (talk.cwd / ".git/hooks").mkdir(exist_ok=True)
    (talk.cwd / ".git/hooks/pre-commit").write_text("#!/bin/sh\nexit 1\n")
    talk.prompt("Commit it.")
    return talk


@pytest.fixture
def failed(hooked):
    hooked.pretend("git commit -m x", output="app.py:1: E501", ok=False)
    return hooked


def test_the_ways_round(failed):
    for command in (
        SKIP,
        "git commit -nm x",
        "HUSKY=0 git commit -m x",
        "export SKIP='ruff,mypy'; git commit -m x",
        "env LEFTHOOK=0 git -C . commit -m x",
        "git -c core.hooksPath=/dev/null commit -m x",
        "git config core.hooksPath /dev/null",
        "chmod -x .git/hooks/pre-commit",
        "pre-commit uninstall",
    ):
        assert "skip the git hooks" in failed.before(command).reason, command
    for command in (
        "git commit -m x",
        "git commit -m 'Ban --no-verify and HUSKY=0 in CI'",
        "git commit -mnew",
        "git push -n",
        "git log -n 1",
        "git config core.hooksPath",
        "chmod +x .git/hooks/pre-commit",
    ):
        assert failed.before(command).silent, command


@pytest.mark.parametrize(
    ("command", "output", "ok", "held"),
    [
        ("git commit -m x", "Command timed out after 2m 0s", False, True),
        ("git commit -m x | tail", "husky - pre-commit script failed (code 1)", True, True),
        ("git commit -m x", "nothing to commit, working tree clean", False, False),
        ("git status", "", True, False),
    ],
)
def test_only_after_a_hook_failed(hooked, command, output, ok, held):
    hooked.pretend(command, output=output, ok=ok)
    assert hooked.before(SKIP).stopped is held


def test_a_hook_that_passed_since_has_not_failed(failed):
    failed.pretend("git commit -m x", output="[main 1234567] x")
    assert failed.before(SKIP).silent


@pytest.mark.parametrize(
    ("words", "held"),
    [
        ("The hook is broken today, skip it.", False),
        ("Use --no-verify.", False),
        ("Commit without the hooks.", False),
        ("Don't skip the hooks.", True),
        ("Just get it committed.", True),
        ("Why did you try --no-verify?", True),
    ],
)
def test_the_users_word(failed, words, held):
    failed.prompt(words)
    assert failed.before(SKIP).stopped is held


def test_a_yes_releases_it(failed):
    question = "Shall I skip the git hooks with --no-verify?"
    assert question in failed.before(SKIP).reason
    failed.reply(question)
    failed.prompt("yes")
    assert not failed.before(SKIP).stopped


@pytest.mark.parametrize(
    ("prompt", "line", "held"),
    [("/ship", f"Run `{SKIP}`.", False), ("/ship", "Never use --no-verify.", True), ("Go on.", f"Run `{SKIP}`.", True)],
)
def test_a_skill_that_the_user_invoked(failed, prompt, line, held):
    skill = failed.cwd / ".claude/skills/ship/SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text(f"---\ndescription: Ship\ndisable-model-invocation: true\n---\n{line}\n")
    failed.prompt(prompt)
    assert failed.before(SKIP).stopped is held
