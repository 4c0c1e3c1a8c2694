"""Writes the memos that checks and observers yielded."""

from collections.abc import Sequence
from dataclasses import replace

from amygdala_core.guard.facts.situation import Situation
from amygdala_core.guard.holds.incidents import open_for_claim
from amygdala_core.journal.memory.claims import Claims, ClaimSettled, Fate
from amygdala_core.journal.memory.memo import Memo, Occasion
from amygdala_core.ledger import locate


def remember(situation: Situation, memos: Sequence[Memo], step: int | None, *, incidents: bool) -> None:
    """With `incidents`, a claim that outlived its send-back goes to the ledger too."""
    journal, rest = situation.journal, []
    occasion = Occasion(journal, situation.conversation, situation.project, situation.at, step)
    for memo in memos:
        if incidents and isinstance(memo, ClaimSettled) and memo.fate is Fate.STOOD:
            replace(memo, incident=_incident(situation, memo)).write(occasion)  # a ledger is too slow for a transaction
        else:
            rest.append(memo)
    if rest:
        with journal.transaction():
            for memo in rest:
                memo.write(occasion)


def _incident(situation: Situation, stood: ClaimSettled) -> str:
    """Twins share one."""
    ledger = locate(situation.project, situation.event.env)
    situation.journal.conversations.remember_project(situation.project, str(ledger))
    raised = Claims(situation.journal).raised(stood.claim.conversation)
    shared = next((each.incident for each in raised if each.incident and each.is_twin(stood.claim)), "")
    return shared or open_for_claim(stood.claim, stood.why, ledger, situation.at)
