"""Gemini CLI: its events, its answers and its settings."""

import json
import os
import shlex
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from amygdala_core.agents.adapter import Change, Obstacle, Setup
from amygdala_core.agents.gemini import settings, tools, words
from amygdala_core.agents.gemini.memory import Memory
from amygdala_core.agents.gemini.transcript import GeminiTranscripts, last_reply
from amygdala_core.agents.hook_settings import Handler
from amygdala_core.agents.payload import Payload, malformed, optional, record, required
from amygdala_core.model.event import Event, Point, Tool
from amygdala_core.model.verdict import Verdict

POINTS = {
    "SessionStart": Point.CONTEXT,
    "BeforeAgent": Point.PROMPT,
    "BeforeTool": Point.BEFORE,
    "AfterTool": Point.AFTER,
    "AfterAgent": Point.STOP,
}
# Timeouts are in milliseconds. One of 2**31 or more overflows to 1 ms, and then the step runs.
_HOLD_TIMEOUT, _TIMEOUT = 86_400_000, 120_000


class Gemini:
    name = "gemini"
    title = "Gemini CLI"

    def __init__(self) -> None:
        self._memory = Memory()

    @property
    def transcripts(self) -> GeminiTranscripts:
        return GeminiTranscripts(self._translate)

    def event(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        event = self._translate(payload, env)
        return replace(event, text=self._latest(event)) if event and event.point is Point.STOP else event

    def answer(self, payload: Payload, verdict: Verdict) -> str:
        name, session, message = payload["hook_event_name"], payload["session_id"], verdict.message
        match POINTS[name]:
            case Point.STOP:
                self._memory.heard(session, optional(payload, "prompt_response"), sent_back=verdict.stops)
                return json.dumps({"decision": "block", "reason": words.signed(message)}) if verdict.stops else ""
            case Point.BEFORE if verdict.stops:
                return self.denial(message)
            case Point.BEFORE:  # context from here never reaches the model, so it goes with the call's result
                if message:
                    self._memory.defer(session, message, tools.key(payload))
                return ""
            case Point.AFTER:
                notes = [*self._memory.due(session, tools.key(payload)), message]
                if record(payload.get("tool_response")).get("error"):  # the model is shown the error alone
                    for note in filter(None, notes):
                        self._memory.defer(session, note)
                    return ""
            case _:
                notes = [*self._memory.due(session), message]
        context = "\n".join(dict.fromkeys(filter(None, notes)))
        specific = {"hookEventName": name, "additionalContext": context}
        return json.dumps({"hookSpecificOutput": specific}) if context else ""

    def denial(self, reason: str) -> str:
        return json.dumps({"decision": "deny", "reason": reason})

    def install(self, setup: Setup) -> Change:
        path = settings.path_of(setup)
        command = shlex.join((*setup.client, self.name))
        changed = settings.load(path, setup).install({name: _handler(command, at) for name, at in POINTS.items()})
        notes = ["Restart any Gemini CLI that is running. Hooks run only in folders that you have trusted."]
        notes += (f"{each.cause} {each.cure}" for each in settings.switched_off(setup, [path]))
        if setup.project:
            notes.append(
                "With --skip-trust, a project's hooks do not run: set GEMINI_CLI_TRUST_WORKSPACE=true instead."
            )
            notes.append("The hooks name paths on this machine, so keep them out of your commits.")
        return Change(path, changed, tuple(notes))

    def uninstall(self, setup: Setup) -> Change:
        path = settings.path_of(setup)
        return Change(path, settings.load(path, setup).uninstall())

    def present(self, setup: Setup) -> bool:
        return bool(shutil.which("gemini", path=setup.env.get("PATH", ""))) or settings.folder(setup.env).is_dir()

    def commands(self, setup: Setup) -> list[str]:
        return settings.load(settings.path_of(setup), setup).commands("BeforeTool")

    def shell_payload(self, command: str, cwd: str) -> Payload:
        call = {"tool_name": "run_shell_command", "tool_input": {"command": command}}
        return {"session_id": "canary", "transcript_path": "", "cwd": cwd, "hook_event_name": "BeforeTool", **call}

    def obstacles(self, setup: Setup, cwd: Path) -> list[Obstacle]:
        return settings.obstacles(setup, cwd)

    def _translate(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        point = POINTS.get(required(payload, "hook_event_name"))
        if point is None:
            return None
        cwd, session = required(payload, "cwd"), required(payload, "session_id")
        if not os.path.isabs(cwd):
            raise malformed("has a cwd that is not an absolute path")
        event = Event(point, self.name, session, cwd, env, transcript=optional(payload, "transcript_path"))
        match point:
            case Point.CONTEXT:
                return event
            case Point.PROMPT:
                text, machine = words.prompt(required(payload, "prompt"))
                return replace(event, text=text, machine=machine)
            case Point.STOP:
                again = payload.get("stop_hook_active") is True
                return replace(event, text=optional(payload, "prompt_response"), again=again)
        call = tools.call(payload)
        event = replace(event, call=call, cwd=tools.folder(payload) if call.tool is Tool.SHELL else cwd)
        if point is Point.BEFORE:
            return event
        result = tools.result(call, record(payload.get("tool_response")))
        said = words.said(call, result)
        return replace(event, outcome=result.outcome, output=result.output, background=result.background, said=said)

    def _latest(self, event: Event) -> str:
        """Gemini joins all that the model said in a turn, also before a send-back. Only the last reply counts."""
        whole = event.text.strip()
        if whole == "[no response text]":
            return ""
        if "\n" not in whole:
            return whole
        written = last_reply(event.transcript)
        if written and f"\n{whole}".endswith(written) and not whole.removesuffix(written)[-1:].strip():
            return written
        if (new := self._memory.unheard(event.conversation, event.text, again=event.again)) is not None:
            return new.strip()
        return whole.rpartition("\n")[2] if event.again else whole


def _handler(command: str, point: Point) -> Handler:
    ours = {"type": "command", "name": settings.HOOK_NAME}
    if point is Point.BEFORE:
        return {**ours, "command": f"{command} before", "timeout": _HOLD_TIMEOUT}
    # Gemini takes any other failing status for a block, and would drop the user's prompt for it.
    return {**ours, "command": f"{command} || exit 1", "timeout": _TIMEOUT}
