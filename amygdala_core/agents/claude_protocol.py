"""What is common to the hooks of Claude Code and of Codex, which follows its protocol."""

import json
import os
from collections.abc import Mapping

from amygdala_core.agents.payload import Payload, malformed, optional, required
from amygdala_core.model.event import Event, Point
from amygdala_core.model.verdict import Verdict

SKILL_COMMAND = "PreSkillShellCommand"  # Claude Code only: a skill runs a command as it loads


def plain_event(point: Point, agent: str, payload: Payload, env: Mapping[str, str]) -> Event:
    """With the fields that every payload has."""
    cwd = required(payload, "cwd")  # in Codex, already the call's `workdir`, if it has one
    if not os.path.isabs(cwd) or "\0" in cwd:
        raise malformed("has a cwd that is not an absolute path")
    return Event(
        point,
        agent,
        required(payload, "session_id"),
        cwd,
        env,
        subagent=optional(payload, "agent_id"),
        transcript=optional(payload, "transcript_path"),
        model=optional(payload, "model"),
    )


def answer_to(payload: Payload, verdict: Verdict, limit: int) -> str:
    name, message = payload["hook_event_name"], _fitted(verdict.message, limit)
    if name == SKILL_COMMAND:  # its answer has no place for a note
        return denied(message, name) if verdict.stops else ""
    if name == "PreToolUse" and verdict.stops:
        return denied(message)
    if name == "Stop":  # a note here would start another turn in Claude Code, and not reach the model in Codex
        return json.dumps({"decision": "block", "reason": message}) if verdict.stops else ""
    return _specific(name, additionalContext=message) if message else ""


def denied(reason: str, event: str = "PreToolUse") -> str:
    return _specific(event, permissionDecision="deny", permissionDecisionReason=reason)


def _specific(event: str, **fields: str) -> str:
    """Add no key to this: Codex discards a whole answer, even a denial, for one that it does not know."""
    return json.dumps({"hookSpecificOutput": {"hookEventName": event, **fields}})


def _fitted(message: str, limit: int) -> str:
    """Cuts from the middle: a note opens with the hold's id and ends with the way out."""
    half = limit // 2
    return message if len(message) <= limit else f"{message[:half]}\n[...]\n{message[-half:]}"
