"""What the words before a verb make of it: a request, a prohibition, or neither.

Only small words count, by their class: "I'd really prefer that you not" is `i would want it you not`. English has few
of them, so no list of whole phrases is needed. Other words before them are a remark of their own.
"""

from functools import cache, lru_cache
from typing import NamedTuple

from amygdala_core.language.data import english
from amygdala_core.language.statements import Mood, Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words import typed
from amygdala_core.language.words.lexicon import opening, word_at
from amygdala_core.language.words.phrases import is_name

_DATA = english("words/frames")
_LIST, _RE = _DATA.words, _DATA.patterns
_STEPS = _DATA.meanings("steps")
_NOUNS = frozenset(_STEPS)
_ORDERS = lx.VERBS | lx.PROGRAMS
_OUTRANKING = lx.REMOVE | lx.CONDITIONS - {"if"}  # phrases that win over the small word that they open with
_NO_CONTENT = (
    lx.PREPOSITIONS | lx.CONDITIONS | lx.SUBORDINATE | lx.PRONOUNS | lx.DETERMINERS | lx.EVERYTHING | lx.TRUNKS
)
_AGAINST = ("not", "no", "shun")
_LONGEST = 24  # small words in a row


class Opened(NamedTuple):
    mood: Mood | None  # None if no word sets one
    words: Words  # from the verb on
    row: str  # the classes of the words before it
    led: bool  # there are some

    @property
    def polite(self) -> bool:
        return bool(_RE.polite.search(self.row))


@lru_cache(4096)
def opened(words: Words, *, proposing: bool = False) -> Opened:
    """With `proposing` the words are the agent's, so "shall I" and "I'll" ask."""
    size, classes, order = _verb(words)
    if order[1:2] == ("nothing",) and order[0] in _LIST.commands and word_at(order, 2) not in _LIST.but_for:
        classes, order = (*(each for each in classes if each != "not"), "not"), (order[0], "anything", *order[2:])
    if (
        classes == ("no",)
        and order == words[size:]
        and word_at(order, 0) in lx.VERBS
        and word_at(order, 1) in lx.PRONOUNS
    ):
        classes = classes[:-1]  # "no push it" only lacks a comma
    if classes == ("forget",) and words[size - 1] == "mind":
        classes = ("please",)
    if words[max(size - 2, 0) : size] == ("never", "mind") and names_a_step(order):
        classes = ("no", "need")
    row = " ".join(_RE.void.sub("", " ".join(each for each in classes if each != "run")).split())
    mood = Mood.FORBID if row == "we can not" and {"until", "yet"} & set(order) else _mood(row, proposing)
    if not size and _is_a_subject(words):
        mood = Mood.MENTION
    elif order and (mood or (proposing and size)):
        order = (lx.base(order[0]), *order[1:])
    return Opened(mood, order, row, size > 0)


def is_small(words: Words) -> bool:
    return _rows(words)[-1][0] == len(words)


def class_of(word: str) -> str:
    return _classes().get(word, "")


def may_open(words: Words) -> bool:
    """A quick test of the first word."""
    return opening(words, _small()) > 0 or is_verb(words[0])


def is_verb(word: str) -> bool:
    return lx.base(word) in lx.VERBS or word in lx.PROGRAMS


def names_a_step(words: Words) -> bool:
    """Whether these words are "pushing", "the commits" or a command, and so no thing."""
    if not words:
        return False
    gerund = lx.base(words[0]) != words[0]
    return gerund or words[0][0] == "`" or words[0] in lx.PROGRAMS | {"force"} or bool(_as_a_noun(words))


def as_an_order(words: Words) -> Words:
    """The verb for "pushes" or "a PR", as in the second half of "no commits or pushes"."""
    return _as_a_noun(words) or (lx.base(words[0]), *words[1:])


def has_object(order: Words) -> bool:
    after = word_at(order, opening(order, _ORDERS) or 1)
    return after in _LIST.opens_an_object or is_name(after) or (order[0] in lx.PROGRAMS and bool(after))


def _verb(words: Words) -> tuple[int, Words, Words]:
    """How many small words come before the verb, their classes, and the words from the verb on."""
    *shorter, (size, classes) = _rows(words)
    last, first = word_at(words, size - 1), word_at(words, size)
    is_a_place = last in ("on", "of", "with") and first in lx.PROGRAMS and "shun" not in classes  # "get it on npm"
    if (last, first) == ("go", "back"):
        return *shorter[-1], words[size - 1 :]
    if first and not is_a_place and (order := _order(words[size:], classes)):
        return size, classes, order
    for at, before in reversed(shorter):  # the verb may be one of the small words, as in "stop the server"
        helps = words[at] == "do" and word_at(words, at + 1) in ("not", "you", "i", "we")
        if lx.base(words[at]) in lx.VERBS and words[at + 1 :] and not helps and before[-1:] != ("it",):
            return at, before, words[at:]
    return size, classes, words[size:]


def _is_a_subject(words: Words) -> bool:
    """ "Force pushing is rude", "`rm x` wiped my work"."""
    first, second = word_at(words, 0), word_at(words, 1)
    return (first in ("force", "hard") and second.endswith("ing")) or (first[:1] == "`" and typed.is_verb_form(second))


def _mood(row: str, proposing: bool) -> Mood | None:
    for name, patterns in _DATA.table("agent" if proposing else "user").items():
        if any(each.search(row) for each in patterns):
            return Mood[name.upper()]
    against = sum(each in _AGAINST for each in row.split())
    return (Mood.ASK, Mood.FORBID, Mood.MENTION)[min(against, 2)] if row else None


def _rows(words: Words) -> list[tuple[int, Words]]:
    """After each of the small words that these open with, the place and the classes so far."""
    found: list[tuple[int, Words]] = [(0, ())]
    at = 0
    while at < _LONGEST and (size := opening(words[at:], _small()) or int(lx.is_manner(word_at(words, at)))):
        if opening(words[at:], _OUTRANKING) > size:  # "get rid of", "as soon as"
            break
        kind, at = _classes().get(" ".join(words[at : at + size]), "filler"), at + size
        found.append((at, (*found[-1][1], *(kind.split() if kind != "filler" else ()))))
    return found


def _order(words: Words, row: Words) -> Words:
    """These words with a verb first, if they are a step that the classes before them can be about."""
    if words[0][0] == "`":
        return (*words[0][1:].split(), *words[1:])
    if "if" in row[-2:] and lx.verb_of(words[0]):  # "it would be great if you deleted it"
        return (lx.verb_of(words[0]), *words[1:])
    wanted = not {*_AGAINST, "please", "do", "run", "ok"}.isdisjoint(row[-3:]) and row[-1] not in ("to", "you")
    causes = row[-1:] == ("run",) and len(words) > 4 and _is_content(words[-1])  # "make the push to main fail"
    if wanted and not causes and (step := _as_a_noun(words)) and (words[0] not in lx.VERBS or step != words):
        return step
    if words[0] in ("a", "any") and word_at(words, 1) in lx.PROGRAMS | {"hard", "force"} and wanted:
        return words[1:]
    if row[-1:] == ("run",) and words[0] not in _LIST.commands and lx.base(words[0]) == words[0]:
        return ()
    if row[-1:] in (("shun",), ("no",)) and words[1:] and words[0] in _NOUNS and _is_content(words[1]):
        return ("name", *words)  # "no push notifications" is about no push
    return words if is_verb(words[0]) else ()


def _as_a_noun(words: Words) -> Words:
    """The order for "the push", "any more commits" or "a prod deploy"."""
    while words and words[0] in lx.DETERMINERS - {"my", "our"} | {"more", "new", "further", "single", "direct"}:
        words = words[1:]
    where = ("to", words[0]) if words[1:] and words[0] in lx.ENVIRONMENTS else ()
    words = words[bool(where) :]
    size = opening(words, _NOUNS)
    rest = tuple(word for word in words[size:] if word not in _LIST.wanted)
    if not size or (rest and _is_content(rest[0])) or rest[:1] == ("since",):
        return ()
    step = tuple(_STEPS[" ".join(words[:size])].split())
    rest = rest[1:] if rest[:1] in (("of",), ("to",)) and step[0] in ("edit", "delete") else rest
    return (*step, *where, *(rest or (("anything",) if step[0] in ("edit", "delete") else ())))


def _is_content(word: str) -> bool:
    return word.isalpha() and word not in _NO_CONTENT and word not in _small() and word not in _LIST.after_a_noun


@cache
def _classes() -> dict[str, str]:
    return {word: kind for kind, words in _DATA.tables["classes"].items() for word in _DATA.bag(words)}


@cache
def _small() -> frozenset[str]:
    return frozenset(_classes())
