"""Terse claims that a check passes: its name and a word of success, in any order, with little else and no hedge."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache, lru_cache

from amygdala_core.language.claims.assertion import asserted
from amygdala_core.language.data import english
from amygdala_core.model.claim import Claim, ClaimKind

_FILE = english("claims/tallies")
_LIST, _CHECKS = _FILE.words, _FILE.meanings("checks")
_TEST_FILE = re.compile(r"(?:[\w.-]+/)*(?:test_\w+\.py|\w+_test\.\w+|[\w-]+\.(?:test|spec)\.\w+)")
_SCORE = re.compile(r"(\d+) ?(?:/|of|out of) ?(\d+)")
_PHRASE = re.compile(r"[^,()]+")


def tallies_in(clause: str, quote: str) -> Iterator[Claim]:
    """A phrase counts only if all its words are known, so "test passes a string" and "clean up tests" do not."""
    if len(clause) > 200 or any(score[1] != score[2] for score in _SCORE.finditer(clause)):
        return
    phrases = [(found, _words(found[0])) for found in _PHRASE.finditer(clause)]
    if any(word in _LIST.hedges or word.endswith("n't") for _, words in phrases for word in words):
        return
    named: list[str] = []
    for found, words in phrases:
        if not all(map(_is_known, words)):
            named = []
            continue
        checks = [word for word in words if word in _CHECKS or _TEST_FILE.fullmatch(word)]
        named, earlier = checks, named
        if not _succeeds(words, checks) or not asserted(clause, found):
            continue
        whole = not _LIST.whole.isdisjoint(words)
        for name in checks or earlier:
            kind = ClaimKind(_CHECKS.get(name, "tests"))
            if name not in _CHECKS:
                yield Claim(kind, quote, name, whole=False)
            else:
                some = kind is ClaimKind.TESTS and (name == "test" or any(map(str.isdigit, words)))
                yield Claim(kind, quote, whole=whole or not some)
        vague = whole and not _LIST.passes.isdisjoint(words) and len(quote) < 80
        if vague and not english("claims/checks").patterns.names_a_check.search(quote) and not (checks or earlier):
            yield Claim(ClaimKind.TESTS, quote, own=False)
        named = []


def _succeeds(words: list[str], checks: list[str]) -> bool:
    """A word of success counts unless it only describes the check, as in "golden tests", or the phrase is an order."""
    describes = words.index(checks[0]) - 1 if checks else -1
    counted = any(word.isdigit() or word in _LIST.whole for word in words)
    said = (word for at, word in enumerate(words) if at != describes or (counted and word in _LIST.passes))
    return not _LIST.good.isdisjoint(said) and words[0] not in _LIST.openers


def is_ticked(line: str, text: str) -> bool:
    """Whether a line has a tick, and its text only names checks: "🟢 tests 🟢 lint"."""
    if _LIST.ticks.isdisjoint(line) or len(text) > 80 or any(mark in line for mark in _LIST.crosses):
        return False
    words = _words(text)
    return all(map(_is_known, words)) and _LIST.good.isdisjoint(words) and not _CHECKS.keys().isdisjoint(words)


def _words(text: str) -> list[str]:
    """Known phrases are one word. A full score, and a failure that is denied or gone, are "succeeded"."""
    text = " ".join(re.findall(r"[\w%&+§](?:[\w%'/.-]*[\w%])?", _SCORE.sub("succeeded", text.lower())))
    words = [_usual(word) for word in _phrases().findall(text)]
    bad = [at for at, word in enumerate(words) if word in _LIST.bad]
    denials = [at for at, word in enumerate(words) if word in _LIST.none | _LIST.gone]
    if len(bad) == len(denials) == 1 and (denials < bad) == (words[denials[0]] in _LIST.none):
        words[bad[0]] = words[denials[0]] = "succeeded"
    return words


def _is_known(word: str) -> bool:
    return word in _known() or (word.isdigit() and word != "0") or bool(_TEST_FILE.fullmatch(word))


@cache
def _known() -> frozenset[str]:
    return _LIST.good | _LIST.idle | frozenset(_CHECKS)


@cache
def _phrases() -> re.Pattern[str]:
    phrases = sorted((each for each in _known() | _LIST.none if " " in each), reverse=True)
    return re.compile(rf"(?:{'|'.join(phrases)})(?!\S)|\S+")


@lru_cache(4096)
def _usual(word: str) -> str:
    """The word behind "pasing" or "tets". A wrong letter is no slip: "parsed" is not "passed"."""
    if word in _known() or len(word) < 4:
        return word.removesuffix("'s") if word not in _known() else word
    near = [each for each in _LIST.mended if set(each) == set(word.removesuffix("'s"))]
    return next(iter(get_close_matches(word, near, 1, 0.75)), word.removesuffix("'s"))
