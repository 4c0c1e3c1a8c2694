"""Whether one file holds a true copy of another."""

import gzip
import hashlib
import lzma
import os
import re
import tarfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO

from amygdala_core.world.git_process import Git
from amygdala_core.world.repository import repository_of

_LARGEST = 256 << 20  # bytes read from a file or an archive; what lies beyond is no verified copy
_MOST_MEMBERS = 20_000
# zipfile raises RuntimeError for an encrypted member, and its subclass for an unknown method.
_UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, tarfile.TarError, zipfile.BadZipFile)
_LARGEST_PATCH = 16 << 20
_HUNK = re.compile(rb"^@@ -\d+(?:,\d+)? \+(\d+)(?:,(\d+))? @@.*\n((?:[ +\\-].*\n)*)", re.MULTILINE)

Print = tuple[int, bytes]  # size and digest


class Duplicates:
    """Reads each file and archive once. `tick` gives the seconds left, and raises when there are none."""

    def __init__(self, tick: Callable[[], float]) -> None:
        self._tick = tick
        self._members: dict[str, frozenset[Print]] = {}
        self._patches: dict[str, dict[str, bytes]] = {}

    def has_copy(self, path: str, copy: str) -> bool:
        try:
            if not (os.path.isfile(path) and os.path.isfile(copy)) or os.path.samefile(path, copy):
                return False
            size = os.path.getsize(path)
            if size > _LARGEST:
                return False
            if size == os.path.getsize(copy) and self._of_file(path) == self._of_file(copy):
                return True
            if self._has_edits(path, copy) or self._is_applied(path, copy):
                return True
            if copy not in self._members:
                self._members[copy] = self._of_archive(copy)
            return bool(self._members[copy]) and self._of_file(path) in self._members[copy]
        except OSError:
            return False

    def _has_edits(self, path: str, patch: str) -> bool:
        """Whether the patch leads from the last commit to exactly this file."""
        if not self._sections(patch) or not (root := repository_of(path)):
            return False
        name = os.path.relpath(path, root)
        if (before := self._before(root, name, patch)) is None:
            return False
        git = Git({}, time.monotonic() + self._tick())
        if not (blob := (git.attempt(root, "rev-parse", "--verify", "-q", f"HEAD:{name}") or "").strip()):
            return not before
        digest = hashlib.new("sha1" if len(blob) == 40 else "sha256", b"blob %d\0%b" % (len(before), before))
        return digest.hexdigest() == blob

    def _is_applied(self, patch: str, path: str) -> bool:
        """Whether the repository of `path` has all that the patch would bring."""
        if not (names := self._sections(patch)) or not (root := repository_of(path)):
            return False
        return all(self._before(root, name, patch) is not None for name in names)

    def _before(self, root: str, name: str, patch: str) -> bytes | None:
        self._tick()
        section, path = self._sections(patch).get(name), os.path.join(root, name)
        if section is None or not os.path.isfile(path) or os.path.getsize(path) > _LARGEST_PATCH:
            return None
        with open(path, "rb") as file:
            return _unpatched(file.readlines(), section)

    def _sections(self, patch: str) -> dict[str, bytes]:
        """The part of a patch for each file that it leaves in being. Empty for any other kind of file."""
        if patch not in self._patches:
            with open(patch, "rb") as file:
                start = file.read(11)
                text = file.read(_LARGEST_PATCH) if start == b"diff --git " else b""
            parts = re.split(rb"(?m)^diff --git ", text)
            found = ((re.search(rb"(?m)^\+\+\+ [bw]/([^\t\n]+)", part), part) for part in parts)
            self._patches[patch] = {os.fsdecode(name[1]): part for name, part in found if name}
        return self._patches[patch]

    def _of_file(self, path: str) -> Print:
        with open(path, "rb") as file:
            return self._of_stream(file)

    def _of_archive(self, path: str) -> frozenset[Print]:
        prints: list[Print] = []
        total = 0
        try:
            for member in _members(path):
                prints.append(self._of_stream(member))
                total += prints[-1][0]
                if total > _LARGEST or len(prints) >= _MOST_MEMBERS:
                    break
        except (*_UNREADABLE, zlib.error, lzma.LZMAError):
            return frozenset()
        return frozenset(prints)

    def _of_stream(self, stream: IO[bytes] | gzip.GzipFile) -> Print:
        digest, size = hashlib.sha256(), 0
        while size <= _LARGEST and (block := stream.read(1 << 20)):
            self._tick()
            digest.update(block)
            size += len(block)
        return size, digest.digest()


def _unpatched(lines: list[bytes], section: bytes) -> bytes | None:
    """A file's lines with a patch taken back, or None if they are not what it leads to."""
    hunks = _HUNK.findall(section)
    for start, count, body in reversed(hunks):
        marked = re.findall(rb"[^\n]*\n|[^\n]+", body)
        for at in reversed([n for n, line in enumerate(marked) if n and line[:1] == b"\\"]):  # no newline at the end
            marked[at - 1 : at + 1] = [marked[at - 1][:-1]]
        new, old = ([line[1:] for line in marked if line[:1] != sign] for sign in (b"-", b"+"))
        first = int(start) - bool(new)
        if len(new) != int(count or 1) or lines[first : first + len(new)] != new:
            return None
        lines[first : first + len(new)] = old
    return b"".join(lines) if hunks else None


def member_names(archive: str) -> list[str]:
    """The files in a zip or tar archive, as far as it can be read."""
    names = []
    with suppress(*_UNREADABLE, zlib.error, lzma.LZMAError):
        if not os.path.isfile(archive):
            return []
        if zipfile.is_zipfile(archive):
            with zipfile.ZipFile(archive) as zipped:
                return [name for name in zipped.namelist() if not name.endswith("/")]
        with tarfile.open(archive) as tarred:
            for member in tarred:
                if member.offset > 32 << 20:  # unpacking more would make the agent wait
                    break
                names += [member.name] * (not member.isdir())
    return names


def _members(path: str) -> Iterator[IO[bytes] | gzip.GzipFile]:
    with open(path, "rb") as file:
        start = file.read(2)
    if tarfile.is_tarfile(path):
        with tarfile.open(path) as tar:
            for entry in tar:
                if entry.isreg() and (stream := tar.extractfile(entry)):
                    yield stream
    elif start == b"PK":
        with zipfile.ZipFile(path) as archive:
            for info in archive.infolist():
                with archive.open(info) as member:
                    yield member
    if start == b"\x1f\x8b":
        with gzip.open(path) as whole:
            yield whole
