"""Qwen Code: its answers and its settings."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from amygdala_core.agents.adapter import Obstacle, Setup
from amygdala_core.agents.hook_protocol import HookAdapter
from amygdala_core.agents.hook_settings import Handler, HookSettings
from amygdala_core.agents.memory import Memory
from amygdala_core.agents.payload import Payload, optional, record
from amygdala_core.agents.qwen import events, inbox
from amygdala_core.agents.qwen.transcript import QwenTranscripts
from amygdala_core.agents.settings_files import hooks_disabled, settings_in
from amygdala_core.model.event import Event, Point
from amygdala_core.model.verdict import Verdict

_SYSTEM = Path("/Library/Application Support/QwenCode" if sys.platform == "darwin" else "/etc/qwen-code")


class Qwen(HookAdapter):
    not_events = ("enabled", "disabled", "notifications")
    transcripts = QwenTranscripts(events.LAYOUT, events.event)

    def __init__(self) -> None:
        super().__init__(events.LAYOUT)
        self._memory = Memory()

    def event(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        return events.event(payload, env)

    def answer(self, payload: Payload, verdict: Verdict) -> str:
        session, call = payload["session_id"], optional(payload, "tool_use_id")
        match self.layout.events[payload["hook_event_name"]]:
            case Point.DIALOG:
                return ""
            case Point.BEFORE if not verdict.stops:  # context from here never reaches the model
                if verdict.message:
                    self._memory.defer(session, verdict.message, call)
                return ""
            case Point.AFTER | Point.PROMPT:
                notes = [*self._memory.due(session, call or None), verdict.message]
                verdict = replace(verdict, message="\n".join(dict.fromkeys(filter(None, notes))))
        return super().answer(payload, verdict)

    def can_wake(self, stop: Event) -> bool:
        return inbox.is_open(stop)

    def wake(self, stop: Event, words: str) -> str:
        inbox.send(stop, words)
        return ""

    def obstacles(self, setup: Setup, cwd: Path) -> list[Obstacle]:
        system = Path(setup.env.get("QWEN_CODE_SYSTEM_SETTINGS_PATH") or _SYSTEM / "settings.json")
        paths = [*(self.layout.folder(setup.env, project) / self.layout.hook_file for project in (None, cwd)), system]
        found = hooks_disabled(paths)
        for name, flag in ("QWEN_CODE_SIMPLE", "--bare"), ("QWEN_CODE_SAFE_MODE", "--safe-mode"):
            if setup.env.get(name, "").strip().lower() in ("1", "true", "yes", "on"):
                found.append(Obstacle(f"{name} is set, which like `{flag}` skips hooks.", "Unset it."))
        for path in dict.fromkeys(paths):
            if record(settings_in(path).get("general")).get("vimMode") is True:
                cause = f'With "general.vimMode" in {path}, no prompt is marked as yours, so none asks or forbids.'
                found.append(Obstacle(cause, "Turn it off with `/vim` in Qwen Code."))
        return found

    def _notes(self, setup: Setup, settings: HookSettings, handlers: Mapping[str, Handler]) -> list[str]:
        notes = ["Restart any Qwen Code that is running. `qwen --bare` and `qwen --safe-mode` run no hooks."]
        if setup.project:
            notes.append("Start it in the project's root, and trust that folder if it asks.")
        return [*notes, *map(str, self.obstacles(setup, setup.project or Path.home()))]


ADAPTER = Qwen()
