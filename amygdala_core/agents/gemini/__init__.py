"""Gemini CLI: its events, its answers and its settings."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from amygdala_core.agents.adapter import Obstacle, Setup
from amygdala_core.agents.gemini import settings, tools, words
from amygdala_core.agents.gemini.transcript import GeminiTranscripts, last_reply
from amygdala_core.agents.hook_protocol import HookAdapter, context, plain_event, signed, to_person
from amygdala_core.agents.hook_settings import Handler, HookSettings
from amygdala_core.agents.memory import Memory
from amygdala_core.agents.payload import Payload, optional, record, required
from amygdala_core.model.event import Event, Point, Tool
from amygdala_core.model.verdict import Verdict


class Gemini(HookAdapter):
    not_events = settings.NOT_EVENTS

    def __init__(self) -> None:
        super().__init__(tools.LAYOUT)
        self.transcripts = GeminiTranscripts(self.layout, self._translate)
        self._memory = Memory()

    def event(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        event = self._translate(payload, env)
        return replace(event, text=self._latest(event)) if event and event.point is Point.STOP else event

    def answer(self, payload: Payload, verdict: Verdict) -> str:
        name, session, message = payload["hook_event_name"], payload["session_id"], verdict.message
        match self.layout.events[name]:
            case Point.STOP:
                self._memory.heard(session, optional(payload, "prompt_response"), sent_back=verdict.stops)
                if verdict.stops:
                    return json.dumps({"decision": "block", "reason": signed(message)})
                return to_person(verdict)
            case Point.DIALOG:
                return ""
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
        return context(name, "\n".join(dict.fromkeys(filter(None, notes))))

    def obstacles(self, setup: Setup, cwd: Path) -> list[Obstacle]:
        return settings.obstacles(setup, cwd)

    def _notes(self, setup: Setup, written: HookSettings, handlers: Mapping[str, Handler]) -> list[str]:
        notes = ["Restart any Gemini CLI that is running. Hooks run only in folders that you have trusted."]
        skipped = "With --skip-trust, a project's hooks do not run: set GEMINI_CLI_TRUST_WORKSPACE=true instead."
        return [*notes, *map(str, settings.switched_off(setup, [written.path])), *([skipped] if setup.project else [])]

    def _translate(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        if not (event := plain_event(self.layout, payload, env)):
            return None
        match event.point:
            case Point.CONTEXT:
                return event
            case Point.DIALOG:
                return event if payload.get("notification_type") == "ToolPermission" else None
            case Point.PROMPT:
                text, machine = words.prompt(required(payload, "prompt"))
                return replace(event, text=text, machine=machine)
            case Point.STOP:
                return replace(event, text=optional(payload, "prompt_response"))
        call = tools.call(payload)
        event = replace(event, call=call, cwd=tools.folder(payload) if call.tool is Tool.SHELL else event.cwd)
        if event.point is Point.BEFORE:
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


ADAPTER = Gemini()
