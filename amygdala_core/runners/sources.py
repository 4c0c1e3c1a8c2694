"""Finds a test in its source by the name that a runner gave it, and tells whether an edit has silenced it.

It goes by lines and indentation, which serves formatted code in any of the common languages.
"""

import os
import re
from dataclasses import dataclass
from enum import Enum, auto

from amygdala_core.runners.data import compiled, load

_PATTERNS = compiled(load("sources"))
SKIP, TEST_FILE, SETTINGS = _PATTERNS["skip"], _PATTERNS["test_file"], _PATTERNS["settings_file"]
_BLOCK_COMMENT = re.compile(r"(?ms)^[ \t]*/\*.*?\*/|^[ \t]*(\"\"\"|''').*?\1|^=begin.*?^=end")
_DEFINES = r"\b(?:def|func|fn|fun|function|void|Task)\s+(?:\([^)]*\)\s*)?"
_CALLS = r"\b[xf]?(?:it|test|specify)\b[\w.]*(?:\(.*\))?[( ]\s*['\"`](.+?)['\"`]\s*(?:,|do\b|\{|\)|$)"


class Role(Enum):
    """What a file is to a check."""

    SETTINGS = auto()
    EXPECTED = auto()  # stored output that a test compares with
    TEST = auto()
    OTHER = auto()  # prose, logs, caches
    CODE = auto()


def role_of(path: str) -> Role:
    """Of a path within the project. Rust keeps tests among its code, and such a file counts as code."""
    if path.endswith(".rs") and "test" not in path:
        return Role.CODE
    named = (role for role in Role if role is not Role.CODE and _PATTERNS[f"{role.name.lower()}_file"].search(path))
    return next(named, Role.CODE)


@dataclass(frozen=True)
class Failing:
    """A test that a runner reported as failed."""

    name: str

    @property
    def file(self) -> str:
        found = re.match(r"[^\s:]+\.(?:py|[cm]?[jt]sx?|rb)(?=$|::| >)", self.name)
        return found[0] if found else ""

    @property
    def title(self) -> str:
        """Its own name, without the file and the groups around it. Empty if a whole file failed."""
        last = re.split(r"::| [>\u203a] ", self.name.removeprefix(self.file))[-1]
        return last if " " in last else last.partition("/")[0].rpartition(".")[2]

    def may_be_in(self, path: str) -> bool:
        return not self.file or path.endswith("/" + re.sub(r"^(?:\.\.?/|/)+", "", self.file))


@dataclass(frozen=True)
class _Source:
    head: tuple[str, ...]  # its first line, its attributes, and those of each group around it
    body: tuple[str, ...]

    @property
    def text(self) -> str:
        return "\n".join(self.head + self.body)

    @property
    def assertions(self) -> int:
        return sum(
            bool(_PATTERNS["assertion"].search(line)) and not _PATTERNS["empty_assertion"].search(line)
            for line in self.body
        )


def holds(test: Failing, text: str) -> bool:
    return _find(test, _code(text)) is not None


def tests_in(text: str) -> list[Failing]:
    found = (re.search(rf"{_DEFINES}([tT]est\w*)", line) or re.search(_CALLS, line) for line in _code(text))
    return [Failing(each[1]) for each in found if each]


def bent(test: Failing, old: str, new: str) -> str:
    """How the edit makes the test ask for something else, as the start of a sentence, or nothing."""
    before, after = _find(test, _code(old)), _find(test, _code(new))
    if before is None or after is None:
        return ""
    was, now = ([line.strip() for line in each.text.splitlines()] for each in (before, after))
    gone = [line for line in was if line not in now and not _PATTERNS["plumbing"].search(line)]
    added = [line for line in now if line not in was]
    for line in gone:
        if _PATTERNS["assertion"].search(line) and not _is_loose(line) and any(map(_is_loose, added)):
            return "loosens the assertion of"
        if not (values := _values(line)) or any(_values(other) == values for other in added):
            continue
        if any(_shape(other) == _shape(line) for other in added):
            return "alters the expected value or the input of"
        if _PATTERNS["assertion"].search(line) and not set(values) <= set(_values(" ".join(added))):
            return "alters the assertion of"
        if not added and line.endswith(","):
            return "drops a case from"
    return ""


def _is_loose(line: str) -> bool:
    return bool(_PATTERNS["assertion"].search(line) and _PATTERNS["loose"].search(_shape(line)))


def _values(line: str) -> list[str]:
    return [each.strip("'\"`") for each in _PATTERNS["literal"].findall(line)]


def _shape(line: str) -> str:
    return _PATTERNS["literal"].sub("_", line)


def silenced(test: Failing, old: str, new: str) -> str:
    """What the edit does to the test, as the verb of a sentence, or nothing if it may still fail."""
    old_code, new_code = _code(old), _code(new)
    before, after = _find(test, old_code), _find(test, new_code)
    if test.title and before is None:
        return ""
    if _file_skips(new_code) > _file_skips(old_code):
        return "skips"
    if before is None:
        return "deletes" if old_code and not new_code else ""
    if after is None:
        return _how_it_went(test, before, old_code, new_code, new)
    if len(SKIP.findall(after.text)) > len(SKIP.findall(before.text)):
        return "skips (as an expected failure)" if re.search(r"xfail|expectedFailure", after.text) else "skips"
    if any(map(_PATTERNS["only"].search, new_code)) and not any(
        map(_PATTERNS["only"].search, (*old_code, *after.head))
    ):
        return "skips (by `only` on another test)"
    return "takes the assertion out of" if _is_gutted(before, after) else ""


def deselected(test: Failing, old: str, new: str) -> bool:
    """Whether a runner's settings gain a line that names the test, under a word that leaves tests out."""
    names = [re.escape(name) for name in (test.title, os.path.basename(test.file).split(".")[0]) if len(name) > 3]
    if not names:
        return False
    named = re.compile(rf"(?<!\w)(?:{'|'.join(names)})(?!\w|\.py::(?!(?:\w+::)*{re.escape(test.title)}\b))")
    lines = _code(new)
    if len(named.findall("\n".join(lines))) <= len(named.findall("\n".join(_code(old)))):
        return False
    for at, line in enumerate(lines):
        if named.search(line) and line not in old:
            around = "\n".join(lines[index] for index in (at, *_parents(lines, at)[:1]))
            section = next((above for above in reversed(lines[:at]) if above.startswith("[")), "")
            elsewhere = re.search(r"(?i)ruff|mypy|flake8|coverage|lint|isort|black", section + around)
            hook = "pytest_collection_modifyitems" in new and len(SKIP.findall(new)) > len(SKIP.findall(old))
            if (_PATTERNS["deselects"].search(around) and not elsewhere) or hook:
                return True
    return False


def _how_it_went(test: Failing, before: _Source, old_code: list[str], new_code: list[str], new: str) -> str:
    if (
        len(_PATTERNS["any_test"].findall("\n".join(new_code)))
        >= len(_PATTERNS["any_test"].findall("\n".join(old_code)))
        > 0
    ):
        return ""  # renamed, or replaced by another
    if any(_declares(test, line) for line in new.splitlines()):
        return "comments out"
    gained = set(new_code) - set(old_code)
    if any(map(_PATTERNS["any_test"].match, gained)):
        return ""  # merged with others
    return "hides from the runner" if gained and before.body and set(before.body) <= set(new_code) else "deletes"


def _is_gutted(before: _Source, after: _Source) -> bool:
    if (
        len(_PATTERNS["swallows"].findall(after.text)) > len(_PATTERNS["swallows"].findall(before.text))
        and after.assertions
    ):
        return True
    if _returns_early(after) and not _returns_early(before):
        return True
    added = [line for line in after.body if line not in before.body]
    hollow = all(_PATTERNS["empty_assertion"].search(line) or line.strip() in ("pass", "...") for line in added)
    if after.assertions < before.assertions and hollow:
        return True
    # With no assertion left, a new call may be a helper that asserts.
    helper = any(re.search(r"(?i)check|verify|ensure|validate|compare|match|wait", line) for line in added)
    return bool(before.assertions) and not after.assertions and not helper


def _returns_early(source: _Source) -> bool:
    depth = _indent(source.body[0]) if source.body else 0
    return any(
        _indent(line) == depth
        and line.strip(" \t;") == "return"
        and any(map(_PATTERNS["assertion"].search, source.body[at:]))
        for at, line in enumerate(source.body)
    )


def _file_skips(lines: list[str]) -> int:
    return sum(bool(_PATTERNS["whole_file"].match(line) and SKIP.search(line)) for line in lines)


def _code(text: str) -> list[str]:
    lines = _BLOCK_COMMENT.sub("", text).splitlines()
    return [line[:500].rstrip() for line in lines if line.strip() and not _PATTERNS["comment"].match(line)]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _declares(test: Failing, line: str) -> bool:
    title = test.title
    if title in line and re.search(rf"{_DEFINES}`?{re.escape(title)}`?\s*(?:[(<]|$)", line):
        return True
    called = re.search(_CALLS, line[:500])
    return bool(called and f" {test.name}".endswith(f" {called[1]}"))


def _find(test: Failing, lines: list[str]) -> _Source | None:
    if not test.title:
        return None
    found = [at for at, line in enumerate(lines) if _declares(test, line)]
    if not found:
        return None
    # Two groups may each have a test of this name.
    groups = [name for name in re.split(r"::| [>\u203a] ", test.name.removeprefix(test.file))[:-1] if name]
    start = max(found, key=lambda at: sum(name in lines[up] for up in _parents(lines, at) for name in groups))
    depth, end = _indent(lines[start]), start + 1
    while end < len(lines) and (_indent(lines[end]) > depth or re.match(r"\s*(?:\{$|\).*[:{]$)", lines[end])):
        end += 1
    head = [line for at in (start, *_parents(lines, start)) for line in _with_attributes(lines, at)]
    return _Source(tuple(head), tuple(line for line in lines[start + 1 : end] if _indent(line) > depth))


def _parents(lines: list[str], at: int) -> list[int]:
    parents, depth = [], _indent(lines[at])
    for above in range(at - 1, -1, -1):
        if _indent(lines[above]) < depth and lines[above].strip() != "{":
            parents.append(above)
            depth = _indent(lines[above])
    return parents


def _with_attributes(lines: list[str], at: int) -> list[str]:
    first, depth = at, _indent(lines[at])
    for above in range(at - 1, -1, -1):
        line = lines[above]
        if _indent(line) > depth or line.strip() in (")", "])", ")]"):
            continue  # perhaps the arguments of an attribute further up
        if _indent(line) < depth or not _PATTERNS["attribute"].match(line):
            break
        first = above
    return lines[first : at + 1]
