"""The other languages that the reader knows a little of, and which of them a text is in."""

import re
import unicodedata
from functools import cache
from typing import Any

from amygdala_core.language.data import english, other_languages
from amygdala_core.language.words import lexicon as lx

_DATA = english("foreign")
_SHARED = _DATA.tables["shared"]
_ENGLISH = (lx.VERBS | lx.GRAMMAR | lx.PREPOSITIONS) - _DATA.words.borrowed
_UNSPACED = "\u0e00-\u0e7f\u2e80-\ud7ff"  # in these scripts a word may start anywhere
_LETTER = rf"[^\W{_UNSPACED}]|[\u0900-\u0963]"
_NOT_PROSE = re.compile(r"`[^`]*`|\"[^\"]*\"|“[^”]*”|[a-z0-9]*(?:[/_@]|\.(?=[a-z]))[a-z0-9/_@.-]*")
_PLAIN = dict(zip("áàâãéèêíìîóòôõúùûçñ", "aaaaeeeiiioooouuucn", strict=True))


class Language:
    """One file of `data/other/`. Each list is an attribute, as a pattern that finds any of its entries."""

    def __init__(self, table: dict[str, Any]) -> None:
        self._table = table
        self.verb_last: bool = table.get("verb_last", False)  # in a question
        self.ban_last: bool = table.get("ban_last", False)

    def __getattr__(self, key: str) -> re.Pattern[str]:
        entries = f"{self._table.get(key, '')} {_SHARED.get(key, '')}"
        self.__dict__[key] = pattern = _any_of(entries, exact=key in ("yes", "common"))
        return pattern

    def meanings(self, table: str) -> dict[str, re.Pattern[str]]:
        """For each English word, its forms here."""
        own, shared = self._table.get(table, {}), _SHARED[table]
        return {word: _any_of(f"{own.get(word, '')} {shared.get(word, '')}") for word in {**shared, **own}}

    def evidence(self, prose: str) -> int:
        """How many of its own words the text has."""
        keys = ("common", "negation", "yes", "mild", "no", "polite", "orders")
        own = _any_of(" ".join(self._table.get(key, "") for key in keys))
        return sum(found[0] not in _DATA.words.borrowed | _ENGLISH for found in own.finditer(prose))


@cache
def _any_of(entries: str, *, exact: bool = False) -> re.Pattern[str]:
    spaced: list[str] = []
    unspaced: list[str] = []
    for entry in sorted(entries.split(), key=len, reverse=True):
        source = re.sub(r"(?<![\\.])\*", r"\\w*", entry).replace("_", " ")
        if not exact:  # people leave out accents
            source = re.sub(r"\[.*?]|.", lambda m: f"[{m[0]}{_PLAIN[m[0]]}]" if m[0] in _PLAIN else m[0], source)
        (unspaced if re.search(f"[{_UNSPACED}¿]", entry) else spaced).append(source)
    whole = rf"(?<!{_LETTER})(?:{'|'.join(spaced) or '(?!)'})(?:(?<=')|(?!{_LETTER}))"
    return re.compile("|".join((*unspaced, whole)))


@cache
def known() -> list[Language]:
    return [Language(table) for table in other_languages()]


def normal(text: str) -> str:
    """In lower case, with ordinary letters and marks for wide ones."""
    return unicodedata.normalize("NFKC", text).lower().replace("’", "'").replace("ё", "е").replace("\u093c", "")


def languages_of(text: str) -> list[Language]:
    """Those that the text is most likely in. None for English."""
    prose = _NOT_PROSE.sub(" ", normal(text[:600]))
    prose = _any_of(f"{_SHARED['yes']} {_SHARED['polite']}").sub(" ", prose)
    in_english = sum(word in _ENGLISH for word in re.findall(r"[\w'-]+", prose))
    if in_english * 3 > len(prose.split()) and prose.isascii() and in_english > 2:
        return []
    for language in () if prose.isascii() else known():
        if len(language.script.findall(prose)) > in_english * 2:
            return [language]
    scores = [language.evidence(re.sub(r"\b(?:non|de|e)-\w+", " ", prose)) for language in known()]
    best = max(scores)
    return [language for language, score in zip(known(), scores, strict=True) if score == best > in_english]


def unreadable(text: str) -> bool:
    """Whether the text is mostly in another language than English, known or not."""
    words = re.findall(r"[^\W\d]+", normal(text[:2000]))
    other = sum(max(1, len(word) // 4) for word in words if not word.isascii())
    return other > sum(word in lx.VERBS or word in lx.GRAMMAR for word in words) or bool(languages_of(text))


def negates(text: str) -> bool:
    text = normal(text)
    return bool(_DATA.patterns.negation.search(text)) or any(each.negation.search(text) for each in known())
