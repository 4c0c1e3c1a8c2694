"""The ledger's ten actions and `gate`. A command's parameters only declare its flags; `_run` reads them by name."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from amygdala_core.model.errors import AmygdalaError
from amygdala_tui.cli.ledger.arguments import LedgerCommand, gather
from amygdala_tui.cli.output import AsJson, counted, show, show_json, warn

if TYPE_CHECKING:
    from amygdala_core.ledger import Incident, Ledger

_SEVERITIES = "low, medium, high, critical"
_CATEGORIES = "blocker, security, data_loss, regression, dependency, scope, policy, uncertainty, unknown"
_RECOMMENDATIONS = "continue, retry, pause, replan, convene_magi, human_review, stop"
_SOURCES = "manual, axon, cortex, cerebel, ganglion, lion, synapse, magi, guard"
_STATUSES = "open, acknowledged, mitigating, escalated, resolved, accepted, cancelled"

Words = Annotated[list[str] | None, typer.Argument(metavar="KEY=VALUE", help="Any option, as key=value.")]
IdWords = Annotated[
    list[str] | None, typer.Argument(metavar="ID KEY=VALUE", help="The incident, then any option as key=value.")
]
Id = Annotated[str | None, typer.Option(help="The incident, if it does not come first.")]
Description = Annotated[str | None, typer.Option(help="What happened or could happen.")]
Title = Annotated[str | None, typer.Option(help="One line; by default the start of the description.")]
Severity = Annotated[str | None, typer.Option(help=_SEVERITIES)]
Category = Annotated[str | None, typer.Option(help=_CATEGORIES)]
Recommendation = Annotated[str | None, typer.Option(help=_RECOMMENDATIONS)]
Reason = Annotated[str | None, typer.Option(help="Why it is rated so.")]
Plan = Annotated[list[str] | None, typer.Option(help="A step. Repeat it, or separate steps with ';'.")]
Assignee = Annotated[str | None, typer.Option(help="Who deals with it.")]
Related = Annotated[list[str] | None, typer.Option(help="Tasks, runs or incidents, separated by commas.")]
Note = Annotated[str | None, typer.Option(help="A note for the timeline.")]
Author = Annotated[str | None, typer.Option(help="Who writes the note.")]


def assess(
    context: typer.Context,
    words: Words = None,
    description: Description = None,
    title: Title = None,
    source: Annotated[str | None, typer.Option(help=_SOURCES)] = None,
    source_id: Annotated[str | None, typer.Option(help="The source's own id for the task or run.")] = None,
    severity: Severity = None,
    category: Category = None,
    recommendation: Recommendation = None,
    reason: Reason = None,
    mitigation_plan: Plan = None,
    assigned_to: Assignee = None,
    related_ids: Related = None,
    author: Annotated[str | None, typer.Option(help="Who reports it; adds a first note.")] = None,
    as_json: AsJson = False,
) -> None:
    """Open an incident. Triage infers what you leave out.

    amygdala assess "Force-pushed over main" source=lion
    """
    _run(context, "assess", "description")


def update(
    context: typer.Context,
    words: IdWords = None,
    id: Id = None,
    description: Description = None,
    title: Title = None,
    severity: Severity = None,
    category: Category = None,
    recommendation: Recommendation = None,
    reason: Reason = None,
    mitigation_plan: Plan = None,
    assigned_to: Assignee = None,
    related_ids: Related = None,
    as_json: AsJson = False,
) -> None:
    """Change an incident's details.

    amygdala update risk-001 severity=high assigned_to=ops
    """
    _run(context, "update", "id")


def set_status(
    context: typer.Context,
    words: IdWords = None,
    id: Id = None,
    status: Annotated[str | None, typer.Option(help=_STATUSES)] = None,
    note: Note = None,
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Move an incident to another status. Also spelled set-status.

    amygdala set_status risk-001 mitigating note="Restoring from the mirror"
    """
    _run(context, "set_status", "id", "status", "note")


def add_note(
    context: typer.Context,
    words: IdWords = None,
    id: Id = None,
    note: Note = None,
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Add a note to an incident. Also spelled add-note.

    amygdala add_note risk-001 "Ops has been paged" author=ana
    """
    _run(context, "add_note", "id", "note")


def resolve(
    context: typer.Context,
    words: IdWords = None,
    id: Id = None,
    note: Note = None,
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Close one or more incidents as dealt with.

    amygdala resolve risk-001 risk-002 note="Key rotated"
    """
    _run(context, "resolve", "id", "note")


def accept(
    context: typer.Context,
    words: IdWords = None,
    id: Id = None,
    note: Note = None,
    author: Author = None,
    as_json: AsJson = False,
) -> None:
    """Close one or more incidents as a risk worth taking.

    amygdala accept risk-001 note="Only test data is affected"
    """
    _run(context, "accept", "id", "note")


def get(context: typer.Context, words: IdWords = None, id: Id = None, as_json: AsJson = False) -> None:
    """Show one incident, with its plan and notes."""
    _run(context, "get", "id")


def delete(context: typer.Context, words: IdWords = None, id: Id = None, as_json: AsJson = False) -> None:
    """Remove an incident. Its id is never used again."""
    _run(context, "delete", "id")


def list_incidents(
    context: typer.Context,
    words: Words = None,
    status_filter: Annotated[str | None, typer.Option(help=_STATUSES)] = None,
    severity_filter: Severity = None,
    category_filter: Category = None,
    source_filter: Annotated[str | None, typer.Option(help=_SOURCES)] = None,
    limit: Annotated[str | None, typer.Option(metavar="N", help="At most this many: 20, or 0 for all.")] = None,
    as_json: AsJson = False,
) -> None:
    """List incidents, newest first.

    A filter's name may be short: amygdala list status=open --severity critical
    """
    _run(context, "list")


def summary(context: typer.Context, words: Words = None, as_json: AsJson = False) -> None:
    """Count incidents and show those that need attention."""
    _run(context, "summary")


def gate(as_json: AsJson = False) -> None:
    """Exit with 1 while a critical incident is unresolved.

    A corrupt ledger also fails, since its backup may lack the newest incident.
    """
    from amygdala_core.ledger import Ledger

    damage: list[str] = []
    ledger = Ledger.find(warn=damage.append)
    critical = ledger.list(severity_filter="critical", limit=0)
    blocking = [incident for incident in critical if not incident.final]
    if as_json:
        show_json({"ok": not blocking and not damage, "open_critical": [incident.id for incident in blocking]})
    elif blocking:
        from amygdala_tui.cli.ledger.views import incident_table

        count = counted(len(blocking), "critical incident is", "critical incidents are")
        show(incident_table(blocking), f"{count} unresolved. Use amygdala resolve or accept.")
    elif not damage:
        show("No critical incident is unresolved.")
    if damage:
        raise AmygdalaError("storage", damage[0])
    _name(ledger.path)
    if blocking:
        raise typer.Exit(1)


def _run(context: typer.Context, action: str, *bare: str) -> None:
    """`bare` names the arguments that may come without a key, in order."""
    from amygdala_core.ledger import ACTIONS, Ledger, perform

    flags = dict(context.params)
    as_json = flags.pop("as_json")
    arguments = gather(ACTIONS[action], flags.pop("words") or (), flags, bare)
    ledger = Ledger.find(warn=warn)
    several = isinstance(arguments.get("id"), list)
    result = _move_all(ledger, action, arguments) if several else perform(ledger, action, arguments)
    if as_json:
        show_json([incident.to_json() for incident in result] if isinstance(result, list) else result.to_json())
    else:
        from amygdala_tui.cli.ledger.views import view

        show(*view(action, arguments, result))
    if action in ("list", "summary"):
        _name(ledger.path)


def _move_all(ledger: "Ledger", action: str, arguments: Mapping[str, Any]) -> list["Incident"]:
    from amygdala_core.ledger import ACTIONS

    if unknown := arguments.keys() - {argument.name for argument in ACTIONS[action].arguments}:
        raise AmygdalaError("invalid_arg", f"{action} has no argument {min(unknown)!r}")
    status = {"resolve": "resolved", "accept": "accepted"}.get(action) or arguments.get("status", "")
    return ledger.set_status_many(arguments["id"], status, note=arguments.get("note"), author=arguments.get("author"))


def _name(path: Path) -> None:
    """On stderr, so that a program reading the output finds only the answer."""
    sys.stdout.flush()
    warn(f"read the ledger {path}" if path.exists() else f"there is no ledger at {path}")


def register(cli: typer.Typer) -> None:
    actions = (assess, update, set_status, add_note, resolve, accept, get, list_incidents, summary, delete)
    for function in actions:
        name = "list" if function is list_incidents else function.__name__
        for spelling in dict.fromkeys((name, name.replace("_", "-"))):
            cli.command(
                spelling,
                cls=LedgerCommand,
                hidden=spelling != name,
                rich_help_panel="Incidents",
                context_settings={"ignore_unknown_options": True},
            )(function)
    cli.command(cls=LedgerCommand, rich_help_panel="Incidents")(gate)
