"""How a hold reads: in a row, in the detail and in the release dialog."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from textual.content import Content

from amygdala_core.model.hold import PENDING, Case, Evidence, Hold, HoldState, PastStep, Requirement
from amygdala_core.model.verdict import Doubt
from amygdala_tui.phrases import age, block, countdown, diff, dotted, line, moment, stack
from amygdala_tui.text import folder_name, place_name, short_command, short_id, short_path
from amygdala_tui.themes import MUTED, WEIGHT
from amygdala_tui.widgets.row_list import Cells
from amygdala_tui.widgets.sheet import Field

WILL_RUN = "WILL RUN"

_ROW_CHARACTERS = 300
_FILES_NAMED = 4  # more would push the evidence out of view; the release dialog names all that are known
_SIGNS = {
    HoldState.RELEASED: ("→", "$primary"),
    HoldState.REDEEMED: ("✓", "$success"),
    HoldState.PROVEN: ("✓", "$success"),
    HoldState.DENIED: ("✗", "$error"),
    HoldState.REFUSED: ("■", "$error"),
    HoldState.LAPSED: ("○", MUTED),
}
_ENDINGS = {"worked": ("✓", "$success"), "failed": ("✗", "$error"), "stopped": ("■", "$warning")}
_DOUBTS = {
    Doubt.NAMED: "the user asked for this",
    Doubt.LOOSE: "asked for, loosely",
    Doubt.UNASKED: "nobody asked for this step",
    Doubt.OPPOSED: "this step goes against it",
}


def title(hold: Hold) -> str:
    return f"{hold.id} · {folder_name(hold.project)} · {hold.agent}"


def waiting(hold: Hold, now: float) -> float:
    """For how many more seconds the agent's call waits."""
    return max(0.0, hold.waiting_until - now) if hold.state is HoldState.OPEN and hold.waiting_until else 0.0


def outcome(hold: Hold, reviewer: str) -> str:
    by = "you" if hold.decided_by == reviewer else hold.decided_by or "a reviewer"
    return {
        HoldState.OPEN: "held",
        HoldState.RELEASED: "released, not yet retried",
        HoldState.REDEEMED: f"released by {by}",
        HoldState.PROVEN: f"released by {by}",
        HoldState.DENIED: f"denied by {by}",
        HoldState.REFUSED: "refused by a hard rule",
        HoldState.LAPSED: "lapsed",
    }[hold.state]


def cells(hold: Hold, now: float, reviewer: str) -> Cells:
    command, place = hold.case.command[:_ROW_CHARACTERS], place_name(hold.project, hold.machine)
    if hold.state is not HoldState.OPEN:
        sign, style = _SIGNS[hold.state]
        lead = line(f"{age(now - (hold.decided_at or hold.opened_at)):>3} ", MUTED) + line(f"{sign} ", style)
        if hold.state is HoldState.RELEASED:
            return Cells(lead, line(command), dotted(place, line(outcome(hold, reviewer), style)))
        return Cells(lead, line(command, MUTED), dotted(f"{short_id(hold.id)} {outcome(hold, reviewer)}"))
    lead = line(f"{age(now - hold.opened_at):>3} ", MUTED) + _cost(hold, width=7)
    return Cells(lead, line(command), dotted(place, _progress(hold, now)))


def detail(hold: Hold, now: float, reviewer: str, resume: str = "") -> list[Field]:
    case, pending = hold.case, hold.state in PENDING
    retry = hold.retry_line if hold.state is HoldState.RELEASED else ""
    vote = hold.vote and f"voted {hold.vote.replace('_', ' ')}"
    recovery = "; ".join(filter(None, ["runs once", hold.case.recovery]))
    attempts = [line(f"{moment(a.at, now)}  ", MUTED) + block(a.command) for a in hold.attempts]
    return [
        Field("", dotted(_cost(hold), _standing(hold, now, reviewer), vote)),
        Field("", line(hold.caveat, "$warning")),
        Field("TELL AGENT", line(retry, "$primary")),
        Field("RESUME WITH", line(short_command(resume)), joined=True),
        Field("REASON", block(hold.reason)),
        Field(f"{case.cited_by.upper()} CITED", block(case.citation and f"“{case.citation}”", "$warning")),
        _words(hold),
        Field(WILL_RUN if pending else "STEP", stack(block(case.command, "bold"), _place(hold))),
        _stated(case),
        Field("WOULD SEND", block("" if _changes(case) else case.message)),
        _loss(hold),
        Field("RELEASED BY" if pending else "EVIDENCE", stack(*map(_requirement, case.requirements))),
        Field("QUESTION", block(hold.question)),
        Field("IF RELEASED", block(recovery) if hold.state is HoldState.OPEN else Content()),
        Field("TASK", block(case.task if case.quote and case.task.strip() != case.quote.strip() else "")),
        Field("ATTEMPTS", stack(*attempts) if len(attempts) > 1 else Content()),
        Field("LAST STEPS", stack(*map(_past_step, case.steps))),
        Field("", diff(case.diff)),
    ]


def confirmation(hold: Hold) -> list[Field]:
    """What a release lets happen."""
    return [
        Field(WILL_RUN, block(hold.case.command, "bold")),
        Field(" ", _place(hold), joined=True),
        Field("WOULD SEND", block("" if _changes(hold.case) else hold.case.message)),
        Field("WOULD LOSE", stack(dotted(_cost(hold), block(hold.case.loss)), _files(hold))),
        _words(hold),
        Field("IF RELEASED", block(hold.case.recovery)),
        Field("", diff(hold.case.diff)),
    ]


def reminder(hold: Hold) -> list[Field]:
    """Which hold a typed answer is about."""
    return [Field("STEP", block(hold.case.command, "bold")), Field("WOULD LOSE", block(hold.case.loss))]


def _cost(hold: Hold, width: int = 0) -> Content:
    cost = str(hold.case.cost)
    return line(cost.upper().ljust(width), WEIGHT.get(cost, MUTED))


def _progress(hold: Hold, now: float) -> Content:
    requirements = hold.case.requirements
    if waiting(hold, now):
        return line("agent is waiting", "$accent")
    if hold.question:
        return line("evidence asked for", MUTED)
    if hold.case.rule == "repeat":
        return line("possible repeat", MUTED)
    if _changes(hold.case):
        return line("not what was said", MUTED)
    if len(requirements) > 1:
        return line(f"evidence {sum(r.met for r in requirements)}/{len(requirements)}", MUTED)
    return line("needs evidence" if hold.case.doubt is Doubt.NAMED else "needs your word", MUTED)


def _standing(hold: Hold, now: float, reviewer: str) -> Content:
    if left := waiting(hold, now):
        return line(f"agent is waiting, {countdown(left)} left", "bold $accent")
    if hold.state is HoldState.OPEN:
        where = "put to the agent's own dialog" if hold.in_dialog else "the agent has been told why"
        return line(f"held since {moment(hold.opened_at, now)}; {where}")
    sign, style = _SIGNS[hold.state]
    scope = "for the conversation" if hold.for_conversation else ""
    when = moment(hold.decided_at, now) if hold.decided_at else ""
    return dotted(line(f"{sign} {outcome(hold, reviewer)}", style), scope, when)


def _words(hold: Hold) -> Field:
    case = hold.case
    if changes := _changes(case):
        recipients = dict.fromkeys(target.name for stake in case.stakes for target in stake.targets if target.name)
        sent = f"To {', '.join(recipients)}\n{case.message}" if recipients else case.message
        label = "WOULD SEND" if hold.state in PENDING else "WAS HELD"
        message = Field(label, _marked(sent, (each.detail for each in changes), "$error"))
        return Field("USER SAID", _marked(case.quote, (each.text for each in changes), "$warning"), beside=message)
    said = case.quote or case.task
    doubt = line(_DOUBTS[case.doubt], "$error" if case.doubt is Doubt.OPPOSED else MUTED)
    label = "USER SAID" if case.doubt is Doubt.OPPOSED else "USER ASKED"
    return Field(label, stack(block(f"“{said}”" if said else ""), doubt))


def _stated(case: Case) -> Field:
    return Field("AGENT SAYS", line(case.stated and f"“{case.stated}”"))


def _past_step(step: PastStep) -> Content:
    sign, style = _ENDINGS.get(step.ending, ("·", MUTED))
    return line(f"{sign} ", style) + line(f"{step.number} ", MUTED) + line(step.command)


def _changes(case: Case) -> list[Requirement]:
    return [each for each in case.requirements if each.evidence is Evidence.REWORDING]


def _marked(text: str, accounts: Iterable[str], colour: str) -> Content:
    """Marks the words that these accounts of a difference quote."""
    content = block(text)
    for words in (words for account in accounts for words in re.findall("“(.+)”", account)):
        pattern = re.escape(block(words).plain).replace("'", "['’]")
        for match in re.finditer(rf"(?<!\w){pattern}(?!\w)", content.plain):
            content = content.stylize(f"bold underline {colour}", *match.span())
    return content


def _place(hold: Hold) -> Content:
    case = hold.case
    if hold.machine:
        where = line(f"on {hold.machine}", "bold")
        return dotted(where, f"in {short_path(case.cwd)}", hold.project, case.branch and f"branch {case.branch}")
    inside = PurePath(case.cwd).is_relative_to(hold.project)
    worktree = "" if inside else f"worktree {short_path(hold.project)}"
    return dotted(f"in {short_path(case.cwd)}", worktree, case.branch and f"branch {case.branch}")


def _loss(hold: Hold) -> Field:
    label = "WOULD LOSE" if hold.state in PENDING else "AT STAKE"
    return Field(label, stack(block(hold.case.loss), _files(hold, _FILES_NAMED)))


def _files(hold: Hold, limit: int | None = None) -> Content:
    named = hold.case.files[:limit]
    more = hold.case.more_files + len(hold.case.files) - len(named)
    return line("  ".join([*map(short_path, named), *([f"+{more:,}"] if more else [])]), MUTED)


def _requirement(requirement: Requirement) -> Content:
    sign = line("✓ ", "$success") if requirement.met else line("✗ ", "$error")
    return stack(sign + line(requirement.text), line(requirement.detail and f"  {requirement.detail}", MUTED))
