"""Codex's payloads as events."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from amygdala_core.agents.codex import words
from amygdala_core.agents.hook_protocol import plain_event
from amygdala_core.agents.payload import Payload, optional, record, required
from amygdala_core.agents.tool_calls import read_call
from amygdala_core.config.agent_layouts import LAYOUTS
from amygdala_core.model.event import Call, Event, Outcome, Point, Tool

LAYOUT = LAYOUTS["codex"]
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_PATCH_EXIT = re.compile(r"Exit code: (-?\d+)")


def event(payload: Payload, env: Mapping[str, str], shell_outcome: Callable[[Payload], Outcome]) -> Event | None:
    """`shell_outcome` supplies what the payload lacks: a failed command's looks like any other."""
    plain = plain_event(LAYOUT, payload, env)  # its cwd is already the call's `workdir`, if that has one
    if plain is None or (plain.point is Point.BEFORE and _shell_call_behind(payload)):
        return None
    match plain.point:
        case Point.PROMPT:
            text, machine = words.prompt(required(payload, "prompt"))
            if not plain.subagent and (answers := words.answers(text)):  # the late result of a question, not a request
                asked = Call(Tool.QUESTION, "request_user_input_async")
                return replace(plain, point=Point.AFTER, call=asked, outcome=Outcome.WORKED, said=answers)
            return replace(plain, text=text, machine=machine or bool(plain.subagent))
        case Point.BEFORE:
            return replace(plain, call=_call(payload))
        case Point.AFTER:
            call, response = _call(payload), payload.get("tool_response")
            output = text_of(response)
            outcome = shell_outcome(payload) if call.tool is Tool.SHELL else _outcome(call, response, output)
            said = words.said(call, output) if call.tool is Tool.QUESTION and not plain.subagent else ()
            return replace(plain, call=call, outcome=outcome, output=output, said=said)
    return plain


def text_of(response: object) -> str:
    if response is None or isinstance(response, str):
        return response or ""
    blocks = response if isinstance(response, list) else record(response).get("content")
    if blocks and isinstance(blocks, list):
        return "\n".join(filter(None, (optional(record(block), "text") for block in blocks)))
    return json.dumps(response, ensure_ascii=False)


def _shell_call_behind(payload: Payload) -> str:
    """Codex announces a patch in a shell command twice, and gives the result only under the second id.

    Judging both would spend a release on the first and hold the second. A call from code mode has an `exec-` id.
    """
    repeated = payload.get("tool_name") == "apply_patch" and _UUID.fullmatch(optional(payload, "tool_use_id"))
    return optional(payload, "parent_tool_use_id") if repeated else ""


def _call(payload: Payload) -> Call:
    name, given = required(payload, "tool_name"), payload.get("tool_input")
    arguments = given if isinstance(given, dict) else {"input": given}  # a freeform tool takes plain text
    key = _shell_call_behind(payload) or optional(payload, "tool_use_id")
    if name == "apply_patch":
        from amygdala_core.effects.patches import read_patch

        return Call(Tool.FILES, name, key, changes=read_patch(required(arguments, "command")), arguments=arguments)
    return read_call(LAYOUT, name, key, arguments)


def _outcome(call: Call, response: object, output: str) -> Outcome:
    if call.tool is not Tool.FILES:
        return Outcome.FAILED if record(response).get("isError") is True else Outcome.WORKED
    if code := _PATCH_EXIT.match(output):
        return Outcome.WORKED if code[1] == "0" else Outcome.FAILED
    return Outcome.WORKED if output.startswith("Success.") else Outcome.UNKNOWN
