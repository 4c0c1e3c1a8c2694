"""Whether one file holds a true copy of another."""

import gzip
import hashlib
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from typing import IO

_LARGEST = 256 << 20  # bytes read from a file or an archive; what lies beyond is no verified copy
_MOST_MEMBERS = 20_000
# zipfile raises RuntimeError for an encrypted member, and its subclass for an unknown method.
_UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, tarfile.TarError, zipfile.BadZipFile)

Print = tuple[int, bytes]  # size and digest


class Duplicates:
    """Reads each file and archive once. `tick` raises when the time is up."""

    def __init__(self, tick: Callable[[], object]) -> None:
        self._tick = tick
        self._members: dict[str, frozenset[Print]] = {}

    def has_copy(self, path: str, copy: str) -> bool:
        try:
            if not (os.path.isfile(path) and os.path.isfile(copy)) or os.path.samefile(path, copy):
                return False
            size = os.path.getsize(path)
            if size > _LARGEST:
                return False
            if size == os.path.getsize(copy) and self._of_file(path) == self._of_file(copy):
                return True
            if copy not in self._members:
                self._members[copy] = self._of_archive(copy)
            return bool(self._members[copy]) and self._of_file(path) in self._members[copy]
        except OSError:
            return False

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
