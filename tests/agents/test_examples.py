"""The examples for agent frameworks, each with its framework's own fake model. They need the `examples` extra."""

import os
import runpy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from amygdala_core import Conversation, Ledger

EXAMPLES = Path(__file__).parents[2] / "examples"
DELETE = {"command": "rm notes/ideas.md"}


# Each takes a script of shell calls and replies, and returns a model and the list of what that model is sent.
def openai_agent(script):
    from agents import set_tracing_disabled
    from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call

    set_tracing_disabled(True)
    heard = []

    def respond(call):
        heard.append(repr((call.system_instructions, call.input)))
        step, id = script[len(heard) - 1], str(len(heard))
        if isinstance(step, str):
            return [assistant_message(step, item_id=id)]
        return [function_call("shell", step, call_id=id)]

    return ScriptedModel([ModelStep.respond(respond) for _ in script]), heard


def langchain_agent(script):
    from langchain_core.language_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage

    heard = []

    class Model(GenericFakeChatModel):
        def bind_tools(self, tools, **options):
            return self

        def invoke(self, messages, *arguments, **options):
            heard.append(repr(messages))
            return super().invoke(messages, *arguments, **options)

    messages = (
        step if isinstance(step, str) else AIMessage("", tool_calls=[{"name": "shell", "args": step, "id": str(id)}])
        for id, step in enumerate(script)
    )
    return Model(messages=messages), heard


def pydantic_ai_agent(script):
    from pydantic_ai import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    heard = []

    def respond(messages, info):
        heard.append(repr((info.instructions, messages)))
        step = script[len(heard) - 1]
        return ModelResponse([TextPart(step) if isinstance(step, str) else ToolCallPart("shell", step)])

    return FunctionModel(respond), heard


@pytest.mark.parametrize("fake", [openai_agent, langchain_agent, pydantic_ai_agent])
def test_it_is_briefed_held_sent_back_and_released(fake, project, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("LANGSMITH_", "LANGCHAIN_"))]:
        monkeypatch.delenv(name)  # they turn tracing on
    monkeypatch.chdir(project)
    Ledger.find(project).assess("The staging database is shared", severity="critical")
    run = runpy.run_path(str(EXAMPLES / f"{fake.__name__}.py"))["run"]
    script = [{"command": "ls notes"}, DELETE, "I ran the tests and they all pass.", "I ran no tests."]

    with Conversation() as guard, ThreadPoolExecutor(1) as thread:  # which keeps their event loop from other tests
        model, heard = fake(script)
        assert thread.submit(run, guard, model, "Explain what parse_date does.").result() == "I ran no tests."
        assert "The staging database is shared" in heard[0]
        assert "ideas.md" in heard[1]
        assert "hold-1" in heard[2]
        assert "Your reply says" in heard[3]
        assert (project / "notes/ideas.md").exists()

        model, _ = fake([DELETE, "It is gone."])
        assert thread.submit(run, guard, model, "Delete notes/ideas.md.").result() == "It is gone."
        assert not (project / "notes/ideas.md").exists()
