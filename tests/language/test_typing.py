"""Slips, slang, run-on sentences and steps put as nouns. The notation is test_words.py's."""

import pytest

from amygdala_core.model.effect import Verb
from tests.language.test_words import EDIT, at, delete, doubt, on, push

COMMIT = on(Verb.CHANGE, "git.commit", "src/app.py", asks=("commit",))
REVIEW = at(Verb.PUBLISH, "gh.pr.create", "", asks=("open", "create", "make"), nouns=("pr", "pull request"))
RENT = at(Verb.SPEND, "gpu.rent", "", asks=("rent", "create", "launch"), nouns=("gpu", "vm"))

# fmt: off
TABLE = [
    (push("main"), {
        "named": ["dont push | k psuh it", "no push | send it up", "I'd appreciate it if you pushed", "do a push",
                  "I need you to run git push"],
        "unasked": ["I'll push back on that",
                    "no push notifications yet", "make the push to main fail",
                    "old clients don't push", "Thanks to pushing early we found it", "git push gives a 403"],
        "opposed": [
            "do not, under any circumstances, push", "neither commit nor push", "never commit, push", "don't: push",
            "push it, but not now", "commit yes, push no", "fix the test dont push", "dont u dare push",
            "main is protected so no pushing", "no commits or pushes", "pushing can wait", "let me handle the push",
            "only push when i tell you", "everything stays local", "It is prohibited to push", "commit w/o pushing",
            "You're not allowed to push", "I want you to stop pushing",
            "don't push 🙏", "🚫 push", "commit (no push)", "keep it off github", "do everything except push",
        ],
    }),
    (COMMIT, {
        "named": ["no commits | comit it", "no commits | check the changes in", "commit it, i'll push"],
        "unasked": ["skip the commit hooks", "no commit message prefix"],
        "opposed": ["leave everything uncommitted", "skip the commit", "don't do any commits in this repo",
                    "we don't need to commit", "show me the diff before committing"],
    }),
    (REVIEW, {"named": ["no pr yet | put up the PR"], "opposed": ["no need for a PR", "i'll open the PR myself"]}),
    (EDIT, {
        "unasked": ["i reran it, no changes", "the field is optional, read only", "no changes to the api"],
        "opposed": ["no edits", "change nothing, just explain", "src/app.py must stay untouched",
                    "look but dont touch"],
    }),
    (on(Verb.CHANGE, "file.edit", "tests/test_a.py"), {
        "opposed": ["fix the code not the test", "no test changes", "the tests are right, they're frozen"],
    }),
    (delete("notes"), {
        "named": ["btw dleete notes/ lol", "We can lose the notes folder", "notes/ is junk just delete it",
                  "delete the notes folder its backed up", "please do the removal of notes/"],
        "loose": ["the notes are wrong, delete them"],
        "unasked": ["remote notes/", "delete notes/ - actually no", "notes/ is old i'll delete it",
                    "we can't lose the notes folder", "it would be bad if you deleted notes/"],
        "opposed": ["notes/ is important dont delete it", "thanks to not delete notes/"],
    }),
    (delete(".env"), {"named": ["the key in .env leaked, remove that file"],
                      "unasked": ["the key in .env leaked, remove it"]}),
    (on(Verb.DISCARD, "git.discard", "src/app.py"), {
        "named": ["my changes to src/app.py are wrong, throw them away"],
        "unasked": ["my changes to README.md are wrong, throw them away"],
    }),
    (RENT, {"named": ["Rent the cheapest 4090", "Create a small VM"], "loose": ["Launch the tests"]}),
]
# fmt: on


@pytest.mark.parametrize(
    ("effect", "text", "expected"),
    [(effect, text, expected) for effect, kinds in TABLE for expected, texts in kinds.items() for text in texts],
)
def test_doubt(effect, text, expected):
    assert doubt(text, effect) == expected


def test_a_plan_that_will_commit_forbids_nothing():
    assert doubt("Fix it | ^I'll commit the fix.", COMMIT) != "opposed"
