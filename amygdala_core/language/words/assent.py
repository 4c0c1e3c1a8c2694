"""What a yes, a no or a choice makes of the reply before it."""

import re
from dataclasses import replace
from itertools import groupby

from amygdala_core.language.data import english
from amygdala_core.language.foreign import answers, languages
from amygdala_core.language.statements import Clause, Mood, Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words import proposals
from amygdala_core.language.words.lexicon import opening
from amygdala_core.language.words.phrases import is_name
from amygdala_core.language.words.text import Sentence, sentences, tokens

_DATA = english("words/assent")
_LIST, _RE = _DATA.words, _DATA.patterns
_PLACES = _DATA.tables["places"]


def agrees(words: Words) -> bool | None:
    """Whether these opening words are a yes or a no. None if they are neither."""
    if languages.languages_of(text := " ".join(words[:40])):
        return answers.verdict(text)
    words = tuple(map(_plain, words[:40]))
    while words and words[0] in _LIST.noises:
        words = words[1:]
    words = tuple(_RE.approves.sub("yes", " ".join(words)).split())
    if size := opening(words, _LIST.no):
        return False if not words[size:] or words[size] in _LIST.after_no else None
    size = 0
    firm = False
    while step := opening(words[size:], _LIST.any_yes) or int(size < len(words) and words[size] in _LIST.padding):
        phrase = " ".join(words[size : size + step])
        follows = words[size + step : size + step + 1]
        ends = not follows or follows[0] in _LIST.after_yes or phrase == "yes"
        firm |= phrase in _LIST.yes and ends
        size += step
    if size and words[size : size + 1] in (("no",), ("not",)) and agrees(("no", *words[size + 1 :])) is False:
        return False  # "yeah no", "absolutely not"
    mild = any(opening(words[at:], _LIST.mild) for at in range(size))
    return True if firm or (mild and words[size : size + 1] in ((), ("but",))) else None


def _plain(word: str) -> str:
    """The usual spelling of "yesss", "yah" or "nooo"."""
    found = _RE.spelling.fullmatch(word)
    return found.lastgroup or word if found else word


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
    words, quote = tokens(answer[0].text), answer[0].text
    for sentence in answer[1:3]:  # "Yes. But not the logs."
        words += (",", *more) if (more := tokens(sentence.text))[:1] and more[0] in _LIST.adds else ()
    parts = _parts(answer)
    picks, verdict = _picks(parts), agrees(words)
    if minds := bool(_RE.minds.search(reply[-300:])):  # a bare yes or no to "do you mind?" can mean either
        verdict = None
    if verdict is None and not picks and _waves_on(answer, parts, own, minds=minds):
        words, verdict = ("yes",), True
    elif (verdict or picks) and _hesitates(parts):
        words = ("yes", "wait")
    short = sum(map(len, parts)) < 12 and all(c.words[0] not in lx.VERBS for c in own if c.mood is Mood.ASK)
    if quote.endswith("?") or not (picks or verdict is not None or short or _sides(parts)):
        return []
    said = sentences(reply[-6000:] if "```" not in reply else reply)[-40:]
    acknowledges = all(word in _LIST.mild | _LIST.padding for word in words)  # "ok" to "I can't" only takes note
    proposed = proposals.proposal([s for s in said if not (acknowledges and _RE.cannot.match(s.text))], before)
    passed_over: list[Clause] = []
    if picks:
        options = proposals.options(said, before)
        chosen = [options[pick - 1 if pick > 0 else pick] for pick in picks if pick <= len(options) and options]
        passed_over = _declined([c for option in options if chosen and option not in chosen for c in option], quote)
        proposed = [c for option in chosen for c in option]
    if sides := _sides(parts):
        wanted = [c for thing in sides[0] for c in _only(proposed, thing, quote)]
        return [*_declined(proposed, quote), *(c for c in wanted if set(c.words).isdisjoint(sides[1]))]
    if verdict is False or any(agrees(part) is False for part in parts[1:] if short):
        return _declined(proposed, quote, Mood.FORBID if sum(c.mood is Mood.ASK for c in proposed) == 1 else None)
    if verdict is None and not picks:
        if len(answer) == 1 and words[:1] in (("just",), ("only",)) and (only := _only(proposed, words[1:], quote)):
            return only
        return _declined(proposed, quote) if any(not _LIST.doubts.isdisjoint(part) for part in parts) else []
    return [*passed_over, *_granted(proposed, words, own, quote, picked=bool(picks))]


def _granted(proposed: list[Clause], words: Words, own: list[Clause], quote: str, *, picked: bool) -> list[Clause]:
    text = _RE.no_reservation.sub("", " ".join(words)).replace("as long as", "if")
    reserved = _LIST.reserved.intersection(text.split())
    reserved |= {"only"} if "just" in words and own else set()
    reserved -= {"only", "first", "instead"} if picked else set()
    bans = [c for c in own if c.mood is Mood.FORBID]
    takes_over = any(c.mood is Mood.WITHHOLD and opening(c.words, _LIST.yes) for c in own)  # "I'll do it"
    if takes_over or reserved & _LIST.defers - ({"first"} if "the first" in text else set()):
        return _declined(proposed, quote)
    if reserved and not (reserved <= {"but", "not"} and any(c.words[0] in lx.VERBS for c in bans)):
        return _narrowed(proposed, words, quote)
    kept = tuple(word for c in bans if c.words[0] in lx.KEEP for word in c.words[1:])
    verbs = {c.words[0] for c in own if c.mood is Mood.ASK and lx.PRONOUNS.isdisjoint(c.words) and c.words[1:]}
    return [
        replace(c, quote=quote, excepted=c.excepted or kept, hedged=c.hedged or c.words[0] in verbs)
        for c in proposed
        if c.mood is Mood.ASK or (c.mood is Mood.FORBID and (picked or c.carved))
    ]


def _declined(proposed: list[Clause], quote: str, mood: Mood | None = None) -> list[Clause]:
    """Unless a mood is given, they only end earlier requests: a no to two things may be about either."""
    return [replace(c, mood=mood or Mood.WITHHOLD, quote=quote, lasting=False) for c in proposed if c.mood is Mood.ASK]


def _parts(answer: list[Sentence]) -> list[Words]:
    """The answer, cut at each pause."""
    words = (word for sentence in answer[:8] for word in (*tokens(sentence.text), ","))
    return [tuple(part) for pause, part in groupby(words, _LIST.pauses.__contains__) if not pause]


def _picks(parts: list[Words]) -> list[int]:
    """The places in a list that the answer opens with: "2", "ok, go with b", "the first and the third"."""
    picks: list[int] = []
    for part in parts:
        part = part[: part.index("but")] if "but" in part else part
        rest = [word.lstrip("#") for word in map(_plain, part) if word not in _LIST.choosing]
        if not all(word in _PLACES or re.fullmatch("[1-9]", word) for word in rest):
            break
        rest = [word for word in rest if word != "one"] or (rest if part[-2:-1] != ("the",) else [])
        picks += [_PLACES.get(word) or int(word) for word in rest]
    return picks


def _sides(parts: list[Words]) -> tuple[list[Words], Words] | None:
    """The things with a yes and the words with a no, in "logs yes, cache no" and "yes to X, no to Y"."""
    wanted: list[Words] = []
    refused: Words = ()
    for part in parts:
        if found := _RE.side.fullmatch(" ".join(map(_plain, part))):
            thing = tuple((found[2] or found[3]).split())
            wanted += [thing] if "yes" in (found[1], found[4]) else []
            refused += tuple(word for word in thing if word not in lx.DETERMINERS and "no" in (found[1], found[4]))
    return (wanted, refused) if wanted and refused else None


def _waves_on(answer: list[Sentence], parts: list[Words], own: list[Clause], *, minds: bool) -> bool:
    """Whether a short answer has a yes among its reasons: "I have a backup, so go ahead"."""
    words = _RE.no_reservation.sub("", " , ".join(map(" ".join, parts))).split()
    if not parts or len(words) > 30 or any(sentence.text.endswith("?") for sentence in answer):
        return False
    if not (_LIST.reserved - {"not"} | lx.CONDITIONS | _LIST.otherwise).isdisjoint(words):
        return False
    last = " ".join(map(_plain, parts[-1]))
    if not _RE.waves_on.search(last) and (minds or not _is_firm(parts[-1]) or False in map(agrees, parts)):
        return False
    return all(c.words[0] not in lx.VERBS - {"check", "look", "see"} or opening(c.words, _LIST.yes) for c in own)


def _hesitates(parts: list[Words]) -> bool:
    text = " , ".join(" ".join(map(_plain, part)) for part in parts)
    return len(text) < 120 and bool(_RE.hesitates.search(text))


def _is_firm(part: Words) -> bool:
    """Whether a part of an answer is a yes and no more. "Good" and "ok" may be about the words before them."""
    return len(part) < 7 and bool(agrees(part)) and not set(map(_plain, part)) <= _LIST.mild | _LIST.padding


def _only(proposed: list[Clause], thing: Words, quote: str) -> list[Clause]:
    return _narrowed([c for c in proposed if _speaks_of(c, thing)], ("only", *thing), quote)


def _narrowed(proposed: list[Clause], words: Words, quote: str) -> list[Clause]:
    """A yes with a reservation: "only X" and "except X" are understood, and any other grants nothing."""
    asked = [replace(c, quote=quote) for c in proposed if c.mood is Mood.ASK]
    at = next((n for n, word in enumerate(words) if word in ("only", "just", "except", "not")), None)
    if at is None or not (rest := words[at + 1 :]) or rest[0] in _LIST.no_thing:
        return _declined(proposed, quote)
    if words[at] in ("only", "just"):
        meant = [c for c in asked if _speaks_of(c, rest) or all(other.words[0] == c.words[0] for other in asked)]
        return [replace(c, words=(c.words[0], *rest)) for c in meant[:1]]
    spared = [replace(c, mood=Mood.FORBID, words=(c.words[0], *rest), carved=True) for c in asked[:1]]
    return [*(replace(c, excepted=rest) for c in asked), *spared]


def _speaks_of(clause: Clause, words: Words) -> bool:
    things = set(words) - lx.DETERMINERS - _LIST.padding
    return bool(things) and {w.rstrip("/") for w in things} <= {w.rstrip("/") for w in clause.words[1:]}
