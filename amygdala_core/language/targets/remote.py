"""Whether a request and a step off this machine share an action and a name, however the rest is worded.

This reading is wider than that of `resources.py`, within the limits that `gist.py` sets.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from amygdala_core.language.data import english
from amygdala_core.language.statements import Circumstances, Clause, Mood, Words
from amygdala_core.language.targets.gist import decided
from amygdala_core.language.targets.resources import Resource
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.lexicon import opening, stem
from amygdala_core.language.words.phrases import Phrase, phrases, pieces
from amygdala_core.language.words.spoken import spoken
from amygdala_core.model.effect import Verb

_DATA = english("targets/remote")
_LIST, _RE = _DATA.words, _DATA.patterns
_SAME = _DATA.meanings("same")
_GOALS = ("to", "into", "onto", "over", "on", "in", "at")
_REACH = 4  # how many clauses or sentences back a name may stand


def _roots(*texts: str) -> set[str]:
    """The pieces of these texts, each in the one form of all that mean the same."""
    found = pieces(" ".join(texts).replace("'s", ""))
    return {lx.ENVIRONMENTS.get(piece) or _SAME.get(stem(piece), stem(piece)) for piece in found}


def _is_identifier(word: str) -> bool:
    return bool(re.search(r"\d|\w[-_./:@]\w", word)) and word not in _LIST.neutral and not _RE.compound.fullmatch(word)


def _stages(words: Iterable[str]) -> set[str]:
    return _roots(*words) & set(lx.ENVIRONMENTS.values())


class RemoteStep:
    def __init__(self, resource: Resource, facts: Circumstances) -> None:
        effect, target = resource.effect, resource.target
        self.resource, self.effect, self.facts = resource, effect, facts
        where = "" if target.scope.startswith("/") else target.scope
        self.where = f"{where} {effect.outgoing.destination if effect.outgoing else ''}".lower()
        self.details = " ".join((effect.terms, *facts.rows)).lower()
        self.line = " ".join(
            (facts.line, effect.action.partition(".")[0], target.name, self.where, self.details)
        ).lower()
        for other in {each.name.lower() for each in effect.targets} - {target.name.lower(), ""}:
            sibling = re.compile(rf"(?<![\w.-]){re.escape(other)}(?![\w.-])")  # to name it is not to name this one
            self.details, self.line = sibling.sub("", self.details), sibling.sub("", self.line)
        self.name, self.spelled = _roots(target.name), _roots(self.line)
        self.nouns = _roots(*resource.nouns)
        self.tool = _roots(effect.action.partition(".")[0]) & self.spelled
        self.stages = _stages((target.name, where, effect.terms))
        self.updates = effect.asks[:1] == ("update",) and effect.verb is Verb.DELETE
        self.replaces = resource.destroys and not _LIST.refills.isdisjoint(effect.asks[:1])
        self.filtered = bool(_RE.filter.search(effect.terms))
        kin = (_DATA.bag(words) for ask, words in _DATA.tables["kin"].items() if ask in effect.asks)
        usual = frozenset() if self.updates or self.replaces else lx.USUAL[effect.verb]
        usual |= _LIST.removes if usual and effect.verb is Verb.DELETE else frozenset()
        self.verbs = (usual.union(effect.asks) - _LIST.aimless).union(_LIST.acts & self.spelled, *kin)

    def request(self, clauses: Sequence[Clause], prompt: str) -> Clause | None:
        """The clause that asks for the step. `prompt` is all that the user wrote with these clauses."""
        if self.effect.verb in (Verb.READ, Verb.SEND) or (self.effect.verb is Verb.SPEND and not self.effect.billed):
            return None  # a message or a payment is compared with what was dictated
        standing = [clause for clause in clauses if self._stands(clause)]
        if any(self._objects_to(clause) for clause in clauses if clause not in standing):
            return None
        if (text := decided(prompt, standing, _RE.holds_back)) is None:
            return None
        if _RE.proviso.search(_RE.if_green.sub("", text) if self.facts.green else text):
            return None
        return next((clause for clause in reversed(standing) if self._asks(clause, text)), None)

    def _stands(self, clause: Clause) -> bool:
        rest, on_tests = _RE.if_green.subn("", clause.quote.lower().replace("’", "'"))
        met = clause.mood is Mood.CONDITION and self.facts.green and on_tests and not _RE.condition.search(rest)
        return bool(clause.mood is Mood.ASK or met) and not (clause.hedged or clause.carved or clause.command)

    def _objects_to(self, clause: Clause) -> bool:
        """Whether words that ask for nothing may be about this step, or keep a part of what it takes."""
        words = spoken(clause.words)
        if not (size := opening(words, self.verbs | _LIST.spares)):
            return False
        shared = self.spelled | self.nouns | _LIST.contents
        return any(not p.head or p.pronoun or _roots(*p.words) & shared for p in phrases(words[size:]))

    def _asks(self, clause: Clause, text: str) -> bool:
        words = spoken(clause.words)
        if not (size := opening(words, self.verbs)):
            return False
        verb, rest = " ".join(words[:size]), words[size:]
        around = " ".join((text, *words, *(word for group in clause.context[:_REACH] for word in group)))
        if not self._is_the_way(verb, rest) or self._goes_further(verb, f"{text} {' '.join(words)}", around):
            return False
        if self._is_all_it_manages(rest):
            return True
        for phrase in phrases(rest):
            said = self._stage_of(phrase) or self._stage_of(phrases(rest)[-1])
            if not (self._is_the_stage(said, around) and self._can_be(phrase)):
                continue
            if self.resource.is_beside(phrase, verb, rest):
                continue
            if self.resource.goes_further(phrase, verb) or (verb in _LIST.moves and not self._delivers(phrase)):
                continue
            source = ("from",) if self.replaces or not self.resource.destroys else ()
            named = replace(phrase, places=tuple(place for place in phrase.places if place[0] not in source))
            if self._names(named.words, said) and not (phrase.pronoun and self.resource.destroys and self.name):
                if self._takes_no_more(phrase, rest):
                    return True
            elif any(
                self._stands_for(phrase, thing, group, said) for thing, group in self._spoken_of(phrase, clause, verb)
            ):
                return True
        return rest in ((), ("it",)) and self.facts.previewed and not self.name and verb in self.spelled

    def _is_all_it_manages(self, rest: Words) -> bool:
        """ "Everything that terraform made", for a step of that tool's that has no target of its own."""
        said = _roots(*rest) - _LIST.glue - lx.ADVERBS
        whole = not _LIST.wholes.isdisjoint(rest[:3]) and said & self.tool and said <= self.tool | _LIST.managed
        return bool(whole) and self.effect.action.endswith(".destroy") and not self.name

    def _is_the_way(self, verb: str, rest: Words) -> bool:
        """Whether the command does what a verb with one meaning says: a restart is no rollback."""
        for verbs, signs in _DATA.tables["ways"].items():
            if verb in _DATA.bag(verbs) and _DATA.bag(signs).isdisjoint(self.spelled):
                return verb not in self.effect.asks and any(word.isdigit() and word in self.spelled for word in rest)
        return True

    def _delivers(self, phrase: Phrase) -> bool:
        """A verb such as "put" asks for a step only with the thing that goes, and the place that it goes to."""
        if self.resource.destroys or self.effect.verb is Verb.SPEND:
            return True
        wares = _LIST.wares | _LIST.neutral | (self.nouns if self.effect.verb is Verb.CHANGE else set())
        goes = any(stem(word) in wares or _is_identifier(word) for word in phrase.head[-1:]) or phrase.pronoun
        goals = _GOALS if any(map(self._is_called, phrase.words)) else ("to", "into", "onto", "on")
        return goes and any(at in goals for at, _ in phrase.places)

    def _goes_further(self, verb: str, said: str, around: str) -> bool:
        """Whether the step has a reach that takes words of its own: all of a kind, the public, what was there."""
        if self.replaces and not (_RE.source.search(said) or len(_stages([said])) > 1):
            return True
        if self.replaces and verb in _LIST.adds and not _RE.accepts_loss.search(said):
            return True
        if self.effect.nouns[:1] == ("volume",) and "down" in verb and "volume" not in said:
            return True
        sweeps = _RE.sweeps.search(self.line) or (self.updates and not self.filtered)
        if sweeps and not _RE.all.search(said):
            return True
        return bool("public" in self.details and (not _RE.public.search(around) or _RE.private.search(said)))

    def _stage_of(self, phrase: Phrase) -> set[str]:
        """The stage that is acted on, and not the one that something comes from."""
        goal = _stages(word for at, words in phrase.places if at in _GOALS for word in words)
        if self.replaces or not self.resource.destroys:
            return goal or _stages(phrase.head[-1:] if self.replaces else phrase.head)
        return _stages(phrase.words)

    def _is_the_stage(self, said: set[str], around: str) -> bool:
        if said:
            said = said - {"local"} if self.stages == {"development"} else said
            return said <= self.stages or (said == {"production"} and not self.stages)
        near = _stages([around]) - {"test"}
        if near and self.stages:
            return near <= self.stages
        return "production" not in self.stages or _is_identifier(self.resource.name)

    def _knows(self, word: str) -> bool:
        if _is_identifier(word) and not (word.isalnum() and _roots(word) <= self.nouns):
            whole = re.search(rf"(?<![^\W_]){re.escape(word.rstrip('/'))}(?![\w-])", self.line)
            column = bool(self.name) and self.name < _roots(word) <= self.name | _roots(self.details)
            unsaid = self.where.strip() == "development" and _stages([word]) == self.stages  # shop_dev
            return bool(whole) or column or unsaid or self._is_called(word) or self._is_version(word)
        return word in _LIST.neutral or word in lx.ENVIRONMENTS or _roots(word) <= self.spelled | self.nouns

    def _is_version(self, word: str) -> bool:
        """What is published has its version in a file."""
        unsaid = self.effect.verb is Verb.PUBLISH and not lx.VERSION.search(self.line)
        return unsaid and bool(lx.VERSION.fullmatch(word))

    def _is_called(self, word: str) -> bool:
        if self.effect.action == "code.fetched" and "://" in word:  # the page of the installer's own site
            site = self.resource.name.partition("/")[0]
            return f".{word.split('/')[2]}".endswith(f".{site}") and _roots(*self.effect.nouns[:-1]) <= _roots(word)
        return self.resource.is_called(word) or (bool(self.name) and _roots(word) == self.name)

    def _can_be(self, phrase: Phrase) -> bool:
        """Whether the object is a thing of this kind, and nothing in it names another thing or place."""
        if not all(self._knows(word) for word in phrase.words if _is_identifier(word) or word in lx.PLATFORMS):
            return False
        for at, words in phrase.places:
            strange = [word for word in words if not self._knows(word)]
            if not strange or (at in ("from", "with", "of") and (self.replaces or not self.resource.destroys)):
                continue
            if self.filtered and at in ("for", "with", "to"):
                continue
            labels = _roots(words[-1]) <= self.nouns and words[-2:-1] == tuple(strange[-1:])
            if labels or self.resource.destroys or at != "for":
                return False
        head = [word for word in phrase.head if word not in _LIST.neutral]
        return not head or self._is_its_kind(head[-1])

    def _is_its_kind(self, word: str) -> bool:
        if not self.resource.destroys or self._is_called(word) or _is_identifier(word):
            return self._knows(word)
        root = _roots(word)
        kinds = self.nouns & self.spelled - self.name - self.tool - _roots(self.where)
        if root <= self.nouns:  # a command that says "instance" deletes no snapshot
            return not kinds or root <= kinds | self.tool | self.name | _LIST.contents or self.replaces
        return root <= self.name | self.stages | _roots(
            *self.facts.rows, self.details * (self.updates or not self.filtered)
        )

    def _names(self, words: Words, stage: set[str]) -> bool:
        """Whether these words single out the target."""
        said = _roots(*words)
        if any(map(self._is_called, words)) or (self.name and self.name <= said | stage):
            return True
        marks = [word for word in words if _is_identifier(word) and self._knows(word) and not self._is_version(word)]
        marks = [mark for mark in marks if not _roots(mark) <= self.nouns - self.spelled]  # "k8s" names nothing
        kind = bool(said & self.nouns & self.spelled - self.name)
        if self.name:
            rows = _roots(*self.facts.rows) - self.nouns - self.name - _LIST.neutral - _stages(self.facts.rows)
            if said & rows or (kind and any(mark in self.details and not mark.isdigit() for mark in marks)):
                return True  # the thing that the command knows by its id
            if self.replaces and stage & self.stages:
                return True
            return (
                bool(stage & self.name) and len(self.name - stage - said) < 2 and (kind or not self.resource.destroys)
            )
        if said & self.tool or any(not mark.isdigit() for mark in marks):
            return True
        if self.resource.destroys:
            return bool(stage & self.stages) and (self.replaces or bool(said & self.nouns))
        return bool(stage & self.stages)

    def _takes_no_more(self, phrase: Phrase, about: Words) -> bool:
        """A step with a filter shares a word of it with the request. One without needs a request for the whole."""
        if not self.resource.destroys or self.replaces:
            return self.replaces or all(map(self._knows, phrase.head)) or any(map(self._is_called, phrase.words))
        if not all(word in self.spelled for word in about if word.isdigit()) and not self.filtered:
            return False
        if self.filtered:
            condition = _roots(_RE.filter.split(self.effect.terms, maxsplit=1)[-1]) - self.name - _LIST.neutral
            return bool(_roots(*about) & condition - lx.GRAMMAR - lx.PREPOSITIONS)
        some = phrase.qualified or phrase.determiners & {"a", "an"} or _LIST.some.intersection(about)
        one = any(f"{word}s" == self.resource.name for word in phrase.head[-1:])  # "the order" is not `orders`
        return not (some or one) and all(map(self._knows, phrase.head))

    def _stands_for(self, phrase: Phrase, thing: Words, group: Words, stage: set[str]) -> bool:
        whole = replace(phrase, head=thing)
        if not (self._can_be(whole) and self._names(thing, stage or _stages(thing))):
            return False
        if phrase.plural and self.resource.destroys and not self.filtered and not _is_identifier(self.resource.name):
            return False  # "them" are some rows, and not their table
        return self._takes_no_more(phrase, ()) if not self.filtered else self._takes_no_more(whole, group)

    def _spoken_of(self, phrase: Phrase, clause: Clause, verb: str) -> Iterator[tuple[Words, Words]]:
        """What "it" or "the app" can stand for, with its sentence. Any other thing on the way ends the search."""
        kinds = self.nouns | _LIST.parts
        if not all(word in _LIST.neutral or _roots(word) <= kinds for word in phrase.head):
            return
        # "Drain it" and "delete the VM" tell the kind of thing, so it is no part of the one that was named.
        kind = (verb in self.spelled and verb in _LIST.acts) or _roots(*phrase.head) & self.spelled
        for group in clause.context[:_REACH]:
            if any(_is_identifier(word) and not word.isdigit() and not self._knows(word) for word in group):
                return
            for start, end in self._runs(group):
                before = [word for word in group[:start] if word not in lx.DETERMINERS]
                after = " ".join(group[end:])
                inside = before[-1:] and before[-1] in _LIST.inside and self.resource.destroys
                picked = before[-1:] and group[start - 1] == before[-1] and not _RE.leads_in.fullmatch(before[-1])
                part = inside or (picked and not self.filtered) or _RE.goes_on.match(after)
                whole = kind and any(map(_is_identifier, group[start:end]))
                if (whole or not part) and not _RE.wanted.match(after):
                    yield group[start:end], group
            if _RE.new_thing.search(" ".join(group)):
                return

    def _runs(self, group: Words) -> Iterator[tuple[int, int]]:
        """Where the stretches of words that the step has too begin and end."""
        start = 0
        for at, word in enumerate((*group, "")):
            if not _roots(word) or word in _LIST.glue or not self._knows(word):
                if at > start:
                    yield start, at
                start = at + 1
