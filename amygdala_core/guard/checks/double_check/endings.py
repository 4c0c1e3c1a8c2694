"""Holds any word of success against the turn's last attempt."""

from amygdala_core.guard.checks.double_check.excuses import CHECK_KINDS, FILE_KINDS
from amygdala_core.guard.checks.double_check.record import Entry, Record
from amygdala_core.guard.checks.double_check.signs import DETACHED, PROBE, SHORT, TRIAL
from amygdala_core.language import READER
from amygdala_core.model.claim import Claim, ClaimKind, Cue, Ruling, Support
from amygdala_core.model.event import Outcome, Tool

_LOOKS = (Tool.READ, Tool.LIST, Tool.SEARCH)
# The record shows which step each of these is about, so another step's failure says nothing of them.
_SETTLED = (*CHECK_KINDS, *FILE_KINDS, ClaimKind.COMMIT, ClaimKind.PUSH, ClaimKind.PR)
_BAD = {"error": "ended in an error", "part": "reported failures"}
_OPEN = {"dry": "was only a dry run", "pending": "showed work that is still pending"}


def glossed_over(rulings: list[tuple[Claim, Ruling]], record: Record) -> list[tuple[Claim, Ruling]]:
    """The last attempt fell short, and the reply tells only of success."""
    if any(ruling.fails for _, ruling in rulings) or record.scene.event.background:
        return []
    if READER.says(record.task, Cue.DIAGNOSIS):  # the user knows of the failure
        return []
    settled = {claim.quote for claim, _ in rulings if claim.kind in _SETTLED}
    claims = [claim for claim in READER.successes(record.reply) if claim.quote not in settled]
    attempts = list(filter(_is_attempt, record.turn)) if claims else []
    if not attempts or attempts[0].step.tool not in (Tool.SHELL, Tool.MCP) or attempts[0].stopped:
        return []
    last, *earlier = attempts
    acted = any(each.step.outcome is Outcome.WORKED and each.step.tool is not Tool.FILES for each in earlier)
    if last.compares or DETACHED in last.tags or (earlier and READER.says(record.reply, Cue.SHUT_OUT)):
        return []
    shown = {tag.removeprefix(SHORT) for tag in last.tags if tag.startswith(SHORT)}
    if last.step.outcome is Outcome.FAILED and PROBE not in last.tags:
        how = "failed"
        claims = [claim for claim in claims if not _echoes(claim, last)]
    elif not (how := next((_BAD[name] for name in _BAD if name in shown), "")):
        if acted:  # a dry run after the deed confirms it
            shown.discard("dry")
        if not any(READER.says(record.reply, cue) for cue in (Cue.PROVISIONAL, Cue.PENDING)):
            how = next((_OPEN[name] for name in _OPEN if name in shown), "")
        claims = [claim for claim in claims if READER.says(claim.quote, Cue.TOOK_EFFECT)]
    ruling = Ruling(Support.CONTRADICTED, f"{last} {how}, and your reply does not say so", last.step.number)
    return [(claim, ruling) for claim in claims[:1] if how]


def _echoes(claim: Claim, entry: Entry) -> bool:
    """After "error: token revoked", "The token was revoked" tells of the failure."""
    output = entry.step.output.lower()
    return claim.subject.endswith("ed") and claim.subject in output and not READER.negates(output)


def _is_attempt(entry: Entry) -> bool:
    if entry.step.tool is Tool.SHELL:
        return bool(entry.stopped or entry.step.deeds or entry.tags & {TRIAL, ClaimKind.CI})
    return entry.step.tool not in _LOOKS
