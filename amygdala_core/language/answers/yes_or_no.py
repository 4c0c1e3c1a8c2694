"""Whether words are a yes or a no, whatever they answer."""

from amygdala_core.language.answers import answer_words
from amygdala_core.language.answers.answer_words import AGAINST, FIRM, Mark, Part, kinds, texts
from amygdala_core.language.answers.objections import is_a_ban
from amygdala_core.language.data import english
from amygdala_core.language.foreign import answers, languages
from amygdala_core.language.statements import Words
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.text import tokens

_LIST = english("answers/yes_or_no").words
WORKS = lx.VERBS - _LIST.looks


def agrees(words: Words) -> bool | None:
    """Whether these opening words are a yes or a no. None if they are neither."""
    if languages.languages_of(text := " ".join(words[:40])):
        return answers.verdict(text)
    parts = [part for part in answer_words.parts(words[:40]) if kinds(part)]
    if parts and refuses(parts[0]):
        return False
    return True if parts and yes_of(parts[0]) and says_yes(parts) else None


def is_yes(text: str) -> bool:
    words = tokens(text[:200])
    reserved = any(kinds(part) & {*AGAINST, Mark.LIMIT} for part in answer_words.parts(words))
    return len(text) <= 40 and not reserved and bool(agrees(words))


def says_yes(parts: list[Part], *, firm: bool = False) -> bool:
    """A firm yes counts unless an order comes before it. A mild one counts beside reasons, and what builds on it."""
    found = list(map(yes_of, parts))
    if (at := next((at for at, mark in enumerate(found) if mark in FIRM), None)) is not None:
        return not any(part[0].text in WORKS for part in parts[:at] if not yes_of(part))
    others = [part for yes, part in zip(found, parts, strict=True) if not yes and part[1:]]
    plain = all(Mark.REASON in kinds(part) or (found[0] and _builds_on_it(part)) for part in others)
    return any(found) and plain and not firm


def yes_of(part: Part) -> Mark | None:
    """The mark of the yes that a part is. Words against it are for the caller to weigh."""
    for at, (mark, text) in enumerate(part):
        if text in _LIST.reported or mark in (Mark.NO, Mark.DEFER, Mark.LIMIT):
            break
        after = next((t for t in part[at + 1 :] if t.mark is not Mark.IDLE or t.text in _LIST.goes_on), None)
        ends = not after or after.mark in FIRM
        leads = after and (after.mark in (Mark.MILD, Mark.REASON) or after.text in _LIST.goes_on)
        before = texts(part[:at])
        governed = not (_LIST.governs.isdisjoint(before[-1:]) and _LIST.denies.isdisjoint(before[-4:]))
        if mark in FIRM and not governed and (ends or (leads and Mark.OTHER not in kinds(part[:at]))):
            return mark
    return Mark.MILD if kinds(part) - {Mark.REASON} == {Mark.MILD} else None


def refuses(part: Part) -> bool:
    """Whether a part is a no and little else: "nope", "yeah no", "no I need it"."""
    at = next((at for at, token in enumerate(part) if token.mark is Mark.NO), None)
    if at is None or kinds(part[:at]) & {Mark.OTHER, Mark.LIMIT} or part[0].text == "why":
        return False
    rest = part[at + 1 :]
    return not kinds(rest) & {Mark.OTHER, Mark.LIMIT} or (part[at].text != "don't" and rest[0].text in _LIST.after_no)


def _builds_on_it(part: Part) -> bool:
    """Whether a part goes on from a yes before it, and does not turn to something else."""
    if part[0].text in ("and", "then"):
        return part[1].text in lx.VERBS | lx.NEGATIONS
    return part[0].text in _LIST.goes_on or part[0].mark is Mark.LIMIT or is_a_ban(part)
