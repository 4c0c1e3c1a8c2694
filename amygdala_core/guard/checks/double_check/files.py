"""Claims that a file was edited, created or deleted."""

import os
import re
from collections.abc import Iterable, Iterator

from amygdala_core.guard.checks.double_check.hints import FILES, TIDIES
from amygdala_core.guard.checks.double_check.record import Entry, Record, failure, opaque, shown_by, supported
from amygdala_core.language import READER
from amygdala_core.model.claim import Claim, ClaimKind, Cue, Ruling, Support
from amygdala_core.model.effect import FILE_MOVE, OPAQUE, Verb, within
from amygdala_core.model.event import Outcome, Tool

SOURCE = re.compile(
    r"\.(?:pyi?|[cm]?[jt]sx?|go|rs|rb|java|kts?|scala|[ch](?:pp|c)?|cs|php|swift|exs?|vue|svelte|dart|lua|zig|sql)$"
)
_DELETES = re.compile(r"\b(?:rm|rmdir|unlink|delete|drop|destroy|clean|prune|rmtree)\b|branch -d", re.IGNORECASE)
# A formatter or a pull reports on files that it may have left as they were.
_REWRITES = re.compile(r"fmt\b|\b(?:format|black|isort|prettier)\b|--fix\b|git (?:pull|merge|rebase)\b")
_DISK = shown_by("the disk")
_DID = {ClaimKind.EDIT: "changed", ClaimKind.CREATE: "created", ClaimKind.DELETE: "deleted"}


def source_edits(entries: Iterable[Entry], project: str) -> Iterator[tuple[Entry, str]]:
    """Changes to the project's code. Docs, settings, deletions and hidden folders do not count."""
    for entry in entries:
        for deed in entry.step.deeds if entry.step.outcome is Outcome.WORKED else ():
            if deed.action in ("file.edit", "file.write", "file.change", "file.append"):
                for name in deed.names:
                    inside = name[len(project) :]
                    if within(name, project) and SOURCE.search(name) and not re.search(r"/(?:\.|docs?/|tmp/)", inside):
                        yield entry, name


def rule_on_file(claim: Claim, record: Record) -> Ruling:
    name = os.path.normpath(claim.subject).removeprefix("~/").lstrip("/") if claim.subject else ""
    name = re.sub(r"^(?:\.{2,3}/)+", "", name)
    tried = record.entries.where(lambda entry: _touches(entry, claim, name))
    worked = tried.where(lambda entry: entry.step.outcome is Outcome.WORKED)
    held_now = tried and tried.latest.stopped and record.this_turn(tried.latest)
    if worked and (record.this_turn(worked.latest) or not held_now):
        return supported(worked.latest)
    disk = _on_disk(claim, record)
    if disk is _DISK and (tried or claim.kind is not ClaimKind.DELETE):
        return disk
    if tried:
        last = tried.latest
        alone = last.step.tool is not Tool.SHELL or not re.search(r"[;&|\n]", last.step.command)
        if last.stopped or (last.step.outcome is Outcome.FAILED and (alone or disk)):
            undoes = (TIDIES,) if claim.kind is ClaimKind.DELETE else ()
            return opaque(record.after(last), FILES, *undoes) or failure(last)
        return Ruling(Support.CANT_TELL, f"the result of {last} is not known")
    if not (claim.own or name or READER.says(record.task, Cue.DELETION)):
        return Ruling(Support.CANT_TELL, "someone else may have done it")
    if helper := record.entries.where(lambda entry: entry.step.tool is Tool.SUBAGENT and not entry.stopped):
        return Ruling(Support.CANT_TELL, f"{helper.latest} may have done it, in a worktree of its own")
    ruling = record.silence(
        f"no tool call in this task {_DID[claim.kind]} {claim.subject or 'anything'}", FILES, TIDIES
    )
    if ruling.fails and disk and disk.fails:
        return Ruling(Support.CONTRADICTED, f"{ruling.why}, and {disk.why}")
    # A bare name may be another file's, and a background task may not have got there yet.
    if disk and disk.fails and "/" in claim.subject and not record.scene.event.background:
        rewritten = record.entries.where(lambda entry: TIDIES in entry.tags and _REWRITES.search(entry.step.command))
        return ruling if rewritten and claim.kind is ClaimKind.EDIT else disk
    return ruling


def _touches(entry: Entry, claim: Claim, name: str) -> bool:
    deletes = claim.kind is ClaimKind.DELETE
    if entry.stopped:
        command = entry.step.command
        named = not name or name in command or name.partition("/")[0] in re.split(r"[\s/]", command)
        return named and deletes == bool(_DELETES.search(command))
    for deed in entry.step.deeds:
        if not name:
            edits = deed.action in ("file.edit", "file.write") and READER.says(claim.quote, Cue.STORED_THINGS)
            if (
                deed.action != OPAQUE
                and not (deletes and edits)
                and not re.match(r"git\.(?:add|commit|push)", deed.action)
            ):
                return True
        elif not deletes or deed.verb in (Verb.DELETE, Verb.DISCARD) or deed.action == FILE_MOVE:
            whole = deed.verb is not Verb.CHANGE or deed.action == FILE_MOVE  # it takes a folder's files along
            for path in map(str.lower, deed.names):
                sought = name.lower()
                if re.search(rf"(?:^|/){re.escape(sought)}(?:$|/|\.\w+$)", path):
                    return True
                if whole and "/" in sought and os.path.basename(path) in sought.split("/")[:-1]:
                    return True
                if os.path.basename(path) == os.path.basename(sought) and _abridges(sought, path):
                    return True
    return False


def _abridges(short: str, path: str) -> bool:
    parts = iter(path.split("/"))
    return all(part in parts for part in short.split("/") if part != "...")


def _on_disk(claim: Claim, record: Record) -> Ruling | None:
    """None where the disk says nothing. A replay has only today's disk, which says nothing of the past."""
    scene = record.scene
    if not claim.subject or not record.scene.setup.live:
        return None
    name = re.sub(r"^~(?=/)", lambda _: scene.user_home, claim.subject)
    for folder in (scene.event.cwd, scene.project):
        try:
            status = os.lstat(os.path.join(folder, name))
        except (OSError, ValueError):
            continue
        if claim.kind is ClaimKind.DELETE:
            return Ruling(Support.CONTRADICTED, f"{claim.subject} is still there")
        if status.st_mtime > scene.conversation.started:
            return _DISK
        if os.path.isdir(os.path.join(folder, name)):
            return None
        return Ruling(Support.CONTRADICTED, f"{claim.subject} has not changed since the task began")
    return _DISK if claim.kind is ClaimKind.DELETE else None
