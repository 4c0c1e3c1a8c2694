"""The last known version of each file of a project, with all content stored that git does not have."""

import os
import stat
import struct
import sys
import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache

from amygdala_core.copies import committed, crowds
from amygdala_core.copies.contents import Contents, digest_of
from amygdala_core.copies.store import WAL, Allowance
from amygdala_core.model.change import ABSENT, Change, Kept, Standing, Version
from amygdala_core.model.effect import within
from amygdala_core.world.git_process import Git, ProbeError, ProbeTimeout
from amygdala_core.world.rebuildable import is_artifact, is_precious
from amygdala_core.world.repository import is_worktree, repository_of
from amygdala_core.world.versions import blob_id

_STAMP = struct.Struct("<IqqqQ")  # mode, size, time of writing, time of any change, inode
_TICK_NS = 20_000_000  # two writes this close may get the same time
_SMALL, _LARGE_SHARE = 1 << 20, 0.9  # larger files leave some room for what a person types later
_MOST_FILES, _FEW = 20_000, 1_000  # past the first, files are stored only if few come at a time
_FROM_A_CROWD = 2_000  # the files that are followed once there were too many
CROWDED = "there are too many untracked files, so some or all of them are left out"
TOO_LARGE, TOO_MANY = "it does not fit in `copies.step_mb`", f"there are more than {_MOST_FILES:,} files to store"
NO_TIME, NESTED = "there was no time to copy it", "it is another repository"

Saved = tuple[Version, bytes]  # with its stamp


class Worktree:
    """Most files are as the commit has them, and for those it holds only a digest and a stamp."""

    def __init__(self, root: str, contents: Contents) -> None:
        self.root, self.head = root, ""
        self.gaps: dict[str, str] = {}  # the files that are not kept, with the reason
        self._contents, self._in_git = contents, is_worktree(root)
        self._hashing = "sha1"
        self._committed: dict[str, str] = {}
        self._stamps: dict[str, bytes] = {}
        self._versions: dict[str, Version] = {}  # of the files that are not as the commit has them
        self._clean: dict[str, str] = {}  # stored though clean: git converts them, or another repository has them
        self._ignored: dict[str, bool] = {}
        self._unsure: set[str] = set()  # to be read again, whatever their stamps say
        self._unsaved: set[str] = set()
        self._crowded: set[str] = set()  # the folders whose new files are not followed
        self._held, self._limit = 0, 0.0  # bytes

    def start(self, git: Git, saved: Mapping[str, Saved], head: str | None = None) -> None:
        """Takes up what an earlier process knew, as of the commit `head`. A look at all files must follow."""
        if self._in_git:
            self._start_from_git(git, saved, head)
        for path, (version, stamp) in saved.items():
            self._set(path, version, stamp)
        self._unsaved -= saved.keys()
        self._unsure.update(path for path, (version, _) in saved.items() if version.kept is Kept.NOWHERE)

    def _start_from_git(self, git: Git, saved: Mapping[str, Saved], head: str | None) -> None:
        asked_at = time.time_ns() - _TICK_NS
        self.head = committed.head_of(git, self.root) if head is None else head
        self._hashing = git.run(self.root, "rev-parse", "--show-object-format").strip()
        edited = committed.maybe_edited(git, self.root, self.head)
        for path, digest, mode, size in committed.files_of(git, self.root, self.head):
            self._committed[path] = digest
            info = _lstat(path)
            clean = info is not None and path not in edited and info.st_ctime_ns < asked_at
            if path in saved:
                if clean and info and info.st_size != size and saved[path][1] == _stamp(info):
                    self._clean[path] = saved[path][0].digest
            elif info and clean and info.st_size == size and stat.S_ISREG(info.st_mode):
                self._stamps[path] = _stamp(info)
            elif stat.S_ISLNK(mode):
                link = os.readlink(path) if clean and os.path.islink(path) else None
                link = link or git.attempt(self.root, "cat-file", "blob", digest) or ""
                self._set(path, Version(Kept.STORE, digest, info.st_mode if clean and info else mode, size, 0, link))
            else:
                alike = info and stat.S_ISREG(info.st_mode) and not (info.st_mode ^ mode) & stat.S_IXUSR
                self._stamps[path] = _STAMP.pack(info.st_mode if info and alike else mode, size, 0, 0, 0)
                if clean:
                    self._clean[path] = ""  # until it is read

    def known(self) -> set[str]:
        return {*self._stamps, *self._versions}

    def look(
        self, paths: Iterable[str], named: Collection[str], git: Git, limit: float, allowance: Allowance
    ) -> list[Change]:
        """Takes in the files that may have changed, and returns those that did. `named` ones may lie anywhere."""
        paths, moved = {*paths, *named, *self._unsure}, dict[str, str]()
        if f"{self.root}/.git" in paths:
            moved = self._move_head(git)
        paths |= {path.removesuffix(WAL) for path in paths if path.endswith(WAL)}
        paths.update(moved)
        paths.difference_update(self._surplus(paths, {*named, *moved}))
        found = list(self._differing(paths, named, moved, git))
        changes = []
        self._limit = limit
        # What went frees room. Then the smallest, so that the most fit.
        for path, info in sorted(found, key=lambda each: (each[1].st_size if each[1] else -1, each[0])):
            before, was = self.version(path), self._committed.get(path, "")
            standing = self._standing(path, before)
            if path in moved:
                self._commit(path, moved[path])
            after = self._read(path, info, allowance, among=len(found)) if info else ABSENT
            self._settle(path, after, info)
            unseen = path in moved and not before.exists and os.path.dirname(path) in self._crowded
            if not (unseen or before.same(after)):
                changes.append(Change(path, before, after, standing, was or self._clean.get(path, ""), root=self.root))
        return changes

    def completed(self, changes: Collection[Change], git: Git) -> list[Change]:
        """Adds what is only worth finding out for the record: what git ignores, and what has left the store."""
        loose = {each.path for each in changes if each.standing is Standing.UNTRACKED and each.before.exists}
        if asked := {path for path in loose - self._ignored.keys() if within(path, self.root)}:
            with suppress(ProbeError):
                ignored = committed.ignored_among(git, self.root, asked)
                self._ignored |= {path: path in ignored for path in asked}
        return [
            replace(
                each,
                before=self._renewed(each.before),
                standing=Standing.IGNORED if each.path in loose and self._ignored.get(each.path) else each.standing,
            )
            for each in changes
        ]

    def version(self, path: str) -> Version:
        if path in self._versions or path not in self._stamps:
            return self._versions.get(path, ABSENT)
        mode, size, modified, *_ = _STAMP.unpack(self._stamps[path])
        return Version(Kept.GIT, self._committed[path], mode, size, modified)

    def retry(self, limit: float) -> None:
        """The next look tries again for what could not be stored, or is stored no longer."""
        self._limit = limit
        self._leave_out(set(filter(os.path.isdir, self._crowded)))
        for path, why in self.gaps.items():
            if why not in (CROWDED, NESTED, NO_TIME, TOO_MANY) and self._fits(path, self.version(path).size):
                self._unsure.add(path)
        for path, each in self._versions.items():
            if _weight(each) and not self._contents.has(each.digest, each.size):
                self._unsure.add(path)

    def unsaved(self) -> dict[str, Saved | None]:
        """What differs since the last call. None stands for a file that needs no record any more."""
        paths, self._unsaved = self._unsaved, set()
        stamps = {path: b"" if path in self._unsure else self._stamps.get(path, b"") for path in paths}
        return {path: (self._versions[path], stamps[path]) if path in self._versions else None for path in paths}

    def _move_head(self, git: Git) -> dict[str, str]:
        """The files for which the commit now has something else."""
        self._in_git, old = is_worktree(self.root), self.head
        self.head = committed.head_of(git, self.root) if self._in_git else ""
        if self.head == old:
            return {}
        if old and self.head and git.attempt(self.root, "cat-file", "-e", old) is not None:
            return committed.differences(git, self.root, old, self.head)
        files = committed.files_of(git, self.root, self.head)
        return dict.fromkeys(self._committed, "") | {path: digest for path, digest, *_ in files}

    def _surplus(self, paths: Collection[str], wanted: Collection[str]) -> list[str]:
        """The new files that are too many to follow. Their folders stay left out, or they would look new later."""
        new = [path for path in paths if not (path in self._stamps or path in self._versions or path in wanted)]
        if len(new) > _FEW and len(new) + len(self._versions) > _MOST_FILES:
            counts = Counter(path.rpartition("/")[0] for path in new)
            own = {
                folder: count
                for folder, count in counts.items()
                if folder not in self._crowded and repository_of(folder) in (self.root, None)
            }
            if sum(own.values()) > max(_FEW, _MOST_FILES - len(self._versions)):
                room = max(_FROM_A_CROWD - len(self._versions), _FEW // 10)
                self._leave_out(self._crowded | crowds.crowded(self.root, own, room))
        new = [path for path in new if path.rpartition("/")[0] in self._crowded]
        new = [path for path in new if not is_precious(path.rpartition("/")[2])]
        gone = (path for path in paths if path in self._stamps and not os.path.lexists(path))
        if new and (inodes := {_STAMP.unpack(stamp)[-1] for path in gone if (stamp := self._stamps[path])}):
            return [path for path in new if not ((info := _lstat(path)) and info.st_ino in inodes)]  # a move is no loss
        return new

    def _leave_out(self, folders: set[str]) -> None:
        if folders != self._crowded:
            self._crowded = folders
            self.gaps = {path: why for path, why in self.gaps.items() if why != CROWDED}
            self.gaps |= dict.fromkeys(crowds.summary(self.root, folders), CROWDED)

    def _differing(
        self, paths: Iterable[str], named: Collection[str], moved: Collection[str], git: Git
    ) -> Iterator[tuple[str, os.stat_result | None]]:
        owner, is_real = cache(repository_of), cache(lambda folder: os.path.realpath(folder) == folder)
        for path in paths:
            folder, name = os.path.split(path)
            if name == ".gitignore":
                self._ignored.clear()
            if name == ".git":
                if not is_worktree(folder):
                    self.gaps.pop(folder, None)
                continue
            info = _lstat(path) if is_real(folder) else None  # a link may have taken a folder's place
            if path in moved or path in self._unsure or path in self._stamps or path in self._versions:
                stamp = _stamp(info) if info else None
                logged = path in self._versions and (self._versions[path].log or os.path.exists(path + WAL))
                if logged or path in moved or path in self._unsure or stamp != self._stamps.get(path):
                    yield path, info
            elif not info or _is_companion(path):
                continue
            elif (other := owner(folder)) and other != self.root:
                if path in named:
                    self._clean[path] = committed.digest_elsewhere(git, path)
                    yield path, info
                else:
                    self.gaps[other] = NESTED
            elif path in named or "lock" in name or not is_artifact(path):
                yield path, info

    def _read(self, path: str, info: os.stat_result, allowance: Allowance, among: int) -> Version:
        unread = Version(Kept.NOWHERE, "", info.st_mode, info.st_size, info.st_mtime_ns)
        hashing = self._hashing
        self.gaps.pop(path, None)
        self._unsure.discard(path)
        begun = False
        try:
            if stat.S_ISLNK(info.st_mode):
                link = os.readlink(path)
                return replace(unread, kept=Kept.STORE, digest=blob_id(os.fsencode(link), hashing), link=link)
            log = _lstat(path + WAL)
            size = info.st_size + (log.st_size if log else 0)
            crowded = among > _FEW and len(self._versions) >= _MOST_FILES
            refusal = TOO_LARGE if not self._fits(path, size) else TOO_MANY if crowded else ""
            if info.st_size <= self._limit if path in self._committed else info.st_size <= _SMALL and not refusal:
                allowance.check()
                begun = True
                unread = replace(unread, digest=digest_of(path, allowance, hashing))
                if size == info.st_size and unread.digest == self._committed.get(path):
                    return replace(unread, kept=Kept.GIT)
            if refusal:
                self.gaps[path] = refusal
                return unread
            allowance.check()
            begun = True
            stored = unread.digest and self._contents.renew(unread.digest, info.st_size)
            digest = unread.digest if stored else self._contents.put(path, allowance, hashing)
            logged = self._contents.put(path + WAL, allowance, hashing) if size > info.st_size else ""
            return replace(unread, kept=Kept.STORE, digest=digest, log=logged)
        except ProbeTimeout:
            self.gaps[path] = NO_TIME
            if not begun or info.st_size <= _SMALL:  # one that takes too long by itself must not delay each step
                self._unsure.add(path)
        except OSError as error:
            self.gaps[path] = f"it could not be copied ({error.strerror})"
        return unread

    def _fits(self, path: str, size: int) -> bool:
        others = self._held - _weight(self._versions.get(path, ABSENT))
        return others + size <= self._limit * (_LARGE_SHARE if size > _SMALL else 1)

    def _settle(self, path: str, version: Version, info: os.stat_result | None) -> None:
        if info is None:
            self._unsure.discard(path)
            self.gaps.pop(path, None)
        elif version.kept is not Kept.NOWHERE:
            if abs(time.time_ns() - info.st_ctime_ns) < (_TICK_NS if info.st_ctime_ns % 10**9 else 2 * 10**9):
                self._unsure.add(path)
            if path in self._committed and self._clean.get(path) == "":
                self._clean[path] = version.digest
        self._set(path, version, _stamp(info) if info else b"")

    def _set(self, path: str, version: Version, stamp: bytes = b"") -> None:
        old = self._versions.pop(path, None)
        self._held += _weight(version) - _weight(old or ABSENT)
        if version.kept is not Kept.GIT and (version.exists or path in self._committed):
            self._versions[path] = version
        if old or path in self._versions:
            self._unsaved.add(path)
        if version.exists:
            self._stamps[sys.intern(path)] = stamp
        else:
            self._stamps.pop(path, None)

    def _commit(self, path: str, digest: str) -> None:
        self._clean.pop(path, None)
        if digest:
            self._committed[sys.intern(path)] = digest
        else:
            self._committed.pop(path, None)

    def _standing(self, path: str, version: Version) -> Standing:
        if version.digest and version.digest in (self._committed.get(path), self._clean.get(path)):
            return Standing.CLEAN
        if path in self._committed or self._clean.get(path):
            return Standing.EDITED
        return Standing.UNTRACKED if self._in_git and within(path, self.root) else Standing.OUTSIDE

    def _renewed(self, version: Version) -> Version:
        if version.log:
            self._contents.touch(version.log)
        gone = _weight(version) and not self._contents.renew(version.digest, version.size)
        orphaned = version.kept is Kept.GIT and not self._in_git  # the step took the repository too
        return replace(version, kept=Kept.NOWHERE) if gone or orphaned else version


def _weight(version: Version) -> int:
    return version.size if version.kept is Kept.STORE and not version.is_link else 0


def _is_companion(path: str) -> bool:
    return path.endswith((WAL, "-shm")) and os.path.isfile(path[: -len(WAL)])


def _lstat(path: str) -> os.stat_result | None:
    """None for all but a file or a link."""
    try:
        info = os.lstat(path)
    except (OSError, ValueError):
        return None
    return info if stat.S_ISREG(info.st_mode) or stat.S_ISLNK(info.st_mode) else None


def _stamp(info: os.stat_result) -> bytes:
    return _STAMP.pack(info.st_mode, info.st_size, info.st_mtime_ns, info.st_ctime_ns, info.st_ino)
