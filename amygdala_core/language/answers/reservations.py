"""What comes with a yes: a reservation, a limit, or words about something else."""

from itertools import pairwise

from amygdala_core.language.answers.answer_words import AGAINST, FIRM, Mark, Part, kinds
from amygdala_core.language.answers.objections import followed, is_a_ban, objects_to
from amygdala_core.language.answers.subject import Subject
from amygdala_core.language.data import english
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.phrases import is_name

_LIST = english("answers/reservations").words


def after_a_yes(parts: list[Part], subject: Subject) -> list[Part]:
    """Of the parts after a firm yes, those that bear on its step. A bare no always does."""
    noes = [part for part in parts if kinds(part) == {Mark.NO} and len(part) < 3]
    return [part for part, about in followed(subject, parts) if _is_a_reservation(part, subject, about)] + noes


def _is_a_reservation(part: Part, subject: Subject, about: bool) -> bool:
    """`about` says whether the talk is of the step. A condition or a delay counts even if it is not."""
    telling, texts = _telling(part), {token.text for token in part}
    if subject.is_meant(part) is False and is_a_ban(part):
        inside = subject.removes and "touch" in texts and not any(map(is_name, texts))
        return inside or "until" in texts or not texts.isdisjoint(subject.verbs | lx.REMOVE)
    delays = any(token.mark is Mark.DEFER and token.text not in lx.QUESTIONS for token in part)
    if not telling or delays or telling[0].mark in (Mark.LIMIT, Mark.DEFER) or Mark.WANTED in kinds(part):
        return True
    return objects_to(subject, part) if about else subject.removes and limits(part)


def is_about_another_step(part: Part, proposed: frozenset[str]) -> bool:
    """ "But don't push yet" or "tests later", where the proposal has no such word."""
    texts = [token.text for token in part]
    at = next((at for at, text in enumerate(texts) if text not in _LIST.before_a_step), 0)
    barred = texts[-1] == "later" or not {"not", "don't", "no"}.isdisjoint(texts[:at])
    others = lx.VERBS - proposed - lx.REMOVE - lx.NO_EDIT - {"run"}
    return barred and part[at].mark is Mark.OTHER and lx.base(lx.stem(texts[at])) in others


def voids(part: Part) -> bool:
    """Whether a part voids a yes. Far into a remark, a word of time or doubt is about something else."""
    telling = _telling(part)
    long = len(part) > 5 and part[0].mark is not Mark.LIMIT and (part[0].text in _LIST.remarks or len(telling) > 4)
    texts = [token.text for token in part]
    waits = texts[-1] == "first" or ("before", "you") in pairwise(texts) or not _LIST.puts_off.isdisjoint(texts)
    waits &= not texts[0].startswith("thank")
    remark = (long and not waits) or any(token.text in _LIST.reassures for token in part[:2])
    marks = kinds(telling[:1]) | kinds(telling) & {Mark.NO, Mark.WANTED} if remark else kinds(telling)
    return bool(marks & AGAINST) or (len(telling) == 1 and telling[0].text in lx.EXCEPTS)


def limits(part: Part) -> bool:
    """Whether a part is "only X", "but not X" or "keep X", for some thing X."""
    telling = _telling(part)
    opens = telling[:1] and (telling[0].mark is Mark.LIMIT or telling[0].text in ("not", "keep", "leave"))
    return bool(opens) and Mark.OTHER in kinds(telling) and Mark.DEFER not in kinds(telling)


def _telling(part: Part) -> Part:
    """Without the words that are a yes or say nothing."""
    return [token for token in part if token.mark not in (Mark.IDLE, Mark.MILD, *FIRM)]
