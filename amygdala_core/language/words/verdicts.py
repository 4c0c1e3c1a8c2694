"""Puts what is said of a thing as an order: "X can go", "Y is off limits", "I want Z deleted"."""

from functools import lru_cache
from itertools import takewhile

from amygdala_core.language.data import english
from amygdala_core.language.statements import Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.frames import names_a_step
from amygdala_core.language.words.lexicon import opening
from amygdala_core.language.words.phrases import is_name

_DATA = english("words/verdicts")
_LIST, _RE = _DATA.words, _DATA.patterns
_BIDDEN, _STATED = _DATA.meanings("bidden"), _DATA.meanings("stated")
_VERDICTS = frozenset({*_BIDDEN, *_STATED})
_IDIOMS = [
    (_DATA.compile(("" if "anywhere" in each else "{start}") + f"(?:{each['said']})"), each["meant"])
    for each in _DATA.tables["idioms"]
]
_APPROVES = ("fine", "ok", "okay")
_REACH = 60  # words of a sentence


@lru_cache(1024)
def idioms(words: Words) -> Words:
    text = " ".join(word.replace(" ", "\0") for word in words)
    for said, meant in _IDIOMS:
        text = said.sub(meant, text)
    return tuple(word.replace("\0", " ") for word in text.split())


def direct(words: Words, *, proposing: bool) -> Words:
    words = idioms(words)
    at = 1
    while at < min(len(words), _REACH):
        verdict = " ".join(words[at : at + (opening(words[at:], _VERDICTS) or 1)])
        rest = words[at + len(verdict.split()) :]
        known = verdict in _VERDICTS or verdict in _APPROVES or lx.verb_of(verdict) or lx.base(verdict) in lx.VERBS
        if known and (order := _order(words[:at], verdict, rest, proposing)):
            words, at = (*order, *rest), len(order)
        at += 1
    return words


def _order(before: Words, verdict: str, rest: Words, proposing: bool) -> Words:
    """What stands for all the words up to the end of this verdict. Empty if it is none."""
    ends = not rest or rest[0] in _LIST.bounds | lx.ADVERBS | lx.CONDITIONS | lx.SUBJECTS | {"and", "for", "as"}
    left, thing, links = _parted(before)
    if not thing or (verdict in _STATED and rest[:1] == ("to",)):
        return ()
    if verdict in _STATED:
        if verdict.startswith(("un", "as", "the")) and {"stay", "stays", "remain", "remains"}.isdisjoint(links):
            return ()
        if not lx.PREPOSITIONS.isdisjoint((*left[-1:], thing[0])):  # "in our team pushing is banned"
            thing = next((thing[at:] for at in range(len(thing)) if names_a_step(thing[at:])), thing)
        if names_a_step(thing):
            return (
                (*left, ",", "no", *thing)
                if "don't" in _STATED[verdict] and (links or (ends and " " in verdict))
                else ()
            )
        about_a_file = verdict.startswith("read") and not any(is_name(word) or word == "repo" for word in thing)
        if _STATED[verdict] == "don't" or about_a_file or not _LIST.denials.isdisjoint(links):
            return ()
        return (*left, *_STATED[verdict].split(), *thing) if ends or "don't" in _STATED[verdict] else ()
    if verdict in _APPROVES and names_a_step(thing) and links in (("is",), ("are",)):
        return (*left, "fine", "to", *thing) if rest == ("now",) or (not rest and thing[0].endswith("ing")) else ()
    verb = _verb(verdict, links, thing, rest, ends)
    wished = bool(left) and (left[-1] in _LIST.wishes or (left[-1] in _LIST.duties and (proposing or "never" in left)))
    wished |= thing[0] == "nothing" and "gets" in links
    if not verb or not ((wished and lx.verb_of(verdict)) or not _LIST.duties.isdisjoint(links)):
        return ()
    clause = takewhile(lambda word: word not in _LIST.bounds | {"and"}, reversed(left))
    if not wished and not (lx.NEGATIONS | {"neither", "nor"}).isdisjoint(
        (*clause, *thing[thing[0] in ("no", "nothing") :])
    ):
        return ()  # "it's not true that X can go"
    denied = not _LIST.denials.isdisjoint(links) or thing[0] in ("no", "nothing")
    thing = ("anything", *thing[1:]) if thing[0] == "nothing" else thing[thing[0] == "no" :]
    if (verb in lx.NO_EDIT | {"push"} or links[-1:] in (("get",), ("got",))) and not (denied or wished):
        return ()  # "the file should be updated" only says what is to do, and "it may get deleted" warns
    return (*left, *(("don't",) if denied else ()), verb, *thing)


def _verb(verdict: str, links: Words, thing: Words, rest: Words, ends: bool) -> str:
    if verdict in _BIDDEN:
        verb = _BIDDEN[verdict]
        if verb == "put":
            return verb if rest[:1] in (("on",), ("to",)) else ""
        alone = ends and rest[:1] != ("as",) and "be" not in links
        return verb if alone and (verb != "delete" or lx.stem(thing[-1]) not in _LIST.outgoing) else ""
    if links[-1:] in (("need",), ("needs",)) and lx.base(verdict) != verdict:
        return lx.base(verdict) if ends else ""
    if links[-2:-1] in (("safe",), ("fine",), ("ok",), ("okay",), ("good",)) and links[-1] == "to":
        return verdict if ends and verdict in lx.VERBS else ""
    is_a_noun = verdict.endswith(("ion", "al", "ment")) or verdict == "got"
    return "" if is_a_noun or _RE.recurs.match(" ".join(rest[:2])) else lx.verb_of(verdict)


def _parted(words: Words) -> tuple[Words, Words, Words]:
    """What comes before the thing, the thing, and the words that link it to the verdict."""
    end = len(words)
    while (
        end
        and (words[end - 1] in _LIST.links or lx.is_manner(words[end - 1]))
        and not (end > 1 and words[end - 2] in ("the", "my", "a"))
    ):
        end -= 1
    if not end and words == ("can",):
        return (), ("it",), words
    if end and words[end - 1] in ("and", "it's", "they're", "that's"):  # "X is obsolete and can go"
        links = words[end:] if words[end - 1] == "and" else ("is", *words[end:])
        return words[: end - (words[end - 1] != "and")], ("them" if words[end - 1] == "they're" else "it",), links
    start = end
    while start and end - start < 9 and words[start - 1] not in _LIST.no_thing:
        start -= 1
        opens = words[start] in lx.DETERMINERS | lx.PRONOUNS | {"they", "no", "nothing", "everything", "anything"}
        joins = start and (words[start - 1] in lx.PREPOSITIONS | {"all", "and"} or names_a_step(words[start - 1 :]))
        if opens and not joins:
            break
    thing = words[start:end]
    if thing[:1] in (("and",), ("to",)):
        start, thing = start + 1, thing[1:]
    left = words[: start - 1] if words[start - 1 : start] == ("that",) else words[:start]
    return left, ("them",) if thing == ("they",) else thing, words[end:]
