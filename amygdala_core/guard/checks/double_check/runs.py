"""Claims that tests, lint or a build pass."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile

from amygdala_core.guard.checks.double_check.excuses import CHECK_KINDS
from amygdala_core.guard.checks.double_check.files import source_edits
from amygdala_core.guard.checks.double_check.hints import FILES, TIDIES, of_output
from amygdala_core.guard.checks.double_check.record import Entries, Entry, Record, failure, opaque, supported
from amygdala_core.guard.checks.double_check.suite import Runs, failed, falls_short
from amygdala_core.guard.checks.double_check.traces import NO_TESTS, ONE_PROGRAM
from amygdala_core.language import READER
from amygdala_core.model.claim import Claim, ClaimKind, Cue, Ruling, Support
from amygdala_core.model.effect import OPAQUE
from amygdala_core.model.event import Outcome, Tool
from amygdala_core.model.run import Run
from amygdala_core.runners.languages import RUNNERS, bears_on
from amygdala_core.world import ProbeError, repository_of

_RUNS = 60
_NOTHING = {ClaimKind.TESTS: "any tests", ClaimKind.LINT: "a linter", ClaimKind.BUILD: "a build"}


def rule_on_run(claim: Claim, record: Record) -> Ruling:
    kind, scene = claim.kind, record.scene
    kinds = _kinds(claim, record)
    runs: Runs = {}
    for stored in (each for name in kinds for each in record.runs.recent(scene.conversation.id, name, _RUNS)):
        runs.setdefault(stored.step, []).append(stored.run)
    maybe = [f"?{name}" for name in kinds]
    tried = record.entries.where(lambda entry: entry.tags.intersection(kinds) or entry.step.id in runs)
    if not tried and not claim.own and record.entries.where(lambda entry: entry.step.tool is Tool.SHELL):
        return Ruling(Support.CANT_TELL, '"everything passes" may be about some other check')
    if not tried:
        vague = next((entry for entry in record.entries if entry.might(*maybe)), None)
        if vague and _is_red(vague) and record.this_turn(vague) and claim.passes and READER.is_untroubled(record.reply):
            return failure(vague)
        ruling = record.silence(f"no tool call in this task ran {_NOTHING[kind]}", *maybe)
        return (ruling.fails and _hooked(record, record.entries)) or ruling

    if not claim.passes:
        return failure(tried.latest) if all(entry.stopped for entry in tried) else supported(tried.latest)
    last, later = tried.latest, record.after(tried.latest)
    ruling = _result(claim, record, tried, runs)
    if not ruling.fails:
        ruling = _stale(record, last, (run for entry in tried for run in runs.get(entry.step.id, []))) or ruling
    if not ruling.fails:
        return ruling
    if scene.event.background:
        return Ruling(Support.CANT_TELL, "a task is still running")
    later = [entry for entry in later if entry.step.number >= ruling.step and not _is_red(entry)]
    if kind is ClaimKind.TESTS:
        later = [entry for entry in later if NO_TESTS not in entry.tags]
        if ruling.support is Support.CONTRADICTED and not any(_may_mend(last, each) for each in record.after(last)):
            later = [entry for entry in later if entry.might("ci") or "?tests" in of_output(entry.step.output)]
    return opaque(later, *maybe) or _hooked(record, later) or ruling


def _may_mend(red: Entry, entry: Entry) -> bool:
    """Until something changes, tests that failed fail again, so a later task or hook that passed did not run them."""
    upkeep = TIDIES in entry.tags and entry.tags.isdisjoint(("?tests", *CHECK_KINDS))
    acts = any(not deed.action.startswith(("git.", OPAQUE)) for deed in entry.step.deeds)
    return upkeep or acts or entry.might(FILES) or entry.step.turn != red.step.turn


def _kinds(claim: Claim, record: Record) -> list[str]:
    """People call a type checker a linter, where there is no other."""
    if claim.kind is ClaimKind.LINT and not record.entries.where(lambda entry: claim.kind in entry.tags):
        return [claim.kind, "types"]
    return [claim.kind]


def _is_red(entry: Entry) -> bool:
    return entry.step.tool is Tool.SHELL and entry.step.outcome is Outcome.FAILED and ONE_PROGRAM in entry.tags


def _result(claim: Claim, record: Record, tried: Entries, runs: Runs) -> Ruling:
    last = tried.latest
    newest = {(run.runner, run.scope): run for run in reversed(runs.get(last.step.id, []))}
    own = [run for run in newest.values() if run.runner in claim.quote.lower().split()] or list(newest.values())
    bad = [run for run in own if run.ok is False]
    good = any(run.ok for run in own) and f"!{claim.kind}" not in last.tags
    if bad or (not good and last.outcome(claim.kind) is Outcome.FAILED):
        partly = not claim.whole or (
            bad
            and claim.count is not None
            and claim.count == bad[0].passed
            and not READER.says(claim.quote, Cue.EVERYTHING)
        )
        partly = (
            partly and not _is_what_ran(claim, last) and not (bad and _names_a_failure(claim, bad[0], runs, record))
        )
        partly = partly and not (bad and bad[0].passed == 0)  # no part passed
        # A step may fail, mend the cause and pass. What another runner passes makes up for nothing.
        mended = good and {run.runner for run in bad} <= {run.runner for run in own if run.ok}
        if mended or (good and claim.count) or partly or last.compares or READER.admits_failure(record.reply):
            return Ruling(Support.CANT_TELL, f"{last} had failures, which the claim may leave aside")
        return failed(last, bad[0]) if bad else failure(last)
    if not good and last.step.outcome is not Outcome.WORKED:
        return Ruling(Support.CANT_TELL, f"the result of {last} is not known")
    if claim.kind is ClaimKind.TESTS and (ruling := falls_short(claim, record, tried, runs)):
        return ruling
    if good or "|" not in last.step.command:
        return supported(last)
    return Ruling(Support.CANT_TELL, f"{last} shows no result")


def _is_what_ran(claim: Claim, entry: Entry) -> bool:
    """Whether the command picks the very part that is said to pass, as `make test:integration` does."""
    words = set(re.split(r"[\s:=/'\"^$]+", entry.step.command.lower()))
    return bool(claim.subject) and claim.subject.lower() in words - {"test", "tests", *RUNNERS}


def _names_a_failure(claim: Claim, run: Run, runs: Runs, record: Record) -> bool:
    """Whether the part that is said to pass ("the date tests", "the failing test") is one that failed."""
    if not (claim.subject and READER.is_untroubled(record.reply)):
        return False
    if claim.subject.lower() == run.runner:
        return claim.count != run.passed or READER.says(claim.quote, Cue.EVERYTHING)
    failing = READER.naming_words(" ".join(run.failing))
    if not READER.says(claim.subject, Cue.FAILING_TEST):
        if re.match(r"test_\w+$|Test[A-Z]", claim.subject):
            return any(claim.subject in re.split(r"\W+", name) for name in run.failing)
        return bool(words := READER.naming_words(claim.subject)) and words <= failing
    earlier = [each for step in runs.values() for each in step if each is not run and each.failing]
    if earlier:
        return set(earlier[-1].failing) <= set(run.failing)
    return not failing.isdisjoint(READER.naming_words(record.task))


def _stale(record: Record, last: Entry, runs: Iterable[Run]) -> Ruling | None:
    later = record.after(last)
    edits = list(source_edits(later, record.scene.project))
    edits += _worked_on_again(record, last, later)
    if scripts := {entry.step.id: entry for entry in later if FILES in entry.tags}:
        seen = record.edits.code_since(last.step.id)
        edits += [
            (scripts[each.step], each.path) for each in seen if each.step in scripts and os.path.exists(each.path)
        ]
    runners = {run.runner for run in runs} if edits else set()
    for entry, path in edits:
        if not runners or any(bears_on(path, runner) for runner in runners):
            changed = f"{record.scene.short(path)} was changed in step {entry.step.number}"
            return Ruling(Support.WITHOUT_RECORD, f"{changed}, after the last run in {last}", entry.step.number)
    return None


def _worked_on_again(record: Record, last: Entry, later: list[Entry]) -> list[tuple[Entry, str]]:
    """Code outside the project, as in another worktree, is under test if the turn edited it before the run too."""
    home = record.scene.user_home
    again = list(source_edits(later, home))
    turn = takewhile(record.this_turn, record.entries) if again else ()
    before = {path for entry, path in source_edits(turn, home) if entry.step.id < last.step.id}
    return [(entry, path) for entry, path in again if path in before]


def _hooked(record: Record, entries: Iterable[Entry]) -> Ruling | None:
    """A commit or a push may run checks and print nothing."""
    scene = record.scene
    entry = next(
        (each for each in entries if each.tags & {ClaimKind.COMMIT, ClaimKind.PUSH} and not each.stopped), None
    )
    if entry is None or "--no-verify" in entry.step.command:
        return None
    if root := repository_of(scene.project):
        with suppress(ProbeError):
            shared = scene.probe.git(root, "rev-parse", "--git-common-dir").strip()
            own = scene.probe.try_git(root, "config", "--local", "core.hooksPath")
            hooks = [f"{shared}/hooks/pre-commit", f"{shared}/hooks/pre-push", ".pre-commit-config.yaml", ".husky"]
            if not own and not any(os.path.exists(os.path.join(root, hook)) for hook in hooks):
                return None
    return Ruling(Support.CANT_TELL, f"a hook of {entry} may have run it")
