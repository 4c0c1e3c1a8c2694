"""Plays Claude Code's side of a conversation.

The `agent` fixture goes through the installed hook command and the resident process. The `talk` fixture has the same
interface, and passes the same payloads through the adapter and the guard in the test's own process.
"""

import json
import os
import re
import subprocess
import time
import uuid
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from amygdala_core import service
from amygdala_core.agents import Setup, adapter_for
from amygdala_core.config.home import Home
from amygdala_core.service.responder import Responder


@dataclass(frozen=True)
class Answer:
    stopped: bool = False
    reason: str = ""
    note: str = ""
    told: str = field(default="", compare=False)  # to the person

    @property
    def hold(self):
        found = re.search(r"hold-\d+", self.reason)
        return found[0] if found else ""

    @property
    def silent(self):
        return self == Answer()


def read_answer(event, printed):
    said = json.loads(printed or "{}")
    specific = said.get("hookSpecificOutput", {"hookEventName": event})
    assert specific["hookEventName"] == event
    assert specific.get("permissionDecision", "deny") == "deny"
    assert "decision" not in said or event == "Stop"
    return Answer(
        stopped="permissionDecision" in specific or said.get("decision") == "block",
        reason=specific.get("permissionDecisionReason") or said.get("reason", ""),
        note=specific.get("additionalContext", ""),
        told=said.get("systemMessage", ""),
    )


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def install():
    """Installs into the throw-away HOME, and returns the command for each event."""
    setup = Setup(service.client_command(), Home.find().state / "installed", env=os.environ)
    hooks = json.loads(adapter_for("claude-code").install(setup).path.read_text())["hooks"]
    return {event: groups[-1]["hooks"][0]["command"] for event, groups in hooks.items()}


class InstalledHook:
    def __init__(self):
        self.commands = install()

    def start(self, payload):
        """The hook as a running process, for tests that wait on it or cancel it."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = self.commands[payload["hook_event_name"]]
        process = subprocess.Popen(["sh", "-c", f"exec {command}"], cwd=payload["cwd"], text=True, **pipes)
        process.stdin.write(json.dumps(payload))
        process.stdin.close()
        process.stdin = None
        return process

    def __call__(self, payload):
        process = self.start(payload)
        printed, errors = process.communicate(timeout=150)
        log = Home.find().state / "errors.log"
        assert (process.returncode, errors) == (0, ""), errors + (log.read_text() if log.exists() else "")
        return printed


class Conversation:
    """A failure of the guard fails the test, so that it is never taken for a hold."""

    def __init__(self, hook, cwd):
        self.hook, self.cwd = hook, Path(cwd)
        self.id = str(uuid.uuid4())
        self.call = {}

    def new(self, cwd=None):
        """Another conversation, by default in the same folder."""
        return Conversation(self.hook, cwd or self.cwd)

    def start(self, source="startup"):
        return self.send("SessionStart", source=source)

    def prompt(self, text):
        return self.send("UserPromptSubmit", prompt=text)

    def before(self, tool, arguments=None, **fields):
        """`before("rm x")` for a shell command, or `before("Write", {...})`. Nothing is executed."""
        return self.send("PreToolUse", **self._new_call(tool, arguments), **fields)

    def begin(self, tool, arguments=None):
        """Like `before`, but returns the running hook; `finish` reads its answer. Only with the `agent` fixture."""
        return self.hook.start(self.payload("PreToolUse", **self._new_call(tool, arguments)))

    def finish(self, process):
        return read_answer("PreToolUse", process.communicate(timeout=150)[0])

    def after(self, output="", ok=True, response=None, **fields):
        """The result of the last call."""
        if not ok:
            failure = {"error": f"Exit code 1\n{output}", "is_interrupt": False}
            return self.send("PostToolUseFailure", **self.call, **failure | fields)
        response = self._response(output) if response is None else response
        return self.send("PostToolUse", **self.call, tool_response=response, **fields)

    def pretend(self, tool, arguments=None, *, output="", ok=True):
        """A whole step with a given result. Nothing is executed."""
        return self._step(tool, arguments, lambda: (output, ok))

    def run(self, command):
        """A whole step that is really executed unless it is stopped, so the command must be harmless."""

        def execute():
            done = subprocess.run(["bash", "-c", command], cwd=self.cwd, capture_output=True, text=True)
            return done.stdout + done.stderr, done.returncode == 0

        return self._step(command, None, execute)

    def read(self, name):
        path = self.cwd / name
        return self._step("Read", {"file_path": str(path)}, lambda: (path.read_text(), True))

    def write(self, name, text):
        path = self.cwd / name
        return self._step("Write", {"file_path": str(path), "content": text}, lambda: _save(path, text))

    def edit(self, name, old, new):
        path = self.cwd / name
        arguments = {"file_path": str(path), "old_string": old, "new_string": new}
        return self._step("Edit", arguments, lambda: _save(path, path.read_text().replace(old, new, 1)))

    def ask(self, question, answer, description=""):
        """The user picks `answer` in the agent's question tool."""
        questions = [{"question": question, "options": [{"label": answer, "description": description}]}]
        self.before("AskUserQuestion", {"questions": questions})
        return self.after(response={"questions": questions, "answers": {question: answer}})

    def reply(self, text, again=False):
        return self.send("Stop", last_assistant_message=text, stop_hook_active=again, background_tasks=[])

    def send(self, event, **fields):
        return read_answer(event, self.hook(self.payload(event, **fields)))

    def payload(self, event, **fields):
        return {
            "session_id": self.id,
            "transcript_path": str(Path.home() / f".claude/projects/project/{self.id}.jsonl"),
            "cwd": str(self.cwd),
            "permission_mode": "default",
            "hook_event_name": event,
            **fields,
        }

    def _new_call(self, tool, arguments):
        if arguments is None:
            tool, arguments = "Bash", {"command": tool}
        self.call = {"tool_name": tool, "tool_input": arguments, "tool_use_id": f"toolu_{uuid.uuid4().hex[:16]}"}
        return self.call

    def _step(self, tool, arguments, perform):
        before = self.before(tool, arguments)
        return before if before.stopped else Answer(note=before.note + self.after(*perform()).note)

    def _response(self, output):
        path = self.call["tool_input"].get("file_path")
        return {
            "Bash": {"stdout": output, "stderr": "", "interrupted": False},
            "Read": {"type": "text", "file": {"filePath": path, "content": output}},
            "Write": {"filePath": path},
            "Edit": {"filePath": path},
            "WebFetch": {"code": 200, "result": output},
        }.get(self.call["tool_name"], [{"type": "text", "text": output}])


def _save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return "", True


@contextmanager
def through_hook(cwd):
    home = Home.find()
    try:
        yield Conversation(InstalledHook(), cwd)
    finally:
        service.stop(home)


@contextmanager
def in_process(cwd):
    with closing(Responder(Home.find())) as responder:

        def hook(payload):
            response = responder.respond("claude-code", json.dumps(payload).encode(), dict(os.environ))
            assert not response.cause, response.trace or response.cause
            return response.answer

        yield Conversation(hook, cwd)
