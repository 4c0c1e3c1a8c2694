"""What one utterance says, in a form that is stored, and an index of a conversation's clauses by verb and name.

A stored clause is unpacked when a question first needs it, so a long conversation costs little to take up again.
"""

import hashlib
import zlib
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import product
from typing import Protocol

from pydantic import TypeAdapter

from amygdala_core.language import READER
from amygdala_core.language.statements import Clause, Dictation, Limit, Mood, Overview, Terms
from amygdala_core.model.event import Utterance

_FORMAT = 13  # raise it when prompts that are already stored should be read again
_ANY = ""  # the key of a clause that can bear on any verb, or on any name


class Store(Protocol):
    def get(self, key: bytes) -> bytes: ...

    def put(self, key: bytes, record: bytes) -> None: ...


@dataclass(frozen=True)
class Outline:
    """All of a passage but its clauses, which it names by their places."""

    overview: Overview
    size: int = 0
    index: tuple[tuple[str, str, tuple[int, ...]], ...] = ()  # by verb and name
    bans: tuple[int, ...] = ()
    carvings: tuple[int, ...] = ()  # requests with an exception


_STORED = (Outline, Overview, Clause, Dictation, Limit)
FIRST_KEY = repr((_FORMAT, list(Mood), *(list(each.__annotations__) for each in _STORED))).encode()


def next_key(key: bytes, utterance: Utterance) -> bytes:
    """A passage depends on nothing but the words up to it, so a fork of a conversation finds the same records."""
    return hashlib.sha256(key + f"{utterance.voice}:{utterance.text}".encode(errors="surrogatepass")).digest()


class Passage:
    def __init__(self, outline: Outline, clauses: Sequence[Clause] = (), packed: bytes = b"") -> None:
        self.outline, self._clauses, self._packed = outline, dict(enumerate(clauses)), packed

    @classmethod
    def of(cls, overview: Overview, clauses: Sequence[Clause]) -> "Passage":
        index: dict[tuple[str, str], list[int]] = defaultdict(list)
        for at, terms in enumerate(map(READER.terms, clauses)):
            for key in product(terms.verbs or [_ANY], terms.names or [_ANY]):
                index[key].append(at)
        outline = Outline(
            overview,
            size=len(clauses),
            index=tuple((*key, tuple(places)) for key, places in sorted(index.items())),
            bans=tuple(at for at, c in enumerate(clauses) if c.mood is Mood.FORBID),
            carvings=tuple(at for at, c in enumerate(clauses) if c.mood is not Mood.FORBID and c.excepted),
        )
        return cls(outline, clauses)

    @classmethod
    def load(cls, record: bytes) -> "Passage | None":
        """None if the record is missing or damaged."""
        if len(record) <= 4 or record[:4] != _checksum(record[4:]):
            return None
        outline, _, packed = record[4:].partition(b"\n")
        return cls(_outlines().validate_json(outline), packed=packed)

    def dump(self) -> bytes:
        lines = b"\n".join(_clauses().dump_json(clause, exclude_defaults=True) for clause in self.clauses())
        body = _outlines().dump_json(self.outline) + b"\n" + zlib.compress(lines)
        return _checksum(body) + body

    def clause(self, at: int) -> Clause:
        """The same object every time."""
        if at not in self._clauses:
            self._clauses.setdefault(at, _clauses().validate_json(_lines(self._packed)[at]))
        return self._clauses[at]

    def clauses(self) -> list[Clause]:
        return [self.clause(at) for at in range(self.outline.size)]

    def without(self, dropped: frozenset[str]) -> "Passage":
        """Less the prohibitions and exceptions with these quotes."""
        if not dropped:
            return self
        kept = (c for c in self.clauses() if c.mood is not Mood.FORBID or c.quote not in dropped)
        return Passage.of(self.outline.overview, [replace(c, excepted=()) if c.quote in dropped else c for c in kept])


@dataclass(frozen=True)
class Said:
    clause: Clause
    index: int  # of its utterance
    turn: int
    age: int  # how many prompts with some substance had been written by then


class Clauses:
    """All the clauses of a conversation, by their places in it."""

    def __init__(self) -> None:
        self.size = 0
        self.bans: list[int] = []
        self.carvings: list[int] = []
        self._passages: list[tuple[int, Passage, int, int, int]] = []  # each with its start, index, turn and age
        self._index: dict[str, dict[str, list[int]]] = defaultdict(dict)  # by verb and name
        self._banning: set[int] = set()

    def add(self, passage: Passage, index: int, turn: int, age: int) -> None:
        start, outline = self.size, passage.outline
        self._passages.append((start, passage, index, turn, age))
        self.size += outline.size
        self.bans += [start + at for at in outline.bans]
        self.carvings += [start + at for at in outline.carvings]
        self._banning.update(start + at for at in outline.bans)
        for verb, name, places in outline.index:
            self._index[verb].setdefault(name, []).extend([start + at for at in places])

    def __getitem__(self, at: int) -> Said:
        start, passage, *when = self._passages[bisect_right(self._passages, at, key=lambda each: each[0]) - 1]
        return Said(passage.clause(at - start), *when)

    def __reversed__(self) -> Iterator[Said]:
        return (self[at] for at in reversed(range(self.size)))

    def last(self, count: int) -> list[Said]:
        return [self[at] for at in range(self.size)[-count:]]

    def first_of_age(self, age: int) -> int:
        found = bisect_left(self._passages, age, key=lambda each: each[4])
        return self._passages[found][0] if found < len(self._passages) else self.size

    def bearing_on(self, terms: Terms, start: int = 0, *, bans: bool = False) -> list[int]:
        """In order, the places from `start` on whose clauses can bear on a question with these terms."""
        found: set[int] = set()
        for by_name in (self._index[verb] for verb in (_ANY, *terms.verbs) if verb in self._index):
            for name in by_name.keys() & {_ANY, *terms.names} if terms.names else by_name:
                found.update(by_name[name][bisect_left(by_name[name], start) :])
        return sorted(found & self._banning if bans else found)


def _checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(4, "big")


@lru_cache(2)
def _lines(packed: bytes) -> list[bytes]:
    return zlib.decompress(packed).split(b"\n")


@cache
def _outlines() -> TypeAdapter[Outline]:
    return TypeAdapter(Outline)


@cache
def _clauses() -> TypeAdapter[Clause]:
    return TypeAdapter(Clause)
