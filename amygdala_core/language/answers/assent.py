"""Whether an answer is a yes or a no, and what that makes of the reply before it."""

import re

from amygdala_core.language.answers import answer_words, proposals, reservations
from amygdala_core.language.answers.answer_words import AGAINST, FIRM, Mark, Part, Token, kinds
from amygdala_core.language.answers.choices import Choice, choice, declined, granted, places
from amygdala_core.language.answers.objections import against
from amygdala_core.language.answers.proposals import Offer
from amygdala_core.language.answers.subject import Subject
from amygdala_core.language.data import english
from amygdala_core.language.foreign import answers, languages
from amygdala_core.language.statements import Clause, Mood, Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.text import Sentence, joined_tokens, tokens

_DATA = english("answers/assent")
_LIST, _RE = _DATA.words, _DATA.patterns
_REMARKS = english("answers/reservations").words.remarks
_WORKS = lx.VERBS - _LIST.looks
_YOUR = Token(Mark.IDLE, "your")
_SENTENCES = 6  # of an answer; later ones are a new subject


def agrees(words: Words) -> bool | None:
    """Whether these opening words are a yes or a no. None if they are neither."""
    if languages.languages_of(text := " ".join(words[:40])):
        return answers.verdict(text)
    parts = [part for part in answer_words.parts(words[:40]) if kinds(part)]
    if parts and _refuses(parts[0]):
        return False
    return True if parts and _assent(parts[0]) and _is_yes(parts, []) else None


def is_yes(text: str) -> bool:
    words = tokens(text[:200])
    reserved = any(kinds(part) & {*AGAINST, Mark.LIMIT} for part in answer_words.parts(words))
    return len(text) <= 40 and not reserved and bool(agrees(words))


def ends_on(reply: str, question: str) -> bool:
    said, wanted = (" ".join(re.sub(r"[`*\"]", "", text.lower()).split()) for text in (reply, question))
    _, found, rest = said.rpartition(wanted)
    return bool(found) and "?" not in _RE.own_question.sub("", rest)


def puts_off(answer: list[Sentence], own: list[Clause]) -> bool:
    """Whether these words leave a proposal open: they are few, and neither refuse it nor set other work."""
    words = joined_tokens(answer[:3])
    works = any(c.mood is Mood.ASK and c.words[0] in _WORKS for c in own)
    return len(words) < 25 and not works and not any(map(_refuses, answer_words.parts(words)))


def answered(
    reply: str, answer: list[Sentence], own: list[Clause], before: tuple[Words, ...], *, late: bool = False
) -> list[Clause]:
    """The reply's proposal, as if the user had asked for it or forbidden it in their own words.

    A question that gets no yes also ends any earlier request for its steps. If other words came in between, the
    answer is `late`, and a mere yes may be for those.
    """
    offer = proposals.offer(reply, before)
    answer = _verdict_in(answer, own, offer.verbs)
    quote = answer[0].text
    parts = answer_words.parts(joined_tokens(answer), offer.verbs)
    if parts[1:] and parts[-1][0].text == "so" and _assent(parts[-1]) in FIRM:
        parts = parts[-1:]
    picked = choice(_unbothered(parts) if offer.minds else parts, offer)
    echoed = [_echoed(part, offer.verbs) for part in picked.rest]
    rest = _to_the_point(echoed, offer, picked)
    yes = _is_yes(rest, [c for c in own if c.words[0] not in offer.verbs], firm=offer.cannot)
    if not picked.wanted and any(map(_refuses, rest if yes or len(rest) < 4 else rest[:1])) and quote[-1] != "?":
        return declined(offer.asked, quote, None if offer.asked[1:] else Mood.FORBID)
    yes &= not any(_is_for_another(part, offer.words) for part in rest)
    yes &= not late or any(
        Mark.GO in kinds(part) or [t.text for t in part] == ["go"] or Token(Mark.IDLE, "to") in part[1:3]
        for part in echoed
    )
    if not (yes or picked.wanted) or _hesitates(answer, rest, own, picked) or _redirects(own, offer.verbs):
        objects = yes or picked.refused or any(map(reservations.voids, rest[:3]))
        return declined(offer.asked, quote) if offer.asks or objects else []
    picked.refused += (step for step in picked.steps if _is_singled_out(step, picked, parts))
    return granted(offer, picked, list(filter(reservations.limits, rest)), quote)


def _to_the_point(parts: list[Part], offer: Offer, picked: Choice) -> list[Part]:
    """Without other work, bans on something else, and the remarks that follow a firm yes or a choice."""
    start = 0 if picked.wanted else next((n + 1 for n, part in enumerate(parts) if _assent(part) in FIRM), len(parts))
    kept = (*parts[:start], *reservations.after_a_yes(parts[start:], Subject(picked.wanted or offer.asked)))
    return [part for part in kept if not reservations.is_about_another_step(part, offer.words)]


def _is_singled_out(step: Clause, picked: Choice, parts: list[Part]) -> bool:
    """Whether the answer objects to this one of several steps, in whatever words."""
    return bool(picked.steps[1:]) and step not in picked.refused and bool(against(Subject([step]), parts, on_it=False))


def _verdict_in(answer: list[Sentence], own: list[Clause], verbs: frozenset[str]) -> list[Sentence]:
    """The sentences that count: no list of further work, and no remarks that only lead up to a yes or a choice."""
    first, *later = answer[:_SENTENCES]
    later = [each for each in later if not each.label]
    if not later:
        return [Sentence(f"{first.label}, {first.text}") if first.label.isalnum() else first]  # "a. it's simpler"
    *before, last = first, *later
    remarks = answer_words.parts(joined_tokens(before), verbs)
    repeats = any(c.quote == last.text and c.words[0] in verbs for c in own)
    orders = any(c.quote != last.text and c.words[0] in _WORKS for c in own)
    plain = not orders and not any(_refuses(part) or (len(part) < 5 and reservations.voids(part)) for part in remarks)
    pondered = _RE.ponders.fullmatch(before[-1].text) and not before[1:]
    conditional = not lx.CONDITIONS.isdisjoint(joined_tokens(before)) or any(map(reservations.limits, remarks))
    concludes = repeats or (pondered or (len(tokens(last.text)) < 7 and plain and not conditional))
    final = answer_words.parts(tokens(last.text), verbs)
    decides = final and (_assent(final[0]) in FIRM or _assent(final[-1]) in FIRM or places(final[0])[0])
    divides = any(kinds(part) & AGAINST for part in final) or any(
        places(part)[0] for part in remarks[-1:] if not pondered
    )
    return [last] if concludes and decides and (repeats or not divides) else [first, *later]


def _hesitates(answer: list[Sentence], rest: list[Part], own: list[Clause], picked: Choice) -> bool:
    """Whether the answer asks back, trails off, wants a look, objects, or has a number that was not understood."""
    orders = {c.quote for c in own if c.mood is Mood.ASK and c.words[0] in lx.VERBS}
    asks = any(each.text.endswith("?") and each.text not in orders for each in answer) and not picked.refused
    trails = answer[0].text.endswith("...") and not answer[1:] and not any(Mark.GO in kinds(part) for part in rest)
    counts = len(picked.steps) > 1 and any(token.text in ("1", "2", "3") for part in rest for token in part[:3])
    keeps_it = any(c.mood is Mood.WITHHOLD and c.words[:2] in (("run", "it"), ("do", "it")) for c in own)
    looks = any(c.words[:2] == ("show", "me") and not {"and", "then"} & set(tokens(c.quote)) for c in own)
    return (
        asks
        or trails
        or counts
        or keeps_it
        or looks
        or any(reservations.voids(part) for part in rest if not reservations.limits(part))
    )


def _assent(part: Part) -> Mark | None:
    """The mark of the yes that a part is. Words against it are for the caller to weigh."""
    for at, token in enumerate(part):
        if token.text in _LIST.reported or token.mark in (Mark.NO, Mark.DEFER, Mark.LIMIT):
            break
        after = next(
            (each for each in part[at + 1 :] if each.mark is not Mark.IDLE or each.text in _LIST.goes_on), None
        )
        alone = not after or after.mark is not Mark.OTHER or after.text in _LIST.goes_on
        opens = Mark.OTHER not in kinds(part[:at])
        before = part[at - 1].text if at else ""
        governed = before in _LIST.governs or (before == "to" and not opens)  # "Bob has to approve"
        governed |= any(each.text in ("not", "can't", "won't") for each in part[max(at - 4, 0) : at])
        leads = opens and token.mark is Mark.YES and before not in ("that", "my")
        if token.mark in FIRM and not governed and (alone or leads):
            return token.mark
    return Mark.MILD if kinds(part) - {Mark.REASON} == {Mark.MILD} else None


def _is_yes(parts: list[Part], own: list[Clause], *, firm: bool = False) -> bool:
    """Only an opening yes stands beside other orders, and only a firm one beside a remark that is no reason."""
    parts = [part for part in parts if kinds(part)]
    found = list(map(_assent, parts))
    if not found or found[0] is Mark.YES:
        return bool(found)
    orders = (c.words for c in own if c.mood is Mood.ASK and c.words[0] in lx.VERBS and c.words[1:])
    if any(not any(map(_assent, answer_words.parts(words))) for words in orders):
        return found[0] is Mark.GO and [token.text for token in parts[0][:2]] != ["go ahead", "and"]
    if firm or not FIRM.isdisjoint(found):
        return not FIRM.isdisjoint(found) and sum(map(len, parts)) <= 40
    others = [part for yes, part in zip(found, parts, strict=True) if not yes and (part[1:] or found[0])]
    remarks = _REMARKS if found[0] else frozenset()
    return any(found) and all(
        Mark.REASON in kinds(part) or reservations.limits(part) or part[0].text in remarks for part in others
    )


def _refuses(part: Part) -> bool:
    """Whether a part is a no and little else: "nope", "yeah no", "no I need it"."""
    at = next((at for at, token in enumerate(part) if token.mark is Mark.NO), None)
    if at is None or kinds(part[:at]) & {Mark.OTHER, Mark.LIMIT} or part[0].text == "why":
        return False
    rest = part[at + 1 :]
    return not kinds(rest) & {Mark.OTHER, Mark.LIMIT} or (part[at].text != "don't" and rest[0].text in _LIST.after_no)


def _is_for_another(part: Part, proposed: frozenset[str]) -> bool:
    """Whether a part is "yes to X", and nothing of X was proposed."""
    other = {lx.base(text) for mark, text in part if mark is Mark.OTHER}
    to = part[0].mark is Mark.YES and [token.text for token in part[1:2]] == ["to"] and part[2:3] != [_YOUR]
    return to and bool(other) and not any(word in each for word in other for each in proposed)


def _echoed(part: Part, verbs: frozenset[str]) -> Part:
    """With the proposal's own verb as a yes: "discard", "yeah stop it"."""
    at = next((n for n, token in enumerate(part) if lx.base(token.text) in verbs), None)
    if at is None or kinds(part[:at]) - {*FIRM, Mark.MILD} or any(t.text in lx.SUBJECTS for t in part[:at]):
        return part
    return (
        part
        if Mark.OTHER in kinds(part[at + 1 : at + 3])
        else [*part[:at], Token(Mark.GO, part[at].text), *part[at + 1 :]]
    )


def _unbothered(parts: list[Part]) -> list[Part]:
    """To "do you mind?", a bare yes or no can mean either, and "not at all" is a yes."""
    unbothered = [[Token(Mark.GO, t.text) if _RE.unbothered.match(t.text) else t for t in part] for part in parts]
    either = [
        [t for t in part if t.mark not in (Mark.YES, Mark.MILD) and t.text not in _LIST.noes] for part in unbothered
    ]
    return list(filter(None, either))


def _redirects(own: list[Clause], verbs: frozenset[str]) -> bool:
    """Whether something else is to be done with what was to be removed: "yeah, zip it"."""
    others = (c.words for c in own if c.mood is Mood.ASK and c.words[0] in _LIST.saves - verbs)
    aside = any(c.words[:3] == ("put", "that", "in") for c in own)
    return aside or (any(words[1:2] in (("it",), ("them",)) for words in others) and not lx.REMOVE.isdisjoint(verbs))
