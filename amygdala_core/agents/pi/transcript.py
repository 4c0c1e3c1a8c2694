"""Turns pi's session files back into the payloads that our extension would have sent."""

import re
from collections.abc import Mapping
from pathlib import Path

from amygdala_core.agents.payload import Payload, malformed, optional, record, records
from amygdala_core.agents.pi import events
from amygdala_core.agents.transcripts import FileReading, TranscriptReader
from amygdala_core.learning.replay.records import Moment

# Rows and roles that are known to hold no words of the user's and no steps of the agent's.
_BOOKKEEPING = frozenset(
    "model_change thinking_level_change compaction branch_summary custom label session_info usage context_edit "
    "system bashExecution branchSummary compactionSummary".split()
)
_TURNED_DOWN = re.compile(r"Amygdala\b|Tool execution was blocked|Blocked by|The user cancelled this step")
_NEVER_OFFERED = re.compile(r"Validation failed for tool|Tool \S+ not found")  # no extension heard of the call


class _File(FileReading):
    """Rows are taken in the order written, whatever their branch: going back in the tree undoes no step."""

    def _start(self) -> None:
        self._context: dict[str, object] = {"sessionId": self._conversation, "sessionFile": str(self._path)}
        self._key = ""

    def _take(self, row: Payload) -> None:
        self._advance(row)
        # Ids are short, so only with its time does one mark a row that a fork has copied.
        self._key = optional(row, "id") and f"{row['id']} {optional(row, 'timestamp')}"
        if row.get("type") != "session" and self._is_repeat(self._key):
            return
        message = record(row.get("message"))
        kind = optional(message, "role") if row.get("type") == "message" else optional(row, "type")
        if kind in ("user", "assistant") and not isinstance(message.get("content"), str | list):
            raise malformed("has no content")
        match kind:
            case "session":
                self._context["cwd"] = row.get("cwd")
            case "user":
                self._context["sendBacks"] = 0
                self._add({"type": "input", "text": events.text_of(message["content"]), "source": "interactive"})
            case "assistant":
                self._assistant(message)
            case "toolResult":
                self._result(message)
            case "custom_message":
                if row.get("customType") == "amygdala-note" and row.get("display"):
                    self._context["sendBacks"] = 1
            case _ if kind not in _BOOKKEEPING:
                self._skip(kind)

    def _assistant(self, message: Payload) -> None:
        if message.get("stopReason") in ("aborted", "error"):
            return  # its calls never ran
        self._context["model"] = message.get("model")
        calls = [part for part in records(message["content"]) if part.get("type") == "toolCall"]
        for part in calls:
            call = {"toolName": part.get("name"), "toolCallId": optional(part, "id"), "input": part.get("arguments")}
            self._open_call(optional(part, "id"), call, self._moment({"type": "tool_call", **call}))
        if not calls and events.text_of(message["content"]).strip():
            self._add({"type": "agent_before_settle", "context": {"contextMessages": [message]}})

    def _result(self, message: Payload) -> None:
        if (key := optional(message, "toolCallId")) not in self._calls:
            return
        error = events.text_of(message.get("content")) if message.get("isError") is True else ""
        if _NEVER_OFFERED.match(error):
            self._withdraw(key)
        elif _TURNED_DOWN.match(error):
            self._turn_down(key)
        else:
            self._add({**message, **self._calls.pop(key)[1], "type": "tool_result"})

    def _add(self, payload: Payload) -> None:
        self._moments.append(self._moment(payload))

    def _moment(self, payload: Payload) -> Moment:
        key = self._key and f"{self._key} {payload['type']} {optional(payload, 'toolCallId')}"
        return self._moment_of({**payload, "_ctx": self._context}, key)


class PiTranscripts(TranscriptReader):
    reading = _File

    def folder(self, env: Mapping[str, str]) -> Path:
        moved = env.get("PI_CODING_AGENT_SESSION_DIR")
        return Path(moved).expanduser().absolute() if moved else super().folder(env)

    def recognise(self, path: Path, row: Payload) -> str:
        return optional(row, "id") if row.get("type") == "session" and optional(row, "cwd") else ""
