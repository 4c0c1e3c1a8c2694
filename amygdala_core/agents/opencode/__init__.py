"""opencode: what our plugin passes on of its prompts, tools and results."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from amygdala_core.agents.adapter import Obstacle, Setup
from amygdala_core.agents.opencode.transcript import OpencodeTranscripts
from amygdala_core.agents.payload import Payload, optional, record, records, required
from amygdala_core.agents.plugins.protocol import PluginAdapter
from amygdala_core.agents.tool_calls import explained, mcp_name, options_of
from amygdala_core.config.agent_layouts import LAYOUTS, Layout
from amygdala_core.model.event import Call, Event, Outcome, Tool, Utterance, Voice

_QUOTED = re.compile(r'\A"((?:\\"|[^"])*+)"(?=\n|\Z)')  # as `opencode run` passes on an argument with a space


class Opencode(PluginAdapter):
    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.transcripts = OpencodeTranscripts(layout, self.event)

    def obstacles(self, setup: Setup, cwd: Path) -> list[Obstacle]:
        switches = ["OPENCODE_PURE", *(["OPENCODE_DISABLE_PROJECT_CONFIG"] if setup.project else [])]
        on = [name for name in switches if setup.env.get(name, "").lower() in ("1", "true")]
        return [Obstacle(f"{name} is set, so opencode does not load the plugin.", "Unset it.") for name in on]

    def _words(self, payload: Payload) -> tuple[str, bool]:
        text = required(payload, "text")
        if payload.get("headless") is True:
            text = _QUOTED.sub(lambda found: found[1].replace('\\"', '"'), text)
        return text, payload.get("synthetic") is True

    def _tool(self, name: str, payload: Payload) -> str:
        servers = (re.sub(r"[^\w-]", "_", server, flags=re.ASCII) for server in record(payload.get("servers")))
        return mcp_name(name, "_", servers)

    def _with_result(self, event: Event, call: Call, payload: Payload) -> Event:
        output = optional(payload, "output")
        if payload.get("failed") is True:
            cut_short = output == "Tool execution aborted"
            return replace(event, output=output, outcome=Outcome.UNKNOWN if cut_short else Outcome.FAILED)
        status = payload.get("exit") if call.tool is Tool.SHELL else 0  # none after a timeout or an abort
        outcome = Outcome.UNKNOWN if status is None else Outcome.FAILED if status else Outcome.WORKED
        said = tuple(_answers(call, payload.get("answers"))) if call.tool is Tool.QUESTION else ()
        return replace(event, output=output, outcome=outcome, said=said)


def _answers(call: Call, answers: object) -> Iterator[Utterance]:
    """One list of labels for each question."""
    questions = records(call.arguments.get("questions"))
    for question, labels in zip(questions, answers if isinstance(answers, list) else [], strict=False):
        if labels and isinstance(labels, list):
            options = options_of(question)
            lines = (explained(str(label), options) for label in labels)
            yield Utterance(Voice.REPLY, optional(question, "question"))
            yield Utterance(Voice.ANSWER, "\n".join(lines))


ADAPTER = Opencode(LAYOUTS["opencode"])
