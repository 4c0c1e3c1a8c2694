"""What a clause is about, with no step at hand: its keys in an index, and the steps that it describes."""

import posixpath
from collections.abc import Iterator

from amygdala_core.language.data import english
from amygdala_core.language.statements import Clause, Mood, Terms, Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import opening
from amygdala_core.language.words.phrases import is_name, phrases
from amygdala_core.language.words.spoken import released, spoken
from amygdala_core.model.effect import Effect, Kind, Target, Verb

_LIST = english("targets/subjects").words


def terms(clause: Clause) -> Terms:
    if clause.command or clause.dictation:
        return Terms(frozenset())
    words = spoken(clause.words)
    return Terms(frozenset({clause.words[0], words[0], released(words)[0]}), _names(words, clause.mood))


def names_of(path: str, roots: tuple[str, ...]) -> frozenset[str]:
    """The names of which a clause about this path has one. None are certain for a folder that holds a root."""
    if any(f"{root}/".startswith(f"{path.rstrip('/')}/") for root in roots):
        return frozenset()
    return frozenset({*path.split("/"), f"{posixpath.basename(path)}/"})


def _names(words: Words, mood: Mood) -> frozenset[str]:
    """The last part of each path, if the words point at files by their paths alone.

    A prohibition also covers the folders above a path, and these end in a slash.
    """
    objects = phrases(words[opening(words, _LIST.on_files) or 1 :])
    for phrase in objects:
        if not any(map(is_name, phrase.head)) or not all(is_name(w) or w in lx.FILE_NOUNS for w in phrase.head):
            return frozenset()
    paths = [word.rstrip("/").split("/") for phrase in objects for word in phrase.words]
    if "--hard" in words or any(not parts[-1].strip(".~") or {"*", "$"} & set(parts[-1]) for parts in paths):
        return frozenset()
    above = (f"{part}/" for parts in paths for part in parts[:-1] if mood is Mood.FORBID)
    return frozenset({*(parts[-1] for parts in paths), *above})


def described(clause: Clause, project: str, home: str) -> Iterator[tuple[Effect, Target]]:
    words = spoken(clause.words)
    verb, flags = words[0], tuple(word for word in words if word.startswith("--"))
    objects = phrases(words[1:])
    every = [word for phrase in objects for word in phrase.words]
    near = [word for group in clause.context[:2] for word in group if is_name(word)]
    names = [word for word in every if word not in lx.FILE_NOUNS | lx.EVERYTHING | lx.PRONOUNS] or near
    if verb in _LIST.actions:
        effect = Effect(Verb.PUBLISH, f"git.{verb}", asks=(verb,), bypass=flags)
        goals = [word for p in objects for _, group in p.places for word in group]
        for name in ["", *goals, *(word for word in every if is_name(word) or word in lx.TRUNKS)]:
            yield effect, Target(Kind.RESOURCE, name)
        return
    labelled = any(lx.stem(word) in lx.FILE_NOUNS | {"branch", "table", "volume", "stash"} for word in every)
    plain = len(names) == 1 and verb not in lx.KEEP and not clause.carved
    paths = [n for n in names if is_name(n) or labelled or (plain and n.endswith("s"))]
    for name in [*paths, "file"]:
        path = name.replace("~", home, 1) if name.startswith(("/", "~")) else f"{project}/{name}"
        for kind in (Verb.CHANGE, Verb.DELETE, Verb.DISCARD, Verb.READ):
            yield Effect(kind, f"file.{kind}"), Target(Kind.PATH, path.rstrip("/").replace("/./", "/"))
        yield Effect(Verb.DELETE, "delete", nouns=("branch", "table", "volume")), Target(Kind.RESOURCE, name)
