"""Matches absolute paths against git's pathspecs."""

import os
import re
from collections.abc import Iterable, Sequence
from fnmatch import translate

from amygdala_core.world.survey import lineage

_MAGIC = re.compile(r":(?:\(([^)]*)\)|([/!^]*):?)(.*)", re.DOTALL)
_WILDCARD = re.compile(r"[*?\[]")
_SHORT_MAGIC = {"/": "top", "!": "exclude", "^": "exclude"}


class _Patterns:
    def __init__(self) -> None:
        self.paths: set[str] = set()
        self.globs: list[re.Pattern[str]] = []

    def match(self, path: str) -> bool:
        return not self.paths.isdisjoint(lineage(path)) or any(glob.match(path) for glob in self.globs)


class Pathspec:
    """With no words it matches the whole worktree."""

    def __init__(self, root: str, cwd: str = "", words: Sequence[str] = ()) -> None:
        self._wanted, self._excluded = _Patterns(), _Patterns()
        for word in words:
            magic: set[str] = set()
            if found := _MAGIC.fullmatch(word):
                magic = {*(found[1] or "").split(","), *(_SHORT_MAGIC[sign] for sign in found[2] or "")}
                word = found[3]
            base = root if "top" in magic else cwd
            patterns = self._excluded if "exclude" in magic else self._wanted
            path = os.path.normpath(os.path.join(base, word))
            if os.path.isabs(word) and path != root and not path.startswith(root + "/"):
                path = os.path.realpath(path)
            patterns.paths.add(path)
            if "icase" in magic or ("literal" not in magic and _WILDCARD.search(word)):
                patterns.globs.append(_glob(root, path, magic))
        if not self._wanted.paths:
            self._wanted.paths.add(cwd if words else root)

    @property
    def named(self) -> list[str]:
        """The paths that are given without a wildcard."""
        return sorted(path for path in self._wanted.paths if os.path.lexists(path) or not _WILDCARD.search(path))

    def matches(self, path: str) -> bool:
        return self._wanted.match(path) and not self._excluded.match(path)

    def select(self, paths: Iterable[str]) -> set[str]:
        return set(filter(self.matches, paths))

    def covers(self, folder: str) -> bool:
        """Whether everything in a folder matches."""
        return self.matches(folder) and not self._excluded.globs and not _any_below(self._excluded.paths, folder)

    def reaches(self, folder: str) -> bool:
        """Whether anything in a folder may match."""
        if self._excluded.match(folder):
            return False
        return self._wanted.match(folder) or bool(self._wanted.globs) or _any_below(self._wanted.paths, folder)


def _any_below(paths: Iterable[str], folder: str) -> bool:
    return any(path.startswith(folder + "/") for path in paths)


def _glob(root: str, path: str, magic: set[str]) -> re.Pattern[str]:
    rest = path.removeprefix(root)
    # In fnmatch, as in a plain pathspec, `*` also matches a slash.
    forms = {rest, rest.replace("/**/", "/")} if "glob" in magic else {rest}
    if "icase" in magic:
        forms.add(rest + "/*")
    either = "|".join(map(translate, sorted(forms)))
    return re.compile(f"{re.escape(root)}(?:{either})", re.IGNORECASE if "icase" in magic else 0)
