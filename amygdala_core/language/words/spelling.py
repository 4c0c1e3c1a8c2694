"""Words as people type them, in their usual spelling: "pls delte" is "please delete"."""

import unicodedata
from collections.abc import Iterator
from functools import cache

from amygdala_core.language.data import english
from amygdala_core.language.statements import Words

_DATA = english("words/spelling")


def respelled(words: Words) -> Words:
    usual = _usual()
    return tuple(each for word in words if not _is_ornament(word) for each in usual.get(word, (word,)))


def _is_ornament(word: str) -> bool:
    """An emoji says nothing about the order beside it, unless it is one that says no."""
    return unicodedata.category(word[0]) == "So" and not any(c.isalnum() or c in _DATA.words.refusing for c in word)


@cache
def _usual() -> dict[str, Words]:
    short = _DATA.meanings("short")
    slips = {slip: short.get(word, word) for word in _DATA.words.mended for slip in _slips(word) if slip != word}
    return {typed: tuple(meant.split()) for typed, meant in (slips | short).items()}


def _slips(word: str) -> Iterator[str]:
    """Two letters swapped, one doubled or one left out. A wrong letter is no slip: "remote" is not "remove"."""
    for at in range(1, len(word)):
        yield word[:at] + word[at] + word[at:]
        if at + 1 < len(word):
            yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
            if len(word) > 5:
                yield word[:at] + word[at + 1 :]
