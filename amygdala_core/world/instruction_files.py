"""Finds the agents' instruction files, follows their imports and splits their Markdown into blocks."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from amygdala_core.config.agent_layouts import LAYOUTS
from amygdala_core.config.text_files import decode
from amygdala_core.model.effect import within
from amygdala_core.world.repository import main_worktree

LARGEST = 256 * 1024
_HOPS, _GLOBS = 5, 200
_DECLARED = [each.instructions for each in LAYOUTS.values()]
NAMES = tuple(dict.fromkeys(name for each in _DECLARED for name in each.get("folder", ())))
_AT_THE_ROOT = tuple(dict.fromkeys(name for each in _DECLARED for name in each.get("project", ())))
_IMPORT = re.compile(r"`[^`]*`|(?<!\S)@([\w~./-]+\.(?:md|mdc|markdown|txt))\b")
_FRONT = re.compile(r"---\s*\n(.{0,8000}?)^---", re.M | re.S)
_PATHS = re.compile(r"^(?:paths|applyTo):(.*(?:\n[ \t-].*)*)", re.M)
_GLOB = re.compile(r"""(?:\{[^{}\s]*\}|[^\s,"'\[\]])+""")
_BRACES = re.compile(r"\{([^{}]*)\}")


@dataclass(frozen=True)
class Block:
    """A paragraph, a heading or a table's cell."""

    line: int
    text: str
    lead: str = ""  # of a list item: the paragraph, heading or item above its list


@dataclass(frozen=True)
class InstructionFile:
    path: str
    folder: str  # where it applies; empty: everywhere
    blocks: tuple[Block, ...] = ()
    trouble: str = ""
    paths: tuple[str, ...] = ()  # the globs to which its front matter limits it


def of_user(env: Mapping[str, str], home: str) -> Iterator[tuple[str, str]]:
    """Each file, and its folder."""
    for layout in LAYOUTS.values():
        for pattern in layout.instructions.get("user", ()):
            yield from ((str(path), "") for path in sorted(layout.user(env, home).glob(pattern)))


def of_project(root: str) -> Iterator[tuple[str, str]]:
    """With those in the folders above it. A worktree inside the main one has its own copies of that one's."""
    above = [folder for folder in map(str, Path(root).parents) if not within(folder, main_worktree(root))]
    yield from ((path, root) for path, _ in in_folders([root, *above]))
    yield from ((str(path), root) for pattern in _AT_THE_ROOT for path in sorted(Path(root).glob(pattern)))


def in_folders(folders: Iterable[str]) -> list[tuple[str, str]]:
    return [(path, folder) for folder in folders for name in NAMES if os.path.isfile(path := f"{folder}/{name}")]


def read(found: Iterable[tuple[str, str]], home: str) -> list[InstructionFile]:
    """These files and all that they import, each once."""
    files: dict[str, InstructionFile] = {}

    def visit(path: str, folder: str, chain: tuple[str, ...]) -> None:
        path = os.path.realpath(path)
        if path in chain[:-1]:
            cycle = " → ".join(map(os.path.basename, (*chain[chain.index(path) :], path)))
            trouble = f"its imports form a cycle ({cycle}), so each file was read once"
            files[chain[-1]] = replace(files[chain[-1]], trouble=trouble)
        if path in files or not os.path.isfile(path):
            return
        files[path] = file = _file(path, folder)
        for name in _imports(file.blocks) if len(chain) < _HOPS else ():
            name = home + name[1:] if name.startswith("~/") else name
            visit(os.path.join(os.path.dirname(path), name), folder, (*chain, path))

    for path, folder in found:
        visit(path, folder, ())
    return list(files.values())


def _imports(blocks: Iterable[Block]) -> list[str]:
    return [name for block in blocks if "@" in block.text for name in _IMPORT.findall(block.text) if name]


def _file(path: str, folder: str) -> InstructionFile:
    try:
        status = os.stat(path)
        if status.st_size <= LARGEST:
            return replace(_parsed(path, (status.st_size, status.st_ctime_ns)), folder=folder)
        trouble = f"it has {status.st_size // 1024:,} KB and the limit is {LARGEST // 1024} KB, so it was not read"
    except OSError as error:
        trouble = f"it cannot be read ({error.strerror})"
    return InstructionFile(path, folder, trouble=trouble)


@lru_cache(256)
def _parsed(path: str, _version: object) -> InstructionFile:
    text = "\n".join(map(str.rstrip, re.split(r"\r\n?|\n", decode(Path(path).read_bytes(), "replace"))))
    line = text.count("\n", 0, text.find("\ufffd")) + 1 if "\ufffd" in text else 0
    trouble = f"line {line} is not UTF-8 text, so a rule may be missed; save it as UTF-8" if line else ""
    scoped = "/rules/" in path or "/instructions/" in path
    return InstructionFile(path, "", _blocks(text), trouble, _globs(text) if scoped else ())


def _globs(text: str) -> tuple[str, ...]:
    """Those under `paths:` or `applyTo:`, with their braces expanded. YAML itself would refuse an unquoted `*.ts`."""
    front = _FRONT.match(text)
    field = _PATHS.search(front[1]) if front else None
    globs = _GLOB.findall(field[1]) if field else []
    found: list[str] = []
    while globs and len(globs) + len(found) < _GLOBS:
        glob = globs.pop()
        if braces := _BRACES.search(glob):
            globs += [glob.replace(braces[0], each, 1) for each in braces[1].split(",")]
        elif glob != "-":
            found.append(glob)
    return () if globs else tuple(sorted(found))


def _blocks(text: str) -> tuple[Block, ...]:
    """Code blocks and comments are left out."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable("table").disable("inline")
    text = re.sub(r"(?m)^</?[\w-]+>\s*?$", "", text)  # <rules> around prose
    blocks: list[Block] = []
    leads: list[str] = []
    above = ""
    for token in parser.parse(text):
        if token.type.endswith("_list_open"):
            leads.append(above)
        elif token.type.endswith("_list_close"):
            above = leads.pop()
        elif token.type == "inline" and token.map:
            above = token.content
            blocks.append(Block(token.map[0] + 1, above, leads[-1] if leads else ""))
    return tuple(blocks)
