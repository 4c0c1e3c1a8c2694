"""Carries out reversals, after keeping a safety copy of every place that they change."""

import os
import shutil
import stat
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from amygdala_core.copies.plan import shelve
from amygdala_core.copies.store import WAL, Allowance, Item, Shelf, Sort, erase, item_at
from amygdala_core.guard.safety_copies import names_of, settle
from amygdala_core.journal.copies import Copy
from amygdala_core.model.effect import within
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.review.context import Context
from amygdala_core.review.turns.reversal import Action, Contents, Reversal, State
from amygdala_core.world import birth_time
from amygdala_core.world.versions import stored_at

_TICK = 0.01  # seconds by which the clock of files may lag


def apply(
    files: Sequence[Reversal], command: str, project: str, began: float, contents: Contents, context: Context
) -> tuple[tuple[Reversal, ...], Copy | None]:
    """Returns what became of each, and the copy. An emptied folder goes too, unless it is older than `began`."""
    if not any(each.writes for each in files):
        return tuple(files), None
    copy = _keep(files, command, project, contents, context)
    done = {}
    for each in sorted(files, key=lambda each: each.action is not Action.REMOVE):  # a removal may free a place
        try:
            for path, state in each.writes:
                if state.version.exists:
                    _write(path, state, each.root, contents)
                else:
                    os.unlink(path)
                    _remove_emptied(path, each.root, began)
        except OSError as error:
            each = replace(each, action=Action.FAIL, why=error.strerror or str(error), writes=())
        done[each.path] = each
    # What comes back is not the agent's own work. On the clock of files, since it is compared with their birth.
    context.journal.copies.mark_restored((path for each in done.values() for path, _ in each.writes), time.time())
    settle(context.home, context.journal, copy, contents.git)
    return tuple(done[each.path] for each in files), context.journal.copies.get(copy.number)


def _keep(files: Sequence[Reversal], command: str, project: str, contents: Contents, context: Context) -> Copy:
    places = dict.fromkeys(place for each in files for path, _ in each.writes for place in _places(path))
    items = [replace(_standing(path), number=number, exact=True) for number, path in enumerate(places)]
    shelf = Shelf.new(context.home.copies)
    kept = {item.number for item in shelve(shelf, items, contents.git, Allowance(contents.git.time_left()))}
    if missing := [item.path for item in items if item.number not in kept]:
        erase(shelf.folder)
        raise AmygdalaError("storage", f"nothing was changed, because no safety copy could be kept of {missing[0]}")
    size, names = sum(item.size for item in items), names_of(items, project)
    return context.journal.copies.add(
        shelf.folder.name, project, None, command, (), context.clock(), size=size, names=names
    )


def _places(path: str) -> Iterator[str]:
    """With the folders that will be made for it."""
    yield path
    while not os.path.lexists(path := os.path.dirname(path)):
        yield path


def _standing(path: str) -> Item:
    found = item_at(path) if _is_direct(os.path.dirname(path)) else None
    return found if found and found.sort is not Sort.FOLDER else Item(Sort.VACANT, path)


def _is_direct(folder: str) -> bool:
    return os.path.realpath(folder) == folder


def _write(path: str, state: State, root: str, contents: Contents) -> None:
    folder, version = os.path.dirname(path), state.version
    if not _is_direct(folder):
        raise OSError("a link has taken the place of its folder")
    os.makedirs(folder, exist_ok=True)
    draft = Path(folder, f".amygdala-{uuid.uuid4().hex[:12]}")
    try:
        if version.is_link:
            draft.symlink_to(version.link)
        else:
            draft.touch(0o600)
            if state.data is None and os.path.isfile(stored := stored_at(contents.store, version.digest)):
                shutil.copyfile(stored, draft)
            elif (data := contents.read(state, root)) is not None:
                draft.write_bytes(data)
            else:
                raise OSError("its earlier content has expired")
            draft.chmod(stat.S_IMODE(version.mode))
            if version.log:
                shutil.copy(stored_at(contents.store, version.log), path + WAL)
                shutil.copymode(draft, path + WAL)
        if os.path.isdir(path) and not os.path.islink(path):
            os.rmdir(path)
        draft.replace(path)
    finally:
        erase(draft)


def _remove_emptied(path: str, root: str, began: float) -> None:
    with suppress(OSError):
        while (path := os.path.dirname(path)) != root and within(path, root):
            if (birth_time(path) or began) < began - _TICK:
                return
            os.rmdir(path)
