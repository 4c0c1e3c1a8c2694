"""A command's exit code, which Codex writes to its transcript and leaves out of the hook's payload."""

import json
import os
from contextlib import suppress

from amygdala_core.agents.payload import Payload, decoded, optional, record
from amygdala_core.model.event import Outcome

_TAILS = (64 << 10, 4 << 20)  # the row holds the command's output, so it may be long
_CUT_SHORT = (-1, 124, 130, 137, 143)  # lost, timed out or killed: it may have done its work first


def outcome_of(code: object) -> Outcome:
    if not isinstance(code, int) or code in _CUT_SHORT:
        return Outcome.UNKNOWN
    return Outcome.FAILED if code else Outcome.WORKED


def recorded_outcome(payload: Payload) -> Outcome:
    path, key = optional(payload, "transcript_path"), optional(payload, "tool_use_id")
    if not (key and os.path.isfile(path)):
        return Outcome.UNKNOWN
    with suppress(OSError), open(path, "rb") as file:
        size = file.seek(0, os.SEEK_END)
        for tail in _TAILS:
            file.seek(max(0, size - tail))
            if item := _finished(file.read(tail), key):
                return outcome_of(item["exit_code"])
    return Outcome.UNKNOWN


def _finished(tail: bytes, key: str) -> Payload:
    quoted = json.dumps(key).encode()
    for line in reversed(tail.split(b"\n")):
        if quoted in line:
            item = record(record(decoded(line).get("payload")).get("item"))  # the first line and the last may be cut
            if item.get("id") == key and "exit_code" in item:
                return item
    return {}
