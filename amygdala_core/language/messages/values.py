"""The amounts, dates and times in a text, in a form that is the same for every spelling."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from amygdala_core.language.data import english
from amygdala_core.language.words.lexicon import stem


@dataclass(frozen=True)
class Value:
    kind: str  # amount, currency, date, day, time, or what is counted
    means: frozenset[object]  # several where the spelling leaves it open, as in 3/1
    text: str


_DATA = english("messages/values")
_SMALL, _TENS, _MONTHS = (_DATA.tables["words"][name].split() for name in ("small", "tens", "months"))
_WORDS = {word: n for n, word in enumerate(_SMALL)} | {word: 20 + 10 * n for n, word in enumerate(_TENS)}
_CURRENCIES, _SCALES, _UNITS, _SPANS = (_DATA.tables[name] for name in ("currencies", "scales", "units", "spans"))
_CURRENCY = rf"(?<![a-z])(?:{'|'.join(_CURRENCIES.values())})(?![a-z])"


def counting(first: int, last: int) -> dict[str, int]:
    """The single words for the numbers in this range."""
    return {word: n for word, n in _WORDS.items() if first <= n <= last}


def number(text: str) -> Decimal:
    text = text.lower()
    if not (digits := re.match(r"([\d,.'  ]*?\d)(?:[.,](\d\d?))? ?([a-z]*)$", text)):
        total = part = 0
        for word in _DATA.patterns.numeral.findall(text):
            if word in ("thousand", "million"):
                total, part = total + (part or 1) * _SCALES[word], 0
            else:
                part = (part or 1) * 100 if word == "hundred" else part + _WORDS[word]
        return Decimal(total + part)
    return Decimal(re.sub(r"\D", "", digits[1]) + f".{digits[2] or 0}") * int(_SCALES.get(digits[3], 1))


def _one(kind: str, means: object, text: str) -> Value:
    return Value(kind, frozenset([means]), text)


def _money(match: re.Match[str]) -> Iterator[Value]:
    yield _one("amount", number(match["number"]), match[0])
    if sign := match.groupdict().get("currency"):
        code = next(code for code, spelled in _CURRENCIES.items() if re.fullmatch(spelled, sign, re.I))
        dollars = {"cad", "aud"} if code == "usd" and "us" not in sign.lower() else set()
        yield Value("currency", frozenset({code, *dollars}), match[0])


def _date(match: re.Match[str]) -> Iterator[Value]:
    parts = match.groupdict()
    if month := parts.get("month"):
        yield _one("month", int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1, match[0])
    for kind, part in (("date", "day"), ("year", "year")):
        if parts.get(part):
            yield _one(kind, int(parts[part]), match[0])


def _numeric_date(match: re.Match[str]) -> Iterator[Value]:
    for kind in ("date", "month"):
        yield Value(kind, frozenset({int(match[1]), int(match[2])}), match[0])


def _time(match: re.Match[str]) -> Iterator[Value]:
    hour, half = int(match["hour"]), (match.groupdict().get("half") or "").lower()
    hours = [hour % 12 + 12 * (half == "p")] if half else [hour] if hour > 12 else [hour % 12, hour % 12 + 12]
    yield Value("time", frozenset((each, int(match.groupdict().get("minute") or 0)) for each in hours), match[0])


def _count(match: re.Match[str]) -> Iterator[Value]:
    unit, size = stem(match["unit"].lower()), number(match["number"])
    unit = _UNITS.get(unit, unit)
    if unit in _SPANS:
        yield _one("period", size * _SPANS[unit], match[0])
    elif match["unit"].lower() not in _DATA.words.no_unit:
        yield _one(f"number of {unit}", size, match[0])


_READERS: dict[str, Callable[[re.Match[str]], Iterable[Value]]] = {
    "nothing": lambda match: [],
    "money": _money,
    "count": _count,
    "date": _date,
    "numeric_date": _numeric_date,
    "time": _time,
    "noon": lambda match: [_one("time", (12, 0), match[0])],
    "weekday": lambda match: [_one("day", match[0][:3].lower(), match[0])],
    "near_day": lambda match: [_one("near day", match[0].lower() == "tomorrow", match[0])],
    "week": lambda match: [_one("week", match[0].lower(), match[0])],
}
_FORMS = [
    (_DATA.source(form["said"]).replace("<any currency>", _CURRENCY), _READERS[form["reads"]])
    for form in _DATA.tables["forms"]
]


def values(text: str) -> list[Value]:
    found: list[Value] = []
    for pattern, reader in _FORMS:
        for match in list(re.finditer(pattern, text, re.I)):
            found += reader(match)
            text = text[: match.start()] + "\0" * len(match[0]) + text[match.end() :]
    return found


def numbers(text: str) -> set[Decimal]:
    return {number(each) for each in re.findall(_DATA.patterns.number.pattern, text, re.I)}
