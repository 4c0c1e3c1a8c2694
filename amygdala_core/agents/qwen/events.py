"""Qwen Code's payloads as events."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from amygdala_core.agents.hook_protocol import plain_event, tasks_running
from amygdala_core.agents.payload import Payload, optional, record, records, required
from amygdala_core.agents.tool_calls import arguments_in, explained, folder_of, options_of, read_call
from amygdala_core.config.agent_layouts import LAYOUTS
from amygdala_core.model.event import Call, Event, Outcome, Point, Tool, Utterance, Voice

LAYOUT = LAYOUTS["qwen"]
_STATUS = re.compile(r"Error: .*?\nExit Code: (\S+)\nSignal: (\S+)\nProcess Group PGID: ", re.DOTALL)
_IN_BACKGROUND = re.compile(r"Background shell started|Monitor started|Foreground command .*promoted", re.DOTALL)
_CUT_SHORT = ("Command timed out", "Command was cancelled")


def event(payload: Payload, env: Mapping[str, str]) -> Event | None:
    if not (plain := plain_event(LAYOUT, payload, env)):
        return None
    match plain.point:
        case Point.CONTEXT:
            return replace(plain, cleared=payload.get("source") == "clear")
        case Point.DIALOG:
            return plain if payload.get("notification_type") == "permission_prompt" else None
        case Point.PROMPT:  # it also fires after each tool result, with no text
            typed = optional(payload, "submitted_prompt")
            text = typed or required(payload, "prompt")
            return replace(plain, text=text, machine=not typed or bool(plain.subagent)) if text.strip() else None
        case Point.STOP:
            return replace(plain, background=tasks_running(payload))
    arguments = arguments_in(payload, "tool_input")
    call = read_call(LAYOUT, required(payload, "tool_name"), optional(payload, "tool_use_id"), arguments)
    step = replace(plain, call=call, cwd=folder_of(call, "directory", plain.cwd))
    return step if step.point is Point.BEFORE else _after(step, call, payload)


def text_of(content: object) -> str:
    """A string, or a list of parts."""
    if isinstance(content, str):
        return content
    return "\n".join(filter(None, (optional(part, "text") for part in records(content) if not part.get("thought"))))


def _after(step: Event, call: Call, payload: Payload) -> Event:
    response, failed = record(payload.get("tool_response")), payload["hook_event_name"] == "PostToolUseFailure"
    output = optional(payload, "error") if failed else text_of(response.get("llmContent"))
    if payload.get("is_interrupt") is True or (call.tool is Tool.SHELL and output.startswith(_CUT_SHORT)):
        return replace(step, output=output)
    if call.tool is Tool.SHELL:
        return _shell(step, call, output, Outcome.FAILED if failed else Outcome.UNKNOWN)
    if failed:
        return replace(step, outcome=Outcome.FAILED, output=output)
    said = tuple(_answers(call, response)) if call.tool is Tool.QUESTION and not step.subagent else ()
    output = "" if call.tool is Tool.FILES else output  # an edit's result repeats the file
    return replace(step, outcome=Outcome.WORKED, output=output, said=said)


def _shell(step: Event, call: Call, report: str, otherwise: Outcome) -> Event:
    """The report repeats the command, and ends with the status. An output may imitate that, so the last one counts."""
    if _IN_BACKGROUND.match(report):
        return replace(step, output=report, background=True)
    body, mark, tail = report.rpartition("\nError: ")
    if not (status := _STATUS.match(mark[1:] + tail)):
        return replace(step, outcome=otherwise, output=report)
    output = body.removeprefix(f"Command: {call.command}").split("\nOutput: ", 1)[-1]
    ended = status[1].isdecimal() and status[2] in ("(none)", "0")
    outcome = (Outcome.WORKED if status[1] == "0" else Outcome.FAILED) if ended else otherwise
    return replace(step, outcome=outcome, output="" if output == "(empty)" else output)


def _answers(call: Call, response: Payload) -> Iterator[Utterance]:
    """Only the result counts: the model writes the call's arguments, and could put answers there."""
    options = {optional(each, "question"): options_of(each) for each in records(call.arguments.get("questions"))}
    for pair in records(record(response.get("returnDisplay")).get("answers")):
        question, answer = optional(pair, "question"), optional(pair, "answer")
        if answer and question in options:
            yield Utterance(Voice.REPLY, question)
            yield Utterance(Voice.ANSWER, explained(answer, options[question]))
