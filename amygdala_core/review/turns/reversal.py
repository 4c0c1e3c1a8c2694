"""Works out what one file would hold without an agent's changes, and with everybody else's. It writes nothing."""

import os
import stat
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from amygdala_core.copies.contents import digest_of
from amygdala_core.copies.restore import names_beside
from amygdala_core.copies.store import WAL, Allowance
from amygdala_core.model.change import ABSENT, Change, Kept, Version
from amygdala_core.model.effect import relative
from amygdala_core.review.turns.merging import merge
from amygdala_core.world.git_process import Git
from amygdala_core.world.versions import blob_id, content_of, stored_at

_MERGED = 32 << 20  # a larger file is taken back only if nobody has changed it since
_SECONDS = 600.0
_NOT_KEPT = "its earlier content was not kept, or has expired"


class Action(StrEnum):
    REVERT = "revert"
    MERGE = "merge"  # reverted, around somebody else's changes
    RESTORE = "restore"
    REMOVE = "remove"
    LEAVE = "leave"
    FAIL = "fail"


@dataclass(frozen=True)
class State:
    version: Version
    data: bytes | None = None  # for content that is in no store: a merge's, or the file's own


@dataclass(frozen=True)
class Reversal:
    path: str
    name: str  # as a person reads it
    root: str
    action: Action
    why: str = ""  # why it is not taken back whole
    found: Version = ABSENT
    writes: tuple[tuple[str, State], ...] = ()  # to the path itself, or beside it

    @property
    def beside(self) -> list[str]:
        folder = os.path.dirname(self.name)
        return [os.path.join(folder, os.path.basename(path)) for path, _ in self.writes if path != self.path]


@dataclass(frozen=True)
class Contents:
    store: Path
    git: Git

    def read(self, state: State, root: str) -> bytes | None:
        return content_of(state.version, self.store, root, self.git) if state.data is None else state.data

    def has(self, state: State, root: str) -> bool:
        version = state.version
        stored = version.kept is Kept.STORE and os.path.isfile(stored_at(self.store, version.digest))
        return not version.exists or stored or self.read(state, root) is not None


def by_path(changes: Iterable[Change]) -> list[list[Change]]:
    """Each file's changes. Those with nobody else's between them become one."""
    found: dict[str, list[Change]] = {}
    for change in changes:
        earlier = found.setdefault(change.path, [])
        if earlier and earlier[-1].after.same(change.before) and earlier[-1].shared == change.shared:
            change = replace(earlier.pop(), after=change.after)
        if not change.before.same(change.after):
            earlier.append(change)
    return [found[path] for path in sorted(found) if found[path]]


def rewind(state: State, changes: Sequence[Change], contents: Contents) -> list[State]:
    """The state without these changes. Where one cannot be taken out, the rest go on from its `before`, in another."""
    states = [state]
    for change in reversed(changes):
        if earlier := _without(change, states[-1], contents):
            states[-1] = earlier
        else:
            states.append(State(change.before))
    return states


def reversals(files: Sequence[Sequence[Change]], project: str, contents: Contents) -> tuple[Reversal, ...]:
    """Where a file that is gone cannot come back, whatever it may have been moved to stays."""
    found = [(each, runs[0].before) for runs in files if (each := _reversal(runs, project, contents))]
    gone = {each.name: old for each, old in found if each.action is Action.FAIL and not os.path.lexists(each.path)}
    return tuple(_spared(each, gone) for each, _ in found)


def left(planned: Reversal, why: str) -> Reversal:
    return replace(planned, action=Action.LEAVE, why=why, writes=())


def _spared(planned: Reversal, gone: Mapping[str, Version]) -> Reversal:
    now = planned.found
    for name, old in gone.items() if planned.writes and now.exists else ():
        moved = (now.size, now.modified) == (old.size, old.modified)
        if moved or (planned.action is Action.REMOVE and now.size * 2 >= old.size):  # or moved, and then written to
            return left(planned, f"it may be all that is left of {name}")
    return planned


def _reversal(changes: Sequence[Change], project: str, contents: Contents) -> Reversal | None:
    """None if there is nothing left to do."""
    path, root = changes[0].path, changes[0].root
    failure = Reversal(path, relative(path, project), root, Action.FAIL, _NOT_KEPT)
    hashing = _hashing(*changes)
    try:
        now = _state_at(path, hashing)
        if os.path.lexists(path + WAL):
            why, states = "a program may have this database open", [now, State(changes[0].before)]
        else:
            shared = any(change.shared for change in changes)
            why = "somebody else may have made this change" if shared else "somebody else changed the same part"
            states = rewind(now, changes, contents)
        own, *others = states
        writes = [] if own.version.same(now.version) else [(path, own)]
        wanted = [state for state in others if state.version.exists]
        writes += _places_beside(path, wanted, hashing)
    except OSError as error:
        return replace(failure, why=error.strerror or str(error))
    if not all(contents.has(state, root) for _, state in writes):
        return failure
    if not writes and not others:
        return None
    action = _action(now.version, own.version, changes[0].before)
    return replace(failure, action=action, why=why if others else "", found=now.version, writes=tuple(writes))


def _action(now: Version, then: Version, first: Version) -> Action:
    if then.same(now):
        return Action.LEAVE
    if not (now.exists and then.exists):
        return Action.REMOVE if now.exists else Action.RESTORE
    return Action.REVERT if then.same(first) else Action.MERGE


def _places_beside(path: str, states: Iterable[State], hashing: str) -> list[tuple[str, State]]:
    """Leaves out what an earlier undo has put there."""
    places, names = [], names_beside(path)
    for state in states:
        for name in names:
            if not os.path.lexists(name) and not os.path.lexists(name + WAL):
                places.append((name, state))
                break
            if state.version.digest and _state_at(name, hashing).version.digest == state.version.digest:
                break
    return places


def _without(change: Change, now: State, contents: Contents) -> State | None:
    before, after, version = change.before, change.after, now.version
    if version.same(before):
        return now
    if change.shared:
        return None
    files = all(stat.S_ISREG(each.mode) for each in (before, after, version))
    mode = version.mode if files and version.mode != after.mode else before.mode
    if version.same_content(before) or (files and before.same_content(after)):
        return replace(now, version=replace(version, mode=mode))
    if version.same_content(after):
        return State(replace(before, mode=mode))
    if not files or max(before.size, after.size, version.size) > _MERGED:
        return None
    ours, base, theirs = (contents.read(each, change.root) for each in (now, State(after), State(before)))
    if ours is None or base is None or theirs is None or (merged := merge(ours, base, theirs, contents.git)) is None:
        return None
    return State(Version(Kept.NOWHERE, blob_id(merged, _hashing(change)), mode, len(merged)), merged)


def _state_at(path: str, hashing: str) -> State:
    """A folder is no file, and neither is what lies behind a link that has taken a folder's place."""
    with suppress(FileNotFoundError, NotADirectoryError):
        info = os.lstat(path)
        version = Version(Kept.NOWHERE, "", info.st_mode, info.st_size, info.st_mtime_ns)
        if stat.S_ISDIR(info.st_mode) or os.path.realpath(os.path.dirname(path)) != os.path.dirname(path):
            return State(ABSENT)
        if version.is_link:
            link = os.readlink(path)
            return State(replace(version, link=link, digest=blob_id(os.fsencode(link), hashing or "sha1")))
        if not hashing or not stat.S_ISREG(info.st_mode):
            return State(version)
        if info.st_size > _MERGED:
            return State(replace(version, digest=digest_of(path, Allowance(_SECONDS), hashing)))
        data = Path(path).read_bytes()
        return State(replace(version, digest=blob_id(data, hashing)), data)
    return State(ABSENT)


def _hashing(*changes: Change) -> str:
    """How their repository names content. Empty if none of theirs was read."""
    digits = max(len(version.digest) for change in changes for version in (change.before, change.after))
    return {40: "sha1", 64: "sha256"}.get(digits, "")
