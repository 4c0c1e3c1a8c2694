"""Which parts of a text object to a step.

People rarely say what they object to: "no, don't", "cancel that". So the parts are read in order, and each is about
the step until one brings up other work or another thing.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from amygdala_core.language.answers.answer_words import Mark, Part
from amygdala_core.language.answers.subject import CANCELS, Subject, is_small, sign
from amygdala_core.language.data import english
from amygdala_core.language.words import lexicon as lx

_ANSWER = english("answers/answer_words").words
_STARTS_ANEW = _ANSWER.cancels | {"don't"}


def followed(subject: Subject, parts: Sequence[Part], *, on_it: bool = True) -> Iterator[tuple[Part, bool]]:
    """Each part, and whether the talk is of the step there. `on_it` says whether it was before them."""
    meant = [subject.is_meant(part) for part in parts]
    for at, part in enumerate(parts):
        named, texts = meant[at], {token.text for token in part}
        following = parts[at + 1] if parts[at + 1 :] else []
        last_word = not following and all(map(is_small, part))
        if named is None and (texts & _ANSWER.cancels or (last_word and (texts & CANCELS or is_a_ban(part)))):
            named = True
        elif named is None and _exclaims(part) and sign(following) is not None and meant[at + 1] is False:
            named = False  # "oh wait, not the PDF"
        on_it = on_it if named is None else named
        yield part, on_it


def against(subject: Subject, parts: Sequence[Part], *, on_it: bool) -> list[Part]:
    """The parts that object to the step."""
    parts = [piece for part in parts for piece in _pieces(part)]
    return [part for part, about in followed(subject, parts, on_it=on_it) if about and objects_to(subject, part)]


def _pieces(part: Part) -> list[Part]:
    """Speech has no commas, so after one word against something, each "don't" or "cancel" starts anew."""
    first = len(part) if (at := sign(part)) is None else at
    starts = [n for n in range(first + 2, len(part)) if part[n].text in _STARTS_ANEW]
    return [part[start:end] for start, end in pairwise((0, *starts, len(part)))]


def objects_to(subject: Subject, part: Part) -> bool:
    """If the talk is of the step. Any negation counts in a part that names it, and a need only against a removal."""
    if (at := sign(part)) is None or (not subject.removes and part[at].text in _ANSWER.needs):
        return False
    return _objects(part, at) or bool(subject.is_meant(part))


def _objects(part: Part, at: int) -> bool:
    """Whether a part says no, stop, or keep. "It isn't right" and "the scripts don't run" only report."""
    if part[at].mark is Mark.OTHER:
        return False
    before, word, after = (lx.word_at(tuple(token.text for token in part), at + n) for n in (-1, 0, 1))
    several = before in ("we", "they") or (before.isalpha() and lx.stem(before) != before and word == "don't")
    return not (word in _ANSWER.reports or (several and word in lx.NEGATIONS)) or (
        word == "never" and not at and after in ("run", "this", "")
    )


def _exclaims(part: Part) -> bool:
    return all(token.mark is Mark.IDLE or {"no", "wait", "actually"}.issuperset(token.text.split()) for token in part)


def is_a_ban(part: Part) -> bool:
    """Whether the user says "don't" or "do not", and not of themselves."""
    texts = [token.text for token in part]
    return ("don't" in texts or ("do", "not") in pairwise(texts)) and lx.SUBJECTS.isdisjoint(texts)
