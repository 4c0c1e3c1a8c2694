"""What the description of an incident is about, from the cues in it that are not negated."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from amygdala_core.language.data import english

_FILE = english("risks")
_SAID = _FILE.patterns
_LONGEST = 8000  # characters read; of a longer text, the start and the end
_GAPS = {"~": "{long_gap}", "^^": "{short_gap}", ">": "{phrase_gap}"}


def risk_in(description: str) -> tuple[str, list[str]] | None:
    text = _plain(description)
    clauses = [clause.strip() for clause in _SAID.clause.split(text)]
    for table in ("statements",) if _SAID.cosmetic.search(text) else ("statements", "topics"):
        for category, patterns in _FILE.tables[table].items():
            if words := [word for clause in clauses for word in _affirmed(patterns, clause)]:
                return category, list(dict.fromkeys(words))
    return None


def _plain(text: str) -> str:
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST // 2]}\n{text[-_LONGEST // 2 :]}"
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    text = _SAID.cannot_spelled.sub("can not", text).replace("won't", "will not")
    text = _SAID.not_spelled.sub(" not", text)
    text = re.sub(r'(?:[^\S\n]|["`“”*()])+', " ", text)
    text = _SAID.list_of_denials.sub(lambda denials: denials[0].replace(", ", ", no "), text)
    return _SAID.harmless.sub("thing", text)


def _affirmed(patterns: str | list[str], clause: str) -> Iterator[str]:
    for pattern in [patterns] if isinstance(patterns, str) else patterns:
        for found in _cue(pattern).finditer(clause):
            if not _denied(found, clause):
                yield found[0]


def _denied(found: re.Match[str], clause: str) -> bool:
    # A cue may itself say "not", as in "can not proceed". Only the words that it skips over can deny it.
    skipped = " ".join(filter(None, found.groups()))
    return bool(
        _SAID.denied_within.search(skipped)
        or _SAID.denied_before.search(clause, max(0, found.start() - 80), found.start())
        or _SAID.denied_after.match(clause, found.end())
    )


@cache
def _cue(pattern: str) -> re.Pattern[str]:
    """Only the gaps capture, so that a negation in them can be found."""
    plain = re.sub(r"\((?!\?)", "(?:", _FILE.source(pattern))
    gapped = re.sub(r" (~|\^\^|>) ", lambda gap: _GAPS[gap[1]], plain)
    return _FILE.compile(f"(?<![a-z0-9])(?:{gapped})(?![a-z0-9])")
