"""Matches a request to a skill by the words that they share."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from amygdala_core.world.skills import Skill

_ENOUGH, _LEAD, _SHARE, _TERM = 2.5, 1.3, 0.25, 0.5
_EMPTY = frozenset(
    """a about after again all also an and any are as ask asks at be been before but by can could did do does each
    for from get give has have help here how i if in into is it its just let like me more my need needs new no not now
    of on one or other our out over please should skill so some such than that the their them then there these they
    this those to up us use used user uses using want wants was we were what when whenever where which who why will
    with would you your""".split()
)
# In nearly every request to a coding agent, so they tell little.
_COMMON = frozenset(
    """add app branch bug build chang check code creat current data edit error fail file find fix function generat
    implement issu list look make note project read remov run set show task test text tool updat work write""".split()
)
_GIT = frozenset("commit push pull request merg rebas revert open last latest main".split())
_DULL = _COMMON | _GIT
_DETAILS = re.compile(r"[,:;.(]| with ")  # what a description lists after this is not its subject
_REPOSITORY = re.compile(r"(?i)\b(?:commit|push|merg|branch|prs?\b|pull request|changes|bug|code\b|tests?\b)")


def by_words(request: str, skills: Sequence[Skill]) -> Skill | None:
    """None unless one skill shares several telling words with the request, and clearly more than any other."""
    asked = _stems(request)
    shared = [asked & _stems(f"{_own_name(skill)} {skill.description}") for skill in skills]
    spread = Counter(stem for stems in shared for stem in stems)

    def score(skill: Skill, stems: frozenset[str]) -> float:
        if len(stems) < 2 or len(stems) < _SHARE * len(asked):
            return 0
        name = _stems(_own_name(skill))
        term = _TERM if _terms(request) & _terms(_DETAILS.split(skill.description)[0]) else 0
        return term + sum((0.5 if s in _COMMON else 1) * (2 if s in name else 1 / spread[s] ** 0.5) for s in stems)

    ranked = sorted(zip(map(score, skills, shared), skills, strict=True), key=lambda pair: -pair[0])
    if not ranked or ranked[0][0] < _ENOUGH or (len(ranked) > 1 and ranked[0][0] < _LEAD * ranked[1][0]):
        return None
    return ranked[0][1]


def is_routine(request: str) -> bool:
    """Whether it has only the everyday words of coding and git."""
    return _stems(request) <= _DULL


def is_about_the_repository(request: str) -> bool:
    return bool(_REPOSITORY.search(request))


def echoes_name(request: str, skill: Skill) -> bool:
    return bool((_stems(request) & _stems(_own_name(skill))) - _COMMON)


def _own_name(skill: Skill) -> str:
    return skill.name.rpartition(":")[2]


@lru_cache(maxsize=2048)
def _stems(text: str) -> frozenset[str]:
    return frozenset(_stem(word) for word in re.findall(r"[^\W\d_][^\W_]+", text.lower()) if word not in _EMPTY)


@lru_cache(maxsize=2048)
def _terms(text: str) -> frozenset[tuple[str, str]]:
    """Telling words that stand side by side, as "Excel spreadsheet" does."""
    words = [_stem(word) if word not in _EMPTY else "" for word in re.findall(r"\w+|[^\w\s]", text.lower())]
    return frozenset(pair for pair in pairwise(words) if all(map(str.isalpha, pair)) and _DULL.isdisjoint(pair))


@lru_cache(maxsize=16384)
def _stem(word: str) -> str:
    import snowballstemmer

    return str(snowballstemmer.stemmer("english").stemWord(word))  # a stemmer has state, so threads share none
