"""Which parts of a text object to a step, or put it off.

People rarely say what they object to: "no, don't", "cancel that". So the parts are read in order, and each is about
the step until one brings up other work or another thing. A change of mind brings the talk back to it.
"""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from amygdala_core.language.answers.answer_words import FIRM, Mark, Part, kinds, texts
from amygdala_core.language.answers.subject import CANCELS, PLACE, About, Subject, is_a_cancel, is_small, sign
from amygdala_core.language.data import english
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.phrases import is_name

_ANSWER = english("answers/answer_words").words
_LIST = english("answers/objections").words


def against(subject: Subject, parts: Sequence[Part], *, on_it: bool = True, delays: bool = False) -> list[Part]:
    """The parts that object to the step, and with `delays` those that put it off.

    `on_it` says whether the talk was of the step before them.
    """
    pieces = [piece for part in parts for piece in _pieces(part)]
    found: list[Part] = []
    wary, opening = False, True  # the user has begun to think again; they have said no more than "no"
    for part, following in pairwise([*pieces, []]):
        topic = subject.in_(part)
        named = topic is About.IT
        topic = _turn(subject, part, following, opening=opening) if topic is About.NOTHING else topic
        on_it = on_it if topic is About.NOTHING else topic is About.IT
        objects = on_it and (_objects(subject, part, surely=named or wary) or (named and _remarks_on(subject, part)))
        objects |= on_it and _thinks_again(part, following) and not (subject.sends or (delays and opening))
        if objects or (delays and _delays(part, on_it=on_it, named=named)):
            found.append(part)
        wary, opening = wary or repairs(part), opening and kinds(part) <= {Mark.NO}
    return found


def is_a_ban(part: Part) -> bool:
    """Whether the user says "don't" or "do not", and not of themselves."""
    return not {"don't", "do not"}.isdisjoint(_phrases(part)) and lx.SUBJECTS.isdisjoint(texts(part))


def repairs(part: Part) -> bool:
    """Whether the user owns up to a slip, or thinks again."""
    return not _LIST.repairs.isdisjoint(_phrases(part))


def _pieces(part: Part) -> list[Part]:
    """Speech has no commas, so a word against something ends a piece if it has no object, and a second starts one."""
    first = len(part) if (at := sign(part)) is None else at
    later = range(first + 1, len(part))
    starts = {n for n in later if part[n].text in CANCELS | {"don't", "keep"} and part[n].mark is not Mark.OTHER}
    starts |= {n + 1 for n in (first, *starts) if part[n + 1 :] and not _has_an_object(part[n:])}
    return [part[start:end] for start, end in pairwise((0, *sorted(starts), len(part)))]


def _has_an_object(order: Part) -> bool:
    """ "Cancel the job" has, and "stop wrong project" has not."""
    word, first, *_ = *(text for text in texts(order) if text not in ("off", "on")), ""
    if word in lx.NEGATIONS | {"skip"} or (order[0].mark is not Mark.NO and word not in CANCELS):
        return first not in _LIST.starts_anew
    opens = first in lx.DETERMINERS - {"that", "this"} or lx.base(first) != first or is_name(first) or PLACE in first
    return word.endswith((" the", " my")) or (opens and word not in _ANSWER.corrects)


def _turn(subject: Subject, part: Part, following: Part, *, opening: bool) -> About:
    """What "cancel that", "wait" or "no" turns the talk to. Before a mere value, as in "no, 8080", it stays put."""
    cancels = {token.text for token in part if is_a_cancel(token)}
    head = list(takewhile(lambda token: token.text not in ("on", "in"), part))
    bare = all(map(subject.names_nothing, head)) and not opening
    if cancels & _ANSWER.cancels or (bare and (is_a_ban(part) or kinds(head) == {Mark.NO, Mark.OTHER})):
        return About.IT
    if not (cancels or repairs(part) or kinds(part) == {Mark.NO}):
        return About.NOTHING
    said = texts(following)
    bans = (
        sign(following) is not None
        and said[0] != "no"
        and lx.SUBJECTS.isdisjoint(said)
        and subject.in_(following) is About.OTHER
    )
    if bans and cancels <= _LIST.exclaims:
        return About.OTHER  # "oh wait, not the PDF"
    is_a_value = said and _LIST.states.isdisjoint(said) and (said[0] not in lx.VERBS or "it" in said)
    return About.IT if (cancels or bare or repairs(part)) and not is_a_value else About.NOTHING


def _objects(subject: Subject, part: Part, *, surely: bool) -> bool:
    """Whether a part says no, stop, or keep. "It isn't right" and "the scripts don't run" count only if `surely`."""
    if (at := sign(part)) is None:
        return False
    (mark, word), before = part[at], lx.word_at(texts(part), at - 1)
    if word in _ANSWER.needs and not subject.removes:
        return False
    several = word == "don't" and before.isalpha() and lx.stem(before) != before
    return surely or not (mark is Mark.OTHER or several or (word in _ANSWER.reports and (at or word != "never")))


def _thinks_again(part: Part, following: Part) -> bool:
    """Whether a part opens with "actually" or "hmm", and what follows does not only add to the request."""
    return part[0].text in _LIST.second_thoughts and _LIST.adds.isdisjoint(texts(part + following))


def _remarks_on(subject: Subject, part: Part) -> bool:
    """Whether a part speaks of the step itself, and neither orders it nor agrees: "the purge is dead"."""
    said = texts(part)
    at = next((at for at, word in enumerate(said) if subject.is_the_step(word)), None)
    if at is None or kinds(part[:at] + part[at + 1 :]) & FIRM or kinds(part[at:]) & {Mark.MILD, Mark.REASON}:
        return False
    if not _LIST.expects.isdisjoint(said[:at]):
        return False
    as_a_noun = said[at][0] != PLACE and lx.word_at(said, at - 1) in ("the", "that")
    led = all(is_small(token) or token.text in _LIST.leads | subject.things for token in part[:at])
    led &= Mark.REASON not in kinds(part)  # "I no longer want it deleted"
    return as_a_noun or not led or lx.word_at(said, at + 1) in lx.FINITE | {"off"}


def _delays(part: Part, *, on_it: bool, named: bool) -> bool:
    """Whether a part of an answer sets a condition, wants a look or has doubts. Far into a remark, a date is none."""
    said, telling = texts(part), [t for t in part if t.mark not in (Mark.IDLE, Mark.MILD, *FIRM, Mark.LIMIT)]
    if "first" in (said[0], said[-1]) or said == ("but",) or not _LIST.instead.isdisjoint(_phrases(part)):
        return not said[0].startswith("thank")
    if on_it and said[0] in lx.EXCEPTS and (named or all(map(is_small, part))):
        return True
    if Mark.DEFER not in kinds(part) or not _LIST.reassures.isdisjoint(said[:2]):
        return False
    if telling[0].mark is Mark.DEFER:
        return on_it or telling[0].text.split()[0] in lx.CONDITIONS
    return on_it and (named or "until" in said or len(telling) < 5)


def _phrases(part: Part) -> list[str]:
    return [*texts(part), *map(" ".join, pairwise(texts(part)))]
