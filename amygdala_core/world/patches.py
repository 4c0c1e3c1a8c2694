"""Reads git's diffs into changes that can be compared across commits."""

import codecs
import hashlib
import os
import re
from dataclasses import dataclass

from amygdala_core.world.repository import read_text

LARGEST_FILE = 32 << 20
RAW = ("--raw", "--no-abbrev", "--no-renames", "--no-relative", "--no-color")
PATCH = (*RAW, "--patch", "--unified=0", "--inter-hunk-context=0", "--full-index")

_RAW_LINE = re.compile(r"^:\d+ \d+ (\w+) (\w+) \w+\t(.+)$", re.MULTILINE)
_INDEX_LINE = re.compile(r"^index (\w+)\.\.(\w+)", re.MULTILINE)


@dataclass(frozen=True)
class Change:
    """What one commit does to one file."""

    name: str  # relative to the root
    blob: str  # the new content; all zeros if the file is deleted
    hunks: tuple[tuple[str, str], ...] = ()  # lines removed and lines added; empty if binary or not asked for

    @property
    def deletes(self) -> bool:
        return not self.blob.strip("0")

    @property
    def marks(self) -> set[tuple[str, ...]]:
        """Two changes that share a mark have the same result or the same edit."""
        marks: set[tuple[str, ...]] = {(self.name, self.blob)}
        if self.hunks:
            marks.add((self.name, *map("".join, zip(*self.hunks, strict=True))))
        return marks


def read_changes(diff: str) -> list[Change]:
    """The changes in output made with RAW or PATCH, of one commit or of many."""
    hunks = {}
    for section in diff.split("\ndiff --git ")[1:]:
        header, *bodies = section.split("\n@@ ")
        if blobs := _INDEX_LINE.search(header):
            hunks[blobs.groups()] = tuple((_side(body, "-"), _side(body, "+")) for body in bodies)
    return [Change(_unquoted(name), new, hunks.get((old, new), ())) for old, new, name in _RAW_LINE.findall(diff)]


def has_content(path: str, blob: str) -> bool:
    """Whether a file holds exactly the bytes of a git object."""
    return is_blob(os.fsencode(read_text(path, LARGEST_FILE)), blob)


def is_blob(content: bytes, blob: str) -> bool:
    digest = hashlib.new("sha1" if len(blob) == 40 else "sha256", b"blob %d\0%b" % (len(content), content))
    return digest.hexdigest() == blob


def _side(hunk: str, sign: str) -> str:
    return "".join(line[1:] + "\n" for line in hunk.split("\n")[1:] if line.startswith(sign))


def _unquoted(name: str) -> str:
    if not name.startswith('"'):
        return name
    return os.fsdecode(codecs.decode(os.fsencode(name[1:-1]), "unicode_escape").encode("latin-1"))
