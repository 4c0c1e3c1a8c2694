"""Turns the sessions in opencode's database back into the payloads that our plugin would have sent."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from amygdala_core.agents.hook_protocol import SIGNATURE
from amygdala_core.agents.payload import Payload, optional, parse, record
from amygdala_core.agents.plugins.transcript import DatabaseReader, SessionReading, query
from amygdala_core.model.errors import AmygdalaError

_PARTS = """
    WITH RECURSIVE family(id) AS (SELECT ? UNION SELECT s.id FROM session s JOIN family f ON s.parent_id = f.id)
    SELECT m.rowid, s.id, s.directory, CAST(m.data AS BLOB), CAST(p.data AS BLOB)
    FROM family JOIN session s USING (id) JOIN message m ON m.session_id = s.id JOIN part p ON p.message_id = m.id
    ORDER BY m.time_created, m.id, p.id
"""
_TURNED_DOWN = re.compile(r"Amygdala\b|The user (?:rejected permission|has specified a rule|cancelled this step)")


class _Session(SessionReading):
    """A row is a message, with its parts."""

    def _rows(self) -> Iterator[tuple[int, Payload | None]]:
        found = query(self._path, _PARTS, self._conversation)
        for (number, session, cwd, message), parts in groupby(found, lambda row: row[:4]):
            row = None
            with suppress(AmygdalaError):
                row = {**parse(message), "session": session, "cwd": cwd, "parts": [parse(p[4]) for p in parts]}
            yield number, row

    def _take(self, row: Payload) -> None:
        subagent = self._enter(row["session"], row["cwd"], row.get("modelID"))
        self._key = str(record(row.get("time")).get("created", ""))  # a fork's copy has new ids
        self._clock(row, "created")
        texts = [part for part in row["parts"] if part.get("type") == "text" and not part.get("ignored")]
        if row.get("role") == "user":
            if texts and not subagent:
                self._prompt(texts)
        elif row.get("role") != "assistant":
            self._skip(optional(row, "role"))
        elif not row.get("summary"):
            calls = [part for part in row["parts"] if part.get("type") == "tool"]
            if not subagent:
                self._reply = None
                if texts and not calls and not row.get("error"):
                    self._clock(texts[-1], "end")
                    self._reply = self._moment("stop", {"text": optional(texts[-1], "text"), "again": self._again})
            for part in calls:
                self._call(part, record(part.get("state")))

    def _prompt(self, parts: list[Payload]) -> None:
        self._end_turn()
        own = [part for part in parts if not part.get("synthetic")]
        text = "\n".join(optional(part, "text") for part in own or parts)
        self._again = text.startswith(SIGNATURE)  # our plugin's send-back, or its news of a decision
        if not self._again:
            self._moments.append(self._moment("prompt", {"text": text, "synthetic": not own, "headless": True}))

    def _call(self, part: Payload, state: Payload) -> None:
        if state.get("status") == "pending":
            return  # its arguments never arrived
        call = {"tool": part.get("tool"), "id": optional(part, "callID"), "input": state.get("input")}
        error, facts = optional(state, "error"), record(state.get("metadata"))
        self._clock(state, "start")
        before = replace(self._moment("before", call), ran=not _TURNED_DOWN.match(error))
        self._moments.append(before)
        if before.ran and state.get("status") != "running":
            self._clock(state, "end")
            result = {"output": error or state.get("output"), "failed": state.get("status") == "error"}
            result |= {key: facts.get(key) for key in ("exit", "answers")}
            self._moments.append(self._moment("after", call | result))

    def _clock(self, timed: Payload, key: str) -> None:
        milliseconds = record(timed.get("time")).get(key)
        if isinstance(milliseconds, int | float) and 0 < milliseconds < 1e14:
            self._at = milliseconds / 1000


class OpencodeTranscripts(DatabaseReader):
    reading = _Session
    tables = frozenset({"session", "message", "part"})
    conversations = "SELECT id FROM session WHERE parent_id IS NULL ORDER BY time_created"

    def folder(self, env: Mapping[str, str]) -> Path:
        return Path(env.get("XDG_DATA_HOME") or "~/.local/share", "opencode/opencode.db").expanduser().absolute()
