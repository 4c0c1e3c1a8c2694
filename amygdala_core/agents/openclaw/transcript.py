"""Turns the sessions in OpenClaw's databases back into the payloads that our plugin would have sent."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from amygdala_core.agents.payload import MAX_BYTES, Payload, optional, parse, record, records
from amygdala_core.agents.plugins.transcript import DatabaseReader, SessionReading, query
from amygdala_core.model.errors import AmygdalaError

# A key has a new session after each reset. A subagent belongs to the one that was current when it began.
_TREE = """
    WITH RECURSIVE tree(id, key, start, parent) AS (
        SELECT session_id, session_key, created_at, (
            SELECT p.session_id FROM session_windows p
            WHERE p.session_key = w.spawned_by AND p.created_at <= w.created_at ORDER BY p.created_at DESC
        ) FROM session_windows w
    )
"""
_EVENTS = f"""{_TREE}, family(id) AS (SELECT ? UNION SELECT t.id FROM tree t JOIN family f ON t.parent = f.id)
    SELECT seq, id, key, CAST(event_json AS BLOB), event_zstd
    FROM family JOIN tree USING (id) JOIN transcript_events ON session_id = id ORDER BY id != ?1, id, seq
"""
_BOOKKEEPING = frozenset(
    "model_change thinking_level_change compaction branch_summary custom custom_message label session_info reset leaf "
    "system bashExecution".split()
)
_NO_PERSON = re.compile(r":(?:subagent|cron|hook|heartbeat)\b")  # in a session's key


def _text(content: object) -> str:
    parts = (optional(part, "text") for part in records(content) if part.get("type") == "text")
    return content if isinstance(content, str) else "\n".join(parts)


class _Session(SessionReading):
    def _rows(self) -> Iterator[tuple[int, Payload | None]]:
        import zstandard

        for number, session, key, plain, packed in query(self._path, _EVENTS, self._conversation):
            row = None
            with suppress(AmygdalaError, zstandard.ZstdError, TypeError):
                data = plain or zstandard.decompress(packed, MAX_BYTES)
                row = {**parse(data), "session": session, "key": key}
            yield number, row

    def _take(self, row: Payload) -> None:
        message = record(row.get("message"))
        kind = optional(message, "role") if row.get("type") == "message" else optional(row, "type")
        if kind == "session":
            self._cwd, self._at = optional(row, "cwd"), 0.0
        self._advance(row)
        self._key = optional(row, "id") and f"{row['id']} {optional(row, 'timestamp')}"
        subagent = self._enter(row["session"], self._cwd, message.get("model"))
        match kind:
            case "user" if not subagent:
                self._end_turn()
                origin = optional(record(message.get("provenance")), "kind")
                origin = "inter_session" if _NO_PERSON.search(optional(row, "key")) else origin
                self._moments.append(self._moment("prompt", {"text": _text(message.get("content")), "origin": origin}))
            case "assistant":
                self._assistant(message, subagent)
            case "toolResult":
                self._result(message)
            case _ if kind not in _BOOKKEEPING and kind not in ("session", "user"):
                self._skip(kind)

    def _assistant(self, message: Payload, subagent: bool) -> None:
        cut_short, text = message.get("stopReason") in ("aborted", "error"), _text(message.get("content"))
        calls = [part for part in records(message.get("content")) if part.get("type") == "toolCall"]
        if not subagent:
            self._reply = self._moment("stop", {"text": text}) if text and not (calls or cut_short) else None
        for part in () if cut_short else calls:
            call = {"tool": part.get("name"), "id": optional(part, "id"), "input": part.get("arguments")}
            self._open_call(optional(part, "id"), call, self._moment("before", call))

    def _result(self, message: Payload) -> None:
        if (key := optional(message, "toolCallId")) not in self._calls:
            return
        details, output = record(message.get("details")), _text(message.get("content"))
        if message.get("isError") is True and not details and output.startswith("Amygdala"):
            self._turn_down(key)
        else:
            result = {"output": output, "failed": message.get("isError")}
            result |= {"exit": details.get("exitCode"), "status": details.get("status")}
            self._moments.append(self._moment("after", {**self._calls.pop(key)[1], **result}))


class OpenClawTranscripts(DatabaseReader):
    reading = _Session
    tables = frozenset({"session_windows", "transcript_events"})
    conversations = f"{_TREE} SELECT id FROM tree WHERE parent IS NULL ORDER BY start"

    def places(self, env: Mapping[str, str]) -> list[Path]:
        return sorted(self.folder(env).glob("*/agent/openclaw-agent.sqlite"))
