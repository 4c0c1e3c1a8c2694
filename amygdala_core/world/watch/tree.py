"""The files of a project as they were last seen."""

import os
import stat
import time
from collections import deque
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from itertools import islice

from amygdala_core.world.rebuildable import Folder, is_precious
from amygdala_core.world.repository import is_worktree
from amygdala_core.world.watch.output import kinds_of, may_be_output, with_tracked_files
from amygdala_core.world.watch.sources import CannotWatch, Source

MOST_ENTRIES = 150_000
MOST_FOLDERS = 20_000
_MOST_WITHOUT_GIT = 10_000  # there, each file must be copied
_SLACK = 10_000  # entries past the limit before a walk enforces it
_WALK_SECONDS = 5.0
_TICK_NS = 20_000_000  # two writes this close may get the same time
_FOLDER, _UNSURE = -1, 0  # in place of a stamp; no hash is -1


class Tree:
    """Keeps a stamp for each file, so that it can name the files of a folder that went, and can scan."""

    def __init__(self, root: str, source: Source, env: Mapping[str, str], leave_out: Collection[str]) -> None:
        self.root = root
        self.source = source
        self.trouble = ""  # why the source was given up
        self.size = 0
        self.worktrees: set[str] = set()
        self.uncovered: set[str] = set()
        self._most = MOST_ENTRIES if is_worktree(root) else _MOST_WITHOUT_GIT
        self._env = env
        self._leave_out = leave_out
        self._listings: dict[str, dict[str, int]] = {}
        self._output: dict[str, Folder] = {}
        self._changed: set[str] = set()
        self._deadline = 0.0

    def files(self) -> Iterator[str]:
        for folder, listing in self._listings.items():
            yield from (os.path.join(folder, name) for name, stamp in listing.items() if stamp != _FOLDER)

    def covers(self, path: str) -> bool:
        folder, name = os.path.split(path)
        while folder not in self._listings:
            if folder in self._output or folder in self.uncovered or folder in self._leave_out or folder == "/":
                return False
            folder, name = os.path.split(folder)
        return name != ".git" and (folder not in self._output or is_precious(name))

    def refresh(self, touched: Collection[str] | None) -> set[str]:
        """Looks at these paths, or at all, and returns the files that may have changed."""
        self._changed, self._deadline = set(), time.monotonic() + _WALK_SECONDS
        if touched is None or self.root in touched or self.size + len(touched) > self._most + _SLACK:
            self._walk([self.root])
        else:
            self._walk([path for path in sorted(touched) if self._look(path)])
        return self._changed

    def reconsider(self) -> set[str]:
        """Takes in the output folders that have got tracked files, and returns what is in them."""
        tracked = with_tracked_files(self._output, self._env)
        for folder in tracked:
            del self._output[folder]
        return self.refresh(tracked)

    def give_up(self, error: CannotWatch) -> None:
        self.source.close()
        self.source, self.trouble = Source(), str(error)

    def _look(self, path: str) -> bool:
        """Takes in one path, and says whether it is a folder to walk."""
        folder, name = os.path.split(path)
        if folder not in self._listings:
            return False
        try:
            stamp = _stamp(os.lstat(path))
        except OSError:
            stamp = None
        self._note(folder, name, stamp)
        return stamp == _FOLDER and name in self._listings[folder]

    def _note(self, folder: str, name: str, stamp: int | None) -> None:
        path, listing = os.path.join(folder, name), self._listings[folder]
        if name == ".git":
            (self.worktrees.discard if stamp is None else self.worktrees.add)(folder)
            return
        if path in self._leave_out or (folder in self._output and (stamp == _FOLDER or not is_precious(name))):
            stamp = None
        old = listing.pop(name, None)
        if stamp is not None:
            listing[name] = stamp
        self.size += (stamp is not None) - (old is not None)
        if old == _FOLDER != stamp:
            self._changed.update(self._forget(path))
        if {old, stamp} - {None, _FOLDER}:
            self._changed.add(path)

    def _forget(self, top: str) -> list[str]:
        """Returns the files that were in it."""
        folders, files = [top], list[str]()
        for folder in folders:
            for name, stamp in self._listings.pop(folder, {}).items():
                (folders if stamp == _FOLDER else files).append(os.path.join(folder, name))
                self.size -= 1
            self.source.remove(folder)
            self._output.pop(folder, None)
            self.uncovered.discard(folder)
            self.worktrees.discard(folder)
        return files

    def _is_late(self) -> bool:
        return time.monotonic() > self._deadline

    def _walk(self, tops: list[str]) -> None:
        """Level by level, so that the limits leave out what lies deepest."""
        queue, doubtful = deque(tops), list[str]()
        while queue or doubtful:
            if not queue:
                for folder, kind in kinds_of(doubtful, self._env).items():
                    if kind is not Folder.ORDINARY:
                        self._output[folder] = kind
                    queue += self._list(folder)
                doubtful = []
            elif (folder := queue.popleft()) in self.uncovered:
                continue
            elif folder in self._listings or folder in self._output or folder == self.root:
                queue += self._list(folder)
            elif len(self._listings) >= MOST_FOLDERS or self._is_late():
                self.uncovered.add(folder)
            elif may_be_output(folder):
                doubtful.append(folder)
            else:
                queue += self._list(folder)

    def _list(self, folder: str) -> list[str]:
        """Takes in a folder's files, and returns its folders. Of build output, only the top level is seen."""
        if self._output.get(folder) is Folder.GENERATED:
            return []
        try:
            self.source.add(folder)
        except CannotWatch as error:
            self.give_up(error)
        room = self._most - self.size + len(self._listings.get(folder, ()))
        entries: list[os.DirEntry[str]] = []
        if not self._is_late():
            with suppress(OSError), os.scandir(folder) as found:
                entries = list(islice(found, max(room, 0) + 1))
        stamps = {}
        for entry in entries:
            if len(entries) > room or self._is_late():
                break
            with suppress(OSError):
                stamps[entry.name] = _stamp(entry.stat(follow_symlinks=False))
        if len(entries) > room or self._is_late():
            self._forget(folder)  # its files did not go, so they are not told
            self.uncovered.add(folder)
            return []
        listing = self._listings.setdefault(folder, {})
        for name in listing.keys() - stamps.keys():
            self._note(folder, name, None)
        for name, stamp in stamps.items():
            if stamp == _UNSURE or listing.get(name) != stamp:
                self._note(folder, name, stamp)
        return [os.path.join(folder, name) for name, stamp in listing.items() if stamp == _FOLDER]


def _stamp(status: os.stat_result) -> int:
    if stat.S_ISDIR(status.st_mode):
        return _FOLDER
    tick = _TICK_NS if status.st_ctime_ns % 10**9 else 2 * 10**9  # some disks count whole seconds
    if abs(time.time_ns() - status.st_ctime_ns) < tick:
        return _UNSURE
    return hash((status.st_ino, status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
