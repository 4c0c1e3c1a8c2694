"""Tells the folders that a watcher leaves out: build output and dependencies."""

import os
import time
from collections import defaultdict
from collections.abc import Collection, Mapping

from amygdala_core.world.git_process import Git, ProbeError
from amygdala_core.world.rebuildable import Folder, folder_kind
from amygdala_core.world.repository import repository_of

_GIT_SECONDS = 2.0
_MOST_PATHSPECS = 50


def may_be_output(folder: str) -> bool:
    return folder_kind(folder, ignored=True) is not Folder.ORDINARY


def kinds_of(folders: Collection[str], env: Mapping[str, str]) -> dict[str, Folder]:
    """A folder with tracked files is ordinary, whatever its name. Git is asked about all of them at once."""
    by_root = defaultdict(list)
    for folder in folders:
        by_root[repository_of(folder)].append(folder)
    kinds = {folder: folder_kind(folder) for folder in by_root.pop(None, ())}
    git = Git(env, time.monotonic() + _GIT_SECONDS)
    for root, inside in by_root.items():
        tracked, ignored = _ask(git, str(root), [folder for folder in inside if folder != root])
        for folder in inside:
            kind = folder_kind(folder, ignored=folder in ignored, in_repository=True)
            kinds[folder] = Folder.ORDINARY if folder == root or folder in tracked else kind
    return kinds


def _ask(git: Git, root: str, folders: list[str]) -> tuple[set[str], set[str]]:
    """The folders that hold tracked files, and those that are ignored."""
    if not folders:
        return set(), set()
    pathspecs = [f":(literal){folder}" for folder in folders] if len(folders) <= _MOST_PATHSPECS else []
    try:
        files = git.run(root, "ls-files", "-z", "--", *pathspecs)
        ignored = git.attempt(root, "check-ignore", "--no-index", "-z", "--stdin", stdin="\0".join(folders)) or ""
    except ProbeError:
        return set(), set()
    tracked = set()
    for name in files.split("\0"):
        while (name := name.rpartition("/")[0]) and name not in tracked:
            tracked.add(name)
    return {os.path.join(root, name) for name in tracked}, set(ignored.split("\0"))
