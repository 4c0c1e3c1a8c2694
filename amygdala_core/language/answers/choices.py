"""An answer that takes a part of a proposal: "option 2", "only a.csv", "logs yes, cache no"."""

from dataclasses import dataclass, field, replace
from itertools import chain

from amygdala_core.language.answers.answer_words import AGAINST, FIRM, Mark, Part, kinds
from amygdala_core.language.answers.proposals import Offer
from amygdala_core.language.answers.subject import handles_of, plain, sign
from amygdala_core.language.data import english
from amygdala_core.language.statements import Clause, Mood
from amygdala_core.language.targets.referents import referents
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.phrases import is_name, phrases

_DATA = english("answers/choices")
_LIST = _DATA.words
_PLACES = {word: int(place) for word, place in _DATA.meanings("places").items()}


@dataclass
class Choice:
    steps: list[Clause]  # one for each thing
    wanted: list[Clause] = field(default_factory=list)
    refused: list[Clause] = field(default_factory=list)
    rest: list[Part] = field(default_factory=list)  # the parts that single out nothing


def choice(parts: list[Part], offer: Offer) -> Choice:
    """Which of the steps or options the answer names or numbers, and on which side."""
    found = Choice(steps := _one_by_one(offer.asked))
    options = offer.options or [[step] for step in steps]
    handles = [handles_of(step) for step in steps]
    shared = set.intersection(*handles) if handles else set()
    known = set().union(*handles, _LIST.choosing)
    numbered = {**dict(enumerate(options, 1)), -1: options[-1] if options else []}
    judged: list[Clause] = []  # as in "B is simpler" or "B is insane", which picks it only if nothing else is picked
    for whole in parts:
        part = _without_remark(whole)
        picks, left = places(part)
        meant = [step for pick in picks for step in numbered.get(pick, ())]
        if not picks:
            said = {plain(token.text) for token in part}
            meant = [step for step, own in zip(steps, handles, strict=True) if said & (own - shared)]
            left = [token for token in part if plain(token.text) not in known or token.mark is not Mark.OTHER]
        marks = kinds(left)
        out = bool(marks & AGAINST) or part[0].text in lx.EXCEPTS
        if (
            meant
            and out
            and sum(token.mark is Mark.OTHER for token in left) < 2
            and not marks & FIRM
            and not (Mark.DEFER in marks and marks - {Mark.DEFER, Mark.OTHER})
        ):
            found.refused += meant
        elif meant and not out and (picks or Mark.OTHER not in marks):
            judges = any(token.text == "is" for token in part) and not kinds(part) & {*FIRM, Mark.MILD}
            (judged if judges else found.wanted).extend(meant)
        elif not found.refused or meant or not _is_a_reason(part):
            found.rest.append(whole)
    found.wanted = found.wanted or judged
    if found.refused and [token.text for token in parts[0]] in (["all"], ["everything"]):  # "all but b.csv"
        found.wanted = [step for step in steps if not step.hedged]
    return found


def _without_remark(part: Part) -> Part:
    """ "Option 2 I like it" ends at the reason, and "the third I refuse" does not."""
    at = next((at for at, token in enumerate(part) if at > 1 and token.text in _LIST.remarks), len(part))
    return part if kinds(part[at:]) & {Mark.WANTED, Mark.NO} and not kinds(part[:at]) & AGAINST else part[:at]


def granted(offer: Offer, picked: Choice, limits: list[Part], quote: str) -> list[Clause]:
    """What a yes or a choice makes of the offer. `limits` are the parts such as "but keep X" that name no step."""
    wanted = picked.wanted or [c for c in (picked.steps if picked.refused else offer.asked) if not c.hedged]
    spared = tuple(word for c in picked.refused for word in filter(is_name, c.words))  # a folder may hold it
    found = [replace(c, hedged=False, excepted=(*c.excepted, *spared)) for c in wanted if c not in picked.refused]
    for part in limits:
        found = _narrowed(found, part) or declined(found, quote)
    keeps = lx.KEEP if offer.asks and not (offer.asked or offer.options) else frozenset()  # "shall I keep it?"
    found += (c for c in offer.steps if c.mood is Mood.FORBID and (c.carved or c.words[0] in keeps))
    found += (replace(c, mood=Mood.FORBID, carved=True) for c in picked.refused if not c.hedged)
    taken = {c.words for c in wanted}
    others = [c for c in chain(picked.steps, *offer.options) if picked.wanted and c.words not in taken]
    others += picked.refused
    return [*declined(others, quote), *(replace(c, quote=quote) for c in found)]


def _narrowed(steps: list[Clause], part: Part) -> list[Clause]:
    """Empty if it is not clear what is left."""
    texts = [token.text for token in part]
    thing = tuple(token.text for token in part if token.mark is Mark.OTHER or token.text in lx.DETERMINERS)
    asked = [c for c in steps if c.mood is Mood.ASK]
    unclear = len({c.words[0] for c in asked}) > 1 and not any(map(is_name, thing))
    if not asked or unclear or thing[0] in lx.VERBS or not lx.SUBJECTS.isdisjoint(texts[:3]):
        return []
    step = replace(asked[0], words=(asked[0].words[0], *thing), command="")
    if {"only", "just"} & set(texts):
        return [step]
    if texts[0] == "but" and texts[1] not in lx.KEEP | {"not", "skip", "don't"}:
        return []
    return [*(replace(c, excepted=(*c.excepted, *thing)) for c in steps), replace(step, mood=Mood.FORBID, carved=True)]


def _is_a_reason(part: Part) -> bool:
    """After a thing that is left out."""
    return part[0].mark in (Mark.IDLE, Mark.OTHER) or (Mark.WANTED in kinds(part) and part[0].text not in lx.KEEP)


def places(part: Part) -> tuple[list[int], Part]:
    """The places in a list that a part opens with, as in "ok go with b", and its other words up to any remark."""
    picks: list[int] = []
    left: Part = []
    for at, (mark, text) in enumerate(part):
        word = next((each for each in text.lstrip("#").split() if each in _PLACES), "")
        following = part[at + 1] if part[at + 1 :] else None
        describes = following and following.mark in (Mark.OTHER, Mark.REASON) and following.text not in _LIST.choosing
        if (
            word
            and mark is not Mark.DEFER
            and "all" not in text.split()
            and not (describes and following and following.text not in _PLACES)
        ):
            before = "".join(each.text for each in part[at - 1 : at])
            if before != "all" and (word != "one" or before in ("", "option", "number")):
                picks.append(_PLACES[word])
        elif picks and text == "is" and sign(part[at:]) is None and not kinds(part[at:]) & AGAINST:
            break
        elif mark is Mark.OTHER and text not in _LIST.choosing:
            barred = [token for token in part[at:] if token.mark in AGAINST]  # "the second must wait for Legal"
            return (picks, barred) if picks and barred else ([], part)
        elif mark is not Mark.OTHER:
            left.append(part[at])
    return picks, left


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


def declined(proposed: list[Clause], quote: str, mood: Mood | None = None) -> list[Clause]:
    """Unless a mood is given, they only end earlier requests: a no to two things may be about either."""
    return [replace(c, mood=mood or Mood.WITHHOLD, quote=quote, lasting=False) for c in proposed if c.mood is Mood.ASK]
