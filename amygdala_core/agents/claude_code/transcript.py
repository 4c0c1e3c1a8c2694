"""Turns Claude Code's transcripts back into the payloads that its hooks would have received."""

import re
from dataclasses import replace
from pathlib import Path

from amygdala_core.agents.claude_code import tools
from amygdala_core.agents.payload import Payload, malformed, optional, record, records
from amygdala_core.agents.transcripts import FileReading, TranscriptReader
from amygdala_core.learning.replay.records import Moment

_SESSION = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# Rows that are known to hold no words and no steps.
_BOOKKEEPING = re.compile(
    r"attachment|system|summary|progress|api-request.*|file-history-.*|queue-operation|tools-used|atis-latch"
    r"|last-prompt|call-started|cost-state|(?:permission-)?mode|(?:custom|ai)-title|agent-name|pr-link|tag"
)
_TURNED_DOWN = re.compile(
    r"The user doesn't want to (?:proceed|take this action)|(?:Error: )?User rejected"
    r"|Permission (?:to use|for this) .*?(?:denied|rejected)|Claude requested permissions? to"
    r"|PreToolUse:\S+ hook|Hook PreToolUse|This (?:Bash )?command (?:requires approval|contains multiple operations)",
    re.DOTALL,
)
_NEVER_OFFERED = "<tool_use_error>"
_NOT_A_PROMPT = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly")


class _File(FileReading):
    def _start(self) -> None:
        self._background: dict[str, str] = {}  # running calls, with their tasks' ids
        self._row: Payload = {}
        self._reply_id, self._local = "", False

    def _take(self, row: Payload) -> None:
        kind, attachment = optional(row, "type"), record(row.get("attachment"))
        queued = kind == "attachment" and attachment.get("type") == "queued_command"
        if kind not in ("user", "assistant") and not queued:
            if not _BOOKKEEPING.fullmatch(kind):
                self._skip(kind)
            return
        if self._is_repeat(optional(row, "uuid")):
            return
        self._row, self._cwd = row, optional(row, "cwd") or self._cwd
        self._advance(row)
        content = attachment.get("prompt") if queued else record(row.get("message")).get("content")
        if not isinstance(content, str | list):
            raise malformed("has no content")
        blocks: list[Payload] = [{"type": "text", "text": content}] if isinstance(content, str) else records(content)
        if kind == "assistant":
            self._assistant(blocks)
        elif results := [block for block in blocks if block.get("type") == "tool_result"]:
            for result in results:
                self._result(result, row.get("toolUseResult") if len(results) == 1 else None)
        else:
            self._prompt(tools.output(blocks), attachment if queued else row)

    def _assistant(self, blocks: list[Payload]) -> None:
        message = record(self._row.get("message"))
        if self._row.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
            return
        own = not self._row.get("isSidechain")
        for block in blocks:
            if block.get("type") == "tool_use":
                self._reply = None if own else self._reply
                key = optional(block, "id")
                call = {"tool_name": block.get("name"), "tool_input": block.get("input"), "tool_use_id": key}
                self._open_call(key, call, self._moment("PreToolUse", call))
            elif own and (text := optional(block, "text")).strip():
                name = optional(message, "id")
                if self._reply and name and self._reply_id == name:
                    text = f"{self._reply.event.text}\n{text}"
                fields = {"last_assistant_message": text, "stop_hook_active": self._again}
                tasks: list[Payload] = [{} for _ in self._background]
                self._reply_id, self._reply = name, self._moment("Stop", fields | {"background_tasks": tasks})

    def _result(self, block: Payload, response: object) -> None:
        key = optional(block, "tool_use_id")
        if key not in self._calls:
            return
        index, call = self._calls[key]
        before, text = self._moments[index], tools.output(block.get("content"))
        decision = record(self._row.get("permissionDecision")).get("decision")
        assert before is not None
        if block.get("is_error") is not True:
            fields = record(response)
            shown = response if isinstance(response, dict | list) else text
            after = self._moment("PostToolUse", {**call, "tool_response": shown})
            if after.event.background:
                self._background[key] = optional(fields, "backgroundTaskId") or optional(fields, "agentId") or key
            creates = fields.get("type") == "create" or text.startswith("File created successfully")
            self._moments[index] = replace(before, creates=creates and call["tool_name"] == "Write")
            self._moments.append(after)
            del self._calls[key]
        elif text.startswith(_NEVER_OFFERED):
            self._withdraw(key)
        elif _TURNED_DOWN.match(text) or decision in ("reject", "deny"):
            self._turn_down(key)
        else:
            del self._calls[key]
            self._moments.append(self._moment("PostToolUseFailure", {**call, "error": text}))

    def _prompt(self, text: str, source: Payload) -> None:
        if self._row.get("isSidechain"):
            return
        if text.startswith("[Request interrupted"):
            self._reply = None  # no hook hears the end of a turn that the user cut short
            return
        self._end_turn()
        self._again = text.startswith("Stop hook")
        local, self._local = self._local, text.startswith("<local-command-caveat>")
        if any(self._row.get(flag) or source.get(flag) for flag in _NOT_A_PROMPT) or not text.strip():
            return
        if text.startswith(("<local-command-", "<bash-")) or (local and text.startswith("<command-")):
            return
        moment = self._moment("UserPromptSubmit", {"prompt": text})
        origin = optional(record(source.get("origin")), "kind") or "human"
        if origin != "human" or source.get("commandMode", "prompt") != "prompt" or source.get("rowSource") == "harness":
            moment = replace(moment, event=replace(moment.event, machine=True))
        if moment.event.machine:
            self._background = {k: task for k, task in self._background.items() if k not in text and task not in text}
        self._moments.append(moment)

    def _moment(self, name: str, fields: Payload) -> Moment:
        row, uuid = self._row, optional(self._row, "uuid")
        subagent = (optional(row, "agentId") or "subagent") if row.get("isSidechain") else ""
        fields = {"agent_id": subagent, "model": record(row.get("message")).get("model"), **fields}
        return self._hook(name, fields, uuid and f"{uuid} {name} {optional(fields, 'tool_use_id')}")


class ClaudeTranscripts(TranscriptReader):
    reading = _File

    def companions(self, path: Path) -> list[Path]:
        return sorted((path.parent / path.stem / "subagents").rglob("*.jsonl"))

    def recognise(self, path: Path, row: Payload) -> str:
        session = optional(row, "sessionId")
        if not (session and row.get("type") in ("user", "assistant") and "content" in record(row.get("message"))):
            return ""
        # A resumed session's file opens with rows that still carry the earlier session's id.
        return path.stem if _SESSION.fullmatch(path.stem) and not row.get("isSidechain") else session
