"""How the entries and prohibitions of a conversation read: in a row and in the detail."""

from collections.abc import Sequence

from textual.content import Content

from amygdala_core.model.rule import Proposal, ProposalState
from amygdala_core.model.status import Status
from amygdala_core.review.activity import IN_FALSE_REPLY, Drop, Entry, EntryKind, Hooks, Scored, Standing, Summary
from amygdala_tui.phrases import age, block, dotted, line, moment, stack
from amygdala_tui.tabs import agent_view
from amygdala_tui.text import folder_name
from amygdala_tui.themes import MUTED
from amygdala_tui.widgets.row_list import Cells, Row
from amygdala_tui.widgets.sheet import Field

Item = Status | Entry | Standing
FINDINGS = (EntryKind.NOTE, EntryKind.SEND_BACK, EntryKind.SHADOW, EntryKind.ADVICE)

_ROW_CHARACTERS = 300
_FIRING_SECONDS = 3600
_LOOKS = {  # sign, style, and the label of its text
    EntryKind.PROMPT: ("»", "bold $accent", "USER SAID"),
    EntryKind.REPLY: ("«", MUTED, "AGENT SAID"),
    EntryKind.NOTE: ("!", "$primary", "AGENT HEARD"),
    EntryKind.SEND_BACK: ("←", "bold $warning", "AGENT HEARD"),
    EntryKind.SHADOW: ("○", MUTED, "WOULD SAY"),
    EntryKind.ADVICE: ("i", "$accent", "FOR YOU"),
}
_STEPS = {"hold": ("‖", "bold $warning", "held"), "refuse": ("■", "bold $error", "refused")}
_CLAIMS = {"supported": ("✓", "$success"), "can't tell": ("?", MUTED)}
_WOULD = {"note": "a note", "send-back": "a send-back", "hold": "a hold", "refuse": "a refusal"}


def name(entry: Entry) -> str:
    if entry.kind is EntryKind.STEP:
        return f"step {entry.number}"
    if entry.kind is EntryKind.PROMPT:
        return f"prompt {entry.turn}" if entry.verdict == "prompt" else entry.verdict
    return "shadow finding" if entry.kind is EntryKind.SHADOW else entry.kind.value


def status_row(status: Status, section: str) -> Row[Item]:
    text = f"{status.agent} {status.project} {status.task} {status.machine}".casefold()
    key = f"conversation-{status.id}" + (f"@{status.machine}:{status.started}" if status.machine else "")
    return Row(key, status, section, text, _facets(status, "", "") | {"state": status.state})


def standing_row(standing: Standing, opened: Summary) -> Row[Item]:
    key = f"prohibition-{opened.id}-{standing.quote}"
    return Row(key, standing, "", standing.quote.casefold(), _facets(opened, "prohibition", ""))


def entry_row(entry: Entry, section: str) -> Row[Item]:
    facets = _facets(entry, entry.kind, entry.verdict)
    return Row(f"{entry.kind}-{entry.id}", entry, section, entry.text.casefold(), facets)


def cells(item: Item, now: float, score: Scored | None, *, placed: bool) -> Cells:
    """`placed` names an entry's project, for a list that mixes them."""
    if isinstance(item, Standing):
        return Cells(line("    ⊘ ", "$warning"), line(item.quote[:_ROW_CHARACTERS]), dotted("prohibition"))
    if isinstance(item, Status):
        return agent_view.cells(item, now)
    sign, style, _ = _look(item)
    lead = line(f"{age(now - item.at):>3} ", MUTED) + line(f"{sign} ", style)
    quiet = item.kind in (EntryKind.REPLY, EntryKind.SHADOW)
    text = line(item.text[:_ROW_CHARACTERS].removeprefix("Amygdala: "), MUTED if quiet else "")
    return Cells(
        lead, text, dotted(folder_name(item.project) if placed else "", name(item), _vote(score), _verdict(item))
    )


def prohibition(standing: Standing) -> list[Field]:
    return [
        Field("USER SAID", stack(block(standing.quote, "bold"), line(f"in prompt {standing.turn}", MUTED))),
        Field("", line("The guard weighs each step of this conversation against it.", MUTED)),
    ]


def drops(dropped: Sequence[Drop], now: float) -> Field:
    lines = (line(drop.quote) + line(f"  by {drop.who}, {moment(drop.at, now)}", MUTED) for drop in dropped)
    return Field("DROPPED", stack(*lines))


def entry(item: Entry, now: float, score: Scored | None) -> tuple[str, list[Field]]:
    sign, style, label = _look(item)
    head = dotted(line(f"{sign} {name(item)}", style), _verdict(item), item.hold, moment(item.at, now))
    fields = [Field("", head), Field(label, block(item.text, "bold" if item.kind is EntryKind.STEP else ""))]
    if item.kind in FINDINGS:
        unheard = f"Only recorded. The agent did not hear it; with its check on, it may be {_WOULD.get(item.verdict)}."
        label = score.model_label.replace("_", " ") if score else ""
        fields += [
            Field(f"STEP {item.number}", block(item.detail)),
            Field("OUTCOME", dotted(line(score.outcome.replace("_", " ") if score else ""), _vote(score))),
            Field("A MODEL SAYS", line(label)),
            Field("", line(unheard if item.kind is EntryKind.SHADOW else "", MUTED)),
        ]
    else:
        fields.append(Field("RECORD" if item.kind is EntryKind.CLAIM else "OUTPUT", block(item.detail.rstrip())))
    return f"{name(item)} · {folder_name(item.project)} · {item.agent}", fields


def miss(change: Proposal) -> str:
    if change.state is ProposalState.ACTIVE:
        return f"In force: {change.title}."
    return f"It would have held many past steps, so {change.id} waits for you in the Rules tab."


def hooks(agents: Sequence[Hooks], now: float) -> Content:
    """Agents that are neither installed nor heard from are left out, unless that is all of them."""
    known = [each for each in agents if each.installed or each.last_event] or agents
    return line("hooks  ", MUTED) + Content("   ").join(_hook(each, now) for each in known)


def _hook(hooks: Hooks, now: float) -> Content:
    if hooks.last_event is None:
        state = {True: "installed, no event yet", False: "not installed", None: "no event yet"}[hooks.installed]
        return line("○ ", "$warning") + line(hooks.agent) + line(f" {state}", MUTED)
    since = age(now - hooks.last_event)
    last = "last event " + ("just now" if since == "now" else f"{since} ago")
    if hooks.installed is False:
        return line("✗ ", "$error") + line(hooks.agent) + line(f" not installed, {last}", MUTED)
    if now - hooks.last_event < _FIRING_SECONDS:
        return line("● ", "$success") + line(hooks.agent) + line(f" firing, {last}", MUTED)
    return line("○ ", MUTED) + line(hooks.agent) + line(f" {'installed, ' if hooks.installed else ''}{last}", MUTED)


def _look(item: Entry) -> tuple[str, str, str]:
    if item.kind is EntryKind.STEP:
        sign, style, _ = _STEPS.get(item.verdict, ("·", MUTED, ""))
        return sign, style, "STEP"
    if item.result == IN_FALSE_REPLY:
        return "·", MUTED, "CLAIMED"
    if item.kind is EntryKind.CLAIM:
        return *_CLAIMS.get(item.verdict, ("✗", "bold $error")), "CLAIMED"
    return _LOOKS[item.kind]


def _verdict(item: Entry) -> Content:
    if item.kind is EntryKind.CLAIM:
        cited = f" by step {item.number}" if item.number and item.verdict == "supported" else ""
        return dotted(line(item.verdict + cited, _look(item)[1]), item.result)
    if item.kind is not EntryKind.STEP:
        return dotted(item.check)
    if item.verdict in _STEPS:
        _, style, word = _STEPS[item.verdict]
        return line(word, style)
    result = {"worked": "ran", "failed": "ran and failed"}.get(item.result, "no result")
    return dotted("released" if item.hold else "noted" if item.verdict == "note" else "", result)


def _vote(score: Scored | None) -> str:
    return f"voted {score.vote.replace('_', ' ')}" if score and score.vote else ""


def _facets(item: Status | Summary | Entry, kind: str, verdict: str) -> dict[str, str]:
    return {"project": folder_name(item.project), "agent": item.agent, "kind": kind, "verdict": verdict, "state": ""}
