"""OpenClaw: what our plugin passes on of its prompts, tools and results, and the settings that the plugin needs."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from amygdala_core.agents.adapter import Change, Obstacle, Setup
from amygdala_core.agents.installed_file import InstalledFile
from amygdala_core.agents.openclaw.transcript import OpenClawTranscripts
from amygdala_core.agents.payload import Payload, optional, record, required
from amygdala_core.agents.plugins.bridge import Bridge
from amygdala_core.agents.plugins.protocol import PluginAdapter
from amygdala_core.config.agent_layouts import LAYOUTS, Layout
from amygdala_core.config.text_files import decode, fault
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Call, Event, Outcome, Tool

_MANIFESTS = {
    "package.json": {"name": "amygdala", "type": "module", "openclaw": {"extensions": ["./index.js"]}},
    "openclaw.plugin.json": {
        "id": "amygdala",
        "activation": {"onStartup": True},
        "contracts": {"agentToolResultMiddleware": ["openclaw", "codex"]},
        "configSchema": {"type": "object", "additionalProperties": False},
    },
}
_ENTRY = "plugins.entries.amygdala"
_GRANT = f"""Run `openclaw config set {_ENTRY} '{{"enabled":true,"hooks":{{"allowConversationAccess":true}}}}'`."""
# Before a person's words: events such as a command's output, what the channel says of the chat, and the time.
_ADDED = re.compile(
    r"\A(?:\s*+System(?: \(untrusted\))?:.*|\s*+.*⟦openclaw:ctx⟧\n```json\n.*\n```"
    r"|\s*+\[\w{3} \d{4}-\d\d-\d\d [^\]\n]*\])*+"
)


class OpenClaw(PluginAdapter):
    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.transcripts = OpenClawTranscripts(layout, self.event)

    def install(self, setup: Setup) -> Change:
        change = super().install(setup)
        for name, values in _MANIFESTS.items():
            file, data = InstalledFile(change.path.with_name(name), setup.footprints, name), json.dumps(values).encode()
            if file.read() != data:
                file.write(data)
                change = replace(change, changed=True)
        return replace(change, notes=(*map(str, self.obstacles(setup, Path())), *change.notes))

    def uninstall(self, setup: Setup) -> Change:
        bridge = Bridge(self.layout, setup)
        changed = bridge.uninstall(*_MANIFESTS)
        note = f"If you enabled the plugin in OpenClaw's settings, run `openclaw config unset {_ENTRY}`."
        return Change(bridge.path, changed, (note,) if changed else ())

    def obstacles(self, setup: Setup, cwd: Path) -> list[Obstacle]:
        import json5

        path = Path(setup.env.get("OPENCLAW_CONFIG_PATH") or self.layout.user(setup.env) / "openclaw.json").expanduser()
        try:
            text = decode(InstalledFile(path, setup.footprints, path).read())
            plugins = record(record(json5.loads(text.strip() or "{}")).get("plugins"))
        except (AmygdalaError, ValueError, RecursionError) as error:
            return [
                Obstacle(f"{path} cannot be read as JSON5 ({fault(error)}).", "Mend it, and run `amygdala doctor`.")
            ]
        entry, found = record(record(plugins.get("entries")).get("amygdala")), []
        hooks, allowed, denied = record(entry.get("hooks")), plugins.get("allow"), plugins.get("deny")
        if plugins.get("enabled") is False:
            found.append(Obstacle(f"{path} switches all plugins off.", "Remove `plugins.enabled`."))
        if isinstance(denied, list) and "amygdala" in denied:
            found.append(Obstacle(f"{path} denies the plugin.", 'Take "amygdala" out of `plugins.deny`.'))
        if isinstance(allowed, list) and allowed and "amygdala" not in allowed:
            found.append(Obstacle(f"{path} allows only other plugins.", 'Add "amygdala" to `plugins.allow`.'))
        granted = entry.get("enabled") is True and hooks.get("allowConversationAccess") is True
        if not granted or hooks.get("allowPromptInjection") is False:
            found.append(Obstacle("OpenClaw is not guarded until the plugin is enabled and may read prompts.", _GRANT))
        return found

    def _words(self, payload: Payload) -> tuple[str, bool]:
        text = required(payload, "text")
        own = _ADDED.sub("", text).strip()
        trigger, origin = optional(payload, "trigger"), optional(payload, "origin")
        by_person = trigger in ("", "user") and origin in ("", "external_user")
        return (own, False) if own and by_person else (text, True)

    def _tool(self, name: str, payload: Payload) -> str:
        return f"mcp__{name}" if "__" in name and not name.startswith("mcp__") else name

    def _path(self, text: str, env: Mapping[str, str]) -> str:
        path = text.removeprefix("@")
        return env["HOME"] + path[1:] if env.get("HOME") and (path == "~" or path.startswith("~/")) else path

    def _with_result(self, event: Event, call: Call, payload: Payload) -> Event:
        outcome = Outcome.FAILED if payload.get("failed") is True or payload.get("exit") else Outcome.WORKED
        if call.tool is Tool.SHELL and payload.get("exit") is None and payload.get("status") != "error":
            outcome = Outcome.UNKNOWN  # it timed out, waits for approval or goes on running
        running = call.tool is Tool.SHELL and payload.get("status") == "running"
        return replace(event, output=optional(payload, "output"), outcome=outcome, background=running)


ADAPTER = OpenClaw(LAYOUTS["openclaw"])
