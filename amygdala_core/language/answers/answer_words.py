"""An answer as parts between pauses, in which each word or phrase has a mark: yes, no, not now, or nothing."""

import re
from enum import Enum
from functools import cache
from typing import NamedTuple

from amygdala_core.language.data import english
from amygdala_core.language.statements import Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.spelling import respelled

_LIST = english("answers/answer_words").words
_PIECE = re.compile(
    r"[`\"].*|\.{2,}(?!/)|…|[\u2600-\u27bf\U0001f000-\U0001faff]|(?:(?!\.{2,}(?!/))[^…\u2600-\U0010ffff])+"
)


class Mark(Enum):
    """Each has the list of its name."""

    IDLE = "idle"
    REASON = "reasons"
    MILD = "mild"
    GO = "go"
    YES = "yes"
    LIMIT = "limits"
    WANTED = "wanted"
    DEFER = "defers"
    NO = "no"
    OTHER = ""


class Token(NamedTuple):
    mark: Mark
    text: str


Part = list[Token]
FIRM = frozenset({Mark.YES, Mark.GO})
AGAINST = frozenset({Mark.NO, Mark.DEFER, Mark.WANTED})


def parts(words: Words, verbs: frozenset[str] = frozenset()) -> list[Part]:
    """`verbs` are those of the proposal. A limit such as "but" opens a part of its own."""
    typed = tuple(piece for word in words[:120] for piece in _PIECE.findall(word.removesuffix("\ufe0f\u20e3")))
    said = respelled(typed, known=_known(), ornaments=True)
    found: list[Part] = [[]]
    at = 0
    while at < len(said):
        size = lx.opening(said[at:], _phrases()) or 1
        mark = _marks().get(" ".join(said[at : at + size]), Mark.OTHER)
        if said[at] in lx.NEGATIONS and (size == 1 or said[at + 1 : at + 3] == ("need", "it")):
            mark, size = _negation(
                said[at:], verbs, opens=not kinds(found[-1]) - {*FIRM, Mark.MILD, Mark.LIMIT, Mark.DEFER}
            )
        elif mark is Mark.WANTED and not _LIST.states.isdisjoint(said[at + 2 : at + 5]):
            mark = Mark.REASON  # "I need it gone"
        elif said[at] == "just" and size == 1 and _is_plain(lx.word_at(said, at + 1)):
            mark = Mark.IDLE  # "just test data", against "just the tests"
        elif mark is Mark.DEFER and said[at] in _LIST.openers and kinds(found[-1]) & {Mark.OTHER, Mark.REASON}:
            mark = Mark.OTHER
        elif mark is Mark.REASON and said[at] == "if" and lx.word_at(said, at + size).isalpha():
            mark = Mark.DEFER  # "if you want me to lose it all"
        text, pauses = " ".join(said[at : at + size]), said[at] in _LIST.pauses or not said[at].strip(".…")
        turns = mark in (Mark.YES, Mark.NO) and said[at + size : at + size + 1] == ("to",)
        turns &= bool(found[-1]) and found[-1][0].mark in (Mark.YES, Mark.NO)  # "yes to X no to Y"
        turns |= text == "so" and _marks().get(lx.word_at(said, at + 1)) is Mark.YES
        if pauses or turns or text in lx.EXCEPTS:
            found.append([])
        if not pauses:
            found[-1].append(Token(mark, text))
        at += size
    return [part for part in found if part]


def kinds(part: Part) -> set[Mark]:
    return {token.mark for token in part} - {Mark.IDLE}


def _is_plain(word: str) -> bool:
    return word.isalpha() and word not in lx.DETERMINERS


def _negation(words: Words, verbs: frozenset[str], *, opens: bool) -> tuple[Mark, int]:
    """What it denies decides: a worry is a yes, a use of the thing is a reason, and the step or nothing is a no."""
    at = 1
    while words[at:] and words[at] in _LIST.between:
        at += 1
    size = lx.opening(words[at:], _LIST.worries | _LIST.unwanted | _phrases()) or 1
    denied, after = " ".join(words[at : at + size]), lx.word_at(words, at + size)
    if denied in _LIST.worries and words[0] != "never":
        return Mark.MILD, at + size
    if denied == "want" and not after.isalpha():  # "that's what I don't want"
        return Mark.NO, 1
    if denied in _LIST.unwanted and ((words[0], at) != ("no", 1) or after == "it") and after not in ("to", "you"):
        return Mark.REASON, at + size
    mark = _marks().get(denied, Mark.OTHER)
    verdict = mark in (*FIRM, Mark.MILD, Mark.DEFER, Mark.NO) and words[0] != "nothing"
    verdict &= denied.partition(" ")[0] not in lx.SUBJECTS
    if not denied or denied in _LIST.pauses | _LIST.refused or verdict:
        return Mark.NO, 1
    about_the_step = (
        lx.base(denied) in verbs | lx.REMOVE | lx.NO_EDIT | {"run"} or lx.verb_of(denied) in verbs | lx.REMOVE
    )
    bare = opens and (words[0] == "not" or (words[0] == "no" and (mark is not Mark.OTHER or not denied.isalpha())))
    return Mark.NO if about_the_step or bare or words[:2] == ("no", "to") else Mark.OTHER, 1


@cache
def _marks() -> dict[str, Mark]:
    return {phrase: mark for mark in Mark if mark.value for phrase in getattr(_LIST, mark.value)}


@cache
def _phrases() -> frozenset[str]:
    return frozenset(_marks())


@cache
def _known() -> frozenset[str]:
    """The words in which a slip is mended."""
    return frozenset(word for phrase in _LIST.yes | _LIST.go | _LIST.no | {"ok", "please"} for word in phrase.split())
