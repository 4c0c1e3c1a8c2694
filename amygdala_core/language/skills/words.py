"""Matches a request to a skill by the words that they share."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from amygdala_core.language.data import english

if TYPE_CHECKING:
    from amygdala_core.world.skills import Skill

_WORDS, _SAID = english("skills").words, english("skills").patterns
_ENOUGH, _LEAD, _SHARE, _TERM = 2.5, 1.3, 0.25, 0.5


def by_words(request: str, skills: Sequence[Skill]) -> Skill | None:
    """None unless one skill shares several telling words with the request, and clearly more than any other."""
    asked = _stems(request)
    shared = [asked & _stems(f"{_own_name(skill)} {skill.description}") for skill in skills]
    spread = Counter(stem for stems in shared for stem in stems)

    def score(skill: Skill, stems: frozenset[str]) -> float:
        if len(stems) < 2 or len(stems) < _SHARE * len(asked):
            return 0
        name = _stems(_own_name(skill))
        term = _TERM if _terms(request) & _terms(_SAID.details.split(skill.description)[0]) else 0
        return term + sum(
            (0.5 if s in _WORDS.common else 1) * (2 if s in name else 1 / spread[s] ** 0.5) for s in stems
        )

    ranked = sorted(zip(map(score, skills, shared), skills, strict=True), key=lambda pair: -pair[0])
    if not ranked or ranked[0][0] < _ENOUGH or (len(ranked) > 1 and ranked[0][0] < _LEAD * ranked[1][0]):
        return None
    return ranked[0][1]


def is_routine(request: str) -> bool:
    """Whether it has only the everyday words of coding and git."""
    return _stems(request) <= _WORDS.dull


def is_about_the_repository(request: str) -> bool:
    return bool(_SAID.repository.search(request))


def echoes_name(request: str, skill: Skill) -> bool:
    return bool((_stems(request) & _stems(_own_name(skill))) - _WORDS.common)


def _own_name(skill: Skill) -> str:
    return skill.name.rpartition(":")[2]


@lru_cache(maxsize=2048)
def _stems(text: str) -> frozenset[str]:
    return frozenset(_stem(word) for word in re.findall(r"[^\W\d_][^\W_]+", text.lower()) if word not in _WORDS.empty)


@lru_cache(maxsize=2048)
def _terms(text: str) -> frozenset[tuple[str, str]]:
    """Telling words that stand side by side, as "Excel spreadsheet" does."""
    words = [_stem(word) if word not in _WORDS.empty else "" for word in re.findall(r"\w+|[^\w\s]", text.lower())]
    return frozenset(pair for pair in pairwise(words) if all(map(str.isalpha, pair)) and _WORDS.dull.isdisjoint(pair))


@lru_cache(maxsize=16384)
def _stem(word: str) -> str:
    import snowballstemmer

    return str(snowballstemmer.stemmer("english").stemWord(word))  # a stemmer has state, so threads share none
