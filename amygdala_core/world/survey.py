"""Finds the files whose content neither git nor a build can give back."""

import os
import re
import stat
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from amygdala_core.model.effect import within
from amygdala_core.model.price import FileFact, FileState
from amygdala_core.world.git_process import Git
from amygdala_core.world.places import Places
from amygdala_core.world.rebuildable import Folder, folder_kind, is_artifact, is_precious
from amygdala_core.world.repository import ignores_case, is_worktree, repository_of
from amygdala_core.world.spelling import Spelling
from amygdala_core.world.status import Status, Statuses
from amygdala_core.world.times import birth_time

MOST_FILES = 3000
_MOST_ENTRIES = 40_000  # looked at, whether at risk or not
_MOST_FOLDERS = 4000
_OUTPUT_ENTRIES = 2000  # of each build folder, from the top down
_HISTORY_PARTS = ("", "/objects", "/objects/pack", "/refs", "/refs/heads", "/packed-refs")


@dataclass(frozen=True)
class Survey:
    files: tuple[FileFact, ...]
    complete: bool  # False if there may be more
    changed: float  # the newest ctime among the paths, their files at risk and the folders between them


class _Full(Exception):
    """The survey has reached a limit."""


def lineage(path: str) -> Iterator[str]:
    """A path and the folders above it, nearest first, without the root of the file system."""
    while path not in ("", "/"):
        yield path
        path = path.rpartition("/")[0]


def below(candidates: Iterable[str], paths: Collection[str]) -> list[str]:
    """The candidates at or below any of the paths."""
    wanted = set(paths)
    return sorted(path for path in candidates if "/" in wanted or not wanted.isdisjoint(lineage(path)))


class Surveyor:
    """Makes one survey."""

    def __init__(self, git: Git, statuses: Statuses, places: Places, *, edits_only: bool) -> None:
        self._git = git
        self._statuses = statuses
        self._places = places
        self._edits_only = edits_only
        self._facts: dict[str, FileFact] = {}
        self._entries = 0
        self._folders = 0

    def survey(self, paths: Iterable[str]) -> Survey:
        self._git.time_left()
        present = [path for path in dict.fromkeys(paths) if os.path.lexists(path)]
        complete = True
        try:
            self._visit(present)
        except _Full:
            complete = False
        files = tuple(self._facts[path] for path in sorted(self._facts))
        # The folder above a path is left out: a new neighbour changes nothing about the path itself.
        stamped = set(present)
        for fact in files:
            for path in lineage(fact.path):
                if path in stamped:
                    break
                stamped.add(path)
        return Survey(files, complete, max((info.st_ctime for info in map(_stat, stamped) if info), default=0.0))

    def _visit(self, paths: Iterable[str]) -> None:
        groups: dict[str | None, list[str]] = defaultdict(list)
        roots: dict[str, str | None] = {}
        for path in paths:
            self._git.time_left()
            if os.path.islink(path) or self._places.is_bookkeeping(path):
                continue
            folder = path if os.path.isdir(path) else os.path.dirname(path)
            if folder not in roots:
                roots[folder] = repository_of(folder)
            groups[roots[folder]].append(path)
        for root, group in groups.items():
            if root is not None:
                self._in_repository(root, group)
            elif not self._edits_only:
                for path in group:
                    self._enter(path, FileState.OUTSIDE, "/", None)

    def _in_repository(self, root: str, paths: list[str]) -> None:
        inner = os.path.join(root, ".git")
        if not self._edits_only:
            for path in paths:
                self._in_git_folder(root, inner if path == root else path)
        paths = [path for path in paths if not within(path, inner)]
        if not paths:
            return
        status = self._statuses.of(root, paths)
        # The index keeps the old case of a name that was changed on disk.
        edited = map(Spelling(root).of, status.edited) if ignores_case(root) else status.edited
        for path in below(edited, paths):
            self._add(path, FileState.EDITED)
        if self._edits_only:
            return
        others = status.untracked | status.ignored
        tracked = [path for path in paths if others.isdisjoint(lineage(path))]
        for path in sorted({*paths}.difference(tracked).union(below(others, tracked))):
            self._git.time_left()
            top = [folder for folder in lineage(path) if folder in others][-1]
            state = FileState.UNTRACKED if status.ignored.isdisjoint(lineage(path)) else FileState.IGNORED
            above = os.path.dirname(top)
            # A tool's folder may ignore itself from within, and git then lists its entries one by one.
            if state is FileState.UNTRACKED or above == root or folder_kind(above) is not Folder.GENERATED:
                self._enter(path, state, above, status)
        if folders := [path for path in tracked if os.path.isdir(path)]:
            index = self._git.run(root, "ls-files", "--stage", "-z")
            links = (os.path.join(root, name) for name in re.findall(r"\x00160000 [^\t]+\t([^\x00]+)", "\0" + index))
            self._visit(link for link in below(links, folders) if is_worktree(link))

    def _in_git_folder(self, root: str, path: str) -> None:
        inner = os.path.join(root, ".git")
        if not within(path, inner) or not os.path.isdir(inner) or os.path.islink(inner):
            return
        part = path.removeprefix(inner)
        if part in _HISTORY_PARTS:
            local = ("--branches", "--glob=refs/stash*", "--not", "--remotes")
            if self._git.run(root, "rev-list", "-n1", *local).strip() and (info := _stat(path)):
                self._facts[path] = FileFact(path, FileState.HISTORY, 0, info.st_mtime, birth_time(path))
        elif part.startswith("/hooks/") and not part.endswith(".sample"):
            self._add(path, FileState.IGNORED)

    def _enter(self, path: str, state: FileState, top: str, status: Status | None) -> None:
        """Starts at a path that git does not track. Neither does it track the folders between it and `top`."""
        kind = Folder.ORDINARY
        for folder in lineage(os.path.dirname(path)):
            if folder in (top, self._places.home) or kind is Folder.GENERATED:
                break
            ignored = status is not None and not status.ignored.isdisjoint(lineage(folder))
            found = folder_kind(folder, ignored=ignored, in_repository=status is not None)
            kind = kind if found is Folder.ORDINARY else found
        if kind is Folder.GENERATED or os.path.islink(path):
            return
        if not os.path.isdir(path):
            scratch = status is None and self._places.is_temporary(path)
            if not scratch and (kind is Folder.ORDINARY or is_precious(path)):
                self._consider(path, state)
        elif kind is Folder.OUTPUT and not is_worktree(path):
            self._skim(path, state)
        else:
            self._walk(path, state, status)

    def _walk(self, start: str, state: FileState, status: Status | None) -> None:
        queue = deque([(start, state)])
        while queue:
            self._git.time_left()
            folder, state = queue.popleft()
            if self._places.is_bookkeeping(folder):
                continue
            if is_worktree(folder):
                self._in_repository(folder, [folder])
                continue
            scratch = status is None and self._places.is_temporary(folder)
            kind = folder_kind(folder, ignored=state is FileState.IGNORED, in_repository=status is not None)
            if kind is not Folder.ORDINARY and folder != self._places.home:
                if kind is Folder.OUTPUT and not scratch:
                    self._skim(folder, state)
                continue
            self._folders += 1
            for entry in _scan(folder):
                self._entries += 1
                if self._entries > _MOST_ENTRIES or self._folders > _MOST_FOLDERS:
                    if scratch:  # it is only searched for repositories, and its size is no reason for a hold
                        self._entries = self._folders = 0
                        return
                    raise _Full
                inner = FileState.IGNORED if status and entry.path in status.ignored else state
                if entry.is_dir(follow_symlinks=False):
                    queue.append((entry.path, inner))
                elif not scratch:
                    self._consider(entry.path, inner)

    def _skim(self, start: str, state: FileState) -> None:
        """Looks through the top of a build folder for what no build makes."""
        if state is FileState.OUTSIDE and self._places.is_temporary(start):
            return
        queue, left = deque([start]), _OUTPUT_ENTRIES
        while queue and left:
            self._git.time_left()
            for entry in islice(_scan(queue.popleft()), left):
                left -= 1
                if not entry.is_dir(follow_symlinks=False):
                    if is_precious(entry.path):
                        self._add(entry.path, state)
                elif folder_kind(entry.path) is not Folder.GENERATED:
                    queue.append(entry.path)

    def _consider(self, path: str, state: FileState) -> None:
        if not is_artifact(path, ignored=state is FileState.IGNORED):
            self._add(path, state)

    def _add(self, path: str, state: FileState) -> None:
        info = _stat(path)
        if not info or not stat.S_ISREG(info.st_mode) or not info.st_size or self._places.is_bookkeeping(path):
            return
        if len(self._facts) >= MOST_FILES:
            raise _Full
        self._facts[path] = FileFact(path, state, info.st_size, info.st_mtime, birth_time(path))


def _stat(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except OSError:
        return None


def _scan(folder: str) -> Iterator[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            yield from entries
    except OSError:
        return
