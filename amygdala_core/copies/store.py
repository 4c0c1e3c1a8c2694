"""Safety copies on disk: one folder for each, with numbered contents and a list of what they are."""

import fcntl
import hashlib
import json
import os
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from io import FileIO
from pathlib import Path

from amygdala_core.world.git_process import ProbeTimeout
from amygdala_core.world.times import birth_time

WAL = "-wal"  # a SQLite file's latest rows may be only there, so the two travel together
FOLDER_STAMP = "folder"
_FICLONE = 0x40049409
_BLOCK, _CHUNK = 4 << 10, 4 << 20
_HASHED = 8 << 20  # larger files are told apart by size and time


class Sort(StrEnum):
    """In the order of restoring."""

    VACANT = "vacant"  # nothing was there, until a turn was taken back
    FOLDER = "folder"  # only its mode and time
    REPOSITORY = "repository"  # a `.git` folder, whole or not at all
    BRANCH = "branch"
    STASH = "stash"
    FILE = "file"
    LINK = "link"


@dataclass(frozen=True)
class Item:
    sort: Sort
    path: str  # for a branch or stash, the worktree
    size: int = 0
    mode: int = 0
    modified: int = 0  # in nanoseconds
    name: str = ""  # a branch's name, a stash's message, a link's target
    ref: str = ""  # a commit, or which `.git` folder this was
    bases: tuple[str, ...] = ()  # the commits whose history a pack leaves out
    extra: bool = False  # no loss by itself, but a removed folder is not whole without it
    exact: bool = False  # another mode is a difference too
    number: int = 0  # names its content in the copy's folder
    left: str | None = None  # the stamp or commit that the step left in its place; None until its result comes

    @property
    def is_ref(self) -> bool:
        return self.sort in (Sort.BRANCH, Sort.STASH)


class Allowance:
    """The time that copying may take. `beat` tells whoever waits that the work goes on."""

    def __init__(self, seconds: float, beat: Callable[[], object] = lambda: None) -> None:
        self.deadline, self._beat = time.monotonic() + seconds, beat

    def check(self) -> None:
        self._beat()
        if time.monotonic() > self.deadline:
            raise ProbeTimeout("there was no time left to copy")


class Shelf:
    """The folder of one copy."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def new(cls, copies: Path) -> "Shelf":
        copies.mkdir(mode=0o700, parents=True, exist_ok=True)
        copies.chmod(0o700)
        return cls(Path(tempfile.mkdtemp(prefix="", dir=copies)))

    def content(self, item: Item) -> str:
        return f"{self.folder}/{item.number}"

    def items(self) -> list[Item]:
        try:
            listed = json.loads((self.folder / "items.json").read_text())
            return [Item(**{**each, "sort": Sort(each["sort"]), "bases": tuple(each["bases"])}) for each in listed]
        except (ValueError, TypeError, KeyError) as error:
            raise OSError(f"the list in {self.folder} is damaged") from error

    def save(self, items: Iterable[Item]) -> None:
        draft = self.folder / "items.new"
        draft.touch(mode=0o600)
        draft.write_text(json.dumps([vars(item) for item in items]))
        draft.replace(self.folder / "items.json")

    def put(self, item: Item, allowance: Allowance) -> None:
        """Copies a file or a repository."""
        if item.sort is Sort.REPOSITORY:
            copy_tree(item.path, self.content(item), allowance)
        elif item.sort is Sort.FILE:
            copy_file(item.path, self.content(item), allowance)
            if os.path.isfile(item.path + WAL):
                copy_file(item.path + WAL, self.content(item) + WAL, allowance)

    def drop(self, item: Item) -> None:
        for path in (self.content(item), self.content(item) + WAL):
            erase(path)

    def is_intact(self, item: Item) -> bool:
        """Whether the item's path holds what was copied."""
        if item.sort is Sort.VACANT:
            return not os.path.lexists(item.path)
        if item.exact and (found := item_at(item.path)) and found.mode != item.mode:
            return False
        if item.sort is Sort.REPOSITORY:
            return _identity(item.path) == item.ref
        if item.sort is Sort.FILE:
            return os.path.lexists(item.path) and stamp(item.path) == stamp(self.content(item), item.modified)
        return stamp(item.path) == (FOLDER_STAMP if item.sort is Sort.FOLDER else f"link {item.name}")


def item_at(path: str, *, extra: bool = False) -> Item | None:
    """None for what cannot be copied: nothing, a socket, a device."""
    try:
        info = os.lstat(path)
        mode, modified = stat.S_IMODE(info.st_mode), info.st_mtime_ns
        if stat.S_ISLNK(info.st_mode):
            return Item(Sort.LINK, path, 0, mode, modified, os.readlink(path), extra=extra)
        if stat.S_ISREG(info.st_mode):
            log = os.path.getsize(path + WAL) if os.path.isfile(path + WAL) else 0
            return Item(Sort.FILE, path, info.st_size + log, mode, modified, extra=extra)
    except OSError:
        return None
    return Item(Sort.FOLDER, path, 0, mode, modified, extra=extra) if stat.S_ISDIR(info.st_mode) else None


def repository_at(path: str, limit: float, allowance: Allowance, *, extra: bool) -> Item:
    """Stops measuring at `limit`."""
    size = 0
    for entry in _entries(path):
        allowance.check()
        with suppress(OSError):
            size += entry.stat(follow_symlinks=False).st_size
        if size > limit:
            break
    return Item(Sort.REPOSITORY, path, size, ref=_identity(path), extra=extra)


def stamp(path: str, modified: int | None = None) -> str:
    """Differs whenever what a path holds does. Empty if it holds nothing. `modified` stands in for the file's time."""
    try:
        info = os.lstat(path)
        if stat.S_ISLNK(info.st_mode):
            return f"link {os.readlink(path)}"
        if not stat.S_ISREG(info.st_mode):
            return FOLDER_STAMP
        log = stamp(path + WAL) if os.path.isfile(path + WAL) and os.path.getsize(path + WAL) else ""
        if info.st_size <= _HASHED:
            with suppress(PermissionError), open(path, "rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() + log
    except (FileNotFoundError, NotADirectoryError):
        return ""
    return f"{info.st_size} {info.st_mtime_ns if modified is None else modified} {log}"


def open_plain(path: str) -> FileIO:
    """Neither follows a link nor waits for a pipe that has taken the file's place."""
    return FileIO(path, opener=lambda name, flags: os.open(name, flags | os.O_NOFOLLOW | os.O_NONBLOCK))


def copy_file(source: str, target: str, allowance: Allowance) -> None:
    """A clone where the file system can. Never a hard link, which a write in place would change too."""
    allowance.check()
    with (
        open_plain(source) as old,
        open(target, "xb", _BLOCK, opener=lambda path, flags: os.open(path, flags, 0o600)) as new,
    ):
        info = os.fstat(old.fileno())
        if info.st_size <= _BLOCK or not _clone(old.fileno(), new.fileno()):
            while chunk := old.read(min(info.st_size + _BLOCK, _CHUNK)):
                new.write(chunk)
                allowance.check()
    os.utime(target, ns=(info.st_atime_ns, info.st_mtime_ns))


def copy_tree(source: str, target: str, allowance: Allowance) -> None:
    def copy(old: str, new: str) -> None:
        if os.path.isfile(old):  # git's file monitor leaves a socket
            copy_file(old, new, allowance)
            shutil.copymode(old, new)

    shutil.copytree(source, target, symlinks=True, copy_function=copy)


def erase(path: str | Path) -> None:
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            os.unlink(path)


def _clone(old: int, new: int) -> bool:
    if sys.platform == "linux":
        with suppress(OSError):
            fcntl.ioctl(new, _FICLONE, old)
            return True
    return False


def _identity(path: str) -> str:
    return f"{os.lstat(path).st_ino} {birth_time(path)}" if os.path.lexists(path) else ""


def _entries(top: str) -> Iterator[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(top) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                yield from _entries(entry.path)
            else:
                yield entry
