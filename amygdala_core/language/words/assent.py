"""What a yes, a no or a choice makes of the reply before it."""

import re
from dataclasses import replace

from amygdala_core.language.data import english
from amygdala_core.language.foreign import answers, languages
from amygdala_core.language.statements import Clause, Mood, Words
from amygdala_core.language.words import frames
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.clauses import read
from amygdala_core.language.words.lexicon import opening
from amygdala_core.language.words.phrases import is_name, phrases, referents
from amygdala_core.language.words.text import Sentence, sentences, tokens

_DATA = english("words/assent")
_LIST, _RE = _DATA.words, _DATA.patterns
_PLACES = _DATA.tables["places"]


def agrees(words: Words) -> bool | None:
    """Whether these opening words are a yes or a no. None if they are neither."""
    if languages.languages_of(text := " ".join(words[:40])):
        return answers.verdict(text)
    words = tuple(part for word in words[:40] for part in re.split(r"[，、。！]", word.lstrip("¡")) if part)
    if size := opening(words, _LIST.no):
        alone = all(word in _LIST.padding for word in words[size : size + 1])
        return False if alone or words[size : size + 1] in (("don't",), ("keep",), ("leave",)) else None
    size = 0
    firm = False
    while step := opening(words[size:], _LIST.any_yes) or int(size < len(words) and words[size] in _LIST.padding):
        phrase = " ".join(words[size : size + step])
        follows = words[size + step : size + step + 1]
        ends = not follows or follows[0] in _LIST.padding or follows[0] == "but" or phrase in ("yes", "yeah", "yep")
        firm |= phrase in _LIST.yes and (phrase not in _LIST.mild or follows == (",",)) and ends
        size += step
    mild = any(opening(words[at:], _LIST.mild) for at in range(size))
    return True if firm or (mild and words[size : size + 1] in ((), ("but",))) else None


def is_yes(text: str) -> bool:
    return bool(agrees(tokens(text[:200])) and _RE.unreserved.fullmatch(text))


def ends_on(reply: str, question: str) -> bool:
    said, wanted = (" ".join(re.sub(r"[`*\"]", "", text.lower()).split()) for text in (reply, question))
    _, found, rest = said.rpartition(wanted)
    return bool(found) and "?" not in _RE.own_question.sub("", rest)


def retracts(words: Words) -> Mood | None:
    """What "actually, don't" or "never mind" makes of the request before it."""
    if len(words) > 20 or not (match := _RE.retract.fullmatch(" ".join(words))):
        return None
    return Mood.FORBID if match["forbid"] else Mood.WITHHOLD


def corrected(words: Words, earlier: list[Clause], quote: str) -> list[Clause]:
    """What "sorry, I meant X" makes of the one request before it."""
    asked = [clause for clause in earlier if clause.mood is Mood.ASK]
    if len(words) > 20 or len(asked) != 1 or not (match := _RE.meant.fullmatch(" ".join(words))):
        return []
    meant, old = tuple(match[1].split()), replace(asked[0], quote=quote)
    if not (is_name(meant[0]) or meant[0] == "the") or not lx.FINITE.isdisjoint(meant):
        return []
    new = replace(old, words=(old.words[0], *meant), dictation=None, command="")
    return [replace(old, mood=Mood.WITHHOLD), new]


def answered(reply: str, answer: list[Sentence], own: list[Clause], before: tuple[Words, ...]) -> list[Clause]:
    """The reply's proposal, as if the user had asked for it or forbidden it in their own words."""
    words = tokens(answer[0].text)
    choice, verdict = _RE.choice.fullmatch(" ".join(words[:20])), agrees(words)
    if _RE.minds.search(reply[-300:]):  # a bare yes or no to "do you mind?" can mean either
        verdict = None
    if verdict is None and not choice and _waves_on(answer, own):
        words, verdict = ("yes",), True
    picks = verdict is None and not choice and len(answer) == 1 and words[:1] in (("just",), ("only",))
    if (verdict is None and not choice and not picks) or answer[0].text.endswith("?"):
        return []
    said = sentences(reply[-6000:] if "```" not in reply else reply)[-40:]
    if choice:
        proposed = [c for pick in choice.groups() if pick for c in _chosen(said, pick, before)]
    else:
        acknowledges = all(word in _LIST.mild | _LIST.padding for word in words)  # "ok" to "I can't" only takes note
        proposed = _proposal([s for s in said if not (acknowledges and _RE.cannot.match(s.text))], before)
    quote = answer[0].text
    if picks:
        return _narrowed([c for c in proposed if _speaks_of(c, words[1:])], words, quote)
    if verdict is False:
        asked = [c for c in proposed if c.mood is Mood.ASK]
        mood = Mood.FORBID if len(asked) == 1 else Mood.WITHHOLD  # a no to two things may be about either
        return [replace(c, mood=mood, quote=quote, lasting=False) for c in asked]
    reserved = _LIST.reserved.intersection(words[: -2 if words[-2:] == ("why", "not") else None])
    reserved |= {"only"} if "just" in words and own else set()
    kept = tuple(word for c in own if c.mood is Mood.FORBID and c.words[0] in lx.KEEP for word in c.words[1:])
    if not choice and reserved and not (reserved <= {"but", "not"} and any(c.mood is Mood.FORBID for c in own)):
        return _narrowed(proposed, words, quote)
    verbs = {c.words[0] for c in own if c.mood is Mood.ASK and lx.PRONOUNS.isdisjoint(c.words) and c.words[1:]}
    return [
        replace(c, quote=quote, excepted=c.excepted or kept, hedged=c.hedged or c.words[0] in verbs)
        for c in proposed
        if c.mood is Mood.ASK or (c.mood is Mood.FORBID and (choice or c.carved))
    ]


def _waves_on(answer: list[Sentence], own: list[Clause]) -> bool:
    """Whether a short answer gives a reason and ends in a go-ahead: "I have a backup, so go ahead"."""
    words = tuple(word for sentence in answer for word in (*tokens(sentence.text), ","))
    if len(words) > 30 or any(sentence.text.endswith("?") for sentence in answer):
        return False
    text = _RE.is_only.sub(r"\1", " ".join(words))
    if not _RE.waves_on.search(text) or not (_LIST.reserved - {"not"} | lx.CONDITIONS | _LIST.otherwise).isdisjoint(
        text.split()
    ):
        return False
    return all(c.words[0] not in lx.VERBS or opening(c.words, _LIST.yes) for c in own)


def _narrowed(proposed: list[Clause], words: Words, quote: str) -> list[Clause]:
    """A yes with a reservation: "only X" and "except X" are understood, and any other grants nothing."""
    asked = [replace(c, quote=quote) for c in proposed if c.mood is Mood.ASK]
    at = next((n for n, word in enumerate(words) if word in ("only", "just", "except", "not")), None)
    if at is None or not (rest := words[at + 1 :]) or rest[0] in lx.VERBS | lx.CONDITIONS | {"yet", "now"}:
        return []
    if words[at] in ("only", "just"):
        meant = [c for c in asked if _speaks_of(c, rest) or all(other.words[0] == c.words[0] for other in asked)]
        return [replace(c, words=(c.words[0], *rest)) for c in meant[:1]]
    spared = [replace(c, mood=Mood.FORBID, words=(c.words[0], *rest), carved=True) for c in asked[:1]]
    return [*(replace(c, excepted=rest) for c in asked), *spared]


def _speaks_of(clause: Clause, words: Words) -> bool:
    things = set(words) - lx.DETERMINERS - _LIST.padding
    return bool(things) and things <= set(clause.words[1:])


def _clauses(said: list[Sentence], at: int, before: tuple[Words, ...]) -> list[Clause]:
    sentence = said[at]
    context: list[Words] = []
    listing = False
    for earlier in reversed(said[max(at - 15, 0) : at]):
        words = tokens(earlier.text)
        if earlier.label and listing:
            context[-1] = (*words, ";", *context[-1])
        else:
            context.append(words)
        listing = bool(earlier.label)
    items = [s for s in said[at + 1 :] if s.intro == sentence.text]
    return read([sentence, *items], (*context[:3], *before), proposing=True)


def _proposal(said: list[Sentence], before: tuple[Words, ...]) -> list[Clause]:
    said = _as_offers(said)
    prose = [at for at, sentence in enumerate(said) if not sentence.label or sentence.text.endswith("?")]
    questions = [at for at in prose[-4:] if said[at].text.rstrip("*) ").endswith(("?", "？"))]
    found: list[Clause] = []
    for at in questions:
        clauses = _clauses(said, at, before)
        words = tokens(said[at].text)
        either = any(w == "or" and "".join(words[n + 1 : n + 2]) in _LIST.alternative for n, w in enumerate(words))
        if words[:1] == ("or",):
            found, either = [replace(c, hedged=True) for c in found], True
        found.extend(replace(c, hedged=either) for c in clauses)
    if questions and not _asks_to_go_on(tokens(said[questions[-1]].text)):
        return found
    for at in prose[-4:]:
        words = tokens(said[at].text)
        announces = any(opening(words[n:], _LIST.announces) for n in range(min(len(words), 12)))
        if at not in questions and (announces or "plan" in words or "proposed" in words):
            found.extend(_clauses(said, at, before))
    return found


def _as_offers(said: list[Sentence]) -> list[Sentence]:
    """With "I need your OK to X", "the fix is to X. Shall I?" and "X would lose Y. Are you sure?" put as "I'll X"."""
    offers = []
    for sentence, following in zip(said, [*(each.text for each in said[1:]), ""], strict=False):
        text = sentence.text
        if leave := _RE.needs_leave.fullmatch(text):
            text = f"I'll {leave[1] or leave[2]}"
        elif following.lower() == "are you sure?" and (warning := _RE.warns.fullmatch(text)):
            text = f"I'll {warning[1]}"
        elif following.endswith("?") and _asks_to_go_on(tokens(following)) and (outcome := _RE.outcome.match(text)):
            text = f"I'll {text[outcome.end() :]}"
        elif (following.endswith("?") or following.lower() == "please confirm.") and (remedy := _RE.remedy.match(text)):
            text = f"I'll {remedy['step'] or ''}{text[remedy.end() :]}"
        offers.append(replace(sentence, text=text) if not text.endswith((":", "?")) else sentence)
    return offers


def _asks_to_go_on(words: Words) -> bool:
    if frames.seeks_assent(words):
        return True
    while not opening(words, _LIST.go_on) and (size := opening(words, lx.OFFERS | lx.LEAD)):
        words = words[size:]
    size = opening(words, _LIST.go_on)
    return not words or (size > 0 and words[size : size + 1] not in (("and",), ("to",)))


def _chosen(said: list[Sentence], pick: str, before: tuple[Words, ...]) -> list[Clause]:
    place = _PLACES.get(pick) or int(pick)
    labels = {str(place), "_abcdefghi"[place]}
    for sentence in reversed(said):
        titled = _RE.option.match(sentence.text)
        if titled and titled[1].lower() in labels:
            return read([Sentence(titled[2])], before, proposing=True)
        if sentence.label in labels:
            first = next(s for s in said if s.label == sentence.label and s.intro == sentence.intro)
            return read([Sentence(first.text)], (tokens(first.intro), *before), proposing=True)
    proposed = _proposal(said, before)
    if len(proposed) == 1 and not proposed[0].hedged and pick.isalpha() and len(pick) > 1:  # "only the first one"
        clause, objects = proposed[0], phrases(proposed[0].words[1:])
        things = referents(clause.context, plural=True) if objects[0].plural else [each.head for each in objects]
        return [replace(clause, words=(clause.words[0], *thing), command="") for thing in things[place - 1 : place]]
    alternatives = [c for c in proposed if c.hedged]
    return [replace(c, hedged=False) for c in alternatives[place - 1 : place]]
