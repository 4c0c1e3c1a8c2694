"""Reads a hook's JSON, and names what is wrong with it."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any

from amygdala_core.config.text_files import HALF_PAIR, decode
from amygdala_core.model.errors import AmygdalaError

Payload = Mapping[str, Any]

MAX_BYTES = 64 * 1024 * 1024
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def malformed(problem: str) -> AmygdalaError:
    return AmygdalaError("invalid_arg", f"the hook's payload {problem}")


def parse(data: bytes) -> Payload:
    """Half a surrogate pair, which JavaScript leaves when it cuts a string, becomes U+FFFD."""
    if len(data) > MAX_BYTES:
        raise malformed(f"is over the limit of {MAX_BYTES >> 20} MB")
    text = decode(data, "replace")
    if not text or text.isspace():
        raise malformed("is empty")
    try:
        payload = json.loads(text)
        if _ESCAPED_SURROGATE.search(text):
            payload = json.loads(HALF_PAIR.sub("\ufffd", json.dumps(payload, ensure_ascii=False)))
    except ValueError as error:
        raise malformed(f"is not JSON: {error}") from None
    except RecursionError:
        raise malformed("is nested too deeply") from None
    if not isinstance(payload, dict):
        raise malformed("is not a JSON object")
    return payload


def required(fields: Payload, key: str) -> str:
    value = fields.get(key)
    if not isinstance(value, str):
        raise malformed(f"has no {key}" if value is None else f"has a {key} that is not text")
    return value


def absolute_cwd(fields: Payload) -> str:
    if not os.path.isabs(cwd := required(fields, "cwd")) or "\0" in cwd:
        raise malformed("has a cwd that is not an absolute path")
    return cwd


def optional(fields: Payload, key: str) -> str:
    value = fields.get(key)
    return value if isinstance(value, str) else ""


def record(value: object) -> Payload:
    return value if isinstance(value, dict) else {}


def records(value: object) -> list[Payload]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def decoded(text: str | bytes) -> Payload:
    """Empty for text that is no JSON object."""
    try:
        return record(json.loads(text))
    except (ValueError, RecursionError):
        return {}
