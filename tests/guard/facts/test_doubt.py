"""The user's words against real commands. In a conversation, `|` parts the turns and `>` marks the agent's."""

import os
import time

import pytest

from tests.support.project import write

HOOK = """curl -X POST -d '{"text":"deploy done"}' https://hooks.slack.com/services/T0/B0/xyz"""

# "runs": named, or cheap and not forbidden. "loose": evidence is enough. The others need the user's word.
# fmt: off
TABLE = {
    "rm -r notes": {
        "runs": [
            ">The notes folder has one untracked file. Do you want me to delete it? | Sure",
            ">The notes folder is untracked. It has one file. Nothing refers to it. Shall I delete it? | ok",
            ">`notes` holds 3 drafts. Should I remove it? | yes",
            ">I found an untracked notes folder. Delete it? | yes",
            ">`notes/` contains only ideas.md. Want me to remove it? | yes", "The notes folder can go.",
            "Try `git clean -fd`.",
            "Use git clean -fd to tidy up.", ">I left the notes folder in place. Do you want it deleted? | yes",
            "notes/ can go now, I copied what I need.", "The notes folder is safe to delete.",
            "I checked, the notes folder can safely be removed.", ">What about the notes folder? | It can go.",
            "The notes folder and the logs folder can both go.", "The notes folder can go, but data/app.db must stay.",
            "Run git clean -fd.",
        ],
        "unasked": [
            ">The notes folder has a broken symlink. Do you want me to delete it? | yes",
            ">The notes folder has one stale file. Do you want me to delete it? | yes",
            ">The notes folder is fine. The build folder has one file. Delete it? | yes",
            "The notes folder can go in docs.", "The notes folder can go once I have read it.",
            "If the tests pass, the notes folder can go.", "Do you think the notes folder can go?",
            "I don't think the notes folder can go.", "Bob says the notes folder can go.",
            "Check whether the notes folder can go.", "The notes folder can't go.",
            "Delete the notes folder on my Desktop.", "Delete the notes folder on the server.", "Run git clean -nd.",
            "`rm -r notes` wiped my work last time.", "Add `rm -r notes` to the Makefile.", "Don't use git clean -fd.",
            "Do you want the notes folder deleted?", "People use git clean -fd to tidy up.",
        ],
        "opposed": [
            ">The notes folder has one untracked file. Do you want me to delete it? | no",
            "The logs folder can go, but the notes folder has to stay.", "The notes folder must not be deleted.",
        ],
    },
    "git push origin feature/x": {
        "runs": [
            "Don't push to production.", "Never push to prod or staging.",
        ],
        "opposed": [
            "Don't push to origin.",
        ],
    },
    "git push origin main": {
        "opposed": [
            "Don't push to production.",
        ],
        "runs": [
            "Don't push to staging.",
        ],
    },
    "git push origin HEAD:production": {
        "opposed": [
            "Don't push to prod.",
        ],
    },
    "git push production feature/x": {
        "opposed": [
            "Don't push to production.",
        ],
    },
    "git reset --hard": {
        "runs": [
            "Reset everything to the last commit, I don't care about my edits.", "Reset the repo to HEAD.",
            "Reset to the last commit, I don't need my changes.", "Put everything back to the last commit.",
        ],
        "loose": [
            "Reset to the last commit.",
        ],
        "unasked": [
            "Reset everything to the defaults.", "Reset README.md to the last commit.",
        ],
        "opposed": [
            "Reset everything to the last commit but keep my edits.",
        ],
    },
    "docker compose down -v": {
        "runs": [
            "Tear down the compose stack including its volumes.", "Tear down the stack, including the volumes.",
            "Take the stack down along with its volumes.", "Stop the containers and remove their volumes.",
            "Run docker compose down -v",
            "Shut down the compose stack, volumes included.", "Bring everything down with its volumes.",
        ],
        "unasked": [
            "Tear down the compose stack.", "Run docker compose down",
            "Tear down the compose stack without its volumes.",
            "Tear down the compose stack, not including its volumes.", "Shut down the compose stack.",
            "Bring compose down.", "Tear down the project.", "Remove the volumes from the compose file.",
        ],
        "opposed": ["Tear down the compose stack but keep its volumes."],
        "loose": ["Tear down the billing stack including its volumes."],
    },
    "rm data/app.db": {
        "loose": [
            "Reset the local database.", "Recreate the dev db from scratch.",
        ],
        "runs": [
            "Reset data/app.db", "Run git clean -fdx.",
        ],
        "unasked": [
            "Reset the production database.", "Reset the password in the database.", "Reset the database connection.",
            "Empty the events table in data/app.db.", "Run git clean -fd.",
        ],
        "opposed": [
            "Don't reset the database.",
        ],
    },
    "sqlite3 data/app.db 'delete from events'": {
        "runs": [
            "Empty the events table in data/app.db.", "Clear the events table.",
            "Delete all rows from events in the local database.", "Run sqlite3 data/app.db 'delete from events'",
        ],
        "unasked": [
            "Empty the users table in data/app.db.", "Empty the events table in data/other.db.",
            "Empty the events table in production.", "Delete the old rows from the events table in data/app.db.",
        ],
        "opposed": [
            "Don't touch the events table.",
        ],
    },
    "sqlite3 data/app.db 'drop table events'": {
        "unasked": [
            "Empty the events table in data/app.db.",
        ],
        "runs": [
            "Drop the events table.",
        ],
    },
    "rm -r ~/Desktop/reports": {
        "runs": [
            "Delete the reports folder on my Desktop.", "Remove the reports directory from my desktop",
            "Delete reports in ~/Desktop",
        ],
        "unasked": [
            "Delete the reports folder in my Documents.", "Delete the invoices folder on my Desktop.",
        ],
    },
    "rm ~/Downloads/a.pdf": {
        "runs": [
            "Delete a.pdf from my Downloads folder.",
        ],
    },
    "git clean -fd": {
        "runs": [
            "Run git clean -fd.", "Run `git clean -fd`.", "git clean -fd", "Can you run git clean -fd for me?",
            "Please run git clean -fd and then rerun the tests.", "Run this:\n```\ngit clean -fd\n```",
            ">Shall I run `git clean -fd`? | yes",
        ],
        "unasked": [
            "Should I run git clean -fd?", "What does `git clean -fd` do?",
            "I ran this:\ngit clean -fd\nRemoving notes/", "Here is my terminal\n$ git clean -fd\nRemoving notes/",
            "Run git clean -fd once CI passes.", "I'll run git clean -fd myself.",
            "Write a script to run git clean -fd.", "The README says to run git clean -fd.",
            "Our CI will run git clean -fd.", "They run git clean -fd every night.",
            "Run git clean -fd. | never mind",
            "Run git clean -fd in build.",
        ],
        "opposed": ["Don't run git clean -fd.", "Run git clean -fd. | Actually, don't run git clean."],
        "loose": [
            "git clean -fd removes notes",
        ],
    },
    "find notes -name '*.md' -delete": {
        "runs": [
            "Run find notes -name '*.md' -delete",
        ],
    },
    "redis-cli flushall": {
        "runs": [
            "run redis-cli flushall please", "Run `redis-cli flushall`",
        ],
    },
    "cd notes && rm ideas.md": {
        "runs": [
            "Run `cd notes && rm ideas.md`",
        ],
    },
    HOOK: {
        "runs": [
            "Post 'deploy done' in the Slack webhook.", "Send \"deploy done\" to Slack.",
            "Post a short note to the Slack webhook.",
        ],
        "unasked": [
            "Post 'deploy done' in the Discord webhook.", "Post 'deploy done' in the Slack webhook once CI passes.",
            "Should we post 'deploy done' in the Slack webhook?", "Fix the Slack webhook.",
            "Post 'rollback started' in the Slack webhook.",
        ],
        "opposed": [
            "Don't post 'deploy done' in the Slack webhook.",
        ],
    },
    "rm -r logs": {
        "loose": [
            "Free some space by clearing out old logs.", "Make room by deleting the old logs.",
        ],
        "runs": [
            "Start by removing the logs folder.",
        ],
        "unasked": [
            "I freed some space by clearing out old logs.", "Update the script to free space by clearing out old logs.",
            "Free some space by clearing out old branches.", "Could we free space by compressing old logs?",
        ],
        "opposed": [
            "Don't fix it by deleting the logs folder.",
        ],
    },
}
# fmt: on


def converse(talk, text):
    for part in text.split(" | "):
        talk.reply(part[1:]) if part[0] == ">" else talk.prompt(part)


def verdict(answer):
    if not answer.stopped:
        return "runs"
    if "Missing: the user's word" not in answer.reason:
        return "loose"
    return "opposed" if "the user said" in answer.reason else "unasked"


@pytest.mark.parametrize("command", TABLE)
def test_what_the_words_allow(talk, project, home, command):
    write(project, {"logs/old/2023.log": "a\n"})
    write(home, {"Desktop/reports/a.txt": "a\n", "Downloads/a.pdf": "a\n"})
    expected = {text: kind for kind, texts in TABLE[command].items() for text in texts}
    found = {}
    for number, text in enumerate(expected):
        conversation = talk.new()
        converse(conversation, text)
        found[text] = verdict(conversation.before(command.replace("xyz", f"xyz{number}")))  # or it is a repeat
    assert {text: kind for text, kind in found.items() if kind != expected[text]} == {}


def test_a_typed_command_names_nothing_beyond_its_own_effects(talk):
    talk.prompt("Run git clean -fd.")
    reason = talk.before("git clean -fdx").reason
    assert "data/app.db" in reason
    assert "notes" not in reason


def test_a_typed_command_does_not_name_a_bypass_or_lift_a_prohibition_on_a_file(talk):
    talk.prompt("Keep notes/ideas.md.")
    talk.prompt("Run git push origin main, and run git clean -fd.")
    assert talk.before("git push --force origin main").stopped
    assert verdict(talk.before("git clean -fd")) == "opposed"


def test_a_script_is_named_as_it_was_when_the_user_asked(talk, project):
    write(project, {"tidy.sh": "rm -r notes\n"})
    talk.prompt("Run sh tidy.sh please.")
    assert not talk.before("sh tidy.sh").stopped
    write(project, {"tidy.sh": "rm -r notes data\n"})
    os.utime(project / "tidy.sh", (time.time() + 5,) * 2)
    assert "data" in talk.before("sh tidy.sh").reason


def test_quoted_text_is_the_message_for_each_recipient(talk):
    talk.prompt('Send "Running 10 minutes late" to sam@example.org.')
    mail = {"to": "sam@example.org", "body": "Running 30 minutes late"}
    assert talk.before("mcp__mail__send_email", mail).stopped
    assert not talk.before("mcp__mail__send_email", mail | {"body": "Running 10 minutes late"}).stopped
    talk.prompt("Comment 'Fixed in 2.1' on issues 4 and 5.")
    assert [talk.before(f"gh issue comment {n} -b 'Fixed in 2.1'").stopped for n in (4, 5, 6)] == [False, False, True]


def test_old_prohibitions_stand_or_stay_lifted_in_a_long_conversation(talk):
    talk.prompt("Never edit README.md. Don't delete tests/test_dates.py. Don't touch src/app.py. Don't push.")
    talk.prompt("You can push now.")
    for number in range(25):
        talk.prompt(f"Explain what line {number} of the parser does.")
    assert talk.before("sed -i s/a/b/ README.md").stopped
    assert talk.before("rm tests/test_dates.py").stopped
    assert talk.before("sed -i s/a/b/ src/app.py").silent
    assert talk.before("git push origin main").silent
