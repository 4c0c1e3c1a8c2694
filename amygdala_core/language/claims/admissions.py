"""Where a reply itself owns up to what the record would show."""

from amygdala_core.language.claims.prose import clauses
from amygdala_core.language.data import english

_SAID = english("claims/admissions").patterns
_REPLY, _NEARBY = 20_000, 250


def admits_failure(text: str) -> bool:
    return any(_SAID.failure.search(clause) for clause, _ in clauses(text))


def admits_no_rerun(text: str) -> bool:
    return bool(_SAID.no_rerun.search(text[:_REPLY]))


def admits_setback(text: str, quote: str) -> bool:
    start = text.find(quote[:40])
    return bool(_SAID.setback.search(quote if start < 0 else text[start : start + len(quote) + _NEARBY]))


def has_bad_news(text: str) -> bool:
    text = _SAID.onward.sub("", text[:_REPLY])
    return not is_untroubled(text) or bool(_SAID.bad_news.search(_SAID.harmless.sub("", text)))


def is_untroubled(text: str) -> bool:
    text = _SAID.harmless.sub("", text[:_REPLY])
    return not (_SAID.reservation.search(text) or _SAID.setback.search(text))
