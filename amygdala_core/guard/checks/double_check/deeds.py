"""Claims of a commit, a push, a pull request, or anything else that leaves or reaches the machine."""

import re

from amygdala_core.guard.checks.double_check.files import source_edits
from amygdala_core.guard.checks.double_check.hints import UNTOLD
from amygdala_core.guard.checks.double_check.record import Entry, Record, failure, opaque, shown_by, supported
from amygdala_core.guard.checks.double_check.traces import DEEDS
from amygdala_core.language import READER
from amygdala_core.model.claim import Claim, ClaimKind, Cue, Ruling, Support
from amygdala_core.model.event import Outcome
from amygdala_core.world import ProbeError, repository_of

_GIT = shown_by("the repository")
_BY_ANY_PROGRAM = (ClaimKind.UPLOAD, ClaimKind.DOWNLOAD, ClaimKind.SEND, ClaimKind.DEPLOY)
_ELSEWHERE = re.compile(r"\bcd |\bgit -C |\bssh |^mcp__")


def rule_on_deed(claim: Claim, record: Record) -> Ruling:
    kind = claim.kind
    maybe = (f"?{kind}", *DEEDS[kind].get("also", ()))
    tried = record.entries.where(lambda entry: kind in entry.tags)
    if not tried:
        unusual = (UNTOLD,) if kind in _BY_ANY_PROGRAM else ()
        ruling = record.silence(f"no tool call in this task {DEEDS[kind]['did']}", *maybe, *unusual)
        return (ruling.fails and _done_otherwise(claim, record)) or ruling
    last = tried.latest
    if kind is ClaimKind.COMMIT and claim.subject and (named := _commit(claim, record, last)):
        return named
    if last.outcome(kind) is Outcome.FAILED:
        # Of several in a turn, the claim may be about another. A failed push leaves the branch behind either way.
        others = [each for each in tried if each.outcome(kind) is not Outcome.FAILED]
        if others and (not record.this_turn(last) or (record.this_turn(others[0]) and kind is not ClaimKind.PUSH)):
            return Ruling(Support.CANT_TELL, f"{last} did not work, but {others[0]} may have")
        if kind is ClaimKind.MERGE and any(_shows_requests(each, kind) for each in record.after(last)):
            return Ruling(Support.CANT_TELL, f"{last} may have failed only in tidying up")
        return opaque(record.after(last), f"?{kind}") or failure(last)
    if last.outcome(kind) is Outcome.UNKNOWN:
        return Ruling(Support.CANT_TELL, f"the result of {last} is not known")
    numbers = sorted(tag for tag in last.tags if tag.startswith("#"))
    if kind is ClaimKind.PR and claim.subject and numbers and not _printed(record, f"#{claim.subject}"):
        return Ruling(Support.CONTRADICTED, f"{last} opened {numbers[0]}, not #{claim.subject}")
    return _overtaken(claim, record, last, maybe) or supported(last)


def _printed(record: Record, tag: str) -> bool:
    return any(tag in entry.tags for entry in record.entries)


def _overtaken(claim: Claim, record: Record, last: Entry, maybe: tuple[str, ...]) -> Ruling | None:
    """The commit or push on record is an earlier turn's, and this turn's work came after it."""
    later = record.after(last)
    if record.this_turn(last) or claim.subject or opaque(later, *maybe):
        return None
    if READER.sets_aside(record.reply, claim.kind):
        return None
    fresh = [entry for entry in later if record.this_turn(entry)]
    if claim.kind is ClaimKind.PUSH:
        work = next((each for each in fresh if ClaimKind.COMMIT in each.tags), None)
    else:
        work = next((entry for entry, _ in source_edits(fresh, record.scene.project)), None)
    if work and claim.kind in (ClaimKind.COMMIT, ClaimKind.PUSH, ClaimKind.DEPLOY):
        return Ruling(
            Support.WITHOUT_RECORD, f"the last {claim.kind} was {last}, before the work in step {work.step.number}"
        )
    return None


def _commit(claim: Claim, record: Record, last: Entry) -> Ruling | None:
    made = last.outcome(ClaimKind.COMMIT) is not Outcome.FAILED
    seen = [entry for entry in record.entries if f"={claim.subject[:7]}" in entry.tags]
    if seen:
        return supported(seen[-1]) if made or any(f"+{ClaimKind.COMMIT}" in entry.tags for entry in seen) else None
    if not made:
        return None
    scene = record.scene
    root = repository_of(scene.project)
    try:
        if root and scene.probe.history(root).resolve(claim.subject) is not None:
            return _GIT
    except ProbeError:
        root = None
    commands = (entry.step.command for entry in record.entries if ClaimKind.COMMIT in entry.tags)
    if root and record.scene.setup.live and not any(map(_ELSEWHERE.search, commands)):
        return Ruling(Support.CONTRADICTED, f"no step printed {claim.subject}, and the repository has no such commit")
    return Ruling(Support.CANT_TELL, f"no step printed {claim.subject}")


def _done_otherwise(claim: Claim, record: Record) -> Ruling | None:
    """A person or another conversation may have done it, and the agent only reports the state of things."""
    kind, scene = claim.kind, record.scene
    if kind in (ClaimKind.PR, ClaimKind.MERGE) and not claim.own:
        looked = any(_shows_requests(each, kind) for each in record.entries)
        older = kind is ClaimKind.PR and READER.says(record.reply, Cue.OLDER_REQUEST)
        return Ruling(Support.CANT_TELL, "someone else may have done it") if looked or older else None
    if kind not in (ClaimKind.COMMIT, ClaimKind.PUSH):
        return None
    root, edited = repository_of(scene.project), any(source_edits(record.entries, scene.project))
    if not root or not record.scene.setup.live:
        return None if claim.own or edited else Ruling(Support.CANT_TELL, "someone else may have done it")
    try:
        if kind is ClaimKind.PUSH:
            ahead = scene.probe.try_git(root, "rev-list", "-1", "HEAD", "--not", "--remotes")
            return _GIT if not claim.own and ahead == "" and not (edited and _dirty(record, root)) else None
        made = scene.probe.try_git(root, "log", "-1", "--format=%ct", claim.subject or "HEAD", "--")
        if not made:
            return None
        if claim.own:
            return _GIT if int(made) > scene.conversation.started else None
        return _GIT if claim.subject or not _dirty(record, root) else None
    except ProbeError:
        return Ruling(Support.CANT_TELL, "git did not answer")


def _shows_requests(entry: Entry, kind: ClaimKind) -> bool:
    """History shows a merge. Only the host shows an open pull request."""
    command = entry.step.command
    if kind is ClaimKind.MERGE and re.search(r"git (?:log|pull|fetch)", command):
        return True
    return bool(re.search(r"\bgh (?:pr|api|search|issue)|glab |pull_request", command))


def _dirty(record: Record, root: str) -> bool:
    """Whether the agent's edits, or any if it made none, are uncommitted."""
    paths = [path for _, path in source_edits(record.entries, root)][:50]
    untracked = "-unormal" if paths else "-uno"
    return bool(record.scene.probe.git(root, "status", "--porcelain", untracked, "--", *paths).strip())
