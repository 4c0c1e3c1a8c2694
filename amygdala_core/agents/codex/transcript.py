"""Turns Codex's transcripts back into the payloads that its hooks would have received."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from amygdala_core.agents.codex import events, scripts
from amygdala_core.agents.codex.exit_codes import outcome_of
from amygdala_core.agents.payload import Payload, decoded, optional, record, records, required
from amygdala_core.agents.transcripts import FileReading, TranscriptReader, rows, time_of
from amygdala_core.learning.replay.records import Moment, Transcript
from amygdala_core.model.event import Outcome

# Rows that are known to hold no words and no steps.
_BOOKKEEPING = re.compile(
    r"world_state|compacted|compaction|token_\w+|reasoning|ghost_snapshot|web_search_call|tool_search_(?:call|output)"
    r"|additional_tools"
)
_SHELLS = ("exec_command", "shell", "shell_command")
_TURNED_DOWN = re.compile(r"[\w ]+ blocked by PreToolUse hook|[^\n]*rejected by user|patch rejected")
_HEADER = re.compile(r"(?:(?:Chunk ID|Wall time|Exit code|Process|Original token|Total output)[^\n]*\n)+Output:\n?")
_EXITED = re.compile(r"(?:Process exited with code|Exit code:) (-?\d{1,10})")
_RUNNING = re.compile(r"Process running with session ID (\d+)")
_CELL = re.compile(r"Script running with cell ID (\w+)")


class _File(FileReading):
    def _start(self) -> None:
        self._running: dict[str, str] = {}  # the call that started each shell session
        self._polls: dict[str, str] = {}  # the call that each `write_stdin` asks about
        self._scripts: dict[str, list[scripts.ScriptedCall]] = {}  # the calls of each script that have no item yet
        self._background: dict[str, scripts.ScriptedCall] = {}  # those that outlived their script
        self._subagent: str | None = None
        self._model, self._id = "", ""

    def _take(self, row: Payload) -> None:
        self._at = time_of(row.get("timestamp")) or self._at
        body, kind = record(row.get("payload")), optional(row, "type")
        self._id = optional(body, "id") if kind == "response_item" else ""
        if self._is_repeat(self._id):  # a fork opens with a copy of its parent's rows
            return
        match optional(body, "type") if kind == "response_item" else kind:
            case "session_meta" | "turn_context":
                self._cwd, self._model = required(body, "cwd"), optional(body, "model") or self._model
                if self._subagent is None:
                    thread = optional(body, "id")
                    spawned = "subagent" in record(body.get("source")) or thread != self._conversation
                    self._subagent = thread if spawned else ""
            case "message":
                self._message(body)
            case "function_call" | "custom_tool_call":
                self._call(body)
            case "function_call_output" | "custom_tool_call_output":
                self._output(required(body, "call_id"), events.text_of(body.get("output")))
            case "event_msg" if body.get("type") == "turn_aborted":
                self._reply = None  # no hook hears the end of a turn that the user cut short
            case "event_msg" if body.get("type") == "task_complete":
                self._end_turn()
            case "event_msg":
                self._item(record(body.get("item")) if body.get("type") == "item_completed" else {})
            case other if not _BOOKKEEPING.fullmatch(other):
                self._skip(other)

    def _message(self, body: Payload) -> None:
        texts = [optional(block, "text") for block in records(body.get("content"))]
        text = "\n".join(each for each in texts if each and not each.startswith(("<image", "</image>")))
        if self._subagent or not text:
            return
        if body.get("role") == "assistant":
            self._reply = self._moment("Stop", {"last_assistant_message": text, "stop_hook_active": self._again})
        elif body.get("role") == "user":
            parts = records(record(body.get("internal_chat_message_metadata_passthrough")).get("content_item_metadata"))
            typed = not parts or any(record(part.get("provenance")).get("type") == "user" for part in parts)
            prompt, sent_back = self._moment("UserPromptSubmit", {"prompt": text}), text.startswith("<hook_prompt")
            if sent_back:
                self._end_turn()
                self._again = True
            elif typed and not prompt.event.machine:
                self._end_turn()
                self._again = False
                self._moments.append(prompt)

    def _call(self, body: Payload) -> None:
        key, name, space = required(body, "call_id"), required(body, "name"), optional(body, "namespace")
        arguments = decoded(optional(body, "arguments")) if "arguments" in body else {"input": body.get("input")}
        self._reply = None
        if space.startswith("mcp__"):
            self._begin_tool(key, f"{space.removesuffix('__')}__{name}", arguments)
        elif name == "write_stdin":
            self._polls[key] = self._running.get(str(arguments.get("session_id")), "")
        elif name == "wait" and "cell_id" in arguments:
            self._polls[key] = self._running.get(f"cell {arguments['cell_id']}", "")
        elif name == "exec":  # hooks hear of a script's calls, never of the script
            self._scripts[key] = scripts.calls_in(optional(arguments, "input"))
        else:
            self._begin_tool(key, name, arguments)

    def _begin_tool(self, key: str, name: str, arguments: Payload) -> None:
        cwd = self._cwd
        if name in _SHELLS:
            cwd = os.path.normpath(os.path.join(cwd, optional(arguments, "workdir")))
            name, arguments = "Bash", {"command": _command(arguments.get("cmd", arguments.get("command")))}
        elif name == "apply_patch":
            arguments = {"command": arguments.get("input")}
        self._begin(key, name, arguments, cwd)

    def _begin(self, key: str, name: str, arguments: Payload, cwd: str) -> None:
        call = {"tool_name": name, "tool_input": arguments, "tool_use_id": key, "cwd": cwd}
        self._open_call(key, call, self._moment("PreToolUse", call))

    def _item(self, item: Payload) -> None:
        """A call made in code mode has no row but this one, which is written when it ends."""
        key, kind = optional(item, "id"), item.get("type")
        if key.startswith("exec-") and key not in self._seen and (call := _scripted_call(item)):
            self._seen.add(key)
            if begun := next((each for each, known in self._background.items() if known.made(*call)), ""):
                del self._background[key := begun]
            else:
                self._tick_off(*call)
                self._begin(key, *call, unquote(optional(item, "cwd").removeprefix("file://")) or self._cwd)
        if kind == "CommandExecution":
            if item.get("status") != "declined":
                self._finish(key, optional(item, "aggregated_output"), outcome_of(item.get("exit_code")))
            elif key in self._calls:
                self._turn_down(key)
        elif kind in ("FileChange", "McpToolCall") and item.get("status") in ("completed", "failed"):
            shown = item.get("result") or optional(item, "stdout") + optional(item, "stderr")
            self._finish(key, shown, Outcome.WORKED if item["status"] == "completed" else Outcome.FAILED)

    def _tick_off(self, name: str, arguments: Payload) -> None:
        for calls in self._scripts.values():
            if made := next((call for call in calls if call.made(name, arguments)), None):
                calls.remove(made)
                return

    def _script_output(self, script: str, text: str) -> None:
        if cell := _CELL.match(text):
            self._running[f"cell {cell[1]}"] = script
            return
        for number, (call, fate) in enumerate(scripts.fates(self._scripts.pop(script), text)):
            key, self._id = f"{script}-{number}", self._id and f"{self._id}+"
            self._begin_tool(key, call.name, call.arguments)
            if fate == "running":
                self._background[key] = call
            elif fate == "failed":
                self._finish(key, text, Outcome.FAILED)
            else:
                self._turn_down(key)

    def _output(self, key: str, text: str) -> None:
        key = self._polls.pop(key, key)
        if key in self._scripts:
            self._script_output(key, text)
        if key not in self._calls:
            return
        _, call = self._calls[key]
        header = found[0] if (found := _HEADER.match(text)) else ""
        if _TURNED_DOWN.match(text):
            self._turn_down(key)
        elif running := _RUNNING.search(header):
            self._running[running[1]] = key
        elif exited := _EXITED.search(header):
            self._finish(key, text.removeprefix(header), outcome_of(int(exited[1])))
        elif text.startswith("apply_patch verification failed"):
            self._finish(key, text, Outcome.FAILED)
        elif call["tool_name"] in ("Bash", "apply_patch"):
            wrapped = decoded(text)  # as older versions wrote it
            code = record(wrapped.get("metadata")).get("exit_code")
            self._finish(key, optional(wrapped, "output") or text, outcome_of(code))
        else:
            unsure = call["tool_name"].startswith("mcp__")  # only its item tells an error from a result
            self._finish(key, text.removeprefix(header), Outcome.UNKNOWN if unsure else Outcome.WORKED)

    def _finish(self, key: str, response: object, outcome: Outcome) -> None:
        if key in self._calls:
            after = self._moment("PostToolUse", {**self._calls.pop(key)[1], "tool_response": response})
            self._moments.append(replace(after, event=replace(after.event, outcome=outcome)))

    def _moment(self, name: str, fields: Payload) -> Moment:
        fields = {"agent_id": self._subagent, "model": self._model, **fields}
        return self._hook(name, fields, self._id and f"{self._id} {name}")


def _scripted_call(item: Payload) -> tuple[str, Payload] | None:
    match item.get("type"):
        case "CommandExecution":
            return "Bash", {"command": _command(item.get("command"))}
        case "FileChange":
            sections = (_section(path, record(change)) for path, change in record(item.get("changes")).items())
            return "apply_patch", {"command": "".join(sections) + "*** End Patch"}
        case "McpToolCall":
            return f"mcp__{required(item, 'server')}__{required(item, 'tool')}", record(item.get("arguments"))
    return None


def _section(path: str, change: Payload) -> str:
    if change.get("type") == "delete":
        return f"*** Delete File: {path}\n"
    if change.get("type") == "add":
        return f"*** Add File: {path}\n" + "".join(f"+{line}\n" for line in optional(change, "content").splitlines())
    move = f"*** Move to: {change['move_path']}\n" if change.get("move_path") else ""
    return f"*** Update File: {path}\n{move}{optional(change, 'unified_diff').rstrip()}\n"


def _command(given: object) -> object:
    if not isinstance(given, list):
        return given
    argv = [str(word) for word in given]
    return argv[2] if len(argv) == 3 and argv[0].endswith("sh") and argv[1] in ("-c", "-lc") else shlex.join(argv)


class CodexTranscripts(TranscriptReader):
    reading = _File

    def companions(self, path: Path) -> list[Path]:
        """A subagent has a file of its own, which names its parent's session."""
        own = self._conversation(path)
        return [each for each in sorted(path.parent.glob("rollout-*.jsonl")) if own and self._conversation(each) == own]

    def recognise(self, path: Path, row: Payload) -> str:
        meta = record(row.get("payload")) if row.get("type") == "session_meta" else {}
        return optional(meta, "session_id") or optional(meta, "id")

    def read(self, conversation: str, paths: Sequence[Path], env: Mapping[str, str]) -> Transcript:
        return super().read(conversation, sorted(paths, key=lambda path: path.name), env)

    def _conversation(self, path: Path) -> str:
        with suppress(OSError):
            for _, row in rows(path) if path.is_file() else ():
                return self.recognise(path, row or {})
        return ""
