"""The contents of files, each stored once under the id that git would give it."""

import hashlib
import os
import time
import uuid
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from amygdala_core.copies.store import Allowance, copy_file, erase, open_plain
from amygdala_core.world.versions import stored_at

_CHUNK = 1 << 20
_DRAFT = "draft-"
_DRAFT_SECONDS = 600  # a younger one may be another process's, and still growing


class Contents:
    """A content gets its name only when it is whole, and never changes. Safety copies hold hard links to it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.added = 0  # bytes, since the last sweep

    def put(self, path: str, allowance: Allowance, hashing: str = "sha1") -> str:
        """Returns the digest of what was stored, even if the file is being written meanwhile."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = f"{self.folder}/{_DRAFT}{uuid.uuid4().hex}"
        try:
            copy_file(path, draft, allowance)
            digest, size = digest_of(draft, allowance, hashing), os.path.getsize(draft)
            if not self.renew(digest, size):
                os.utime(draft)
                os.replace(draft, stored_at(self.folder, digest))
                self.added += size
            return digest
        finally:
            erase(draft)

    def share(self, file: str, allowance: Allowance) -> None:
        """Makes a safety copy's file a link to the same content here, if there is one."""
        digest, size = digest_of(file, allowance), os.path.getsize(file)
        if self.has(digest, size):
            with suppress(OSError):  # not every disk has hard links
                os.link(stored_at(self.folder, digest), draft := f"{file}.new")
                os.replace(draft, file)

    def has(self, digest: str, size: int) -> bool:
        """The size shows a file that a power cut left short."""
        try:
            return os.path.getsize(stored_at(self.folder, digest)) == size
        except OSError:
            return False

    def renew(self, digest: str, size: int) -> bool:
        """Whether it is here. Its age then counts from now."""
        if found := self.has(digest, size):
            self.touch(digest)
        return found

    def touch(self, digest: str) -> None:
        with suppress(OSError):
            os.utime(stored_at(self.folder, digest))

    def sweep(self, before: float, room: float, in_use: Collection[str], spare: float) -> int:
        """Gives up what is older than `before`, and the oldest of what needs more than `room` together.

        What is `in_use` is the last to go. What a safety copy holds is counted there, and stays. The rest leaves
        `spare` bytes of the room free, so that the next sweep is not due at once. Returns the bytes that stay.
        """
        self.added, found, kept = 0, [], 0
        with suppress(OSError), os.scandir(self.folder) as entries:
            for entry in entries:
                with suppress(OSError):
                    info = entry.stat(follow_symlinks=False)
                    if entry.name.startswith(_DRAFT):
                        if time.time() - info.st_ctime > _DRAFT_SECONDS:
                            erase(entry.path)
                    elif info.st_nlink == 1:
                        found.append((entry.name in in_use, info.st_mtime, info.st_size, entry.path))
        for used, modified, size, path in sorted(found, reverse=True):
            if kept + size > (room if used else room - spare) or (modified < before and not used):
                erase(path)
            else:
                kept += size
        return kept


def digest_of(path: str, allowance: Allowance, hashing: str = "sha1") -> str:
    with open_plain(path) as file:
        digest = hashlib.new(hashing, b"blob %d\0" % os.fstat(file.fileno()).st_size, usedforsecurity=False)
        while chunk := file.read(_CHUNK):
            digest.update(chunk)
            allowance.check()
    return digest.hexdigest()
