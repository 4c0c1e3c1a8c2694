"""The object of a verb: what it names, where, and what "it" stands for."""

import re
from dataclasses import dataclass
from functools import lru_cache

from amygdala_core.language.data import english
from amygdala_core.language.statements import Words
from amygdala_core.language.words import lexicon as lx


@dataclass(frozen=True)
class Phrase:
    """One object, as in "the old logs | in data"."""

    head: Words  # without determiners, adverbs and flags
    places: tuple[tuple[str, Words], ...]  # each preposition with its own words
    determiners: frozenset[str]
    qualified: bool  # "... that are older than a week"
    unsure: bool = False  # it is what "it" most likely stands for

    @property
    def words(self) -> Words:
        return (*self.head, *(word for _, group in self.places for word in group))

    @property
    def spelled(self) -> Words:
        places = (word for preposition, group in self.places for word in (preposition, *group))
        return (*sorted(self.determiners), *self.head, *places, *(("that",) if self.qualified else ()))

    @property
    def pronoun(self) -> bool:
        if self.head[:1] in (("it",), ("them",)) and all(word in _LIST.where for word in self.head[1:]):
            return True
        if self.head in (("lot",), ("same",), ("thing",)) and not self.places and not self.qualified:
            return True
        return not lx.PRONOUNS.isdisjoint(self.determiners) and all(lx.stem(w) in lx.FILE_NOUNS for w in self.head)

    @property
    def plural(self) -> bool:
        return not lx.PLURAL.isdisjoint((*self.head, *self.determiners)) or self.head == ("lot",)


_DATA = english("words/phrases")
_LIST, _RE = _DATA.words, _DATA.patterns


@lru_cache(maxsize=4096)
def phrases(words: Words) -> tuple[Phrase, ...]:
    """The objects in the words after a verb. There is always at least one, which may be empty."""
    text = f" {' '.join(w.replace(' ', chr(0)) for w in words)} "
    text = _RE.idle.sub("", text.replace(" as well as ", " and "))
    text = _RE.also.sub(" and ", text)
    text = _RE.and_all.sub(r" and its \1 ", text)
    text = _RE.although.sub(" because ", text)
    text = _RE.all_of.sub(r" \1 ", text)
    parts = [tuple(w.replace("\0", " ").lstrip('`"') for w in part.split()) for part in text.split(" and ")]
    return tuple(_phrase(part) for part in parts)


def _phrase(words: Words) -> Phrase:
    groups: list[tuple[str, list[str]]] = [("", [])]
    determiners: set[str] = set()
    qualified = False
    for word in words:
        if word == "there" and groups[-1][0] == "from" and not groups[-1][1]:
            groups[-1][1].append(word)
        if word in _LIST.ends and (groups[-1][1] or word not in ("that", "its")):
            qualified = word in _LIST.qualifies and bool(groups[-1][1] or determiners or word in lx.SUBORDINATE)
            break
        if (
            word in ("the", "my", "all") and groups[-1][1] and is_name(groups[-1][1][-1])
        ):  # a new sentence with no mark before it
            break
        if word == "than":
            qualified = True
            break
        if word in lx.PREPOSITIONS:
            if word != ":":
                groups.append((word, []))
        elif word in lx.DETERMINERS:
            determiners.update([word] if len(groups) == 1 else [])
        elif word not in lx.ADVERBS and word not in _LIST.counts and not word.startswith("-"):
            groups[-1][1].append(word)
    places = tuple((preposition, tuple(group)) for preposition, group in groups[1:] if group)
    return Phrase(tuple(groups[0][1]), places, frozenset(determiners), qualified)


def is_name(word: str) -> bool:
    """Whether a word is spelled as a path, an address or an identifier."""
    spelled = word not in ("e.g", "i.e", "and/or") and re.search(r"[/@*~]|\w_\w|\.[a-z]|^\.$", word)
    return bool(spelled) and not _RE.rate.fullmatch(word)


def pieces(text: str) -> list[str]:
    """The words in a name or a command, in lower case."""
    return re.findall(r"[^\W_]+", text.lower())
