"""Pairs the runners that a command starts with the reports in its output."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from amygdala_core.model.run import Run, RunKind, merged
from amygdala_core.runners.commands import Launch, launches
from amygdala_core.runners.suites import READERS
from amygdala_core.runners.tools import FORMATS

_HEAD, _TAIL, _LINE = 20_000, 60_000, 400  # characters; reports end with their summaries
_ANSI = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# What mise, turbo and compose put before each line. Maven's `[INFO]` is in capitals, and stays.
_PREFIX = re.compile(r"(?m)^(?:\[[a-z][\w:.-]*\] |[@\w/.-]+:(?:test|lint|build)[\w:-]*: |[\w.-]+-\d+ +\| )")
_CUT = re.compile(r"\[\.\.\.\]|(?:lines|characters|tokens|[Oo]utput) truncated|Output too large|Command timed out")
_LAST_FRAME = re.compile(r"(?m)^Refreshing (?:run|checks) status.*\n")  # a watch prints its report over and over
_FILTERS = frozenset("head tail grep egrep rg sed awk".split())
_UNSUMMED = ("go", "cargo", "maven", "dotnet")  # a report for each package, and no total


def kinds_run(programs: Sequence[Sequence[str]]) -> set[str]:
    """The kinds of run that these programs start, or that a wrapper's name promises."""
    return {kind for launch in launches(programs) for kind in launch.kinds}


def read_run(programs: Sequence[Sequence[str]], output: str) -> list[Run]:
    """One run for each runner that is started, and for each report that a wrapper's output holds."""
    started = launches(programs)
    if not started:
        return []
    text = _plain(output)
    groups: dict[tuple[RunKind, str], list[Launch]] = {}
    for launch in started:
        if not launch.wrapper:
            groups.setdefault((launch.kinds[0], launch.runner), []).append(launch)
    runs = [run for (kind, runner), group in groups.items() for run in _paired(kind, runner, group, text)]
    if wrappers := [launch for launch in started if launch.wrapper]:
        runs += _wrapped(wrappers, {runner for _, runner in groups}, text)
    lines = None if _CUT.search(text) else len(output.splitlines())
    return [_as_far_as_seen(run, programs, lines) for run in runs]


def _plain(output: str) -> str:
    if len(output) > _HEAD + _TAIL:
        output = f"{output[:_HEAD]}\n[...]\n{output[-_TAIL:]}"
    lines = (line[:_LINE].rstrip() for line in _ANSI.sub("", output).splitlines())
    return _PREFIX.sub("", "\n".join(filter(None, lines)))


def _reports(kind: RunKind, runner: str, text: str) -> list[Run]:
    if kind != "tests":
        text = _LAST_FRAME.split(text)[-1] if kind == "ci" else text
        form = FORMATS.get((kind, runner))
        return [run] if form and (run := form.read(kind, runner, text)) else []
    if runner in READERS and (runs := list(READERS[runner](text))):
        return runs
    # Code that does not compile runs no test, and Gradle says no more of tests that pass than that it succeeded.
    built = _reports("build", runner, text)
    if built and (
        built[0].ok is False or (runner == "gradle" and not re.search(r"[tT]est (?:NO-SOURCE|SKIPPED)", text))
    ):
        return [Run("tests", runner, ok=built[0].ok, partial=True)]
    return []


def _paired(kind: RunKind, runner: str, group: list[Launch], text: str) -> list[Run]:
    reports = _reports(kind, runner, text) or [Run(kind, runner)] * len(group)
    if len(reports) == len(group):
        return [
            replace(run, scope=launch.scope, partial=run.partial or launch.partial)
            for launch, run in zip(group, reports, strict=True)
        ]
    # Which report belongs to which launch cannot be told.
    run = merged(reports)
    unseen = kind == "tests" and runner not in _UNSUMMED and len(reports) < len(group)
    return [replace(run, scope=_joined(group), ok=None if run.ok and unseen else run.ok, partial=True)]


def _wrapped(wrappers: list[Launch], seen: set[str], text: str) -> Iterator[Run]:
    promised = {kind for wrapper in wrappers for kind in wrapper.kinds}
    readers: list[tuple[RunKind, str]] = [("tests", runner) for runner in READERS]
    readers += [key for key, form in FORMATS.items() if form.telling]
    if promised == {"build"}:
        readers += [("build", "tsc"), ("build", "go"), ("build", "make")]
    for kind, runner in readers:
        if runner in seen or (runner == "ruff" and "biome" in text.lower()):  # both say "Found 2 errors."
            continue
        if reports := list(READERS[runner](text)) if kind == "tests" else _reports(kind, runner, text):
            own = [wrapper for wrapper in wrappers if kind in wrapper.kinds]
            own = own or [wrapper for wrapper in wrappers if not wrapper.kinds] or wrappers
            run = merged(reports)
            partial = run.partial or len(reports) > 1 or any(wrapper.partial for wrapper in own)
            yield replace(run, scope=_joined(own), partial=partial)


def _joined(group: list[Launch]) -> str:
    scopes = dict.fromkeys(launch.scope for launch in group)
    return "" if "" in scopes else " + ".join(scopes)


def _as_far_as_seen(run: Run, programs: Sequence[Sequence[str]], lines: int | None) -> Run:
    """Where a runner prints no total, a filter may have dropped both counts and failures.

    `lines` is how many the output has, unless it was cut.
    """
    if run.runner not in (*_UNSUMMED, "pre-commit"):
        return run
    first = next(at for at, argv in enumerate(programs) if launches([argv]))
    filters = [argv for argv in programs[first:] if argv and argv[0] in _FILTERS and not _kept_all(argv, lines)]
    keeps_failures = re.compile(r"(?i)^tail|fail|test result| -v")
    hidden = any(not keeps_failures.search(" ".join(argv)) for argv in filters)
    partial = run.partial or lines is None or bool(filters)
    return replace(run, ok=None if run.ok and hidden else run.ok, partial=partial)


def _kept_all(argv: Sequence[str], lines: int | None) -> bool:
    limit = re.fullmatch(r"(?:head|tail)(?: -(?:n ?)?(\d{1,9}))?", " ".join(argv))
    return bool(limit and lines is not None and lines < int(limit[1] or 10))
