"""What only a person may do in the ledger. The agents' tools and the hard rule for the command line share it."""

from collections.abc import Mapping

from amygdala_core.ledger.entries import member
from amygdala_core.ledger.incident import Incident, Severity, Source, Status
from amygdala_core.ledger.ledger import Ledger
from amygdala_core.model.errors import AmygdalaError

_CLOSES = "only a person closes or deletes an incident that the guard opened"
_RECORDED = ("title", "description", "reason", "recommendation")


def forbidden(ledger: Ledger, action: str, arguments: Mapping[str, object]) -> str:
    """Why an agent may not do this, or nothing. Bad arguments are left for the action to report."""
    action, id = action.replace("-", "_"), arguments.get("id")
    if action == "assess":
        forged = member(Source, str(arguments.get("source"))) is Source.GUARD
        return "only the guard opens an incident with source guard" if forged else ""
    if not isinstance(id, str) or not (action == "update" or _closes(action, arguments)):
        return ""
    try:
        incident = ledger.get(id)
    except AmygdalaError:
        return ""
    if incident.source is not Source.GUARD:
        return ""
    return _talks_down(incident, arguments) if action == "update" else _CLOSES


def _closes(action: str, arguments: Mapping[str, object]) -> bool:
    status = member(Status, str(arguments.get("status")))
    return action in ("resolve", "accept", "delete") or (action == "set_status" and bool(status and status.final))


def _talks_down(incident: Incident, arguments: Mapping[str, object]) -> str:
    order, severity = list(Severity), member(Severity, str(arguments.get("severity")))
    if severity and order.index(severity) < order.index(incident.severity):
        return "only a person lowers the severity of an incident that the guard opened"
    for name in _RECORDED:
        if arguments.get(name) not in (None, getattr(incident, name)):
            return f"only a person changes the {name} of an incident that the guard opened"
    return ""
