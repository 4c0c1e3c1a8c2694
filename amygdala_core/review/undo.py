"""Finds the safety copy that a person means, and puts its contents back."""

import os
import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

from amygdala_core.config.home import Home
from amygdala_core.copies import git_packs
from amygdala_core.copies.plan import losses_among, shelve
from amygdala_core.copies.restore import Restorer, Return, is_replaceable, lost
from amygdala_core.copies.store import Allowance, Item, Shelf, Sort, erase, item_at
from amygdala_core.guard.safety_copies import name_of, names_of, settle
from amygdala_core.journal import Journal
from amygdala_core.journal.copies import Copy
from amygdala_core.model.effect import within
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.hold import HoldState
from amygdala_core.review.report import timestamp
from amygdala_core.world import ProbeError, repository_of
from amygdala_core.world.git_process import Git

TURN_UNDO = "amygdala undo --turn"
_SECONDS = 600.0
_LOCK_SECONDS = 30


@dataclass(frozen=True)
class Restored:
    name: str  # as a person reads it: `notes/ideas.md`, `branch feature/x`
    beside: str = ""  # the name that it got instead, because something newer has its place
    trouble: str = ""  # why it did not come back


@dataclass(frozen=True)
class Undone:
    copy: Copy
    restored: tuple[Restored, ...]
    replaced: Copy | None  # holds what the undo itself replaced

    @property
    def failed(self) -> list[Restored]:
        return [each for each in self.restored if each.trouble]


class Undo:
    def __init__(self, home: Home, journal: Journal, env: Mapping[str, str], clock: Callable[[], float]) -> None:
        self._home, self._journal, self._env, self._clock = home, journal, env, clock

    def copies(self, folder: Path | None) -> list[Copy]:
        found = [copy for copy in self._journal.copies.on_disk() if folder is None or _belongs(copy, folder)]
        return [copy for copy in found if copy.settled or copy.undone_at or self._is_missed(copy)]

    def find(self, id: str, folder: Path) -> Copy:
        """A copy that can be undone."""
        copy = self._named(id) if id else self._latest(folder)
        if copy.undone_at is not None:
            raise AmygdalaError("conflict", f"{copy.id} was already undone by {copy.undone_by}")
        if not copy.folder or not self._shelf(copy).folder.is_dir():
            raise AmygdalaError("not_found", f"{copy.id} has expired; `[copies]` in the settings has the limits")
        return copy

    def undo(self, id: str, folder: Path, who: str) -> Undone:
        with exclusively(self._home):
            return self._undo(self.find(id, folder), who)

    def _undo(self, copy: Copy, who: str) -> Undone:
        shelf, git, copies = self._shelf(copy), self._git(), self._journal.copies
        items = lost(shelf, shelf.items(), git)
        if not losses_among(items):
            raise AmygdalaError("conflict", f"there is nothing to undo: all that {copy.id} holds is in its place")
        replacing, replaced = self._make_room(copy, [item for item in items if is_replaceable(item, git)])
        returns = Restorer(shelf, self._env, Allowance(_SECONDS)).restore(items, replacing)
        done = [each for each in returns if not each.trouble]
        # On the clock of files, since it is compared with their birth.
        copies.mark_restored((each.to for each in done if not each.item.is_ref), time.time())
        if replaced:
            settle(self._home, self._journal, replaced, self._git())
        if failed := [each.item for each in returns if each.trouble and not each.item.extra]:
            shelf.save(failed)  # another undo tries only these
        else:
            copies.mark_undone(copy, who, self._clock())
        shown = [each for each in returns if each.trouble or each.item.sort is not Sort.FOLDER]
        restored = sorted((_restored(each, copy.project) for each in shown), key=lambda each: each.name)
        return Undone(copies.get(copy.number) or copy, tuple(restored), replaced and copies.get(replaced.number))

    def restored_among(self, steps: Iterable[int]) -> list[Copy]:
        """These steps' copies that are not undone, though all that they hold is in its place again."""
        found, git = [], self._git()
        for copy in filter(None, map(self._journal.copies.of_step, steps)):
            with suppress(OSError, ProbeError):
                if copy.folder and copy.undone_at is None:
                    shelf = self._shelf(copy)
                    if not lost(shelf, losses_among(shelf.items()), git):
                        found.append(copy)
        return found

    def _make_room(self, copy: Copy, items: Sequence[Item]) -> tuple[list[Item], Copy | None]:
        """Keeps what stands in these items' places. Returns the items whose place may now be taken."""
        git = self._git()
        ahead = [i for i in items if i.is_ref and git_packs.contains(git, i.path, i.ref, i.left or "")]
        standing = [found for item in items if item not in ahead and (found := _standing(item))]
        if not standing:
            return ahead, None
        shelf = Shelf.new(self._home.copies)
        kept = shelve(shelf, standing, git, Allowance(_SECONDS))
        if not kept:
            erase(shelf.folder)
            return ahead, None
        replaced = self._journal.copies.add(
            shelf.folder.name,
            copy.project,
            None,
            f"amygdala undo {copy.id}",
            (),
            self._clock(),
            size=sum(item.size for item in kept),
            names=names_of(kept, copy.project),
        )
        numbers = {item.number for item in kept}
        return [*ahead, *(item for item in items if item.number in numbers)], replaced

    def _named(self, id: str) -> Copy:
        match = re.fullmatch(r"(copy|hold)-?(\d{1,15})", id.strip().lower())
        if not match:
            raise AmygdalaError("invalid_arg", f"{id!r} is not an id like copy-3 or hold-12")
        if match[1] == "copy":
            if copy := self._journal.copies.get(int(match[2])):
                return copy
            raise AmygdalaError("not_found", f"there is no {id}; `amygdala undo --list` shows the copies")
        hold = self._journal.holds.get(id)
        if copy := self._journal.copies.of_hold(id):
            return copy
        ran = hold.state in (HoldState.REDEEMED, HoldState.PROVEN)
        why = "it lost nothing of which a safety copy was kept" if ran else "its step has not run"
        raise AmygdalaError("not_found", f"there is nothing to undo for {hold.id}: {why}")

    def _latest(self, folder: Path) -> Copy:
        for copy in self._journal.copies.on_disk():
            is_loss = copy.step is not None or copy.command.startswith(TURN_UNDO)
            if is_loss and copy.undone_at is None and _belongs(copy, folder) and self._is_missed(copy):
                return copy
        raise AmygdalaError("not_found", "there is nothing to undo in this project; see `amygdala undo --list --all`")

    def _is_missed(self, copy: Copy) -> bool:
        """With no result on record the step may never have run, and a file that differs may just have been edited."""
        shelf, git = self._shelf(copy), self._git()
        with suppress(OSError, ProbeError):
            gone = lost(shelf, losses_among(shelf.items()), git)
            return any(
                copy.settled or item.is_ref or not os.path.isfile(item.path) or is_replaceable(item, git)
                for item in gone
            )
        return False

    def _shelf(self, copy: Copy) -> Shelf:
        return Shelf(self._home.copies / copy.folder)

    def _git(self) -> Git:
        """A new one each time, because it remembers its answers."""
        return Git(self._env, time.monotonic() + _SECONDS)


@contextmanager
def exclusively(home: Home) -> Iterator[None]:
    """One undo at a time."""
    try:
        with FileLock(home.state / "undo.lock", timeout=_LOCK_SECONDS, mode=0o600):
            yield
    except Timeout as error:
        raise AmygdalaError("conflict", "another undo is still running") from error
    except (OSError, ProbeError) as error:
        cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
        raise AmygdalaError("storage", f"undo failed: {cause}") from error


def _belongs(copy: Copy, folder: Path) -> bool:
    """A project that was removed whole is also found from the folders above it."""
    here = os.path.realpath(folder)
    root = repository_of(here)
    if root == copy.project or (within(here, copy.project) and not (root and within(root, copy.project))):
        return True
    removed = any(within(copy.project, name) for deed in copy.deeds for name in deed.names if os.path.isabs(name))
    return removed and within(copy.project, here)


def _standing(item: Item) -> Item | None:
    if item.is_ref:
        return replace(item, ref=item.left or "", left=None)
    found = item_at(item.path)
    return found and replace(found, number=item.number)


def _restored(each: Return, project: str) -> Restored:
    moved = replace(each.item, name=each.to) if each.item.is_ref else replace(each.item, path=each.to)
    return Restored(name_of(each.item, project), name_of(moved, project) if each.beside else "", each.trouble)


def copy_json(copy: Copy) -> dict[str, object]:
    return {
        "id": copy.id,
        "project": copy.project,
        "holds": list(copy.holds),
        "command": copy.command,
        "effects": [{"verb": str(deed.verb), "action": deed.action, "targets": deed.names} for deed in copy.deeds],
        "kept_at": timestamp(copy.at),
        "bytes": copy.size,
        "count": copy.count,
        "names": list(copy.names),
        "partial": copy.partial,
        "undone_at": timestamp(copy.undone_at),
        "undone_by": copy.undone_by or None,
    }


def undone_json(undone: Undone) -> dict[str, object]:
    return {
        **copy_json(undone.copy),
        "restored": [{"name": e.name, "beside": e.beside or None} for e in undone.restored if not e.trouble],
        "failed": [{"name": each.name, "cause": each.trouble} for each in undone.failed],
        "replaced": undone.replaced.id if undone.replaced else None,
    }
