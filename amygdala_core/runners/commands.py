"""Which command lines start a test runner, a linter or a build, and what they select."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from amygdala_core.model.run import RunKind

# Command lines by their first words, with the runner's name where it is not the first word.
_TOOLS: dict[RunKind, str] = {
    "tests": """pytest, py.test=pytest, unittest, manage.py test=unittest, django-admin test=unittest, jest, vitest,
        react-scripts test=jest, mocha, _mocha=mocha, go test, gotestsum=go, cargo test, cargo t, cargo nextest run,
        rspec, dotnet test, phpunit, playwright test, bun test, deno test, ctest, swift test, mix test""",
    "lint": """ruff, mypy, pyright, flake8, pylint, eslint, biome check, biome lint, biome ci, tsc, tsgo=tsc,
        vue-tsc=tsc, golangci-lint run, go vet=vet, staticcheck, cargo clippy=clippy, rubocop, shellcheck, oxlint,
        pre-commit run, prek run=pre-commit, phpstan, stylelint, next lint=eslint""",
    "build": """go build, cargo build, cargo b, cargo check, dotnet build, vite build, next build, webpack, esbuild,
        rollup, tsup, docker build, docker buildx build, docker compose build, cmake --build, ninja, swift build,
        uv build, poetry build, hatch build, javac, rustc, gcc, g++, clang, clang++""",
}
_KNOWN: dict[tuple[str, ...], tuple[RunKind, str]] = {
    tuple(words.split()): (kind, name or words.split()[0])
    for kind, table in _TOOLS.items()
    for words, _, name in (entry.strip().partition("=") for entry in table.split(","))
}
_JVM = {"mvn": "maven", "mvnw": "maven", "gradle": "gradle", "gradlew": "gradle"}
_TASK_RUNNERS = frozenset("make gmake just task mise rake tox nox npm pnpm yarn bun composer turbo nx poe".split())
_CARRIERS = frozenset(
    "uv uvx poetry pdm pipenv hatch npx bunx pnpm yarn npm bun bundle coverage php timeout time env sudo".split()
)
_NO_TASK = frozenset(
    "add install i remove uninstall update upgrade view info ls list why publish exec dlx tasks trust use".split()
)
_TASK_WORDS: dict[RunKind, re.Pattern[str]] = {
    "tests": re.compile(r"(?i)(?<![a-z])(?:tests?|specs?|e2e|pytest|runtests|coverage)(?![a-z])"),
    "lint": re.compile(r"(?i)lint|type[-:]?check|check[-:]?types|clippy|mypy"),
    "build": re.compile(r"(?i)(?<![a-z])(?:build|compile)(?![a-z])"),
}
_ANY_TASK = re.compile(r"(?i)(?<![a-z])(?:ci|checks?|verify|validate)(?![a-z])")
_IDLE = frozenset(
    """--help -h --version --collect-only --co --fixtures --markers --listTests --list-tests --list -list --no-run
    --dry-run --showConfig --init --print-config""".split()
)
_IDLE_COMMANDS = {"ruff": ("rule", "config", "version", "clean", "linter"), "vitest": ("list", "init", "bench")}
# Options that change how a run looks or how fast it is. Any other may select, so it stays in the scope.
_STYLE = re.compile(
    r"-[qvsx]+|-r[a-zA-Z]{1,3}|-n(?:\d+|auto)|--?(?:verbose|quiet|silent|race|cover|coverage|no-cov|no-header|no-color"
    r"|no-coverage|nocapture|noEmit|run|runInBand|disable-warnings|exitfirst|bail|fail-?fast|no-fail-fast|cov|fix|)"
)
_STYLE_VALUED = re.compile(
    r"-[nW]|--?(?:tb|color|colors|durations|timeout|count|maxfail|bail|reporter|cov|cov-report|coverprofile|junitxml"
    r"|log-level|log-cli-level|capture|maxWorkers|numprocesses|parallel|output-format|verbosity)"
)
_FAIL_FAST = re.compile(
    r"-[qvs]*x[qvs]*|-[bf]|--?(?:exitfirst|maxfail|bail|fail-?fast|stop-on-\w+|lf|last-failed|sw|stepwise|testmon"
    r"|onlyChanged|onlyFailures|only-failures|changed\w*)(?:=.*)?"
)


@dataclass(frozen=True)
class Launch:
    kinds: tuple[RunKind, ...]  # of a wrapper, what its name promises; it may run more
    runner: str
    scope: str
    wrapper: bool = False
    partial: bool = False  # it stops at a failure, or picks its tests by what happened before


def launches(programs: Sequence[Sequence[str]]) -> list[Launch]:
    found: list[Launch] = []
    carried: list[Launch] = []
    for argv in filter(None, programs):
        these = list(_launches(argv))
        # `uv run pytest` is followed by the `pytest` that it starts.
        if these and these != carried:
            found += these
        carried = these if _is_carrier(os.path.basename(argv[0])) else []
    return found


def _is_carrier(name: str) -> bool:
    return name in _CARRIERS or name.startswith(("python", "pypy"))


def _launches(argv: Sequence[str]) -> Iterator[Launch]:
    if not _IDLE.isdisjoint(argv):
        return
    name = os.path.basename(argv[0])
    if direct := _direct(argv):
        yield from direct
        return
    if _is_carrier(name):
        for at, word in enumerate(argv[1:8], 1):
            if direct := _direct(argv[at:]):
                yield from direct
                return
            if not (word.startswith("-") or word in ("run", "exec", "dlx", "x") or _is_carrier(word)):
                break
    if wrapper := _wrapper(name, argv[1:]):
        yield wrapper


def _direct(argv: Sequence[str]) -> list[Launch]:
    name, rest = os.path.basename(argv[0]), [word for word in argv[1:] if not word.startswith("+")]
    if name in _JVM:
        return [_launch(kind, _JVM[name], rest) for kind in _jvm_kinds(rest)]
    if name in ("node", "tsx") and "--test" in rest:
        return [_launch("tests", "node:test", [word for word in rest if word != "--test"])]
    if rest[:1] and rest[0] in _IDLE_COMMANDS.get(name, ()):
        return []
    if name == "ruff" and rest[:1] == ["format"] and "--check" not in rest:
        return []
    for length in (2, 1, 0):
        if len(rest) >= length and (known := _KNOWN.get((name, *rest[:length]))):
            (kind, runner), rest = known, rest[length:]
            if (runner, *rest[:1]) in (("vitest", "run"), ("ruff", "check")):
                rest = rest[1:]
            builds = runner == "tsc" and "--noEmit" not in rest
            return [_launch(kind, runner, rest), *([_launch("build", runner, rest)] if builds else [])]
    return []


def _jvm_kinds(words: Sequence[str]) -> Iterator[RunKind]:
    goals = {word.rpartition(":")[2] for word in words if not word.startswith("-")}
    skips = re.search(
        r"-DskipTests(?!=false)|-Dmaven\.test\.skip(?!=false)|(?:-x|--exclude-task) test", " ".join(words)
    )
    if not skips and any(re.fullmatch(r"test\w*|\w+Test|check|verify|package|install|build", goal) for goal in goals):
        yield "tests"
    if any(re.fullmatch(r"(?:lint|ktlint|checkstyle|detekt|spotlessCheck)\w*", goal) for goal in goals):
        yield "lint"
    if any(re.fullmatch(r"(?:compile|assemble)\w*|verify|package|install|build|jar", goal) for goal in goals):
        yield "build"


def _launch(kind: RunKind, runner: str, words: Sequence[str]) -> Launch:
    return Launch((kind,), runner, _scope(words), partial=kind == "tests" and any(map(_FAIL_FAST.fullmatch, words)))


def _wrapper(name: str, words: Sequence[str]) -> Launch | None:
    operands = [word for word in words if not word.startswith("-")]
    if name in _TASK_RUNNERS:
        if (operands and operands[0] in _NO_TASK) or (name == "npm" and operands[:1] == ["ci"]):
            return None
        task = " ".join(operands)
        task = {"tox": "test", "nox": "test"}.get(name) or task or ("build" if name in ("make", "gmake") else "")
        task = "test" if (name, task) == ("npm", "t") else task
    elif name in ("sh", "bash", "zsh") and operands and "-c" not in words:
        task = os.path.basename(operands[0])
    elif name.endswith(".sh"):
        task = name
    else:
        return None
    kinds = tuple(kind for kind, pattern in _TASK_WORDS.items() if pattern.search(task))
    if not (kinds or _ANY_TASK.search(task) or name in _TASK_RUNNERS):
        return None
    scope = _scope([name, *(word for word in words if word != "run")])
    return Launch(kinds, name, scope, wrapper=True, partial=any(map(_FAIL_FAST.fullmatch, words)))


def _scope(words: Sequence[str]) -> str:
    kept: list[str] = []
    is_value = False
    for word in words:
        if is_value and not word.startswith("-"):
            is_value = False
            continue
        option, equals, _ = word.partition("=")
        valued = bool(_STYLE_VALUED.fullmatch(option))
        is_value = valued and not equals and not _STYLE.fullmatch(word)
        if not (valued or _STYLE.fullmatch(word)):
            kept.append(word if word.startswith("./...") else word.removeprefix("./").rstrip("/"))
    return " ".join(word for word in kept if word not in ("", "."))
