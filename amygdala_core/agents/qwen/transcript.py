"""Turns Qwen Code's transcripts back into the payloads that its hooks would have received."""

from collections.abc import Mapping
from pathlib import Path

from amygdala_core.agents.payload import Payload, optional, record, records
from amygdala_core.agents.qwen.events import text_of
from amygdala_core.agents.transcripts import FileReading, TranscriptReader
from amygdala_core.learning.replay.records import Moment


class _File(FileReading):
    def _start(self) -> None:
        self._row: Payload = {}

    def _take(self, row: Payload) -> None:
        self._advance(row)
        if self._is_repeat(optional(row, "uuid")):
            return
        self._row, self._cwd = row, optional(row, "cwd") or self._cwd
        parts = records(record(row.get("message")).get("parts"))
        match kind := optional(row, "type"):
            case "user" if row.get("provenance", "real_user") == "real_user" and not row.get("agentId"):
                self._prompt(optional(record(row.get("systemPayload")), "displayText") or text_of(parts[:1]))
            case "assistant":
                self._assistant(parts)
            case "tool_result":
                for part in parts:
                    self._result(record(part.get("functionResponse")), record(row.get("toolCallResult")))
            case _ if kind not in ("user", "system"):
                self._skip(kind)

    def _prompt(self, text: str) -> None:
        self._end_turn()
        if text.strip():
            self._moments.append(self._moment("UserPromptSubmit", {"submitted_prompt": text}))

    def _assistant(self, parts: list[Payload]) -> None:
        """A send-back leaves no row, so only a turn's last text is its reply."""
        calls = records([part.get("functionCall") for part in parts])
        for call in calls:
            self._reply, key, name, arguments = None, optional(call, "id"), call.get("name"), call.get("args")
            if name == "tool_call":  # hooks hear of the tool that it wraps
                name, arguments = record(arguments).get("name"), record(arguments).get("arguments")
            fields = {"tool_name": name, "tool_input": arguments, "tool_use_id": key}
            self._open_call(key, fields, self._moment("PreToolUse", fields))
        if not calls and text_of(parts).strip() and not self._row.get("agentId"):
            self._reply = self._moment("Stop", {"last_assistant_message": text_of(parts)})

    def _result(self, result: Payload, summary: Payload) -> None:
        if (key := optional(result, "id")) not in self._calls:
            return
        response = record(result.get("response"))
        if summary.get("errorType") == "execution_denied":
            self._turn_down(key)
        elif summary.get("executionStatus") == "not_started":
            self._withdraw(key)
        elif error := optional(response, "error"):
            self._moments.append(self._moment("PostToolUseFailure", {**self._calls.pop(key)[1], "error": error}))
        else:
            told = {"llmContent": response.get("output"), "returnDisplay": summary.get("resultDisplay")}
            self._moments.append(self._moment("PostToolUse", {**self._calls.pop(key)[1], "tool_response": told}))

    def _moment(self, name: str, fields: Payload) -> Moment:
        row = self._row
        key = optional(row, "uuid") and f"{row['uuid']} {name} {optional(fields, 'tool_use_id')}"
        return self._hook(name, {"agent_id": row.get("agentId"), "model": row.get("model"), **fields}, key)


class QwenTranscripts(TranscriptReader):
    reading = _File

    def folder(self, env: Mapping[str, str]) -> Path:
        moved = env.get("QWEN_RUNTIME_DIR")
        return Path(moved, self._layout.transcripts).expanduser().absolute() if moved else super().folder(env)

    def companions(self, path: Path) -> list[Path]:
        return sorted((path.absolute().parent.parent / "subagents" / path.stem).glob("*.jsonl"))

    def recognise(self, path: Path, row: Payload) -> str:
        return optional(row, "sessionId") if "parts" in record(row.get("message")) else ""
