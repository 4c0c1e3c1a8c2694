"""What "it", "them" or "that branch" stands for: the things that the nearest words with any are about."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from amygdala_core.language.data import english
from amygdala_core.language.statements import Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import stem
from amygdala_core.language.words.phrases import Phrase, is_name, phrases

_DATA = english("targets/referents")
_LIST, _RE = _DATA.words, _DATA.patterns
_BEFORE_A_NOUN = _LIST.pointers - {"just", "only"} | _LIST.traits
_ANOTHER = phrases(("something", "else"))[0]


class _Thing(NamedTuple):
    words: Words
    before: Words
    after: Words

    @property
    def known(self) -> bool:
        """Whether it has a name, or is of a kind that can be lost."""
        return self.named or stem(self.words[-1]) in _LIST.kinds

    @property
    def named(self) -> bool:
        return any(map(_is_called, self.words))

    @property
    def link(self) -> str:
        return next(
            (
                word
                for word in reversed(self.before)
                if word not in _LIST.pointers | _LIST.traits and not word.isdigit()
            ),
            "",
        )


@lru_cache(4096)
def referents(context: tuple[Words, ...], *, plural: bool, noun: str = "") -> tuple[Phrase, ...]:
    """With a `noun`, as in "the folder", it is a thing that was named, and not something in it."""
    for at, (words, earlier) in enumerate(zip(context, (*context[1:], ()), strict=False), 1):
        things = list(_things(words[:80]))
        if noun:
            wholes = [each for each in things if each.known or (not each.before and not each.words[1:])]
            things = (
                [each for each in things if noun in each.words] or [each for each in wholes if each.named] or wholes
            )
            found = [phrases(thing.words)[0] for thing in things]
        elif _RE.goes_on.match(" ".join(words[:3])) and earlier[:1] != ("why",):
            found = [_ANOTHER for thing in things if thing.link in _LIST.has and _is_part(thing)]
            found += (phrases(thing.words)[0] for thing in things[:1] if thing.named and thing.link == "it's")
        elif plural and _RE.picks.search(" ".join(words)):
            found = [_ANOTHER]
        else:
            found = list(_topics(things, plural=plural))
        if found[1:] and not plural:
            found = _likeliest(found, words) or [_ANOTHER]
        if any(not each.words[1:] and _LIST.kinds.issuperset(each.words) for each in found):  # "the file": which?
            earlier_ones = referents(context[at:], plural=plural, noun="" if not found[1:] else "thing")
            return (*found, *(each for each in earlier_ones if any(map(_is_called, each.words))))
        if found:
            return tuple(found)
    return ()


def _likeliest(found: list[Phrase], words: Words) -> list[Phrase]:
    """In "one branch, feature/x", a kind and a name are the same thing. Of "X and Y", neither is meant."""
    if _ANOTHER in found or any(
        _is_called(a) and b in ("and", "or") and _is_called(c)
        for a, b, c in zip(words, words[1:], words[2:], strict=False)
    ):
        return []
    several = len(found) > 2 or all(any(map(_is_called, each.words)) for each in found)
    return [replace(each, unsure=each.unsure or several) for each in found]


def _topics(things: list[_Thing], *, plural: bool) -> Iterator[Phrase]:
    while things:
        thing, *things = things
        words, last, held = thing.words, thing, None
        while things and _describes(last, things[0]):
            last, *things = things
            if last.link in _LIST.has and held is None:
                held = last
            elif held is None and last.link in _LIST.places and (last.known or not thing.known):
                words = (*words, last.link, *last.words)
        predicate = "" if held else " ".join(last.after[:4])
        inside = thing.words == ("file",) != words and thing.before[-1:] == ("a",)
        if thing.link == "leave" and not things:
            return
        if _RE.prized.match(predicate) or inside or (held and not plural and _is_part(held)):
            yield _ANOTHER
        elif held and plural:
            yield phrases(("the", *held.words, "in", *words))[0]
        elif thing.known or held or (words != thing.words and last.known) or _is_brought_up(thing, last, plural):
            article = () if thing.named or not thing.before else ("the",)
            every = ("all",) if {"all", "every"} & set(thing.before[-2:]) else ()
            yield replace(phrases((*every, *article, *words))[0], unsure=held is not None and not _takes_stock(held))


def _describes(first: _Thing, second: _Thing) -> bool:
    between = second.before[len(first.before) + len(first.words) :]
    apart = not (lx.FINITE - _LIST.has | {";", "off"}).isdisjoint(between) and between[0] not in ("that", "which")
    return len(between) < 6 and not apart and not _LIST.links.isdisjoint((second.link, *between[:-1][:1]))


def _is_brought_up(thing: _Thing, last: _Thing, plural: bool) -> bool:
    """Whether a thing of no known kind is what the words are about: "the cron is noisy", "there's a typo"."""
    if plural != (stem(thing.words[-1]) != thing.words[-1]):
        return False
    subject = (not thing.link or thing.link in lx.LEAD) and not thing.words[0].endswith("ing")
    return (subject and last.after[:1] in (("is",), ("are",), ("has",))) or not _LIST.finds.isdisjoint(
        thing.before[-3:]
    )


def _is_part(held: _Thing) -> bool:
    picked = not lx.SOFT.isdisjoint({*held.before[-2:], *held.words} - _LIST.states)
    return (
        "uncommitted" not in held.words
        and stem(held.words[-1]) == held.words[-1]
        and (held.words[-1] in lx.PARTS or (picked and held.known))
    )


def _takes_stock(held: _Thing) -> bool:
    """Whether "has ..." only counts what is inside, and so brings up no single thing that "it" could be."""
    return held.known or held.words[-1] in _LIST.stock or stem(held.words[-1]) != held.words[-1]


def _is_called(word: str) -> bool:
    return is_name(word) or bool(re.fullmatch(r"[a-z]+(?:-[a-z]+)*-[a-z]*\d+|\w+-\w+-[\w-]+", word))


def _things(words: Words) -> Iterator[_Thing]:
    """Each run of words that are no grammar, up to its last noun that we know."""
    start = 0
    for at, word in enumerate((*words, "")):
        pointed = lx.word_at(words, at - 1) in _BEFORE_A_NOUN
        is_a_verb = word in lx.VERBS and not (pointed or (start < at and word in _LIST.kinds))
        if word[:1] in '`"' or not any(map(str.isalnum, word)) or word in _LIST.grammar or is_a_verb or word.isdigit():
            run = words[start:at]
            end = max((n + 1 for n, each in enumerate(run) if _is_called(each) or stem(each) in _LIST.kinds), default=0)
            first = next(
                (
                    n
                    for n, each in enumerate(run)
                    if _is_called(each) and stem(lx.word_at(run, n - 1)) not in _LIST.kinds
                ),
                0,
            )
            before = lx.word_at(words, start - 1)
            led = (before in _LIST.leads or before.isdigit()) and not (before == "that" and first and start > 2)
            led |= not start and (word in _LIST.has | {"is", "are", "was"} or stem("".join(run[-1:])) in _LIST.kinds)
            if end and run[end:] and led and _is_called(run[end - 1]) and word in ("is", "are"):
                end = len(run)  # "the app.py import is unused"
            if end or (run and led):
                first = 0 if led else first or max(end - 2, 0) * (not _is_called(run[0]))
                yield _Thing(run[first : end or None], words[: start + first], words[start + (end or len(run)) :])
            start = at + 1
