"""The actions by name, for callers that get their arguments as data: the CLI, a tool of an agent."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any, Literal

from amygdala_core.ledger.incident import Category, Incident, Recommendation, Severity, Source, Status, Summary
from amygdala_core.ledger.ledger import Ledger
from amygdala_core.ledger.values import invalid


@dataclass(frozen=True)
class Argument:
    name: str
    help: str
    type: Literal["string", "array", "integer"] = "string"  # as in JSON Schema; an array holds strings
    choices: tuple[str, ...] = ()
    required: bool = False

    def schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = {"type": self.type, "description": self.help}
        if self.choices:
            schema["enum"] = [str(choice) for choice in self.choices]
        if self.type == "array":
            schema["items"] = {"type": "string"}
        return schema


@dataclass(frozen=True)
class Action:
    help: str
    arguments: tuple[Argument, ...] = ()
    writes: bool = True

    def schema(self) -> dict[str, Any]:
        """The JSON Schema of the action's arguments."""
        return {
            "type": "object",
            "properties": {argument.name: argument.schema() for argument in self.arguments},
            "required": [argument.name for argument in self.arguments if argument.required],
            "additionalProperties": False,
        }


_ID = Argument("id", "The incident, such as risk-001.", required=True)
_DESCRIPTION = Argument("description", "What happened or could happen.")
_NOTE = Argument("note", "A note for the incident's timeline.")
_AUTHOR = Argument("author", "Who writes the note.")
_DETAILS = (
    Argument("title", "One line; by default the start of the description."),
    Argument("severity", "How much is at stake.", choices=tuple(Severity)),
    Argument("category", "What kind of risk it is.", choices=tuple(Category)),
    Argument("recommendation", "What should happen next.", choices=tuple(Recommendation)),
    Argument("reason", "Why it is rated so."),
    Argument("mitigation_plan", "The steps that deal with it.", "array"),
    Argument("assigned_to", "Who deals with it."),
    Argument("related_ids", "Tasks, runs or incidents that it concerns.", "array"),
)

ACTIONS: Mapping[str, Action] = {
    "assess": Action(
        "Open an incident. Triage infers what is not given.",
        (
            replace(_DESCRIPTION, required=True),
            *_DETAILS,
            Argument("source", "What reports it.", choices=tuple(Source)),
            Argument("source_id", "The source's own id for the task or run."),
            _AUTHOR,
        ),
    ),
    "update": Action("Change an incident's details.", (_ID, _DESCRIPTION, *_DETAILS)),
    "set_status": Action(
        "Move an incident to another status.",
        (_ID, Argument("status", "The new status.", choices=tuple(Status), required=True), _NOTE, _AUTHOR),
    ),
    "add_note": Action("Add a note to an incident.", (_ID, replace(_NOTE, required=True), _AUTHOR)),
    "resolve": Action("Close an incident as dealt with.", (_ID, _NOTE, _AUTHOR)),
    "accept": Action("Close an incident as a risk worth taking.", (_ID, _NOTE, _AUTHOR)),
    "get": Action("Show one incident.", (_ID,), writes=False),
    "list": Action(
        "List incidents, newest first.",
        (
            Argument("status_filter", "Only this status.", choices=tuple(Status)),
            Argument("severity_filter", "Only this severity.", choices=tuple(Severity)),
            Argument("category_filter", "Only this category.", choices=tuple(Category)),
            Argument("source_filter", "Only this source.", choices=tuple(Source)),
            Argument("limit", "How many at most; 20 by default, and 0 is all.", "integer"),
        ),
        writes=False,
    ),
    "summary": Action("Count incidents and show those that need attention.", writes=False),
    "delete": Action("Remove an incident. Its id is never used again.", (_ID,)),
}


def perform(ledger: Ledger, action: str, arguments: Mapping[str, object]) -> Incident | list[Incident] | Summary:
    """Checks the names here and the values in `Ledger`. An argument that is None counts as not given."""
    name = str(action).replace("-", "_")
    if name not in ACTIONS:
        raise invalid(f"no action {action!r}; the actions are {', '.join(ACTIONS)}")
    known = {argument.name: argument for argument in ACTIONS[name].arguments}
    given = {key: value for key, value in arguments.items() if value is not None}
    for key in given:
        if key not in known:
            close = get_close_matches(str(key), known, 1, 0.7)
            hint = f"did you mean {close[0]}?" if close else f"it takes {', '.join(known) or 'none'}"
            raise invalid(f"{name} has no argument {key!r}; {hint}")
    for argument in known.values():
        if argument.required and given.get(argument.name, "") == "":
            choices = f": one of {', '.join(argument.choices)}" if argument.choices else ""
            raise invalid(f"{name} needs {argument.name}{choices}")
    if not isinstance(given.get("id", ""), str):
        raise invalid("id must be text, such as risk-001")
    result: Incident | list[Incident] | Summary = getattr(ledger, name)(**given)
    return result
