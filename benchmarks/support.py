"""Fills a journal and a ledger with the history of a heavy user, quickly enough for 1,000,000 steps."""

import json
import os
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from amygdala_core.journal import Journal
from amygdala_core.journal.conversations import Conversation
from amygdala_core.journal.verdicts.holds import hold_number
from amygdala_core.ledger import Incident, Note, Severity, Status, locate
from amygdala_core.ledger.times import format_time
from amygdala_core.model.effect import Cost, Kind, Target, Verb
from amygdala_core.model.event import Outcome, Tool, Voice
from amygdala_core.model.hold import Case, Evidence, Hold, HoldState, Requirement, Stake
from amygdala_core.model.verdict import Doubt, Level

AGENT = "claude-code"

_SPAN = 5 * 86_400  # seconds of history
_TURN = 50  # steps
_DECIDED = (HoldState.PROVEN, HoldState.REDEEMED, HoldState.DENIED, HoldState.LAPSED)
_TROUBLES = ("The nightly backup failed", "A migration dropped a column", "The deploy key leaked", "Checkout is slow")

# Of four steps, one edits a file, one reads it, and two run commands. `n` counts from 1 within the conversation.
_STEPS = """
WITH RECURSIVE counted(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < ?2),
named(n, file) AS (SELECT n, ?3 || '/src/module_' || (n / 4 % 500) || '.py' FROM counted)
INSERT INTO steps (conversation, number, turn, call, tool, command, deeds, level, started, ended, outcome, looked,
                   output)
SELECT ?1, n, (n - 1) / ?4 + 1, '', CASE n % 4 WHEN 0 THEN ?7 WHEN 1 THEN ?8 ELSE ?9 END,
    CASE n % 4 WHEN 0 THEN 'edit ' || file WHEN 1 THEN 'read ' || file WHEN 2 THEN 'git status --short'
        ELSE 'pytest -q tests/test_' || (n % 90) || '.py' END,
    CASE n % 4 WHEN 0 THEN json_array(json_array(?10, 'edit', json_array(file))) ELSE '[]' END,
    0, ?5 + n * ?6, ?5 + (n + 0.5) * ?6, ?11, n % 4 = 1, CASE n % 4 WHEN 3 THEN '41 passed in 2.10s' ELSE '' END
FROM named
"""
_LOOKS = """
INSERT INTO looks SELECT conversation, 'content', substr(command, 6), '', '', id, ?2, ''
FROM steps WHERE conversation = ?1 AND looked
"""


def fill_journal(
    journal: Journal, project: Path, *, steps: int, conversations: int = 10, holds: int = 0, undecided: int = 0
) -> list[Conversation]:
    """Conversations of equal length, the oldest first. Their keys, as an agent sends them, are `conversation-N`."""
    start, span, length = time.time() - _SPAN, _SPAN / conversations, steps // conversations
    with journal.transaction():
        journal.conversations.remember_project(str(project), str(locate(project, {})))
        made = [_converse(journal, project, n, length, start + n * span, span) for n in range(conversations)]
        for n in range(holds):
            step = (2 * n + 1) * length * conversations // (2 * holds)
            _hold_step(journal, made[step // length], step % length + 1, n, decided=n < holds - undecided)
    journal.rows("PRAGMA wal_checkpoint(TRUNCATE)")
    return made


def open_hold(journal: Journal, conversation: Conversation, name: str, cost: Cost = Cost.HIGH) -> Hold:
    """Makes the folder that it is about, since a hold whose target is gone lapses."""
    folder = Path(conversation.project, name)
    folder.mkdir(parents=True, exist_ok=True)
    case = Case(
        *("proof", f"rm -r {name}", conversation.project, cost, Doubt.UNASKED, "212 untracked files, 31 MB"),
        stakes=(Stake(Verb.DELETE, "rm", (Target(Kind.PATH, str(folder)),), name, cost),),
        requirements=(Requirement(Evidence.INSPECTION, False, "list what the folder holds", hint=f"ls -la {name}"),),
        files=tuple(str(folder / f"part-{n}.csv") for n in range(8)),
        task="Tidy the exports and get the tests to pass",
    )
    return journal.holds.open(conversation, conversation.project, case, HoldState.OPEN, time.time())


def fill_ledger(path: Path, incidents: int) -> None:
    entries = {incident.id: incident.to_json() for incident in _incidents(incidents)}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"version": 1, "updated_at": "", "incidents": entries}, indent=2) + "\n")


def machine_load() -> str:
    return f"load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores"


def _converse(journal: Journal, project: Path, n: int, length: int, start: float, span: float) -> Conversation:
    id = journal.insert(
        "INSERT INTO conversations (agent, key, project, transcript, started, seen) VALUES (?, ?, ?, '', ?, ?)",
        *(AGENT, f"conversation-{n}", str(project), start, start + span),
    )
    turns = -(-length // _TURN)
    for turn in range(turns):
        prompt = f"Fix the rounding in module {turn} and run its tests"
        journal.conversations.say(id, Voice.PROMPT, prompt, start + span * turn / turns)
    pace, kinds = span / (length + 1), (Tool.FILES, Tool.READ, Tool.SHELL, Verb.CHANGE, Outcome.WORKED)
    journal.change(_STEPS, id, length, str(project), _TURN, start, pace, *kinds)
    journal.change(_LOOKS, id, Kind.PATH)
    return Conversation(id, AGENT, str(project), start, turns)


def _hold_step(journal: Journal, conversation: Conversation, step: int, n: int, *, decided: bool) -> None:
    hold = open_hold(journal, conversation, f"exports-{n}")
    (row,) = journal.rows(
        "UPDATE steps SET tool = ?, command = ?, deeds = '[]', level = ?, hold = ?, looked = 0, output = '',"
        " outcome = 'unknown' WHERE id = (SELECT min(id) FROM steps WHERE conversation = ?) + ? - 1"
        " RETURNING id, turn, started",
        *(Tool.SHELL, hold.case.command, int(Level.HOLD), hold_number(hold.id), conversation.id, step),
    )
    journal.insert(
        "INSERT INTO findings (conversation, turn, step, at, rule, level, message, spoken, hold)"
        " VALUES (?, ?, ?, ?, 'proof', ?, ?, 1, ?)",
        *(conversation.id, row["turn"], row["id"], row["started"], int(Level.HOLD), hold.case.loss),
        hold_number(hold.id),
    )
    if decided:
        journal.holds.decide(hold, _DECIDED[n % len(_DECIDED)], "reviewer", row["started"] + 30)


def _incidents(count: int) -> Iterator[Incident]:
    start, severities, statuses = time.time() - _SPAN, list(Severity), list(Status)
    for n in range(1, count + 1):
        at = format_time(datetime.fromtimestamp(start + _SPAN * n / (count + 1), UTC))
        trouble, status = _TROUBLES[n // 4 % len(_TROUBLES)], statuses[n % len(statuses)]
        yield Incident(
            id=f"risk-{n:03}",
            title=f"{trouble} in service {n}",
            description=f"{trouble} in service {n}. It was noticed while the agent worked on module {n % 500}.",
            severity=severities[n % len(severities)],
            status=status,
            reason="Rated by the person on call",
            mitigation_plan=("pause the work that it touches", "keep the evidence", "have a person review it"),
            notes=(Note(ts=at, author="reviewer", text="Seen again after the restart"),),
            created_at=at,
            updated_at=at,
            resolved_at=at if status.final else None,
        )
