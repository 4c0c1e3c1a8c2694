"""The ledger's files on disk: reading, recovery, and a write that survives a crash at any point."""

import glob
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from amygdala_core.config.text_files import write_atomically
from amygdala_core.ledger.document import Corrupt, Document, Refused, dump, highest_in, id_number, load
from amygdala_core.ledger.entries import Entry, key_for
from amygdala_core.ledger.location import IN_PROJECT
from amygdala_core.ledger.lock import beside, locked
from amygdala_core.model.errors import AmygdalaError

T = TypeVar("T")


@dataclass(frozen=True)
class _Found:
    document: Document
    data: bytes = b""  # the file as it is
    damage: str = ""  # what is wrong with it, and what `document` is instead


@dataclass
class Draft:
    """The ledger while one writer changes it."""

    entries: dict[str, Entry]
    now: str
    highest: int

    def new_id(self) -> str:
        self.highest += 1
        return f"risk-{self.highest:03}"


class Store:
    def __init__(self, path: Path, now: Callable[[], str], warn: Callable[[str], None], wait: float) -> None:
        self._path, self._now, self._warn, self._wait = path, now, warn, wait
        self._warned = ""

    def read(self) -> dict[str, Entry]:
        """Takes no lock: every writer replaces the file whole."""
        with self._naming_failure("read"):
            found = self._find(self._real_path())
        if found.damage and found.damage != self._warned:
            self._warn(f"{found.damage}; the next write sets the damaged file aside")
        self._warned = found.damage
        return found.document.entries

    def read_with(self, shortcut: Callable[[bytes], T | None]) -> T | None:
        """What `shortcut` makes of a sound file. After None, `read` recovers or names the cause."""
        with suppress(OSError, Refused):
            if (result := shortcut(self._real_path().read_bytes())) is not None:
                self._warned = ""
                return result
        return None

    @contextmanager
    def edit(self) -> Iterator[Draft]:
        """Saves the draft, unless the block raises."""
        with self._naming_failure("write"):
            path = self._real_path()
            _prepare_folder(path)
            with locked(path, self._wait):
                found = self._find(path)
                issued = _issued(path)
                draft = Draft(found.document.entries, self._now(), _highest(path, found, issued))
                yield draft
                self._save(path, found, draft, issued)

    def _save(self, path: Path, found: _Found, draft: Draft, issued: int | None) -> None:
        root = found.document.root
        root[key_for(root, "updated_at")] = draft.now
        data = dump(found.document)
        _sweep(path)
        if draft.highest != issued:
            write_atomically(beside(path, "ids"), f"{draft.highest}\n".encode())
        if found.damage:
            self._warn(f"{found.damage}; the damaged file is kept as {_set_aside(path, found.data, draft.now).name}")
        elif found.data:
            write_atomically(beside(path, "bak"), found.data)
        write_atomically(path, data)

    def _find(self, path: Path) -> _Found:
        try:
            data = path.read_bytes()
        except FileNotFoundError:
            return _Found(Document())
        backup = beside(path, "bak")
        if not data.strip(b"\xef\xbb\xbf \t\r\n") and not backup.exists():
            return _Found(Document())  # made by `touch` or `mktemp`
        try:
            return _Found(load(data), data)
        except Corrupt as error:
            damage = f"{self._path} is corrupt ({error})"
        try:
            return _Found(load(backup.read_bytes()), data, f"{damage}; continuing from {backup.name}")
        except (FileNotFoundError, Corrupt):
            return _Found(Document(), data, f"{damage} and has no good backup; continuing with an empty ledger")

    def _real_path(self) -> Path:
        path = Path(os.path.realpath(self._path))
        if path.exists() and not path.is_file():
            raise Refused("it is a folder or a device, and a ledger is a JSON file")
        return path

    @contextmanager
    def _naming_failure(self, doing: str) -> Iterator[None]:
        try:
            yield
        except Refused as error:
            raise AmygdalaError("storage", f"cannot {doing} {self._path}: {error}") from None
        except OSError as error:
            cause = "a file is where its folder should be" if isinstance(error, FileExistsError) else error.strerror
            raise AmygdalaError("storage", f"cannot {doing} {self._path}: {cause or error}") from error


def _issued(path: Path) -> int | None:
    """The highest id so far. It has a file of its own because NERVous drops keys that it does not know."""
    try:
        return int(beside(path, "ids").read_bytes())
    except (FileNotFoundError, ValueError):
        return None


def _highest(path: Path, found: _Found, issued: int | None) -> int:
    numbers = [issued or 0, *map(id_number, found.document.entries)]
    if found.damage:
        numbers.append(highest_in(found.data))
    if issued is None:
        with suppress(FileNotFoundError):
            numbers.append(highest_in(beside(path, "bak").read_bytes()))
    return max(numbers)


def _set_aside(path: Path, data: bytes, now: str) -> Path:
    for earlier in path.parent.glob(f"{glob.escape(path.name)}.corrupt-*"):
        if earlier.read_bytes() == data:
            return earlier
    copy = beside(path, "corrupt-" + re.sub(r"[-:.]", "", now))
    while copy.exists():
        copy = copy.with_name(copy.name + "+")
    write_atomically(copy, data)
    return copy


def _sweep(path: Path) -> None:
    """Removes the temporary files of a writer that was killed."""
    ours = re.compile(re.escape(path.name) + r"(\.bak|\.ids|\.corrupt-[\w+]+)?\.[a-z0-9_]{8}\.tmp")
    for name in filter(ours.fullmatch, os.listdir(path.parent)):
        (path.parent / name).unlink(missing_ok=True)


def _prepare_folder(path: Path) -> None:
    folder = path.parent
    created = not folder.is_dir()
    folder.mkdir(parents=True, exist_ok=True)
    usual = folder.parts[-2:] == IN_PROJECT.parent.parts
    ignore = folder / ".gitignore"
    if (created or usual) and not ignore.exists():
        # Any other folder may hold the user's own files, now or later.
        name = re.sub(r"([\\*?\[ ])", r"\\\1", path.name)
        patterns = "*\n" if created and usual else f"/.gitignore\n/{name}\n/{name}.*\n"
        write_atomically(ignore, os.fsencode(patterns), 0o644)
