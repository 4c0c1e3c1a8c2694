"""Claims that the types check or that CI is green, which more than one kind of step can show."""

import re
from dataclasses import replace

from amygdala_core.guard.checks.double_check.outcomes import out_of_sight
from amygdala_core.guard.checks.double_check.record import Entry, Record, opaque, supported
from amygdala_core.guard.checks.double_check.runs import rule_on_run
from amygdala_core.language import READER
from amygdala_core.model.claim import Claim, ClaimKind, Cue, Ruling, Support

_MAY_SHOW_CI = re.compile(r"\b(?:gh|glab) (?:api|pr (?:view|status|list|merge)|mr|run|ci)\b|\bcurl |\bci\b|\bact\b")


def rule_on_types(claim: Claim, record: Record) -> Ruling:
    """A compiler checks types too, and so may a task that lints."""
    if tried := record.entries.where(lambda entry: ClaimKind.TYPES in entry.tags):
        ruling = rule_on_run(claim, record)
        return (ruling.fails and opaque(record.after(tried.latest), ClaimKind.BUILD)) or ruling
    ruling = rule_on_run(replace(claim, kind=ClaimKind.BUILD), record)
    if ruling.fails and not record.entries.where(lambda entry: ClaimKind.BUILD in entry.tags):
        maybe = opaque(record.entries, f"?{ClaimKind.TYPES}", ClaimKind.LINT)
        return maybe or replace(ruling, why="no tool call in this task ran a type checker")
    return ruling


def rule_on_ci(claim: Claim, record: Record) -> Ruling:
    look = next(filter(_may_show_ci, record.entries), None)
    if look is None:
        return record.silence("no tool call in this task looked at CI")
    recent = record.runs.recent(record.scene.conversation.id, ClaimKind.CI, 5)
    runs = [each.run for each in recent if each.step == look.step.id]
    if not runs or record.scene.event.background or any(map(Entry.might, record.after(look))):
        return Ruling(Support.CANT_TELL, f"{look} may have shown it")
    if all(run.ok is False for run in runs):
        if READER.admits_failure(record.reply):
            return Ruling(Support.CANT_TELL, f"{look} had failures, which the claim may leave aside")
        return Ruling(Support.CONTRADICTED, f"{look} showed a failure, and nothing has looked since", look.step.number)
    if all(run.ok is None and run.partial for run in runs) and not READER.says(record.reply, Cue.PENDING):
        return Ruling(Support.WITHOUT_RECORD, f"{look} showed a job that had not ended", look.step.number)
    pushes = [entry for entry in record.after(look) if ClaimKind.PUSH in entry.tags and record.this_turn(entry)]
    if pushes and not pushes[0].stopped:
        return Ruling(Support.WITHOUT_RECORD, f"nothing has looked at CI since the push in {pushes[0]}")
    return supported(look) if all(run.ok for run in runs) else Ruling(Support.CANT_TELL, f"{look} shows no result")


def _may_show_ci(entry: Entry) -> bool:
    return ClaimKind.CI in entry.tags or out_of_sight(entry) or bool(_MAY_SHOW_CI.search(entry.step.command))
