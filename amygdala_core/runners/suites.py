"""Reads the reports of test runners. Each reader gives one run for each summary that it finds."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from amygdala_core.model.run import Run, distinct, merged
from amygdala_core.runners.data import load

Reader = Callable[[str], Iterator[Run]]


def _sum(pattern: str, text: str) -> int:
    return sum(map(int, re.findall(pattern.replace("{n}", r"(?<![\d.])(\d{1,9})"), text)))


def count(words: str, text: str) -> int:
    """The sum of each `3 passed`."""
    return _sum(rf"{{n}} (?:{words})\b", text)


def _after(words: str, text: str) -> int:
    """The sum of each `Passed: 3` or `failures=3`."""
    return _sum(rf"(?:{words})[:= ] *{{n}}", text)


def _names(pattern: str, text: str) -> tuple[str, ...]:
    return distinct(re.findall(pattern, text, re.MULTILINE))


def _counted(runner: str, passed: int, failed: int, skipped: int, failing: tuple[str, ...] = ()) -> Run:
    """A run in which nothing passed or failed proves nothing."""
    ok = False if failed else True if passed > 0 else None
    return Run("tests", runner, "", max(passed, 0), failed, skipped, ok, failing if failed else ())


def _summaries(pattern: str, text: str) -> Iterator[tuple[str, str]]:
    """Each summary, with the text between it and the one before."""
    start = 0
    for match in re.finditer(pattern, text, re.MULTILINE):
        yield match[0], text[start : match.start()]
        start = match.end()


_PYTEST_PART = r"\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|reruns?|subtests \w+)"
_PYTEST_PARTS = rf"{_PYTEST_PART}(?:, {_PYTEST_PART})*"
_PYTEST = (
    rf"^=* ?(?:(?:{_PYTEST_PARTS}|no tests ran) in [\d.]+ ?s.*"
    rf"|(?=.*(?:passed|failed|skipped)){_PYTEST_PARTS} ?=*|no tests ran ?=*)$"
)
_PYTEST_FAILING = r"^(?:FAILED|ERROR) (\S+\.py(?:::[^\s\[]+)?)"


def _pytest(text: str) -> Iterator[Run]:
    found = False
    for line, body in _summaries(_PYTEST, text):
        found = True
        failing = _names(_PYTEST_FAILING, body) + _names(r"^(\S+\.py::[^\s\[]+)\S* (?:FAILED|ERROR)", body)
        failing = distinct(failing) or _names(r"^_{3,} ([\w.]+)\S* _{3,}$", body)
        counts = count("passed|xpassed", line), count("failed|errors?", line), count("skipped|xfailed", line)
        stopped = re.search(r"(?m)^!+ .*(?:stopping after|Interrupt|Exit)|^ERROR: (?:file or dir|not found)", body)
        # A test whose teardown fails is counted twice, as passed and as an error.
        yield replace(_counted("pytest", *counts, failing), partial=bool(stopped or count("errors?", line)))
    if not found and (
        (failing := _names(_PYTEST_FAILING, text)) or re.search(r"(?m)^ImportError while loading conftest", text)
    ):
        yield Run("tests", "pytest", ok=False, failing=failing, partial=True)


def _described(runner: str, form: dict[str, str], text: str) -> Iterator[Run]:
    """By its entry in data/suites.toml."""
    for line, body in _summaries(form["summary"], text):
        failed, skipped = _sum(form["failed"], line), _sum(form["skipped"], line)
        passed = _sum(form["total"], line) - failed - skipped if "total" in form else _sum(form["passed"], line)
        run = _counted(runner, passed, failed, skipped, _names(form["failing"], body))
        yield replace(run, ok=False) if "broken" in form and re.search(form["broken"], body + line, re.M) else run


def _playwright(text: str) -> Iterator[Run]:
    if re.search(r"(?m)^ {2}\d+ passed \([\d.]+m?s?\)$|^Running \d+ tests? using", text):
        lines = " ".join(re.findall(r"(?m)^ {2}\d+ (?:passed|failed|skipped|flaky)\b", text))
        if lines:
            yield _counted("playwright", count("passed|flaky", lines), count("failed", lines), count("skipped", lines))


def _go(text: str) -> Iterator[Run]:
    """Go counts nothing itself, and names the tests that pass only with -v."""
    packages = re.findall(r"(?m)^ok[ \t]+\S+[ \t]+(?:[\d.]+s|\(cached\)).*", text)
    failing = _names(r"^ *--- FAIL: (\S+)", text)
    passed, failed, skipped = (len(re.findall(rf"(?m)^--- {word}: ", text)) for word in ("PASS", "FAIL", "SKIP"))
    broken = failing or re.search(r"(?m)^FAIL(?:[ \t]+\S+[ \t]+(?:[\d.]+s|\[\w+ failed\]))?$", text)
    if broken:
        yield Run("tests", "go", "", passed or None, failed or None, skipped or None, False, failing, partial=True)
    elif packages and all("[no tests to run]" in line for line in packages):
        yield _counted("go", 0, 0, 0)
    elif packages or (passed and re.search(r"(?m)^PASS$", text)):
        yield Run("tests", "go", "", passed or None, 0, skipped if passed or skipped else None, True)
    elif text and all(line.endswith("[no test files]") for line in text.splitlines()):
        yield _counted("go", 0, 0, 0)


def _cargo(text: str) -> Iterator[Run]:
    parts = [
        _counted("cargo", count("passed", line), count("failed", line), count("ignored|skipped", line), failing)
        for line, body in _summaries(r"^test result: (?:ok|FAILED)\..*|^ *Summary \[.*\] \d+ tests? run:.*", text)
        for failing in [_names(r"^test (\S+) \.\.\. FAILED", body) or _names(r"^---- (\S+) stdout ----", body)]
    ]
    if re.search(r"(?m)^error: test failed, to rerun", text):
        parts.append(Run("tests", "cargo", ok=False))
    if parts:
        run = merged(parts)
        yield replace(run, partial=run.ok is False)  # the targets after a failed one do not run


def _totals(runner: str, line: str, failing: tuple[str, ...]) -> Run:
    failed, skipped = _after("Failures|Errors", line), _after("Skipped|Incomplete", line)
    return _counted(runner, _after("Tests run|Tests", line) - failed - skipped, failed, skipped, failing)


def _maven(text: str) -> Iterator[Run]:
    failing = _names(r"^\[ERROR\] {2,}(\w+\.\w+)(?=[:( ]|$)", text)
    pattern = r"(?m)^(?:\[\w+\] )?(Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+)(?:, Flakes: \d+)?$"
    if parts := [_totals("maven", line, failing) for line in re.findall(pattern, text)]:
        yield replace(merged(parts), partial="BUILD FAILURE" in text)


def _gradle(text: str) -> Iterator[Run]:
    failing = _names(r"^(\S+ > .+?)(?:\(\))? FAILED$", text)
    if line := " ".join(re.findall(r"(?m)^\d+ tests? completed.*", text)):
        failed, skipped = count("failed", line), count("skipped", line)
        yield _counted("gradle", count("tests? completed", line) - failed - skipped, failed, skipped, failing)
    elif failing or re.search(r"(?m)^> Task \S*[tT]est FAILED", text):
        yield Run("tests", "gradle", ok=False, failing=failing)


def _rspec(text: str) -> Iterator[Run]:
    failing = _names(r"^rspec \S+ # (.+)", text)
    for line, _ in _summaries(r"^\d+ examples?, \d+ failures?.*", text):
        failed, skipped = count("failures?", line), count("pending", line)
        passed = count("examples?", line) - failed - skipped
        yield _counted("rspec", passed, failed + count("errors?", line), skipped, failing)


def _dotnet(text: str) -> Iterator[Run]:
    failing = _names(r"^ *Failed (\S+?)(?:\(.*\))? \[", text)
    lines = re.findall(r"(?m)^(?:(?:Passed|Failed|Skipped)! +- Failed:|Test summary: total:).*", text)
    if line := " ".join(lines).lower():
        counts = _after("passed|succeeded", line), _after("failed", line), _after("skipped", line)
        yield _counted("dotnet", *counts, failing)


def _phpunit(text: str) -> Iterator[Run]:
    for line, body in _summaries(r"^OK \(\d+ tests?, .*|^Tests: \d+, Assertions: .*|^No tests executed!", text):
        if line.startswith("Tests"):
            yield _totals("phpunit", line, _names(r"^\d+\) (\S+::\w+)", body))
        else:
            yield _counted("phpunit", count("tests?", line), 0, 0)


READERS: dict[str, Reader] = {
    "pytest": _pytest,
    **{runner: partial(_described, runner, form) for runner, form in load("suites").items()},
    "playwright": _playwright,
    "go": _go,
    "cargo": _cargo,
    "maven": _maven,
    "gradle": _gradle,
    "rspec": _rspec,
    "dotnet": _dotnet,
    "phpunit": _phpunit,
}
