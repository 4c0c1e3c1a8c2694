"""Tells the user's own words from what Gemini and its hooks write in their place."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from amygdala_core.agents.gemini.tools import Result
from amygdala_core.agents.hook_protocol import SIGNATURE
from amygdala_core.agents.payload import decoded, optional, record, records
from amygdala_core.agents.tool_calls import explained, options_of
from amygdala_core.model.event import Call, Outcome, Tool, Utterance, Voice

_MACHINE = re.compile(rf"{SIGNATURE}|\[?System: |<(?:session_context|state_snapshot)>|Please continue\.\Z")
_OPEN, _CLOSE = "<hook_context>", "</hook_context>"
_ATTACHED = "--- Content from referenced files ---"
_PLAN_PATH = re.compile(r"^The approved implementation plan is stored at: (/.+)$", re.MULTILINE)
_PLAN_LENGTH = 100_000


def prompt(text: str) -> tuple[str, bool]:
    """The words, and whether a machine wrote them. Hooks' context and the files named with `@` are left out."""
    head, *contexts = text.partition(_ATTACHED)[0].split(_OPEN)
    own = (head + "".join(part.rpartition(_CLOSE)[2] for part in contexts if _CLOSE in part)).strip()
    return (text, True) if not own or _MACHINE.match(own) else (own, False)


def said(call: Call, result: Result) -> tuple[Utterance, ...]:
    """Only the result counts: the model writes the call's arguments, and could put answers there."""
    if result.outcome is not Outcome.WORKED:
        return ()
    if call.tool is Tool.QUESTION:
        return tuple(_answers(call, result.output))
    plan = _approved_plan(result.output) if call.tool is Tool.PLAN else ""
    return (Utterance(Voice.PLAN, plan),) if plan else ()


def _answers(call: Call, output: str) -> Iterator[Utterance]:
    answers = record(decoded(output).get("answers"))
    for index, question in enumerate(records(call.arguments.get("questions"))):
        if answer := optional(answers, str(index)):
            options = options_of(question)
            labels = [answer] if answer in options else answer.split(", ")
            if all(label in options for label in labels):
                answer = "\n".join(explained(label, options) for label in labels)
            yield Utterance(Voice.REPLY, optional(question, "question"))
            yield Utterance(Voice.ANSWER, answer)


def _approved_plan(output: str) -> str:
    found = _PLAN_PATH.search(output) if output.startswith("Plan approved.") else None
    if found and os.path.isfile(found[1]):
        with suppress(OSError), open(found[1], encoding="utf-8", errors="replace") as file:
            return file.read(_PLAN_LENGTH)
    return ""
