"""Tells the user's own words from what Claude Code writes in their place."""

import re

from amygdala_core.agents.payload import Payload, optional, record, records
from amygdala_core.agents.tool_calls import explained, options_of
from amygdala_core.model.event import Call, Tool, Utterance, Voice

# The harness names its tags with a hyphen or an underscore, which the HTML that people paste seldom has.
_MACHINE = re.compile(
    r"<(?:[a-z]+[-_][\w-]+|channel|tick|summary)[\s>]"
    r"|\w+(?::\w+)? hook (?:feedback|error|blocking error|additional context)"
    r"|This session is being continued from a previous conversation"
    r"|Caveat: The messages below were generated"
    r"|Base directory for this skill:"
    r"|The following one-shot scheduled tasks? w(?:as|ere) missed|# (?:/loop tick|Autonomous loop )"
    r"|Another Claude session sent a message"
    r"|\[(?:Request interrupted|SYSTEM NOTIFICATION)"
)
_ATTACHMENTS = ("system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "task-notification")
_COMMAND = re.compile(r"<command-(name|args)>(.*?)</command-\1>", re.DOTALL)
_ANSWERED = re.compile(
    r"User has answered your questions?:|Your questions? ha(?:ve|s) been answered:|The user answered"
)
_ANSWER_END = re.compile(r'"(?:\. (?:You can now|Read the)|\.?\s*$| (?:user notes|selected preview):)')


def prompt(text: str) -> tuple[str, bool]:
    """The words, and whether a machine wrote them. What the harness attached to a person's prompt is left out."""
    head = text.lstrip()
    if head.startswith(("<command-name>", "<command-message>")):
        parts = dict(_COMMAND.findall(head[:100_000]))
        return f"{parts.get('name', '')} {parts.get('args', '')}".strip(), False
    if head.startswith("<task-notification>"):  # it quotes a subagent, who could write the closing tag
        return text, True
    own = text
    for tag in _ATTACHMENTS:
        own = _without(own, tag)
    if _MACHINE.match(own.lstrip()) or (own != text and not own.strip()):
        return text, True
    return own if own == text else own.strip(), False


def said(call: Call, response: object, output: str) -> tuple[Utterance, ...]:
    """Only the result counts: the model writes the call's arguments, and could put answers there."""
    fields = record(response)
    if call.tool is Tool.PLAN:
        pending = fields.get("awaitingLeaderApproval") or fields.get("isAgent")
        approved = not pending if fields else output.startswith("User has approved")
        plan = optional(fields, "plan") or optional(call.arguments, "plan") or output.partition("Approved Plan")[2]
        return (Utterance(Voice.PLAN, plan),) if approved and plan else ()
    if call.tool is not Tool.QUESTION:
        return ()
    questions = records(call.arguments.get("questions"))
    answers = record(fields.get("answers")) or _written_answers(questions, output)
    pairs: list[Utterance] = []
    for question in questions:
        asked = optional(question, "question")
        if answer := _answer_text(question, answers.get(asked)):
            notes = optional(record(record(fields.get("annotations")).get(asked)), "notes")
            pairs += Utterance(Voice.REPLY, asked), Utterance(Voice.ANSWER, f"{answer}\n{notes}".strip())
    return tuple(pairs)


def _without(text: str, tag: str) -> str:
    head, opened, rest = text.partition(f"<{tag}>")
    kept = [head]
    if opened:
        kept += (part.partition(f"</{tag}>")[2] if f"</{tag}>" in part else "" for part in rest.split(opened))
    return "".join(kept)


def _written_answers(questions: list[Payload], output: str) -> dict[str, str]:
    """Reads `"QUESTION"="ANSWER", ...`, in which neither side escapes its quotes."""
    if not _ANSWERED.match(output):
        return {}
    markers = {asked: f'"{asked}"="' for asked in (optional(question, "question") for question in questions)}
    answers = {}
    for asked, marker in markers.items():
        if rest := output.partition(marker)[2]:
            for other in markers.values():
                rest = rest.partition(f", {other}")[0]
            answers[asked] = _ANSWER_END.split(rest, maxsplit=1)[0]
    return answers


def _answer_text(question: Payload, answer: object) -> str:
    """Several chosen labels arrive joined by commas, before any text of the user's own."""
    text = ", ".join(map(str, answer)) if isinstance(answer, list) else answer if isinstance(answer, str) else ""
    options = options_of(question)
    chosen, rest = [], f"{text}, "
    while label := max((label for label in options if rest.startswith(f"{label}, ")), key=len, default=""):
        chosen.append(label)
        rest = rest.removeprefix(f"{label}, ")
    if rest and not question.get("multiSelect"):
        return text
    lines = [explained(label, options) for label in chosen]
    return "\n".join([*lines, rest.removesuffix(", ")]).strip()
