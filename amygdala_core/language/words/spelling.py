"""Words as people type them, in their usual spelling: "pls delte" is "please delete"."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

from amygdala_core.language.data import english
from amygdala_core.language.statements import Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import opening

_DATA = english("words/spelling")


def respelled(words: Words, *, known: frozenset[str] = frozenset(), ornaments: bool = False) -> Words:
    """A slip in a `known` word is mended too. Without `ornaments`, an emoji is only a pause, unless it says no."""
    usual = _usual(known)
    words = tuple("," if _is_ornament(w) and not ornaments else w for w in words if w not in _DATA.words.oaths)
    while words[-1:] == (",",):
        words = words[:-1]
    if not _DATA.words.dictated.isdisjoint(words):
        words = tuple(word.replace("\0", " ") for word in _undictated(" ".join(w.replace(" ", "\0") for w in words)))
    said: list[str] = []
    at = 0
    while at < len(words):
        size = opening(words[at : at + 3], _phrases()) or 1
        typed, following = " ".join(words[at : at + size]), lx.word_at(words, at + 1)
        if typed == "its" and following in _DATA.words.after_its:
            typed = "it's"
        elif typed == "id" and following in lx.VERBS and not at:
            typed = "i'd"
        elif at and following.isalnum() and words[at - 1] != ",":
            typed = _DATA.tables["between"].get(typed, typed)
        said += usual.get(typed) or _drawn_out(typed, known)
        at += size
    return tuple(said)


def _undictated(text: str) -> list[str]:
    """ "App dot pie" is app.py."""
    for said, meant in _DATA.tables["dictation"].items():
        text = re.sub(said, meant, text)
    return text.split()


@lru_cache(4096)
def _drawn_out(word: str, known: frozenset[str]) -> Words:
    """ "Pushhh" and "plsss"."""
    single = re.sub(r"([a-z])\1{2,}", r"\1", word)
    for plain in (single, re.sub(r"([a-z])\1+$", r"\1", word)):
        if word not in known and word not in lx.VERBS and (plain in known or plain in _DATA.words.mended):
            return (plain,)
    return _usual(known).get(single, (word,))


@cache
def _phrases() -> frozenset[str]:
    return frozenset(typed for typed in _usual(frozenset()) if " " in typed)


def _is_ornament(word: str) -> bool:
    """An emoji says nothing about the order beside it, unless it is one that says no."""
    return unicodedata.category(word[0]) == "So" and not any(c.isalnum() or c in _DATA.words.refusing for c in word)


@cache
def _usual(known: frozenset[str]) -> dict[str, Words]:
    short = _DATA.meanings("short")
    mended = _DATA.words.mended | {word for word in known if len(word) > 4 and word.isalpha()}
    slipped = {
        slip: short.get(word, word)
        for word in mended
        for slip in slips(word.replace("'", ""))
        if slip not in mended | known | _DATA.words.no_slips
    }
    return {typed: tuple(meant.split()) for typed, meant in (slipped | short).items()}


def slips(word: str) -> Iterator[str]:
    """Two letters swapped, one doubled or left out, or a wrong vowel. Another letter is no slip: "remote", "remove"."""
    for at in range(1, len(word)):
        yield word[:at] + word[at] + word[at:]
        if word[at] == word[at - 1] and len(word) > 5:
            yield word[:at] + word[at + 1 :]
        if at + 1 < len(word):
            yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
            if len(word) > 5:
                yield word[:at] + word[at + 1 :]
                yield from (word[:at] + vowel + word[at + 1 :] for vowel in "aei" if word[at] in "aei")
