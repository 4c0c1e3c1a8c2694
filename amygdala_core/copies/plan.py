"""Works out what a safety copy must hold, and how much of that fits."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from amygdala_core.copies import git_packs
from amygdala_core.copies.store import WAL, Allowance, Item, Shelf, Sort, item_at, repository_at
from amygdala_core.model.effect import Target
from amygdala_core.world.commits import History
from amygdala_core.world.git_process import Git, ProbeError
from amygdala_core.world.places import Places
from amygdala_core.world.rebuildable import Folder, folder_kind, is_artifact

_MOST_ITEMS = 10_000  # about what can be copied while a hook waits


@dataclass(frozen=True)
class Plan:
    items: tuple[Item, ...]  # those that fit, the losses first
    too_large: tuple[Item, ...]  # losses that do not
    complete: bool  # False: there may be more


class Planner:
    def __init__(self, git: Git, limit: float, allowance: Allowance) -> None:
        self._git, self._limit, self._allowance = git, limit, allowance
        self._places = Places(git.env)
        self._paths: dict[str, Item] = {}
        self._refs: dict[tuple[str, str], Item] = {}
        self._complete = True

    def add_file(self, path: str, *, extra: bool = False) -> None:
        if path not in self._paths and (item := item_at(path, extra=extra)):
            self._paths[path] = item

    def add_history(self, path: str) -> None:
        """A `.git` folder, or a part of one. Where it is too large, its unpushed branches and its stashes will do."""
        if not os.path.isdir(path):
            return self.add_file(path)
        try:
            item = self._paths[path] = repository_at(path, self._limit, self._allowance, extra=False)
            if item.size > self._limit:
                root = path.rpartition("/.git")[0]
                refs = git_packs.local_refs(self._git, root)
                self.add_refs([ref for ref in refs if History(self._git, root).unique(ref, refs)], refs)
        except ProbeError:
            self._complete = False

    def add_refs(self, targets: Iterable[Target], lost: Sequence[Target]) -> None:
        for target in targets:
            try:
                if item := git_packs.ref_item(self._git, target, lost, self._limit):
                    self._refs[item.name, item.ref] = item
            except ProbeError:
                self._complete = False

    def add_folder(self, top: str, *, extra: bool) -> None:
        """All but build output, so that a removed folder comes back whole."""
        try:
            for path in self._walk(top):
                if not path.endswith("/.git") or not os.path.isdir(path) or os.path.islink(path):
                    self.add_file(path, extra=extra)
                elif path not in self._paths:
                    self._paths[path] = repository_at(path, self._limit, self._allowance, extra=extra)
        except ProbeError:
            self._complete = self._complete and extra

    def plan(self) -> Plan:
        paths = [item for item in self._paths.values() if not self._is_companion(item.path)]
        room, fitting, too_large = self._limit, list[Item](), []
        for item in sorted([*self._refs.values(), *paths], key=_urgency):
            if item.size <= room and self._limit and len(fitting) < _MOST_ITEMS:
                room -= item.size
                fitting.append(replace(item, number=len(fitting)))
            elif _is_loss(item):
                too_large.append(item)
        return Plan(tuple(fitting) if any(map(_is_loss, fitting)) else (), tuple(too_large), self._complete)

    def _is_companion(self, path: str) -> bool:
        main = self._paths.get(path[: -len(WAL)]) if path.endswith((WAL, "-shm")) else None
        return main is not None and main.sort is Sort.FILE

    def _walk(self, top: str) -> Iterator[str]:
        folders = [top]
        while folders:
            self._allowance.check()
            if len(self._paths) > _MOST_ITEMS:
                raise ProbeError("too many files")
            yield (folder := folders.pop())
            if folder.endswith("/.git"):
                continue
            with suppress(OSError), os.scandir(folder) as entries:
                for entry in entries:
                    if not entry.is_dir(follow_symlinks=False):
                        if entry.is_symlink() or (entry.is_file() and not is_artifact(entry.path)):
                            yield entry.path
                    elif not self._places.is_bookkeeping(entry.path) and not _is_output(entry.path):
                        folders.append(entry.path)


def shelve(shelf: Shelf, items: Iterable[Item], git: Git, allowance: Allowance) -> list[Item]:
    """Copies what it can in the time allowed, and returns that."""
    kept = []
    for item in items:
        try:
            if item.is_ref:
                allowance.check()
                git_packs.pack(git, item, shelf.content(item))
            else:
                shelf.put(item, allowance)
        except (OSError, ProbeError):
            shelf.drop(item)
        else:
            kept.append(item)
    shelf.save(kept)
    return kept


def losses_among(items: Iterable[Item]) -> list[Item]:
    return [item for item in items if _is_loss(item)]


def _is_loss(item: Item) -> bool:
    return not item.extra and item.sort is not Sort.FOLDER


def _is_output(folder: str) -> bool:
    return folder_kind(folder, ignored=folder.endswith(("/build", "/dist", "/.venv"))) is not Folder.ORDINARY


def _urgency(item: Item) -> tuple[bool, bool, int]:
    """The smallest losses first, so that the most fit. Stashes keep their order."""
    return item.extra, item.extra and item.sort is not Sort.REPOSITORY, 0 if item.is_ref else item.size
