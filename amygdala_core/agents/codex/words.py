"""Tells the user's own words from what Codex writes in their place."""

import json
import re
from contextlib import suppress

from amygdala_core.agents.payload import decoded, optional, record, records
from amygdala_core.agents.tool_calls import explained, options_of
from amygdala_core.model.event import Call, Utterance, Voice

# Codex names its tags with an underscore, which the HTML that people paste seldom has.
_MACHINE = re.compile(
    r"<(?:[a-z]+_\w+|skill|heartbeat)[\s>]"
    r"|# AGENTS\.md instructions"
    r"|Another language model started to solve this problem"
)
_ANSWERS = re.compile(r"<send_user_message_question_reply>\s*")
_ANSWERS_END = "</send_user_message_question_reply>"
_ATTACHED = ("# Context from my IDE setup", "# Files mentioned by the user")
_REQUEST = re.compile(r"^## My request(?: for Codex)?:", re.MULTILINE)


def prompt(text: str) -> tuple[str, bool]:
    """The words, and whether a machine wrote them. What an editor attached to a person's prompt is left out."""
    head = text.lstrip()
    if head.startswith(_ATTACHED):
        *attached, request = _REQUEST.split(head)
        return (request.strip(), bool(_ANSWERS.match(request.strip()))) if attached else (text, True)
    return text, bool(_MACHINE.match(head))


def answers(text: str) -> tuple[Utterance, ...]:
    """Answers that come as a prompt. Each repeats its question, which stays the agent's text."""
    pairs: list[Utterance] = []
    rest = text.strip()
    with suppress(ValueError, RecursionError):
        while opening := _ANSWERS.match(rest):
            items, end = json.JSONDecoder().raw_decode(rest, opening.end())
            for item in map(record, items if isinstance(items, list) else [items]):
                question, answer = item.get("question"), item.get("answer")
                if isinstance(answer, str) and answer.strip():
                    pairs += Utterance(Voice.REPLY, str(question or "")), Utterance(Voice.ANSWER, answer)
            rest = rest[end:].lstrip().removeprefix(_ANSWERS_END).lstrip()
    if pairs and rest and not _MACHINE.match(rest):
        pairs.append(Utterance(Voice.ANSWER, rest))
    return tuple(pairs)


def said(call: Call, output: str) -> tuple[Utterance, ...]:
    """Only the result counts: the model writes the call's arguments, and could put answers there."""
    answers = record(decoded(output).get("answers"))
    pairs: list[Utterance] = []
    for question in records(call.arguments.get("questions")):
        chosen = record(answers.get(optional(question, "id"))).get("answers")
        if chosen and isinstance(chosen, list):
            options = options_of(question)
            lines = (explained(each, options) for each in map(str, chosen))
            answer = "\n".join(line.removeprefix("user_note: ") for line in lines)
            pairs += Utterance(Voice.REPLY, optional(question, "question")), Utterance(Voice.ANSWER, answer)
    return tuple(pairs)
