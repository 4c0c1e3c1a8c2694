"""Words as people type them, in their usual spelling: "pls delte" is "please delete"."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from amygdala_core.language.data import english
from amygdala_core.language.statements import Words
from amygdala_core.language.words.lexicon import opening

_DATA = english("words/spelling")


def respelled(words: Words) -> Words:
    usual = _usual()
    words = tuple(word for word in words if not _is_ornament(word) and word not in _DATA.words.oaths)
    said: list[str] = []
    at = 0
    while at < len(words):
        size = opening(words[at : at + 3], _phrases()) or 1
        typed, following = " ".join(words[at : at + size]), "".join(words[at + 1 : at + 2])
        if typed == "its" and following in _DATA.words.after_its:
            typed = "it's"
        elif at and following.isalpha() and words[at - 1] != ",":
            typed = _DATA.tables["between"].get(typed, typed)
        said += usual.get(typed) or _drawn_out(typed)
        at += size
    return tuple(said)


def _drawn_out(word: str) -> Words:
    """ "Pushhh" and "plsss"."""
    plain = re.sub(r"([a-z])\1{2,}", r"\1", word)
    return (plain,) if plain in _DATA.words.mended else _usual().get(plain, (word,))


@cache
def _phrases() -> frozenset[str]:
    return frozenset(typed for typed in _usual() if " " in typed)


def _is_ornament(word: str) -> bool:
    """An emoji says nothing about the order beside it, unless it is one that says no."""
    return unicodedata.category(word[0]) == "So" and not any(c.isalnum() or c in _DATA.words.refusing for c in word)


@cache
def _usual() -> dict[str, Words]:
    short = _DATA.meanings("short")
    slipped = {slip: short.get(word, word) for word in _DATA.words.mended for slip in slips(word) if slip != word}
    return {typed: tuple(meant.split()) for typed, meant in (slipped | short).items()}


def slips(word: str) -> Iterator[str]:
    """Two letters swapped, one doubled or one left out. A wrong letter is no slip: "remote" is not "remove"."""
    for at in range(1, len(word)):
        yield word[:at] + word[at] + word[at:]
        if at + 1 < len(word):
            yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
            if len(word) > 5:
                yield word[:at] + word[at + 1 :]
