"""Checks what a caller gives. All text passes through here, and is redacted, before it is stored."""

import json
import re
from contextlib import suppress

from amygdala_core.config.redaction import redact
from amygdala_core.ledger.entries import Choice, member
from amygdala_core.model.errors import AmygdalaError


def invalid(message: str) -> AmygdalaError:
    return AmygdalaError("invalid_arg", message)


def text(name: str, value: object) -> str | None:
    """None for nothing and for blanks."""
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise invalid(f"{name} must be text, not {type(value).__name__}")
    return redact(str(value)).strip() or None


def required(name: str, value: object) -> str:
    if given := text(name, value):
        return given
    raise invalid(f"{name} must not be empty")


def choice(name: str, kind: type[Choice], value: object) -> Choice | None:
    if value is None or value == "":
        return None
    found: Choice | None = member(kind, str(value))
    if found:
        return found
    raise invalid(f"{name} must be one of {', '.join(kind)}, not {_quoted(value)}")


def count(name: str, value: object) -> int:
    if re.fullmatch(r"\d{1,18}(\.0)?", str(value).strip()):
        return int(str(value).partition(".")[0])
    raise invalid(f"{name} must be a whole number, 0 or more, not {_quoted(value)}")


def steps(value: object) -> list[str]:
    """Commas belong to a step's sentence, so only lines and semicolons divide a plan."""
    return _items("mitigation_plan", value, r"[;\n]")


def ids(name: str, value: object) -> list[str]:
    return list(dict.fromkeys(part for item in _items(name, value, r"[,;\n]") for part in re.split(r"\s*,\s*", item)))


def _items(name: str, value: object, separator: str) -> list[str]:
    """A list, a JSON array as text, or text with separators."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, str):
        value = re.split(separator, redact(value))  # first, since a secret can span lines
    if value is not None and not isinstance(value, list | tuple):
        raise invalid(f"{name} must be a list of text, not {type(value).__name__}")
    return [given for item in value or () if (given := text(f"each item of {name}", item))]


def _quoted(value: object) -> str:
    return repr(redact(str(value))[:60])
