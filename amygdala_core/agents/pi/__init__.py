"""pi: the events that our extension sends, and the answers that it understands."""

import sys
from collections.abc import Mapping
from pathlib import Path

from amygdala_core.agents.adapter import Adapter, Change, Obstacle, Setup
from amygdala_core.agents.payload import Payload
from amygdala_core.agents.pi import events, settings
from amygdala_core.agents.pi.transcript import PiTranscripts
from amygdala_core.agents.plugins.bridge import Bridge
from amygdala_core.agents.plugins.protocol import answer
from amygdala_core.model.event import Event
from amygdala_core.model.verdict import Verdict

# -E and -P keep the project's own modules from standing in for ours.
_LEDGER = (sys.executable, "-E", "-P", "-m", "amygdala_tui.cli.pi_tool")


class Pi(Adapter):
    transcripts = PiTranscripts(events.LAYOUT, events.event)

    def event(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        return events.event(payload, env)

    def answer(self, payload: Payload, verdict: Verdict) -> str:
        return answer(self, self.layout.events[payload["type"]], verdict)

    def install(self, setup: Setup) -> Change:
        from amygdala_core.agents.pi.tool import definition

        changed = Bridge(self.layout, setup).install(ledger=_LEDGER, tool=definition())
        notes = ["Restart any pi that is running, or type /reload in it."]
        if setup.project:
            notes.append(f"pi loads it only when started in {setup.project}, after /trust or with --approve.")
            notes.append("The extension names paths on this machine, so keep it out of your commits.")
        found = settings.faults(setup, setup.project) + settings.exclusions(setup)
        notes += map(str, found + settings.originals(setup, setup.project))
        return Change(settings.extension_path(setup), changed, tuple(notes))

    def uninstall(self, setup: Setup) -> Change:
        return Change(settings.extension_path(setup), Bridge(self.layout, setup).uninstall())

    def commands(self, setup: Setup) -> list[str]:
        return Bridge(self.layout, setup).commands()

    def lacks_wake_hook(self, setup: Setup) -> bool:
        return "triggerTurn" not in Bridge(self.layout, setup).text()

    def shell_payload(self, command: str, cwd: str) -> Payload:
        call = {"toolName": "bash", "toolCallId": "doctor", "input": {"command": command}}
        return {"type": "tool_call", **call, "_ctx": {"cwd": cwd, "sessionId": "doctor"}}

    def obstacles(self, setup: Setup, cwd: Path) -> list[Obstacle]:
        found = settings.faults(setup, cwd) + settings.exclusions(setup)
        return found + settings.out_of_reach(setup, cwd) + settings.originals(setup, cwd)


ADAPTER = Pi(events.LAYOUT)
