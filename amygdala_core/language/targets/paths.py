"""How closely the object of a verb points at a path."""

import posixpath
import re
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from amygdala_core.language.data import english
from amygdala_core.language.statements import Fit, Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import stem
from amygdala_core.language.words.phrases import Phrase, is_name, pieces
from amygdala_core.model.effect import within

_DATA = english("targets/paths")
_LIST = _DATA.words
_SAME = _DATA.meanings("same")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


def _term(word: str) -> str:
    return _SAME.get(stem(word), stem(word))


@dataclass(frozen=True)
class Place:
    """A path, with the folders that the user's words are relative to. All in lower case, as the words are."""

    path: str
    cwd: str
    project: str
    home: str

    @property
    def inside(self) -> bool:
        return within(self.path, self.project) or within(self.path, self.cwd)

    @property
    def parts(self) -> list[str]:
        root = next((r for r in (self.project, self.cwd, self.home) if within(self.path, r)), "")
        return [part for part in self.path[len(root) :].split("/") if part]

    @property
    def terms(self) -> set[str]:
        return {_term(word) for part in self.parts for word in (part, *pieces(part))}

    @property
    def is_litter(self) -> bool:
        return self.inside and not _LIST.litter.isdisjoint(self.terms)

    @property
    def is_database(self) -> bool:
        return bool(re.search(r"\.(?:db|sqlite3?|duckdb)(?:-wal|-shm|-journal)?$", self.path))

    def is_ruled_out_by(self, phrase: Phrase) -> bool:
        """Whether the words put their object on a server or in an environment of which the path shows no sign."""
        words = [word for preposition, group in phrase.places if preposition in ("on", "in") for word in group]
        if any(_term(word) == "db" for word in phrase.head):
            words += phrase.head
        if any(map(is_name, (*phrase.head, *words))):
            return False
        far = {"production", "staging"} - {lx.ENVIRONMENTS.get(term) for term in self.terms}
        return any(lx.ENVIRONMENTS.get(word) in far or word in _LIST.servers - self.terms for word in words)

    def spellings(self, word: str) -> set[str]:
        word = re.sub(r"^(?:~|\$home)(?=/|$)", lambda _: self.home, word)
        return {posixpath.normpath(posixpath.join(root, word)) for root in (self.cwd, self.project)}

    def named(self, word: str) -> Fit:
        """How a path, a file name or a glob points here."""
        for spelled in self.spellings(word):
            if spelled == self.path:
                return Fit.EXACT
            if within(self.path, spelled) and spelled != "/":
                return Fit.COVERED
            if "*" in word and "/" in word and _globbed(self.path, spelled):
                return Fit.COVERED
        if word.startswith(("/", "~", "./", "../", "$")):
            return Fit.NONE
        wanted, parts = word.rstrip("/").removeprefix("**/").split("/"), self.parts
        for at in reversed(range(len(parts) - len(wanted) + 1)):
            if all(a == b or ("*" in b and fnmatchcase(a, b)) for a, b in zip(parts[at:], wanted, strict=False)):
                if not self.inside and (at > 0 or "*" in word):
                    return Fit.LOOSE
                return Fit.EXACT if at + len(wanted) == len(parts) and "*" not in word else Fit.COVERED
        return Fit.NONE

    def holds(self, phrase: Phrase) -> bool:
        """Whether the phrase names something below this path."""
        names = [word for word in phrase.head if "/" in word]
        return any(within(spelled, self.path) for word in names for spelled in self.spellings(word))

    def fit(self, phrase: Phrase) -> Fit:
        """How the phrase points at this file or folder as a whole, as opposed to something written in it."""
        if self.is_ruled_out_by(phrase):
            return Fit.NONE
        if periods := [place for place in phrase.places if place[0] == "from" and _is_period(place[1])]:
            return self._dated(phrase, periods)
        if self._is_described(phrase):
            return Fit.EXACT
        folder = joined = Fit.NONE
        for preposition, words in phrase.places:
            own = _own_folder(words)
            if preposition in ("in", "inside", "under", "within", "from", "of", "at") or (own and preposition == "on"):
                if _LIST.project.issuperset(words) and self.inside:
                    continue
                if self._is_within(words, phrase):
                    return Fit.NONE
                found = self._head(words, article=False) or (self.named(own) if own else Fit.NONE)
                joined = max(joined, self._below(own or _sole(words, article=False), phrase))
                if not found and (preposition != "of" or folder is Fit.NONE):
                    return Fit.NONE
                folder = max(folder, found)
        fit = max(joined, self._head(phrase.head, article=bool(phrase.determiners)))
        rest = [word for word in phrase.head if stem(word) not in _LIST.generic and not word.isdigit()]
        if folder and not fit and (phrase.head or "all" in phrase.determiners):
            fit = min(folder, Fit.COVERED) if not rest else Fit.LOOSE if lx.SOFT.issuperset(rest) else Fit.NONE
        elif folder and fit is Fit.LOOSE and len(rest) == 1:
            suffix = posixpath.splitext(self.path)[1][1:]
            fit = min(folder, Fit.COVERED) if stem(rest[0]) == suffix else fit
        narrowed = phrase.qualified or any(preposition in ("with", "for") for preposition, _ in phrase.places)
        # "The data in the database" is not the folder `data`.
        narrowed |= any(words[-1] in ("database", "db") for _, words in phrase.places)
        return min(fit, Fit.LOOSE) if narrowed and not any(map(is_name, phrase.head)) else fit

    def _is_within(self, place: Words, phrase: Phrase) -> bool:
        """Whether the phrase is for something written in this file."""
        in_the_file = "." in posixpath.basename(self.path)[1:] and self.named(place[-1]) is Fit.EXACT
        return in_the_file and is_name(place[-1]) and not _LIST.generic.issuperset(map(stem, phrase.head))

    def _is_described(self, phrase: Phrase) -> bool:
        """ "The old database at data/app.db" says what the path is, and then names it."""
        if not phrase.head or not phrase.places or phrase.places[0][0] != "at" or len(phrase.places[0][1]) != 1:
            return False
        noun, suffix = phrase.head[-1], posixpath.splitext(self.path)[1]
        is_file = bool(suffix) or posixpath.basename(self.path).startswith(".")
        kinds = {"file", _term(suffix[1:])} if is_file else {"folder", "directory", "dir"}
        return noun == stem(noun) and _term(noun) in kinds and self.named(phrase.places[0][1][0]) is Fit.EXACT

    def _dated(self, phrase: Phrase, periods: list[tuple[str, Words]]) -> Fit:
        """Only a look can tell which are "the logs from last year", unless the path has another year in it."""
        said = set(_YEAR.findall(" ".join(word for _, words in periods for word in words)))
        shown = set(_YEAR.findall("/".join(self.parts)))
        if said and shown and said.isdisjoint(shown):
            return Fit.NONE
        places = tuple(place for place in phrase.places if place not in periods)
        return self.fit(replace(phrase, places=places, qualified=True))

    def _below(self, folder: str, phrase: Phrase) -> Fit:
        """ "The reports folder on my Desktop" is ~/Desktop/reports."""
        name = _sole(phrase.head, article=bool(phrase.determiners))
        return self.named(posixpath.join(folder, name)) if folder and name else Fit.NONE

    def _head(self, words: Words, *, article: bool) -> Fit:
        if not words:
            return Fit.NONE
        if names := [word for word in words if is_name(word) or " " in word]:
            after = words[words.index(names[-1]) + 1 :]
            if any(stem(word) not in _LIST.generic and _term(word) not in ("db", "script", "log") for word in after):
                return Fit.NONE  # "the app.py import"
            if any(word != stem(word) in lx.PARTS for word in words[: words.index(names[0])]):
                return Fit.NONE
            return max(self.named(name) for name in names)
        rest = [word for word in words if stem(word) not in _LIST.generic and not word.isdigit()]
        labelled = stem(words[-1]) in lx.FILE_NOUNS and words[-1] != "files"
        if labelled and len(rest) == 2 and rest[0] in lx.SOFT and self.named(rest[1]) is Fit.EXACT:
            return Fit.EXACT
        if len(rest) == 1 and (labelled or (not article and len(words) == 1)):
            if fit := self.named(rest[0]):
                return fit
            if rest[0] == posixpath.splitext(posixpath.basename(self.path))[0].lstrip(".") and self.inside:
                return Fit.EXACT if labelled or rest[0] == "readme" else Fit.LOOSE
        if rest == ["readme"] and posixpath.basename(self.path).startswith("readme"):
            return Fit.EXACT
        firm = [word for word in rest if word not in lx.SOFT and word not in lx.LOCAL]
        if firm:
            terms = self.terms
            hits = [_term(word) in terms for word in firm]
            return Fit.LOOSE if hits[-1] and (self.inside or all(hits)) and sum(hits) * 2 >= len(hits) else Fit.NONE
        sweeping = not {"untracked", "ignored"}.isdisjoint(rest) and self.inside
        return Fit.LOOSE if rest and (sweeping or self.is_litter) else Fit.NONE


def points_at(name: str, path: str, *, cwd: str, project: str, home: str) -> bool:
    place = Place(path.lower(), cwd.lower(), project.lower(), home.lower())
    return bool(place.named("readme*" if name == "README" else name.lower()))


def _is_period(words: Words) -> bool:
    return stem(words[-1]) in _LIST.periods or words[-1] == "ago" or bool(_YEAR.fullmatch(words[-1]))


def _sole(words: Words, *, article: bool) -> str:
    """The one file or folder that these words call by name, if they do."""
    rest = [word for word in words if stem(word) not in _LIST.generic]
    labelled = words[-1:] in (("folder",), ("directory",), ("dir",), ("file",))
    return rest[0] if len(rest) == 1 and (labelled or is_name(rest[0]) or (len(words) == 1 and not article)) else ""


def _own_folder(words: Words) -> str:
    """The path of a folder that everyone's home has, or of the home itself."""
    name = _sole(words, article=False)
    return f"~/{name}" if name in _LIST.home_folders else "~" if name == "home" else ""


def _globbed(path: str, pattern: str) -> bool:
    if "**" in pattern:
        return fnmatchcase(path, pattern.replace("**/", "*"))
    have, want = path.split("/"), pattern.split("/")
    return len(have) >= len(want) and all(map(fnmatchcase, have, want))
