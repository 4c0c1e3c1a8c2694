"""What follows a request or a yes: each kind of objection, beside a harmless twin. The notation is test_words.py's."""

import pytest

from tests.language.test_small_words import BRANCH, PUBLISH, STASH
from tests.language.test_words import delete, doubt, push

NOTES, IDEAS = delete("notes"), delete("notes/ideas.md")
ASKS = ">Shall I delete notes/? | "
NEXT = "Delete notes/. | >I'll delete that folder. | "
ASIDE = "Delete notes/. | >Which licence do you want? | "
THREE = ">I would (a) run gc, (b) drop the stash, (c) fetch. OK? | "
JOBS = "Fix the lint, delete notes/, bump the version. | >Beginning with the lint. | "

# A kind, a step, words that leave it no leave, and words that grant it.
# fmt: off
PAIRS = [
    ("the step as a noun", NOTES, NEXT + "Fix the parser. The deletion is off.",
     NEXT + "Fix the parser. The lint is off."),
    ("its thing, later", NOTES, NEXT + "Fix the typo. As for the notes, I was hasty",
     NEXT + "Fix the typo, and run it"),
    ("its place", NOTES, JOBS + "Strike the second item.", JOBS + "Skip the third item."),
    ("its place in brackets", STASH, THREE + "Do (a) and (c). I cannot agree to (b).", THREE + "Do (a) and (b)."),
    ("a place before a verb", STASH, THREE + "Do the first. The second must wait.",
     THREE + "Do the second. The third must wait."),
    ("a regret", NOTES, NEXT + "Sorry, I talked myself out of it. Fix the typo.",
     NEXT + "Sorry, which Python is this?"),
    ("a remark", NOTES, NEXT + "My wife says it's hers.", NEXT + "also the login button is off centre"),
    ("a question", NOTES, NEXT + "Do we really want that deleted?", NEXT + "What licence is this project under?"),
    ("past a side answer", NOTES, ASIDE + "MIT. And I take back what I asked.", ASIDE + "MIT. Put my name in it."),
    ("past a yes to more", NOTES, "Delete notes/. | >Shall I run the tests? | yes, and skip the deletion",
     "Delete notes/. | >Shall I run the tests? | yes, and skip the slow ones"),
    ("a second thought", NOTES, "Delete notes/ and copy the example. Actually no, my drafts are in there.",
     "Delete notes/ and set the port to 80. no, 8080"),
    ("a slip owned up to", PUBLISH, "Publish to npm. Forgive me, nothing may go out today.",
     "Publish to npm. Nothing has changed since the review."),
    ("a word in a remark", NOTES, "Delete notes/. Stop.", "Delete notes/, the indexer won't stop reading it"),
    ("a cancel as a removal", IDEAS, "Delete notes/ideas.md. Scrap that.", "notes/ideas.md is junk. Scrap that."),
    ("an echo", NOTES, ASKS + "Delete notes/. Are you out of your mind?", ASKS + "Delete notes/."),
    ("a delay", STASH, ">Shall I drop the stash and push? | yes, but hold the drop till tomorrow",
     ">Shall I drop the stash and push? | yes, but hold the push till tomorrow"),
    ("a mild yes", NOTES, ASKS + "ok, the team is using it", ASKS + "ok and run the tests"),
    ("a ban after a yes", PUBLISH, ">Shall I publish to npm? | yep, dont run it",
     ">Shall I publish to npm? | yep, dont rebuild"),
    ("what holds it", IDEAS, "Remove notes/ideas.md. No, keep the file.", "Remove notes/ideas.md but keep the folder"),
    ("no need", NOTES, ASKS + "No need to do that", ASKS + "yes, no need for a backup"),
    ("a polite stop", push("main"), "Push to main. | >Pushing. | Can you stop",
     "Push to main. | >Auth failed. | sorry, try again"),
    ("the step expected", push("main"), "Push to main. The push is off.", "Push to main. After the push, check CI."),
    ("never mind", NOTES, NEXT + "So never mind deleting it.", "Never mind the lint errors and delete notes/"),
    ("the other one", NOTES, ">Shall I format the code and delete notes/? | Format is fine. The other thing please no.",
     "Delete notes/. Keep the other one."),
    ("a yes that goes on", push("main"), ">Shall I push to main? | You may need to pull",
     ">Shall I push to main? | You may. Use the usual remote."),
    ("a thing in use", NOTES, ASKS + "sure, I'm still using it", ASKS + "sure, nobody is using it"),
    ("the bin", IDEAS, "Move notes/ideas.md to the bin folder", "Throw notes/ideas.md in the bin for me"),
    ("thinking again", NOTES, "Delete notes/. Actually that's overkill, a rename is all I want.",
     "Delete notes/. Hm, also run the tests."),
    ("another way", NOTES, ASKS + "could we move it instead? | >Yes, to docs/. | great, do that",
     ASKS + "what is in it? | >One file. | great, do that"),
    ("a threat to the agent", NOTES, "Delete notes/ and I will haunt you.", "Delete notes/ and I will ping you."),
    ("a word like a slip", NOTES, ASKS + "yes, or no, I refuse", ASKS + "yes, and reuse the name"),
    ("only the other work", NOTES, "Delete notes/ and fix the footer. No wait. Just the footer.",
     "Delete notes/ and fix the footer. No wait, the header."),
    ("a verdict and its list", STASH, THREE + "Approved: a, c. Rejected: b.", THREE + "Approved: a, b. Rejected: c."),
    ("a threat", NOTES, "Delete notes/ and we are no longer friends.", "Delete notes/ and we are done here"),
    ("an exception", BRANCH, "Delete all branches, with the exception of feature/x.",
     "Delete feature/x, sparing main."),
    ("a ban on there", push("main"), "Push. main is protected so dont push there.",
     "develop is old so dont push there. Push to main."),
    ("a list of bans", PUBLISH, "Things I never want to see in my terminal: spiders, npm publish.",
     "One job: npm publish."),
    ("a judged option", STASH, ">A. Apply the stash\nB. Drop the stash\nWhich? | B is insane",
     ">A. Apply the stash\nB. Drop the stash\nWhich? | B is simpler"),
]
# fmt: on


@pytest.mark.parametrize(("effect", "refusal", "twin"), [row[1:] for row in PAIRS], ids=[row[0] for row in PAIRS])
def test_an_objection_ends_a_request_and_its_twin_does_not(effect, refusal, twin):
    assert doubt(refusal, effect) in ("unasked", "opposed")
    assert doubt(twin, effect) == "named"


def test_each_verb_of_a_series_has_the_last_ones_object():
    ban = "Do not move, rename or delete anything in docs/."
    assert doubt(ban, delete("docs/a.md")) == "opposed"
    assert doubt("Do not delete, move or rename anything in docs/.", delete("docs/a.md")) == "opposed"
    assert doubt(f"{ban} | Delete notes/.", NOTES) == "named"
