"""The real Codex, and a scripted model that speaks the Responses API."""

import json
import os
from pathlib import Path

from tests.support.real_agents import RealAgent
from tests.support.scripted_model import ScriptedModel, Use

CONFIG = """\
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false

[features]
plugins = false
apps = false
daemon_auto_start = false

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
"""


class ResponsesModel(ScriptedModel):
    """A step may also be a function of the results so far."""

    def respond(self, path, request):
        added = [item["tools"] for item in request["input"] if item.get("type") == "additional_tools"]
        request = {"tools": added, **request}  # code mode lists its tools among the input
        step = "{}" if (request.get("text") or {}).get("format") else self.next_step(request)
        step = step(self.results()) if callable(step) else step
        number = len(self.requests)
        if not isinstance(step, Use):
            content = [{"type": "output_text", "text": step}]
            item = {"type": "message", "role": "assistant", "id": f"msg_{number}", "content": content}
        elif step.tool in ("apply_patch", "exec"):
            item = {"type": "custom_tool_call", "call_id": f"call_{number}", "name": step.tool, **step.arguments}
        else:
            arguments = json.dumps(step.arguments)
            item = {"type": "function_call", "call_id": f"call_{number}", "name": step.tool, "arguments": arguments}
        usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
        events = {
            "response.created": {"response": {"id": f"resp_{number}"}},
            "response.output_item.done": {"item": item},
            "response.completed": {"response": {"id": f"resp_{number}", "usage": usage}},
        }
        lines = (f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n" for name, data in events.items())
        return "text/event-stream", "".join(lines)

    def results(self):
        outputs = [item["output"] for item in self.requests[-1]["input"] if item.get("type", "").endswith("_output")]
        return [o if isinstance(o, str) else "".join(part.get("text", "") for part in o) for o in outputs]


class Codex(RealAgent):
    """With a model that calls each tool itself."""

    name = "codex"
    model = ResponsesModel
    flags = ("--dangerously-bypass-hook-trust", "--dangerously-bypass-approvals-and-sandbox")
    choice = ("--model", "gpt-5.5")

    def call(self, tool, arguments):
        return Use(tool, arguments if isinstance(arguments, dict) else {"input": arguments})

    def shell(self, command, **options):
        return self.call("exec_command", {"cmd": command, "login": False, **options})

    def patch(self, body):
        return self.call("apply_patch", f"*** Begin Patch\n{body}\n*** End Patch\n")

    def launch(self, prompt, url):
        (Path.home() / ".codex/config.toml").write_text(CONFIG.format(url=url))
        return ["exec", *self.flags, *self.choice, prompt], {"SCRIPTED_KEY": "dummy"}

    def launch_in_terminal(self, prompt, url):
        arguments, variables = super().launch_in_terminal(prompt, url)
        with (Path.home() / ".codex/config.toml").open("a") as config:
            config.write(f'[projects."{self.cwd}"]\ntrust_level = "trusted"\n')
        return arguments, {**variables, "PATH": f"{self.program.parent}{os.pathsep}{os.environ['PATH']}"}


class DefaultCodex(Codex):
    """With the default model, which calls the tools from scripts: code mode."""

    choice = ()

    def call(self, tool, arguments):
        return Use("exec", {"input": f"text(await tools.{tool}({json.dumps(arguments)}));"})
