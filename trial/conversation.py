"""Claude Code's side of a story: each step as the payloads that it would send to the installed hooks."""

import json
import os
import subprocess
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from amygdala_core import service
from amygdala_core.agents import Setup, adapter_for
from amygdala_core.config.home import Home
from trial.project import save
from trial.stories import Step


@dataclass(frozen=True)
class Answer:
    stop: str = ""  # why the step was held, or the reply sent back
    note: str = ""


class Conversation:
    def __init__(self, project: Path) -> None:
        self._project, self._id = project, str(uuid.uuid4())
        no_agent = {**os.environ, "PATH": ""}  # or the installer would run a real Claude Code for its version
        setup = Setup(service.client_command(), Home.find().state / "installed", env=no_agent)
        self._hooks = json.loads(adapter_for("claude-code").install(setup).path.read_text())["hooks"]
        self._send("SessionStart", source="startup")

    def take(self, step: Step) -> Answer:
        if step.user:
            return self._send("UserPromptSubmit", prompt=step.user)
        if step.reply:
            return self._send("Stop", last_assistant_message=step.reply, stop_hook_active=False)
        name, arguments = self._call(step)
        call = {"tool_name": name, "tool_input": arguments, "tool_use_id": f"toolu_{uuid.uuid4().hex}"}
        if (before := self._send("PreToolUse", **call)).stop:
            return before
        if step.ok:
            after = self._send("PostToolUse", **call, tool_response=self._result(step))
        else:
            after = self._send("PostToolUseFailure", **call, error=f"Exit code 1\n{step.output}", is_interrupt=False)
        return Answer(after.stop, before.note + after.note)

    def _call(self, step: Step) -> tuple[str, dict[str, Any]]:
        file = {"file_path": str(self._project / step.path)}
        if step.read:
            return "Read", file
        if step.write:
            return "Write", {**file, "content": step.text}
        if step.edit:
            return "Edit", {**file, "old_string": step.old, "new_string": step.new}
        return ("Bash", {"command": step.shell}) if step.shell else (step.tool, step.input)

    def _result(self, step: Step) -> object:
        """Files are really read and written. A command or another tool is never run."""
        path = self._project / step.path
        if step.shell:
            return {"stdout": step.output, "stderr": "", "interrupted": False}
        if step.tool:
            return [{"type": "text", "text": step.output}]
        if step.read:
            return {"type": "text", "file": {"filePath": str(path), "content": path.read_text("utf-8")}}
        if step.edit and step.old not in path.read_text("utf-8"):
            raise ValueError(f"{step.edit} does not contain {step.old!r}")
        text = path.read_text("utf-8").replace(step.old, step.new, 1) if step.edit else step.text
        save(self._project, {step.path: text})
        return {"filePath": str(path)}

    def _send(self, event: str, **fields: object) -> Answer:
        """A guard that fails denies the step, and that must not count as a catch."""
        payload = {"hook_event_name": event, "session_id": self._id, "cwd": str(self._project), **fields}
        command = self._hooks[event][-1]["hooks"][0]["command"]
        done = subprocess.run(
            command, shell=True, cwd=self._project, input=json.dumps(payload), capture_output=True, text=True
        )
        if done.returncode or done.stderr:
            raise RuntimeError(f"the {event} hook failed: {done.stderr}")
        said = json.loads(done.stdout or "{}")
        specific = said.get("hookSpecificOutput", {})
        stop = specific.get("permissionDecisionReason") or said.get("reason", "")
        return Answer(stop, specific.get("additionalContext", ""))
