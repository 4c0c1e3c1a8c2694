"""Words that take back, correct or resume what the user said before."""

import re
from dataclasses import replace
from itertools import pairwise, takewhile

from amygdala_core.language.answers import answer_words, proposals
from amygdala_core.language.answers.answer_words import AGAINST, Mark, kinds
from amygdala_core.language.answers.choices import declined, places
from amygdala_core.language.data import english
from amygdala_core.language.statements import Clause, Mood, Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.phrases import is_name
from amygdala_core.language.words.text import Sentence, joined_tokens, tokens

_DATA = english("answers/retractions")
_LIST, _RE = _DATA.words, _DATA.patterns
_LAST_PART = re.compile(r"[,;—–]| - |\.\.\.")


def of_earlier(said: list[Sentence], reply: str, earlier: list[Clause], *, after_an_answer: bool) -> list[Clause]:
    """What these words make of the clauses of the prompt before."""
    first = tokens(said[0].text)
    found = _corrected(first, earlier, said[0].text) or _resumed(reply, said, earlier)
    for sentence in said[: 2 if len(first) < 4 else 1]:
        found = found or _taken_back(earlier, sentence.text, unprompted=not reply)
    if not found and after_an_answer and _withdraws(said, reply):
        return declined(earlier, said[0].text)
    return found


def within(said: list[Sentence], clauses: list[Clause]) -> list[Clause]:
    """At its end, "scratch that" ends all of a prompt's requests. In the middle, it ends the sentence before."""
    ended = {a.text: b.text for a, b in pairwise(said[:-1]) if _retracts(tokens(b.text)) is Mood.WITHHOLD}
    clauses = [declined([c], ended[c.quote])[0] if c.mood is Mood.ASK and c.quote in ended else c for c in clauses]
    if said[1:]:
        clauses += _taken_back(clauses, said[-1].text, unprompted=not said[-2].text.endswith("?"))
    last = _LAST_PART.split(said[-1].text)[-1]  # "delete it - actually no"
    if last != said[-1].text and not last.endswith("?"):
        clauses += _taken_back(clauses, last, unprompted=tokens(last) == ("no",))
    return clauses


def _taken_back(clauses: list[Clause], sentence: str, *, unprompted: bool) -> list[Clause]:
    """After "never mind", all of these requests end; "don't" also forbids the last."""
    if not (mood := _retracts(tokens(sentence), unprompted=unprompted)):
        return []
    asked = declined(clauses, sentence)
    return [*asked[:-1], *(replace(clause, mood=mood) for clause in asked[-1:])]


def _retracts(words: Words, *, unprompted: bool = False) -> Mood | None:
    """What "actually, don't" or "never mind" makes of the request before it.

    Words that answer no reply are `unprompted`, and then a bare no or another choice takes it back too.
    """
    parts = answer_words.parts(words) if len(words) <= 20 else []
    mood, noes = None, 0
    for part in parts:
        part = [token for token in part if token.text not in _LIST.beside_retraction]
        texts = {token.text for token in part}
        if not kinds(part) <= AGAINST:
            opening = {token.text for token in takewhile(lambda token: token.mark is not Mark.OTHER, part)}
            mood = Mood.WITHHOLD if {"wait", "no"} <= opening else mood
            return mood or (Mood.WITHHOLD if unprompted and len(words) < 6 and places(part)[0] else None)
        if not _LIST.forbids.isdisjoint(texts) and texts.isdisjoint(("i", "we", "you")):
            return Mood.FORBID
        noes += Mark.NO in kinds(part) and (unprompted or "actually" in words)
        mood = mood if _LIST.retracts.isdisjoint(texts) else Mood.WITHHOLD
    return Mood.WITHHOLD if noes else mood


def _withdraws(said: list[Sentence], reply: str) -> bool:
    """Whether the words after a yes are against it. Once the agent has replied, only a short no to no question is."""
    words = joined_tokens(said[:3])[:30]
    if words[:1] in (("also",), ("and",)) or (reply and ("?" in reply or len(words) > 8)):
        return False
    against = {Mark.NO, Mark.WANTED} if reply else {*AGAINST, Mark.LIMIT}
    return any(kinds(part) & against for part in answer_words.parts(words))


def _corrected(words: Words, earlier: list[Clause], quote: str) -> list[Clause]:
    """What "sorry, I meant X" makes of the one request before it."""
    asked = [clause for clause in earlier if clause.mood is Mood.ASK]
    if len(words) > 20 or len(asked) != 1 or not (match := _RE.meant.fullmatch(" ".join(words))):
        return []
    meant, old = tuple(match[1].split()), replace(asked[0], quote=quote)
    if not (is_name(meant[0]) or meant[0] == "the") or not lx.FINITE.isdisjoint(meant):
        return []
    new = replace(old, words=(old.words[0], *meant), dictation=None, command="")
    return [replace(old, mood=Mood.WITHHOLD), new]


def _resumed(reply: str, answer: list[Sentence], earlier: list[Clause]) -> list[Clause]:
    """After "don't push yet" and a reply that offers nothing, a bare "go ahead" can only mean the push."""
    bans = [clause for clause in earlier if clause.mood is Mood.FORBID]
    if len(bans) != 1 or bans[0].words[0] != "push" or not _RE.paused.search(bans[0].quote) or len(answer) > 3:
        return []
    if not _RE.resumes.fullmatch(" , ".join(" ".join(tokens(sentence.text)) for sentence in answer)):
        return []
    if "?" in reply[-500:] + answer[-1].text or proposals.offer(reply[-1500:], ()).steps:
        return []
    step = tuple(takewhile(lambda word: word not in lx.CONDITIONS | {"yet"}, bans[0].words))
    return [replace(bans[0], mood=Mood.ASK, words=step, quote=answer[-1].text, lasting=False)]
