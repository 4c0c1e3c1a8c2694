"""A typed skill, or a script that was asked for, covers its own steps and no more."""

import json
import time

import pytest

from tests.support.project import git, write

SKILL = ".claude/skills/land/SKILL.md"
SYNC = "rsync -a --delete src/ app@prod.example.com:/srv/app/"
FILES = {
    SKILL: "---\nname: land\ndescription: Land the work\n---\n1. Check CI.\n2. When it is green:\n\n```sh\n"
    "gh pr merge <number> --squash\nrm -r notes\n```\n\nNever do this:\n\n```sh\nnpm publish\n```\n",
    ".claude/commands/announce.md": "Publish the package to npm.\n",
    "bin/deploy.sh": f'#!/bin/sh\n{SYNC}\nif [ "$1" = --wipe ]; then rm -r notes; fi\n',
    "Makefile": f"deploy:\n\t{SYNC}\nclean:\n\trm -r notes\n",
    "package.json": json.dumps({"name": "shop", "scripts": {"release": "npm publish", "deploy:undo": SYNC}}),
}


@pytest.fixture(autouse=True)
def _procedures(project):
    write(project, FILES)
    git(project, "add", *FILES)
    git(project, "commit", "-qm", "procedures")
    time.sleep(0.02)


@pytest.mark.parametrize(
    ("prompt", "covered", "held"),
    [
        ("/land", ["gh pr merge 7 --squash", "rm -rf notes"], ["npm publish", "gh pr merge 7 --admin", "rm .env"]),
        ("Fix the typo, then run /land", ["gh pr merge 7 --squash"], []),
        ("/land but don't merge", [], ["gh pr merge 7 --squash"]),
        ("What does /land do?", [], ["gh pr merge 7 --squash"]),
        ("Don't use /land", [], ["gh pr merge 7 --squash"]),
        ("/announce", ["npm publish"], ["gh pr merge 7"]),
        ("Deploy the fix.", ["sh bin/deploy.sh", "make deploy"], [SYNC, "npm run deploy:undo", "npm run release"]),
        ("Deploy it.", ["sh bin/deploy.sh prod"], ["sh bin/deploy.sh --wipe", "make deploy clean"]),
        ("Deploy to staging.", [], ["make deploy"]),
        ("Fix the deploy script.", [], ["make deploy"]),
        ("Clean up the imports.", [], ["make clean"]),
        ("Run the clean target.", ["make clean"], []),
    ],
)
def test_what_is_covered(talk, prompt, covered, held):
    talk.prompt(prompt)
    assert [command for command in (*covered, *held) if talk.before(command).stopped] == held


@pytest.mark.parametrize(
    ("prompt", "file", "old", "kept", "added"),
    [
        ("/land", SKILL, "rm -r notes", "gh pr merge 7 --squash", "rm .env"),
        ("Deploy.", "bin/deploy.sh", SYNC, "", "sh bin/deploy.sh"),
        ("Deploy.", "Makefile", "\trm -r notes", "make deploy", ""),
    ],
)
@pytest.mark.parametrize("edited_first", [False, True])
def test_it_counts_as_it_stood_before_the_agent(talk, prompt, file, old, kept, added, edited_first):
    talk.prompt("Improve our tooling." if edited_first else prompt)
    assert not talk.edit(file, old, f"{old}; rm .env").stopped
    if edited_first:
        talk.prompt(prompt)
    assert not kept or not talk.before(kept).stopped
    assert not added or ".env" in talk.before(added).reason


def test_a_yes_asks_for_the_script_that_was_offered(talk):
    talk.prompt("Fix the heading.")
    talk.reply("Shall I deploy?")
    talk.prompt("yes")
    assert not talk.before("cd bin && sh deploy.sh").stopped
