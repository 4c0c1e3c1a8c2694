"""The words and phrases that the reader knows: `en/` by subject, and `other/` by language.

A file has `[words]`, `[patterns]` and any other tables that its module reads.
A list of words is one string, in which an underscore joins the words of a phrase: `"yes go_ahead"`.
A pattern is a regular expression, which may run over several lines: line breaks and indents are dropped.
In either, `{name}` stands for another entry of the file, and `{lexicon.name}` for one of `en/lexicon.toml`.
The name of a table stands for its keys, and `{agents}` for the names by which people address their agents.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from amygdala_core.config.agent_layouts import PROGRAMS

_FOLDER = Path(__file__).parent
_REFERENCE = re.compile(r"(?<!\\)\{(?:([a-z_]+)\.)?([a-z_]+)\}")


@cache
def bag(text: str) -> frozenset[str]:
    """A set of words; an underscore joins the words of a phrase."""
    return frozenset(word.replace("_", " ") for word in text.split())


class Vocabulary:
    """One file. Its entries are attributes, made on first use: `said.words.yes`, `said.patterns.choice`."""

    def __init__(self, path: Path) -> None:
        self.tables: dict[str, Any] = tomllib.loads(path.read_text(encoding="utf-8"))
        self.words, self.patterns = _Words(self), _Patterns(self)
        self._compiled: dict[str, dict[str, list[re.Pattern[str]]]] = {}

    def bag(self, text: str) -> frozenset[str]:
        """The words of a list, with those of the lists that it names. `-{name}` and `-word` take some out."""
        found: set[str] = set()
        for item in text.split():
            removes = re.match(r"-[{a-z]", item) is not None
            named = _REFERENCE.fullmatch(item[removes:])
            words = self._named(named) if named else bag(item[removes:])
            found = found - words if removes else found | words
        return frozenset(found)

    def source(self, text: str) -> str:
        """A pattern on one line, with the entries that it names written out."""
        return _REFERENCE.sub(self._written_out, re.sub(r"\n *", "", text))

    def compile(self, text: str) -> re.Pattern[str]:
        return re.compile(self.source(text))

    def table(self, name: str) -> dict[str, list[re.Pattern[str]]]:
        """Another table, whose entries are patterns or lists of patterns, in the file's order."""
        if name not in self._compiled:
            listed = {key: [each] if isinstance(each, str) else each for key, each in self.tables[name].items()}
            self._compiled[name] = {key: list(map(self.compile, each)) for key, each in listed.items()}
        return self._compiled[name]

    def meanings(self, table: str) -> dict[str, str]:
        """For each word in a table of lists, the key of its list."""
        return {word: key for key, words in self.tables[table].items() for word in bag(words)}

    def _named(self, reference: re.Match[str]) -> frozenset[str]:
        owner, name = self._owner(reference), reference[2]
        if name == "agents":
            return frozenset(each for each in PROGRAMS if len(each) > 2)  # a shorter one is also some other word
        return frozenset(owner.tables.get(name) or getattr(owner.words, name))

    def _owner(self, reference: re.Match[str]) -> "Vocabulary":
        return english(reference[1]) if reference[1] else self

    def _written_out(self, reference: re.Match[str]) -> str:
        owner, name = self._owner(reference), reference[2]
        if name in owner.tables.get("patterns", ()):
            return f"(?:{owner.source(owner.tables['patterns'][name])})"
        longest_first = sorted(self._named(reference), key=lambda word: (-len(word), word))
        return f"(?:{'|'.join(map(re.escape, longest_first))})"


class _Words:
    def __init__(self, file: Vocabulary) -> None:
        self._file = file

    def __getattr__(self, name: str) -> frozenset[str]:
        if name not in self._file.tables.get("words", ()):
            raise AttributeError(name)
        self.__dict__[name] = words = self._file.bag(self._file.tables["words"][name])
        return words


class _Patterns:
    def __init__(self, file: Vocabulary) -> None:
        self._file = file

    def __getattr__(self, name: str) -> re.Pattern[str]:
        if name not in self._file.tables.get("patterns", ()):
            raise AttributeError(name)
        self.__dict__[name] = pattern = self._file.compile(self._file.tables["patterns"][name])
        return pattern


@cache
def english(subject: str) -> Vocabulary:
    return Vocabulary(_FOLDER / "en" / f"{subject}.toml")


def compile_patterns() -> Iterator[re.Pattern[str]]:
    """Each entry of every `[patterns]`, ahead of its first use."""
    for path in sorted((_FOLDER / "en").rglob("*.toml")):
        said = english(path.relative_to(_FOLDER / "en").with_suffix("").as_posix())
        yield from (getattr(said.patterns, name) for name in said.tables.get("patterns", ()))


@cache
def other_languages() -> list[dict[str, Any]]:
    return [tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(_FOLDER.glob("other/*.toml"))]
