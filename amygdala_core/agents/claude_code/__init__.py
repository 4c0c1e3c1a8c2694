"""Claude Code: its events, its answers and its settings."""

import json
import re
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from amygdala_core.agents.adapter import Obstacle, Setup
from amygdala_core.agents.claude_code import tools, words
from amygdala_core.agents.claude_code.obstacles import BARE, obstacles
from amygdala_core.agents.claude_code.transcript import ClaudeTranscripts
from amygdala_core.agents.hook_protocol import HookAdapter, plain_event, tasks_running
from amygdala_core.agents.hook_settings import Handler, HookSettings
from amygdala_core.agents.payload import Payload, optional, required
from amygdala_core.model.event import Event, Outcome, Point, Tool
from amygdala_core.model.verdict import Verdict

_SKILL_COMMAND = "PreSkillShellCommand"  # a skill runs a command as it loads
_SKILL_COMMAND_SINCE = (2, 1, 332)  # an older Claude Code opens a dialog at every start if its settings name the event
_CUT_SHORT = re.compile(r"Command timed out|Command was (?:interrupted|aborted)|\[Request interrupted")


class ClaudeCode(HookAdapter):
    longest_message = 9_500  # Claude Code cuts a hook's text at 10,000 characters

    def __init__(self) -> None:
        super().__init__(tools.LAYOUT)
        self.transcripts = ClaudeTranscripts(self.layout, self.event)

    def event(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        if _is_copilots(payload, env) or not (event := plain_event(self.layout, payload, env)):
            return None
        match event.point:
            case Point.CONTEXT if payload.get("source") == "fork":
                seconds = payload.get("seconds_since_last_response")
                return replace(event, forked=seconds if isinstance(seconds, int | float) and 0 < seconds < 1e9 else 0)
            case Point.CONTEXT:
                return replace(event, cleared=payload.get("source") == "clear")
            case Point.PROMPT:
                text, machine = words.prompt(required(payload, "prompt"))
                return replace(event, text=text, machine=machine or bool(event.subagent))
            case Point.BEFORE:
                return replace(event, call=tools.call(payload), dialog=_has_dialog(payload, env))
            case Point.AFTER:
                return _after(event, payload)
            case Point.STOP:
                return replace(event, background=tasks_running(payload))
        return event

    def answer(self, payload: Payload, verdict: Verdict) -> str:
        if verdict.question:
            ask = {"permissionDecision": "ask", "permissionDecisionReason": verdict.question}
            return json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", **ask}})
        no_place_for_a_note = payload["hook_event_name"] == _SKILL_COMMAND and not verdict.stops
        return "" if no_place_for_a_note else super().answer(payload, verdict)

    def obstacles(self, setup: Setup, cwd: Path) -> list[Obstacle]:
        return list(obstacles(setup.env, setup.project, cwd))

    def _handlers(self, setup: Setup) -> dict[str, Handler]:
        handlers = super()._handlers(setup)
        if (version := _version(setup.env)) and version < _SKILL_COMMAND_SINCE:
            del handlers[_SKILL_COMMAND]
        return handlers

    def _notes(self, setup: Setup, settings: HookSettings, handlers: Mapping[str, Handler]) -> list[str]:
        notes = ["Restart any Claude Code that is running. Hooks run once you have trusted the folder.", BARE]
        if _SKILL_COMMAND not in handlers:
            notes.append("This Claude Code has no hook for a skill's shell commands. Update it and install again.")
        if settings.values.get("disableAllHooks") is True:
            notes.append(f'No hook runs until you remove "disableAllHooks" from {settings.path}.')
        return notes


def _is_copilots(payload: Payload, env: Mapping[str, str]) -> bool:
    """Copilot CLI also runs a project's hooks for Claude Code, with payloads that only its own adapter can read.

    The variable alone would also fit a Claude Code that Copilot started, but that sends no time.
    """
    return "COPILOT_PROJECT_DIR" in env and "timestamp" in payload


def _has_dialog(payload: Payload, env: Mapping[str, str]) -> bool:
    """Only the terminal's interface counts. With `-p` or an SDK, the entry point begins with `sdk-`."""
    asks = payload["hook_event_name"] == "PreToolUse" and payload.get("permission_mode") != "dontAsk"
    return asks and env.get("CLAUDE_CODE_ENTRYPOINT") == "cli"


def _after(event: Event, payload: Payload) -> Event:
    call = tools.call(payload)
    if payload["hook_event_name"] == "PostToolUseFailure":
        error = optional(payload, "error")
        cut_short = payload.get("is_interrupt") is True or any(map(_CUT_SHORT.match, error.split("\n", 2)[:2]))
        return replace(event, call=call, outcome=Outcome.UNKNOWN if cut_short else Outcome.FAILED, output=error)
    response = payload.get("tool_response")
    output = tools.shell_output(response) if call.tool is Tool.SHELL else tools.output(response)
    background = tools.goes_on(call, response)
    return replace(
        event,
        call=call,
        outcome=Outcome.UNKNOWN if background else tools.outcome(response),
        output=output,
        background=background,
        said=() if event.subagent else words.said(call, response, output),
    )


def _version(env: Mapping[str, str]) -> tuple[int, ...]:
    """Empty if it cannot be told."""
    if not (program := shutil.which("claude", path=env.get("PATH", ""))):
        return ()
    try:
        done = subprocess.run([program, "--version"], env=env, input=b"", capture_output=True, timeout=10)
    except (OSError, subprocess.TimeoutExpired):
        return ()
    found = re.match(rb"(\d+)\.(\d+)\.(\d+)", done.stdout)
    return tuple(map(int, found.groups())) if found else ()


ADAPTER = ClaudeCode()
