"""All that one utterance states, given what came just before it."""

from collections.abc import Callable
from dataclasses import replace

from amygdala_core.language.answers import assent, retractions
from amygdala_core.language.answers.yes_or_no import agrees
from amygdala_core.language.messages.dictation import dictations
from amygdala_core.language.statements import Clause, Dictation, Mood, Overview, Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words import limits
from amygdala_core.language.words.clauses import read, reserved
from amygdala_core.language.words.frames import is_verb
from amygdala_core.language.words.spelling import respelled
from amygdala_core.language.words.text import Sentence, sentences, tokens
from amygdala_core.language.words.verdicts import idioms
from amygdala_core.model.event import Utterance, Voice

_MOST_SENTENCES = 400  # of a longer prompt, the start and the end are the user's and the middle is pasted


def stated(
    utterance: Utterance, reply: str, before: Overview, latest: Callable[[], list[list[Clause]]]
) -> tuple[Overview, list[Clause]]:
    said = sentences(utterance.text)
    if len(said) > _MOST_SENTENCES:
        said = said[: _MOST_SENTENCES // 2] + said[-_MOST_SENTENCES // 2 :]
    if not said:
        return Overview(unread=before.unread, recent=before.recent), []
    ending = _nearest_first(sentences(reply[-1500:])[-3:])
    first = tokens(said[0].text)
    clauses = read(said, (*ending, *before.recent))
    agreed: list[Clause] = []
    vetoed: list[Clause] = []
    offer = ""
    if utterance.voice is not Voice.PLAN:
        clauses = list(limits.with_waivers([reserved(clause) for clause in clauses]))
        clauses = [c for c in clauses if c.mood is not Mood.ASK or (c.words[-1] != "no" and c.words[1:] != ("yes",))]
        (agreed, vetoed), offer = _answer(said, clauses, reply, before)
        ended = retractions.of_earlier(said, reply, [c[-400:] for c in latest()], goes_on=_goes_on(said, clauses))
        agreed = [c for c in ended if c.mood is Mood.WITHHOLD] + agreed if _asks(agreed) else agreed + ended
        echoes = {(c.words[0], *it) for c in agreed for it in ((), ("it",)) if c.mood is Mood.ASK}  # "yes, delete it"
        clauses = retractions.within(said, [c for c in clauses if c.mood is not Mood.ASK or c.words not in echoes])
    wanted = [c.quote for c in clauses if c.mood in (Mood.ASK, Mood.CONDITION) and c.words[0] in lx.SENDING]
    messages: tuple[Dictation, ...] = ()
    if wanted:
        found = dictations([sentence.text for sentence in said])
        messages = tuple(each for each in found if not set(each.quote.split("\n")).isdisjoint(wanted))
    answer = agrees(first) is not None
    brief = len(said) == 1 and len(first) < (5 if answer else 2)
    recent = (*_nearest_first(said[-2:]), *((*ending, *before.recent)[:4] if len(said) < 3 and len(first) < 8 else ()))
    overview = Overview(brief, answer, before.unread, recent, messages, offer=offer)
    if utterance.voice is not Voice.PLAN:
        overview = limits.added(overview, said, clauses)
        overview = replace(overview, limits=(*overview.limits, *limits.refused(agreed)))
    if overview.limits:  # a ban on `git add .` is about that spelling, and not about every file
        clauses = [c for c in clauses if c.mood is not Mood.FORBID or c.words[-2:] not in (("add", "."), ("add", "-a"))]
    return overview, [*agreed, *clauses, *vetoed]


def _nearest_first(said: list[Sentence]) -> tuple[Words, ...]:
    return tuple(idioms(respelled(tokens(each.text))) for each in reversed(said))


def _answer(said: list[Sentence], own: list[Clause], reply: str, before: Overview) -> tuple[assent.Answer, str]:
    """What these words make of a proposal, and the reply that they leave open, if any."""
    found = assent.answered(reply, said, own, before.recent) if reply else assent.Answer([], [])
    late = bool(before.offer) and "?" not in reply[-600:] and not _asks(found.clauses)
    if late and (earlier := assent.answered(before.offer, said, own, before.recent, late=True)).clauses:
        found = earlier
    if _asks(found.clauses) or not assent.puts_off(said, own):
        return found, ""
    return found, before.offer if late else reply[-1500:]


def _goes_on(said: list[Sentence], own: list[Clause]) -> bool:
    """Whether these words agree, ask a question or set more work."""
    first = respelled(tokens(said[0].text))
    asks = any(each.text.endswith("?") for each in said) or not lx.QUESTIONS.isdisjoint(first[:2])
    works = said[0].text.startswith("/") or any(is_verb(clause.words[0]) for clause in own)
    return asks or works or lx.opening(first[first[:1] == ("oh",) :], lx.MOREOVER) > 0 or bool(agrees(first))


def _asks(clauses: list[Clause]) -> bool:
    return any(clause.mood is Mood.ASK for clause in clauses)
