"""The real Gemini CLI, and a scripted model that speaks its API."""

import json
from pathlib import Path

from tests.support.real_agents import RealAgent
from tests.support.scripted_model import ScriptedModel, Use


class GeminiModel(ScriptedModel):
    def respond(self, path, request):
        if "countTokens" in path:
            return "application/json", json.dumps({"totalTokens": 1})
        step = self.next_step(request)
        parts = [
            {"functionCall": {"name": each.tool, "args": each.arguments}} if isinstance(each, Use) else {"text": each}
            for each in (step if isinstance(step, list) else [step])  # a list is one message of several parts
        ]
        candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP", "index": 0}
        usage = {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2}
        body = json.dumps({"candidates": [candidate], "usageMetadata": usage})
        return ("text/event-stream", f"data: {body}\n\n") if "stream" in path else ("application/json", body)

    def parts(self):
        return [part for content in self.requests[-1]["contents"] for part in content["parts"]]

    def results(self):
        responses = [part["functionResponse"]["response"] for part in self.parts() if "functionResponse" in part]
        return [response.get("output") or response.get("error", "") for response in responses]


class GeminiCli(RealAgent):
    name = "gemini"
    model = GeminiModel

    def __init__(self, cwd):
        super().__init__(cwd)
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "scripted-model"},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "tools": {"useRipgrep": False},  # it would download one
        }
        path = Path.home() / ".gemini/settings.json"
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"// Gemini allows comments here.\n{json.dumps(settings, indent=2)}\n")

    def shell(self, command, **arguments):
        return Use("run_shell_command", {"command": command, **arguments})

    def launch(self, prompt, url):
        variables = {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": url, "GEMINI_CLI_NO_RELAUNCH": "true"}
        return ["--skip-trust", "--yolo", "-p", prompt], variables
