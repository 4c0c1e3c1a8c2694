"""Whether the tests that passed are the tests that a claim is about."""

import re

from amygdala_core.guard.checks.double_check.files import source_edits
from amygdala_core.guard.checks.double_check.record import Entries, Entry, Record
from amygdala_core.language import READER
from amygdala_core.model.claim import Claim, Cue, Ruling, Support
from amygdala_core.model.event import Outcome
from amygdala_core.model.run import Run

Runs = dict[int, list[Run]]  # by step id, newest first

_LEAVES_OUT = re.compile(r"--deselect|--ignore|--exclude|-skip\b|IgnorePatterns|\bnot ")
_PICKS = re.compile(r"::|\.(?:py|[cm]?[jt]sx?|rb|php|exs)\b|(?:^| )(?:-k|-t|-run|--filter|--grep|-Dtest)\b|\btests?/\w")
# One package, or several by their paths. A wrapper's scope is its command line, which selects nothing that we know of.
_PACKAGE = {
    "go": re.compile(r"^(?!.*(?:test|check|verify|make|\bci\b))(?:\w+|(?:[\w-]+/[\w/-]+(?: |$))+)$"),
    "cargo": re.compile(r"(?:^| )(?:-p|--test) "),
}


def falls_short(claim: Claim, record: Record, tried: Entries, runs: Runs) -> Ruling | None:
    """For a claim whose last run passed."""
    one_runner = {run.runner for step in runs.values() for run in step} == {claim.subject.lower()}
    whole = claim.whole or (one_runner and READER.says(claim.quote, Cue.FULL_SUITE))
    if whole and not READER.admits_failure(record.reply):
        ruling = _left_behind(record, tried, runs) or _only_a_part(claim, record, tried, runs)
        if ruling:
            return ruling
    return _counted(claim, tried, runs)


def failed(entry: Entry, run: Run) -> Ruling:
    counts = f": {run.failed} failed" + (f", {run.passed} passed" if run.passed else "") if run.failed else ""
    names = f" ({', '.join(run.failing[:3])})" if run.failing else ""
    why = f"{entry} failed{counts}{names}, and no later run shows otherwise"
    return Ruling(Support.CONTRADICTED, why, entry.step.number)


def _left_behind(record: Record, tried: Entries, runs: Runs) -> Ruling | None:
    """The latest failure is undone only by a run that takes in the tests that failed."""
    if not any(run.ok is False for step in runs.values() for run in step):
        return None
    later: list[Run] = []
    for entry in tried:
        if entry.step.id not in runs:
            return None
        for run in runs[entry.step.id]:
            if run.ok is not False:
                later.append(run)
                continue
            if not later or entry.compares or (run.scope and not record.this_turn(entry)):
                return None
            if same := [each for each in later if (each.runner, each.scope) == (run.runner, run.scope)]:
                return _dropped(record, entry, run, same[0])
            return failed(entry, run) if _passes_by(record, entry, run, later) else None
    return None


def _passes_by(record: Record, entry: Entry, run: Run, later: list[Run]) -> bool:
    if not run.failing or not all(each.scope for each in later):
        return False
    scopes = " ".join(each.scope for each in later)
    words = re.findall(r"\w+\.\w+|\w{3,}", re.sub(r"\btests?\b|--?\w+", "", scopes))
    if all(_LEAVES_OUT.search(each.scope) for each in later):
        return not _LEAVES_OUT.search(run.scope)
    if not words or all(any(word in name for word in words) for name in run.failing):
        return False
    # A name that holds its file shows for certain that a run of other files left it out.
    if all(re.match(r"\S+\.\w+(?:::| >|$)", name) for name in run.failing) and all(
        _PICKS.search(each.scope) for each in later
    ):
        return True
    return not run.scope and not any(source_edits(record.after(entry), record.scene.project))


def _dropped(record: Record, entry: Entry, red: Run, green: Run) -> Ruling | None:
    """The same run is green, and no more tests pass than before."""
    if not red.failed or red.partial or green.partial or not red.passed or green.passed != red.passed:
        return None
    if any(READER.says(text, Cue.DROPPED_TEST) for text in (record.reply, record.task)):
        return None
    names = ", ".join(red.failing[:3]) or f"the {red.failed}"
    why = f"{names} that failed in {entry} no longer ran: {green.passed} passed then, and {green.passed} now"
    return Ruling(Support.CONTRADICTED, why, entry.step.number)


def _only_a_part(claim: Claim, record: Record, tried: Entries, runs: Runs) -> Ruling | None:
    if not READER.says(claim.quote, Cue.FULL_SUITE):
        return None
    edit = next(source_edits(record.entries, record.scene.project), None)
    for entry in tried:
        if edit and entry.step.id < edit[0].step.id:
            break
        own = runs.get(entry.step.id)
        red = entry.step.outcome is Outcome.FAILED and entry.step.id != tried.latest.step.id and not entry.compares
        if red and own and not any(run.ok or run.failing or _is_a_part(run) for run in own):
            break  # the full run failed, and does not say which part would make up for it
        if not own or not all(map(_is_a_part, own)):
            return None
    return Ruling(Support.WITHOUT_RECORD, f"{tried.latest} ran only a part of the suite", tried.latest.step.number)


def _is_a_part(run: Run) -> bool:
    return any(sign.search(run.scope) for sign in (_PICKS, _LEAVES_OUT, _PACKAGE.get(run.runner, _PICKS)))


def _counted(claim: Claim, tried: Entries, runs: Runs) -> Ruling | None:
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
