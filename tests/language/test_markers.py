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
        ],
        "named": ["push it and we're done", "push it or you're fired", "no, push it"],
        "unasked": ["it's not pushing", "the commit is not pushed", "nothing to push", "why no push?"],
    }),
    (COMMIT, {
        "opposed": ["enough with the commits", "committing is up to me", "hands off git"],
        "unasked": ["nothing to commit", "the branch has no commits", "don't change the commit"],
    }),
    (REVIEW, {"opposed": ["nah no pr, still working", "too soon for a PR"], "unasked": ["don't merge the PR"]}),
    (on(Verb.CHANGE, "file.edit", "README.md"), {
        "opposed": ["README.md = do not touch", "the readme, hands off", "stop messing with the readme"],
    }),
    (delete("notes"), {
        "named": ["notes/ needs deleting", "I need notes/ gone", "delete notes/ and the dead code"],
        "unasked": ["ok to delete notes/ or is it used?", "delete notes/ over my dead body",
                    "delete notes/ or keep it?", "delete notes/, just kidding"],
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
