"""Reads the content of a file's version, from the store or from git."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from amygdala_core.model.change import Kept, Version
from amygdala_core.world.git_process import Git


def hashing_of(git_id: str) -> str:
    return "sha256" if len(git_id) == 64 else "sha1"


def blob_id(content: bytes, hashing: str = "sha1") -> str:
    return hashlib.new(hashing, b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def stored_at(contents: Path, digest: str) -> str:
    """Where the store has a content, if it has."""
    return f"{contents}/{digest}"


def content_of(version: Version, contents: Path, root: str, git: Git) -> bytes | None:
    """None if there was no file, or its content was not kept or has expired. A link's content is its target.

    `contents` is `Home.contents`. All of it is read into memory, so look at the version's size first.
    """
    if version.is_link:
        return os.fsencode(version.link)
    if version.kept in (Kept.ABSENT, Kept.NOWHERE):
        return None
    with suppress(OSError):
        content = Path(stored_at(contents, version.digest)).read_bytes()
        if blob_id(content, hashing_of(version.digest)) == version.digest:  # a power cut can damage it
            return content
    text = git.attempt(root, "cat-file", "blob", version.digest)
    return None if text is None else os.fsencode(text)
