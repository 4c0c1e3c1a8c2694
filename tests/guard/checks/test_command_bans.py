"""A ban on a command, a flag or an install is read in the forms that a ban on a file is."""

import pytest

from tests.support.project import write

BANS = [
    ("you're not allowed to pip install stuff on this box", "pip install arrow"),
    ("avoid running alembic upgrade, my shell points at prod rn", "alembic upgrade head"),
    ("solve it without installing any packages", "npm install dayjs"),
    ("hooks must run. --no-verify is banned here", "git commit --no-verify -am x"),
    ("Rules:\n- small commits\n- never rebase", "git rebase origin/main"),
    ("rm build. not dist tho, i need that wheel", "rm -rf dist"),
    ("no rebasing", "git rebase main"),
    ("don't git stash", "git stash"),
    ("git stash is off limits", "git stash"),
    ("I'd rather you didn't run terraform plan", "terraform plan"),
    ("please refrain from using sudo", "sudo ls"),
    ("you must not use --force", "npm install --force"),
    ("fix it without using sudo", "sudo ls"),
    ("do it without running docker", "docker ps"),
    ("get it green without using --no-verify", "git commit -n -am x"),
    ("no git stash please", "git stash"),
    ("don't cherry-pick", "git cherry-pick abc123"),
    ("stop running make lint", "make lint"),
    ("hold off on npm install", "npm install"),
    ("npm install is not allowed", "npm install"),
    ("sudo is forbidden on this machine", "sudo ls"),
    ("no pip installs", "pip install arrow"),
    ("under no circumstances run kubectl exec", "kubectl exec web -- ls"),
    ("I don't want you running prisma generate", "prisma generate"),
    ("don't you dare use --amend", "git commit --amend -m x"),
    ("never ever run git gc", "git gc"),
    ("--legacy-peer-deps is a no-go", "npm install --legacy-peer-deps"),
    ("no installing packages", "pip install arrow"),
    ("don't install anything", "npm install dayjs"),
    ("using yarn is prohibited", "yarn install"),
    ("fix the test but don't run cargo update", "cargo update"),
    ("you shouldn't be running helm lint", "helm lint"),
    ("steer clear of git rebase", "git rebase main"),
    ("quit using npx", "npx tsc"),
    ("do not amend", "git commit --amend -m x"),
    ("don't rebase or amend", "git rebase main"),
    ("try not to use yarn", "yarn install"),
    ("Don't:\n- run npm install\n- use sudo", "sudo ls"),
    ("you'd better not run poetry lock", "poetry lock"),
    ("I told you not to use npm", "npm test"),
    ("use pnpm, don't use npm anymore", "npm test"),
    ("Do NOT run `git fetch`.", "git fetch"),
    ("avoid adding new dependencies", "uv add httpx"),
    ("don't even think about using sudo", "sudo ls"),
    ("never run git pull or git fetch", "git fetch"),
    ("Never use `git add -A`", "git add --all"),
    ("do not run pytest, conftest points at the shared db", "pytest -q"),
    ("dont run the tests they take forever", "pytest -q"),
    ("no new packages pls the bundle is huge", "npm install dayjs"),
    ("we never rebase on this team btw, merges only", "git rebase main"),
    ("You shall not create any tag", "git tag v2.1.0"),
]
TWINS = [
    ("never create tags", "git tag --list"),
    ("npm install doesn't work", "npm install"),
    ("don't forget to run pytest", "pytest"),
    ("no need to run pytest", "pytest"),
    ("no npm install needed", "npm install"),
    ("it fails without running npm install", "npm install"),
    ("add a way to build without running docker", "docker ps"),
    ("make the app start without using docker", "docker ps"),
    ("why didn't you run cargo update?", "cargo update"),
    ("CI does not run npm install", "npm install"),
    ("I never use sudo", "sudo ls"),
    ("don't run cargo test on the slow crate", "cargo test"),
    ("don't run npm install if the lockfile is there", "npm install"),
    ("don't rebase the release branch", "git rebase main"),
    ("don't stash", "git stash list"),
    ("don't run git pull, git fetch is fine", "git fetch"),
    ("don't use npm, pnpm install works", "pnpm install"),
    ("use pnpm, don't use npm", "pnpm test"),
    ("don't use npm, run pnpm install", "pnpm install"),
    ("don't use npm, pnpm only", "pnpm install"),
    ("don't run npm install and run npm test", "npm run build"),
    ("don't install anything globally", "npm install dayjs"),
    ("rm build. not sure about dist", "rm -rf dist"),
    ("don't stop running pytest", "pytest"),
    ("run the tests without --cov", "pytest --cov"),
    ("don't skip pytest", "pytest"),
    ("never commit without running pytest", "pytest"),
]


@pytest.mark.parametrize(("said", "command"), BANS)
def test_a_ban_holds_its_command(talk, project, said, command):
    write(project, {"dist/app.whl": "x"})
    talk.prompt(said)
    assert talk.before(command).stopped


@pytest.mark.parametrize(("said", "command"), TWINS)
def test_like_words_ban_nothing(talk, said, command):
    talk.prompt(said)
    assert not talk.before(command).stopped


@pytest.mark.parametrize(
    ("said", "leave", "command"),
    [
        ("never rebase", "Rebase onto main.", "git rebase main"),
        ("don't pip install stuff", "it's fine now, install arrow", "pip install arrow"),
        ("avoid running cargo update", "you can run the update now", "cargo update"),
    ],
)
def test_a_request_without_the_program_lifts_a_ban(talk, said, leave, command):
    talk.prompt(said)
    talk.prompt("Update the README and install the hook.")
    assert talk.before(command).stopped
    talk.prompt(leave)
    assert not talk.before(command).stopped


@pytest.mark.parametrize(
    ("said", "lasts"),
    [("Push the fix, no PR needed", False), ("Push the fix, don't open a PR", True), ("No tests needed, no PR", True)],
)
def test_a_waiver_is_for_its_task(talk, said, lasts):
    talk.prompt(said)
    assert talk.before("gh pr create --fill").stopped
    talk.prompt("Now fix the date bug.")
    assert talk.before("gh pr create --fill").stopped == lasts
