"""What one run of a test runner, linter, type checker or build showed, or one look at CI."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

RunKind = Literal["tests", "lint", "types", "build", "ci"]
MOST_FAILING = 30


@dataclass(frozen=True)
class Run:
    kind: RunKind
    runner: str
    scope: str = ""  # the arguments that select what runs; under a wrapper, its command line. Empty: everything
    passed: int | None = None
    failed: int | None = None  # of a linter or a build, the problems
    skipped: int | None = None
    ok: bool | None = None  # None: the output does not say
    failing: tuple[str, ...] = ()  # as the runner names them
    partial: bool = False  # the counts may fall short: it stopped early, or the output was cut


def merged(runs: Sequence[Run]) -> Run:
    """Several parts as one: the modules of a workspace, or the rounds of a loop."""
    verdicts = {run.ok for run in runs}
    return replace(
        runs[0],
        passed=_total(run.passed for run in runs),
        failed=_total(run.failed for run in runs),
        skipped=_total(run.skipped for run in runs),
        ok=False if False in verdicts else True if True in verdicts else None,
        failing=distinct(name for run in runs for name in run.failing),
        partial=any(run.partial for run in runs),
    )


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, names))))[:MOST_FAILING]


def _total(counts: Iterable[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None
