"""One watcher for each project that is being worked on."""

import os
import sys
import threading
import time
import weakref
from collections.abc import Collection, Mapping
from functools import partial

from amygdala_core.world.repository import common_folder, current_branch, git_folder
from amygdala_core.world.watch.sources import CannotWatch, Inotify, Source, refuse_network_disk
from amygdala_core.world.watch.tree import MOST_ENTRIES, Tree

_MOST_WATCHERS = 8
_IDLE_SECONDS = 3600.0
_open: "weakref.WeakValueDictionary[str, Watcher]" = weakref.WeakValueDictionary()


class Watcher:
    """Threads may share it, but each change is told only once."""

    def __init__(self, root: str, env: Mapping[str, str], leave_out: Collection[str]) -> None:
        self.used = time.monotonic()
        self._new_tree = partial(Tree, root, Source(), env, leave_out)
        self._tree = self._new_tree()
        self._identity: tuple[int, int] | None = None
        self._heads: dict[str, tuple[object, ...]] = {}
        self._lock = threading.Lock()

    def changed(self) -> set[str] | None:
        """The files and links that may have changed since the last call, complete up to this moment.

        A folder is never named, but each file in one that came, went or moved. `WORKTREE/.git` stands for a move of
        HEAD or the index, also in a nested repository. None means that there is no last call to compare with.
        """
        with self._lock:
            self.used = time.monotonic()
            tree = self._tree
            if (identity := _identity(tree.root)) != self._identity or identity is None:
                self._start(identity)
                return None
            try:
                touched = tree.source.drain()
            except CannotWatch as error:
                tree.give_up(error)
                touched = None
            changed, old = tree.refresh(touched), self._heads
            new = self._heads = {root: _head(root) for root in tree.worktrees}
            moved = [root for root in old | new if old.get(root) != new.get(root)]
            if any(old.get(root, ())[1:] != new.get(root, ())[1:] for root in moved):
                changed |= tree.reconsider()
            return changed.union(os.path.join(root, ".git") for root in moved)

    def files(self) -> list[str]:
        """All that is covered, as of the last call of `changed`."""
        with self._lock:
            return list(self._tree.files())

    def covers(self, path: str) -> bool:
        """Whether a change to this file would be told. It need not exist."""
        with self._lock:
            return self._tree.covers(path)

    @property
    def uncovered(self) -> list[str]:
        """The folders that the limits left out."""
        return sorted(self._tree.uncovered)

    @property
    def trouble(self) -> str:
        """Why it scans instead of watching, if it does."""
        return self._tree.trouble

    @property
    def size(self) -> int:
        return self._tree.size

    def close(self) -> None:
        with self._lock:
            self._reset()

    def _reset(self) -> None:
        self._tree.source.close()
        self._tree, self._identity = self._new_tree(), None

    def _start(self, identity: tuple[int, int] | None) -> None:
        self._reset()
        try:
            self._tree.source = source_for(self._tree.root)
        except CannotWatch as error:
            self._tree.give_up(error)
        self._tree.refresh(None)
        self._heads = {root: _head(root) for root in self._tree.worktrees}
        self._identity = identity


class Watchers:
    """Closes the least recently used when there are too many, or they hold too much."""

    def __init__(self, leave_out: Collection[str] = ()) -> None:
        self._leave_out = frozenset(os.path.realpath(folder) for folder in leave_out)
        self._watchers: dict[str, Watcher] = {}
        self._lock = threading.Lock()

    def of(self, root: str, env: Mapping[str, str] = os.environ) -> Watcher:
        """`root` is a real path, and `env` is for git."""
        with self._lock:
            watcher = self._watchers.pop(root, None) or Watcher(root, env, self._leave_out)
            others, closing = self._watchers, []
            for name, other in list(others.items()):
                crowded = len(others) >= _MOST_WATCHERS or sum(each.size for each in others.values()) > MOST_ENTRIES
                if crowded or time.monotonic() - other.used > _IDLE_SECONDS:
                    closing.append(others.pop(name))
            self._watchers[root] = _open[root] = watcher
        for other in closing:
            other.close()
        return watcher

    def close(self) -> None:
        with self._lock:
            while self._watchers:
                self._watchers.popitem()[1].close()


def watched() -> list[tuple[str, str, list[str]]]:
    """The root, `trouble` and `uncovered` of each watcher at work in this process. It waits for none of them."""
    return [(root, each.trouble, each.uncovered) for root, each in _open.copy().items() if each.size or each.uncovered]


def source_for(root: str) -> Source:
    refuse_network_disk(root)
    if sys.platform == "linux":
        return Inotify()
    if sys.platform == "darwin":
        from amygdala_core.world.watch.cookies import Cookies

        return Cookies(root)
    raise CannotWatch("only Linux and macOS can watch")


def _identity(folder: str) -> tuple[int, int] | None:
    try:
        status = os.stat(folder)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _head(root: str) -> tuple[object, ...]:
    """Differs whenever git may say something else about files that did not change. The index comes first."""
    own, common = git_folder(root), common_folder(root)
    shared = (f"refs/heads/{current_branch(root)}", "packed-refs", "reftable/tables.list", "info/exclude")
    return tuple(map(_version, (f"{own}/index", f"{own}/HEAD", *(f"{common}/{name}" for name in shared))))


def _version(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
