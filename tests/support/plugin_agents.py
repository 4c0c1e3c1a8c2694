"""The real opencode and OpenClaw, against a scripted model."""

import json
import socket
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from tests.support.project import write
from tests.support.real_agents import RealAgent
from tests.support.scripted_model import AnthropicModel, Use

_DIRECT = build_opener(ProxyHandler({}))


class Opencode(RealAgent):
    name = "opencode"
    model = AnthropicModel

    def shell(self, command):
        return Use("bash", {"command": command})

    def launch(self, prompt, url):
        provider = {"npm": "@ai-sdk/anthropic", "options": {"baseURL": url, "apiKey": "dummy"}, "models": {"m": {}}}
        settings = {"model": "fake/m", "enabled_providers": ["fake"], "provider": {"fake": provider}, "snapshot": False}
        off = {f"OPENCODE_DISABLE_{x}": "1" for x in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")}
        return ["run", prompt], {"OPENCODE_CONFIG_CONTENT": json.dumps(settings), "npm_config_offline": "true", **off}

    def launch_in_terminal(self, prompt, url):
        return ["--prompt", prompt], super().launch_in_terminal(prompt, url)[1]


class OpenClaw(RealAgent):
    """In a terminal it is the Gateway, which takes its prompts from `send`."""

    name = "openclaw"
    model = AnthropicModel

    def shell(self, command):
        return Use("exec", {"command": command, "yieldMs": 60_000})

    def launch(self, prompt, url):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        provider = {
            "baseUrl": url,
            "api": "anthropic-messages",
            "apiKey": "dummy",
            "models": [{"id": "m", "name": "m"}],
        }
        entry = {"enabled": True, "hooks": {"allowConversationAccess": True}}
        chat = {"endpoints": {"chatCompletions": {"enabled": True}}}
        settings = {
            "models": {"providers": {"fake": provider}, "catalogRefresh": {"enabled": False}},
            "agents": {"defaults": {"model": "fake/m", "workspace": str(self.cwd), "skipBootstrap": True}},
            "logging": {"file": str(Path.home() / "openclaw.log")},
            "update": {"checkOnStart": False},
            "discovery": {"mdns": {"mode": "off"}},
            "gateway": {"mode": "local", "port": self.port, "auth": {"mode": "token", "token": "dummy"}, "http": chat},
            "plugins": {"allow": ["amygdala"], "slots": {"memory": "none"}, "entries": {"amygdala": entry}},
        }
        write(Path.home(), {".openclaw/openclaw.json": json.dumps(settings)})
        return ["agent", "--local", "--session-id", "one", "--message", prompt], {"OPENCLAW_NO_RESPAWN": "1"}

    def launch_in_terminal(self, prompt, url):
        return ["gateway", "run", "--bind", "loopback"], self.launch(prompt, url)[1]

    def ready(self):
        with suppress(OSError), _DIRECT.open(f"http://127.0.0.1:{self.port}/readyz", timeout=60):
            return True
        return False

    def send(self, prompt):
        """Returns when the turn has ended."""
        body = {"model": "openclaw", "user": "dev", "messages": [{"role": "user", "content": prompt}]}
        headers = {"Authorization": "Bearer dummy", "Content-Type": "application/json"}
        request = Request(f"http://127.0.0.1:{self.port}/v1/chat/completions", json.dumps(body).encode(), headers)
        _DIRECT.open(request, timeout=240).close()
