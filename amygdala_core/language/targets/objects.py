"""What a clause's verb is about, with "it" and "the file" put as the things that they stand for."""

from dataclasses import dataclass, replace

from amygdala_core.language.data import english
from amygdala_core.language.statements import Clause, Mood, Words
from amygdala_core.language.targets.paths import Place
from amygdala_core.language.targets.referents import referents
from amygdala_core.language.targets.resources import Resource
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.phrases import Phrase, phrases
from amygdala_core.model.effect import Effect, Verb

_STAND_INS = english("targets/match").words.stand_ins


@dataclass(frozen=True)
class Objects:
    """Which words can stand for something else depends on the step in question."""

    effect: Effect
    place: Place | None
    resource: Resource
    on_file: bool
    edits: bool

    def of(self, clause: Clause, rest: Words) -> list[Phrase]:
        if self.place and self.effect.verb is Verb.CHANGE and not self.on_file and clause.mood is not Mood.FORBID:
            return list(phrases(rest))  # "commit it" is the work, not the file last spoken of
        found: list[Phrase] = []
        for phrase in phrases(rest):
            found.append(phrase)
            bare = not phrase.words and (self.edits if clause.mood is Mood.FORBID else self.resource.destroys)
            if phrase.pronoun or bare or self._is_definite(phrase):
                found += self._meant(phrase, clause)
            elif phrase.places and len(place := phrase.places[-1][1]) == 1 and place[0] in _STAND_INS:
                things = referents(clause.context, plural=False, noun=place[0])  # "my changes to it"
                found += (replace(phrase, places=(*phrase.places[:-1], (phrase.places[-1][0], t.head))) for t in things)
        return found

    def _meant(self, phrase: Phrase, clause: Clause) -> list[Phrase]:
        """What is spared or put back is a whole thing, and no part of one."""
        noun = phrase.head[-1] if phrase.head and (self._is_definite(phrase) or "whole" in phrase.determiners) else ""
        spared = clause.mood is Mood.FORBID and self.effect.verb is Verb.DELETE and clause.words[0] in lx.REMOVE
        noun = noun or ("thing" if spared or clause.words[0] in ("put", "restore", "send") else "")
        where = phrase.head[1:] if phrase.head[:1] in (("it",), ("them",)) else ()
        near = clause.mood is Mood.FORBID and not phrase.pronoun and not phrase.head  # "X is generated. Don't edit."
        things = referents(clause.context[:1] if near else clause.context, plural=phrase.plural, noun=noun)
        if not things and clause.mood is Mood.FORBID and phrase.pronoun:
            things = referents(clause.context[:2], plural=phrase.plural, noun="thing")
        return [replace(each, head=(*where, *each.head), places=(*each.places, *phrase.places)) for each in things]

    def _is_definite(self, phrase: Phrase) -> bool:
        """ "The file" and "that branch" are as good as "it"."""
        head = [word for word in phrase.head if word not in ("github", "local")]
        placed = any(at != "to" and words != ("head",) for at, words in phrase.places)
        if len(head) != 1 or placed or not phrase.determiners <= {"the", "that", "this", "whole", "entire"}:
            return False
        return head[0] in (lx.FILE_NOUNS if self.place else self.resource.nouns) and not self.resource.is_part(phrase)
