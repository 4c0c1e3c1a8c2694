"""Whether the user gives up the very files, edits, commits or stash that a step would lose.

The words are held against what is at stake, so "the recordings in captures/" is that folder only if it holds nothing
else. It keeps to the limits that `gist.py` sets.
"""

import posixpath
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, takewhile

from amygdala_core.language.data import english
from amygdala_core.language.messages.values import counting
from amygdala_core.language.statements import Circumstances, Clause, Fit, Mood, Words
from amygdala_core.language.targets.descriptions import describes_file, describes_stash
from amygdala_core.language.targets.gist import decided
from amygdala_core.language.targets.paths import Place
from amygdala_core.language.targets.referents import referents
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import opening, stem
from amygdala_core.language.words.phrases import Phrase, is_name, phrases, pieces
from amygdala_core.language.words.spelling import respelled, slips
from amygdala_core.language.words.spoken import spoken
from amygdala_core.language.words.text import tokens
from amygdala_core.model.effect import Effect, Kind, Target, Verb

_DATA = english("targets/losses")
_LIST, _RE = _DATA.words, _DATA.patterns
_COUNTS = counting(2, 9)


def request(
    effect: Effect, target: Target, roots: Words, facts: Circumstances, clauses: Sequence[Clause], prompt: str
) -> Clause | None:
    """The clause that asks for the loss. `prompt` is all that the user wrote with these clauses."""
    standing = [clause for clause in clauses if clause.mood is Mood.ASK and not (clause.hedged or clause.command)]
    if (text := decided(prompt, standing, _RE.holds_back)) is None:
        return None
    loss = (_Files if target.kind is Kind.PATH else _Refs)(effect, target, roots, facts, text)
    if not all(map(loss.allows, clauses)):
        return None
    return next((clause for clause in reversed(standing) if loss.is_asked_by(clause)), None)


@cache
def _endings(noun: str) -> frozenset[str]:
    kinds = (_DATA.bag(endings) for nouns, endings in _DATA.tables["kinds"].items() if stem(noun) in _DATA.bag(nouns))
    return frozenset({noun.lstrip("*."), stem(noun).lstrip("*.")}).union(*kinds)


def _ending(path: str) -> str:
    return posixpath.splitext(path)[1][1:]


def _pieces(text: str) -> set[str]:
    return set(map(stem, pieces(text)))


def _order(clause: Clause, verbs: frozenset[str]) -> tuple[str, Words]:
    words = spoken(clause.words)
    size = opening(words, verbs)
    return " ".join(words[:size]), tuple(w for w in words[size:] if not w.endswith(("ably", "ibly", "ely")))


def _meant(phrase: Phrase, clause: Clause) -> tuple[Phrase, ...]:
    """What a pronoun surely stands for."""
    stands_in = phrase.pronoun or " ".join(phrase.head) in _LIST.stand_ins
    things = referents(clause.context, plural=phrase.plural) if stands_in and not phrase.places else ()
    return tuple(thing for thing in things if not thing.unsure)


class _Loss:
    def __init__(self, effect: Effect, target: Target, roots: Words, facts: Circumstances, text: str) -> None:
        self.effect, self.target, self.facts, self.text = effect, target, facts, text
        self.place = Place(target.name.lower(), *roots)
        self.files = [Place(path.lower(), *roots) for path in facts.files]
        self.verbs, self.words = _LIST.removes, respelled(tokens(text))

    def allows(self, clause: Clause) -> bool:
        """False if the clause keeps, saves or holds back anything that may be a part of the loss."""
        verb, rest = _order(clause, _LIST.saves if clause.mood is Mood.ASK else _LIST.spares)
        kept = [*(phrases(rest) if verb else ()), *(phrases(clause.excepted) if clause.excepted else ())]
        return all(map(self._is_elsewhere, kept))

    def _is_elsewhere(self, phrase: Phrase) -> bool:
        return False

    def _accepts(self, *things: str) -> bool:
        return any(stem(found[found.lastindex or 0]) in things for found in _RE.accepts.finditer(self.text))

    def _mirrors(self, clause: Clause) -> bool:
        """ "Make main identical to origin", where the command does just that."""
        return bool(_RE.mirrors.match(" ".join(clause.words)) and _RE.upstream.search(self.facts.line))


class _Files(_Loss):
    def is_asked_by(self, clause: Clause) -> bool:
        if not self.files or (self.place not in self.files and self._singles_one_out()):
            return False
        if self.effect.verb is Verb.DISCARD:
            return self._resets(clause) or self._gives_up(clause, self.verbs | lx.DISCARD)
        if self.effect.verb is Verb.WRITE:
            return self._lands_on_it(clause) or self._gives_up(clause, self.verbs | _LIST.empties)
        if self.effect.verb is not Verb.DELETE:
            return False
        return self._sweeps(clause) or self._gives_up(clause, self.verbs) or self._is_described(clause)

    def _is_described(self, clause: Clause) -> bool:
        verb, rest = _order(clause, self.verbs)
        kinds = {stem(word) for word in self.words if _ending(self.place.path) in _endings(word)}
        return bool(verb and self.place.parts) and describes_file(self.words, rest, self.place, self.facts, kinds)

    def _singles_one_out(self) -> bool:
        """Whether the prompt names one of the files. Then words for all of them may not mean that one."""
        names = {word for word in tokens(self.text) if _ending(word) and "*" not in word}
        return any(posixpath.basename(file.path) == posixpath.basename(name) for name in names for file in self.files)

    def _gives_up(self, clause: Clause, verbs: frozenset[str]) -> bool:
        verb, rest = _order(clause, verbs)
        if not (verb and rest) or any(word == "up" or word.startswith("--") for word in rest):
            return False
        return self._has_the_ending(rest) or any(
            self._is_the_rest(phrase, clause) or any(map(self._describes, (phrase, *_meant(phrase, clause))))
            for phrase in phrases(rest)
        )

    def _has_the_ending(self, rest: Words) -> bool:
        """ "Every .bak and .orig", with nothing that picks some of them."""
        if self.effect.verb is not Verb.DELETE or self.files != [self.place] or not self.place.inside:
            return False
        found = _RE.by_ending.fullmatch(" ".join(rest))
        if not found or (found["folder"] and not self._names(found["folder"])):
            return False
        return f".{_ending(self.place.path)}" in found["endings"].split()

    def _names(self, word: str) -> bool:
        """Whether the word is the target or a folder above it, perhaps with a slip that is no other file's name."""
        if is_name(word) and self.place.named(word):
            return True
        word = word.rstrip("/")
        mistyped = len(word) > 4 and word.isalpha() and word not in self.facts.beside
        return any(word == part or (mistyped and word in slips(part)) for part in self.place.parts)

    def _is_of_kind(self, noun: str) -> bool:
        return all(_ending(file.path) in _endings(noun) for file in self.files)

    def _is_it(self, word: str) -> bool:
        if self.effect.verb is Verb.DISCARD:
            return stem(word) in lx.WORK
        return self._is_of_kind(word) or stem(word) in ("file", "folder", "directory", "one")

    def _is_elsewhere(self, phrase: Phrase) -> bool:
        names = [word for word in phrase.head if is_name(word)]
        return bool(names) and not any(file.named(name) for name in names for file in (self.place, *self.files))

    def _describes(self, phrase: Phrase) -> bool:
        """Whether the words take in all that is at stake, and pick out no part of it."""
        counts = [_COUNTS.get(word) or int(word) for word in phrase.head if word in _COUNTS or word.isdecimal()]
        head = [word for word in phrase.head if word not in _COUNTS and not word.isdecimal()]
        if phrase.qualified or not head or {"a", "an"} & phrase.determiners or any(n < len(self.files) for n in counts):
            return False
        inside = _LIST.inside | {"to"} if self.effect.verb is Verb.DISCARD else _LIST.inside
        places = [[word for word in words if word not in _LIST.roots] for _, words in phrase.places]
        homes = [word for words in places for word in words]
        if not all(at in inside for at, _ in phrase.places) or not all(map(self._names, homes)):
            return False
        *before, noun = head
        before = [w for w in before if w != "old" or {"those", "these"}.isdisjoint(phrase.determiners)]
        if any("root" in words for _, words in phrase.places) and not homes and len(self.place.parts) > 1:
            return False
        if self.effect.verb is Verb.DISCARD:
            return bool(homes) and stem(noun) in lx.WORK and lx.LOCAL.issuperset(before)
        if any(_ending(word) for word in homes):  # something in a file, and not the file
            whole = stem(noun) in _LIST.text and not before and (phrase.places[0][0] != "from" or noun == "everything")
            return whole and self.effect.verb is Verb.WRITE
        if self._names(noun) and not before:
            return is_name(noun) or (not phrase.determiners and noun not in self.place.parts) or self._is_of_kind(noun)
        if self.place == self.files[0] and noun == stem(noun) and self._is_the_file(head, phrase):
            return True
        located = bool(homes) or any(map(self._names, head))
        whole = self._is_of_kind(noun) or stem(noun) in _LIST.holdings or self._names(noun)
        several = noun != stem(noun) or noun in _LIST.holdings or len(self.files) == 1
        return located and whole and several and all(map(self._picks_none, before)) and not self._singles_one_out()

    def _picks_none(self, word: str) -> bool:
        if self._names(word) or self._is_of_kind(word):
            return True
        known = chain(self.facts.beside, (posixpath.basename(file.path) for file in self.files))
        return word in _LIST.sorts and _endings(word) == {word} and not any(word in name for name in known)

    def _is_the_file(self, head: list[str], phrase: Phrase) -> bool:
        """By its name without the ending, or as "that spreadsheet" where its folder has no other."""
        name = posixpath.basename(self.place.path)
        kind = self._is_of_kind(head[-1])
        said = _pieces(" ".join(head[:-1] if kind or head[-1] == "file" else head))
        if not kind and head[-1] != "file" and (phrase.determiners or len(said) < 2):
            return False
        others = self.facts.beside - {name}
        if said:
            alike = [each for each in others if said <= _pieces(each)]
            return said == _pieces(posixpath.splitext(name)[0]) and not alike
        alone = not any(_ending(each) in _endings(head[-1]) for each in others)
        return kind and alone and self.facts.sole and not any(map(is_name, self.text.replace(". ", " ").split()))

    def _is_the_rest(self, phrase: Phrase, clause: Clause) -> bool:
        """ "Keep best.pt and delete the others": files of its type that lie beside it."""
        kept = list(filter(_ending, clause.excepted))
        if not kept or self.effect.verb is not Verb.DELETE or self.place != self.files[0] or phrase.qualified:
            return False
        if _LIST.others.isdisjoint(phrase.head) and not (clause.excepted and "all" in phrase.determiners):
            return False
        if any(map(self.place.named, kept)) or not all(map(self._lies_beside, kept)):
            return False
        words = [word for word in phrase.words if word not in _LIST.others]
        known = all(self._is_it(word) or self._names(word) or word == "everything" for word in words)
        return known and (any(map(self._names, words)) or _ending(self.place.path) in map(_ending, kept))

    def _lies_beside(self, name: str) -> bool:
        base = posixpath.basename(name)
        there = replace(self.place, path=posixpath.join(posixpath.dirname(self.place.path), base))
        return base in self.facts.beside and there.named(name) is Fit.EXACT

    def _lands_on_it(self, clause: Clause) -> bool:
        """ "Copy new.csv over old.csv"."""
        verb, rest = _order(clause, _LIST.places_over)
        if not verb:
            return False
        phrase = phrases(tuple(" ".join(rest).replace("on top of", "over").split()))[0]
        if any(is_name(w) and not self.effect.source.lower().endswith(w.lstrip("./")) for w in phrase.head):
            return False
        return any(at == "over" and self.place.named(words[0]) is Fit.EXACT for at, words in phrase.places)

    def _resets(self, clause: Clause) -> bool:
        """Whether all uncommitted edits are given up."""
        verb, rest = _order(clause, self.verbs | lx.DISCARD)
        if any(is_name(word) and not word.startswith("origin/") for word in tokens(self.text)):
            return False
        if verb and phrases(rest)[0].pronoun and _RE.to_the_commit.search(self.text):
            return bool({"all", "everything"} & set(self.text.split()))
        if self._mirrors(clause) and _RE.exactly.search(self.text):
            return True
        return clause.words[0] in _LIST.restarts and self._accepts("change", "edit", "work")

    def _sweeps(self, clause: Clause) -> bool:
        """ "All untracked and ignored files" are those that git says are so."""
        verb, rest = _order(clause, self.verbs)
        if not self.place.inside or not self.facts.states <= _pieces(self.text) & {"untracked", "ignored"}:
            return False
        things = phrases(rest)
        words = {stem(word) for each in things for word in each.words if not self._names(word)}
        words -= _LIST.roots | lx.FILE_NOUNS | lx.EVERYTHING
        everything = not {"all", "every", "everything"}.isdisjoint(rest) and not any(e.qualified for e in things)
        return bool(verb) and everything and self.facts.states <= words <= {"untracked", "ignored"}


class _Refs(_Loss):
    def is_asked_by(self, clause: Clause) -> bool:
        if self.target.kind is Kind.REMOTE_BRANCH:
            return self.effect.bypass in (("--force",), ("--force-with-lease",)) and self._forces(clause)
        verb, rest = _order(clause, self.verbs)
        thing = phrases(rest)[0]
        if self.target.kind is Kind.STASH:  # by its message
            known = _pieces(" ".join(self.facts.subjects)) | {"stash"}
            named = thing.head[-1:] == ("stash",) and known.issuperset(map(stem, thing.head[:-1] or "?"))
            named &= self.facts.sole and not (thing.places or thing.qualified)
            spoken_of = {stem(word) for each in _meant(thing, clause) for word in each.head[-1:]}
            described = spoken_of <= {"stash", "change", "thing"} and describes_stash(self.words, rest, self.facts)
            return bool(verb) and (named or described)
        if self._names_another(clause.words) or self.effect.verb is Verb.DELETE:
            return False
        return self._mirrors(clause) and (bool(_RE.exactly.search(self.text)) or self._accepts("commit", "work"))

    def _names_another(self, words: Words) -> bool:
        names = (word.removeprefix("origin/") for word in words if word in lx.TRUNKS or is_name(word))
        return any(name != self.place.path for name in names)

    def _forces(self, clause: Clause) -> bool:
        """To overwrite the remote, to push over it and to move a published tag all take force."""
        verb, *rest = clause.words
        phrase, name = phrases(tuple(rest))[0], self.place.path
        before = [word for group in clause.context[:2] for word in group]
        if self._names_another(clause.words):
            return False
        if "tag" in self.effect.nouns:
            named = set(phrase.head) - {"tag"} == {name} or (phrase.pronoun and name in before)
            return verb in _LIST.repoints and named and bool(_RE.on_the_remote.search(self.text))
        source = self.effect.manner.partition("[")[0].lower()  # the variables follow it
        if source != name or (name in lx.TRUNKS and {name, f"origin/{name}"}.isdisjoint((*rest, *before))):
            return False
        if verb == "force" and (rest == ["it"] or self.words == ("force",)):
            return bool(_RE.on_the_remote.search(" ".join((*before, self.text))))
        if verb not in _LIST.overwrites and (verb not in ("push", "force") or "over" not in rest):
            return False
        goal = " ".join((*takewhile(lambda word: word != "with", rest), *(before if phrase.pronoun else ())))
        return bool(_RE.the_remote.search(goal))
