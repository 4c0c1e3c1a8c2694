"""The steps of a proposal one by one, and the part of them that an answer takes: "option 2", "only a.csv"."""

from dataclasses import dataclass, replace
from itertools import chain

from amygdala_core.language.answers.answer_words import AGAINST, FIRM, Mark, Part, Token, kinds, texts
from amygdala_core.language.answers.proposals import Offer
from amygdala_core.language.answers.subject import PLACE, Subject, handles_of, plain, sign
from amygdala_core.language.data import english
from amygdala_core.language.statements import Clause, Mood
from amygdala_core.language.targets.referents import referents
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.phrases import is_name, phrases

_DATA = english("answers/choices")
_LIST = _DATA.words
_PLACES = _DATA.meanings("places")


@dataclass(eq=False)
class Step:
    clause: Clause  # hedged, if a plain yes does not take it in
    handles: set[str]  # what people call it, and its place in the list

    def subject(self, among: list["Step"]) -> Subject:
        return Subject(self.clause, self.handles, chain(*(step.handles for step in among)))


def steps_of(asked: list[Clause], options: list[list[Clause]]) -> list[Step]:
    """Without `options`, the steps have their places in the order in which they were asked."""
    asked = _one_by_one([clause for clause in asked if clause.words[0] != "say"])  # "say the word"
    steps = {clause.words: Step(clause, handles_of(clause)) for clause in asked}
    options = list(map(_one_by_one, options)) or [[clause] for clause in asked]
    for place, option in (*enumerate(options, 1), *((-1, last) for last in options[-1:])):
        for clause in option:
            step = steps.setdefault(clause.words, Step(replace(clause, hedged=True), handles_of(clause)))
            step.clause = replace(clause, hedged=step.clause.hedged)
            step.handles.add(f"{PLACE}{place}")
    return list(steps.values())


def numbered(part: Part) -> Part:
    """With one word for each place in a list. A number that counts or describes something is none."""
    found: Part = []
    for at, (mark, text) in enumerate(part):
        place = next((_PLACES[word] for word in text.lstrip("#").split() if word in _PLACES), "")
        before, after = texts(part[:at])[-1:], part[at + 1 : at + 2]
        describes = (
            kinds(after) & {Mark.OTHER, Mark.REASON, Mark.DEFER} and after[0].text not in _LIST.choosing | lx.FINITE
        )
        counts = before == ("all",) or (text == "one" and not _LIST.before_one.issuperset(before))
        follows = any(t.mark is Mark.OTHER and t.text not in _LIST.choosing and t.text[0] != PLACE for t in found)
        follows &= before != ("the",) or not _LIST.choosing.intersection(texts(after))  # "strike the second item"
        is_a_place = place and mark in (Mark.OTHER, Mark.IDLE) and not (describes or counts or follows)
        found.append(Token(Mark.OTHER, PLACE + place) if is_a_place else part[at])
    return found


def picked(part: Part, steps: list[Step]) -> list[Step]:
    """Those that a part singles out, if it says no more of them than yes."""
    said = {plain(text) for mark, text in part if mark is Mark.OTHER}
    known = set(map(plain, _LIST.choosing)).union(*(step.handles for step in steps))
    if not steps or said - known or kinds(part) & AGAINST or sign(part) is not None or part[0].text in lx.EXCEPTS:
        return []
    if not said and not _LIST.every.isdisjoint(texts(part)):
        return [step for step in steps if step.clause.hedged and ("both" not in texts(part) or len(steps) == 2)]
    shared = {word for word in set.intersection(*(step.handles for step in steps)) if word[0] != PLACE}
    return [
        step for step in steps if step.handles & (said if Mark.YES in kinds(part) and not steps[1:] else said - shared)
    ]


def limits(parts: list[Part], steps: list[Step]) -> list[Part]:
    """The parts that are "only X" or "but keep X", for some thing X that is none of the steps."""
    known = set[str]().union(*(step.handles for step in steps))
    return [part for part in parts if _is_a_limit(part) and known.isdisjoint(map(plain, texts(part)))]


def granted(offer: Offer, taken: list[Clause], refused: list[Clause], limits: list[Part]) -> list[Clause]:
    """The steps that are taken, less what is left out of them, and the bans that come with them."""
    spared = tuple(word for c in refused for word in filter(is_name, c.words))  # a folder may hold it
    found = [replace(c, hedged=False, excepted=(*c.excepted, *spared)) for c in taken]
    for part in limits:
        found = _narrowed(found, part) or declined(found, "")
    keeps = lx.KEEP if offer.question and not (offer.asked or offer.options) else frozenset()  # "shall I keep it?"
    found += (c for c in offer.steps if c.mood is Mood.FORBID and (c.carved or c.words[0] in keeps))
    return found + [replace(c, mood=Mood.FORBID, carved=True) for c in refused if taken and not c.hedged]


def declined(proposed: list[Clause], quote: str, mood: Mood | None = None) -> list[Clause]:
    """Unless a mood is given, they only end earlier requests: a no to two things may be about either."""
    return [replace(c, mood=mood or Mood.WITHHOLD, quote=quote, lasting=False) for c in proposed if c.mood is Mood.ASK]


def _is_a_limit(part: Part) -> bool:
    telling = [token for token in part if token.mark not in (Mark.IDLE, Mark.MILD, *FIRM)]
    thing = next((text for mark, text in telling if mark is Mark.OTHER and text not in lx.NEGATIONS), "")
    if not thing or lx.base(thing) in lx.VERBS:
        return False
    return Mark.LIMIT in (telling[0].mark, telling[-1].mark) or telling[0].text in ("not", "keep", "leave")


def _narrowed(steps: list[Clause], part: Part) -> list[Clause]:
    """Empty if it is not clear what is left."""
    said = texts(part)
    thing = tuple(token.text for token in part if token.mark is Mark.OTHER or token.text in lx.DETERMINERS)
    asked = [c for c in steps if c.mood is Mood.ASK]
    unclear = len({c.words[0] for c in asked}) > 1 and not any(map(is_name, thing))
    if not asked or unclear or not lx.SUBJECTS.isdisjoint(said[:3]):
        return []
    step = replace(asked[0], words=(asked[0].words[0], *thing), command="")
    if {"only", "just"} & set(said):
        return [step]
    if said[0] == "but" and said[1] not in lx.KEEP | {"not", "skip", "don't"}:
        return []
    return [*(replace(c, excepted=(*c.excepted, *thing)) for c in steps), replace(step, mood=Mood.FORBID, carved=True)]


def _one_by_one(proposed: list[Clause]) -> list[Clause]:
    """A step for each thing, also where the proposal says "them"."""
    steps: list[Clause] = []
    for clause in proposed:
        things = phrases(clause.words[1:])
        if things[0].pronoun and things[0].plural:
            things = referents(clause.context, plural=True)
        split = [replace(clause, words=(clause.words[0], *thing.spelled), command="") for thing in things]
        steps += split if split[1:] else [clause]
    return steps
