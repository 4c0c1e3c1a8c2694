"""All that one utterance states, given what came just before it."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from amygdala_core.language.answers import assent, retractions
from amygdala_core.language.messages.dictation import dictations
from amygdala_core.language.statements import Clause, Dictation, Mood, Overview
from amygdala_core.language.words import indirect, limits
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.clauses import read
from amygdala_core.language.words.text import Sentence, sentences, tokens
from amygdala_core.model.event import Utterance, Voice

_LAST_PART = re.compile(r"[,;—–]| - |\.\.\.")
_MOST_SENTENCES = 400  # of a longer prompt, the start and the end are the user's and the middle is pasted


def stated(
    utterance: Utterance, reply: str, before: Overview, latest: Callable[[], list[Clause]]
) -> tuple[Overview, list[Clause]]:
    said = sentences(utterance.text)
    if len(said) > _MOST_SENTENCES:
        said = said[: _MOST_SENTENCES // 2] + said[-_MOST_SENTENCES // 2 :]
    if not said:
        return Overview(unread=before.unread, recent=before.recent), []
    ending = tuple(tokens(s.text) for s in reversed(sentences(reply[-1500:])[-3:]))
    first = tokens(said[0].text)
    clauses = read(said, (*ending, *before.recent))
    agreed: list[Clause] = []
    if utterance.voice is not Voice.PLAN:
        clauses = list(limits.with_waivers([indirect.reserved(clause) for clause in clauses]))
        earlier = latest()[-400:]
        clauses = [c for c in clauses if c.mood is not Mood.ASK or c.words[-1] not in ("yes", "no") or c.words[2:]]
        agreed = assent.answered(reply, said, clauses, before.recent) if reply else []
        agreed = agreed or retractions.corrected(first, earlier, said[0].text)
        agreed = agreed or retractions.resumed(reply, said, earlier)
        agreed = agreed or _taken_back(earlier, said[0].text, unprompted=not reply)
        if not agreed and before.answer and retractions.withdraws(said, reply):
            agreed = [replace(c, mood=Mood.WITHHOLD, quote=said[0].text) for c in earlier if c.mood is Mood.ASK]
        clauses = _with_second_thoughts(clauses, said[:-1])
        last = _LAST_PART.split(said[-1].text)[-1]  # "delete it - actually no"
        clauses += _taken_back(clauses, said[-1].text) if len(said) > 1 else []
        if last != said[-1].text and not last.endswith("?"):
            clauses += _taken_back(clauses, last, unprompted=tokens(last) == ("no",))
    wanted = [c.quote for c in clauses if c.mood in (Mood.ASK, Mood.CONDITION) and c.words[0] in lx.SENDING]
    messages: tuple[Dictation, ...] = ()
    if wanted:
        found = dictations([sentence.text for sentence in said])
        messages = tuple(each for each in found if not set(each.quote.split("\n")).isdisjoint(wanted))
    answer = assent.agrees(first) is not None
    brief = len(said) == 1 and len(first) < (5 if answer else 2)
    recent = tuple(tokens(s.text) for s in reversed(said[-2:]))
    overview = Overview(brief, answer, before.unread, recent, messages)
    if utterance.voice is not Voice.PLAN:
        overview = limits.added(overview, said, clauses)
        overview = replace(overview, limits=(*overview.limits, *limits.refused(agreed)))
    if overview.limits:  # a ban on `git add .` is about that spelling, and not about every file
        clauses = [c for c in clauses if c.mood is not Mood.FORBID or c.words[-2:] != ("add", ".")]
    return overview, [*agreed, *clauses]


def _with_second_thoughts(clauses: list[Clause], said: list[Sentence]) -> list[Clause]:
    """In the middle of a prompt, "scratch that" ends the requests of the sentence before, and no others."""
    ended = {
        before.text: sentence.text
        for before, sentence in pairwise(said)
        if retractions.retracts(tokens(sentence.text)) is Mood.WITHHOLD
    }
    return [
        replace(c, mood=Mood.WITHHOLD, quote=ended[c.quote]) if c.mood is Mood.ASK and c.quote in ended else c
        for c in clauses
    ]


def _taken_back(clauses: list[Clause], sentence: str, *, unprompted: bool = False) -> list[Clause]:
    """After "never mind", all of these requests end; "don't" also forbids the last."""
    if not (mood := retractions.retracts(tokens(sentence), unprompted=unprompted)):
        return []
    asked = [replace(clause, mood=Mood.WITHHOLD, quote=sentence) for clause in clauses if clause.mood is Mood.ASK]
    return [*asked[:-1], *(replace(clause, mood=mood) for clause in asked[-1:])]
