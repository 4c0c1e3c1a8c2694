"""The real pi, against a scripted model."""

import json
from pathlib import Path

from tests.support.project import write
from tests.support.real_agents import RealAgent
from tests.support.scripted_model import AnthropicModel, Use


class Pi(RealAgent):
    name = "pi"
    model = AnthropicModel
    flags = ()

    def shell(self, command):
        return Use("bash", {"command": command})

    def ledger(self, action, **arguments):
        return Use("amygdala", {"action": action, **arguments})

    def launch(self, prompt, url):
        provider = {"baseUrl": url, "api": "anthropic-messages", "apiKey": "dummy", "models": [{"id": "m"}]}
        write(Path.home(), {".pi/agent/models.json": json.dumps({"providers": {"fake": provider}})})
        variables = {"PI_OFFLINE": "1", "PI_TELEMETRY": "0", "PI_SKIP_VERSION_CHECK": "1"}
        return ["--provider", "fake", "--model", "m", *self.flags, "-p", prompt], variables
