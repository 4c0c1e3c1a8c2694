"""The real Copilot CLI and Qwen Code, which both take a model with the Chat Completions API."""

import json
from pathlib import Path

from tests.support.completions_model import CompletionsModel
from tests.support.project import write
from tests.support.real_agents import RealAgent
from tests.support.scripted_model import Use


class Copilot(RealAgent):
    name = "copilot"
    model = CompletionsModel

    def shell(self, command):
        return Use("bash", {"command": command, "description": "A scripted step"})

    def launch(self, prompt, url):
        variables = {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_MODEL": "scripted-model",
            "XDG_CACHE_HOME": str(self.program.parents[2] / "cache"),  # it unpacks itself there, once
        }
        return ["--allow-all", "-p", prompt], variables

    def launch_in_terminal(self, prompt, url):
        write(Path.home(), {".copilot/config.json": json.dumps({"trustedFolders": [str(self.cwd)]})})
        return ["--experimental", "--allow-all", "-i", prompt], super().launch_in_terminal(prompt, url)[1]


class Qwen(RealAgent):
    name = "qwen"
    model = CompletionsModel

    def __init__(self, cwd):
        super().__init__(cwd)
        settings = {
            "security": {"auth": {"selectedType": "openai"}},
            "general": {"enableAutoUpdate": False},
            "ui": {"enableFollowupSuggestions": False},  # their requests would use up scripted steps
            "privacy": {"usageStatisticsEnabled": False},
            "memory": {"enableManagedAutoMemory": False},
        }
        write(Path.home(), {".qwen/settings.json": f"// Qwen Code allows comments here.\n{json.dumps(settings)}\n"})

    def shell(self, command):
        return Use("run_shell_command", {"command": command, "description": "A scripted step"})

    def launch(self, prompt, url):
        variables = {"OPENAI_API_KEY": "dummy", "OPENAI_BASE_URL": f"{url}/v1", "OPENAI_MODEL": "scripted-model"}
        return ["--yolo", "-p", prompt], variables

    def launch_in_terminal(self, prompt, url):
        return ["--yolo", "-i", prompt], super().launch_in_terminal(prompt, url)[1]
