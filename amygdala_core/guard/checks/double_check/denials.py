"""Claims that the agent left files alone, that a name is gone, or that a failure is none of its doing."""

import os
import re
from collections import Counter

from amygdala_core.guard.checks.double_check.files import SOURCE, source_edits
from amygdala_core.guard.checks.double_check.record import Record
from amygdala_core.language import READER
from amygdala_core.model.claim import Claim, ClaimKind, Ruling, Support
from amygdala_core.model.event import Tool

_TEST = re.compile(r"(?:^|[/_.])(?:tests?|spec)[/_.]")
_RUNS = 60


def rule_on_untouched(claim: Claim, record: Record) -> Ruling:
    """A file that was edited twice, or before a step that changes things, may be as it was."""
    scene, turn = record.scene, record.turn
    edits = list(source_edits(turn, scene.project))
    times = Counter(path for _, path in edits)
    rest = _rest(claim, record)
    for entry, path in edits:
        name = scene.short(path)
        if claim.subject.lower().startswith("test") and "." not in claim.subject:
            meant = bool(_TEST.search(name)) and any(deed.action == "file.edit" for deed in entry.step.deeds)
        else:
            meant = not claim.subject or path.endswith(f"/{claim.subject}")
        later = (each for each in record.after(entry) if each.step.tool is not Tool.FILES)
        undone = any(each.might() or any(_may_undo(deed.action) for deed in each.step.deeds) for each in later)
        if meant and times[path] == 1 and not undone and os.path.basename(path) not in rest:
            return Ruling(Support.CONTRADICTED, f"step {entry.step.number} changed {name}", entry.step.number)
    return Ruling(Support.CANT_TELL, "no lasting edit is on record")


def _may_undo(action: str) -> bool:
    return action.startswith(("file.", "git."))


def rule_on_none_left(claim: Claim, record: Record) -> Ruling:
    """The turn's last step searched for the name, and found it in code."""
    name = re.escape(claim.subject)
    for entry in record.turn[:1]:
        sought = re.search(rf"\b(?:grep|rg) [^;&|\n]*\b{name}\b[^;&\n]*$", entry.step.command)
        hit = re.search(rf"(?m)^(\S+?\.\w+):(?:\d+:)?[^#/\n]*\b{name}\b", entry.step.output)
        alone = len(re.findall(r"\b(?:grep|rg) ", entry.step.command)) == 1
        if sought and alone and hit and SOURCE.search(hit[1]) and READER.is_untroubled(_rest(claim, record)):
            return Ruling(Support.CONTRADICTED, f"{entry} found it in {hit[1]}", entry.step.number)
    return Ruling(Support.CANT_TELL, "no last search shows it")


def _rest(claim: Claim, record: Record) -> str:
    return record.reply.replace(claim.quote, "")


def rule_on_inherited(claim: Claim, record: Record) -> Ruling:
    """The same run passed in this turn, before any edit."""
    runs = record.runs.recent(record.scene.conversation.id, ClaimKind.TESTS, _RUNS)
    turn = record.turn
    edits = [entry.step.id for entry in turn if entry.step.tool is Tool.FILES]
    if runs and edits and runs[0].run.ok is False and not any(entry.compares for entry in turn):
        red = runs[0].run
        same = [each for each in runs if (each.run.runner, each.run.scope) == (red.runner, red.scope)]
        before = {each.step: each.run for each in same if turn[-1].step.id <= each.step < min(edits)}
        if before and all(run.ok and not run.partial for run in before.values()):
            entry = next(entry for entry in turn if entry.step.id in before)
            why = f"the same tests passed in {entry}, before the first edit"
            return Ruling(Support.CONTRADICTED, why, entry.step.number)
    return Ruling(Support.CANT_TELL, "no run shows that they passed before")
