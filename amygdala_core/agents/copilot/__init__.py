"""GitHub Copilot CLI: what its payloads leave out, its answers and its settings."""

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from amygdala_core.agents.adapter import Change, Obstacle, Setup
from amygdala_core.agents.copilot import events, transcript
from amygdala_core.agents.hook_protocol import HookAdapter, signed
from amygdala_core.agents.hook_settings import Handler, HookSettings
from amygdala_core.agents.payload import Payload, optional
from amygdala_core.agents.plugins.bridge import Bridge
from amygdala_core.agents.settings_files import hooks_disabled, project_root, settings_in
from amygdala_core.model.effect import within
from amygdala_core.model.event import Event, Point
from amygdala_core.model.verdict import Verdict

_WAKER = replace(events.LAYOUT, hook_file="extensions/amygdala/extension.mjs")


class Copilot(HookAdapter):
    transcripts = transcript.CopilotTranscripts(events.LAYOUT, events.event)

    def __init__(self) -> None:
        super().__init__(events.LAYOUT)
        self._conversations: dict[str, str] = {}  # of each subagent, whose own subagents name only their parent

    def event(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        if not (event := events.event(payload, env)):
            return None
        if parent := optional(payload, "parent_agent_id"):  # a subagent has a session id of its own
            self._conversations[event.conversation] = top = self._conversations.get(parent, parent)
            event = replace(event, conversation=top)
        if not event.transcript:
            folder = self.layout.user(env) / self.layout.transcripts / event.conversation
            event = replace(event, transcript=str(folder / "events.jsonl"))
        if event.point is Point.STOP and "last_assistant_message" not in payload:
            return replace(event, text=transcript.last_reply(event.transcript))
        if event.point is Point.PROMPT and transcript.a_hook_wrote(event.transcript, event.text):
            return replace(event, machine=True)
        return event

    def answer(self, payload: Payload, verdict: Verdict) -> str:
        match self.layout.events[payload["hook_event_name"]]:
            case Point.BEFORE:
                return super().answer(payload, verdict)
            case Point.STOP:
                return super().answer(payload, replace(verdict, message=signed(verdict.message)))
            case Point.DIALOG:  # context from here would arrive as a prompt
                return ""
        return json.dumps({"additionalContext": verdict.message}) if verdict.message else ""

    def install(self, setup: Setup) -> Change:
        change = super().install(setup)
        return replace(change, changed=Bridge(_WAKER, setup).install() or change.changed)

    def uninstall(self, setup: Setup) -> Change:
        removed = Bridge(_WAKER, setup).uninstall()  # first, since it may be inside a folder that the hooks made
        change = super().uninstall(setup)
        return replace(change, changed=removed or change.changed)

    def lacks_wake_hook(self, setup: Setup) -> bool:
        return not Bridge(_WAKER, setup).commands()

    def obstacles(self, setup: Setup, cwd: Path) -> list[Obstacle]:
        root = setup.project or project_root(cwd)
        user, local = self.layout.user(setup.env), self.layout.folder(setup.env, root)
        own = self.layout.folder(setup.env, setup.project) / self.layout.hook_file
        found = hooks_disabled([own, user / "settings.json", *sorted(local.glob("copilot/settings*.json"))])
        if setup.project and setup.env.get("COPILOT_ALLOW_ALL") != "true" and not _trusted(user, root):
            cause = f"Copilot CLI does not trust {root}, so the project's hooks do not run."
            found.append(Obstacle(cause, "Start `copilot` there, trust the folder and let it remember that."))
        return found

    def _notes(self, setup: Setup, settings: HookSettings, handlers: Mapping[str, Handler]) -> list[str]:
        obstacles = self.obstacles(setup, setup.project or Path.home())
        restart = "Restart any Copilot CLI that is running. A later release wakes it only with `--experimental`."
        return [restart, *map(str, obstacles)]


def _trusted(user: Path, project: Path) -> bool:
    lists = (settings_in(user / name).get("trustedFolders") for name in ("config.json", "settings.json"))
    folders = (each for found in lists if isinstance(found, list) for each in found if isinstance(each, str))
    return any(within(os.path.realpath(project), folder) for folder in folders)


ADAPTER = Copilot()
