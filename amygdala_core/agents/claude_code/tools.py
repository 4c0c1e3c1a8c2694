"""Claude Code's tools as calls, and their results as text."""

import json
import os
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from amygdala_core.agents.claude_code import words
from amygdala_core.agents.payload import Payload, optional, record, required
from amygdala_core.agents.tool_calls import arguments_in, read_call
from amygdala_core.config.agent_layouts import LAYOUTS
from amygdala_core.model.event import Call, Outcome, Tool
from amygdala_core.world import repository_of
from amygdala_core.world.repository import common_folder

LAYOUT = LAYOUTS["claude-code"]
_TAIL = 64_000  # bytes of an output that Claude Code kept in a file


def call(payload: Payload) -> Call:
    name, arguments = required(payload, "tool_name"), arguments_in(payload, "tool_input")
    plain = read_call(LAYOUT, name, optional(payload, "tool_use_id"), arguments)
    match name:
        case "PowerShell":
            return replace(plain, powershell=True)
        case "CronCreate" | "ScheduleWakeup" | "RemoteTrigger":
            durable = name == "RemoteTrigger" or arguments.get("durable") in (True, "true")
            return replace(plain, schedules=tuple(_prompts(arguments)), durable=durable)
        case "ExitWorktree" if arguments.get("action") == "remove" and arguments.get("discard_changes"):
            return replace(plain, command=_worktree_removal(payload))
        case "Monitor" if "command" in arguments:
            return replace(plain, tool=Tool.SHELL, command=required(arguments, "command"))
    return plain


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


def shell_output(response: object) -> str:
    """The payload has only the start of a long output, and a runner's summary is at the end."""
    fields = record(response)
    if os.path.isfile(path := optional(fields, "persistedOutputPath")):
        with suppress(OSError), open(path, "rb") as file:
            skipped = file.seek(max(os.path.getsize(path) - _TAIL, 0))
            tail = file.read(_TAIL).decode(errors="replace")
            head = optional(fields, "stdout").encode()[:skipped].decode(errors="ignore")
            gap = "\n[...]\n" if skipped > len(head.encode()) else ""
            return output({**fields, "stdout": head + gap + tail})
    return output(response)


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


def _prompts(value: object, key: str = "") -> Iterator[str]:
    """As they will read when they arrive. A remote trigger has its own deep in its body."""
    if isinstance(value, str) and key in ("prompt", "content", "text"):
        yield words.prompt(value)[0]
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _prompts(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from _prompts(item, key)


def _worktree_removal(payload: Payload) -> str:
    """The call names neither the worktree, which the agent is in, nor the branch that was made with it."""
    if "tool_response" in payload:
        return ""  # by then the agent is back in the main worktree
    cwd = os.path.realpath(required(payload, "cwd"))
    root = repository_of(cwd) or cwd
    branch = shlex.quote(f"worktree-{os.path.basename(root)}")
    main = shlex.quote(os.path.dirname(common_folder(root)))
    return f"git worktree remove --force {shlex.quote(root)}; git -C {main} branch -D {branch}"
