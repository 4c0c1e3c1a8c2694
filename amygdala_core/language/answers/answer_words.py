"""An answer as parts between pauses, in which each word or phrase has a mark: yes, no, not now, or nothing."""

import re
from difflib import get_close_matches
from enum import Enum
from functools import cache, lru_cache
from typing import NamedTuple

from amygdala_core.language.data import english
from amygdala_core.language.statements import Words
from amygdala_core.language.words import lexicon as lx

_LIST = english("answers/answer_words").words
_PIECE = re.compile(
    r"[`\"].*|\.{2,}(?!/)|…|[\u2600-\u27bf\U0001f000-\U0001faff]|(?:(?!\.{2,}(?!/))[^…\u2600-\U0010ffff])+"
)


class Mark(Enum):
    """Each has the list of its name. A phrase in two lists has the later mark."""

    IDLE = "idle"
    REASON = "reasons"
    MILD = "mild"
    GO = "go"
    UNOPPOSED = "unopposed"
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
FIRM = frozenset({Mark.YES, Mark.GO, Mark.UNOPPOSED})
AGAINST = frozenset({Mark.NO, Mark.DEFER, Mark.WANTED})


def parts(words: Words) -> list[Part]:
    typed = [piece for word in words[:120] for piece in _PIECE.findall(word.removesuffix("\ufe0f\u20e3"))]
    usual = tuple(map(_usual, typed))
    found: list[Part] = [[]]
    at, remark = 0, False
    while at < len(usual):
        size = lx.opening(usual[at:], _phrases()) or 1
        mark = _marks().get(" ".join(usual[at : at + size]), Mark.OTHER)
        if mark in (Mark.NO, Mark.OTHER) and (more := _denied_need(usual[at + size - 1 :])):
            mark, size = Mark.REASON, size + more
        elif more := lx.opening(usual[at:], _LIST.remarks):
            mark, size, remark = Mark.OTHER, more, True
        elif (usual[at] == "need" and _needs_another(usual[at + 1 :])) or (remark and mark is Mark.DEFER):
            mark = Mark.OTHER
        elif usual[at] == "just" and _marks().get(" ".join(usual[at + 1 : at + 3])) is Mark.GO:
            mark = Mark.IDLE
        if typed[at] in _LIST.pauses or not typed[at].strip(".…"):
            found.append([])
            remark = False
        else:
            found[-1].append(Token(mark, " ".join((typed if mark is Mark.OTHER else usual)[at : at + size])))
        at += size
    return [part for part in found if part]


def kinds(part: Part) -> set[Mark]:
    return {token.mark for token in part} - {Mark.IDLE}


def assent(part: Part) -> Mark | None:
    """The mark of the yes that a part is, up to any limit. Words against it are for the caller to weigh."""
    part = part[: next((at for at, token in enumerate(part) if token.mark is Mark.LIMIT), None)]
    for at, token in enumerate(part):
        if token.mark not in FIRM or kinds(part[:at]) & AGAINST:
            continue
        opens = Mark.OTHER not in kinds(part[:at])
        rest = (each for each in part[at + 1 :] if each.mark is Mark.OTHER or each.text in _LIST.goes_on)
        following = next(rest, None)
        if opens and (not following or token.mark is Mark.YES or following.text in _LIST.goes_on):
            return token.mark
        concludes = at and (part[at - 1].text == "so" or part[at - 1].mark in (Mark.YES, Mark.REASON))
        urges = at == 1 and token.text.split()[0] in ("do", "go")  # after any one word: "kinda go ahead"
        if not following and (concludes or urges) and _LIST.reported.isdisjoint(each.text for each in part[:at]):
            return token.mark
    return Mark.MILD if kinds(part) - {Mark.REASON} == {Mark.MILD} else None


def _denied_need(words: Words) -> int:
    """How many words after this negation make a reason of it: "don't really need", "not used". "No need" is a no."""
    if words[0] not in _LIST.negations:
        return 0
    at = 1
    while size := lx.opening(words[at:], _LIST.between):
        at += size
    size = lx.opening(words[at:], _LIST.unwanted)
    if words[0] == "no" and at == 1 and size < 2:
        return 0
    return at + size - 1 if size and words[at + size : at + size + 1] not in (("to",), ("you",)) else 0


def _needs_another(rest: Words) -> bool:
    """Whether a state is needed, and no thing: "the build green", "this done"."""
    return len(rest) > 1 and any(word in _LIST.states for word in rest[1:4])


@cache
def _marks() -> dict[str, Mark]:
    return {phrase: mark for mark in Mark if mark.value for phrase in getattr(_LIST, mark.value)}


@cache
def _phrases() -> frozenset[str]:
    return frozenset(_marks())


@cache
def _known() -> dict[str, str]:
    """The words of all phrases, also without their apostrophes."""
    words = sorted({word for phrase in _phrases() | _LIST.unwanted | _LIST.between for word in phrase.split()})
    return {word.replace("'", ""): word for word in words} | {word: word for word in words}


@lru_cache(4096)
def _usual(word: str) -> str:
    """The known word behind "yesss" or "ahaed". A wrong letter is no slip: "worse" is not "works"."""
    known = _known()
    if word in known or not word.isalpha() or word in lx.VERBS or word in lx.GRAMMAR or len(word) > 20:
        return known.get(word, word)
    for unstretched in (
        re.sub(r"(.)\1+$", r"\1", word),
        re.sub(r"(.)\1{2,}", r"\1\1", word),
        re.sub(r"(.)\1+", r"\1", word),
    ):
        if unstretched in known:
            return known[unstretched]
    near = [each for each in known if len(word) > 3 < len(each) and _is_slip(word, each)]
    return next((known[each] for each in get_close_matches(word, near, 1, 0.75)), word)


def _is_slip(typed: str, word: str) -> bool:
    alike = typed[0] == word[0] and abs(len(typed) - len(word)) < 2 and set(typed) <= set(word)
    return alike and len(set(word) - set(typed)) <= (len(typed) > 4)
