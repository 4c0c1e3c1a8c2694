"""Claude Code: its events, its answers and its settings."""

import re
import shlex
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from amygdala_core.agents.adapter import Change, Obstacle, Setup
from amygdala_core.agents.claude_code import tools, words
from amygdala_core.agents.claude_code.obstacles import BARE, obstacles, user_folder
from amygdala_core.agents.claude_code.transcript import ClaudeTranscripts
from amygdala_core.agents.claude_protocol import SKILL_COMMAND, answer_to, denied, plain_event
from amygdala_core.agents.hook_settings import Handler, HookSettings
from amygdala_core.agents.payload import Payload, optional, records, required
from amygdala_core.model.event import Event, Outcome, Point, Tool
from amygdala_core.model.verdict import Verdict

POINTS = {
    "SessionStart": Point.CONTEXT,
    "UserPromptSubmit": Point.PROMPT,
    "PreToolUse": Point.BEFORE,
    SKILL_COMMAND: Point.BEFORE,
    "PostToolUse": Point.AFTER,
    "PostToolUseFailure": Point.AFTER,
    "Stop": Point.STOP,
}
_SKILL_COMMAND_SINCE = (2, 1, 332)  # an older Claude Code opens a dialog at every start if its settings name the event
_MAX_MESSAGE = 9_500  # Claude Code cuts a hook's text at 10,000 characters
_CUT_SHORT = re.compile(r"Command timed out|Command was (?:interrupted|aborted)|\[Request interrupted")


class ClaudeCode:
    name = "claude-code"
    title = "Claude Code"

    @property
    def transcripts(self) -> ClaudeTranscripts:
        return ClaudeTranscripts(self.event)

    def event(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        point = POINTS.get(required(payload, "hook_event_name"))
        if point is None:
            return None
        event = plain_event(point, self.name, payload, env)
        match point:
            case Point.CONTEXT if payload.get("source") == "fork":
                seconds = payload.get("seconds_since_last_response")
                return replace(event, forked=seconds if isinstance(seconds, int | float) and 0 < seconds < 1e9 else 0)
            case Point.CONTEXT:
                return replace(event, cleared=payload.get("source") == "clear")
            case Point.PROMPT:
                text, machine = words.prompt(required(payload, "prompt"))
                return replace(event, text=text, machine=machine or bool(event.subagent))
            case Point.BEFORE:
                return replace(event, call=tools.call(payload))
            case Point.AFTER:
                return _after(event, payload)
            case Point.STOP:
                tasks = records(payload.get("background_tasks"))
                return replace(
                    event,
                    text=optional(payload, "last_assistant_message"),
                    again=payload.get("stop_hook_active") is True,
                    background=any(task.get("status", "running") in ("running", "pending") for task in tasks),
                )
        return event

    def answer(self, payload: Payload, verdict: Verdict) -> str:
        return answer_to(payload, verdict, _MAX_MESSAGE)

    def denial(self, reason: str) -> str:
        return denied(reason)

    def install(self, setup: Setup) -> Change:
        path = _settings_path(setup)
        settings = HookSettings(path, setup.receipts)
        command = shlex.join((*setup.client, self.name))
        handlers = {name: _handler(command, point) for name, point in POINTS.items()}
        notes = ["Restart any Claude Code that is running. Hooks run once you have trusted the folder.", BARE]
        if (version := _version(setup.env)) and version < _SKILL_COMMAND_SINCE:
            del handlers[SKILL_COMMAND]
            notes.append("This Claude Code has no hook for a skill's shell commands. Update it and install again.")
        changed = settings.install(handlers)
        if settings.values.get("disableAllHooks") is True:
            notes.append(f'No hook runs until you remove "disableAllHooks" from {path}.')
        if setup.project:
            notes.append("The hooks name paths on this machine, so keep them out of your commits.")
        return Change(path, changed, tuple(notes))

    def uninstall(self, setup: Setup) -> Change:
        path = _settings_path(setup)
        return Change(path, HookSettings(path, setup.receipts).uninstall())

    def present(self, setup: Setup) -> bool:
        return bool(shutil.which("claude", path=setup.env.get("PATH", ""))) or user_folder(setup.env).is_dir()

    def commands(self, setup: Setup) -> list[str]:
        return HookSettings(_settings_path(setup), setup.receipts).commands("PreToolUse")

    def shell_payload(self, command: str, cwd: str) -> Payload:
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "toolu_canary"}
        return {"hook_event_name": "PreToolUse", "session_id": "canary", "cwd": cwd, **call}

    def obstacles(self, setup: Setup, cwd: Path) -> list[Obstacle]:
        return list(obstacles(setup.env, setup.project, cwd))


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


def _handler(command: str, point: Point) -> Handler:
    if point is not Point.BEFORE:
        # Python exits 2 when its script is gone, and Claude Code would drop the user's prompt for that.
        return {"type": "command", "command": f"{command} || exit 1", "timeout": 120}
    return {
        "type": "command",
        "command": f"{command} before",
        "timeout": 86_400,
        "onFailure": "block",
        "statusMessage": "Amygdala is holding this step",
    }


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


def _settings_path(setup: Setup) -> Path:
    if setup.project:
        return setup.project / ".claude/settings.json"
    return user_folder(setup.env) / "settings.json"
