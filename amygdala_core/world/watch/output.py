"""Tells the folders that a watcher leaves out: build output and dependencies."""

import os
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress

from amygdala_core.world.git_process import Git, ProbeError
from amygdala_core.world.rebuildable import Folder, folder_kind
from amygdala_core.world.repository import repository_of

_GIT_SECONDS = 2.0
_MOST_PATHSPECS = 50


def may_be_output(folder: str) -> bool:
    return folder_kind(folder, ignored=True) is not Folder.ORDINARY


def kinds_of(folders: Collection[str], env: Mapping[str, str]) -> dict[str, Folder]:
    """A folder with tracked files is ordinary, whatever its name. Git is asked about all of them at once."""
    kinds = dict.fromkeys(with_tracked_files(folders, env), Folder.ORDINARY)
    git, ignored = Git(env, time.monotonic() + _GIT_SECONDS), set[str]()
    for root, inside in _by_repository(folder for folder in folders if folder not in kinds).items():
        with suppress(ProbeError):
            found = git.attempt(root, "check-ignore", "--no-index", "-z", "--stdin", stdin="\0".join(inside))
            ignored.update((found or "").split("\0"))
    for folder in folders:
        if folder not in kinds:
            kinds[folder] = folder_kind(folder, ignored=folder in ignored, in_repository=bool(repository_of(folder)))
    return kinds


def with_tracked_files(folders: Collection[str], env: Mapping[str, str]) -> set[str]:
    git, holding = Git(env, time.monotonic() + _GIT_SECONDS), set[str]()
    for root, inside in _by_repository(folders).items():
        pathspecs = [f":(literal){folder}" for folder in inside] if len(inside) <= _MOST_PATHSPECS else []
        with suppress(ProbeError):
            for name in git.run(root, "ls-files", "-z", "--", *pathspecs).split("\0"):
                while (name := name.rpartition("/")[0]) and (folder := os.path.join(root, name)) not in holding:
                    holding.add(folder)
    return holding.intersection(folders)


def _by_repository(folders: Iterable[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for folder in folders:
        if root := repository_of(os.path.dirname(folder)):
            found[root].append(folder)
    return found
