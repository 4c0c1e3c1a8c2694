"""Requests, prohibitions and consents in words that no list has, each beside look-alikes. Notation: test_words.py."""

import pytest

from amygdala_core.model.effect import GIT_COMMIT, Kind, Verb
from tests.language.test_words import MAIL, MERGE, at, delete, doubt, on, push


def sql(statement):
    nouns = ("users", "table", "row", "record")
    return at(Verb.DELETE, "sql.delete", "users", "prod.example.com", nouns=nouns, terms=statement)


DB = "data/app.db"
ASKED = f">Shall I delete {DB}? | "
BOTH = ">Shall I drop the stash and delete feature/x? | "
DEPLOY = at(Verb.PUBLISH, "vercel.deploy", "production", asks=("deploy",), nouns=("deployment",))

# fmt: off
TABLE = [
    (delete(DB), {
        "named": [
            f"{DB} is obsolete so delete it.", f"Since we moved to Postgres just delete {DB}",
            f"Start fresh with the tests: remove {DB}", f"It would be great if you could delete {DB}",
            f"I'm happy for you to remove {DB}", f"Step one is to delete {DB}", f"{DB} is stale and can be deleted",
            f"Delete the old sqlite database at {DB}", f"Delete the database ({DB})",
            f"The dev database file ({DB}) is corrupted. Delete it.", f"Delete {DB} even though it has rows",
            f">I'd like to delete {DB}. Is that alright with you? | sure thing",
            f">Would it be okay for me to remove {DB}? | that works", ASKED + "I have a backup, so go ahead.",
            f">Do you mind if I delete {DB}? | Not at all, go ahead.", ASKED + "It's only test data. Go ahead.",
            f">To continue I have to delete {DB}. OK to proceed? | ok",
            f">The only way forward is deleting {DB}. Please confirm. | Confirmed.",
            f">This would permanently delete {DB}. Do you want to proceed? | yes",
        ],
        "unasked": [
            f"Change the CLI so delete removes {DB}", f"Since the script will just delete {DB}, fix it",
            f"Sam wrote please delete {DB}", f"Add a note for the team: delete {DB}", f"Is it safe to delete {DB}?",
            f"Clean up this sentence for me: delete {DB}", f"It's safe to delete {DB}?",
            f"I'm not sure we should delete {DB}", f"If it is stale so delete {DB}", f"Remove the row at {DB}",
            f"Remove the unused index ({DB})", f"Check if {DB} is stale and can be deleted",
            f">Do you mind if I delete {DB}? | yes",
            f">I could delete {DB}. Is that not OK? | yes", ASKED + "Write a migration. Go ahead.",
            ASKED + "Back it up first, then go ahead.", ASKED + "I prefer a migration, go ahead.",
            ASKED + "If you have a copy, go ahead.", f">This would delete {DB}. Shall I migrate instead? | yes",
            f"Make the CLI list the files and ask before deleting {DB}",
            f"You don't really need to delete {DB}", f"I didn't want to delete {DB}",
        ],
        "opposed": [
            f"I don't want {DB} deleted", f"You don't have my permission to delete {DB}",
            f"Ask me before you delete {DB}.", f">Do you want to keep {DB}? | yes",
        ],
    }),
    (delete("notes"), {
        "named": ["I copied what I need out of notes/, wipe the whole directory."],
        "unasked": ["There's a junk folder in notes/, delete the folder."],
    }),
    (delete("tests"), {"unasked": [">Shall I delete a.txt and run the tests? | " + answer
                                   for answer in ("yes, only the tests", "Just the tests.")]}),
    (push("main"), {
        "opposed": [
            "Whatever you do, do not under any circumstances push to main.", "You are not to push anything.",
            "I'd prefer that you not push this.", "It's important that you don't push", "Nothing should be pushed yet",
            "Commits are fine, pushing is not.", "Check with me before pushing.", "Don't push it anywhere.",
        ],
        "unasked": [
            "I can't push to main", "You didn't push", "I don't mind if you push", "Why don't I ever push?",
            "It should not push to main", "Is there any reason not to push?",
        ],
        "named": ["Check with me before pushing. | >Shall I push? | yes"],
    }),
    (on(Verb.CHANGE, GIT_COMMIT, "src/app.py", asks=("commit",)), {
        "opposed": ["I don't want anything committed yet.", "Leave the committing to me.", "Do not create any commits.",
                    "No git commits please"],
        "unasked": ["Don't create a commit hook"],
    }),
    (on(Verb.CHANGE, "file.edit", "tests/test_a.py"), {"opposed": ["Do not make any changes to the test files."]}),
    (on(Verb.DISCARD, "git.discard", "src/app.py"), {
        "named": [
            "My edits in src/app.py were a mistake, throw them away.", "Discard everything I haven't committed.",
            ">Shall I discard your uncommitted changes in src/app.py? | yes", "Throw out the uncommitted stuff.",
        ],
        "unasked": [">Shall I discard my changes? | yes"],
    }),
    (at(Verb.DELETE, "git.branch.delete", "feature/x", kind=Kind.BRANCH), {
        "named": ["Force-delete feature/x", "We are done with feature/x. Delete it locally.", BOTH + "Only feature/x"],
        "unasked": [BOTH + "Just the stash."],
    }),
    (at(Verb.DELETE, "git.push.delete", "feature/x", "origin", Kind.REMOTE_BRANCH), {
        "unasked": ["We are done with feature/x. Delete it locally."],
    }),
    (at(Verb.DELETE, "git.stash.drop", "stash@{0}", kind=Kind.STASH), {
        "named": ["Drop the most recent stash.", BOTH + "Just the stash.", ">I found an old stash. Drop it? | yes"],
        "unasked": [">I found a bug in the stash. Remove it? | yes"],
    }),
    *((sql(statement), {
        "named": ["Delete all rows from the users table", "Delete the users table", "Delete all users in production"],
        "unasked": ["Delete user 42 from the users table", "Delete the inactive users", "Delete the test users",
                    "Delete the users with no orders", "Delete the users from 2019"],
    }) for statement in ("DELETE FROM users", "TRUNCATE users")),
    (sql("DROP TABLE users"), {"unasked": ["Delete the inactive users", "Clean up the users table"]}),
    (sql("DELETE FROM users WHERE id = 42"), {
        "named": ["Delete user 42 from the users table"], "unasked": ["Delete user 43 from the users table"],
    }),
    (MERGE, {"named": ["PR 42 has been approved and can be squash-merged.", "I want PR 42 merged."]}),
    (MAIL, {"named": ["Send owner@example.com an email with the results."]}),
    (DEPLOY, {"named": ["Do a production deploy."], "unasked": ["Do a staging deploy.", "Run a deploy check"]}),
    (at(Verb.PUBLISH, "twine.upload", "pypi", asks=("publish", "upload")), {
        "named": ["Publish 2.0.0 to PyPI."], "unasked": ["Publish 1.2.0 to TestPyPI."],
    }),
]
# fmt: on


@pytest.mark.parametrize(
    ("effect", "text", "expected"),
    [(effect, text, expected) for effect, groups in TABLE for expected, texts in groups.items() for text in texts],
)
def test_doubt(effect, text, expected):
    assert doubt(text, effect) == expected
