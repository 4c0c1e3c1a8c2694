"""Puts the contents of a safety copy back, and never over anything newer."""

import itertools
import os
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from amygdala_core.copies import git_packs
from amygdala_core.copies.store import FOLDER_STAMP, WAL, Allowance, Item, Shelf, Sort, copy_file, copy_tree, erase
from amygdala_core.copies.store import stamp as stamp_of
from amygdala_core.world.git_process import Git, ProbeError
from amygdala_core.world.repository import read_text, repository_of


@dataclass(frozen=True)
class Return:
    """What became of one item."""

    item: Item
    to: str = ""  # a path or a name
    trouble: str = ""  # why it did not come back

    @property
    def beside(self) -> bool:
        return not self.trouble and self.to != (self.item.name if self.item.is_ref else self.item.path)


def lost(shelf: Shelf, items: Iterable[Item], git: Git) -> list[Item]:
    """The items that are not in their place now."""
    return [item for item in items if not (git_packs.is_intact(git, item) if item.is_ref else shelf.is_intact(item))]


def with_left(items: Iterable[Item], git: Git) -> list[Item]:
    """Notes what stands in each one's place now."""
    return [replace(item, left=git_packs.tip(git, item) if item.is_ref else stamp_of(item.path)) for item in items]


def is_replaceable(item: Item, git: Git) -> bool:
    """Whether the item's place holds something, and it is just what the step left there."""
    if item.is_ref:
        return bool(item.left) and git_packs.tip(git, item) == item.left
    now = stamp_of(item.path)
    if item.extra or item.sort not in (Sort.FILE, Sort.LINK, Sort.VACANT) or now in ("", FOLDER_STAMP):
        return False
    if os.path.lexists(item.path + WAL):  # a program has the database open
        return False
    if item.left is not None:
        return now == item.left
    # No result came for the step. Only a file as git has it is known to be nobody's newer work.
    root = repository_of(os.path.dirname(item.path))
    asked = ("--literal-pathspecs", "status", "--porcelain", "--ignored", "-uall", "--", item.path)
    return root is not None and git.attempt(root, *asked) == ""


class Restorer:
    def __init__(self, shelf: Shelf, env: Mapping[str, str], allowance: Allowance) -> None:
        self._shelf, self._env, self._allowance = shelf, env, allowance
        self._detours: dict[str, str] = {}  # for folders whose place a file has taken

    def restore(self, items: Sequence[Item], replacing: Iterable[Item]) -> list[Return]:
        # Moving a branch back writes files, so a place counts as free by how it was before that.
        free = {item.number for item in items if not item.is_ref and not os.path.lexists(item.path)}
        free |= {item.number for item in replacing}
        returns = []
        for item in sorted(items, key=_order):
            if item.extra and (item.number not in free or _is_dead_pointer(item, self._shelf)):
                continue
            if item.sort is Sort.VACANT and item.number not in free:  # a folder, or something newer
                with suppress(OSError):
                    os.rmdir(item.path)
                continue
            try:
                returns.append(Return(item, self._restore(item, item.number in free)))
            except (OSError, ProbeError) as error:
                returns.append(Return(item, trouble=str(error)))
        for each in reversed(returns):
            if each.item.sort is Sort.FOLDER and not each.trouble:
                with suppress(OSError):
                    _dress(each.to, each.item)
        return returns

    def _restore(self, item: Item, free: bool) -> str:
        content = self._shelf.content(item)
        if item.is_ref:
            git = Git(self._env, self._allowance.deadline)
            return item.name if git_packs.is_intact(git, item) else git_packs.restore(git, item, content, may_move=free)
        if item.sort is Sort.VACANT:
            os.unlink(item.path)
            return item.path
        if item.sort is Sort.FOLDER:
            return self._folder(item.path)
        folder = self._folder(os.path.dirname(item.path))
        path = os.path.join(folder, os.path.basename(item.path))
        stray_log = os.path.lexists(path + WAL) and stamp_of(path + WAL) != stamp_of(content + WAL)
        if (os.path.lexists(path) and not free) or stray_log:
            path = _beside(path)
        draft = os.path.join(folder, f".amygdala-{uuid.uuid4().hex[:12]}")
        try:
            if item.sort is Sort.REPOSITORY:
                copy_tree(content, draft, self._allowance)
            elif item.sort is Sort.LINK:
                os.symlink(item.name, draft)
            else:
                copy_file(content, draft, self._allowance)
                _dress(draft, item)
                if os.path.exists(content + WAL) and not os.path.lexists(path + WAL):
                    copy_file(content + WAL, path + WAL, self._allowance)
                    os.chmod(path + WAL, item.mode)
            os.replace(draft, path)
        finally:
            erase(draft)
        return path

    def _folder(self, path: str) -> str:
        if path not in self._detours:
            if os.path.isdir(path):
                return path
            place = os.path.join(self._folder(os.path.dirname(path)), os.path.basename(path))
            self._detours[path] = _beside(place) if os.path.lexists(place) else place
            os.mkdir(self._detours[path])
        return self._detours[path]


def _order(item: Item) -> tuple[int, str, int]:
    """Removals from the bottom up, folders from the top down, and stashes from the oldest up."""
    if item.sort is Sort.VACANT:
        return 0, "", -len(item.path)
    return list(Sort).index(item.sort), item.path, -item.number


def _is_dead_pointer(item: Item, shelf: Shelf) -> bool:
    """The `.git` file of a worktree that git has forgotten would only break every command there."""
    if item.sort is not Sort.FILE or not item.path.endswith("/.git"):
        return False
    pointer = read_text(shelf.content(item)).removeprefix("gitdir:").strip()
    return not os.path.isdir(os.path.join(os.path.dirname(item.path), pointer))


def _dress(path: str, item: Item) -> None:
    os.chmod(path, item.mode)
    os.utime(path, ns=(time.time_ns(), item.modified))


def names_beside(path: str) -> Iterator[str]:
    stem, ending = os.path.splitext(path)
    return (f"{stem}.restored{f'-{number}' if number > 1 else ''}{ending}" for number in itertools.count(1))


def _beside(path: str) -> str:
    return next(name for name in names_beside(path) if not os.path.lexists(name) and not os.path.lexists(name + WAL))
