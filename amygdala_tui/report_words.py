"""How the report reads, in a terminal and as Markdown."""

import re
import time
from collections.abc import Iterator, Sequence

from amygdala_core.model.receipt import Topic
from amygdala_core.model.status import AgentState, Status
from amygdala_tui import receipt_words
from amygdala_tui.text import counted, place_name, visible

SIGNS = dict(zip(AgentState, "■?✗!~●✓", strict=True))
_TEXT, _COMMAND, _FILES, _LINES = 200, 60, 3, 10


def plain(statuses: Sequence[Status], span: str, now: float) -> Iterator[str]:
    yield _heading(statuses, span)
    for each in statuses:
        yield f"\n{SIGNS[each.state]} {each.state:10} {_place(each)} · {_about(each, now)}"
        yield from (f"    {label:9} {text}" for label, text in _details(each))


def markdown(statuses: Sequence[Status], span: str, now: float) -> Iterator[str]:
    yield f"## {_heading(statuses, span)}"
    for each in statuses:
        yield f"\n### {SIGNS[each.state]} {each.state}: {_literal(_place(each))}"
        yield f"\n{_literal(_about(each, now))}\n"
        yield from (f"- **{label}** {_literal(text)}" for label, text in _details(each))


def _heading(statuses: Sequence[Status], span: str) -> str:
    if not statuses:
        return f"No conversation in the last {span}"
    waiting = sum(each.state.needs_person for each in statuses)
    needs = {0: "none needs", 1: "1 needs"}.get(waiting, f"{waiting:,} need")
    return f"{counted(len(statuses), 'conversation')} in the last {span}, {needs} you"


def _place(status: Status) -> str:
    return _short(place_name(status.project, status.machine))


def _about(status: Status, now: float) -> str:
    then = time.localtime(status.ended or status.seen)
    moment = time.strftime("%H:%M" if then[:3] == time.localtime(now)[:3] else "%Y-%m-%d %H:%M", then)
    when = f"ended {moment}" if status.ended else f"last event {moment}"
    return f"{_short(status.agent)} · conversation {status.id} · {when} · {counted(status.steps, 'step')}"


def _details(status: Status) -> Iterator[tuple[str, str]]:
    """Labels of ours, each with one line of anyone's text. In mid-turn, the last receipt is out of date."""
    said = {"Asked": status.task, "It said": status.reply, "Why": status.why}
    yield from ((label, _short(text)) for label, text in said.items() if text.strip())
    lines = status.receipt.lines if status.receipt and status.ended else ()
    files = [each.text for each in lines if each.topic is Topic.FILE]
    others = sorted((each for each in lines if each.topic is not Topic.FILE), key=lambda each: not each.off)
    for each in others[:_LINES]:
        cited = receipt_words.citation(each, _COMMAND)
        yield receipt_words.topic(each).strip(), _short(each.text) + (f" ({visible(cited)})" if cited else "")
    if rest := others[_LINES:]:
        command = "report --json" if status.machine else f"receipt {status.id}"
        yield "More", f"{counted(len(rest), 'line')} in: amygdala {command}"
    if files:
        yield "Changed", _short(", ".join(files[:_FILES])) + (" and more" if files[_FILES:] else "")


def _short(text: str) -> str:
    text = " ".join(text.split())
    return visible(text[:_TEXT] + "…" * (len(text) > _TEXT))


def _literal(text: str) -> str:
    """A code span, since no escape keeps a forge from linking an address, a name with @ or a number with #."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
