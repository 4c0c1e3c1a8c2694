"""The `amygdala` tool in pi: one tool for all the ledger's actions, as the rest of NERVous expects, and `cite`."""

import json
from collections.abc import Mapping
from typing import Any

from amygdala_core.agents.cite_tool import CITE, cite
from amygdala_core.agents.ledger_tool import perform_as_agent
from amygdala_core.agents.payload import Payload, optional, parse, record, required
from amygdala_core.config.home import Home
from amygdala_core.ledger import Incident, Ledger, Summary, locate
from amygdala_core.ledger.actions import ACTIONS
from amygdala_core.model.errors import AmygdalaError

_ACTIONS = {**ACTIONS, "cite": CITE}
_ARGUMENTS = {argument.name: argument for action in _ACTIONS.values() for argument in action.arguments}


def definition() -> dict[str, Any]:
    """What pi's `registerTool` takes, but for the function."""
    lines = [
        f"{name}({', '.join(a.name if a.required else f'{a.name}?' for a in action.arguments)}): {action.help}"
        for name, action in _ACTIONS.items()
    ]
    properties = {name: argument.schema() for name, argument in _ARGUMENTS.items()}
    return {
        "name": "amygdala",
        "label": "Amygdala",
        "description": "\n".join(["The project's ledger of incidents: risks, blockers and failures. Actions:", *lines]),
        "promptSnippet": "Record a risk or a blocker as an incident, or look up and update earlier ones",
        "parameters": {
            "type": "object",
            "properties": {"action": {"type": "string", "enum": list(_ACTIONS)}, **properties},
            "required": ["action"],
        },
    }


def call(request: bytes, env: Mapping[str, str]) -> dict[str, Any]:
    """From `{"cwd": ..., "input": ...}` to the tool's result. A failure is a result too."""
    action = ""
    remarks: list[str] = []
    try:
        payload = parse(request)
        arguments = record(payload.get("input"))
        action = optional(arguments, "action")
        if action == "cite":
            cited = cite(Home.find(), _for_action(action, arguments, remarks))
            return _result([cited["message"], *remarks], {"action": action, **cited})
        ledger = Ledger(locate(required(payload, "cwd"), env), warn=remarks.append)
        result = perform_as_agent(ledger, action, _for_action(action, arguments, remarks))
    except AmygdalaError as error:
        message = f"{error.code}: {error}"
        return {**_result([message, *remarks], {"action": action, "error": message}), "isError": True}
    found: dict[str, Any]
    if isinstance(result, Incident):
        found = {"incident": result.to_json()}
    elif isinstance(result, Summary):
        found = {"summary": result.to_json()}
    else:
        found = {"incidents": [incident.to_json() for incident in result]}
    details = {"action": action, **found}
    return _result([json.dumps(details, ensure_ascii=False), *remarks], details)


def _for_action(action: str, arguments: Payload, remarks: list[str]) -> dict[str, object]:
    """One schema serves every action, so callers pass arguments of the others. Those are no error."""
    own = {argument.name for argument in _ACTIONS[action].arguments} if action in _ACTIONS else set()
    unused = [name for name in arguments if name in _ARGUMENTS and name not in own]
    if unused and action in _ACTIONS:
        remarks.append(f"Not used by {action}: {', '.join(unused)}.")
    return {name: value for name, value in arguments.items() if name != "action" and name not in unused}


def _result(lines: list[str], details: Payload) -> dict[str, Any]:
    # A title that NERVous cut can end in half a surrogate pair, which model APIs reject.
    text = "\n".join(lines).encode(errors="replace").decode()
    return {"content": [{"type": "text", "text": text}], "details": details}
