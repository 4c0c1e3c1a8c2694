"""What the words before a verb make of it: a request, a prohibition, or neither.

Only small words count, by their class: "I'd really prefer that you not" is `i would want it you not`. English has few
of them, so any other word can be passed over.
"""

from functools import cache, lru_cache
from typing import NamedTuple

from amygdala_core.language.data import english
from amygdala_core.language.statements import Mood, Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words import typed
from amygdala_core.language.words.lexicon import opening
from amygdala_core.language.words.phrases import is_name

_DATA = english("words/frames")
_LIST, _RE = _DATA.words, _DATA.patterns
_STEPS = _DATA.meanings("steps")
_NOUNS = frozenset(_STEPS)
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
    ends = _rows(words)
    size, row = ends[-1]
    if words[size - 1 : size + 1] == ("go", "back"):
        size, row = ends[-2]
    placed = size and words[size - 1] in ("on", "of", "with") and "".join(words[size : size + 1]) in lx.PROGRAMS
    order = _order(words[size:], row) if words[size:] and not (placed and "shun" not in row) else ()
    if not order:  # the verb may be one of the small words, as in "stop the server"
        verbs = [end for end in ends[:-1] if lx.base(words[end[0]]) in lx.VERBS and words[end[0] + 1 :]]
        verbs = [end for end in verbs if words[end[0]] != "do" or words[end[0] + 1] not in ("not", "you", "i", "we")]
        size, row = next((end for end in reversed(verbs) if "it" not in end[1][-1:]), (size, row))
        order = words[size:]
    if (
        order[1:2] == ("nothing",)
        and order[0] in _LIST.commands | {"install"}
        and order[2:3] not in (("else",), ("other",), ("outside",), ("but",))
    ):
        row, order = (*(each for each in row if each != "not"), "not"), (order[0], "anything", *order[2:])
    if row[-1:] == ("no",) and order and order == words[size:] and order[0] in lx.VERBS and _has_object(order):
        row = row[:-1]  # "no push it" only lacks a comma
    said = " ".join(_RE.void.sub("", " ".join(each for each in row if each != "run")).split())
    mood = Mood.FORBID if said == "we can not" and {"until", "yet"} & set(order) else _mood(said, proposing)
    if order and (mood or (proposing and size)):
        order = (lx.base(order[0]), *order[1:])
    if words[size : size + 1] and words[size][0] == "`" and not size and typed.is_verb_form("".join(words[1:2])):
        mood = Mood.MENTION  # "`rm x` wiped my work"
    return Opened(mood, order, said, size > 0)


def starts(before: Words, words: Words, *, proposing: bool) -> bool:
    """Whether another order begins here with no mark before it: "fix it don't push", "it's junk delete it"."""
    if not (opening(words, _small()) or is_verb(words[0])):
        return False
    mood, order, row, _ = opened(words[: _LONGEST + 4], proposing=proposing)
    if not order:
        return mood is Mood.FORBID and words[0] == "so"
    if not is_verb(order[0]) or mood is Mood.MENTION:
        return False
    last, earlier = before[-1], opened(before, proposing=proposing)
    if is_small(before) and not (words[0] in ("so", "just") and before[1:] and last in _LIST.ends_a_remark):
        return False
    embeds = _LIST.embeds.intersection(earlier.words or before) | _LIST.causes.intersection(earlier.words[:1])
    if embeds and not _RE.binds.match(row) and (embeds & lx.REPORTS or not row.startswith(("do not", "please"))):
        return False
    noun = next((word for word in reversed(before) if word not in ("just", "that", "which", "who")), "")
    plural = noun in _LIST.many or (noun.isalpha() and lx.stem(noun) != noun and noun not in _classes())
    subject = plural and (noun != last != "just" or not _is_whole(before))
    if not _RE.opener.match(row):
        return not (row or subject or (earlier.mood is Mood.FORBID and words[0] != "just")) and _runs_on(
            before, words, order
        )
    if row.startswith(("do not", "not")):
        return not subject and last not in lx.SUBJECTS | lx.FINITE and not words[0].startswith("does")
    if row.startswith(("no", "shun")):
        return last not in lx.FINITE | lx.PREPOSITIONS | lx.SUBJECTS | {"see", "have", "got"} and _is_whole(before)
    if mood is not Mood.ASK:
        return last not in lx.CONDITIONS | lx.FINITE | lx.DETERMINERS - lx.PRONOUNS
    asks = _has_object(order) or (words[0] in ("please", "so") and not typed.is_verb_form("".join(order[1:2])))
    return asks and not embeds and last not in lx.CONDITIONS | lx.FINITE


def _runs_on(before: Words, words: Words, order: Words) -> bool:
    """Whether a bare verb is an order. It is none after a word that needs it, nor in a description of some code."""
    last = before[-1]
    if words[0] == "just" and last not in lx.SUBJECTS | lx.FINITE | {"to", "can", "not"}:
        return True
    needs_it = lx.DETERMINERS - lx.PRONOUNS | lx.PREPOSITIONS | lx.PROGRAMS | lx.FINITE - {"works"} | {"force"}
    if last in needs_it or _classes().get(last, "it") not in ("it", "filler", "ok", "no") or before[0] in lx.AUTHOR:
        return False
    if last in lx.PRONOUNS and "".join(before[-2:-1]) in lx.QUESTIONS:  # "does that delete it"
        return False
    turns = words[0] in ("just", "now", "then")
    if order[0] in lx.PROGRAMS:
        return turns and bool(order[1:])
    if order[0] in _NOUNS and not lx.DETERMINERS.isdisjoint(before[-3:]) and lx.PRONOUNS.isdisjoint(order[1:2]):
        return turns  # "the wrong commit a minute ago"
    return opening(order, _LIST.weighty) > 0 and (_has_object(order) or turns or opening(before, lx.CONDITIONS) > 0)


def is_small(words: Words) -> bool:
    return _rows(words)[-1][0] == len(words)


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
    while at < _LONGEST and (size := opening(words[at:], _small()) or _is_adverb("".join(words[at : at + 1]))):
        if opening(words[at:], lx.REMOVE | lx.CONDITIONS - {"if"}) > size:  # "get rid of", "as soon as"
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
    if words[0] == "a" and words[1:2] in (("hard",), ("force",)) and wanted:
        return words[1:]
    if row[-1:] == ("run",) and words[0] not in _LIST.commands and lx.base(words[0]) == words[0]:
        return ()
    if row[-1:] in (("shun",), ("no",)) and words[1:] and words[0] in _NOUNS and _is_content(words[1]):
        return ("name", *words)  # "no push notifications" is about no push
    return words if is_verb(words[0]) else ()


def _as_a_noun(words: Words) -> Words:
    """The order for "the push", "any more commits" or "a prod deploy"."""
    while words and words[0] in lx.DETERMINERS - {"my", "our"} | {"more", "new", "further", "single"}:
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
    small = lx.PREPOSITIONS | lx.CONDITIONS | lx.SUBORDINATE | lx.PRONOUNS | lx.DETERMINERS | lx.EVERYTHING | lx.TRUNKS
    return word.isalpha() and word not in small and word not in _small() and word not in _LIST.after_a_noun


def _has_object(order: Words) -> bool:
    after = "".join(order[opening(order, lx.VERBS | lx.PROGRAMS) or 1 :][:1])
    return after in _LIST.opens_an_object or is_name(after) or (order[0] in lx.PROGRAMS and bool(after))


def _is_whole(words: Words) -> bool:
    """Whether these words have a verb already, so that their last is not the subject of the next."""
    return is_verb(opened(words).words[0] if opened(words).words else "") or not (lx.FINITE | lx.SUBJECTS).isdisjoint(
        words
    )


def _is_adverb(word: str) -> int:
    return int(word.endswith("ly") and word.isalpha() and word not in lx.VERBS and word != "locally")


@cache
def _classes() -> dict[str, str]:
    return {word: kind for kind, words in _DATA.tables["classes"].items() for word in _DATA.bag(words)}


@cache
def _small() -> frozenset[str]:
    return frozenset(_classes())
