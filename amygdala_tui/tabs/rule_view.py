"""How a proposal, a check and the judge read: in a row, in the detail and in a dialog."""

from collections import Counter
from pathlib import PurePath

from textual.content import Content

from amygdala_core.model.effect import Kind, Target
from amygdala_core.model.rule import CheckRecord, Proposal, ProposalState, RuleKind
from amygdala_core.review import JudgeStatus
from amygdala_tui.phrases import age, block, diff, dotted, line, moment, stack
from amygdala_tui.text import counted, short_path
from amygdala_tui.themes import MUTED
from amygdala_tui.widgets.row_list import Cells
from amygdala_tui.widgets.sheet import Field

SCOPE, CHANGE = "SCOPE", "CHANGE"
MODES = {
    "on": ("●", "$success", "its findings count"),
    "shadow": ("◐", "$primary", "its findings are recorded, and nothing is said"),
    "off": ("○", MUTED, "it does not run"),
}

_STEP_CHARACTERS = 200
_STEPS_NAMED = _CASES_NAMED = 3  # in the detail; the full view names all that are known
_ENDED = {
    ProposalState.REJECTED: "✗",
    ProposalState.REVERTED: "↩",
    ProposalState.EXPIRED: "○",
    ProposalState.UNREAD: "·",
}


def project(proposal: Proposal) -> str:
    return PurePath(proposal.rule.project).name or "every project"


def title(proposal: Proposal) -> str:
    return f"{proposal.id} · {project(proposal)}"


def outcome(proposal: Proposal, reviewer: str) -> str:
    by = _who(proposal.decided_by or proposal.author, reviewer)
    if proposal.state is ProposalState.UNREAD:
        return "not understood"
    if proposal.state is ProposalState.ACTIVE and proposal.rule.kind is RuleKind.INSTRUCTION:
        return f"from {PurePath(proposal.rule.source).name}" if proposal.rule.line else "removed from its file"
    if proposal.state is ProposalState.ACTIVE:
        return f"{'approved' if proposal.loosens else 'tightened'} by {by}"
    return {ProposalState.PROPOSED: "proposed", ProposalState.EXPIRED: "expired"}.get(
        proposal.state, f"{proposal.state.value} by {by}"
    )


def proposal_cells(proposal: Proposal, now: float, reviewer: str) -> Cells:
    lead = line(f"{age(now - (proposal.decided_at or proposal.created_at)):>3} ", MUTED) + _sign(proposal)
    short = proposal.title.replace("Stop asking about ", "Allow ", 1)  # or a narrow row would cut off the target
    if proposal.state is ProposalState.PROPOSED:
        return Cells(lead, line(short), dotted(proposal.id, line("needs your word", "$accent")))
    style = MUTED if proposal.state in _ENDED else ""
    return Cells(lead, line(short, style), dotted(f"{proposal.id} {outcome(proposal, reviewer)}"))


def proposal_detail(proposal: Proposal, now: float, reviewer: str, *, whole: bool = False) -> list[Field]:
    return [
        Field("", stack(block(proposal.title, "bold"), _standing(proposal, now, reviewer))),
        Field("CAUSE", block(proposal.cause)),
        Field(SCOPE, _scope(proposal)),
        Field(CHANGE, diff(proposal.diff, headers=False)),
        _expiry(proposal, now),
        _replayed(proposal, now, None if whole else _STEPS_NAMED),
        Field("STILL HELD", _must_catch(proposal, None if whole else _CASES_NAMED)),
    ]


def confirmation(proposal: Proposal, now: float) -> list[Field]:
    """What an approval lets happen."""
    return [
        Field("", block(proposal.title, "bold")),
        Field(SCOPE, _scope(proposal)),
        Field(CHANGE, diff(proposal.diff, headers=False)),
        _replayed(proposal, now, 0),
        Field("STILL HELD", _must_catch(proposal, 0)),
        _expiry(proposal, now),
    ]


def reversal(proposal: Proposal) -> list[Field]:
    """What a revert takes back."""
    if proposal.loosens:
        after = line("The guard is as strict as before: what this lets pass is held or noted again.")
    else:
        after = line("The guard gets laxer: what this holds or notes passes again.", "$warning")
    return [
        Field("TAKES BACK", block(proposal.title, "bold")),
        Field(SCOPE, _scope(proposal)),
        Field("ITS CAUSE", block(proposal.cause)),
        Field("AFTERWARDS", after),
    ]


def mode(name: str) -> Content:
    sign, style, _ = MODES[name]
    return line(f"{sign} {name}", style)


def check_cells(check: CheckRecord) -> Cells:
    sign, style, _ = MODES[check.mode]
    record = [f"{check.fired:,} fired", f"{check.useful:,} useful", f"{check.false_alarms:,} false"]
    remark = dotted(check.mode, *(record if check.fired else ["never fired"]))
    return Cells(line(f"    {sign} ", style), line(check.name, MUTED if check.mode == "off" else ""), remark)


def check_detail(check: CheckRecord) -> list[Field]:
    unscored = max(0, check.fired - check.useful - check.false_alarms)
    record = stack(
        line(f"fired {counted(check.fired, 'time')}" if check.fired else "It has never fired."),
        *([line("✓ ", "$success") + line(f"{check.useful:,} useful")] if check.fired else []),
        *([line("✗ ", "$error") + line(counted(check.false_alarms, "false alarm"))] if check.fired else []),
        line(f"· {unscored:,} not scored" if unscored else "", MUTED),
    )
    labels = stack(
        line(f"{check.model_useful:,} useful, {counted(check.model_false_alarms, 'false alarm')}"),
        line("model-labelled, and not counted above", MUTED),
    )
    return [
        Field("WATCHES FOR", line(check.watches)),
        Field("MODE", dotted(mode(check.mode), MODES[check.mode][2])),
        Field("FAMILY", line(check.family.replace("_", " "))),
        Field("RECORD", record),
        Field("BY A MODEL", labels if check.model_useful or check.model_false_alarms else Content()),
    ]


def judge_cells(status: JudgeStatus) -> Cells:
    sign = line("    ✗ ", "$error") if status.cause else line("    ● ", "$success")
    if not status.url:
        return Cells(sign, line("built-in judge"), dotted("plain code"))
    return Cells(sign, line(status.model), _judge_state(status))


def judge_detail(status: JudgeStatus, now: float) -> list[Field]:
    if not status.url:
        advice = line("To add a remote judge, put a [judge] table in config.toml.", MUTED)
        return [
            Field("", line("The built-in judge is in use. It is plain code, and sends nothing.")),
            Field("", advice),
        ]
    failures = f"{counted(status.failures, 'failure')} in a row" if status.failures else ""
    return [
        Field("STATE", dotted(_judge_state(status), failures)),
        Field("MODEL", line(status.model)),
        Field("SERVER", line(status.url)),
        Field("LAST ASKED", line(moment(status.at, now) if status.at else "")),
        Field("CAUSE", block(status.cause)),
        Field("NEXT TRY", line(moment(status.retry_at, now) if status.retry_at else "")),
        Field("", line("It can add doubt, and never releases a hold. The checks in code apply without it.", MUTED)),
    ]


def _judge_state(status: JudgeStatus) -> Content:
    state = status.state.replace("_", " ") if status.at else "not asked yet"
    return line(state, "$error" if status.cause else MUTED)


def _who(name: str, reviewer: str) -> str:
    if name.startswith("model:"):
        return f"a model ({name.removeprefix('model:')})"
    return {reviewer: "you", "guard": "the guard"}.get(name, name)


def _sign(proposal: Proposal) -> Content:
    if proposal.state is ProposalState.PROPOSED:
        return line("? ", "bold $warning")
    if proposal.state is ProposalState.ACTIVE:
        return line("▽ ", "$warning") if proposal.loosens else line("▲ ", "$success")
    return line(f"{_ENDED[proposal.state]} ", MUTED)


def _standing(proposal: Proposal, now: float, reviewer: str) -> Content:
    if proposal.state is ProposalState.PROPOSED:
        author = f"proposed by {_who(proposal.author, reviewer)}"
        return dotted(line("does nothing until you approve", "$accent"), author)
    version = f"rules version {proposal.version}" if proposal.version else ""
    when = moment(proposal.decided_at or proposal.created_at, now)
    return dotted(_sign(proposal) + line(outcome(proposal, reviewer)), when, version)


def _scope(proposal: Proposal) -> Content:
    rule = proposal.rule
    where = line(f"in {short_path(rule.project)}", MUTED) if rule.project else line("in every project", "$warning")
    if rule.kind in (RuleKind.ALLOW, RuleKind.COST):
        limits = [
            *(_target(target, rule.project) for target in rule.targets),
            rule.destination and f"to {rule.destination}",
        ]
        flags = line(f"also with {' '.join(rule.bypass)}" if rule.bypass else "", "$warning")
        return stack(line(f"{rule.action} ") + where, *(line(f"only {limit}") for limit in limits if limit), flags)
    if rule.source:
        return line(f"in {short_path(rule.targets[0].name)}", MUTED) if rule.targets else where
    if rule.kind is RuleKind.SAID:
        return line("every conversation ") + where
    if rule.kind is RuleKind.MODE:
        return line(f"the check {rule.check} ") + where
    return stack(line(f"the question {rule.question} ") + where, line(rule.model and f"asked of {rule.model}", MUTED))


def _target(target: Target, project: str) -> str:
    place = "" if target.kind is Kind.PATH or target.scope == project else target.scope
    return " on ".join(short_path(part) for part in (target.name, place) if part)


def _replayed(proposal: Proposal, now: float, limit: int | None) -> Field:
    rehearsal = proposal.rehearsal
    label = "WOULD PASS" if proposal.loosens else "WOULD CATCH"
    if proposal.rule.source:
        return Field(label, Content())
    if not rehearsal.examined:
        return Field(label, line("no past step to replay", MUTED))
    times = Counter(step.command for step in rehearsal.examples)
    named = list(times)[:limit]
    steps = []
    for command in named:
        latest = max(step.at for step in rehearsal.examples if step.command == command)
        shown = block(command) if limit is None else block(command).truncate(_STEP_CHARACTERS, ellipsis=True)
        repeats = line(f"  {times[command]} times" * (times[command] > 1), MUTED)
        steps.append(line(f"{age(now - latest):>3}  ", MUTED) + shown + repeats)
    more = rehearsal.changed - sum(times[command] for command in named)
    total = line(f"{rehearsal.changed:,} of {counted(rehearsal.examined, 'past step')}")
    return Field(label, stack(total, *steps, line(f"and {more:,} more" if named and more > 0 else "", MUTED)))


def _must_catch(proposal: Proposal, limit: int | None) -> Content:
    held, lost = proposal.rehearsal.must_catch, proposal.rehearsal.lost
    if not proposal.loosens or not (held or lost):
        return Content()
    sign = line("✗ ", "$error") if lost else line("✓ ", "$success")
    named = held[:limit]
    return stack(
        sign + line(f"{len(held):,} of {counted(len(held) + len(lost), 'must-catch case')}"),
        *(line(f"no longer: {case}", "$error") for case in lost),
        *(line(case, MUTED) for case in named),
        line(f"and {len(held) - len(named):,} more" if named and named != held else "", MUTED),
    )


def _expiry(proposal: Proposal, now: float) -> Field:
    if proposal.state in (ProposalState.REJECTED, ProposalState.REVERTED, ProposalState.UNREAD):
        return Field("EXPIRES", Content())
    if proposal.expires_at is None:
        return Field("EXPIRES", line("never; it stands until it is reverted", MUTED))
    when, days = line(moment(proposal.expires_at, now)), round((proposal.expires_at - now) / 86400)
    if proposal.expires_at <= now:
        return Field("EXPIRED", when)
    return Field("EXPIRES", dotted(when, f"in {counted(days, 'day')}" if days else ""))
