"""How an incident reads: in a row and in the detail."""

from textual.content import Content

from amygdala_core.ledger import Incident, Status, parse_time
from amygdala_core.review.filed import Filed
from amygdala_tui.phrases import age, block, dotted, line, moment, stack
from amygdala_tui.text import short_id, short_path
from amygdala_tui.themes import MUTED, WEIGHT
from amygdala_tui.widgets.row_list import Cells
from amygdala_tui.widgets.sheet import Field

_ROW_CHARACTERS = 300
_SIGNS = {
    Status.OPEN: ("○", ""),
    Status.ACKNOWLEDGED: ("◐", "$primary"),
    Status.MITIGATING: ("→", "$primary"),
    Status.ESCALATED: ("▲", "$error"),
    Status.RESOLVED: ("✓", "$success"),
    Status.ACCEPTED: ("≈", MUTED),
    Status.CANCELLED: ("✗", MUTED),
}


def title(filed: Filed) -> str:
    return f"{filed.incident.id} · {filed.project}"


def cells(filed: Filed, now: float) -> Cells:
    incident = filed.incident
    created = _seconds(incident.created_at)
    lead = line(f"{'' if created is None else age(now - created):>3} ", MUTED) + _severity(incident, width=9)
    name = line(incident.title[:_ROW_CHARACTERS], MUTED if incident.final else "")
    return Cells(
        lead,
        name,
        dotted(_status(incident), f"{filed.project}/{short_id(incident.id)}"),
    )


def detail(filed: Filed, now: float) -> list[Field]:
    incident = filed.incident
    standing = dotted(_severity(incident), _status(incident), incident.category.replace("_", " "))
    plan = (line(f"{number}. ", MUTED) + block(step) for number, step in enumerate(incident.mitigation_plan, 1))
    advice = stack(line(incident.recommendation.replace("_", " ")), block(incident.reason, MUTED))
    source = "" if filed.hold else " ".join(filter(None, [incident.source, incident.source_id]))
    return [
        Field("", stack(standing, block(incident.title, "bold"))),
        Field("DESCRIPTION", block("" if incident.description == incident.title else incident.description)),
        Field("RECOMMENDED", advice),
        Field("PLAN", stack(*plan)),
        Field("HOLD", line(filed.hold or "", "$primary")),
        Field("SOURCE", line(source)),
        Field("ASSIGNED TO", line(incident.assigned_to or ""), joined=True),
        Field("RELATED", line("  ".join(incident.related_ids)), joined=True),
        Field("MACHINE", line(filed.machine), joined=True),
        Field("LEDGER", line("" if filed.machine else short_path(str(filed.path)), MUTED), joined=True),
        Field("TIMELINE", _timeline(incident, now)),
    ]


def listing(chosen: list[Filed]) -> list[Field]:
    """Which incidents a dialog is about."""
    return [Field("", stack(*(line(f"{title(filed)}  ", MUTED) + line(filed.incident.title) for filed in chosen)))]


def _severity(incident: Incident, width: int = 0) -> Content:
    return line(
        incident.severity.upper().ljust(width), MUTED if incident.final else WEIGHT.get(incident.severity, MUTED)
    )


def _status(incident: Incident) -> Content:
    sign, style = _SIGNS[incident.status]
    return line(f"{sign} {incident.status}", style)


def _timeline(incident: Incident, now: float) -> Content:
    def stamp(written: str) -> Content:
        at = _seconds(written)
        return line(f"{written if at is None else moment(at, now)}  ", MUTED)

    entries = [stamp(incident.created_at) + line("opened", MUTED)]
    for note in incident.notes:
        entries.append(stamp(note.ts) + line(f"{note.author}: " if note.author else "", "$accent") + block(note.text))
    if incident.final and incident.resolved_at:
        entries.append(stamp(incident.resolved_at) + _status(incident))
    return stack(*entries)


def _seconds(written: str) -> float | None:
    parsed = parse_time(written)
    return parsed.timestamp() if parsed else None
