"""Turns Claude Code's transcripts back into the payloads that its hooks would have received."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from amygdala_core.agents.claude_code import tools
from amygdala_core.agents.payload import Payload, malformed, optional, record, records
from amygdala_core.agents.transcripts import rows, time_of
from amygdala_core.learning.replay.records import Moment, Transcript
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Event

Translate = Callable[[Payload, Mapping[str, str]], Event | None]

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
_NEVER_OFFERED = "<tool_use_error>"  # the call was invalid or cancelled, and no hook heard of it
_NOT_A_PROMPT = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly")


class ClaudeTranscripts:
    def __init__(self, translate: Translate) -> None:
        self._translate = translate

    def folder(self, env: Mapping[str, str]) -> Path:
        return Path(env.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser().absolute() / "projects"

    def companions(self, path: Path) -> list[Path]:
        return sorted((path.parent / path.stem / "subagents").rglob("*.jsonl"))

    def recognise(self, path: Path, row: Payload) -> str:
        session = optional(row, "sessionId")
        if not (session and row.get("type") in ("user", "assistant") and "content" in record(row.get("message"))):
            return ""
        # A resumed session's file opens with rows that still carry the earlier session's id.
        return path.stem if _SESSION.fullmatch(path.stem) and not row.get("isSidechain") else session

    def read(self, conversation: str, paths: Sequence[Path], env: Mapping[str, str]) -> Transcript:
        moments: list[Moment] = []
        skipped = Counter[str]()
        broken = 0
        seen: set[str] = set()
        for path in paths:
            file = _File(path, conversation, lambda payload: self._translate(payload, env), seen)
            moments += file.read()
            skipped += file.skipped
            broken += file.malformed
        return Transcript(sorted(moments, key=lambda moment: moment.at), skipped, broken)


class _File:
    def __init__(
        self, path: Path, conversation: str, translate: Callable[[Payload], Event | None], seen: set[str]
    ) -> None:
        self.skipped, self.malformed = Counter[str](), 0
        self._path, self._conversation, self._translate, self._seen = path, conversation, translate, seen
        self._moments: list[Moment | None] = []
        self._calls: dict[str, tuple[int, Payload]] = {}  # those without a result yet, with their place in `_moments`
        self._reply: tuple[str, Moment] | None = None  # the turn's last text so far, with its message's id
        self._background: dict[str, str] = {}  # running calls, with their tasks' ids
        self._again = self._local = False
        self._row: Payload = {}
        self._at, self._line, self._cwd = 0.0, 0, ""

    def read(self) -> list[Moment]:
        for line, row in rows(self._path):
            self._line = line
            try:
                self._take(row)
            except AmygdalaError:
                self.malformed += 1
        self._end_turn()
        moments = [moment for moment in self._moments if moment]
        start = next((moment.at for moment in moments if moment.at), None) or self._path.stat().st_mtime
        return [moment if moment.at else replace(moment, at=start) for moment in moments]

    def _take(self, row: Payload | None) -> None:
        if row is None:
            raise malformed("is not JSON")
        kind, attachment = optional(row, "type"), record(row.get("attachment"))
        queued = kind == "attachment" and attachment.get("type") == "queued_command"
        if kind not in ("user", "assistant") and not queued:
            if not _BOOKKEEPING.fullmatch(kind):
                self.skipped[kind[:40] or "untyped"] += 1
            return
        if uuid := optional(row, "uuid"):
            if uuid in self._seen:
                return
            self._seen.add(uuid)
        self._row, self._cwd = row, optional(row, "cwd") or self._cwd
        self._at = max(self._at, time_of(row.get("timestamp")) or 0.0)  # within a file, the order of rows decides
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
                self._moments.append(self._moment("PreToolUse", call))
                self._calls[key] = len(self._moments) - 1, call
            elif own and (text := optional(block, "text")).strip():
                name = optional(message, "id")
                if self._reply and name and self._reply[0] == name:
                    text = f"{self._reply[1].event.text}\n{text}"
                fields = {"last_assistant_message": text, "stop_hook_active": self._again}
                tasks: list[Payload] = [{} for _ in self._background]
                self._reply = name, self._moment("Stop", fields | {"background_tasks": tasks})

    def _result(self, block: Payload, response: object) -> None:
        key = optional(block, "tool_use_id")
        if key not in self._calls:
            return
        index, call = self._calls.pop(key)
        before, text = self._moments[index], tools.output(block.get("content"))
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
        elif text.startswith(_NEVER_OFFERED):
            self._moments[index] = None
        elif _TURNED_DOWN.match(text) or record(self._row.get("permissionDecision")).get("decision") in (
            "reject",
            "deny",
        ):
            self._moments[index] = replace(before, ran=False)
        else:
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

    def _end_turn(self) -> None:
        if self._reply:
            self._moments.append(self._reply[1])
        self._reply = None

    def _moment(self, name: str, fields: Payload) -> Moment:
        row = self._row
        if "\0" in self._cwd:
            raise malformed("has a cwd that is no path")
        event = self._translate(
            {
                "hook_event_name": name,
                "session_id": self._conversation,
                "transcript_path": str(self._path),
                "cwd": self._cwd,
                "agent_id": (optional(row, "agentId") or "subagent") if row.get("isSidechain") else "",
                "model": record(row.get("message")).get("model"),
                **fields,
            }
        )
        assert event is not None
        uuid = optional(row, "uuid")
        return Moment(self._at, event, uuid and f"{uuid} {name} {optional(fields, 'tool_use_id')}", self._line)
