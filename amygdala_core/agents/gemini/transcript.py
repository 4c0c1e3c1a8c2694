"""Turns Gemini's transcripts back into the payloads that its hooks would have received."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from amygdala_core.agents.gemini import settings, tools
from amygdala_core.agents.payload import Payload, malformed, optional, parse, record, records
from amygdala_core.agents.transcripts import rows, time_of
from amygdala_core.learning.replay.records import Moment, Transcript
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Event

Translate = Callable[[Payload, Mapping[str, str]], Event | None]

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


class GeminiTranscripts:
    def __init__(self, translate: Translate) -> None:
        self._translate = translate

    def folder(self, env: Mapping[str, str]) -> Path:
        return settings.folder(env) / "tmp"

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
        files = [_File(path, conversation, lambda payload: self._translate(payload, env)) for path in paths]
        moments = {moment.key: moment for file in files for moment in file.read()}
        skipped = sum((file.skipped for file in files), Counter[str]())
        return Transcript(sorted(moments.values(), key=lambda m: m.at), skipped, sum(file.malformed for file in files))


class _File:
    def __init__(self, path: Path, conversation: str, translate: Callable[[Payload], Event | None]) -> None:
        self.skipped, self.malformed = Counter[str](), 0
        self._path, self._conversation, self._translate = path, conversation, translate
        self._header: Payload = {}
        self._messages: dict[str, tuple[int, Payload]] = {}  # the last version of each, with its first line
        self._row: Payload = {}
        self._at, self._line, self._id, self._cwd, self._subagent = 0.0, 0, "", "", ""

    def read(self) -> list[Moment]:
        for line, row in rows(self._path):
            self._collect(line, row)
        self._cwd = self._project()
        self._subagent = optional(self._header, "sessionId") if self._header.get("kind") == "subagent" else ""
        self._at = time_of(self._header.get("startTime")) or 0.0
        moments: list[Moment] = []
        reply: list[Moment] = []
        again = False
        for name, (line, message) in self._messages.items():
            self._id, self._line, self._row = name, line, message
            self._advance(self._row)
            calls, text = records(self._row.get("toolCalls")), _text(self._row)
            for index, call in enumerate(calls):
                reply = []
                try:
                    moments += self._step(call, index)
                except AmygdalaError:
                    self.malformed += 1
            if calls or self._subagent or not text.strip():
                continue
            if self._row["type"] == "gemini":
                reply = [self._moment("AfterAgent", {"prompt_response": text, "stop_hook_active": again})]
            elif not text.lstrip().startswith("<session_context>"):
                prompt = self._moment("BeforeAgent", {"prompt": text})
                moments += *reply, prompt
                reply, again = [], bool(reply) and prompt.event.machine
        return moments + reply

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
                self.skipped[kind[:40] or "untyped"] += 1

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

    def _advance(self, row: Payload) -> None:
        self._at = max(self._at, time_of(row.get("timestamp")) or 0.0)  # within a file, the order of rows decides

    def _moment(self, name: str, fields: Payload, index: int = 0) -> Moment:
        common = {"session_id": self._conversation, "transcript_path": str(self._path), "cwd": self._cwd}
        event = self._translate({"hook_event_name": name, **common, **fields})
        if event is None:
            raise malformed("is no entry point")
        event = replace(event, subagent=self._subagent, model=optional(self._row, "model"))
        return Moment(self._at or self._path.stat().st_mtime, event, f"{self._id} {name} {index}", self._line)


def _is_folder(path: str) -> bool:
    return os.path.isabs(path) and "\0" not in path


def _text(row: Payload) -> str:
    content = row.get("content")
    if isinstance(content, str):
        return content
    return "".join(optional(part, "text") for part in records(content) if not part.get("thought"))
