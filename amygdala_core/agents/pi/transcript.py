"""Turns pi's session files back into the payloads that our extension would have sent."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from amygdala_core.agents.payload import Payload, malformed, optional, record, records
from amygdala_core.agents.pi import events
from amygdala_core.agents.pi.settings import user_folder
from amygdala_core.agents.transcripts import rows, time_of
from amygdala_core.learning.replay.records import Moment, Transcript
from amygdala_core.model.errors import AmygdalaError

# Rows and roles that are known to hold no words of the user's and no steps of the agent's.
_BOOKKEEPING = frozenset(
    "model_change thinking_level_change compaction branch_summary custom label session_info usage context_edit "
    "system bashExecution branchSummary compactionSummary".split()
)
_TURNED_DOWN = re.compile(r"Amygdala\b|Tool execution was blocked|Blocked by|The user cancelled this step")
_NEVER_OFFERED = re.compile(r"Validation failed for tool|Tool \S+ not found")  # no extension heard of the call


class PiTranscripts:
    def folder(self, env: Mapping[str, str]) -> Path:
        moved = env.get("PI_CODING_AGENT_SESSION_DIR")
        return Path(moved).expanduser().absolute() if moved else user_folder(env) / "sessions"

    def companions(self, path: Path) -> list[Path]:
        return []

    def recognise(self, path: Path, row: Payload) -> str:
        return optional(row, "id") if row.get("type") == "session" and optional(row, "cwd") else ""

    def read(self, conversation: str, paths: Sequence[Path], env: Mapping[str, str]) -> Transcript:
        session = _Session(conversation, env)
        for path in paths:
            session.read(path)
        return Transcript([moment for moment in session.moments if moment], session.skipped, session.malformed)


class _Session:
    """Rows are taken in the order written, whatever their branch: going back in the tree undoes no step."""

    def __init__(self, conversation: str, env: Mapping[str, str]) -> None:
        self.moments: list[Moment | None] = []
        self.skipped, self.malformed = Counter[str](), 0
        self._env = env
        self._context: dict[str, object] = {"sessionId": conversation}
        self._calls: dict[str, tuple[int, Payload]] = {}  # those without a result yet, with their place in `moments`
        self._seen: set[str] = set()
        self._at, self._line, self._key = 0.0, 0, ""

    def read(self, path: Path) -> None:
        self._context["sessionFile"] = str(path)
        for line, row in rows(path):
            self._line = line
            if row is None:
                self.malformed += 1
                continue
            self._at = max(self._at, time_of(row.get("timestamp")) or 0.0) or path.stat().st_mtime
            # Ids are short, so only with its time does one mark a row that a fork has copied.
            self._key = optional(row, "id") and f"{row['id']} {optional(row, 'timestamp')}"
            if self._key and self._key in self._seen:
                continue
            self._seen.add(self._key)
            try:
                self._take(row)
            except AmygdalaError:
                self.malformed += 1

    def _take(self, row: Payload) -> None:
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
                self.skipped[kind[:40] or "untyped"] += 1

    def _assistant(self, message: Payload) -> None:
        if message.get("stopReason") in ("aborted", "error"):
            return  # its calls never ran
        self._context["model"] = message.get("model")
        calls = [part for part in records(message["content"]) if part.get("type") == "toolCall"]
        for part in calls:
            call = {"toolName": part.get("name"), "toolCallId": optional(part, "id"), "input": part.get("arguments")}
            self._add({"type": "tool_call", **call})
            self._calls[optional(part, "id")] = len(self.moments) - 1, call
        if not calls and events.text_of(message["content"]).strip():
            self._add({"type": "agent_before_settle", "context": {"contextMessages": [message]}})

    def _result(self, message: Payload) -> None:
        if optional(message, "toolCallId") not in self._calls:
            return
        index, call = self._calls.pop(message["toolCallId"])
        error = events.text_of(message.get("content")) if message.get("isError") is True else ""
        if _NEVER_OFFERED.match(error):
            self.moments[index] = None
        elif _TURNED_DOWN.match(error) and (before := self.moments[index]):
            self.moments[index] = replace(before, ran=False)
        else:
            self._add({**message, **call, "type": "tool_result"})

    def _add(self, payload: Payload) -> None:
        event = events.event({**payload, "_ctx": self._context}, self._env)
        assert event is not None
        key = self._key and f"{self._key} {payload['type']} {optional(payload, 'toolCallId')}"
        self.moments.append(Moment(self._at, event, key, self._line))
