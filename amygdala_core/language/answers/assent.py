"""What an answer makes of the proposal in the reply before it."""

import re
from dataclasses import replace
from itertools import chain, dropwhile
from typing import NamedTuple

from amygdala_core.language.answers import answer_words, choices, proposals
from amygdala_core.language.answers.answer_words import AGAINST, FIRM, Mark, Part, Token, kinds, texts
from amygdala_core.language.answers.choices import declined
from amygdala_core.language.answers.objections import against
from amygdala_core.language.answers.proposals import Offer
from amygdala_core.language.answers.subject import Subject, sign
from amygdala_core.language.answers.yes_or_no import WORKS, refuses, says_yes, yes_of
from amygdala_core.language.data import english
from amygdala_core.language.statements import Clause, Mood, Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.text import Sentence, joined_tokens, tokens

_LIST = english("answers/assent").words
_SENTENCES = 6  # of an answer; later ones are a new subject


class Answer(NamedTuple):
    clauses: list[Clause]  # the proposal's, as if the user had asked for them or forbidden them
    vetoed: list[Clause]  # the steps that it objects to. No order among its own words brings one back.


def ends_on(reply: str, question: str) -> bool:
    said, wanted = (" ".join(re.sub(r"[`*\"]", "", text.lower()).split()) for text in (reply, question))
    _, found, rest = said.rpartition(wanted)
    return bool(found) and all("shall i " in asked for asked in rest.split("?")[:-1])


def puts_off(answer: list[Sentence], own: list[Clause]) -> bool:
    """Whether these words leave a proposal open: they are few, and neither refuse it nor set other work."""
    words = joined_tokens(answer[:3])
    works = any(c.mood is Mood.ASK and c.words[0] in WORKS for c in own)
    return (
        len(words) < 25
        and not works
        and not any(refuses(part) or "instead" in texts(part) for part in answer_words.parts(words))
    )


def answered(
    reply: str, answer: list[Sentence], own: list[Clause], before: tuple[Words, ...], *, late: bool = False
) -> Answer:
    """A step is granted if the answer picks it, or says yes and picks nothing, and no part of it is against the step.

    A question that gets no yes also ends any earlier request for its steps. If other words came in between, the
    answer is `late`, and a mere yes may be for those.
    """
    offer, answer = proposals.offer(reply, before), _past_pondering(answer[:_SENTENCES])
    quote, parts, steps = answer[0].text, _parts(answer, offer), choices.steps_of(offer.asked, offer.options)
    picked = [choices.picked(part, steps) for part in parts]
    picks, rest = list(chain(*picked)), [part for part, own in zip(parts, picked, strict=True) if not own]
    yes = says_yes(rest, firm=offer.cannot) and (not late or any(map(_points_back, rest)))
    if not picks and any(map(refuses, dropwhile(yes_of, rest[: 1 + yes]))) and quote[-1] != "?":
        return Answer(declined(offer.asked, quote, None if offer.asked[1:] else Mood.FORBID), [])
    objected = [step for step in steps if _is_objected_to(step.subject(steps), parts, picked=step in picks)]
    vetoed = declined([step.clause for step in objected], quote)
    if not (yes or picks) or _hesitates(answer, parts, own, offer):
        answers_it = yes or (offer.question and not late)
        return Answer(declined(offer.asked, quote) if offer.question or yes else [], vetoed if answers_it else [])
    taken = [step.clause for step in steps if step not in objected and (step in picks or not picks)]
    taken = taken if picks else [clause for clause in (taken if objected else offer.asked) if not clause.hedged]
    granted = choices.granted(offer, taken, [step.clause for step in objected], choices.limits(rest, steps))
    others = declined([step.clause for step in steps if picks and step not in picks], quote)
    return Answer([*others, *(replace(clause, quote=quote) for clause in granted)], vetoed)


def _past_pondering(answer: list[Sentence]) -> list[Sentence]:
    """Without an opening question or wait, if a firm yes follows: "one sec... ok, go ahead"."""
    first, *later = answer
    if not first.text.endswith(("?", "...", "…")) or not lx.CONDITIONS.isdisjoint(words := tokens(first.text)):
        return answer
    settles = any(yes_of(part) in FIRM for part in answer_words.parts(joined_tokens(later)))
    return later if settles and not any(map(refuses, answer_words.parts(words))) else answer


def _parts(answer: list[Sentence], offer: Offer) -> list[Part]:
    """A list is further work, unless the answer opens with it: "a. it's simpler"."""
    listed = answer[0].label.isalnum()
    said = [Sentence(f"{s.label}, {s.text}") if s.label else s for s in answer if listed or not s.label]
    parts = answer_words.parts(joined_tokens(said or answer), offer.verbs)
    parts = list(map(choices.numbered, map(_unbothered, parts) if offer.minds else parts))
    return [_echoed(part, offer) for part in parts if kinds(part)]


def _unbothered(part: Part) -> Part:
    """To "do you mind?", a bare yes or no can mean either, and "not at all" is a yes."""
    kept = (token for token in part if token.mark is not Mark.YES and token.text not in _LIST.either)
    return [Token(Mark.GO, token.text) if token.text in _LIST.unbothered else token for token in kept]


def _echoed(part: Part, offer: Offer) -> Part:
    """With the proposal's one verb as a yes: "discard", "yeah stop it"."""
    verbs = offer.verbs if len({clause.words[0] for clause in offer.asked}) == 1 else frozenset()
    at = next((n for n, token in enumerate(part) if lx.base(token.text) in verbs), None)
    if at is None or kinds(part[:at]) - {*FIRM, Mark.MILD} or Mark.OTHER in kinds(part[at + 1 : at + 3]):
        return part
    echoes = lx.SUBJECTS.isdisjoint(texts(part[:at]))
    return [*part[:at], Token(Mark.GO, part[at].text), *part[at + 1 :]] if echoes else part


def _points_back(part: Part) -> bool:
    """Whether a part is "go ahead" or "yes to it"."""
    return Mark.GO in kinds(part) or "to" in " ".join(texts(part)).split()[1:3]


def _is_objected_to(subject: Subject, parts: list[Part], *, picked: bool) -> bool:
    """What only leads up to a firm yes or a pick is no objection: "no, the second one"."""
    parts = list(dropwhile(lambda part: picked and kinds(part) == {Mark.NO}, parts))
    yes = next((at for at, part in enumerate(parts) if yes_of(part) in FIRM), 0)
    firm = [p for p in parts[:yes] if kinds(p) & AGAINST and (sign(p) is not None or p[0].mark is not Mark.OTHER)]
    return bool(against(subject, [*firm, *parts[yes:]], delays=True))


def _hesitates(answer: list[Sentence], parts: list[Part], own: list[Clause], offer: Offer) -> bool:
    """Whether the answer asks back, trails off, wants a look, or has something else done: "yeah, zip it"."""
    orders = [c for c in own if c.mood is Mood.ASK and c.words[0] in lx.VERBS | _LIST.saves]
    asks = any(each.text.endswith("?") and all(each.text != c.quote for c in orders) for each in answer)
    trails = answer[-1].text.endswith("...") and not any(Mark.GO in kinds(part) for part in parts)
    looks = any(c.words[:2] == ("show", "me") and not {"and", "then"} & set(tokens(c.quote)) for c in own)
    keeps_it = any(c.mood is Mood.WITHHOLD and c.words[:2] in (("run", "it"), ("do", "it")) for c in own)
    saves = _LIST.saves - offer.verbs if not lx.REMOVE.isdisjoint(offer.verbs) else frozenset()
    redirects = any(c.words[0] in saves and lx.word_at(c.words, 1) in lx.PRONOUNS for c in orders)
    return asks or trails or looks or keeps_it or redirects
