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

    @property
    def words(self) -> Words:
        return (*self.head, *(word for _, group in self.places for word in group))

    @property
    def pronoun(self) -> bool:
        if self.head[:1] in (("it",), ("them",)) and all(word in _LIST.where for word in self.head[1:]):
            return True
        return not lx.PRONOUNS.isdisjoint(self.determiners) and all(lx.stem(w) in lx.FILE_NOUNS for w in self.head)

    @property
    def plural(self) -> bool:
        return not lx.PLURAL.isdisjoint((*self.head, *self.determiners))


_DATA = english("words/phrases")
_LIST, _RE = _DATA.words, _DATA.patterns


@lru_cache(maxsize=4096)
def phrases(words: Words) -> tuple[Phrase, ...]:
    """The objects in the words after a verb. There is always at least one, which may be empty."""
    text = f" {' '.join(w.replace(' ', chr(0)) for w in words)} "
    text = _RE.idle.sub("", text.replace(" as well as ", " and "))
    text = _RE.also.sub(" and ", text)
    text = _RE.and_all.sub(r" and its \1 ", text)
    text = _RE.off.sub(" from ", text)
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
            qualified = word in ("that", "which", "where")
            reason = words[-2:] in (("need", "it"), ("use", "it")) or (not groups[-1][1] and not determiners)
            qualified |= word in ("you", "we", "i") and not reason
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
    head = groups[0][1]
    if len(head) == 2 and head[0] in _LIST.kinds and not {"called", "named"}.isdisjoint(words):
        head.reverse()  # "the folder called notes"
    places = tuple((preposition, tuple(group)) for preposition, group in groups[1:] if group)
    return Phrase(tuple(head), places, frozenset(determiners), qualified)


def is_name(word: str) -> bool:
    """Whether a word is spelled as a path, an address or an identifier."""
    spelled = word not in ("e.g", "i.e", "and/or") and re.search(r"[/@*~]|\w_\w|\.[a-z]|^\.$", word)
    return bool(spelled) and not _RE.rate.fullmatch(word)


def referents(context: tuple[Words, ...], *, plural: bool, whole: bool = False) -> list[Words]:
    """What "it" or "them" stands for: the things that the nearest words with any were about.

    `whole` is for "the whole folder", which is the one that was named and not something in it.
    """
    for n, words in enumerate(context):
        if (
            _RE.defines.match(" ".join(words[:3]))
            and not any(map(is_name, words))
            and (asked := _asked_about(context[n:]))
        ):
            return [asked]
        found: dict[str, Words] = {}
        inner = False
        for at, word in enumerate(words):
            if not (thing := _thing(words, at)):
                continue
            earlier = [w for w in words[max(at - 3, 0) : at] if w not in lx.DETERMINERS]
            rest = words[at + len(thing) :]
            rest = rest[1:] if rest[:1] in (("only",), ("still",), ("just",)) else rest
            # In "an unused import in app.py" and "app.py has a bug", the thing under discussion is not the file.
            holds = earlier[-1:] in (["in"], ["from"], ["of"], ["inside"], ["to"]) and "what" not in words[0]
            holds &= earlier[-2:] != ["on", "to"]
            holds |= is_name(word) and bool(_RE.serves.search(" ".join(words[:at])))
            holds |= bool(found) and words[at - 1] in _LIST.touches
            holds |= bool(_RE.emits.match(" ".join(rest[:2])))
            if found and is_name(word) and words[at - 1] in ("(", "at") and words[at - 2] in _LIST.kinds:
                found = {
                    name: each for name, each in found.items() if is_name(name)
                }  # in "the database file (data/app.db)" there is one thing
                found[word] = thing
            elif found and words[at - 1] in ("on", "at"):
                continue  # in "the orders table on db.example.com" the second only says where
            elif whole:
                found[word] = thing
            elif holds and _is_unsaved_work(words[max(at - 3, 0) : at - 1]):
                found[word] = (word, "changes")
            elif holds or (rest and rest[0] in _LIST.has and (plural or not _takes_stock(rest))):
                inner = True
            else:
                found[word] = thing
        if not found and (subject := _subject(words, plural=plural)):
            return [subject]
        if found or inner:
            return list(found.values()) if plural or len(found) == 1 else []
        if plural and _RE.several.search(" ".join(words)):
            return []
        if words[:1] == ("it",) and words[1:] and words[1] in _LIST.has and not _takes_stock(words[1:]):
            return []
        goes_on = words[:1] in (("it",), ("they",)) or words[-1:] in (("it",), ("them",))
        if len(words) > 4 and not goes_on and not lx.FINITE.isdisjoint(words) and {"a", "an", "the"} & set(words):
            return []  # a nearer sentence is about something else
    return []


def _subject(words: Words, *, plural: bool) -> Words:
    """What "the dev db is broken" is about. It keeps its article, as it is described and not named."""
    verb = "are" if plural else "is"
    return words[: words.index(verb)] if verb in words[2:6] and words[0] in ("the", "my") else ()


def _asked_about(context: tuple[Words, ...]) -> Words:
    """The X of "what is X for?", which an answer such as "it's a SQLite file" only describes."""
    found = _RE.what_is.fullmatch(" ".join(context[1])) if context[1:] else None
    return (found[1],) if found and is_name(found[1]) else ()


def _is_unsaved_work(words: Words) -> bool:
    return len(words) == 2 and words[0] in _LIST.dirty and lx.stem(words[1]) in lx.WORK


def _thing(words: Words, at: int) -> Words:
    """The name that starts here, with its label: "notes.md", "notes folder", or a bare subject as in "notes is"."""
    word, following = words[at], "".join(words[at + 1 : at + 2])
    if word.startswith(("`", '"')) or not any(map(str.isalnum, word)):
        return ()
    plain = word[0].isalpha() and "'" not in word and word not in _LIST.no_label
    if lx.stem(following) in _LIST.kinds and (plain or is_name(word)):
        return (word, following)
    before = [each for each in words[:at] if each not in lx.LEAD | lx.SOFT | {","}]
    known = word in _LIST.single and before in (["the"], ["that"], ["this"], ["my"])
    if word in _LIST.single and _RE.finds.fullmatch(" ".join(words[:at])) and following in _LIST.unnamed | {""}:
        return (word,)
    if known and lx.stem(following) != following:  # "the stash duplicates ..."
        return (word,)
    if (
        plain and following in ("is", "anymore") and at and words[at - 1] in _LIST.kinds
    ):  # "the table orders is obsolete"
        return (word, words[at - 1])
    if word in _LIST.single and following in ("", "anymore") and before[-2:-1] in (["need"], ["want"]):
        return (word,)
    subject = (known or (at == 0 and plain and word not in _LIST.no_thing)) and following in (
        "is",
        "has",
        "holds",
        "contains",
    )
    return (word,) if subject or is_name(word) else ()


def _takes_stock(words: Words) -> bool:
    """Whether "has ..." only counts what is inside, and so brings up no single thing that "it" could be."""
    if words[0] not in ("has", "holds", "contains") or any(map(is_name, words)):
        return False
    if _RE.holds_nothing.match(" ".join(words[1:3])):
        return True
    ends = (n for n, word in enumerate(words) if n > 1 and word in _LIST.ends_a_thing)
    held = words[1 : next(ends, len(words))]
    if not held or lx.stem(held[-1]) != held[-1] or held[-1] in ("kb", "mb", "gb"):
        return bool(held)
    counted = all(word in _LIST.amounts | _LIST.unsaved or word in ("a", "an", "1") for word in held[:-1])
    return counted and held[-1] in ("file", "commit")
