"""All that one utterance states, with what its sentences in other languages add."""

from collections.abc import Callable
from dataclasses import replace

from amygdala_core.language import utterances
from amygdala_core.language.foreign import answers, bans, offers
from amygdala_core.language.foreign.languages import Language, languages_of, normal, unreadable
from amygdala_core.language.foreign.parts import is_question
from amygdala_core.language.statements import Clause, Mood, Overview
from amygdala_core.language.words.text import sentences
from amygdala_core.model.event import Utterance, Voice

_MOST_SENTENCES = 40  # at each end of a long prompt


def stated(
    utterance: Utterance, reply: str, before: Overview, latest: Callable[[], list[list[Clause]]]
) -> tuple[Overview, list[Clause]]:
    said = [sentence.text for sentence in sentences(utterance.text)]
    if utterance.voice is Voice.PLAN or not said:
        return utterances.stated(utterance, reply, before, latest)
    reply = offers.in_english(reply)
    ends = dict.fromkeys((*said[:_MOST_SENTENCES], *said[-_MOST_SENTENCES:]))
    foreign = {sentence: likely for sentence in ends if (likely := languages_of(sentence))}
    opens_abroad = any(sentence in foreign for sentence in said[:2])
    overview, clauses = utterances.stated(utterance, "" if opens_abroad else reply, before, latest)
    overview = replace(overview, unread=unreadable(" ".join(said[:8])))
    # "push はしないで" opens like an English order.
    clauses = [c for c in clauses if c.mood is Mood.FORBID or not _hedged(c.quote, foreign.get(c.quote, []))]

    def read(english: str, quote: str, reply: str = "") -> tuple[Overview, list[Clause]]:
        outline, found = utterances.stated(replace(utterance, text=english), reply, Overview(), list)
        return outline, [replace(clause, quote=quote) for clause in found]

    verdict = answers.verdict(" ".join(said), reply[-300:]) if opens_abroad else None
    lifts: list[Clause] = []
    prohibitions: list[Clause] = []
    for previous, (sentence, likely) in zip(["", *foreign], foreign.items(), strict=False):
        for english in bans.allowed(sentence, likely[0]) if verdict is None else ():
            lifts += [replace(c, mood=Mood.CONDITION) for c in read(english, sentence)[1] if c.mood is Mood.ASK]
        for english in next(filter(None, (bans.forbidden(sentence, each, previous) for each in likely)), []):
            outline, found = read(english, sentence)
            prohibitions += found
            limits = (replace(limit, quote=sentence) for limit in outline.limits)
            overview = replace(overview, limits=(*overview.limits, *limits))
    if verdict is not None:
        answer = "yes" if verdict else "no"
        clauses += [clause for clause in read(answer, said[0], reply)[1] if clause.words != (answer,)]
        overview = replace(overview, answer=True, brief=len(utterance.text) < 20)
    elif foreign:  # a script without spaces makes any prompt look like one word
        overview = replace(overview, brief=overview.brief and len(utterance.text) < 5)
    return overview, [*lifts, *clauses, *prohibitions]


def _hedged(sentence: str, likely: list[Language]) -> bool:
    """Whether the sentence negates, defers, asks or reports."""
    for language in likely:
        hedges = (language.negation, language.ban, language.later, language.myself, language.reports, language.keep)
        if is_question(sentence, language) or any(each.search(normal(sentence)) for each in hedges):
            return True
    return False
