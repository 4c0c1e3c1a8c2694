"""pi: the events that our extension sends, and the answers that it understands."""

import json
import shlex
from collections.abc import Mapping
from pathlib import Path

from amygdala_core.agents.adapter import Adapter, Change, Obstacle, Setup
from amygdala_core.agents.payload import Payload
from amygdala_core.agents.pi import events, extension, settings
from amygdala_core.agents.pi.transcript import PiTranscripts
from amygdala_core.model.event import Event
from amygdala_core.model.verdict import Verdict


class Pi(Adapter):
    transcripts = PiTranscripts(events.LAYOUT, events.event)

    def event(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        return events.event(payload, env)

    def answer(self, payload: Payload, verdict: Verdict) -> str:
        if verdict.question:
            return json.dumps({"decision": "ask", "reason": verdict.question})
        if verdict.stops and payload["type"] == "tool_call":
            return self.denial(verdict.message)
        if verdict.stops and payload["type"] == "agent_before_settle":
            return json.dumps({"decision": "block", "reason": verdict.message})
        said = {key: text for key, text in (("note", verdict.message), ("warning", verdict.warning)) if text}
        return json.dumps(said) if said else ""

    def install(self, setup: Setup) -> Change:
        changed = extension.install(setup, (*setup.client, self.name))
        notes = ["Restart any pi that is running, or type /reload in it."]
        if setup.project:
            notes.append(f"pi loads it only when started in {setup.project}, after /trust or with --approve.")
            notes.append("The extension names paths on this machine, so keep it out of your commits.")
        found = settings.exclusions(setup) + settings.originals(setup, setup.project)
        notes += (f"{obstacle.cause}. {obstacle.cure}" for obstacle in found)
        return Change(settings.extension_path(setup), changed, tuple(notes))

    def uninstall(self, setup: Setup) -> Change:
        return Change(settings.extension_path(setup), extension.uninstall(setup))

    def commands(self, setup: Setup) -> list[str]:
        hook = extension.hook(setup)
        return [shlex.join((*hook, "before"))] if hook else []

    def lacks_wake_hook(self, setup: Setup) -> bool:
        return not extension.wakes(setup)

    def shell_payload(self, command: str, cwd: str) -> Payload:
        call = {"toolName": "bash", "toolCallId": "doctor", "input": {"command": command}}
        return {"type": "tool_call", **call, "_ctx": {"cwd": cwd, "sessionId": "doctor"}}

    def obstacles(self, setup: Setup, cwd: Path) -> list[Obstacle]:
        return settings.exclusions(setup) + settings.out_of_reach(setup, cwd) + settings.originals(setup, cwd)


ADAPTER = Pi(events.LAYOUT)
