"""The ledger's one way to write a time, and the many ways in which people and their tools do."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from itertools import product

STANDARD = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z")

_EPOCH = re.compile(r"(?:/Date\()?(\d{9,13}(?:\.\d+)?)(?:[+-]\d{4})?(?:\)/)?")
_NUMERIC = re.compile(r"(\d{1,4})([-/.])(\d{1,2})\2(\d{1,4})(?!\d)")
_NOISE = re.compile(r"^(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*|\(.*\)$|(?<=\d)(?:ST|ND|RD|TH)\b|,|\bAT\b")
_DATES = ("%Y-%m-%d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d-%b-%Y", "%d-%b-%y")
_CLOCKS = ("", " %H:%M:%S", " %H:%M:%S.%f", " %H:%M", " %I:%M:%S %p", " %I:%M:%S.%f %p", " %I:%M %p")


def format_time(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def parse_time(text: str) -> datetime | None:
    """None for what is no time or could be two, such as 01/02/2026. A time with no zone is taken as UTC."""
    try:
        moment = _parse(text.strip())
        return moment and moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError, OSError):
        return None


def _parse(text: str) -> datetime | None:
    if epoch := _EPOCH.fullmatch(text):
        number = float(epoch[1])
        return datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)
    with suppress(ValueError):
        return datetime.fromisoformat(text.upper())
    text = " ".join(_NOISE.sub(" ", text.upper()).split())
    text = re.sub(r" ?(?:UTC|GMT)$", "Z", text)
    text = re.sub(r" (?:UTC|GMT)?(?=[+-]\d\d:?\d\d$)", "", text)
    if numeric := _NUMERIC.match(text):
        text = _iso_date(*numeric.groups()) + text[numeric.end() :]
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    for date, clock, zone in product(_DATES, _CLOCKS, ("", "%z")):
        with suppress(ValueError):
            return datetime.strptime(text, date + clock + zone)
    return None


def _iso_date(first: str, separator: str, second: str, last: str) -> str:
    if len(first) == 4:
        year, month, day = int(first), int(second), int(last)
    elif len(last) != 4:
        raise ValueError("no telling which number is the year")
    elif separator == "." or int(first) > 12 or int(first) == int(second):
        year, month, day = int(last), int(second), int(first)
    elif int(second) > 12:
        year, month, day = int(last), int(first), int(second)
    else:
        raise ValueError("no telling the day from the month")
    return f"{year:04}-{month:02}-{day:02}"
