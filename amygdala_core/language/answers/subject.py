"""Whether some words are about a given step, or about another thing or other work."""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile

from amygdala_core.language.answers.answer_words import Mark, Part, Token, kinds
from amygdala_core.language.data import english
from amygdala_core.language.statements import Clause, Words
from amygdala_core.language.targets.referents import referents
from amygdala_core.language.words import frames
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.phrases import is_name, phrases
from amygdala_core.language.words.spoken import spoken

_LIST = english("answers/subject").words
_ANSWER = english("answers/answer_words").words
CANCELS = _ANSWER.cancels | _ANSWER.waits


class Subject:
    """Some steps, by the words that people have for them."""

    def __init__(self, steps: Sequence[Clause]) -> None:
        own = {word for step in steps for word in (step.words[0], spoken(step.words)[0])} - lx.PROGRAMS
        own |= {step.words[1] for step in steps if step.words[0] in lx.PROGRAMS and step.words[1:]} & lx.VERBS
        self.removes = not own.isdisjoint(lx.REMOVE | lx.DISCARD | lx.TIDY)
        self.verbs = frozenset(own | (_LIST.removes if self.removes else set()))
        if not own.isdisjoint(lx.USUAL_PUBLISH):
            self.verbs |= lx.USUAL_PUBLISH
        self.things = set[str]().union(*map(handles_of, steps)) | set(map(plain, _LIST.any_request))

    def is_meant(self, part: Part) -> bool | None:
        """False if the part is about another thing or other work. None if it brings up neither."""
        at = sign(part)
        before, after = part[: at or 0], part[at or 0 :]
        if any(token.text in _LIST.any_request for token in before) or _text(after) in _LIST.bars_all:
            return True
        if at is None or part[at].mark is Mark.OTHER:
            rest = list(dropwhile(is_small, after))
            if not (rest and self._leads_to_it(rest[0].text, denied=at is not None)):
                return False if _is_other_work(after, rest, denied=at is not None) else None
        elif part[at].mark is not Mark.WANTED and part[at].text not in lx.NEGATIONS and not _has_an_object(after):
            after = []
        named = self._is_named(before, after)
        return True if named is None and any(self._is_its_verb(token.text) for token in part) else named

    def _leads_to_it(self, word: str, *, denied: bool) -> bool:
        return self._is_its_verb(word) or word in _LIST.any_verb or (denied and plain(word) in self.things)

    def _is_named(self, before: Part, after: Part) -> bool | None:
        """By the thing after the sign, or else the one before it. That is another thing only with a "the" or a name."""
        own = list(takewhile(lambda t: t.text not in _LIST.ends_a_thing and t.mark is not Mark.DEFER, after[1:]))
        if _text(own[:1]) in ("it", "them"):
            return None
        if thing := self._thing([*after[:1], *own]):
            return self._is_its(thing)
        thing = self._thing(list(takewhile(lambda token: token.text not in ("it", "they"), reversed(before))))
        pointed = any(token.text in _LIST.points or is_name(token.text) for token in (*before, *after[:1]))
        return self._is_its(thing) if thing and (pointed or self._is_its(thing)) else None

    def _thing(self, part: Part) -> list[str]:
        """The first run of words that name something."""
        names = [
            "" if is_small(token) or self._is_its_verb(token.text) or token.text in _LIST.any_verb else token.text
            for token in part
        ]
        return list(takewhile(bool, dropwhile(lambda name: not name, names)))

    def _is_its(self, thing: list[str]) -> bool:
        return self.things.issuperset(map(plain, list(filter(is_name, thing)) or thing))

    def _is_its_verb(self, word: str) -> bool:
        return not self.verbs.isdisjoint((lx.base(lx.stem(word)), lx.verb_of(word)))


def sign(part: Part) -> int | None:
    """Where the word against something stands, or else a negation. "And stop" is only the end of the work."""
    for at, (mark, text) in enumerate(part):
        ends = text in ("stop", "wait") and at and part[at - 1].text in _LIST.before_an_end
        idle = text in _LIST.only_alone and kinds(part[:at] + part[at + 1 :])
        if (mark in (Mark.NO, Mark.WANTED) or text in CANCELS) and not (ends or idle):
            return at
    return next((at for at, token in enumerate(part) if token.text in lx.NEGATIONS), None)


def _text(part: Part) -> str:
    return " ".join(token.text for token in part)


def _is_other_work(part: Part, order: Part, *, denied: bool) -> bool:
    """Whether the end of a part, from its first telling word, is an order. "That commit" and "recreate it" are not."""
    lead = part[: len(part) - len(order)]
    bids = _text(lead[-1:]) not in lx.DETERMINERS and lx.CONDITIONS.isdisjoint(token.text for token in lead)
    return bool(order) and frames.is_verb(order[0].text) and bids and (denied or bool(kinds(order[1:])))


def _has_an_object(order: Part) -> bool:
    """ "Cancel the job" has, and "stop wrong project" has not."""
    first = next((token.text for token in order[1:] if token.text not in _LIST.particles), "")
    opens = first in lx.DETERMINERS - {"that", "this"} or lx.base(first) != first or is_name(first)
    return order[0].text.endswith((" the", " my")) or (opens and order[0].text not in _ANSWER.corrects)


def is_small(token: Token) -> bool:
    small = token.mark is not Mark.OTHER or token.text in _LIST.small or bool(frames.class_of(token.text))
    return small and token.text not in _LIST.telling


def handles_of(step: Clause) -> set[str]:
    """What people call a step: by its verb, its thing or a piece of that thing's name."""
    words: Words = step.words
    if phrases(words[1:])[0].pronoun:
        words += tuple(word for thing in referents(step.context, plural=False) for word in thing.words)
    pieces = [
        piece for word in filter(is_name, words) for piece in (word.rpartition("/")[2], *re.split(r"[/._@-]", word))
    ]
    pieces += ["branch" for word in words if re.fullmatch(r"(?:feat\w*|\w*fix|release)/[\w.-]+", word)]
    return {plain(word) for word in (*words, *pieces) if len(word) > 1 and word not in _LIST.no_handle}


def plain(word: str) -> str:
    return lx.base(lx.stem(word.rstrip("/").replace("database", "db")))
