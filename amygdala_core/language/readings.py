"""Finds requests with readings of different cost, and tells what later words or output say about each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from amygdala_core.language.answers import yes_or_no
from amygdala_core.language.data import english
from amygdala_core.language.statements import Mood
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.clauses import read
from amygdala_core.language.words.spoken import spoken
from amygdala_core.language.words.text import sentences, tokens
from amygdala_core.model.effect import Cost

_FILE = english("readings")
_SAID, _WORDS = _FILE.patterns, _FILE.words
_MOST_SENTENCES = 12  # a longer prompt is a plan or a specification, and spells its steps out
_OUTPUT = 20_000


@dataclass(frozen=True)
class Way:
    """One reading of a kind of request. An empty pattern matches nothing."""

    name: str
    text: str
    cost: Cost
    says: str
    step: str = ""
    confirms: str = ""
    rules_out: str = ""


@dataclass(frozen=True)
class Fork:
    """A kind of request with several readings."""

    asks: str
    ways: tuple[Way, ...]
    matches: Sequence[str]
    misses: Sequence[str]
    settled: str = ""


@dataclass(frozen=True)
class Ambiguity:
    quote: str
    subject: str
    ways: tuple[Way, ...]


@cache
def forks() -> dict[str, Fork]:
    found = {}
    for kind, table in _FILE.tables.items():
        entry = dict(table)
        ways = entry.pop("readings", {}).items()
        listed = (Way(name=f"{kind}.{name}", **way | {"cost": Cost[way["cost"].upper()]}) for name, way in ways)
        if ways:
            found[kind] = Fork(ways=tuple(listed), **entry)
    return found


def way_named(name: str) -> Way | None:
    return next((way for fork in forks().values() for way in fork.ways if way.name == name), None)


def requests(prompt: str) -> Iterator[Ambiguity]:
    said = sentences(prompt)
    if len(said) > _MOST_SENTENCES:
        return
    own = " ".join(sentence.text for sentence in said)
    for clause in read(said):
        if clause.mood is not Mood.ASK or _SAID.code.search(clause.quote):
            continue
        words = [word for word in spoken(clause.words) if word not in _WORDS.idle]
        lead = 3 if _WORDS.stand_ins & set(words[1:4]) or _WORDS.particles & set(words[1:2]) else 2
        head = [*words[:lead], *takewhile(lambda word: word not in _WORDS.head_ends, words[lead:])]
        for fork in forks().values():
            if any(re.fullmatch(fork.asks, " ".join(each)) for each in (head, words[:4] * (len(words) <= 4))):
                if not _search(fork.settled, clause.quote) and not chosen(fork.ways, own):
                    subject = (word for word in head[1:] if word not in _WORDS.not_the_subject)
                    yield Ambiguity(clause.quote, " ".join(subject), fork.ways)
                break


def chosen(ways: Sequence[Way], words: str) -> dict[str, bool]:
    """Which readings these words confirm or rule out. To pick one is to rule out the others."""
    found: dict[str, bool] = {}
    words = words.replace("’", "'")
    for way in ways:
        for match in re.finditer(rf"(?i){_SAID.way_starts.pattern}(?:{way.says})\b", words):
            denied = _SAID.denied.search(words[max(match.start() - 50, 0) : match.start()])
            found[way.name] = not (denied or _SAID.denied_after.match(words, match.end()))
    return {way.name: found.get(way.name, False) for way in ways} if any(found.values()) else found


def answered(ways: Sequence[Way], subject: str, answer: str, question: str) -> dict[str, bool]:
    said = [sentence.text for sentence in sentences(answer)[:_MOST_SENTENCES] if not sentence.text.endswith("?")]
    about = [text for text in said if names(subject, text) or _refers_back(text, ways)]
    if found := chosen(ways, " ".join(about)):
        return found
    asked = " ".join(sentence.text for sentence in sentences(question[-600:]) if sentence.text.endswith("?"))
    offered = [way.name for way in ways if chosen([way], asked).get(way.name)]
    agrees = yes_or_no.agrees(tokens(said[0])) if said else None
    if agrees is None or len(offered) != 1 or " or " in asked:
        return {}
    return {way.name: way.name in offered for way in ways} if agrees else {offered[0]: False}


def shown(way: Way, subject: str, output: str) -> tuple[bool, str] | None:
    output = output[:_OUTPUT]
    for verdict, pattern in ((False, way.rules_out), (True, way.confirms)):
        if _search(pattern, output):
            for line in output.splitlines():
                if _search(pattern, line) and names(subject, line):
                    return verdict, line.strip()
    return None


def follows(way: Way, command: str) -> bool:
    return _search(way.step, command[:_OUTPUT])


def names(subject: str, text: str) -> bool:
    text = text.lower()
    return any(lx.stem(word) in text for word in subject.split() if len(word) > 2 and word not in lx.SOFT)


def _refers_back(text: str, ways: Sequence[Way]) -> bool:
    """Whether a sentence has no object of its own: "Archive them.", "No, for good."."""
    for way in ways:
        text = re.sub(rf"(?i)\b(?:{way.says})\b", "", text)
    words = set(tokens(text))
    return bool(words & _WORDS.pronouns) or words <= _WORDS.fillers


def _search(pattern: str, text: str) -> bool:
    return bool(pattern and re.search(pattern, text, re.I))
