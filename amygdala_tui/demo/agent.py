"""Claude Code's side of a conversation, spoken through the hook commands that `install` writes."""

import json
import os
import re
import subprocess
import threading
import uuid
from dataclasses import dataclass
from typing import Any

from amygdala_core.agents import adapter_for
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.review.hook_setup import hook_setup
from amygdala_tui.demo.stage import Stage


class Over(Exception):
    """The person has left the demo."""


@dataclass(frozen=True)
class Step:
    held: str = ""  # the hold's id; empty if the step ran
    output: str = ""


class ScriptedAgent:
    def __init__(self, stage: Stage, over: threading.Event) -> None:
        self._project = stage.project
        self._over = over
        self._conversation = str(uuid.uuid4())
        setup = hook_setup(stage.home, None, os.environ)
        hooks = json.loads(adapter_for("claude-code").install(setup).path.read_text())["hooks"]
        self._commands = {event: groups[-1]["hooks"][0]["command"] for event, groups in hooks.items()}

    def hears(self, prompt: str) -> None:
        self._send("UserPromptSubmit", prompt=prompt)

    def replies(self, text: str, *, again: bool = False) -> bool:
        """Whether it may end its turn. `again` is for the reply after a send-back."""
        return self._send("Stop", last_assistant_message=text, stop_hook_active=again).get("decision") != "block"

    def starts_afresh(self) -> None:
        self._conversation = str(uuid.uuid4())

    def pretends(self, tool: str, arguments: dict[str, str], result: str) -> Step:
        """The guard sees a call and its result. There is no such tool, so nothing leaves the machine."""
        call = _call(tool, arguments)
        if held := self._asks(call):
            return Step(held=held)
        self._send("PostToolUse", **call, tool_response=[{"type": "text", "text": result}])
        return Step(output=result)

    def runs(self, command: str) -> Step:
        """Really runs it in the scratch project, unless the guard stops it. Waits while a reviewer decides."""
        call = _call("Bash", {"command": command})
        if held := self._asks(call):
            return Step(held=held)
        done = subprocess.run(
            command, shell=True, cwd=self._project, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        if done.returncode:
            self._send("PostToolUseFailure", **call, error=f"Exit code {done.returncode}\n{done.stdout}{done.stderr}")
        else:
            self._send("PostToolUse", **call, tool_response={"stdout": done.stdout, "stderr": done.stderr})
        return Step(output=done.stdout)

    def _asks(self, call: dict[str, object]) -> str:
        """The id of the hold that stops the call, if one does."""
        answer = self._send("PreToolUse", **call).get("hookSpecificOutput", {})
        if answer.get("permissionDecision") != "deny":
            return ""
        reason = answer["permissionDecisionReason"]
        if hold := re.search(r"hold-\d+", reason):
            return hold[0]
        raise AmygdalaError("storage", reason)

    def _send(self, event: str, **fields: object) -> dict[str, Any]:
        if self._over.is_set():
            raise Over
        payload = {"session_id": self._conversation, "cwd": str(self._project), "hook_event_name": event, **fields}
        done = subprocess.run(
            self._commands[event],
            shell=True,
            cwd=self._project,
            input=json.dumps(payload),
            capture_output=True,
            text=True,
        )
        if self._over.is_set():
            raise Over
        if done.returncode:
            raise AmygdalaError("storage", f"the hook failed: {done.stderr.strip()}")
        answer: dict[str, Any] = json.loads(done.stdout or "{}")
        return answer


def _call(tool: str, arguments: dict[str, str]) -> dict[str, object]:
    return {"tool_name": tool, "tool_input": arguments, "tool_use_id": f"toolu_{uuid.uuid4().hex}"}
