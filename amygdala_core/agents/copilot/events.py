"""Copilot CLI's payloads as events."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from amygdala_core.agents.hook_protocol import SIGNATURE, plain_event
from amygdala_core.agents.payload import Payload, optional, record, required
from amygdala_core.agents.settings_files import settings_in
from amygdala_core.agents.tool_calls import arguments_in, mcp_name, read_call
from amygdala_core.config.agent_layouts import LAYOUTS
from amygdala_core.model.event import Call, Event, Outcome, Point, Tool, Utterance, Voice

LAYOUT = LAYOUTS["copilot"]
_MACHINE = re.compile(rf"{SIGNATURE}|<[a-z]+[-_][\w-]+[\s>]|\[Scheduled prompt|You have not yet marked the task")
_EXITED = re.compile(r"<shellId: \S+ completed with exit code (-?\d+)>")
_GOES_ON = re.compile(r"<command .*(?:background|still running)")
_ANSWER = re.compile(r"User (?:selected|responded):\s*(.+)", re.DOTALL)
_EDITOR = {"view": "Read", "create": "Write"}  # some models get one tool for files, with a `command`


def event(payload: Payload, env: Mapping[str, str]) -> Event | None:
    if payload.get("hook_event_name") == "Notification":  # alone in having the other format's keys
        payload = {"session_id": payload.get("sessionId"), **payload}
    if not (plain := plain_event(LAYOUT, payload, env)):
        return None
    match plain.point:
        case Point.CONTEXT:
            return plain
        case Point.DIALOG:
            return plain if payload.get("notification_type") == "permission_prompt" else None
        case Point.PROMPT:
            text = required(payload, "prompt")
            return replace(plain, text=text, machine=bool(plain.subagent or _MACHINE.match(text.lstrip())))
        case Point.STOP:
            return None if plain.subagent else plain
    step = replace(plain, call=(call := _call(payload, plain)))
    return step if step.point is Point.BEFORE else _after(step, call, payload)


def _call(payload: Payload, plain: Event) -> Call:
    """Calls have no id, so a result finds its call by `describe()`, for which arguments are sorted."""
    name, given = required(payload, "tool_name"), payload.get("tool_input")
    patch = given if isinstance(given, str) else optional(record(given), "input") or optional(record(given), "patch")
    if name == "Edit" and patch:
        from amygdala_core.effects.patches import read_patch

        return Call(Tool.FILES, "apply_patch", changes=read_patch(patch), arguments={"input": patch})
    arguments = dict(sorted(arguments_in(payload, "tool_input").items()))
    if name == "Edit":
        name = _EDITOR.get(optional(arguments, "command"), name)
    elif "-" in name and not name.startswith("mcp__"):
        name = _mcp_name(name, plain)
    if isinstance(paths := arguments.get("paths"), list) and len(paths) == 1 and name in LAYOUT.tools:
        arguments["paths"] = paths[0]
    call = read_call(LAYOUT, name, "", arguments)
    prompt = optional(arguments, "prompt") if name == "manage_schedule" else ""
    return replace(call, schedules=(prompt,)) if prompt else call


def _mcp_name(name: str, plain: Event) -> str:
    """A hyphen joins the server and the tool, and each may have more, so the configured servers tell where to part."""
    files = LAYOUT.user(plain.env) / "mcp-config.json", Path(plain.cwd, ".mcp.json")
    known = ["github-mcp-server", *(each for file in files for each in record(settings_in(file).get("mcpServers")))]
    return mcp_name(name, "-", [*known, name.partition("-")[0]])


def _after(step: Event, call: Call, payload: Payload) -> Event:
    if payload["hook_event_name"] == "PostToolUseFailure":
        return replace(step, outcome=Outcome.FAILED, output=optional(payload, "error"))
    result = record(payload.get("tool_result"))
    text = optional(result, "text_result_for_llm")
    if result.get("result_type") != "success":
        return replace(step, outcome=Outcome.FAILED if result else Outcome.UNKNOWN, output=text)
    if call.tool is Tool.SHELL:  # a command that fails is a success too, and only its last line tells
        output, _, last = text.rstrip().rpartition("\n")
        if exited := _EXITED.fullmatch(last):
            return replace(step, outcome=Outcome.WORKED if exited[1] == "0" else Outcome.FAILED, output=output)
        return replace(step, output=text, background=bool(_GOES_ON.match(last)))
    if call.tool is Tool.QUESTION and not step.subagent and (answer := _ANSWER.match(text)):
        question = optional(call.arguments, "question") or optional(call.arguments, "message")
        step = replace(step, said=(Utterance(Voice.REPLY, question), Utterance(Voice.ANSWER, answer[1])))
    return replace(step, outcome=Outcome.WORKED, output=text)
