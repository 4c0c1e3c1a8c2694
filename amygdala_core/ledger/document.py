"""The file's bytes as plain JSON values and back. What we do not know passes through untouched."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import PydanticSerializationError, to_json

from amygdala_core.config.text_files import HALF_PAIR, decode
from amygdala_core.ledger.entries import Entry, fold, key_for, value_of

VERSION = 1

_COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
# What editing by hand leaves outside strings: comments, a last comma, a code fence, an end-of-file mark.
_LITTER = re.compile(rf'("(?:[^"\\]|\\.)*+")|{_COMMENT}|,(?=(?:\s|{_COMMENT})*+[}}\]])|```\w*|[\ufeff\0\x1a]', re.S)
_ID = re.compile(r"risk-(\d{1,18})", re.IGNORECASE)


class Corrupt(Exception):
    """The bytes are damaged, so the backup takes over."""


class Refused(Exception):
    """The file may be whole, but rewriting it could lose something. It is left alone."""


@dataclass(frozen=True)
class Document:
    root: dict[str, Any] = field(default_factory=lambda: {"version": VERSION, "updated_at": "", "incidents": {}})
    ending: bytes = b"\n"

    @property
    def entries(self) -> dict[str, Entry]:
        entries: dict[str, Entry] = self.root[key_for(self.root, "incidents")]
        return entries


def id_number(id: str) -> int:
    found = _ID.fullmatch(id)
    return int(found[1]) if found else 0


def highest_in(data: bytes) -> int:
    """The highest id that even a damaged file shows."""
    return max(map(int, re.findall(r'"risk-(\d{1,18})"', decode(data, "replace"))), default=0)


def load(data: bytes) -> Document:
    text = _decode(data)
    root = _parse(text)
    if not isinstance(root, dict):
        if isinstance(root, list) and root:
            raise Refused('it holds a list, where a ledger is an object with "incidents"')
        raise Corrupt("it holds no JSON object")
    _check_version(value_of(root, "version"))
    key = key_for(root, "incidents")
    if key not in root and not {fold(name) for name in root} <= {"version", "project", "updatedat"}:
        raise Refused('it has no "incidents", so it is some other JSON file')
    entries = root.get(key)
    if entries is None or isinstance(entries, list):
        root[key] = _by_id(entries or [])
    elif not isinstance(entries, dict):
        raise Corrupt('its "incidents" are not an object')
    elif text.count('"id"') > len(entries):
        _parse(text, check_ids=True)
    return Document(root, b"\n" if text.endswith("\n") else b"")


def dump(document: Document) -> bytes:
    """Always UTF-8 with no byte order mark, the only form that NERVous reads."""
    return _dump(document.root) + document.ending


def _dump(value: object) -> bytes:
    try:
        return to_json(value, indent=2)  # the standard library indents in pure Python, many times slower
    except (PydanticSerializationError, ValueError):
        pass
    # Half a surrogate pair: only the entry that has it takes the slow way.
    if isinstance(value, dict):
        members = b",\n".join(_dump(key) + b": " + _dump(item) for key, item in value.items())
        return b"{\n  " + members.replace(b"\n", b"\n  ") + b"\n}"
    text = json.dumps(value, indent=2, ensure_ascii=False)
    return HALF_PAIR.sub(lambda half: f"\\u{ord(half[0]):04x}", text).encode()


def _decode(data: bytes) -> str:
    try:
        return decode(data, "surrogatepass")
    except UnicodeDecodeError as error:
        _parse(decode(data, "replace"))  # whole JSON in a legacy code page is not damage
        line = data.count(b"\n", 0, error.start) + 1
        raise Refused(f"line {line} is not UTF-8 or UTF-16; save the file as UTF-8") from None


def _parse(text: str, *, check_ids: bool = False) -> object:
    hook = _without_repeated_ids if check_ids else None
    try:
        try:
            return json.loads(text, strict=False, object_pairs_hook=hook)
        except json.JSONDecodeError:
            # No lenient parser fits: the quick ones reject a raw line break or half a surrogate pair in a string.
            return json.loads(_LITTER.sub(r"\1", text), strict=False, object_pairs_hook=hook)
    except json.JSONDecodeError as error:
        if re.search(r"^<{7} ", text, re.MULTILINE):
            raise Refused("it has git conflict markers; finish the merge") from None
        raise Corrupt(f"invalid JSON at line {error.lineno}") from None
    except (RecursionError, ValueError):
        raise Refused("it is nested too deeply, or has a number of thousands of digits") from None


def _without_repeated_ids(pairs: list[tuple[str, object]]) -> dict[str, object]:
    result = dict(pairs)
    if len(result) < len(pairs):
        for key, count in Counter(key for key, _ in pairs).items():
            if count > 1 and id_number(key):
                raise Refused(f"it has {key} twice; give one of them another id")
    return result


def _by_id(entries: list[object]) -> dict[str, object]:
    result = {str(value_of(item, "id")): item for item in entries if isinstance(item, dict) and value_of(item, "id")}
    if len(result) < len(entries):
        raise Refused('its "incidents" are a list in which an id is missing or repeated')
    return dict(result)


def _check_version(version: object) -> None:
    if version is not None and not re.fullmatch(r"v?0*[01](\.0+)*", str(version).strip(), re.IGNORECASE):
        raise Refused(f"it has version {version!r} and this Amygdala knows version {VERSION}; upgrade Amygdala")
