"""Turns Gemini's transcripts back into the payloads that its hooks would have received."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from amygdala_core.agents.gemini import tools
from amygdala_core.agents.payload import Payload, optional, parse, record, records
from amygdala_core.agents.transcripts import FileReading, TranscriptReader, rows, time_of
from amygdala_core.learning.replay.records import Moment, Transcript
from amygdala_core.model.errors import AmygdalaError

_TAIL = 256 * 1024
_NO_FOLDER = "/unknown-project"
_MCP = re.compile(r"(.+) \((.+) MCP Server\)")
_WORKSPACE = re.compile(r"Workspace Directories:\W*?\n\s*- (/.*)")
_AFTERWORD = re.compile(r"\n*<hook_context>[^<]*</hook_context>\s*\Z")
_TURNED_DOWN = re.compile(
    r"Tool execution (?:blocked|denied|for .* (?:denied|requires))|Agent execution stopped by hook"
    r"|\[Operation Cancelled\].*User (?:denied|did not allow)"
)
_NEVER_OFFERED = re.compile(r'params(?:/\S+)? must |Tool ".*" not found')


def last_reply(transcript: str) -> str:
    """The model's latest message in a live session, or nothing if it is not among the last rows."""
    if not os.path.isfile(transcript):
        return ""
    with suppress(OSError), open(transcript, "rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - _TAIL))
        for line in reversed(file.read(_TAIL).splitlines()):
            with suppress(AmygdalaError):
                if (row := parse(line)).get("type") in ("gemini", "user"):
                    return _text(row).strip() if row["type"] == "gemini" else ""
    return ""


class _File(FileReading):
    def _start(self) -> None:
        self._header: Payload = {}
        self._messages: dict[str, tuple[int, Payload]] = {}  # the last version of each, with its first line
        self._row: Payload = {}
        self._id, self._subagent = "", ""

    def _rows(self) -> Iterator[tuple[int, Payload]]:
        for line, row in rows(self._path):
            self._collect(line, row)
        self._cwd = self._project()
        self._subagent = optional(self._header, "sessionId") if self._header.get("kind") == "subagent" else ""
        self._at = time_of(self._header.get("startTime")) or 0.0
        for name, (line, message) in self._messages.items():
            self._id, self._row = name, message
            yield line, message

    def _take(self, row: Payload) -> None:
        self._advance(row)
        calls, text = records(row.get("toolCalls")), _text(row)
        for index, call in enumerate(calls):
            self._reply = None
            try:
                self._moments += self._step(call, index)
            except AmygdalaError:
                self.malformed += 1
        if calls or self._subagent or not text.strip():
            return
        if row["type"] == "gemini":
            self._reply = self._moment("AfterAgent", {"prompt_response": text, "stop_hook_active": self._again})
        elif not text.lstrip().startswith("<session_context>"):
            prompt = self._moment("BeforeAgent", {"prompt": text})
            self._again = bool(self._reply) and prompt.event.machine
            self._end_turn()
            self._moments.append(prompt)

    def _collect(self, line: int, row: Payload | None) -> None:
        """A rewind drops nothing here: the steps that it takes out of the model's memory did happen."""
        if row is None:
            self.malformed += 1
            return
        if "projectHash" in row:
            self._header = self._header or row
        control = "projectHash" in row or any(name.startswith("$") for name in row)
        for message in records(record(row.get("$set", row)).get("messages")) if control else [row]:
            kind = optional(message, "type")
            if kind in ("user", "gemini"):
                name = optional(message, "id") or f"{self._path}:{line}"
                first, earlier = self._messages.get(name, (line, {}))
                self._messages[name] = first, {**message, **earlier} if control else message
            elif kind not in ("info", "warning", "error"):
                self._skip(kind)

    def _project(self) -> str:
        """No row has the folder. Gemini notes it beside its chats, and the header has its hash."""
        for parent in self._path.absolute().parents[:3]:
            with suppress(OSError, ValueError):
                if (marker := parent / ".project_root").is_file() and _is_folder(root := marker.read_text().strip()):
                    return root
        named = [path for path in dict.fromkeys(self._named_paths()) if _is_folder(path)]
        for path in named:
            for candidate in map(str, (Path(path), *Path(path).parents)):
                if hashlib.sha256(candidate.encode(errors="replace")).hexdigest() == self._header.get("projectHash"):
                    return candidate
        return _NO_FOLDER

    def _named_paths(self) -> Iterator[str]:
        for _, row in self._messages.values():
            yield from _WORKSPACE.findall(_text(row)[:5000])
            for call in records(row.get("toolCalls")):
                yield from (optional(record(call.get("args")), name) for name in ("file_path", "dir_path"))

    def _step(self, call: Payload, index: int) -> list[Moment]:
        fields: dict[str, object] = {"tool_name": call.get("name"), "tool_input": call.get("args")}
        if mcp := _MCP.fullmatch(optional(call, "displayName")[:500]):
            fields["mcp_context"] = {"tool_name": mcp[1], "server_name": mcp[2]}
        parts = records(call.get("result"))
        response = record(record(parts[0].get("functionResponse")).get("response")) if parts else {}
        error, status = optional(response, "error"), call.get("status")
        if _NEVER_OFFERED.match(error):  # the call was invalid, and no hook heard of it
            return []
        before = self._moment("BeforeTool", fields, index)
        if _TURNED_DOWN.match(error):
            return [replace(before, ran=False)]
        if status not in ("success", "error"):
            return [before]
        display, content = call.get("resultDisplay"), error or _AFTERWORD.sub("", tools.text_of(response.get("output")))
        failure = {"message": error} if status == "error" else None
        fields["tool_response"] = {"llmContent": content, "returnDisplay": display, "error": failure}
        self._advance(call)
        creates = record(display).get("isNewFile") is True or content.startswith("Successfully created")
        return [replace(before, creates=creates), self._moment("AfterTool", fields, index)]

    def _moment(self, name: str, fields: Payload, index: int = 0) -> Moment:
        fields = {"agent_id": self._subagent, "model": self._row.get("model"), **fields}
        return self._hook(name, fields, f"{self._id} {name} {index}")


def _is_folder(path: str) -> bool:
    return os.path.isabs(path) and "\0" not in path


def _text(row: Payload) -> str:
    content = row.get("content")
    if isinstance(content, str):
        return content
    return "".join(optional(part, "text") for part in records(content) if not part.get("thought"))


class GeminiTranscripts(TranscriptReader):
    reading = _File

    def companions(self, path: Path) -> list[Path]:
        """Subagents write to a folder named for the session, whose id begins as the file's name ends."""
        start = path.stem.rpartition("-")[2]
        return sorted(file for file in path.parent.glob("*/*.jsonl") if start and file.parent.name.startswith(start))

    def recognise(self, path: Path, row: Payload) -> str:
        if not optional(row, "projectHash"):
            return ""
        nested = row.get("kind") == "subagent" and path.absolute().parent.parent.name == "chats"
        return path.absolute().parent.name if nested else optional(row, "sessionId")

    def read(self, conversation: str, paths: Sequence[Path], env: Mapping[str, str]) -> Transcript:
        whole = super().read(conversation, paths, env)  # a resumed session's file repeats the earlier one
        return replace(whole, moments=sorted({each.key: each for each in whole.moments}.values(), key=lambda m: m.at))
