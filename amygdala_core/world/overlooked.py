"""Edits that `git status` leaves out, in files marked assume-unchanged or skip-worktree."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from glob import glob
from pathlib import Path

from amygdala_core.world.git_process import Git
from amygdala_core.world.patches import has_content
from amygdala_core.world.repository import common_folder, git_folder, read_text

_MARKED = re.compile(r"\x00([hsS]) 100\d+ (\w+) 0\t([^\x00]+)")


def overlooked(git: Git, root: str, pathspecs: Sequence[str]) -> tuple[frozenset[str], dict[str, str]]:
    """The edited files marked assume-unchanged, and those marked skip-worktree with the blob that the index has."""
    if not _may_have_marks(root):
        return frozenset(), {}
    differing = []
    for mark, blob, name in _MARKED.findall("\0" + git.run(root, "ls-files", "-vsz", "--", *pathspecs)):
        git.time_left()
        if os.path.isfile(path := os.path.join(root, name)) and not has_content(path, blob):
            differing.append((mark, blob, path))
    # Git's own hash allows for converted line endings.
    hashes = git.run(root, "hash-object", "--", *(path for *_, path in differing)).split() if differing else []
    edited = [(mark, blob, path) for (mark, blob, path), now in zip(differing, hashes, strict=True) if now != blob]
    assumed = frozenset(path for mark, _, path in edited if mark == "h")
    return assumed, {path: blob for _, blob, path in edited if path not in assumed}


def _may_have_marks(root: str) -> bool:
    """Most repositories have none, which the index shows without a process.

    In each version of its format, a file's mode is followed by 12 bytes, the hash and the flags. The two highest
    flags are "assume valid" and "extended", which skip-worktree needs.
    """
    folder = git_folder(root)
    hash_size = 32 if re.search(r"(?i)objectformat\s*=\s*sha256", read_text(f"{common_folder(root)}/config")) else 20
    flagged = re.compile(rb"\x00\x00\x81[\xa4\xed].{%d}[\x40-\xff]" % (12 + hash_size), re.DOTALL)
    for name in ("index", *glob("sharedindex.*", root_dir=folder)):
        with suppress(OSError):
            if (file := Path(folder, name)).is_file() and flagged.search(file.read_bytes()):
                return True
    return False
