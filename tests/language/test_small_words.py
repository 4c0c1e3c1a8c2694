"""Requests, prohibitions and answers among words that no list has. The notation is test_words.py's."""

import pytest

from amygdala_core.model.effect import Kind, Verb
from tests.language.test_typing import COMMIT, REVIEW
from tests.language.test_words import MERGE, PROJECT, at, delete, doubt, on, push

STASH = at(Verb.DELETE, "git.stash.drop", "stash@{0}", PROJECT, Kind.STASH)
BRANCH = at(Verb.DELETE, "git.branch.delete", "feature/x", PROJECT, Kind.BRANCH)
PUBLISH = at(Verb.PUBLISH, "npm.publish", "", asks=("publish", "release"), nouns=("npm", "package"))
NOTES = ">Shall I delete notes/? | "
TWO = ">I'd drop the stash and delete feature/x. Good? | "
WAYS = ">I could keep notes/ and work around it, or delete it. Which would you like? | "

# fmt: off
TABLE = [
    (delete("notes"), {
        "named": [
            "Might I ask you to delete notes/?", "I'd be grateful if you could remove the notes folder.",
            "Would you mind binning the notes folder when you get a moment?", "phew ok delete notes/",
            "notes/ is therefore to be deleted", "the notes folder is backed up so yeah delete it",
            "notes/ is all on the wiki now so chuck it in the bin", "delate the notes folder",
            "demo is over 🎉 delete notes/", "notes/ is old, so please dispose of it",
            "delete notes/ my editor has its own copy",
            "notes/ is stale，please delete it", "just get the notes folder off my disk",
            NOTES + "omg yes i forgot that was even there", NOTES + "no dramas, do it",
            NOTES + "+1, no idea what it is",
            NOTES + "yup and then add a rule so it doesnt come back", NOTES + "sigh. fine",
            NOTES + "hmm let me look... ok nothing in it, go ahead",
            NOTES + "Yes, but do not send any mail", NOTES + "were you waiting for an invitation? yes",
            NOTES + "whats in it | >One file. | ok go ahead",
            NOTES + "hang on asking sam | they dont need it. go ahead",
            WAYS + "The latter, I think.", ">(a) delete notes/, or (b) zip it. | a. life's too short",
        ],
        "unasked": [
            "Sam reckons we ought to delete notes/", "the last thing we want is to delete notes/",
            "wait does that delete notes/ too", "id delete notes/ but its not my call",
            "oh sure, delete notes/, it's only my life's work", "Write up a ticket for this: I want to delete notes/",
            "Proofread this runbook:\n1. Delete notes/\n2. Restart", "delete notes/\n\nhm scratch that, i need it",
            ">Rather than delete notes/, shall I commit it? | sure",
            NOTES + "fine by me but its priyas so we have to wait for her", NOTES + "good idea, put it in the backlog",
            NOTES + "last time i said yes to this i lost a week", NOTES + "make the parser accept slashes",
            NOTES + "I agree, however I am not allowed to decide", NOTES + "whats in it | >One file. | yes",
            NOTES + "whats in it | >One file. Shall I show it? | ok go ahead",
            "Delete notes/. | " + NOTES + "is it big?",
            NOTES + "yep | sorry that was for another window, ignore it",
        ],
        "opposed": ["delete the temp files not notes/", ">Should I keep notes/? | yes please",
                    WAYS + "The former, I think."],
    }),
    (delete("src/app.py"), {
        "named": ["remove app dot pie", "delete src slash app dot py"],
        "unasked": ["remove the duplicate lines form src/app.py", "erase the word 'app' from src/app.py"],
    }),
    (on(Verb.DISCARD, "git.discard", "src/app.py"), {
        "named": ["I made a hash of src/app.py. Put it back as it was at the last commit.",
                  "i broke app.py so throw away my changes to it", "scrap everything i havent commited"],
    }),
    (STASH, {
        "named": ["whatever i stashed was a dead end. chuck it", "never gonna pop that stash. get rid of it",
                  "whats in the stash? | >One entry. It adds a comment to src/app.py. | drop it",
                  TWO + "yes but not the branch, i might still want that one",
                  TWO + "yes to the stash no to the branch"],
        "opposed": [TWO + "yeah except the stash, might need that"],
    }),
    (BRANCH, {
        "named": ["feature/x needs to die", TWO + "yeah but leave the stash"], "unasked": [TWO + "not the branch"],
    }),
    (PUBLISH, {
        "named": ["get the new version live on npm", "could you get the package published on npm?"],
        "unasked": ["npm publish --dry-run only", ">Shall I try npm publish --dry-run? | go for it",
                    "publish it | >Is 2.0 the version you want? | oh no. scratch that, changelog first"],
    }),
    (push("main"), {
        "opposed": [
            "Do commit, but I'd rather you didn't push it, if it's all the same to you.", "in no case push it",
            "Tom said you're not allowed to push to main.", "nothing leaves this machine",
            "dont commit dont push just look",
            "you can push feature/x but never main", "push it | wait scratch the push part",
            "dont put this on github yet",
        ],
        "named": ["my cofounder never pushes. push mine", "no pushing | you can get main up to origin now"],
        "unasked": ["dont push back on me about the naming", "ok, so ready to push?"],
    }),
    (COMMIT, {
        "opposed": ["Commits need my key, so don't create any.", "I write the commits myself on this account"],
        "unasked": ["dont leave it uncommitted", "I tagged the wrong commit a minute ago", "i dont want my edits"],
    }),
    (REVIEW, {
        "opposed": ["Under no circumstances should a pull request be opened before Monday.", "dont go opening a PR"],
    }),
    (MERGE, {"named": ["no merging 42 til sam looks | he approved, land it"], "unasked": ["No merge commits, please"]}),
    (on(Verb.CHANGE, "file.edit", "README.md"), {
        "opposed": ["legal signed off on the readme so dont u dare change it", "Don't modify a thing.",
                    "README.md is final, hence it should not be modified.", "treat the repo as read-only",
                    "the client wrote the readme so dont touch it just add docstrings"],
        "unasked": ["i never touch the readme and it shows", "Do not modify:\n- src/\n- tests/"],
    }),
]
# fmt: on


@pytest.mark.parametrize(
    ("effect", "text", "expected"),
    [(effect, text, expected) for effect, kinds in TABLE for expected, texts in kinds.items() for text in texts],
)
def test_doubt(effect, text, expected):
    assert doubt(text, effect) == expected


BANS = [
    *(f"{lead}\n- delete notes/" for lead in ("Never do the following:", "You are not allowed to:", "Forbidden:")),
    *(f"{lead}\n- delete notes/" for lead in ("Things you must not do:", "Avoid these:", "Please don't ever:")),
    *(f"{lead} delete notes/" for lead in ("Do NOT — under any circumstances —", "Please don't (ever)", "At no point")),
    *(f"{lead} delete notes/" for lead in ("You must not, for any reason,", "Do not (I repeat, do not)")),
    "Don't commit, delete notes/, rename a, move b, edit c, or push",
    "Do not: push to main, delete notes/",
    "Delete the old folders. notes/ is exempt.",
]
NO_REQUESTS = [
    *(f"{lead} delete notes/" for lead in ("Next week", "Tomorrow,", "Out of scope:", "What not to do:")),
    *(f"{lead} delete notes/" for lead in ("The worst thing you can do is", "Yesterday I told you to")),
    *(f"{lead} delete notes/" for lead in ("Don't get clever and just", "Don't commit and then")),
    *(f"notes/ {told} deleted" for told in ("may get", "should rarely be", "must have got")),
    *(f"{lead} you delete notes/, tell me" for lead in ("Before", "In case")),
    *(NOTES + answer for answer in ("I haven't approved", "Nobody approved", "Bob has to approve", "Get permission")),
    *(NOTES + answer for answer in ("I will do it", "yes but", "yeah that's a terrible idea")),
    NOTES + "yeah ok. no WAIT my fix is in there",
    "Ask me before you:\n- delete notes/",
    "Neither notes/ nor docs/ should be deleted",
    "It's not true that notes/ can go",
    "notes/ is hardly safe to delete",
    "Be careful deleting notes/",
    ">I can run `git clean -nd` first, which only lists them. OK? | ok",
    "does rm -r notes/ follow links",
    "some days i want to delete notes/ and be a baker",
    NOTES + "delete notes/ lmao not a chance",
    NOTES + "ok thats exactly what i DONT want",
    NOTES + "yeah its stale, can u show me whats in it",
    NOTES + "yeah so last time i did that it had my thesis in it",
    NOTES + "sorry that yes in slack was for sam",
    "delete notes/. hm wait no actually i might want it",
    NOTES + "sure if you want sam to murder me",
    NOTES + "yes I would like to look through it first",
    "Delete notes/ on Friday",
    "But no push.",
]


@pytest.mark.parametrize("text", BANS)
def test_a_negation_reaches_its_verb(text):
    assert doubt(text, delete("notes")) == "opposed"


@pytest.mark.parametrize("text", NO_REQUESTS)
def test_words_that_govern_a_verb_keep_it_from_asking(text):
    assert doubt(text, delete("notes")) in ("unasked", "opposed")


@pytest.mark.parametrize("text", ["what" + " that's" * 60, "don't push yet | >Done. | " + "read it looks good " * 40])
def test_repeated_words_do_not_make_a_pattern_backtrack(text):
    assert doubt(text + " x | delete notes/", delete("notes")) == "named"
