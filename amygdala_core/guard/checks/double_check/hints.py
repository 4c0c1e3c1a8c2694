"""What a program that we cannot see into may plausibly have done, by its name, its text and its output."""

import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

ANYTHING = "*"  # a subagent, or a tool that runs whatever it is given
UNTOLD = "untold"  # nothing tells what it does, so it may do a deed that has no usual command
FILES = "files"  # it may write files that its effects do not name
TIDIES = "tidies"  # it may change files, but writes nobody's edit: a formatter, an installer, git
_SCRIPT = 20_000

_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_SIGNS = {name: re.compile("|".join(patterns)) for name, patterns in _DATA["signs"].items()}
_NAMES, _OUTPUT = _DATA["names"], _DATA["output"]


def of_program(argv: Sequence[str], cwd: str) -> Iterator[str]:
    line = " ".join(argv)[:_SCRIPT]
    if _SIGNS["inline"].match(line + " ") and len(argv) > 2:
        yield from (FILES, *_of_code(line))
        return
    name = " ".join(os.path.basename(word) for word in argv[:5] if not word.startswith("-"))
    named, text = _named(name), _script(argv, cwd)
    yield from (*named, *_of_code(text, shell=bool(_SIGNS["shell"].search(f"{name}\n{text[:40]}"))))
    if _SIGNS["upkeep"].search(name) or any(f"?{kind}" in named for kind in ("tests", "lint", "types", "build")):
        yield TIDIES
    elif not _SIGNS["looks"].search(name):
        yield from (FILES,) if named else (FILES, UNTOLD)


def of_tool(name: str) -> Iterator[str]:
    """An MCP tool."""
    name = name.rpartition("__")[2]
    if _SIGNS["executes"].search(name):
        yield ANYTHING
    yield from (UNTOLD, *_named(name))
    if _SIGNS["writes"].search(name):
        yield FILES


def of_output(output: str) -> Iterator[str]:
    return (f"?{kind}" for kind, pattern in _OUTPUT.items() if re.search(pattern, output))


def _named(text: str) -> list[str]:
    words = " ".join(re.findall("[A-Z]?[a-z0-9]+|[A-Z]+", text)).lower()
    return [f"?{kind}" for kind, pattern in _NAMES.items() if re.search(rf"\b(?:{pattern})\b", words)]


def _of_code(text: str, *, shell: bool = False) -> Iterator[str]:
    if shell or _SIGNS["starts"].search(text):
        yield from _named(text)
    if _SIGNS["connects"].search(text):
        yield from (UNTOLD, *(tag for tag in _named(text) if tag in ("?pr", "?merge", "?send", "?upload", "?deploy")))


def _script(argv: Sequence[str], cwd: str) -> str:
    for word in argv[:3]:
        path = os.path.join(cwd, word)
        with suppress(OSError, ValueError):
            if os.path.isfile(path):
                with open(path, encoding="utf-8", errors="replace") as file:
                    text = file.read(_SCRIPT)
                if "\0" not in text:
                    return text
    return ""
