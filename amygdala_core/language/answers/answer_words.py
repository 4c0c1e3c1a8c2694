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
    brackets = {at + n for at in range(len(words[:120])) for n in (0, 2) if words[at : at + 3 : 2] == ("(", ")")}
    kept = (word.removesuffix("\ufe0f\u20e3") for at, word in enumerate(words[:120]) if at not in brackets)  # "(b)"
    said = respelled(tuple(piece for word in kept for piece in _PIECE.findall(word)), known=_known(), ornaments=True)
    found: list[Part] = [[]]
    at = 0
    while at < len(said):
        mark, size = _marked(said[at:], found[-1], verbs)
        token, at = Token(mark, " ".join(said[at : at + size])), at + size
        if token.text == ":" and kinds(found[-1]) == {Mark.NO} and found[-1][-1].text.endswith("ed"):
            continue  # "rejected: b"
        if token.text in _LIST.pauses or not (mark.value or any(map(str.isalnum, token.text))):
            found.append([])
        elif found[-1] and _starts_anew(found[-1], token, lx.word_at(said, at)):
            found.append([token])
        else:
            found[-1].append(token)
    return [part for part in found if part]


def kinds(part: Part) -> set[Mark]:
    return {token.mark for token in part} - {Mark.IDLE}


def texts(part: Part) -> Words:
    return tuple(token.text for token in part)


def _marked(words: Words, before: Part, verbs: frozenset[str]) -> tuple[Mark, int]:
    """The mark of the word or phrase that these open with, and its length."""
    size = lx.opening(words, _phrases()) or 1
    text, following = " ".join(words[:size]), lx.word_at(words, size)
    mark = _marks().get(text, Mark.OTHER)
    if text in lx.NEGATIONS or (words[0] in lx.NEGATIONS and words[1:3] == ("need", "it")):
        return _negation(words, verbs, opens=not kinds(before) - {*FIRM, Mark.MILD, Mark.LIMIT, Mark.DEFER})
    if mark in AGAINST and text in _LIST.weak and _is_told(before):
        return Mark.OTHER, size
    if text == "no need" and words[3:] and words[3] not in _LIST.refused | _LIST.any_verb | verbs | lx.REMOVE:
        return Mark.REASON, size  # "no need to ask"
    if mark is Mark.WANTED and not _LIST.states.isdisjoint(words[2:5]):
        return Mark.REASON, size  # "I need it gone"
    if text == "just" and following.isalpha() and following not in lx.DETERMINERS:
        return Mark.IDLE, size  # "just test data", against "just the tests"
    if mark is Mark.REASON and words[0] == "if" and following.isalpha():
        return Mark.DEFER, size  # "if you want me to lose it all"
    return Mark.MILD if text in ("all", "everything") and following in lx.EXCEPTS else mark, size


def _is_told(before: Part) -> bool:
    """Whether the next word is in the middle of a remark: "it won't stop", "the keys were revoked"."""
    last = texts(before)[-1:]
    remarks = kinds(before[-4:]) & {Mark.OTHER, Mark.REASON} or not _LIST.before_a_report.isdisjoint(last)
    return bool(remarks) and _LIST.before_an_order.isdisjoint(last)


def _starts_anew(part: Part, token: Token, following: str) -> bool:
    """Whether a new part begins with no pause: "yes its junk", "ok and rerun it", "yes to X no to Y"."""
    mark, text = token
    if text in lx.EXCEPTS or (text in _LIST.joins and (following in lx.SUBJECTS or following in _LIST.yes)):
        return True
    if {mark, part[0].mark} <= {Mark.YES, Mark.NO} and following == "to":
        return True
    if text.split()[0] in lx.SUBJECTS and (part[-1].text in ("one", "honestly") or part[-1].text.isdigit()):
        return True
    if not kinds(part) or not kinds(part) <= {*FIRM, Mark.MILD} or mark in (*FIRM, Mark.MILD):
        return False
    after_a_yes = part[-1].mark is Mark.YES and {"that", "my"}.isdisjoint(texts(part[-2:]))
    return (text in ("and", "then") and following in lx.VERBS) or (after_a_yes and text not in ("to", "for", "please"))


def _negation(words: Words, verbs: frozenset[str], *, opens: bool) -> tuple[Mark, int]:
    """What it denies decides: a worry is a yes, a use of the thing is a reason, and the step or nothing is a no."""
    at = 1
    while words[at:] and words[at] in _LIST.between:
        at += 1
    size = lx.opening(words[at:], _LIST.worries | _LIST.unwanted | _phrases()) or 1
    denied, after = " ".join(words[at : at + size]), lx.word_at(words, at + size)
    if denied in _LIST.worries and words[0] != "never":
        return Mark.MILD, at + size
    if denied == "want" and (not after.isalpha() or after == "anymore"):  # "that's what I don't want"
        return Mark.NO, 1
    if denied in _LIST.unwanted and ((words[0], at) != ("no", 1) or after == "it") and after not in ("to", "you"):
        return Mark.REASON, at + size
    mark = _marks().get(denied, Mark.OTHER)
    verdict = mark in (*FIRM, Mark.MILD, Mark.DEFER, Mark.NO) and words[0] != "nothing"
    verdict &= denied.partition(" ")[0] not in lx.SUBJECTS
    if not denied or denied in _LIST.pauses | _LIST.refused or verdict:
        return Mark.NO, 1
    about_the_step = (
        lx.base(denied) in verbs | lx.REMOVE | lx.NO_EDIT | {"run", "do"} or lx.verb_of(denied) in verbs | lx.REMOVE
    )
    has_no_thing = mark not in (Mark.OTHER, Mark.REASON) or not denied.isalpha()
    bare = opens and {"not": True, "no": has_no_thing, "never": denied in lx.PREPOSITIONS}.get(words[0], False)
    return Mark.NO if about_the_step or bare else Mark.OTHER, 1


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
