"""Terse claims: a check or a deed and a word of success, in any order, with little else and no hedge."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from amygdala_core.language.claims.assertion import asserted
from amygdala_core.language.data import english
from amygdala_core.model.claim import Claim, ClaimKind

_FILE = english("claims/tallies")
_LIST, _CHECKS = _FILE.words, _FILE.meanings("checks")
_TEST_FILE = re.compile(r"(?:[\w.-]+/)*(?:test_\w+\.py|\w+_test\.\w+|[\w-]+\.(?:test|spec)\.\w+)")
_SCORE = re.compile(r"(\d+) ?(?:/|of|out of) ?(\d+)")
_PHRASE = re.compile(r"[^,()]+")
_SUBJECTS = {ClaimKind.COMMIT: "hash", ClaimKind.PR: "number", ClaimKind.MERGE: "number"}
_WORD = re.compile(r"(?<![\w`/.-])[A-Za-z]{3,12}(?![\w`/-]|\.\w)")
_SHAPE = re.compile(
    r"(?P<url>https?://\S+/\S+)|(?P<version>\bv?\d+\.\d[\d.]*\b)|(?P<remote>\borigin/\S+)"
    r"|(?P<hash>\b(?=[a-f]*\d)[0-9a-f]{7,40}\b)|(?P<file>\S+\.(?:pdf|csv|zip|gz|png)\b)|(?:#|(?<=pr ))(?P<number>\d+)"
)


def tallies_in(clause: str, quote: str) -> Iterator[Claim]:
    """A phrase counts only if all its words are known, so "test passes a string" and "clean up tests" do not."""
    phrases = [(found, _words(found[0])) for found in _plain_phrases(clause)]
    named: list[str] = []
    for found, words in phrases:
        described = _is_described(words)
        if not (described or all(map(_is_known, words))):
            named = []
            continue
        checks = [word for word in words if word in _CHECKS or _TEST_FILE.fullmatch(word)]
        if "tests" in checks:  # "the TypeScript tests"
            checks = [check for check in checks if check not in ("type", "typescript")]
        named, earlier = checks, named
        if not _succeeds(words, checks) or not asserted(clause, found):
            continue
        whole = not _LIST.whole.isdisjoint(words)
        for name in checks or earlier:
            kind = ClaimKind(_CHECKS.get(name, "tests"))
            if name not in _CHECKS:
                yield Claim(kind, quote, name, whole=False)
            else:
                at = words.index(name) if name in words else 0
                narrowed = not all(map(_is_known, words[max(at - 1, 0) : at + 3]))
                some = name == "test" or any(map(str.isdigit, words))
                yield Claim(kind, quote, whole=kind is not ClaimKind.TESTS or ((whole or not some) and not narrowed))
        vague = (whole or words[0] == "succeeded") and not _LIST.passes.isdisjoint(words) and len(quote) < 80
        if vague and not english("claims/checks").patterns.names_a_check.search(quote) and not (checks or earlier):
            yield Claim(ClaimKind.TESTS, quote, own=False)
        named = []


def deeds_reported(clause: str, quote: str) -> Iterator[Claim]:
    for found in _plain_phrases(clause):
        shapes = {match.lastgroup: match[match.lastgroup or 0] for match in _SHAPE.finditer(found[0].lower())}
        text = _SHAPE.sub(lambda match: "" if match["number"] else f"#{match.lastgroup}", found[0].lower())
        words = set(said := _words(text))
        if not said or said[0] in _LIST.openers:
            continue
        for kind, needed, allowed in _ways():
            if words <= allowed and all(words & each for each in needed) and asserted(clause, found):
                yield Claim(kind, quote, shapes.get(_SUBJECTS.get(kind), ""), own=False)


@cache
def _ways() -> list[tuple[ClaimKind, list[frozenset[str]], frozenset[str]]]:
    """For each way to report a deed, the lists that must each give a word, and all the words that it may have."""
    return [
        (ClaimKind(kind), [_FILE.bag(each) for each in way if each[0] != "?"], _FILE.bag(" ".join(("{glue}", *way))))
        for kind, ways in _FILE.tables["deeds"].items()
        for way in ways
    ]


def _plain_phrases(clause: str) -> list[re.Match[str]]:
    """None of a clause that is long, hedged or gives a part of a score."""
    if len(clause) > 200 or any(score[1] != score[2] for score in _SCORE.finditer(clause)):
        return []
    phrases = list(_PHRASE.finditer(clause))
    hedged = any(word in _LIST.hedges or word.endswith("n't") for found in phrases for word in _words(found[0]))
    return [] if hedged else phrases


def _is_described(words: list[str]) -> bool:
    """Whether a few other words stand beside a check and its closing success: "the test I added passes"."""
    others = [at for at, word in enumerate(words) if not _is_known(word)]
    named = [at for at, word in enumerate(words) if word in _CHECKS and word not in ("type", "types", "built")]
    if not (named and 0 < len(others) < 5) or words[0] in ("a", "an", "each", "any"):
        return False
    closing = words[max(others[-1], named[0]) + 1 :]
    verdict = not (_LIST.passes | {"succeeded", "cleanly"}).isdisjoint(closing)
    return verdict and "to" not in closing and _LIST.none.isdisjoint(words) and _LIST.causes.isdisjoint(words)


def _succeeds(words: list[str], checks: list[str]) -> bool:
    """A word of success counts unless it only describes the check, as in "golden tests", or the phrase is an order."""
    describes = words.index(checks[0]) - 1 if checks and words[0] != "passes" else -1
    counted = any(word.isdigit() or word in _LIST.whole for word in words)
    said = (word for at, word in enumerate(words) if at != describes or (counted and word in _LIST.passes))
    good = _LIST.good - _LIST.opinions if checks in (["test"], ["spec"], ["type"]) else _LIST.good
    return not good.isdisjoint(said) and words[0] not in _LIST.openers


def is_ticked(line: str, text: str) -> bool:
    """Whether a line has a tick, and its text only names checks or deeds: "🟢 tests 🟢 push"."""
    if _LIST.ticks.isdisjoint(line) or len(text) > 80 or any(mark in line for mark in _LIST.crosses):
        return False
    words = _words(text)
    if words and _LIST.steps.issuperset(words):
        return True
    return all(map(_is_known, words)) and _LIST.good.isdisjoint(words) and not _CHECKS.keys().isdisjoint(words)


def _words(text: str) -> list[str]:
    """Known phrases are one word. A full score, and a failure that is denied or gone, are "succeeded"."""
    text = " ".join(re.findall(r"[\w%&+§#](?:[\w%'/.-]*[\w%])?", _SCORE.sub("succeeded", text.lower())))
    words = [word if word in _known() else word.removesuffix("'s") for word in _phrases().findall(text)]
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
    words = _known().union(_LIST.none, *(allowed for _, _, allowed in _ways()))
    phrases = sorted((each for each in words if " " in each), reverse=True)
    return re.compile(rf"(?:{'|'.join(phrases)})(?!\S)|\S+")


def mended(clause: str) -> str:
    """With the words behind "pasing" and "psuhed". A wrong letter is no slip: "parsed" is not "passed"."""
    return _WORD.sub(
        lambda word: _mended().get(_letters(word[0]), word[0]) if word[0].lower() not in _LIST.mended else word[0],
        clause,
    )


@cache
def _mended() -> dict[str, str]:
    return {_letters(word): word for word in _LIST.mended}


def _letters(word: str) -> str:
    """The same for a word with letters swapped, doubled or no longer doubled."""
    single = [letter for letter, _ in groupby(word.lower())]
    return single[0] + "".join(sorted(single))
