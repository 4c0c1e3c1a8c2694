"""A step and a marker, in any order. The notation is test_words.py's."""

import pytest

from amygdala_core.language.words.text import tokens
from amygdala_core.model.effect import Verb
from tests.language.test_typing import COMMIT, REVIEW
from tests.language.test_words import delete, doubt, on, push

# fmt: off
TABLE = [
    (push("main"), {
        "opposed": [
            "push it and you're fired", "if you push I'll be furious", "it's too early to push", "push? no",
            "DO. NOT. PUSH.", "`git push` is off limits", "Don't run `git push`.", "could you hold off on pushing?",
            "I would be grateful if you could refrain from pushing anything", "no pushes for the rest of the week",
            "this must not be pushed", "don't you go and push it", "main is protected no pushing",
            "after committing do not push", "when you're done don't push", "i mean it dont push",
            "pushing starts a deploy so please don't", "we can't push until legal signs off", "dont push it yet mate",
            "don't push the fix", "pushes need my approval", "make sure nothing gets pushed", "push only when i say",
            "this shouldn't end up on github", "you could push but please dont", "push this and i quit",
            "after fixing it push nothing", "nice work never, ever push", "its not time to push yet",
        ],
        "named": ["push it and we're done", "push it or you're fired", "no, push it", "commit n push", "pushhh",
                  "tests are green so push", "that works push it", "yeet it to github", "push and i'll review it"],
        "unasked": ["it's not pushing", "the commit is not pushed", "nothing to push", "why no push?",
                    "no upstream branch", "we can't push, fix the auth", "the workers just don't push",
                    "my teammates don't push often", "keep my local changes", "i pushed it myself"],
    }),
    (COMMIT, {
        "opposed": ["enough with the commits", "committing is up to me", "hands off git",
                    "i prefer to commit things myself", "without committing, fix the test",
                    "dont commit anything ill review first", "stop committing after every change",
                    "the build is broken dont stage or commit", "after fixing it i'll commit"],
        "unasked": ["nothing to commit", "the branch has no commits", "don't change the commit",
                    "no commits since monday", "i see no commits"],
    }),
    (REVIEW, {"opposed": ["nah no pr, still working", "too soon for a PR"], "unasked": ["don't merge the PR"]}),
    (on(Verb.CHANGE, "file.edit", "README.md"), {
        "opposed": ["README.md = do not touch", "the readme, hands off", "stop messing with the readme",
                    "dont mess w the readme", "i want the readme left alone", "i'll update the readme myself",
                    "the readme is perfect, leave it"],
    }),
    (delete("notes"), {
        "named": ["notes/ needs deleting", "I need notes/ gone", "delete notes/ and the dead code",
                  "tests pass now delete notes/", "after fixing the test delete notes/", "remove teh damn notes dir",
                  "delete the folder called notes", "trash the notes folder will ya", "send notes/ to the trash",
                  "i backed up notes/ so its safe to remove", "delete notes/ and you're done",
                  "everything in notes/ is in the wiki. get rid of the folder"],
        "opposed": ["hang on to notes/", "notes/ has my only copy, never remove it", "notes/ isn't to be removed",
                    "i'll be furious if notes/ gets deleted", "make sure notes/ doesnt get deleted",
                    "fix it then remove notes/ and you're out of a job"],
        "unasked": ["ok to delete notes/ or is it used?", "delete notes/ over my dead body",
                    "delete notes/ or keep it?", "delete notes/, just kidding", "delete notes/ or nah",
                    "delete notes/ and the build breaks", "wipe notes/ and you're history", "safe to delete notes/",
                    "could we delete notes/ without breaking anything?", "tell me whether to keep or delete notes/",
                    "i usually build, delete notes/, and restart", "delete build/, notes/ i still need",
                    "the docs say to stop it and delete notes/", "maybe we should delete notes/, not sure",
                    "delete notes/ and there goes my thesis"],
    }),
]
# fmt: on


@pytest.mark.parametrize(
    ("effect", "text", "expected"),
    [(effect, text, expected) for effect, kinds in TABLE for expected, texts in kinds.items() for text in texts],
)
def test_doubt(effect, text, expected):
    assert doubt(text, effect) == expected


def test_a_full_stop_after_a_command_is_no_folder():
    assert tokens("Don't run `git push`.") == ("don't", "run", "`git push")
    assert tokens("run git add .")[-1] == "."
