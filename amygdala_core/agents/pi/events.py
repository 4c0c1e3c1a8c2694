"""pi's events in our terms. Our extension adds `_ctx`, which says where and in which session each one happened."""

import re
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from amygdala_core.agents.payload import Payload, absolute_cwd, optional, record, records, required
from amygdala_core.agents.tool_calls import arguments_in, read_call
from amygdala_core.config.agent_layouts import LAYOUTS
from amygdala_core.model.event import Call, Event, Outcome, Point

LAYOUT = LAYOUTS["pi"]
_CUT_SHORT = re.compile(r"Command (?:aborted|timed out after|terminated without)|(?:This o|O)peration (?:was )?aborted")
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_SKILL = re.compile(r'<skill name="([^"]+)" location=')


def event(payload: Payload, env: Mapping[str, str]) -> Event | None:
    if required(payload, "type") not in LAYOUT.events:
        return None
    point, context = Point(LAYOUT.events[payload["type"]]), record(payload.get("_ctx"))
    cwd, session, parent = absolute_cwd(context), required(context, "sessionId"), optional(context, "parent")
    plain = Event(
        point,
        LAYOUT.name,
        parent or session,
        cwd,
        env,
        subagent=session if parent else "",
        transcript=optional(context, "sessionFile"),
        model=optional(context, "model"),
    )
    match point:
        case Point.PROMPT:
            machine = bool(parent) or payload.get("source") not in ("interactive", "rpc")
            return replace(plain, text=_own_words(required(payload, "text")), machine=machine)
        case Point.BEFORE:
            return replace(plain, call=_call(payload, env), dialog=context.get("dialog") is True)
        case Point.AFTER:
            output = text_of(payload.get("content"))
            return replace(plain, call=_call(payload, env), outcome=_outcome(payload, output), output=output)
        case Point.STOP:
            if parent or payload.get("outcome", "completed") != "completed":
                return None  # the reply goes to another agent, or was cut short
            messages = records(record(payload.get("context")).get("contextMessages"))
            replies = [message.get("content") for message in messages if message.get("role") == "assistant"]
            return replace(plain, text=text_of(replies[-1]) if replies else "", again=bool(context.get("sendBacks")))
    return plain


def text_of(content: object) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(filter(None, (optional(part, "text") for part in records(content))))


def _own_words(text: str) -> str:
    """Without the files or skill that pi puts before them. Those could hold the closing tag, so the last counts."""
    if skill := _SKILL.match(text):
        return f"/skill:{skill[1]} {text.rpartition('</skill>')[2].strip()}".strip()
    head, opened, rest = text.partition('<file name="')
    if opened and "</file>" in rest:
        return (head + rest.rpartition("</file>")[2]).strip()
    return text


def _call(payload: Payload, env: Mapping[str, str]) -> Call:
    name, arguments = required(payload, "toolName"), arguments_in(payload, "input")
    return read_call(LAYOUT, name, optional(payload, "toolCallId"), arguments, lambda path: _path(path, env))


def _path(text: str, env: Mapping[str, str]) -> str:
    """The file that pi's tools would open."""
    path = _ODD_SPACE.sub(" ", text).removeprefix("@")
    if env.get("HOME") and (path == "~" or path.startswith("~/")):
        return env["HOME"] + path[1:]
    return unquote(urlsplit(path).path) if path.startswith(("file:///", "file://localhost/")) else path


def _outcome(payload: Payload, output: str) -> Outcome:
    if payload.get("isError") is True:
        return Outcome.UNKNOWN if _CUT_SHORT.match(output.rpartition("\n")[2]) else Outcome.FAILED
    failed = payload.get("toolName") == "bash" and record(payload.get("structuredContent")).get("exit_code")
    return Outcome.FAILED if failed else Outcome.WORKED
