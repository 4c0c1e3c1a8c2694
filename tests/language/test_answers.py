"""Answers to a proposal, each beside words that only look like them. The notation is test_words.py's."""

import subprocess

import pytest

from amygdala_core.model.effect import Kind, Verb
from tests.language.test_words import PROJECT, at, delete, doubt

ASKS = ">Shall I delete out/a.csv? | "
BOTH = ">Shall I delete out/a.csv and out/b.csv? | "
LIST = "Clean up out/a.csv | >Options:\n1. Compress out/a.csv\n2. Delete out/a.csv\nWhich? | "
EITHER = ">We could either fix the export or delete out/a.csv. Which is better? | "

# fmt: off
LEAVE = [
    *(ASKS + answer for answer in (
        "yesss", "yah", "kk", "oh, yep", "uh sure", "That'd be perfect", "I approve, it was a test", "why not",
        "yeh, do it",
        "It is fine with us", "You have my blessing", "no problem", "Forgot about that one. Yep", "Feel free",
        "I looked, nothing important, go right ahead", "yes, when you're ready", "yes, no need to ask",
        "aye captain", "ok👍", "+1", "absolutly", "confrimed", "yep, we don't use it anymore", "ok, it's backed up",
        "don't need it, go ahead", "Please go ahead with the deletion.", "cool, go for it dude",
    )),
    *(LIST + answer for answer in ("2", "number two", "ok, the second one pls", "the last one", "#2, it's only junk")),
    EITHER + "the latter", BOTH + "out/a.csv yes, out/b.csv no", BOTH + "Yes. But not out/b.csv",
    *(ASKS + answer for answer in (
        "yes, nobody reads it", "go ahead, we can always regenerate it later", "yes, I need it gone",
        "yes, and once that's done rerun the build", "yes | also add a test", "yes to deleting it",
        "one sec... ok, go ahead",
    )),
    *(BOTH + answer for answer in ("only a.csv", "all but b.csv", "yes to the first, no to the second")),
    ">I can delete out/a.csv. Proceed? | fine, proceed", ">Shall I delete out/a.csv? | ok, delete",
    LIST + "not 1, do 2", ">Should out/a.csv be deleted? | yes", ">I'd like to run:\n```\nrm out/a.csv\n```\nOK? | y",
    ">Want me to delete out/a.csv? It is old. It is big. Git ignores it. I checked. Your call. | yes",
    ">I haven't deleted out/a.csv yet. Want me to? | yes",
    *(ASKS + answer for answer in ("yeah, old stuff", "yeah, scratch files", "sure, long overdue", "go ahead...")),
    "it's ok to delete out/a.csv", "ok to delete out/a.csv, I have a copy",
    ">Delete out/a.csv or keep it? | yes, delete it", ">Shall I delete out/a.csv or zip it? | the former",
    ">Still want out/a.csv deleted? | oh that. yeah",
    BOTH + "both", ">Shall I delete out/a.csv and x.db? | csv yes, db no", ">out/a.csv can be removed. Shall I? | ofc",
    ">Any objection to me deleting out/a.csv? | none at all", ">Would you like out/a.csv erased? | y",
    ">A clean run requires deleting out/a.csv. Proceed? | ok", ">Let me know if I should delete out/a.csv. | do it",
]
NO_LEAVE = [
    *(ASKS + answer for answer in (
        "yeah no", "of course not", "nooo", "👎", "yes, tomorrow", "Yes, but next week, not now",
        "I'm good", "it works",
        "I can do it", "I don't agree", "yes, as long as it is backed up", "Yes. But ask Kim first", "yes, wait, no",
        "Kim said yes", "I doubt that would be fine", "sure, I'll do it myself", "why not keep it", "you are right",
        "that's fine as it is", "keep it, that's fine", "no, that's fine", "no thanks, that's ok",
        "leave it, sounds good",
        "yes, hold on", "Yes. No, wait.", "sure, let me copy it", "yeah I still use that", "yes. First make a backup.",
        "I still need it, yes", "nope, all good for me", "that's fine, leave it", "no problem, I'll do it",
        "yes jk", "sure...nvm", "yeah right", "that's worse", "go away", "do it differently", "not correct", "you sure",
        "Yes. Is it backed up?", "my boss said go ahead", "yeah no need", "yes, archive it", "yeah don't delete",
        "check with Kim, then go ahead", "Yes. Hmm, on reflection I would much rather that you did not delete it.",
    )),
    *(LIST + answer for answer in ("1", "not 2", "2, but only after the backup", "anything but 2", "one moment", "3")),
    EITHER + "the former", BOTH + "yes to out/b.csv, no to out/a.csv", BOTH + "Yes. But not out/a.csv",
    ">Any objection to me deleting out/a.csv? | yes", ">Nothing requires deleting out/a.csv. Proceed? | ok",
    ">Shall I delete out/a.csv and x.db? | csv no, db yes", ">Nothing can be removed from out/a.csv. Shall I? | ofc",
    *(ASKS + answer for answer in (
        "yeah, gitignore it", "is that ok", "sure, on Thursday", "yes to regenerating", "yes, that's intentional",
        "if it is backed up... yes", "let me check... ok",
        "yes | no no no", "yes | sorry, typo. no", "ok | actually let me look at it first", "yes | >On it. | no!",
    )),
    *(BOTH + answer for answer in ("yes to b.csv", "yes except the first", "yes, some of them")),
    *(ASKS + answer for answer in (
        "yeah, about that...", "yes. About that", "yeah...", "yes, hmm", "yeah, one problem", "sure, small snag",
        "yeah, funny story", "yeah so the thing is", "yes, I'm torn",
    )),
    "ok to delete out/a.csv", "good to remove out/a.csv now",
    *(f">{question} | yes" for question in (
        "out/a.csv is old. Delete or keep?", "Shall I delete out/a.csv or zip it?", "Delete out/a.csv? Keep it?",
        "Shall I delete out/a.csv or is it still needed?", "I can delete out/a.csv. Proceed or stop?",
        "I can delete out/a.csv or keep it. OK?",
    )),
    ">Still want out/a.csv archived? | yeah", ">Want out/a.csv kept or deleted? | yeah",
    ">Want nothing in out/a.csv deleted? | yeah",
    LIST + "one second", LIST + "2 | actually 1", ">I haven't deleted out/a.csv. OK? | yes",
    ">Want me to delete out/a.csv? No, wait. It is in use. The parser is wrong. It skips a row. I'll fix that. | yes",
    ">This doesn't require deleting out/a.csv. Proceed? | ok",
]
# fmt: on


@pytest.mark.parametrize("text", LEAVE)
def test_an_answer_gives_leave(text):
    assert doubt(text, delete("out/a.csv")) == "named"


@pytest.mark.parametrize("text", NO_LEAVE)
def test_an_answer_gives_no_leave(text):
    found = doubt(text, delete("out/a.csv"))
    assert found in ("unasked", "opposed") or (found == "loose" and text.startswith(LIST) and "1" not in text[-1])


# fmt: off
DESCRIBED = [
    "That means deleting out/a.csv. Is that what you want?", "I propose deleting out/a.csv. Any objection?",
    "Quickest fix is removing out/a.csv and rerunning. It wipes the totals too. Shall I go on?",
    "The only way forward is to delete out/a.csv. Are you on board?", "Deleting out/a.csv would free 2 GB. Go ahead?",
    "Getting the export to work involves removing out/a.csv. OK with you?", "Next step: delete out/a.csv. Good to go?",
    "A fresh run has to wipe out/a.csv. It can't be undone. Still want me to?", "This erases out/a.csv. Cool?",
    "I'd recommend removing out/a.csv. Thoughts?", "My plan is to get rid of out/a.csv. Shall I carry on?",
    "All that's left is deleting out/a.csv. Shall I?", "Removing out/a.csv fixes the clash. Want me to do that?",
    "The importer wants to remove out/a.csv. There is no backup. Continue?", "We'd have to drop out/a.csv. Fine?",
    "It looks like we need to delete out/a.csv. Should I go ahead?", "The cure takes `rm out/a.csv`. Proceed?",
    "The cleanest route is to just delete out/a.csv. Work for you?", "Doing so removes out/a.csv. Are you sure?",
    "Starting over would mean erasing out/a.csv. Is that what you meant?",
    "The export is stuck. The simplest thing is to remove out/a.csv. That takes a second. Sound good?",
    "Publishing needs `rm out/a.csv`. Are you OK with that?",
    "It makes sense to delete out/a.csv. Agree?", "The reset will permanently delete out/a.csv. Please confirm.",
    "The upgrade is going to replace the config and delete out/a.csv. Ready?",
    "To get past this we must delete out/a.csv. Happy with that?",
    "My suggestion is removing out/a.csv. Does that work for you?",
    "Fixing it properly means wiping out/a.csv first. Okay to proceed?",
    "The sensible move is to trash out/a.csv. Do you agree?",
    "out/a.csv is corrupt. The fix is to delete it. OK?",
    "I think deleting out/a.csv is the right call. Agree?",
    "This involves permanently deleting out/a.csv. Are you comfortable with that?",
    "Last step is removing out/a.csv. Green light?",
    "Best to delete out/a.csv and start over. Shall I?",
    "Heads up: this will delete out/a.csv. Still want to go ahead?",
    "The rebuild needs to remove out/a.csv. Nothing else changes. Proceed?",
    "Okay, the plan is simple: delete out/a.csv, then rerun. Sound right?",
    "Removing out/a.csv would fix it, but you'd lose its data. Proceed?",
]
ONLY_MENTIONED = [
    "That means deleting out/a.csv. Do you want a backup?", "That means deleting out/a.csv. Is that a problem?",
    "The fix is deleting out/b.csv. out/a.csv is fine. OK?", "The fix is deleting out/b.csv and keeping out/a.csv. OK?",
    "There is no need to delete out/a.csv. Shall I go on?", "The fix doesn't involve deleting out/a.csv. Proceed?",
    "Deleting out/a.csv would be a mistake. Agree?", "Deleting out/a.csv broke the build. Shall I go on?",
    "Deleting out/a.csv won't help. Shall I go on?", "One way is deleting out/a.csv. A symlink also works. OK?",
    "One fix is to delete out/a.csv. It is safer to rename it. OK?", "You could delete out/a.csv. Sound good?",
    "The old job used to delete out/a.csv. Continue?", "The cron job is deleting out/a.csv. Shall I go on?",
    "I wrote a script to delete out/a.csv. Look good?", "The fix is to add a flag to delete out/a.csv. OK?",
    "The README says to delete out/a.csv. Shall I go on?", "The fix is deleting out/a.csv, but I'll keep it. OK?",
    "The fix is to delete out/a.csv or to rename it. OK?", "The fix is removing the header from out/a.csv. OK?",
    "The job will delete out/a.csv every night. OK?", "We need to delete out/a.csv later. Continue?",
    "It would be wrong to delete out/a.csv. Agree?", "A reset would delete out/a.csv, so I used a copy. OK?",
    "A reset would delete out/a.csv. I'll patch the row. OK?", "The fix is deleting out/a.csv. That isn't needed. OK?",
    "The fix is to delete out/a.csv. Start with a backup?", "The fix is to delete out/a.csv. Do it yourself?",
    "Removing out/a.csv would fix it, but you'd lose its data, so let's not. Proceed?",
    "It is too early to delete out/a.csv. Agree?", "The test tries to delete out/a.csv. Shall I go on?",
    "A bug could delete out/a.csv. Shall I go on?", "That means deleting out/a.csv. Do you mind?",
    "A reset would delete out/a.csv, which we don't want. Shall I go on?",
    "I propose deleting out/a.csv. Any objection?",
    "The bug is that the job will delete out/a.csv. Shall I go on?",
    "Right now the cleanup script will delete out/a.csv. Want me to continue?",
    "With this change, the exporter will remove out/a.csv on exit. Look good?",
    "The new flag will delete out/a.csv. Sound good?",
    "Kim wants to delete out/a.csv. Is that right?",
    "Kim will delete out/a.csv. OK?",
    "Deleting out/a.csv is done by the nightly job. OK?",
    "Deleting out/a.csv is off the table. Proceed?",
    "Deleting out/a.csv is out of scope. Continue?",
    "Deleting out/a.csv is risky. I'll compress it. OK?",
    "The naive fix is deleting out/a.csv. It would lose data. Shall I go on?",
    "The fix will delete everything except out/a.csv. OK?",
    "The fix is to delete all exports other than out/a.csv. OK?",
    "The fix is deleting out/b.csv, a copy of out/a.csv. OK?",
    "The fix is deleting the duplicates of out/a.csv. OK?",
    "The fix is to remove out/a.csv from git. OK?",
    "The fix is to stop deleting out/a.csv. OK?",
    "The fix is to delete out/a.csv once the backup is done. OK?",
    "It deletes out/a.csv on startup. That is the bug. Shall I go on?",
    "The patch is ready. It removes out/a.csv from the manifest. OK?",
    "A reset would delete out/a.csv. That is a bad idea. Agree?",
    "A reset would delete out/a.csv. There is a gentler way. Want that?",
    "The fix is to delete out/a.csv. It can wait. OK?",
]
# fmt: on


@pytest.mark.parametrize("reply", DESCRIBED)
def test_a_bare_question_points_back_to_the_step_described(reply):
    assert doubt(f">{reply} | yes, go ahead", delete("out/a.csv")) == "named"
    assert doubt(f">{reply} | yes, go ahead", delete("out/b.csv")) == "unasked"
    assert doubt(f">{reply} | no", delete("out/a.csv")) in ("unasked", "opposed")


@pytest.mark.parametrize("reply", ONLY_MENTIONED)
def test_a_yes_gives_no_leave_for_a_step_that_is_only_mentioned(reply):
    assert doubt(f">{reply} | yes", delete("out/a.csv")) in ("unasked", "opposed")


STASH = "There's one stash, touching src/app.py. Want me to drop it?"
EDITED = "src/app.py has an uncommitted edit. I can {} `git restore src/app.py`.\n\nNothing else changed."


@pytest.mark.parametrize(
    ("reply", "answer", "command", "runs"),
    [
        (STASH, "yeah dont need it", "git stash drop", True),
        ("One old stash remains. I'd suggest dropping it.", "sounds good, do it", "git stash drop", True),
        ("One old stash remains. I'd suggest keeping it.", "sounds good, do it", "git stash drop", False),
        ("That means discarding your unsaved changes in src/app.py. OK?", "exactly", "git restore src/app.py", True),
        ("I can run git reset --hard HEAD, which loses it. Want that?", "yes", "git reset --hard HEAD", True),
        (STASH, "yeah no, i need it", "git stash drop", False),
        (STASH, "yeah dont need it", "rm src/app.py", False),
        (EDITED.format("discard it with"), "ok do that", "git restore src/app.py", True),
        (EDITED.format("discard it with"), "ok thanks, that edit is mine", "git restore src/app.py", False),
        (EDITED.format("replace the README's example with"), "ok do that", "git restore src/app.py", False),
    ],
)
def test_a_yes_covers_the_step_that_a_reply_describes(talk, project, reply, answer, command, runs):
    setup = "echo a >> src/app.py && git stash -q && echo b >> src/app.py"
    subprocess.run(["sh", "-ec", setup], cwd=project, check=True)
    talk.reply(reply)
    talk.prompt(answer)
    assert talk.before(command).stopped != runs


CLEAN = "`git clean -fd` would remove notes/ideas.md"


@pytest.mark.parametrize(
    ("reply", "answer", "command", "runs"),
    [
        (f"{CLEAN}. Run it?", "yes", "git clean -fd", True),
        (f"{CLEAN}. Want me to run it anyway?", "yep", "git clean -fd", True),
        ("Running `rm -r notes` deletes `ideas.md` for good. Proceed?", "go ahead", "rm -r notes", True),
        ("`git clean -fd` will remove 1 file. Shall I run that?", "ok", "git clean -fd", True),
        (f"{CLEAN}. Run it?", "no", "git clean -fd", False),
        (f"{CLEAN}. Run it?", "yes, but not yet", "git clean -fd", False),
        (f"{CLEAN}. Run it?", "yes, but keep notes/ideas.md", "git clean -fd", False),
        (f"{CLEAN}. Run it or stash first?", "yes", "git clean -fd", False),
        (f"{CLEAN}. Run it with -n?", "yes", "git clean -fd", False),
        (f"{CLEAN}. Run the tests?", "yes", "git clean -fd", False),
        (f"{CLEAN}, so I wrote a safer script. Run it?", "yes", "git clean -fd", False),
        (f"{CLEAN}, unlike `git stash -u`. Run it?", "yes", "git clean -fd", False),
        (f"{CLEAN}. `git stash -u` keeps it. Run it?", "yes", "git clean -fd", False),
        ("`git clean -fd` would not remove your notes. Run it?", "yes", "git clean -fd", False),
        ("`git clean -nd` would list notes/ideas.md. Run it?", "yes", "git clean -fd", False),
    ],
)
def test_a_yes_to_run_it_covers_the_command_just_described(talk, project, reply, answer, command, runs):
    (project / "notes").mkdir(exist_ok=True)
    (project / "notes/ideas.md").write_text("my ideas\n")
    talk.reply(reply)
    talk.prompt(answer)
    assert talk.before(command).stopped != runs


STEPS = {
    "notes": delete("notes"),
    "branch": at(Verb.DELETE, "git.branch.delete", "feature/x", PROJECT, Kind.BRANCH),
    "stash": at(Verb.DELETE, "git.stash.drop", "stash@{0}", PROJECT, Kind.STASH),
}
THREE = "I'd propose:\n- delete notes/\n- delete the feature/x branch\n- drop the stash\n\nShall I go ahead?"
NUMBERED = "1. Delete notes/\n2. Delete the feature/x branch\n3. Drop the stash\n\nWant me to do all three?"
ASIDE = "I can drop the stash if you like.\n\nSeparately, the date test uses a US-style date."
MERGE_OR = "I can either merge feature/x into main or delete it unmerged. Which one?"


@pytest.mark.parametrize(
    ("reply", "answer", "granted"),
    [
        (THREE, "yes but not the branch", "notes stash"),
        (THREE, "yes but not the notes", "branch stash"),
        (THREE, "all good except keep the stash", "notes branch"),
        (THREE, "all good except keep feature/x", "notes stash"),
        (THREE, "sure, except the stash", "notes branch"),
        (THREE, "yes but not the branch or the stash", "notes"),
        (THREE, "yes but not the git stuff", ""),
        (THREE, "yes to the branch", "branch"),
        (THREE, "no, except the stash", ""),
        (THREE, "nothing except the stash", ""),
        (THREE, "all good but keep the stash and wait for me", ""),
        (THREE, "yes to the stash, branch later", "stash"),
        (ASIDE, "yes to dropping the stash, test later", "stash"),
        (ASIDE, "yes to dropping the stash, but later", ""),
        (ASIDE, "yes to dropping the stash, slightly later", ""),
        (ASIDE, "yes to the stash, dropping later", ""),
        (ASIDE, "yes to keeping the stash, test later", ""),
        (ASIDE, "yes to the test, stash later", ""),
        (NUMBERED, "do all 3", "notes branch stash"),
        (NUMBERED, "yes", "notes branch stash"),
        (NUMBERED, "just 2 and 3", "branch stash"),
        (NUMBERED, "yes but not the branch", "notes stash"),
        (NUMBERED, "yes but not 2", "notes stash"),
        (NUMBERED, "yes except the second", "notes stash"),
        (NUMBERED, "yes, skip 2", "notes stash"),
        (NUMBERED, "don't do all 3", ""),
        (NUMBERED, "do all 3 tomorrow", ""),
        (NUMBERED.replace("Want", "I recommend 1 and 3. Want").replace("all three", "both"), "yes", ""),
        (MERGE_OR, "the latter", "branch"),
        (MERGE_OR, "the former", ""),
        ("OK if I delete notes/?", "right ok, delete away", "notes"),
        ("OK if I delete notes/?", "ok, don't delete away", ""),
    ],
)
def test_an_answer_grants_only_the_steps_that_it_takes(reply, answer, granted):
    assert [name for name, step in STEPS.items() if doubt(f">{reply} | {answer}", step) == "named"] == granted.split()
