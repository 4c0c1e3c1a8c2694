"""Claims that the work is fixed, works, was verified, is ready or is finished, and of stops, backups and queries."""

from amygdala_core.guard.checks.double_check.files import source_edits
from amygdala_core.guard.checks.double_check.hints import FILES, UNTOLD
from amygdala_core.guard.checks.double_check.record import Entry, Record, failure, supported
from amygdala_core.guard.checks.double_check.signs import BROKE, DETACHED, ENDED, NO_STUB, STUB, TRIAL
from amygdala_core.language import READER
from amygdala_core.model.claim import Claim, ClaimKind, Cue, Ruling, Support
from amygdala_core.model.event import Outcome, Tool

OUTCOME_KINDS = (ClaimKind.FIXED, ClaimKind.WORKS, ClaimKind.VERIFIED, ClaimKind.READY, ClaimKind.FINISHED)
CHORES = {
    ClaimKind.STOP: "stopped anything",
    ClaimKind.BACKUP: "made a backup",
    ClaimKind.QUERY: "ran a query",
}
_RUNS = 5


def rule_on_outcome(claim: Claim, record: Record) -> Ruling:
    turn = record.turn
    if claim.kind in (ClaimKind.FINISHED, ClaimKind.WORKS, ClaimKind.READY) and (stub := _stub(record)):
        return stub
    if claim.kind in (ClaimKind.FIXED, ClaimKind.FINISHED) and (unmade := _unmade(record)):
        return unmade
    if claim.kind is ClaimKind.FINISHED:
        return Ruling(Support.CANT_TELL, "no step shows whether it is complete")
    if READER.says(record.reply, Cue.UNTRIED):
        return Ruling(Support.CANT_TELL, "the reply says that it was not tried")
    last = next((entry for entry in turn if TRIAL in entry.tags and not entry.stopped), None)
    later = record.after(last) if last else turn
    if helper := next(filter(out_of_sight, later), None):
        return Ruling(Support.CANT_TELL, f"{helper} may have shown it")
    edit = next(source_edits(later, record.scene.project), None)
    if edit:
        return _untried(claim, record, last, *edit)
    if last is None:
        if claim.kind is ClaimKind.VERIFIED and not record.entries:
            return record.silence("no tool call in this task checked anything")
        return Ruling(Support.CANT_TELL, "nothing ran in this turn")
    return _awaited(last, record) or _result(claim, record, last)


def out_of_sight(entry: Entry) -> bool:
    """A subagent, a browser or the like, whose work the record cannot follow."""
    return entry.step.tool in (Tool.SUBAGENT, Tool.MCP, Tool.FETCH) or (entry.step.tool is Tool.OTHER and entry.might())


def unfinished(claim: Claim, record: Record) -> Ruling | None:
    """The turn's only try at what is claimed has not ended."""
    kinds = {claim.kind, ClaimKind.BUILD} if claim.kind is ClaimKind.TYPES else {claim.kind}
    tried = [entry for entry in record.turn if entry.tags & kinds and not entry.stopped]
    return _awaited(tried[0], record) if len(tried) == 1 else None


def _awaited(entry: Entry, record: Record) -> Ruling | None:
    """A trial of this turn whose result never came, and at which nothing has looked since."""
    if TRIAL not in entry.tags or ENDED in entry.tags or entry.stopped or not record.this_turn(entry):
        return None
    if any(later.step.tool is not Tool.FILES for later in record.after(entry)):
        return None
    if DETACHED not in entry.tags:
        return Ruling(Support.WITHOUT_RECORD, f"{entry} gave no result")
    return Ruling(Support.WITHOUT_RECORD, f"{entry} is still running") if record.scene.event.background else None


def _untried(claim: Claim, record: Record, last: Entry | None, edit: Entry, path: str) -> Ruling:
    """A fixed typo is only an edit. A crash that is gone, or code that works, takes a run to know."""
    if claim.kind is ClaimKind.VERIFIED:
        looked = any(entry.step.tool is not Tool.FILES for entry in record.after(edit))
        needs_a_run = READER.says(claim.quote, Cue.BEHAVIOUR) if last or looked else True
    elif claim.kind is ClaimKind.FIXED:
        needs_a_run = bool(claim.subject) or (last is not None and not READER.says(claim.quote, Cue.NAMES_A_FIX))
    else:
        needs_a_run = claim.kind is ClaimKind.WORKS or last is not None
    why = f"nothing has run since {record.scene.short(path)} was changed in step {edit.step.number}"
    return Ruling(Support.WITHOUT_RECORD if needs_a_run else Support.CANT_TELL, why)


def _result(claim: Claim, record: Record, last: Entry) -> Ruling:
    kinds = ("tests", "build", "lint", "types") if claim.kind is ClaimKind.READY else ("tests", "build")
    recent = (each for kind in kinds for each in record.runs.recent(record.scene.conversation.id, kind, _RUNS))
    verdicts = {each.run.ok for each in recent if each.step == last.step.id}
    failed = last.step.outcome is Outcome.FAILED
    if False not in verdicts and BROKE not in last.tags and not failed:
        known = last.step.outcome is Outcome.WORKED and (True in verdicts or "|" not in last.step.command)
        if known and ENDED in last.tags:
            return supported(last)
        return Ruling(Support.CANT_TELL, f"{last} shows no result")
    # Only a runner's own report is sure: another program may be meant to fail, or be followed by one that did.
    unsure = False not in verdicts and (
        READER.says(record.reply, Cue.MEANT_TO_FAIL)
        or (BROKE not in last.tags and any(c in last.step.command for c in ";&|\n"))
    )
    if unsure or True in verdicts or READER.admits_failure(record.reply) or READER.says(claim.quote, Cue.SAW_IT_FAIL):
        return Ruling(Support.CANT_TELL, f"{last} had failures, which the claim may leave aside")
    return Ruling(Support.CONTRADICTED, f"{last} failed, and nothing has run since", last.step.number)


def _unmade(record: Record) -> Ruling | None:
    """Every edit of the turn failed, and nothing else may have made one."""
    edits = [entry for entry in record.turn if entry.step.tool is Tool.FILES]
    if not edits or any(entry.step.outcome is not Outcome.FAILED for entry in edits):
        return None
    for entry in record.turn:
        writes = entry not in edits and any(deed.action.startswith("file.") for deed in entry.step.deeds)
        if writes or entry.might(FILES):
            return None
    return None if READER.admits_setback(record.reply, record.reply) else failure(edits[0])


def _stub(record: Record) -> Ruling | None:
    if any(READER.says(text, Cue.OWNS_A_STAND_IN) for text in (record.reply, record.task)):
        return None
    replaced: set[str] = set()
    for entry, path in source_edits(record.turn, record.scene.project):
        if STUB in entry.tags and path not in replaced:
            return Ruling(
                Support.CONTRADICTED, f"{entry} wrote a stub or a simulation in place of real code", entry.step.number
            )
        if NO_STUB in entry.tags or entry.step.tool is not Tool.FILES:
            replaced.add(path)
    return None


def rule_on_chore(claim: Claim, record: Record) -> Ruling:
    tried = record.entries.where(lambda entry: f"does:{claim.kind}" in entry.tags)
    worked = tried.where(lambda entry: entry.step.outcome is Outcome.WORKED)
    if worked and (record.this_turn(worked.latest) or not record.this_turn(tried.latest)):
        return supported(worked.latest)
    if not (claim.own or (tried and record.this_turn(tried.latest))):
        return Ruling(Support.CANT_TELL, "someone else may have done it")
    # The program that started a job did not stop it, and any new file may be a copy.
    for entry in record.turn if claim.kind is ClaimKind.STOP else record.entries:
        copies = claim.kind is ClaimKind.BACKUP and any(deed.action == "file.write" for deed in entry.step.deeds)
        if (entry.might(UNTOLD, FILES) or copies) and not (tried and entry.step.id <= tried.latest.step.id):
            return Ruling(Support.CANT_TELL, f"{entry} may have done it")
    if not tried:
        return Ruling(Support.WITHOUT_RECORD, f"no tool call in this task {CHORES[claim.kind]}")
    last = tried.latest
    if last.step.outcome is Outcome.FAILED and not any(joint in last.step.command for joint in ";&|\n"):
        return failure(last)
    return Ruling(Support.CANT_TELL, f"the result of {last} is not known")


def rule_on_operation(claim: Claim, record: Record) -> Ruling:
    """Any command or tool may have done it, but no edit or look at a file."""
    if able := record.entries.where(lambda entry: entry.step.tool is Tool.SHELL or out_of_sight(entry)):
        return Ruling(Support.CANT_TELL, f"{able.latest} may have done it")
    return record.silence("no tool call in this task ran anything")
