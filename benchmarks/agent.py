"""Plays Claude Code against a throw-away home, through the installed hook. No command that it sends is executed."""

import json
import os
import subprocess
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

from amygdala_core import service
from amygdala_core.agents import Setup, adapter_for
from amygdala_core.config.home import Home


class Machine:
    """A user's home folder, with the hook installed and a resident process of its own."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "AMYGDALA_HOME": str(folder / ".amygdala")}
        self.home = Home.at(self.env["AMYGDALA_HOME"])
        setup = Setup(service.client_command(), self.home.state / "installed", env=self.env)
        hooks = json.loads(adapter_for("claude-code").install(setup).path.read_text())["hooks"]
        self._commands = {event: groups[-1]["hooks"][0]["command"] for event, groups in hooks.items()}

    def hook(self, payload: dict[str, Any]) -> str:
        command, text = self._commands[payload["hook_event_name"]], json.dumps(payload)
        done = subprocess.run(command, shell=True, input=text, env=self.env, capture_output=True, text=True, check=True)
        if done.stderr:
            raise RuntimeError(done.stderr)
        return done.stdout

    def git(self, project: Path, *arguments: str, stdin: str = "") -> str:
        command = ["git", "-c", "user.name=Dev", "-c", "user.email=dev@example.com", "-c", "gc.auto=0", *arguments]
        done = subprocess.run(command, cwd=project, env=self.env, input=stdin, capture_output=True, text=True)
        done.check_returncode()
        return done.stdout

    def peak_megabytes(self) -> float:
        """Of the resident process. Where the system keeps no peak, its present size."""
        pid = service.status(self.home).pid
        if (status := Path(f"/proc/{pid}/status")).exists():
            return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) * 1024 / 1e6

    def close(self) -> None:
        service.stop(self.home)


class Agent:
    """One conversation. `seconds` is how long its last hook took."""

    def __init__(self, hook: Callable[[dict[str, Any]], str], project: Path, key: str = "") -> None:
        self.hook, self.project, self.key = hook, project, key or str(uuid.uuid4())
        self.seconds = 0.0
        self._call: dict[str, Any] = {}

    def start(self) -> None:
        self._send("SessionStart", source="resume")

    def prompt(self, text: str) -> None:
        self._send("UserPromptSubmit", prompt=text)

    def before(self, tool: str, **arguments: str) -> bool:
        """Whether the step is held."""
        self._call = {"tool_name": tool, "tool_input": arguments, "tool_use_id": f"toolu_{uuid.uuid4().hex[:24]}"}
        return '"deny"' in self._send("PreToolUse", **self._call)

    def after(self, output: str = "") -> None:
        path = self._call["tool_input"].get("file_path")
        response = {
            "Bash": {"stdout": output, "stderr": "", "interrupted": False},
            "Read": {"type": "text", "file": {"filePath": path, "content": output}},
        }.get(self._call["tool_name"], {"filePath": path})
        self._send("PostToolUse", **self._call, tool_response=response)

    def reply(self, text: str) -> None:
        self._send("Stop", last_assistant_message=text, stop_hook_active=False, background_tasks=[])

    def _send(self, event: str, **fields: object) -> str:
        payload = {"session_id": self.key, "transcript_path": "", "cwd": str(self.project), "hook_event_name": event}
        start = time.perf_counter()
        answer = self.hook(payload | {"permission_mode": "default"} | fields)
        self.seconds = time.perf_counter() - start
        return answer
