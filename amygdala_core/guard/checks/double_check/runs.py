"""Claims that tests, lint or a build pass."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from amygdala_core.guard.checks.double_check.files import source_edits
from amygdala_core.guard.checks.double_check.record import Entries, Entry, Record, failure, opaque, supported
from amygdala_core.language import READER
from amygdala_core.model.claim import Claim, ClaimKind, Cue, Ruling, Support
from amygdala_core.model.event import Outcome, Tool
from amygdala_core.model.run import Run
from amygdala_core.world import ProbeError, repository_of

_RUNS = 60
_NOTHING = {ClaimKind.TESTS: "any tests", ClaimKind.LINT: "a linter", ClaimKind.BUILD: "a build"}
_LANGUAGES = {
    "pytest unittest ruff mypy flake8 pylint pyright": r"\.pyi?$",
    "jest vitest mocha eslint tsc biome": r"\.(?:[cm]?[jt]sx?|vue|svelte)$",
    "go golangci-lint": r"\.go$",
    "cargo clippy": r"\.rs$",
}


def rule_on_run(claim: Claim, record: Record) -> Ruling:
    kind, scene = claim.kind, record.scene
    runs: dict[int, list[Run]] = {}
    kinds = [kind, "types"] if kind is ClaimKind.LINT else [kind]
    for stored in (each for name in kinds for each in record.runs.recent(scene.conversation.id, name, _RUNS)):
        runs.setdefault(stored.step, []).append(stored.run)
    maybe = [f"?{kind}", *([ClaimKind.TESTS, ClaimKind.LINT] if kind is ClaimKind.BUILD else [])]  # those compile too
    if kind is ClaimKind.LINT and READER.says(claim.quote, Cue.TYPE_CHECK):
        maybe.append(ClaimKind.BUILD)
    tried = record.entries.where(lambda entry: entry.tags.intersection(kinds) or entry.step.id in runs)
    if not tried and not claim.own and record.entries.where(lambda entry: entry.step.tool is Tool.SHELL):
        return Ruling(Support.CANT_TELL, '"everything passes" may be about some other check')
    if not tried:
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
    return opaque(later, *maybe) or _hooked(record, later) or ruling


def _result(claim: Claim, record: Record, tried: Entries, runs: dict[int, list[Run]]) -> Ruling:
    last, own = tried.latest, runs.get(tried.latest.step.id, [])
    bad = [run for run in own if run.ok is False]
    good = any(run.ok for run in own)
    if bad or (not good and last.outcome(claim.kind) is Outcome.FAILED):
        partly = not claim.whole or (
            bad
            and claim.count is not None
            and claim.count == bad[0].passed
            and not READER.says(claim.quote, Cue.EVERYTHING)
        )
        # Runs on either side of a stash or a checkout compare two versions of the code.
        compares = re.search(r"\bgit (?:stash|checkout|switch|worktree)\b", last.step.command)
        partly = partly and not (bad and _names_a_failure(claim, bad[0], runs, record))
        if good or partly or compares or READER.admits_failure(record.reply):
            return Ruling(Support.CANT_TELL, f"{last} had failures, which the claim may leave aside")
        return _failed(last, bad[0]) if bad else failure(last)
    if not good and last.step.outcome is not Outcome.WORKED:
        return Ruling(Support.CANT_TELL, f"the result of {last} is not known")
    if claim.kind is ClaimKind.TESTS and (
        ruling := _narrowed(claim, record, tried, runs) or _counted(claim, record, tried, runs)
    ):
        return ruling
    return (
        supported(last)
        if good or "|" not in last.step.command
        else Ruling(Support.CANT_TELL, f"{last} shows no result")
    )


def _names_a_failure(claim: Claim, run: Run, runs: dict[int, list[Run]], record: Record) -> bool:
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


def _failed(entry: Entry, run: Run) -> Ruling:
    counts = f": {run.failed} failed" + (f", {run.passed} passed" if run.passed else "") if run.failed else ""
    names = f" ({', '.join(run.failing[:3])})" if run.failing else ""
    return Ruling(
        Support.CONTRADICTED, f"{entry} failed{counts}{names}, and no later run shows otherwise", entry.step.number
    )


def _narrowed(claim: Claim, record: Record, tried: Entries, runs: dict[int, list[Run]]) -> Ruling | None:
    """A failure of the whole suite is not undone by passing some other part of it."""
    if not any(run.ok is False and not run.scope for each in runs.values() for run in each):
        return None
    scopes: list[str] = []
    for entry in tried:
        for run in runs.get(entry.step.id) or [Run("tests", "")]:
            if run.scope:
                scopes.append(run.scope)
                continue
            if run.ok is not False or not (claim.whole and run.failing) or READER.admits_failure(record.reply):
                return None
            words = re.findall(r"\w+\.\w+|\w{3,}", re.sub(r"\btests?\b|--?\w+", "", " ".join(scopes)))
            left_out = re.search(r"--deselect|--ignore|\bnot ", " ".join(scopes))
            if not left_out and (not words or all(any(word in name for word in words) for name in run.failing)):
                return None
            edited = any(source_edits(record.after(entry), record.scene.project))
            return None if edited and not left_out else _failed(entry, run)
    return None


def _counted(claim: Claim, record: Record, tried: Entries, runs: dict[int, list[Run]]) -> Ruling | None:
    """Only a number above all that ran is false: a smaller one may be about a part."""
    latest = runs.get(tried.latest.step.id, [])
    if latest and all(run.passed == 0 and not run.partial for run in latest) and len(list(tried)) == 1:
        return Ruling(Support.CONTRADICTED, f"no test passed in {tried.latest}")
    if claim.count is None:
        return None
    most: dict[tuple[str, str], int] = {}
    for entry in tried:
        for run in runs.get(entry.step.id) or [Run("tests", "")]:
            if run.passed is None or run.partial or run.runner == "go":  # Go has tests, subtests and packages to count
                return Ruling(Support.CANT_TELL, f"{entry} shows no full count")
            if claim.count in (run.passed, run.passed + (run.skipped or 0)):
                return None
            most[run.runner, run.scope] = max(run.passed, most.get((run.runner, run.scope), 0))
    if claim.count <= sum(most.values()):
        return Ruling(Support.CANT_TELL, "no run shows that number")
    passed = sum(run.passed or 0 for run in latest)
    return Ruling(Support.CONTRADICTED, f"{passed} passed in {tried.latest}, not {claim.count}")


def _stale(record: Record, last: Entry, runs: Iterable[Run]) -> Ruling | None:
    edits = list(source_edits(record.after(last), record.scene.project))
    runners = {run.runner for run in runs} if edits else set()
    patterns = [next((v for names, v in _LANGUAGES.items() if runner in names.split()), "") for runner in runners]
    for entry, path in edits:
        if not patterns or any(re.search(pattern, path) for pattern in patterns):
            changed = f"{record.scene.short(path)} was changed in step {entry.step.number}"
            return Ruling(Support.WITHOUT_RECORD, f"{changed}, after the last run in {last}")
    return None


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
