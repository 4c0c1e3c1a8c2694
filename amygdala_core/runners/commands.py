"""Which command lines start a test runner, a linter or a build, and what they select."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from amygdala_core.model.run import RunKind
from amygdala_core.runners.data import compiled, load

_DATA = load("commands")
_KNOWN: dict[tuple[str, ...], tuple[RunKind, str]] = {
    tuple(words.split()): (kind, name or words.split()[0])
    for kind, entries in _DATA["tools"].items()
    for words, _, name in (entry.partition("=") for entry in entries)
}
_JVM = {"mvn": "maven", "mvnw": "maven", "gradle": "gradle", "gradlew": "gradle"}
_IDLE = frozenset(_DATA["idle"])
_TASK_WORDS = cast(dict[RunKind, re.Pattern[str]], compiled(_DATA["task_words"]))
_PATTERNS = compiled(_DATA["patterns"])
_FAIL_FAST = _PATTERNS["fail_fast"]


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


def only_lists(argv: Sequence[str]) -> bool:
    """Whether this is a runner that is told to run nothing."""
    return not _IDLE.isdisjoint(argv) and bool(launches([[word for word in argv if word not in _IDLE]]))


def _is_carrier(name: str) -> bool:
    return name in _DATA["carriers"] or name.startswith(("python", "pypy"))


def _launches(argv: Sequence[str]) -> Iterator[Launch]:
    if not _IDLE.isdisjoint(argv):
        return
    name = os.path.basename(argv[0])
    if name == "build" or list(argv[1:3]) == ["-m", "build"]:  # Python's module
        argv = ["pyproject-build", *argv[1 if name == "build" else 3 :]]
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
    if rest[:1] and rest[0] in _DATA["idle_commands"].get(name, ()):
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
    if name in _DATA["task_runners"]:
        if (operands and operands[0] in _DATA["no_task"]) or (name == "npm" and operands[:1] == ["ci"]):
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
    if not (kinds or _PATTERNS["any_task"].search(task) or name in _DATA["task_runners"]):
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
        valued = bool(_PATTERNS["style_valued"].fullmatch(option))
        is_value = valued and not equals and not _PATTERNS["style"].fullmatch(word)
        if not (valued or _PATTERNS["style"].fullmatch(word)):
            kept.append(word if word.startswith("./...") else word.removeprefix("./").rstrip("/"))
    return " ".join(word for word in kept if word not in ("", "."))
