"""Reads an entry of the file as an incident. It never fails and never changes the entry."""

import json
import re
import unicodedata
from collections.abc import Mapping
from enum import StrEnum
from functools import lru_cache
from typing import Any, TypeVar

from amygdala_core.ledger.incident import (
    Category,
    Incident,
    Note,
    Recommendation,
    Severity,
    Source,
    Status,
    default_title,
)
from amygdala_core.ledger.times import STANDARD, format_time, parse_time

Entry = dict[str, Any]
Choice = TypeVar("Choice", bound=StrEnum)


@lru_cache(maxsize=1024)
def fold(word: str) -> str:
    """The same for `data_loss`, `Data Loss` and `dataLoss`."""
    return re.sub(r"[\s_.-]+", "", unicodedata.normalize("NFKC", word).casefold()).replace("canceled", "cancelled")


@lru_cache(maxsize=1024)
def member(kind: type[Choice], word: str) -> Choice | None:
    return next((choice for choice in kind if fold(choice) == fold(word)), None)


def key_for(entry: Mapping[str, object], name: str) -> str:
    """The entry's own spelling of a field's name."""
    return name if name in entry else next((key for key in entry if fold(key) == fold(name)), name)


def value_of(entry: Mapping[str, object], name: str) -> object:
    return entry[name] if name in entry else entry.get(key_for(entry, name))


def items_of(value: object) -> list[object]:
    """PowerShell and people write a list of one as the bare item."""
    if isinstance(value, list):
        return value
    return [] if value is None or value == "" else [value]


def read_incident(id: str, entry: Entry) -> Incident:
    title, description = _text(value_of(entry, "title")), _text(value_of(entry, "description"))
    return Incident(
        id=id,
        title=title or default_title(description),
        description=description,
        source=_choice(entry, "source", Source.MANUAL),
        source_id=_text(value_of(entry, "source_id")) or None,
        severity=_choice(entry, "severity", Severity.MEDIUM),
        category=_choice(entry, "category", Category.UNKNOWN),
        status=_choice(entry, "status", Status.OPEN),
        recommendation=_choice(entry, "recommendation", Recommendation.PAUSE),
        reason=_text(value_of(entry, "reason")),
        mitigation_plan=tuple(map(_text, items_of(value_of(entry, "mitigation_plan")))),
        assigned_to=_text(value_of(entry, "assigned_to")) or None,
        related_ids=tuple(map(_text, items_of(value_of(entry, "related_ids")))),
        notes=tuple(map(_note, items_of(value_of(entry, "notes")))),
        created_at=_time(entry, "created_at"),
        updated_at=_time(entry, "updated_at"),
        resolved_at=_time(entry, "resolved_at") or None,
    )


def _note(note: object) -> Note:
    if not isinstance(note, dict):
        return Note(ts="", text=_text(note))
    return Note(
        ts=_time(note, "ts"), author=_text(value_of(note, "author")) or None, text=_text(value_of(note, "text"))
    )


def _choice(entry: Entry, name: str, default: Choice) -> Choice:
    return member(type(default), _text(value_of(entry, name))) or default


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _time(entry: Entry, name: str) -> str:
    text = _text(value_of(entry, name))
    if not text or STANDARD.fullmatch(text):
        return text
    moment = parse_time(text)
    return format_time(moment) if moment else text
