"""Gemini's tools as calls, and their results as text."""

import hashlib
import os
import re
from dataclasses import dataclass, replace

from amygdala_core.agents.payload import Payload, malformed, optional, record, required
from amygdala_core.agents.tool_calls import arguments_in, read_call
from amygdala_core.config.agent_layouts import LAYOUTS
from amygdala_core.model.event import Call, Outcome, Tool

LAYOUT = LAYOUTS["gemini"]
_URL = re.compile(r"https?://[^\s\"'<>]+")
_WRAPPER = re.compile(r"\A<untrusted_context[^>\n]*>\n|\n</untrusted_context>\s*\Z")
_STATUS = re.compile(r"(Exit Code|Signal|Background PIDs|Process Group PGID): (\(none\)|[-\w, ]+)")
_STATUS_ORDER = ("Process Group PGID", "Background PIDs", "Signal", "Exit Code")  # from the last line upwards
_CUT_SHORT = ("Command was cancelled", "Command was automatically cancelled")
_IN_BACKGROUND = ("Command moved to background", "Command is running in background")


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    output: str
    background: bool = False


def call(payload: Payload) -> Call:
    """Calls have no id, so a result finds its call by `describe()`: paths are resolved and arguments sorted."""
    name, arguments = required(payload, "tool_name"), dict(sorted(arguments_in(payload, "tool_input").items()))
    if mcp := _mcp_name(name, record(payload.get("mcp_context"))):
        return Call(Tool.MCP, mcp, arguments=arguments)
    plain = read_call(LAYOUT, name, "", arguments, lambda path: _resolved(payload, path))
    if plain.tool is Tool.SHELL and (place := folder(payload)) != _resolved(payload, ""):
        # One command may run in two folders at once, which `describe()` cannot tell apart.
        return replace(plain, id=hashlib.sha256(f"{place}\0{plain.command}".encode(errors="replace")).hexdigest()[:16])
    if plain.tool in (Tool.SEARCH, Tool.LIST):
        return replace(plain, path=folder(payload))
    if name == "read_many_files" and (path := _only_path(arguments.get("include"))):
        return replace(plain, tool=Tool.READ, path=_resolved(payload, path))
    if name == "web_fetch" and not plain.url and (found := _URL.search(optional(arguments, "prompt"))):
        return replace(plain, url=found[0].rstrip(".,;)"))
    return plain


def key(payload: Payload) -> str:
    """Equal before and after a call."""
    step = call(payload)
    return step.id or str(hash(step.describe()))


def folder(payload: Payload) -> str:
    """Where the call runs or looks."""
    arguments = record(payload.get("tool_input"))
    if not isinstance(arguments.get("dir_path"), str | None):
        raise malformed("has a dir_path that is not text")
    return _resolved(payload, optional(arguments, "dir_path"))


def result(step: Call, response: Payload) -> Result:
    content, error = text_of(response.get("llmContent")), response.get("error")
    if step.tool is Tool.SHELL and content.startswith(_CUT_SHORT):
        return Result(Outcome.UNKNOWN, content)
    if error:
        return Result(Outcome.FAILED, content or optional(record(error), "message") or text_of(error))
    if step.tool is Tool.SHELL:
        return _shell(step, content, optional(response, "returnDisplay"))
    if not response:
        return Result(Outcome.UNKNOWN, "")
    return Result(Outcome.WORKED, "" if step.tool is Tool.FILES else content)  # a write's result repeats the file


def text_of(content: object) -> str:
    """A string, a part or a list of either, without the wrapper that Gemini puts round a tool's output."""
    parts = content if isinstance(content, list) else [content]
    texts = (part if isinstance(part, str) else optional(record(part), "text") for part in parts)
    return "\n".join(_WRAPPER.sub("", text) for text in texts if text)


def _shell(step: Call, content: str, shown: str) -> Result:
    if content.startswith(_IN_BACKGROUND):
        return Result(Outcome.UNKNOWN, content, background=True)
    # The status follows the output as more lines. What the user was shown tells where the output ends.
    body = content.removeprefix("Output: ")
    own = shown if shown and body.startswith(f"{shown}\n") else ""
    lines, status = body[len(own) :].split("\n"), {}
    for name in _STATUS_ORDER:
        if lines and (found := _STATUS.fullmatch(lines[-1])) and found[1] == name:
            lines.pop()
            status[name] = "" if found[2] in ("0", "(none)") else found[2]
    output = own + "\n".join(lines)
    output = "" if output == "(empty)" else output
    if status.get("Exit Code"):
        return Result(Outcome.FAILED, output)
    if step.arguments.get("is_background") is True:
        return Result(Outcome.UNKNOWN, output, background=True)
    ended = (body != content or bool(status)) and not status.get("Signal")
    return Result(Outcome.WORKED if ended else Outcome.UNKNOWN, output)


def _mcp_name(name: str, context: Payload) -> str:
    """Gemini joins the server and the tool with one underscore, so only its context can part them for certain."""
    server, tool = optional(context, "server_name"), optional(context, "tool_name")
    if not (server and tool) and name.startswith("mcp_"):
        server, _, tool = name.removeprefix("mcp_").partition("_")
    return f"mcp__{server}__{tool}" if server and tool else ""


def _only_path(patterns: object) -> str:
    only = patterns[0] if isinstance(patterns, list) and len(patterns) == 1 else None
    return only if isinstance(only, str) and not re.search(r"[*?\[{]", only) else ""


def _resolved(payload: Payload, path: str) -> str:
    if "\0" in path:
        raise malformed("has a path with a NUL character")
    return os.path.normpath(os.path.join(required(payload, "cwd"), path))
