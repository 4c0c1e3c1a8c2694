"""Home-made agents: our own JSON event and answer. Both are public and frozen; see docs/reference/own-agents.md."""

import json
import os
from collections.abc import Mapping
from dataclasses import replace

from amygdala_core.agents.adapter import Adapter, Change, Setup
from amygdala_core.agents.payload import Payload, malformed
from amygdala_core.config.agent_layouts import LAYOUTS
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Call, Edit, Event, FileChange, Outcome, Point, Tool
from amygdala_core.model.verdict import Level, Verdict

_Shape = Mapping[str, type]  # a name that ends in `?` may be left out or be null

_COMMON: _Shape = {"event": str, "conversation": str, "cwd": str}
_CALL: _Shape = {"tool": str, "arguments": dict, "id?": str}
_EVENTS: Mapping[str, _Shape] = {
    "prompt": {"text": str, "machine?": bool},
    "context": {},
    "before": _CALL,
    "after": {**_CALL, "ok?": bool, "output?": str},
    "reply": {"text": str, "again?": bool},
}
_TOOLS: Mapping[str, tuple[Tool, _Shape]] = {
    "shell": (Tool.SHELL, {"command": str}),
    "read": (Tool.READ, {"path": str}),
    "write": (Tool.FILES, {"path": str, "content": str}),
    "edit": (Tool.FILES, {"path": str, "old": str, "new": str}),
    "grep": (Tool.SEARCH, {"pattern": str, "path?": str}),
    "fetch": (Tool.FETCH, {"url": str}),
}
_TYPES = {str: "text", bool: "true or false", dict: "an object"}
_OUTCOMES = {True: Outcome.WORKED, False: Outcome.FAILED, None: Outcome.UNKNOWN}


class Generic(Adapter):
    def event(self, payload: Payload, env: Mapping[str, str]) -> Event:
        name = payload.get("event")
        if not isinstance(name, str) or name not in _EVENTS:
            raise malformed(f"needs event to be one of {', '.join(_EVENTS)}")
        _check(payload, {**_COMMON, **_EVENTS[name]})
        if not os.path.isabs(payload["cwd"]):
            raise malformed("needs cwd to be an absolute path")
        for key in "conversation", "tool":
            if payload.get(key) == "":
                raise malformed(f"has an empty {key}")
        return Event(
            Point(self.layout.events[name]),
            self.name,
            payload["conversation"],
            payload["cwd"],
            env,
            text=payload.get("text", ""),
            machine=bool(payload.get("machine")),
            again=bool(payload.get("again")),
            call=_call(payload) if "tool" in payload else None,
            outcome=_OUTCOMES[payload.get("ok")],
            output=payload.get("output") or "",
        )

    def answer(self, payload: Payload, verdict: Verdict) -> str:
        """Never empty: a home-made agent has no permission prompts to fall back on."""
        if verdict.stops:
            decision = "send_back" if verdict.level is Level.SEND_BACK else "deny"
            answer = {"decision": decision, "reason": verdict.message, "hold": verdict.hold}
        else:
            answer = {"decision": "note" if verdict.message else "pass", "note": verdict.message}
        return json.dumps({key: value for key, value in answer.items() if value})

    def install(self, setup: Setup) -> Change:
        raise AmygdalaError("invalid_arg", "generic has nothing to install: your agent runs `amygdala hook generic`")

    def uninstall(self, setup: Setup) -> Change:
        raise AmygdalaError("invalid_arg", "generic has nothing to uninstall: take the hook out of your agent's code")

    def commands(self, setup: Setup) -> list[str]:
        return []

    def shell_payload(self, command: str, cwd: str) -> Payload:
        call = {"tool": "shell", "arguments": {"command": command}}
        return {"event": "before", "conversation": "canary", "cwd": cwd, **call}


def _check(fields: Payload, shape: _Shape, prefix: str = "") -> None:
    """Strict, since a misspelt field that is passed over would leave a step unchecked."""
    known = [name.removesuffix("?") for name in shape]
    if unknown := [f"{prefix}{key[:40]}" for key in fields if key not in known]:
        raise malformed(f"has the unknown field {', '.join(unknown[:5])}; it takes {', '.join(known)}")
    for key, (name, kind) in zip(known, shape.items(), strict=True):
        if fields.get(key) is None:
            if key == name:
                raise malformed(f"has no {prefix}{key}")
        elif not isinstance(fields[key], kind):
            raise malformed(f"needs {prefix}{key} to be {_TYPES[kind]}")


def _call(payload: Payload) -> Call:
    """A tool that we do not know is read by its name and arguments, as an MCP tool is."""
    name, arguments = payload["tool"], payload["arguments"]
    call = Call(Tool.MCP, name, payload.get("id") or "", arguments=arguments)
    if name not in _TOOLS:
        return call
    tool, shape = _TOOLS[name]
    _check(arguments, shape, "arguments.")
    if tool is not Tool.FILES:
        return replace(call, tool=tool, **{key: value for key, value in arguments.items() if value})
    edits = (Edit(arguments["old"], arguments["new"]),) if name == "edit" else ()
    return replace(call, tool=tool, changes=(FileChange(arguments["path"], arguments.get("content"), edits),))


ADAPTER = Generic(LAYOUTS["generic"])
