"""The payloads that our own plugins send, each named by its point, and the answers that they understand."""

import json
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace

from amygdala_core.agents.adapter import Adapter, Change, Setup
from amygdala_core.agents.payload import Payload, absolute_cwd, optional, required
from amygdala_core.agents.plugins.bridge import Bridge
from amygdala_core.agents.tool_calls import arguments_in, folder_of, read_call
from amygdala_core.model.event import Call, Event, Point, Tool
from amygdala_core.model.verdict import Verdict


class PluginAdapter(Adapter):
    def event(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        if required(payload, "point") not in self.layout.events:
            return None
        point, session, parent = Point(payload["point"]), required(payload, "session"), optional(payload, "parent")
        event = Event(point, self.name, parent or session, absolute_cwd(payload), env, session if parent else "")
        event = replace(event, model=optional(payload, "model"))
        match point:
            case Point.PROMPT:
                text, machine = self._words(payload)
                return replace(event, text=text, machine=machine or bool(parent))
            case Point.BEFORE | Point.AFTER:
                call = self._call(payload, env)
                event = replace(event, call=call, cwd=folder_of(call, "workdir", event.cwd))
                return self._with_result(event, call, payload) if point is Point.AFTER else event
            case Point.STOP:  # a subagent's reply goes to another agent
                again = payload.get("again") is True
                return None if parent else replace(event, text=optional(payload, "text"), again=again)
        return event

    def answer(self, payload: Payload, verdict: Verdict) -> str:
        return answer(self, self.layout.events[payload["point"]], verdict)

    def install(self, setup: Setup) -> Change:
        bridge = Bridge(self.layout, setup)
        notes = [f"Restart any {self.title} that is running."]
        if setup.project:
            notes.append("The plugin names paths on this machine, so keep it out of your commits.")
        return Change(bridge.path, bridge.install(), tuple(notes))

    def uninstall(self, setup: Setup) -> Change:
        bridge = Bridge(self.layout, setup)
        return Change(bridge.path, bridge.uninstall())

    def commands(self, setup: Setup) -> list[str]:
        return Bridge(self.layout, setup).commands()

    def shell_payload(self, command: str, cwd: str) -> Payload:
        tool = next(name for name, fields in self.layout.tools.items() if fields["tool"] == "shell")
        return {"point": "before", "session": "doctor", "cwd": cwd, "tool": tool, "input": {"command": command}}

    def _call(self, payload: Payload, env: Mapping[str, str]) -> Call:
        name, key, arguments = required(payload, "tool"), optional(payload, "id"), arguments_in(payload, "input")
        if patch := self.layout.tools.get(name, {}).get("patch"):
            from amygdala_core.effects.patches import read_patch

            return Call(Tool.FILES, name, key, changes=read_patch(required(arguments, patch)), arguments=arguments)
        return read_call(self.layout, self._tool(name, payload), key, arguments, lambda path: self._path(path, env))

    def _path(self, text: str, env: Mapping[str, str]) -> str:
        """The file that the agent's tools would open."""
        return text

    @abstractmethod
    def _tool(self, name: str, payload: Payload, /) -> str:
        """The name, as `mcp__server__tool` if it is an MCP server's."""

    @abstractmethod
    def _words(self, payload: Payload, /) -> tuple[str, bool]:
        """A prompt without what the agent has added, and whether a machine wrote it."""

    @abstractmethod
    def _with_result(self, event: Event, call: Call, payload: Payload, /) -> Event: ...


def answer(adapter: Adapter, point: str, verdict: Verdict) -> str:
    if verdict.question:
        return json.dumps({"decision": "ask", "reason": verdict.question})
    if verdict.stops and point == Point.BEFORE:
        return adapter.denial(verdict.message)
    if verdict.stops and point == Point.STOP:
        return json.dumps({"decision": "block", "reason": verdict.message})
    said = {key: text for key, text in (("note", verdict.message), ("warning", verdict.warning)) if text}
    return json.dumps(said) if said else ""
