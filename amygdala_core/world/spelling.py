"""How the disk spells a path, where it ignores case."""

import os
from contextlib import suppress
from unicodedata import normalize

from amygdala_core.model.effect import within


class Spelling:
    """Lists each folder once, so make a new one for each question. `bases` and the folders above stay as given."""

    def __init__(self, *bases: str) -> None:
        self._bases = bases
        self._paths: dict[str, str] = {}
        self._names: dict[str, dict[str, str]] = {}

    def of(self, path: str) -> str:
        """The same absolute path, with each name that exists as its folder lists it."""
        if not path.startswith("/"):
            return path
        place = ""
        for name in path.split("/")[1:]:
            given = f"{place}/{name}"
            if given not in self._paths:
                kept = any(within(base, given) for base in self._bases)
                self._paths[given] = given if kept else f"{place}/{self._listed(place, name)}"
            place = self._paths[given]
        return place or path

    def _listed(self, folder: str, name: str) -> str:
        if name == name.swapcase() or not all(os.path.lexists(f"{folder}/{each}") for each in (name.swapcase(), name)):
            return name
        if folder not in self._names:
            self._names[folder] = {}
            with suppress(OSError):
                names = os.listdir(folder or "/")
                self._names[folder] = {_folded(each): each for each in names} | {each: each for each in names}
        known = self._names[folder]
        return known.get(name) or known.get(_folded(name), name)


def _folded(name: str) -> str:
    return normalize("NFC", name).casefold()
