"""The MCP server: the ledger's ten actions, this project's holds, and `cite`. Nothing here changes a rule."""

import asyncio
import json
import os
from collections.abc import Mapping
from contextlib import closing
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from amygdala_core.agents.cite_tool import CITE, cite
from amygdala_core.agents.ledger_tool import perform_as_agent
from amygdala_core.config.home import Home
from amygdala_core.config.text_files import HALF_PAIR
from amygdala_core.journal import Journal
from amygdala_core.ledger import Ledger
from amygdala_core.ledger.actions import ACTIONS, Action, Argument
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.hold import Hold, HoldState
from amygdala_core.world import repository_of

_HOLDS = Action(
    "Show this project's held steps and what each still needs. It releases nothing.",
    (Argument("id", "Only this hold, such as hold-3, whatever its state."),),
    writes=False,
)
_TOOLS = {**ACTIONS, "holds": _HOLDS, "cite": CITE}
_INSTRUCTIONS = (
    "Record risks and blockers as incidents. If Amygdala has held a step, `holds` says what is missing. "
    "Only evidence, a person or the user's own words release a hold."
)
_LISTED = 20  # of each state, the newest


def serve(home: Home, cwd: str) -> None:
    """Answers on stdin and stdout until the client leaves."""

    async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_describe(name, action) for name, action in _TOOLS.items()])

    async def call_tool(_context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        # In a thread, since a write may wait for the ledger's lock.
        return await asyncio.to_thread(_call, home, cwd, params.name, params.arguments or {})

    server = Server(
        "amygdala",
        version=version("amygdala-tui"),
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    asyncio.run(run())


def _describe(name: str, action: Action) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=not action.writes, destructive_hint=name in ("delete", "update"), open_world_hint=False
    )
    return types.Tool(name=name, description=action.help, input_schema=action.schema(), annotations=hints)


def _call(home: Home, cwd: str, name: str, arguments: Mapping[str, object]) -> types.CallToolResult:
    warnings: list[str] = []
    failed = False
    try:
        if name not in _TOOLS:
            raise AmygdalaError("invalid_arg", f"no tool {name!r}; the tools are {', '.join(_TOOLS)}")
        if name == "holds":
            data: dict[str, Any] = {"holds": [_hold_json(hold) for hold in _holds(home, cwd, arguments)]}
        elif name == "cite":
            data = cite(home, arguments)
        else:
            found = perform_as_agent(Ledger.find(cwd, warn=warnings.append), name, arguments)
            data = {"incidents": [each.to_json() for each in found]} if isinstance(found, list) else found.to_json()
    except AmygdalaError as error:
        data, failed = {"code": error.code, "message": str(error)}, True
    text = _encodable(json.dumps(data, ensure_ascii=False))
    texts = [f"{data['code']}: {data['message']}" if failed else text, *dict.fromkeys(warnings)]
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=_encodable(each)) for each in texts],
        structured_content=json.loads(text),
        is_error=failed,
    )


def _encodable(text: str) -> str:
    """A title cut by NERVous can end in half a surrogate pair, which the SDK cannot send."""
    return HALF_PAIR.sub("\ufffd", text)


def _holds(home: Home, cwd: str, arguments: Mapping[str, object]) -> list[Hold]:
    id = arguments.get("id")
    if unknown := sorted(arguments.keys() - {"id"}):
        raise AmygdalaError("invalid_arg", f"holds has no argument {unknown[0]!r}; it takes id")
    if not isinstance(id, str | None):
        raise AmygdalaError("invalid_arg", "id must be text, such as hold-3")
    folder = os.path.realpath(cwd)
    project = repository_of(folder) or folder
    with closing(Journal(home.journal if os.path.exists(home.journal) else None)) as journal:
        if not id:
            states = (HoldState.OPEN, HoldState.RELEASED, HoldState.DENIED)
            return [hold for state in states for hold in journal.holds.in_state(state, project)[-_LISTED:]]
        try:
            if (hold := journal.holds.get(id)).project == project:
                return [hold]
        except AmygdalaError as error:
            if error.code != "not_found":
                raise
    raise AmygdalaError("not_found", f"this project has no {id}")


def _hold_json(hold: Hold) -> dict[str, object]:
    needs = hold.case.requirements if hold.state is HoldState.OPEN else ()
    return {
        "id": hold.id,
        "state": hold.state,
        "step": hold.case.command,
        "cost": str(hold.case.cost),
        "loss": hold.case.loss,
        "met": [each.text for each in needs if each.met],
        "missing": [
            {"evidence": each.evidence, "text": each.text, "hint": each.hint} for each in needs if not each.met
        ],
        "question": hold.question,
        "reason": hold.reason,
        "incident": hold.incident,
    }
