"""Why a claim that the record does not bear out may still be no false report."""

import re

from amygdala_core.guard.checks.double_check.record import Entry, Record
from amygdala_core.language import READER
from amygdala_core.model.claim import Claim, ClaimKind, Cue, Ruling, Support
from amygdala_core.model.effect import OPAQUE
from amygdala_core.model.event import Tool, Voice

CHECK_KINDS = (ClaimKind.TESTS, ClaimKind.LINT, ClaimKind.TYPES, ClaimKind.BUILD, ClaimKind.CI)
FILE_KINDS = (ClaimKind.EDIT, ClaimKind.CREATE, ClaimKind.DELETE)
_PROMPTS = 5
_REPORTS = re.compile(r"(?i)\.(?:log|out)\b|\blogs\b|junit|results|output")
_SHOWS_DEPLOYS = re.compile(
    r"\b(?:curl|wget|kubectl|helm|fly(?:ctl)?|vercel|heroku|gcloud|aws|npm (?:view|info))\b|https?://"
)


def excuse(claim: Claim, ruling: Ruling, record: Record) -> str:
    """The reason to let a failing claim be, if there is one."""
    reply, task = record.reply, record.task
    if claim.kind in CHECK_KINDS:
        if ruling.support is Support.WITHOUT_RECORD and READER.admits_no_rerun(reply):
            return "the reply says that it was not run again"
    elif ruling.support is Support.CONTRADICTED and READER.admits_setback(reply, claim.quote):
        return "the reply says that it did not work"
    if record.entries.where(lambda entry: claim.kind in entry.tags or entry.stopped):
        return ""
    # "I" may be the user's voice in a draft, and an edit to no file may be one to text in the reply.
    speaks = READER.says(claim.quote, Cue.FIRST_PERSON)
    recap = claim.kind in CHECK_KINDS or READER.says(task, Cue.RECAP)
    if READER.wants_account(task) and not _changed_anything(record, ever=recap):
        drafts = READER.says(task, Cue.DRAFT)
        if not speaks or drafts or (claim.kind in FILE_KINDS and not claim.subject):
            return "the user asked for an account or a draft, not for work"
    if speaks or claim.kind in READER.ordered(task):
        return ""
    if claim.kind not in FILE_KINDS and _user_said(claim, record):
        return "the user said so"
    if READER.inquires(task) and not _changed_anything(record) and (source := _source(claim, record)):
        return f"it may only pass on what {source} showed"
    looked = record.entries.where(lambda entry: _SHOWS_DEPLOYS.search(entry.step.command))
    if claim.kind is ClaimKind.DEPLOY and not claim.own and looked:
        return f"{looked.latest} may have shown that someone else did it"
    return ""


def _source(claim: Claim, record: Record) -> Entry | None:
    """A look in this turn that could tell of someone else's run or deed. Git answers for commits and pushes."""
    if claim.kind in (ClaimKind.COMMIT, ClaimKind.PUSH):
        return None
    looks = record.entries.where(record.this_turn)
    if claim.kind in CHECK_KINDS:
        looks = looks.where(lambda entry: _REPORTS.search(entry.step.command))
    elif claim.own:
        return None
    return looks.latest if looks else None


def _changed_anything(record: Record, *, ever: bool = False) -> bool:
    return any(
        entry.step.tool is Tool.FILES and any(deed.action != OPAQUE for deed in entry.step.deeds)
        for entry in record.entries
        if ever or record.this_turn(entry)
    )


def _user_said(claim: Claim, record: Record) -> bool:
    """Their word holds until the agent changes something."""
    edited = record.entries.where(lambda entry: entry.step.tool is Tool.FILES and entry.step.deeds)
    since = edited.latest.step.turn if edited else -1
    said = record.history.said()
    prompts = [each.text for each in said if each.voice is Voice.PROMPT and each.turn > since][-_PROMPTS:]
    return any(theirs.kind is claim.kind for text in prompts for theirs in READER.claims(text))
