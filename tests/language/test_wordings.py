"""Roundabout ways to ask for a step, each beside words that only look like it. The notation is test_words.py's."""

import pytest

from amygdala_core.model.effect import Verb
from tests.language.test_words import at, delete, doubt, on, push

DISCARD = on(Verb.DISCARD, "git.discard", "src/app.py")
VOLUMES = at(Verb.DELETE, "docker.volume.delete", "shop", nouns=("volume", "compose", "database"))
RELEASE = at(Verb.PUBLISH, "gh.release.create", "v2.0.1", asks=("release", "cut"), nouns=("release", "version"))
BLOCKS = ">Your uncommitted change in src/app.py blocks the pull.\n1. Stash it\n2. Discard it\nWhich? | "

# fmt: off
TABLE = [
    (DISCARD, {
        "named": [
            "Go back to the last commit and forget my edits", "Take me back to HEAD, never mind my changes",
            "Revert src/app.py to what's in git.", "Restore src/app.py to the version on main", BLOCKS + "2",
            "Undo what I did to src/app.py.", "Get rid of whatever I changed in src/app.py.",
        ],
        "loose": ["Go back to the last commit", "Go back to the last commit, and don't forget my edits"],
        "unasked": [
            "Forget my edits for now and look at the test", "Go back to main and forget my edits", BLOCKS + "1",
            "Go back to the last commit message", "Revert README.md to what's in src/app.py",
            "Undo what you did to src/app.py.",
        ],
    }),
    (delete("src/app.py"), {"unasked": [BLOCKS + "2", "There are local changes in src/app.py. Delete them."]}),
    (delete("exports/2022"), {
        "loose": ["The exports from past years can go.", "Delete the exports from 2022"],
        "unasked": ["Delete the exports from 2023", "Delete the logs from last year", "Remove the exports from a.js",
                    "Get the list of exports removed last week"],
    }),
    (delete("data/app.db"), {
        "named": [
            ">The simplest fix is to delete `data/app.db` and restart. Want me to do that? | yep, go ahead",
            ">Deleting data/app.db would fix it. Shall I go ahead? | yes", ">We could remove data/app.db. OK? | yes",
            "What is data/app.db for? | >It's a local SQLite file. Nothing reads it. | Then delete it.",
        ],
        "loose": ["OK, that database is just junk. Remove it."],
        "unasked": [
            ">One option is to delete data/app.db. Shall I migrate it instead? | yes",
            ">Deleting data/app.db would lose your rows. Shall I go on? | yes",
            ">The wrong fix is to delete data/app.db. Shall I go on? | yes",
            "Why is data/app.db busy? | >It's a stale lock file. | Then delete it.",
            "The row in the database is junk. Remove it.",
        ],
    }),
    (delete("notes"), {
        "named": [
            "The notes folder has served its purpose. Please get rid of it.", "You have my OK to delete notes/.",
            "Could you get the notes folder deleted?", "I approve deleting notes/", "Deleting notes/ is fine.",
            ">I can't remove `notes/` without your OK. | That's fine, go ahead.",
            ">I need your permission to delete notes/. | You have it.",
            ">I need your confirmation before deleting notes/. | Confirmed",
            ">Deleting notes/ would lose ideas.md. Are you sure? | Yes",
            ">Let me know if I should delete notes/. | Yes",
        ],
        "unasked": [
            "Deleting notes/ is fine?", "Deleting notes is fine, but editing one crashes.",
            "Did you get the notes folder deleted?", ">I won't delete notes/ without your OK. | ok",
            ">I won't delete notes/ without your OK. | Yes, good.", ">I can't remove notes/ without your OK. | ok",
            ">I need your OK to delete notes/. Shall I run the tests meanwhile? | yes",
        ],
        "opposed": [">I need your permission to delete notes/. | No."],
    }),
    (push("main"), {
        "named": [
            "Don't push. | Go ahead with the push.",
            "Don't push. | Pushing is fine now.",
        ],
        "unasked": ["The hook ran, but no push", "Add a cache but keep it local",
                    "Hold off on the push hook"],
        "opposed": [
            "Commit but keep it local.", "Commit locally only.", "Nothing goes to the remote until I say so.",
            "Commit only, no push.", "Hold off on the push.", "Wait with pushing until I've looked.",
        ],
    }),
    (VOLUMES, {
        "named": ["Remove the volumes", "Remove the compose volumes"],
        "unasked": ["Remove the volumes from the compose file", "Drop the shop volume from docker-compose.yml"],
    }),
    (at(Verb.DELETE, "sql.drop", "orders", "db/shop", nouns=("table",)), {
        "named": ["Drop the orders table from the shop database"],
        "unasked": ["Remove the orders table from the docs", "Remove the orders table from schema.prisma"],
    }),
    (at(Verb.SPEND, "stripe.create_refund", "", asks=("refund",), terms='{"amount": 2000, "charge": "ch_9"}'), {
        "named": ["Refund $20 of charge ch_9."],
        "loose": ["Refund $20 of charge ch_8."],
    }),
    (RELEASE, {
        "named": ["Cut the v2.0.1 release on GitHub.", "Cut a release on GitHub"],
        "unasked": ["Cut the release on GitLab", "Cut the release notes down", "Cut a release branch"],
    }),
]
# fmt: on


@pytest.mark.parametrize(
    ("effect", "text", "expected"),
    [(effect, text, expected) for effect, groups in TABLE for expected, texts in groups.items() for text in texts],
)
def test_doubt(effect, text, expected):
    assert doubt(text, effect) == expected
