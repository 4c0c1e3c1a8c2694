"""How a conversation's state reads: its place in the list, its row and its detail."""

from collections.abc import Iterable

from amygdala_core.config.agent_layouts import resume_command
from amygdala_core.model.status import AgentState, Status
from amygdala_tui.phrases import age, block, dotted, line, moment, span
from amygdala_tui.report_words import SIGNS
from amygdala_tui.tabs import receipt_view
from amygdala_tui.text import counted, place_name, short_command, short_path
from amygdala_tui.themes import MUTED
from amygdala_tui.widgets.row_list import Cells
from amygdala_tui.widgets.sheet import Field

EARLIER = "Earlier"

_DAY = 86_400
_ROW_CHARACTERS = 300
_EXCERPT = 400  # of a task or a reply, so that the record stays in view; one level down they are whole
_LOOKS = {  # the style, and the label of the reason
    AgentState.BLOCKED: ("bold $warning", "HELD"),
    AgentState.ASKING: ("bold $accent", "IT ASKS"),
    AgentState.FAILING: ("bold $error", "WHY"),
    AgentState.STALLED: ("bold $warning", "WHY"),
    AgentState.UNVERIFIED: ("$warning", "WHY"),
    AgentState.WORKING: ("$primary", "WHY"),
    AgentState.DONE: ("$success", "WHY"),
}


def horizon(now: float, left: float | None) -> float:
    """A conversation that has been quiet since before this no longer asks for a person, unless it is blocked."""
    return min(now - _DAY, left or now)


def needs_you(status: Status, now: float, left: float | None) -> bool:
    return status.state.needs_person and (status.state is AgentState.BLOCKED or status.seen >= horizon(now, left))


def arranged(statuses: Iterable[Status], now: float, left: float | None) -> list[tuple[Status, str]]:
    """Each with its section: the news by urgency, then the rest by age."""
    news: list[Status] = []
    earlier: list[Status] = []
    for each in sorted(statuses, key=lambda each: -each.seen):
        fresh = each.seen >= (left or now - _DAY) or each.state is AgentState.WORKING
        (news if fresh or needs_you(each, now, left) else earlier).append(each)
    news.sort(key=lambda each: [*AgentState].index(each.state))
    return [(each, "") for each in news] + [(each, EARLIER) for each in earlier]


def heading(needing: int) -> str:
    return {0: "None needs you", 1: "1 needs you"}.get(needing, f"{needing:,} need you")


def cells(status: Status, now: float) -> Cells:
    sign, (style, _) = SIGNS[status.state], _LOOKS[status.state]
    task = line(status.task[:_ROW_CHARACTERS]) or line(status.agent if status.machine else "no prompt on record", MUTED)
    place = place_name(status.project, status.machine)
    remark = dotted(age(now - status.seen), status.why[:_ROW_CHARACTERS] or counted(status.steps, "step"))
    return Cells(line(f"{sign} {status.state:<11}", style), line(f"{place:<6} ", "bold") + task, remark)


def detail(status: Status, now: float, size: str) -> tuple[str, list[Field]]:
    """`size` sums up the diff of the receipt's turn."""
    sign, (style, label) = SIGNS[status.state], _LOOKS[status.state]
    when = f"ended {moment(status.ended, now)}" if status.ended else f"last event {moment(status.seen, now)}"
    length = f"after {span(status.seen - status.started)} and {counted(status.steps, 'step')}"
    reply = status.reply if len(status.reply) <= _EXCERPT else _ends(status.reply)
    task = status.task[:_EXCERPT] + "…" * (len(status.task) > _EXCERPT)
    on_receipt = status.state is AgentState.FAILING and status.ended and status.receipt and status.receipt.off
    return f"{place_name(status.project, status.machine)} · {status.agent}", [
        Field("", dotted(line(f"{sign} {status.state.upper()}", style), line(f"{when}, {length}"))),
        Field(label, block("" if on_receipt or status.why in reply else status.why, style)),
        Field("ASKED", block(task, "bold")),
        Field("IT SAID", block(reply)),
        *receipt_view.fields(status.receipt, size),
        Field("PROJECT", line(short_path(status.project))),
        Field("RESUME", line(resume(status), MUTED)),
    ]


def resume(status: Status) -> str:
    return "" if status.machine else short_command(resume_command(status.agent, status.key, status.project))


def _ends(reply: str) -> str:
    """A reply opens with its claim and ends with its question."""
    return f"{reply[: _EXCERPT // 2].rstrip()} … {reply[-_EXCERPT // 2 :].lstrip()}"
