"""Reads a tool call by the `[tools]` table of the agent's `agent.toml`."""

import os
from collections.abc import Callable, Iterable, Mapping

from amygdala_core.agents.payload import Payload, absolute_cwd, malformed, optional, record, records, required
from amygdala_core.config.agent_layouts import Layout
from amygdala_core.model.event import Call, Edit, FileChange, Tool


def arguments_in(payload: Payload, key: str) -> Payload:
    if not isinstance(payload.get(key), dict):
        raise malformed(f"has no {key} object")
    return record(payload[key])


def read_call(layout: Layout, name: str, id: str, arguments: Payload, resolve: Callable[[str], str] = str) -> Call:
    """`resolve` gives the file that the agent would open for a path."""
    keys = layout.tools.get(name, {"tool": Tool.MCP if name.startswith("mcp__") else Tool.OTHER})

    def text(field: str) -> str:
        *preferred, last = keys.get(field, "?").split("|")
        found = next(filter(None, (optional(arguments, key) for key in preferred)), "")
        return found or (optional(arguments, last[:-1]) if last.endswith("?") else required(arguments, last))

    def edit(part: Payload) -> Edit:
        old, new = optional(part, keys.get("old", "")), optional(part, keys["new"])
        return Edit(old, new, part.get(keys.get("everywhere", "")) is True)

    tool, path = Tool(keys["tool"]), resolve(text("path")) if "path" in keys else ""
    if tool is not Tool.FILES:
        command, pattern, url, reason = map(text, ("command", "pattern", "url", "reason"))
        return Call(tool, name, id, command, path, pattern, url, arguments=arguments, reason=reason)
    parts = records(arguments.get(keys.get("edits", ""))) or [arguments]
    change = FileChange(path, text("content")) if "content" in keys else FileChange(path, None, tuple(map(edit, parts)))
    return Call(tool, name, id, changes=(change,), arguments=arguments)


def options_of(question: Payload) -> dict[str, str]:
    """Each label that a question offers, with its description."""
    return {optional(each, "label"): optional(each, "description") for each in records(question.get("options"))}


def explained(label: str, options: Mapping[str, str]) -> str:
    """A chosen label with its description, since the user read both. Their own text stays as it is."""
    return f"{label.rstrip('.')}. {options[label]}" if options.get(label) else label


def mcp_name(name: str, joint: str, servers: Iterable[str]) -> str:
    """As `mcp__server__tool`, by the longest server that the name starts with. Any other name stays."""
    server = max((each for each in servers if name.startswith(each + joint)), key=len, default="")
    return f"mcp__{server}__{name.removeprefix(server + joint)}" if server else name


def folder_of(call: Call, key: str, cwd: str) -> str:
    """Where a call runs, if its argument `key` can move a shell command."""
    folder = optional(call.arguments, key) if call.tool is Tool.SHELL else ""
    return absolute_cwd({"cwd": os.path.normpath(os.path.join(cwd, folder))}) if folder else cwd
