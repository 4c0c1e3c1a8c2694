"""Incidents for a person at a terminal of 80 columns or more."""

from collections.abc import Mapping, Sequence

from rich import box
from rich.console import RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from amygdala_core.ledger import Incident, Severity, Summary, parse_time
from amygdala_tui.text import visible

_STYLES = {Severity.CRITICAL: "bold red", Severity.HIGH: "yellow", Severity.MEDIUM: "cyan", Severity.LOW: "default"}
_SHOWN = 20


def view(
    action: str, arguments: Mapping[str, object], result: Incident | list[Incident] | Summary
) -> list[RenderableType]:
    if isinstance(result, Summary):
        return _summary(result)
    if isinstance(result, Incident):
        return [f"Deleted {result.id}: {_line(result.title)}"] if action == "delete" else [_panel(result)]
    if not result:
        return ["No incident matches." if arguments.keys() - {"limit"} else "No incidents."]
    if action == "list" and "limit" not in arguments and len(result) == _SHOWN:
        return [incident_table(result), f"The newest {_SHOWN}; limit=0 shows all."]
    return [incident_table(result)]


def incident_table(incidents: Sequence[Incident]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in ("Id", "Severity", "Status", "Next"):
        table.add_column(heading, no_wrap=True, max_width=24)
    table.add_column("Title", overflow="fold")
    for incident in incidents:
        table.add_row(
            Text(visible(incident.id)),
            _severity(incident.severity),
            Text(incident.status),
            Text("" if incident.final else incident.recommendation),
            Text(_line(incident.title)),
            style="dim" if incident.final else None,
        )
    return table


def _panel(incident: Incident) -> Panel:
    rows = {
        "Title": incident.title if incident.title.rstrip("…") not in " ".join(incident.description.split()) else "",
        "What": incident.description,
        "Recommended" if incident.final else "Next": incident.recommendation,
        "Reason": incident.reason,
        "Plan": "\n".join(f"{number}. {step}" for number, step in enumerate(incident.mitigation_plan, 1)),
        "Source": " ".join(filter(None, (incident.source, incident.source_id))),
        "Assigned": incident.assigned_to,
        "Related": ", ".join(incident.related_ids),
        "Opened": _local(incident.created_at),
        "Closed": _local(incident.resolved_at or ""),
    }
    grid = _grid()
    for label, value in rows.items():
        if value:
            grid.add_row(label, Text(visible(value, lines=True)))
    for number, note in enumerate(incident.notes):
        byline = Text(visible(f"{_local(note.ts)} {note.author or ''}".strip()), "dim")
        grid.add_row("" if number else "Notes", Text.assemble(byline, "  ", visible(note.text, lines=True)))
    heading = [Text(visible(incident.id), "bold"), _severity(incident.severity)]
    title = Text(" · ").join([*heading, Text(incident.category), Text(incident.status)])
    return Panel(grid, title=title, title_align="left")


def _summary(summary: Summary) -> list[RenderableType]:
    if not summary.total:
        return ["No incidents."]
    grid = _grid()
    grid.add_row("Incidents", str(summary.total))
    grid.add_row("Status", ", ".join(f"{count} {name}" for name, count in summary.by_status.items() if count))
    severities = reversed(summary.by_severity.items())
    grid.add_row("Severity", ", ".join(f"{count} {name}" for name, count in severities if count))
    critical = ", ".join(summary.open_critical[:_SHOWN]) + (", …" if len(summary.open_critical) > _SHOWN else "")
    grid.add_row("Open critical", Text(visible(critical), _STYLES[Severity.CRITICAL]) if critical else "none")
    if not summary.needs_attention:
        return [grid, "", "Nothing needs attention. Recent:", incident_table(summary.recent)]
    gravest = sorted(summary.needs_attention, key=lambda incident: -list(Severity).index(incident.severity))
    cut = f", the gravest {_SHOWN}" if len(gravest) > _SHOWN else ""
    return [grid, "", Text(f"Needs attention ({len(gravest)}{cut})", "bold"), incident_table(gravest[:_SHOWN])]


def _grid() -> Table:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="dim", no_wrap=True)
    grid.add_column(overflow="fold")
    return grid


def _severity(severity: Severity) -> Text:
    return Text(severity, _STYLES[severity])


def _line(title: str) -> str:
    return visible(title if len(title) <= 160 else title[:160] + "…")


def _local(time: str) -> str:
    moment = parse_time(time) if time else None
    return f"{moment.astimezone():%Y-%m-%d %H:%M}" if moment and 1 < moment.year < 9999 else time
