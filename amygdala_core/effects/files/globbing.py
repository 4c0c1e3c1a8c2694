"""Expands a glob on the disk as the command has left it so far."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from amygdala_core.effects.files.crowds import MOST_PATHS, crowd
from amygdala_core.effects.files.overlay import Overlay
from amygdala_core.effects.files.patterns import compile_glob, has_magic


def glob(disk: Overlay, cwd: str, pattern: str, *, hidden: bool = False, deep: bool = False) -> list[str]:
    """The matching paths, spelled as the pattern spells them. Too many come as one crowd."""

    def real(word: str) -> str:
        return disk.real(os.path.join(cwd, word), follow=True)

    def extend(starts: Iterable[str], part: str, end: str) -> Iterator[str]:
        regex, dots = compile_glob(part) if has_magic(part) else None, hidden or part.startswith(".")
        for start in starts:
            if part == "**" and deep:
                yield from [start] * bool(end)
                below = disk.walk(start, real(start), lambda name: hidden or name[0] != ".")
                yield from (word + end for word, path in below if not end or disk.is_dir(path))
            elif regex:
                names = filter(regex.fullmatch, disk.names(real(start)))
                yield from (start + name + end for name in names if dots or name[0] != ".")
            else:
                yield start + _plain(part) + end

    parts = pattern.split("/")
    found: Iterable[str] = [""]
    for number, part in enumerate(parts, 1):
        found = extend(found, part, "" if number == len(parts) else "/")
    if not has_magic(parts[-1]):
        exists = disk.exists if parts[-1] else disk.is_dir
        found = (word for word in found if word and exists(disk.real(os.path.join(cwd, word))))
    words = list(islice(found, MOST_PATHS + 1))
    if len(words) <= MOST_PATHS:
        return words
    fixed = list(takewhile(lambda part: not has_magic(part), parts))
    rest = parts[len(fixed) :]
    if ".." in rest:  # it may leave the folder
        return [crowd(disk, cwd, "/", pattern)]
    whole = not any(part.strip("*") for part in rest)
    return [crowd(disk, cwd, "".join(f"{_plain(part)}/" for part in fixed), "/".join(rest), rest[-1:], whole)]


def _plain(part: str) -> str:
    return re.sub(r"\\(.)", r"\1", part)
