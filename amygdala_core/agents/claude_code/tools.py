"""Claude Code's tools as calls, and their results as text."""

import json
from dataclasses import replace

from amygdala_core.agents.payload import Payload, malformed, optional, record, records, required
from amygdala_core.model.event import Call, Edit, FileChange, Outcome, Tool

_KINDS = {
    "Agent": Tool.SUBAGENT,
    "Task": Tool.SUBAGENT,
    "Workflow": Tool.SUBAGENT,
    "AskUserQuestion": Tool.QUESTION,
    "ExitPlanMode": Tool.PLAN,
}


def call(payload: Payload) -> Call:
    name, arguments = required(payload, "tool_name"), payload.get("tool_input")
    if not isinstance(arguments, dict):
        raise malformed("has no tool_input object")
    kind = Tool.MCP if name.startswith("mcp__") else _KINDS.get(name, Tool.OTHER)
    plain = Call(kind, name, optional(payload, "tool_use_id"), arguments=arguments)
    match name:
        case "Bash":
            return replace(plain, tool=Tool.SHELL, command=required(arguments, "command"))
        case "Monitor" if "command" in arguments:
            return replace(plain, tool=Tool.SHELL, command=required(arguments, "command"))
        case "Read" | "NotebookRead":
            return replace(plain, tool=Tool.READ, path=_path(arguments))
        case "Grep":
            path, pattern = optional(arguments, "path"), optional(arguments, "pattern")
            return replace(plain, tool=Tool.SEARCH, path=path, pattern=pattern)
        case "Glob" | "LS":
            path, pattern = optional(arguments, "path"), optional(arguments, "pattern")
            return replace(plain, tool=Tool.LIST, path=path, pattern=pattern)
        case "WebFetch" | "WebSearch":
            return replace(plain, tool=Tool.FETCH, url=optional(arguments, "url"))
        case "Write":
            change = FileChange(_path(arguments), content=required(arguments, "content"))
        case "Edit":
            change = FileChange(_path(arguments), edits=(_edit(arguments),))
        case "MultiEdit":
            change = FileChange(_path(arguments), edits=tuple(map(_edit, records(arguments.get("edits")))))
        case "NotebookEdit":
            change = FileChange(_path(arguments), edits=(Edit("", optional(arguments, "new_source")),))
        case _:
            return plain
    return replace(plain, tool=Tool.FILES, changes=(change,))


def output(response: object) -> str:
    """What the model was shown, as near as the payload tells."""
    if response is None or isinstance(response, str):
        return response or ""
    if isinstance(response, list):
        return "\n".join(filter(None, (b if isinstance(b, str) else optional(record(b), "text") for b in response)))
    fields = record(response)
    if "stdout" in fields or "stderr" in fields:
        return "\n".join(filter(None, (optional(fields, "stdout"), optional(fields, "stderr"))))
    if "file" in fields:
        return optional(record(fields["file"]), "content")
    if "plan" not in fields and ("filePath" in fields or "notebook_path" in fields):
        return ""  # a write's result only repeats the file
    for key in "content", "result", "filenames":
        if fields.get(key) and isinstance(fields[key], str | list):
            return output(fields[key])
    return "" if "filenames" in fields else json.dumps(response, ensure_ascii=False)


def goes_on(step: Call, response: object) -> bool:
    """A background call reports success when it is launched."""
    fields = record(response)
    launched = fields.get("backgroundTaskId") or fields.get("isAsync") or fields.get("status") == "async_launched"
    return bool(launched) or step.name == "Monitor" or step.arguments.get("run_in_background") is True


def outcome(response: object) -> Outcome:
    fields = record(response)
    if fields.get("interrupted") is True:
        return Outcome.UNKNOWN
    return Outcome.FAILED if fields.get("isError") is True or fields.get("is_error") is True else Outcome.WORKED


def _path(arguments: Payload) -> str:
    return optional(arguments, "notebook_path") or required(arguments, "file_path")


def _edit(fields: Payload) -> Edit:
    return Edit(optional(fields, "old_string"), optional(fields, "new_string"), fields.get("replace_all") is True)
