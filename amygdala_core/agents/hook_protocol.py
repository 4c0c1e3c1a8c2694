"""The hooks that Claude Code introduced and other agents follow: their payloads, answers and installation."""

import json
import shlex
from abc import abstractmethod
from collections.abc import Mapping

from amygdala_core.agents.adapter import Adapter, Change, Setup
from amygdala_core.agents.hook_settings import Handler, HookSettings
from amygdala_core.agents.payload import Payload, absolute_cwd, optional, records, required
from amygdala_core.config.agent_layouts import Layout
from amygdala_core.model.event import Event, Point
from amygdala_core.model.verdict import Verdict

SIGNATURE = "Amygdala: "


class HookAdapter(Adapter):
    longest_message = 9_500  # the agent cuts a longer one
    not_events: tuple[str, ...] = ()  # keys in "hooks" that name no event

    def answer(self, payload: Payload, verdict: Verdict) -> str:
        name, message, half = payload["hook_event_name"], verdict.message, self.longest_message // 2
        if len(message) > self.longest_message:  # a note opens with the hold's id and ends with the way out
            message = f"{message[:half]}\n[...]\n{message[-half:]}"
        if self.layout.events[name] == Point.BEFORE and verdict.stops:
            return self.denial(message, name)
        if self.layout.events[name] == Point.STOP:  # a note here would start another turn, or not reach the model
            return json.dumps({"decision": "block", "reason": message}) if verdict.stops else to_person(verdict)
        return context(name, message)

    def install(self, setup: Setup) -> Change:
        settings, handlers = self._settings(setup), self._handlers(setup)
        groups = {event: [handler] for event, handler in handlers.items()}
        if "wake" in self.layout.handlers:
            groups[self.layout.events_at(Point.STOP)[0]].append(self._wake_handler(setup))
        changed = settings.install(groups)
        notes = self._notes(setup, settings, handlers)
        if setup.project:
            notes.append("The hooks name paths on this machine, so keep them out of your commits.")
        return Change(settings.path, changed, tuple(notes))

    def uninstall(self, setup: Setup) -> Change:
        settings = self._settings(setup)
        return Change(settings.path, settings.uninstall())

    def commands(self, setup: Setup) -> list[str]:
        return self._settings(setup).commands(self.layout.events_at(Point.BEFORE)[0])

    def unhooked_events(self, setup: Setup) -> list[str]:
        settings = self._settings(setup)
        missing = [event for event in self.layout.events if not settings.commands(event)]
        wanted = self._handlers(setup) if missing else {}  # this may run the agent, to learn its version
        return [event for event in missing if event in wanted]

    def lacks_wake_hook(self, setup: Setup) -> bool:
        commands = self._settings(setup).commands(self.layout.events_at(Point.STOP)[0])
        return "wake" in self.layout.handlers and not any(command.endswith(" wake") for command in commands)

    def shell_payload(self, command: str, cwd: str) -> Payload:
        tool = next(name for name, fields in self.layout.tools.items() if fields["tool"] == "shell")
        call = {"tool_name": tool, "tool_input": {"command": command}, "tool_use_id": "call_canary"}
        return {"hook_event_name": self.layout.events_at(Point.BEFORE)[0], "session_id": "canary", "cwd": cwd, **call}

    def _settings(self, setup: Setup) -> HookSettings:
        path = self.layout.folder(setup.env, setup.project) / self.layout.hook_file
        return HookSettings(path, setup.footprints, comments=self.layout.comments, switches=self.not_events)

    def _handlers(self, setup: Setup) -> dict[str, Handler]:
        command, fields = shlex.join((*setup.client, self.name)), self.layout.handlers
        before = {"type": "command", "command": f"{command} before", **fields["before"]}
        # Python exits 2 when its script is gone, and the agent would drop the prompt, or never end the turn, for that.
        other = {"type": "command", "command": f"{command} || exit 1", **fields["other"]}
        return {name: before if point == Point.BEFORE else other for name, point in self.layout.events.items()}

    def _wake_handler(self, setup: Setup) -> Handler:
        """A script that is gone must not exit 2, which wakes. With `exec`, the hook sees its agent end."""
        script, command = shlex.quote(setup.client[-1]), shlex.join((*setup.client, self.name, "wake"))
        return {"type": "command", "command": f"test -f {script} && exec {command}", **self.layout.handlers["wake"]}

    @abstractmethod
    def _notes(self, setup: Setup, settings: HookSettings, handlers: Mapping[str, Handler], /) -> list[str]:
        """What the user has yet to do, once these handlers are installed."""


def plain_event(layout: Layout, payload: Payload, env: Mapping[str, str]) -> Event | None:
    """With the fields that all these agents send. None for an event that is no entry point."""
    if not (point := layout.events.get(required(payload, "hook_event_name"))):
        return None
    cwd = absolute_cwd(payload)
    return Event(
        Point(point),
        layout.name,
        required(payload, "session_id"),
        cwd,
        env,
        subagent=optional(payload, "agent_id"),
        transcript=optional(payload, "transcript_path"),
        model=optional(payload, "model"),
        text=optional(payload, "last_assistant_message") if point == Point.STOP else "",
        again=point == Point.STOP and payload.get("stop_hook_active") is True,
    )


def tasks_running(payload: Payload) -> bool:
    """At the turn's end."""
    states = (task.get("status", "running") for task in records(payload.get("background_tasks")))
    return any(state in ("running", "pending") for state in states)


def signed(reason: str) -> str:
    """For an agent whose send-back returns to us as a prompt: this is how it is known."""
    return SIGNATURE + reason.removeprefix(SIGNATURE)


def to_person(verdict: Verdict) -> str:
    """The agent shows this in its terminal, and ends the turn."""
    return json.dumps({"systemMessage": verdict.warning}) if verdict.warning else ""


def context(event: str, text: str) -> str:
    """Add no key to this, nor to a denial: Codex discards a whole answer for one that it does not know."""
    return json.dumps({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}) if text else ""
