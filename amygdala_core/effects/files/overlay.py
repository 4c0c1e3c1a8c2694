"""The disk as the earlier parts of a command would leave it. The real one is only read."""

import os
import stat
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from amygdala_core.effects import limits
from amygdala_core.effects.files.text import Lazy
from amygdala_core.model.effect import within


@dataclass(frozen=True)
class Entry:
    """What is at a path. An original is a path on the disk as it is before the step."""

    origin: str = ""  # the original that is here, or of which this is a copy
    is_copy: bool = False
    gone: bool = False
    folder: bool = False  # a new one
    link: str = ""
    text: Lazy | None = None  # where it differs from the origin's
    known: str | None = None  # that text, where it is at hand without a probe
    holds: tuple[str, ...] = ()  # further originals of which it has a whole copy, as an archive does
    made_from: tuple[str, ...] = ()  # originals that its maker was given
    carries: tuple[str, ...] = ()  # originals whose content is in it, in any form
    sure: bool = True  # not from a branch that may not run


GONE = Entry(gone=True)


@dataclass(frozen=True)
class Crowd:
    """Very many paths below a folder."""

    folder: str
    whole: bool  # they are all that it holds
    disposable: bool  # their names show that tools made them


class Overlay:
    """All paths are absolute and normal."""

    def __init__(self, deadline: float, visible: bool = True) -> None:
        self.deadline = deadline
        self.visible = visible  # False for another machine's disk, on which nothing is known to exist
        self.stale = False  # a program that we cannot see into may have changed it
        self.entries: dict[str, Entry] = {}
        self.crowds: dict[str, Crowd] = {}  # by the word that stands for each, joined to the current folder
        self.shaky: set[str] = set()  # copies that may well fail: to another place, or into a missing folder
        self.unchecked: set[str] = set()  # those after which the command goes on whether they worked or not
        self._children: dict[str, set[str]] = {}  # names that lead to entries, or once did

    def copy(self) -> "Overlay":
        other = Overlay(self.deadline, self.visible)
        other.stale, other.entries, other._children = self.stale, dict(self.entries), self._children
        other.crowds = self.crowds
        return other

    def at(self, path: str) -> Entry:
        place = path
        while self.entries and len(place) > 1:
            if entry := self.entries.get(place):
                if place == path:
                    return entry
                if not entry.origin:
                    return GONE
                return Entry(entry.origin + path[len(place) :], entry.is_copy, sure=entry.sure)
            place = place.rpartition("/")[0]
        return Entry(path) if self.visible else GONE

    def below(self, path: str) -> Iterator[tuple[str, Entry]]:
        for name in sorted(self._children.get(path, ())):
            child = os.path.join(path, name)
            if child in self.entries:
                yield child, self.entries[child]
            yield from self.below(child)

    def put(self, path: str, entry: Entry) -> None:
        for child, _ in list(self.below(path)):
            del self.entries[child]
        self.entries[path] = entry
        while path != (folder := os.path.dirname(path)):
            self._children.setdefault(folder, set()).add(os.path.basename(path))
            path = folder

    def transfer(self, source: str, target: str, move: bool) -> None:
        entries = [(source, self.at(source)), *self.below(source)]
        if not self.exists(source):
            entries[0] = source, replace(entries[0][1], gone=False)  # an unseen program may have made it
        if move:
            self.put(source, GONE)
        for path, entry in entries:
            self.put(target + path[len(source) :], replace(entry, is_copy=entry.is_copy or not move))

    def distrust_unchecked(self) -> None:
        """Something is about to be deleted, and a copy that nothing has checked cannot stand in for it."""
        for top in self.unchecked & self.entries.keys():
            for path, entry in [(top, self.entries[top]), *self.below(top)]:
                self.entries[path] = replace(entry, sure=False)
        self.trust_copies()

    def trust_copies(self) -> None:
        self.shaky, self.unchecked = set(), set()

    def fill(
        self, path: str, text: Lazy, known: str | None, inputs: Sequence[str], files: Sequence[str], verbatim: bool
    ) -> None:
        """Records what was printed into a file."""
        entry = self.at(path)
        whole = [original for file in files if verbatim for original in self.kept_in(file)]
        carried = [original for file in files for original in self.carried_by(file)]
        given = [original for file in inputs for original in self.carried_by(self.real(file, follow=True))]
        entry = replace(entry, gone=False, text=text, known=known, holds=(*entry.holds, *whole))
        self.put(path, replace(entry, made_from=(*entry.made_from, *given), carries=(*entry.carries, *carried)))

    def residents(self, path: str) -> list[str]:
        """The originals that are now at or below a path."""
        entries = [self.at(path), *(entry for _, entry in self.below(path))]
        first, *others = [entry.origin * (not entry.is_copy) for entry in entries]
        return list(filter(None, [first, *(other for other in others if not (first and within(other, first)))]))

    def kept_in(self, path: str) -> list[str]:
        """The originals that a copy of this path would preserve."""
        entry = self.at(path)
        if not entry.origin:
            return list(entry.holds)
        if next(self.below(path), None):
            return [original for name in self.names(path) for original in self.kept_in(os.path.join(path, name))]
        return [entry.origin, *entry.holds]

    def carried_by(self, path: str) -> list[str]:
        entry = self.at(path)
        return list(filter(None, (entry.origin, *entry.holds, *entry.carries)))

    def real(self, path: str, follow: bool = False) -> str:
        """With links followed: the last one only on request or after a slash."""
        if not self.visible or "\0" in path:
            return os.path.normpath(path)
        folder, name = os.path.split(path)
        follow = follow or name in ("", ".", "..")
        if self.entries:
            normal = place = os.path.normpath(path)
            while len(place) > 1:
                entry = self.entries.get(place)
                if entry and entry.link and (follow or place != normal):
                    return os.path.realpath(entry.link + normal[len(place) :])
                if entry and os.path.islink(place):
                    return normal  # that link has been replaced
                place = place.rpartition("/")[0]
        return os.path.realpath(path) if follow else os.path.join(os.path.realpath(folder), name)

    def stat(self, path: str) -> os.stat_result | None:
        try:
            return os.lstat(self.at(path).origin)
        except (OSError, ValueError):
            return None

    def exists(self, path: str) -> bool:
        entry = self.at(path)
        if not entry.gone and (not entry.origin or entry.text or self.stat(path)):
            return True
        return any(not entry.gone for _, entry in self.below(path))

    def is_dir(self, path: str) -> bool:
        if status := self.stat(path):
            return stat.S_ISDIR(status.st_mode)
        return self.at(path).folder or any(not entry.gone for _, entry in self.below(path))

    def names(self, path: str) -> list[str]:
        limits.check_time(self.deadline)
        try:
            names = set(os.listdir(self.at(path).origin))
        except (OSError, ValueError):
            names = set()
        changed = self._children.get(path, set())
        return sorted(names - changed | {name for name in changed if self.exists(os.path.join(path, name))})

    def folders(self, path: str) -> set[str]:
        """The names in a folder that are folders themselves."""
        changed = self._children.get(path, set())
        try:
            with os.scandir(self.at(path).origin) as entries:
                names = {entry.name for entry in entries if entry.is_dir(follow_symlinks=False)}
        except (OSError, ValueError):
            names = set()
        return names - changed | {name for name in changed if self.is_dir(os.path.join(path, name))}

    def walk(self, word: str, path: str, wanted: Callable[[str], bool] = bool) -> Iterator[tuple[str, str]]:
        """Everything below a folder whose name is wanted: as spelled from `word` on, and as a path."""
        folders = self.folders(path)
        for name in filter(wanted, self.names(path)):
            child = os.path.join(word, name), os.path.join(path, name)
            yield child
            if name in folders:
                yield from self.walk(*child, wanted)

    def text(self, path: str) -> Lazy:
        entry = self.at(path)
        return entry.text or (lambda: _read(entry.origin))

    def copies(self) -> dict[str, list[str]]:
        """Where each original is, other than untouched in its place. An empty place is inside another file."""
        places: dict[str, list[str]] = {}
        for path, entry in self.entries.items():
            for original in filter(None, (entry.origin, *entry.holds)) if entry.sure else ():
                places.setdefault(original, []).append(path if original == entry.origin else "")
        return places

    def lost(self, originals: Sequence[str], places: dict[str, list[str]]) -> list[str]:
        """The parts of these originals that none of the places has."""
        return [part for original in originals for part in self._lost(original, places)] if places else [*originals]

    def _lost(self, original: str, places: dict[str, list[str]]) -> list[str]:
        limits.check_time(self.deadline)
        partly, above = False, original
        while above:
            for place in places.get(above, ()):
                here = place + original[len(above) :]
                if not place or (self.at(here).origin == original and not next(self.below(here), None)):
                    return []
                partly |= self.at(here).origin == original
            above = above.rpartition("/")[0]
        if os.path.islink(original) or not os.path.isdir(original):
            return [original]
        if not partly and not any(within(other, original) and other != original for other in places):
            return [original]
        names = Overlay(self.deadline).names(original)
        return [part for name in names for part in self._lost(os.path.join(original, name), places)]


def _read(path: str) -> str | None:
    """Only a regular file: opening a pipe or a device could block, or do something."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode) or status.st_size > limits.CHARACTERS:
            return None
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read(limits.CHARACTERS)
    except (OSError, ValueError):
        return None
