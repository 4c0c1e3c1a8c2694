"""The amounts, dates and times in a text, in a form that is the same for every spelling."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from amygdala_core.language.words.lexicon import DETERMINERS, FINITE, PREPOSITIONS, stem


@dataclass(frozen=True)
class Value:
    kind: str  # amount, currency, date, day, time, or what is counted
    means: frozenset[object]  # several where the spelling leaves it open, as in 3/1
    text: str


_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_WORDS = {word: n for n, word in enumerate(_SMALL)} | {word: 20 + 10 * n for n, word in enumerate(_TENS)}
_SCALES = {"hundred": 100, "k": 1000, "thousand": 1000, "m": 10**6, "million": 10**6}
_WORD = "|".join(sorted([*_WORDS, "hundred", "thousand", "million"], key=len, reverse=True))
_NUMBER = (
    r"(?:(?<![\d.,])(?:\d{1,3}(?:[,.'  ]\d{3}(?!\d)){1,4}|\d{1,15})(?:[.,]\d\d?(?!\d))?(?:[km]\b| thousand| million)?"
    rf"|\b(?:{_WORD})(?:(?:[ -]| and )(?:{_WORD})){{0,6}}\b)"
)
_CURRENCIES = {
    "usd": r"(?:us)?\$|usd|(?:us )?dollars?|bucks",
    "eur": r"€|eur(?:os?)?",
    "gbp": r"£|gbp|pounds?|quid",
    "jpy": r"¥|jpy|yen",
    "chf": r"chf|francs?",
    "inr": r"₹|inr|rupees?",
    **{code: code for code in ("cad", "aud", "sek", "nok", "dkk", "pln", "cny", "btc")},
}
_CURRENCY = rf"(?<![a-z])(?:{'|'.join(_CURRENCIES.values())})(?![a-z])"
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?:,? (?P<year>20\d\d)\b)?"
_UNITS = {"percent": "%", "min": "minute", "hr": "hour", "pc": "unit", "piece": "unit"}
_SPANS = {"minute": 1, "hour": 60, "day": 1440, "week": 10_080, "month": 43_200, "year": 518_400}


def number(text: str) -> Decimal:
    text = text.lower()
    if not (digits := re.match(r"([\d,.'  ]*?\d)(?:[.,](\d\d?))? ?([a-z]*)$", text)):
        total = part = 0
        for word in re.findall(_WORD, text):
            if word in ("thousand", "million"):
                total, part = total + (part or 1) * _SCALES[word], 0
            else:
                part = (part or 1) * 100 if word == "hundred" else part + _WORDS[word]
        return Decimal(total + part)
    return Decimal(re.sub(r"\D", "", digits[1]) + f".{digits[2] or 0}") * _SCALES.get(digits[3], 1)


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
    elif match["unit"].lower() not in DETERMINERS | PREPOSITIONS | FINITE | {"and", "or", "if"}:
        yield _one(f"number of {unit}", size, match[0])


_Reader = Callable[[re.Match[str]], Iterator[Value] | list[Value]]
# In order: what one pattern takes, the later ones do not see.
_PATTERNS: tuple[tuple[str, _Reader], ...] = (
    (r"\S{1,80}@\S+|https?://\S+", lambda match: []),
    (r"\b(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)", _date),
    (rf"(?P<currency>[$€£¥₹])(?P<number>{_NUMBER})(?! ?{_CURRENCY})", _money),
    (rf"(?P<number>{_NUMBER}) ?(?P<currency>{_CURRENCY})", _money),
    (rf"(?P<currency>{_CURRENCY}) ?(?P<number>{_NUMBER})", _money),
    (r"\b(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))? ?(?P<half>[ap])\.?m\b", _time),
    (r"\b(?P<hour>\d\d?)[:h](?P<minute>\d\d)\b", _time),
    (r"\b(?:noon|midday)\b", lambda match: [_one("time", (12, 0), match[0])]),
    (rf"\b{_DAY} (?:of )?{_MONTH}{_YEAR}", _date),
    (rf"\b{_MONTH}\.? (?:the )?{_DAY}{_YEAR}", _date),
    (r"(?<![\w./])(\d\d?)(?:/|\.(?=\d\d?\.20))(\d\d?)(?:[/.]\d{2,4})?\b", _numeric_date),
    (r"\b(?P<day>\d\d?)(?:st|nd|rd|th)\b", _date),
    (rf"(?:(?<=\bin )|(?<=\bby )|(?<=\bof )|(?<=until )|(?<=before )|(?<=after )|(?<=from )){_MONTH}{_YEAR}", _date),
    (r"(?<=\bat )(?P<hour>\d\d?)(?=[.,!?]?(?:\s*$| (?:o'clock|on|to|if|and|in)\b)|[.,] )", _time),
    (
        r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?-i:Mon|Tues?|Wed|Thu(?:rs)?|Fri|Sat|Sun))\b",
        lambda match: [_one("day", match[0][:3].lower(), match[0])],
    ),
    (r"\b(?:today|tonight|tomorrow)\b", lambda match: [_one("near day", match[0].lower() == "tomorrow", match[0])]),
    (r"\b(?:this|next) (?:week|month|quarter|year)\b", lambda match: [_one("week", match[0].lower(), match[0])]),
    (rf"(?<![\w.#-])(?P<number>{_NUMBER})(?:[ -]?(?=%)|[ -](?:business |working )?)(?P<unit>%|[a-z]+)", _count),
)
_PRICE = rf"(?:(?<=offer )|(?<=\bpay )|(?<=price is )|(?<=accept )|(?<=up to ))(?P<number>{_NUMBER})(?= for\b|\.?$|,)"


def values(text: str) -> list[Value]:
    found: list[Value] = []
    for pattern, reader in (*_PATTERNS[:-1], (_PRICE, _money), _PATTERNS[-1]):
        for match in list(re.finditer(pattern, text, re.I)):
            found += reader(match)
            text = text[: match.start()] + "\0" * len(match[0]) + text[match.end() :]
    return found


def numbers(text: str) -> set[Decimal]:
    return {number(each) for each in re.findall(_NUMBER, text, re.I)}
