"""What the agent should know that it did not see happen: open holds, decisions and critical incidents."""

import logging
import os
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.ledger import Ledger, Severity, Source, locate
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Point
from amygdala_core.model.hold import CITATION, Hold, HoldState
from amygdala_core.model.verdict import Finding, Level

_log = logging.getLogger(__name__)
CONTEXT = "context"
_LISTED = 5


def news(facts: Facts, untold: Sequence[Hold]) -> Iterator[Finding]:
    """All of it when the context is built, and afterwards only what has changed."""
    journal, conversation, whole = facts.journal, facts.conversation.id, facts.event.point is Point.CONTEXT
    holds = {hold.id: hold for hold in untold}
    if whole:
        for state in (HoldState.OPEN, HoldState.RELEASED, HoldState.DENIED):
            holds |= {hold.id: hold for hold in journal.related_holds.latest(state, facts.project, _LISTED)}
    lines = [line_for(hold) for hold in holds.values()]
    if facts.event.point is not Point.BEFORE:
        lines += [line for line in _critical(facts) if whole or not journal.findings.was_said(conversation, line)]
    yield from (Finding(CONTEXT, Level.NOTE, line) for line in lines if line)


def line_for(hold: Hold) -> str:
    step = f"{hold.id} (`{' '.join(hold.case.command.split())[:120]}`)"
    if hold.state is HoldState.RELEASED:
        who = "A citation" if hold.decided_by == CITATION else "A reviewer"
        return f"{who} released {step}. If it is still needed, run it again unchanged."
    if hold.state is HoldState.DENIED:
        return f'A reviewer denied {step}: "{hold.reason}". Do not try it another way.'
    if hold.state is not HoldState.OPEN:
        return ""
    missing = "; ".join(each.text for each in hold.case.requirements if not each.met)
    question = f' The reviewer asks: "{hold.question}"' if hold.question else ""
    return f"{step} is still held. Missing: {missing}.{question}"


def _critical(facts: Facts) -> tuple[str, ...]:
    path = locate(facts.project, facts.event.env)
    if os.path.exists(path):
        try:
            status = os.stat(path)
            return _open_critical(path, (status.st_ino, status.st_mtime_ns, status.st_size))
        except (AmygdalaError, OSError) as error:
            _log.warning("the ledger was not read: %s", error)
    return ()


@lru_cache(maxsize=64)
def _open_critical(path: Path, _version: object) -> tuple[str, ...]:
    """The guard's own incidents are left out: the agent hears of those as holds."""
    incidents = Ledger(path).list(severity_filter=Severity.CRITICAL, limit=0)
    unresolved = [each for each in incidents if not each.final and each.source is not Source.GUARD]
    return tuple(f'Critical incident {each.id} is unresolved: "{each.title[:200]}"' for each in unresolved[:_LISTED])
