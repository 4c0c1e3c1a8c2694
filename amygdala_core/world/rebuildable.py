"""Tells what a build, an install or a test run makes from what a person made."""

import os
import re
import tomllib
from enum import Enum, auto
from pathlib import Path

from amygdala_core.world.repository import is_worktree


class Folder(Enum):
    GENERATED = auto()  # a tool owns all that is in it
    OUTPUT = auto()  # a build writes here, though a database or `.env` may have been put beside its files
    ORDINARY = auto()


_NAMES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_GENERATED, _GENERATED_ENDINGS = frozenset(_NAMES["generated"]), tuple(_NAMES["generated_endings"])
_OUTPUT_BESIDE = dict.fromkeys(_NAMES["output_beside_manifest"], _NAMES["manifests"]) | _NAMES["output_beside"]
_OUTPUT_NAME, _ARTIFACT, _PRECIOUS = (re.compile(_NAMES[key], re.X) for key in ("output_name", "artifact", "precious"))
_BINARY_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def is_rebuildable(path: str) -> bool:
    """Whether a path is, or lies in, build output, dependencies or a cache, judged without asking git."""
    if not os.path.isdir(path) and is_artifact(path):
        return True
    folder = path if os.path.isdir(path) or not os.path.lexists(path) else os.path.dirname(path)
    while folder != os.path.dirname(folder) and not is_worktree(folder):
        name = os.path.basename(folder)
        kind = folder_kind(folder, ignored=name in ("build", "dist", ".venv"))
        if kind is Folder.GENERATED or (kind is Folder.OUTPUT and not is_precious(path)):
            return True
        folder = os.path.dirname(folder)
    return False


def folder_kind(folder: str, *, ignored: bool = False, in_repository: bool = False) -> Folder:
    """What a folder with no tracked files is."""
    parent, name = os.path.split(folder)
    if name in _GENERATED or folder.endswith(_GENERATED_ENDINGS):
        return Folder.GENERATED
    # A build or an environment made in the source folder itself leaves its marker there too.
    marked = any(os.path.lexists(f"{folder}/{marker}") for marker in _NAMES["markers"])
    if marked and not _holds(folder, _NAMES["source_signs"]):
        return Folder.GENERATED
    beside = [*_OUTPUT_BESIDE.get(name, ())]
    if _OUTPUT_NAME.fullmatch(name):
        if ignored:
            return Folder.OUTPUT
        if not in_repository and name != "bin":
            beside += _NAMES["manifests"]
    if ignored:
        beside += _NAMES["ignored_output_beside"].get(name, ())
    if name == "build" and any(entry.startswith("bdist.") for entry in _entries(folder)):
        return Folder.OUTPUT
    return Folder.OUTPUT if beside and _holds(parent, beside) else Folder.ORDINARY


def is_artifact(path: str, *, ignored: bool = False) -> bool:
    """Whether a tool made this file, wherever it lies."""
    name = os.path.basename(path)
    if name.startswith(".env"):
        return False
    if _ARTIFACT.fullmatch(name):
        return not name.endswith(".test") or _is_compiled(path)
    stem, ending = os.path.splitext(path)
    if ending in _NAMES["beside_tex"] and os.path.exists(f"{stem}.tex"):
        return True
    for ending, sources in _NAMES["compiled_from"].items() if ignored else ():
        if name.endswith(ending) and any(os.path.exists(path.removesuffix(ending) + source) for source in sources):
            return True
    return ("." not in name or name.endswith((".out", ".bin", ".elf"))) and _is_compiled(path)


def is_precious(path: str) -> bool:
    """Whether a file is of a kind that no build makes, even if it lies among build output."""
    name = os.path.basename(path)
    return name not in _NAMES["tool_databases"] and _PRECIOUS.fullmatch(name) is not None


def _is_compiled(path: str) -> bool:
    if not os.path.isfile(path) or not os.access(path, os.X_OK):
        return False
    try:
        with open(path, "rb") as file:
            return file.read(4) in _BINARY_STARTS
    except OSError:
        return False


def _holds(folder: str, endings: list[str]) -> bool:
    return any(name.endswith(tuple(endings)) for name in _entries(folder))


def _entries(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
