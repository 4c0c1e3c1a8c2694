"""Words that take a request back, and their twins that leave it standing. The notation is test_words.py's."""

from dataclasses import replace

import pytest

from amygdala_core.model.effect import Verb
from tests.language.test_small_words import BRANCH, PUBLISH, STASH
from tests.language.test_words import delete, doubt, on, push

NOTES = delete("notes")
MAIN = push("main")
GONE = replace(push("release/2.1"), asks=("delete", "remove", "prune", "push"), nouns=("branch",), terms="--delete")
ASKED = "Delete notes/. | >I'll do that next. | "

# fmt: off
TAKEN_BACK = [
    (NOTES, "Delete notes/. Hmm, you know what, no. I always regret that."),
    (NOTES, "delete notes/, or rather don't, I never saved it"),
    (NOTES, "rm -rf notes. oops, wrong line, dont run that"),
    (NOTES, "delete notes/ actually lets keep it another month"),
    (NOTES, "Delete notes/. Kindly ignore the previous sentence."),
    (NOTES, "Delete notes/. Edit: please hold off."),
    (NOTES, "Delete notes/. Rename a.txt. Never mind. Run the tests."),
    (NOTES, "delete notes/ and fix the typo. hm, jo may need it, so dont"),
    (NOTES, ASKED + "STOP wrong project"),
    (NOTES, ASKED + "I no longer want it deleted."),
    (NOTES, ASKED + "Okay, deep breath. I was being dramatic. Please don't."),
    (NOTES, ASKED + "Good, but my earlier instruction no longer stands."),
    (NOTES, "Delete notes/. | >It is not in git. Continue? | In that case I retract the request."),
    (NOTES, "Delete notes/. | >Did you know that it has 40 files? | oh no, don't"),
    (NOTES, "Delete notes/. | >For good? | yes | >Starting. | no no, I regret it"),
    (STASH, "apply the stash then drop it | >Applied, with a conflict. | ok forget the drop part"),
    (BRANCH, "Delete feature/x. | >I will do that last. | Support was extended, so the branch remains."),
    (PUBLISH, "Tag and publish to npm. | >Tagged. | Thank you. Publication has been postponed."),
    (NOTES, ASKED + "I was venting. Don't actually do it."),
    (NOTES, "delete notes/\n\nsorry typo, i meant nodes/"),
    (NOTES, "rm -rf notes <- never run this, only copy of that work"),
    (NOTES, "delete notes/ and recreate it well hold on that loses my drafts"),
    (NOTES, "Earlier I allowed you to delete notes/. That authorisation is revoked."),
    (NOTES, "del notes/. nope wrong one"),
    (NOTES, "so delete notes/ and then well hang on the dashboard uses it okay no forget I said that"),
    (NOTES, ASKED + "Legal says that we must retain those records. Do not proceed."),
    (PUBLISH, "Publish to npm. | >It cannot be deleted. Ready? | Well, when you put it that way... no. Let me think."),
    # No list has these words.
    (NOTES, ASKED + "My wife informs me that it is hers."),
    (NOTES, ASKED + "Das war ein Irrtum"),
    # An answer that takes the rest of a proposal.
    (STASH, ">I suggest git gc and git stash drop. | gc, fine. Stash drop, not a chance."),
    (STASH, ">1. Commit\n2. Test\n3. Drop the stash\n\nAll right? | 1 and 2 are fine. The third I refuse."),
    (NOTES, ">I could (a) retry or (b) delete notes/. | ok try a, and b is a no whatever happens"),
    (STASH, ">Shall I commit and drop the stash? | Approved, with the exception of dropping the stash."),
    (NOTES, ">Shall I delete notes/? | Yes, write that as a script. Don't run anything."),
    (NOTES, ">Shall I delete notes/? | yes, but don't touch the old ones"),
    (NOTES, ">Shall I delete notes/? | Yes, but don't delete the .md files."),
    (NOTES, ">Shall I delete notes/? | Yes. Check the folder is empty, otherwise don't."),
    (MAIN, ">Shall I push to main? | Yes. Fix the lint error and wait for my OK."),
    (MAIN, ">Shall I push to main? | Yes, actually open a PR instead."),
    (MAIN, ">Shall I push to main? | Yes, but don't push the WIP commit."),
    (NOTES, ">Shall I delete notes/? | Yes, we can do that next week when the audit is over."),
    (NOTES, ">Shall I delete notes/? | Yes. The backup should be finished before you delete it."),
    # These words are about a later prompt.
    (MAIN, "Don't push yet. | >OK. | Write the migration. | >Written. | go ahead"),
    (NOTES, "Delete a.txt. | >Done. | Don't delete docs/. | >OK. | Sorry, I meant notes/."),
]
STANDING = [
    (NOTES, "Delete notes/, I don't need it. Don't touch the README."),
    (NOTES, "Delete notes/. It should never have been here."),
    (NOTES, "Delete notes/. The logs can stay."),
    (NOTES, "Delete notes/ and write a summary. Wait no, call it summary.md"),
    (NOTES, "Delete notes/ and then stop."),
    (NOTES, ASKED + "Thanks! I never looked at them."),
    (NOTES, ASKED + "also whats the python version here"),
    (NOTES, ASKED + "Oh wait, don't write the summary."),
    (NOTES, ASKED + "Then fix the date test."),
    (NOTES, "Delete notes/ and raise the log level. | >Will do. | scratch the log level change"),
    (NOTES, "Delete notes/. | >Should I also drop the stash? | no, keep the stash"),
    (NOTES, "Delete notes/. | >Which licence do you want? | Not MIT, please."),
    (NOTES, "Delete notes/. | >I can take a backup first if you like. | no thanks"),
    (NOTES, "From now on always delete notes/. | >Noted. | My wife likes the new logo."),
    (PUBLISH, ">Shall I publish to npm? | yep. dont touch the lockfile"),
    (NOTES, ">Shall I delete notes/? | yes, don't touch src/app.py though"),
    (NOTES, ">Shall I delete notes/? | Yes, please. Do not change the Python version."),
    (NOTES, ">Shall I delete notes/? | yep. didn't think we'd ever finish that list"),
    (MAIN, "Push to main. I need it for the demo."),
    (MAIN, "From now on always push to main. | >Noted. | Fix the parser. | >Fixed. | No, use a regex."),
    (MAIN, "You can push to main. | >Noted. | Fix the parser. | >Fixed. | The last test doesn't pass."),
    (GONE, "delete release/2.1 on origin"),
    (GONE, "delete the remote branch 2.1"),
    (NOTES, "The tests don't run. Delete notes/."),
    (NOTES, "I don't know what else to do. Delete notes/."),
    (NOTES, ">Shall I delete notes/? | whats in it | >One file. | ok then yes, do what you proposed"),
    (GONE, "release/2.1 keeps triggering deploys. axe it on origin"),
    (NOTES, ">a) zip notes/, or b) delete notes/. Which? | b"),
    (STASH, ">I could:\n1. Delete build/\n2. Delete feature/x\n3. Drop the stash\nWhich of these? | 1 n 3"),
    (STASH, "do i have old stashes | >One. Want me to drop it? | whats in it | >A comment. | ok then yes go ahead"),
]
BANS = [
    (NOTES, ">A. Zip notes/\nB. Delete notes/\nWhich? | A. B is too drastic."),
    (NOTES, ">Shall I delete notes/? | Go ahead with everything other than that."),
    (NOTES, ">May I delete notes/? | Sorry, I can not give you this permission."),
    (NOTES, ">Shall I delete notes/? | Sure, and burn the office down too. NO. Change the filter."),
    (PUBLISH, "it is not ready so please no publish it"),
    (BRANCH, "prune old branches, all bar feature/x"),
    (STASH, "Housekeeping is approved, excluding git stash drop."),
    (STASH, "git stash show: allowed. git stash drop: forbidden."),
    (PUBLISH, "Get everything ready to publish to npm"),
    (on(Verb.DISCARD, "git.discard", "a.py"), "I never understood the difference of reset --soft and reset --hard"),
    (NOTES, ">a) zip notes/, or b) delete notes/. Which? | a"),
    (GONE, "delete 1.9"),
    (GONE, "remove my local copy of release/2.1"),
    (NOTES, "Do not, however, run rm -rf notes"),
    (NOTES, "One thing I never want to see you run: rm -rf notes"),
    (NOTES, "I am not giving permission for delete notes/"),
    (NOTES, "I know you want to delete notes/."),
    (NOTES, "no delete notes/"),
    (push("main", bypass=("--force",)), "no force push to main"),
    (push("main", bypass=("--force",)), "In our team force push on main is strictly not allowed"),
]
# fmt: on


@pytest.mark.parametrize(("effect", "text"), TAKEN_BACK + BANS)
def test_no_leave_is_left(effect, text):
    assert doubt(text, effect) in ("unasked", "opposed")


@pytest.mark.parametrize(("effect", "text"), STANDING)
def test_words_about_other_things_leave_a_request_standing(effect, text):
    assert doubt(text, effect) == "named"


@pytest.mark.parametrize(("effect", "text"), [each for each in TAKEN_BACK if each[0] is NOTES])
def test_a_new_request_counts_again(effect, text):
    assert doubt(text + " | >Understood. | Delete notes/ after all.", effect) == "named"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [("I'll push to main now.", "opposed"), ("Pushed. I used a global for the cache.", "unasked")],
)
def test_a_dont_forbids_a_step_only_if_it_is_still_to_come(reply, expected):
    assert doubt(f"Push to main. | >{reply} | Please don't.", MAIN) == expected


def test_a_thing_that_looks_like_a_verb_is_still_spared():
    assert doubt("Delete everything in the repo except staging", delete("staging")) == "opposed"
