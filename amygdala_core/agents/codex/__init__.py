"""Codex: its answers and its settings."""

import shlex
import shutil
from collections.abc import Mapping
from pathlib import Path

from amygdala_core.agents.adapter import Change, Obstacle, Setup
from amygdala_core.agents.claude_protocol import answer_to, denied
from amygdala_core.agents.codex import events, exit_codes, trust
from amygdala_core.agents.codex.transcript import CodexTranscripts
from amygdala_core.agents.hook_settings import Handler, HookSettings
from amygdala_core.agents.payload import Payload
from amygdala_core.model.event import Event, Point
from amygdala_core.model.verdict import Verdict

_MAX_MESSAGE = 8_000  # Codex cuts a hook's text at 2,500 tokens


class Codex:
    name = events.AGENT
    title = "Codex"

    @property
    def transcripts(self) -> CodexTranscripts:
        return CodexTranscripts()

    def event(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        return events.event(payload, env, exit_codes.recorded_outcome)

    def answer(self, payload: Payload, verdict: Verdict) -> str:
        return answer_to(payload, verdict, _MAX_MESSAGE)

    def denial(self, reason: str) -> str:
        return denied(reason)

    def install(self, setup: Setup) -> Change:
        path, command = trust.hooks_path(setup), shlex.join((*setup.client, self.name))
        handlers = {name: _handler(command, point) for name, point in events.POINTS.items()}
        changed = HookSettings(path, setup.receipts).install(handlers)
        notes = [f"{each.cause} {each.cure}" for each in self.obstacles(setup, setup.project or Path.home())]
        notes.append("Restart any Codex that is running.")
        if setup.project:
            notes.append("The hooks name paths on this machine, so keep them out of your commits.")
        return Change(path, changed, tuple(notes))

    def uninstall(self, setup: Setup) -> Change:
        path = trust.hooks_path(setup)
        return Change(path, HookSettings(path, setup.receipts).uninstall())

    def present(self, setup: Setup) -> bool:
        return bool(shutil.which("codex", path=setup.env.get("PATH", ""))) or trust.user_folder(setup.env).is_dir()

    def commands(self, setup: Setup) -> list[str]:
        return HookSettings(trust.hooks_path(setup), setup.receipts).commands("PreToolUse")

    def shell_payload(self, command: str, cwd: str) -> Payload:
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "call_canary"}
        return {"hook_event_name": "PreToolUse", "session_id": "canary", "cwd": cwd, **call}

    def obstacles(self, setup: Setup, cwd: Path) -> list[Obstacle]:
        return list(trust.obstacles(setup, cwd))


def _handler(command: str, point: Point) -> Handler:
    if point is not Point.BEFORE:
        # Python exits 2 when its script is gone, and Codex would drop the prompt, or never end the turn, for that.
        return {"type": "command", "command": f"{command} || exit 1", "timeout": 120}
    return {"type": "command", "command": f"{command} before", "timeout": 86_400, "onFailure": "block"}
