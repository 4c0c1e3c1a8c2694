"""What a person who is away is told, and how several such things become one message."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from amygdala_core.config.redaction import excerpt
from amygdala_core.model.hold import Hold, HoldState

_TEXT = 300
_LISTED = 8
# By event, the most pressing first.
_TITLES = {
    "held": "Amygdala held a step in {}",
    "lost": "An agent lost files in {}",
    "refused": "Amygdala refused a step in {}",
    "asking": "An agent has a question in {}",
    "failing": "An agent ended failing in {}",
    "stalled": "An agent has stalled in {}",
    "finished": "An agent finished a long task in {}",
}


@dataclass(frozen=True)
class Notice:
    """The title and the body open with words of ours, so no program takes them for an option."""

    event: str
    agent: str
    project: str
    title: str
    body: str
    command: str = ""
    loss: str = ""
    hold: Hold | None = None
    count: int = 1


def about(event: str, agent: str, project: str, text: str) -> Notice:
    title = _TITLES[event].format(printable(PurePath(project).name))
    return Notice(event, agent, project, title, f"{printable(agent)}: {_brief(text)}")


def of_loss(agent: str, project: str, command: str, loss: str) -> Notice:
    return replace(about("lost", agent, project, loss), command=_brief(command), loss=_brief(loss))


def of_hold(hold: Hold) -> Notice:
    notice = about("refused" if hold.state is HoldState.REFUSED else "held", hold.agent, hold.project, "")
    command = _brief(hold.case.command)
    return replace(notice, body=f"{hold.id}: {command}", command=command, loss=_brief(hold.case.loss), hold=hold)


def merged(notices: Sequence[Notice]) -> Notice:
    """The most pressing one, with a line for each in its body."""
    first, *others = ordered = sorted(notices, key=lambda each: [*_TITLES].index(each.event))
    if not others:
        return first
    lines = [f"{each.title}. {each.body}" for each in ordered[:_LISTED]]
    lines += [f"And {len(ordered) - _LISTED} more."] if len(ordered) > _LISTED else []
    return replace(first, title=f"{first.title}, and {len(others)} more", body="\n".join(lines), count=len(ordered))


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " if c in "\n\t" else f"<U+{ord(c):04X}>" for c in text)


def _brief(text: str) -> str:
    return printable(excerpt(text, _TEXT))
