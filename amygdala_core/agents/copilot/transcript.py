"""Copilot CLI's transcripts: what a live hook needs from their end, and the payloads that they stand for."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from amygdala_core.agents.payload import Payload, optional, parse, record
from amygdala_core.agents.transcripts import FileReading, TranscriptReader
from amygdala_core.learning.replay.records import Moment
from amygdala_core.model.errors import AmygdalaError

_TAIL = 1024 * 1024
_LAG_SECONDS = 3
_AFTERWORD = re.compile(r'\n\nTool "\S+" succeeded\. Additional guidance')
_HOOKS_NAMES = {
    **dict.fromkeys(("edit", "apply_patch", "str_replace_editor"), "Edit"),
    **dict.fromkeys(("grep", "rg"), "Grep"),
    "bash": "Bash",
    "view": "Read",
    "create": "Write",
    "glob": "Glob",
    "web_fetch": "WebFetch",
    "web_search": "WebSearch",
    "task": "Agent",
    "ask_user": "AskUserQuestion",
}
_BOOKKEEPING = ("session.", "hook.", "system.", "assistant.", "subagent.", "permission.", "tool.", "skill.", "abort")


def last_reply(transcript: str) -> str:
    """No payload has it."""
    _catch_up(transcript, stopping=True)
    for kind, data in _backwards(transcript):
        if kind in ("assistant.message", "user.message"):
            return optional(data, "content") if kind == "assistant.message" else ""
    return ""


def a_hook_wrote(transcript: str, prompt: str) -> bool:
    """Any hook's send-back returns as a prompt with no mark, but the transcript has that hook's answer."""
    _catch_up(transcript, stopping=False)
    return any(kind == "hook.end" and _hooks_words(data) == prompt.strip() for kind, data in _backwards(transcript))


def _catch_up(transcript: str, *, stopping: bool) -> None:
    """Rows are written a moment late. Waits until they show the hooks of a turn's end as running, or as over."""
    deadline = time.monotonic() + _LAG_SECONDS
    while os.path.isdir(os.path.dirname(transcript)) and time.monotonic() < deadline:
        marks = (kind for kind, data in _backwards(transcript) if data.get("hookType") == "agentStop")
        if (next(marks, "") == "hook.start") == stopping:
            return
        time.sleep(0.02)


def _hooks_words(data: Payload) -> str | None:
    output = record(data.get("output"))
    return (optional(output, "reason") or optional(output, "additionalContext")).strip() or None


def _backwards(transcript: str) -> Iterator[tuple[str, Payload]]:
    """The kind and the data of the last rows, without those of subagents."""
    lines = []
    if os.path.isfile(transcript):
        with suppress(OSError), open(transcript, "rb") as file:
            file.seek(max(0, os.fstat(file.fileno()).st_size - _TAIL))
            lines = file.read(_TAIL).splitlines()
    for line in reversed(lines):
        with suppress(AmygdalaError):
            if not (row := parse(line)).get("agentId"):
                yield optional(row, "type"), record(row.get("data"))


class _File(FileReading):
    def _start(self) -> None:
        self._row: Payload = {}
        self._sent_back: str | None = None

    def _take(self, row: Payload) -> None:
        self._advance(row)
        self._row, data = row, record(row.get("data"))
        match kind := optional(row, "type"):
            case "session.start" | "session.resume" | "session.context_changed":
                self._cwd = optional(record(data.get("context", data)), "cwd") or self._cwd
            case "hook.end" if data.get("hookType") == "agentStop":
                self._sent_back = _hooks_words(data) or self._sent_back
            case "user.message" if not row.get("agentId"):
                self._prompt(data)
            case "assistant.message" if not (row.get("agentId") or data.get("toolRequests")):
                fields = {"last_assistant_message": data.get("content"), "stop_hook_active": self._again}
                self._reply = self._moment("Stop", fields)
            case "tool.execution_start":
                name = optional(data, "toolName")
                call = {"tool_name": _HOOKS_NAMES.get(name, name), "tool_input": data.get("arguments")}
                if (server := optional(data, "mcpServerName")) and (tool := optional(data, "mcpToolName")):
                    call["tool_name"] = f"mcp__{server}__{tool}"
                self._reply = self._reply if row.get("agentId") else None
                self._open_call(optional(data, "toolCallId"), call, self._moment("PreToolUse", call))
            case "tool.execution_complete" if optional(data, "toolCallId") in self._calls:
                self._result(data["toolCallId"], data)
            case _ if not kind.startswith((*_BOOKKEEPING, "user.message")):
                self._skip(kind)

    def _prompt(self, data: Payload) -> None:
        prompt = self._moment("UserPromptSubmit", {"prompt": data.get("content")})
        self._again = prompt.event.text.strip() == self._sent_back
        if self._again or data.get("source", "user") != "user":
            prompt = replace(prompt, event=replace(prompt.event, machine=True))
        self._end_turn()
        self._moments.append(prompt)

    def _result(self, key: str, data: Payload) -> None:
        error, result = record(data.get("error")), record(data.get("result"))
        if error.get("code") in ("denied", "rejected"):
            self._turn_down(key)
        elif data.get("success") is True:  # `content` also has what hooks added
            text = _AFTERWORD.split(optional(result, "content"))[0]
            told = {"result_type": "success", "text_result_for_llm": text}
            self._moments.append(self._moment("PostToolUse", {**self._calls.pop(key)[1], "tool_result": told}))
        else:
            fields = {**self._calls.pop(key)[1], "error": error.get("message")}
            self._moments.append(self._moment("PostToolUseFailure", fields))

    def _moment(self, name: str, fields: Payload) -> Moment:
        row = self._row
        common = {"agent_id": row.get("agentId"), "model": record(row.get("data")).get("model")}
        return self._hook(name, {**common, **fields}, optional(row, "id"))


class CopilotTranscripts(TranscriptReader):
    reading = _File

    def recognise(self, path: Path, row: Payload) -> str:
        return optional(record(row.get("data")), "sessionId") if row.get("type") == "session.start" else ""
