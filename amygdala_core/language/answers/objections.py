"""Whether words against something are against a given step, or against another thing.

People rarely say what they object to: "no, don't", "cancel that". So the parts are read in order, and each is about
the step until one brings up other work or another thing.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

from amygdala_core.language.answers.answer_words import Mark, Part, Token, kinds
from amygdala_core.language.data import english
from amygdala_core.language.statements import Clause, Words
from amygdala_core.language.targets.referents import referents
from amygdala_core.language.words import frames
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.phrases import is_name, phrases
from amygdala_core.language.words.spoken import spoken

_LIST = english("answers/objections").words
_ANSWER = english("answers/answer_words").words
_CANCELS = _ANSWER.cancels | _ANSWER.waits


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
        if at is not None and any(token.text in _LIST.any_request for token in before):
            return True
        if at is None or part[at].mark is Mark.OTHER:
            verb = next((token.text for token in after if not _is_small(token)), "")
            if not (self._is_its_verb(verb) or verb in _LIST.any_verb or (at is not None and self._is_its(verb))):
                return False if frames.is_verb(verb) and part[1:] else None
        elif part[at].text in _CANCELS and not _has_an_object(after):
            after = []
        own = list(takewhile(lambda t: t.text not in _LIST.remarks and t.mark is not Mark.DEFER, after[1:]))
        if own and own[0].text in ("it", "them"):
            before, own = [], []
        subject = self._thing(before[::-1])
        if thing := self._thing([*after[:1], *own]) or subject:
            same = all(map(self._is_its, [word for word in thing if is_name(word)] or thing))
            pointed = any(token.text in _LIST.points or is_name(token.text) for token in (*before, *after[:1]))
            if same or thing is not subject or pointed:
                return same
        return True if any(self._is_its_verb(token.text) for token in part) else None

    def _thing(self, part: Part) -> list[str]:
        """The first run of words that name something."""
        names = [
            "" if _is_small(token) or self._is_its_verb(token.text) or token.text in _LIST.any_verb else token.text
            for token in part
        ]
        return list(takewhile(bool, dropwhile(lambda name: not name, names)))

    def _is_its(self, word: str) -> bool:
        return plain(word) in self.things

    def _is_its_verb(self, word: str) -> bool:
        return not self.verbs.isdisjoint((lx.base(lx.stem(word)), lx.verb_of(word)))


def _followed(subject: Subject, parts: Sequence[Part], *, on_it: bool = True) -> Iterator[tuple[Part, bool]]:
    """Each part, and whether the talk is of the step there. `on_it` says whether it was before them."""
    meant = [subject.is_meant(part) for part in parts]
    for at, part in enumerate(parts):
        named, texts = meant[at], {token.text for token in part}
        following = parts[at + 1] if parts[at + 1 :] else []
        if named is None and not texts.isdisjoint(_ANSWER.cancels if following else _CANCELS):
            named = True
        elif named is None and _objects(part) and sign(following) is not None and meant[at + 1] is False:
            named = False  # "oh wait, not the PDF"
        on_it = on_it if named is None else named
        yield part, on_it


def against(subject: Subject, parts: Sequence[Part], *, on_it: bool) -> list[Part]:
    """The parts that object to the step. "It isn't right" only reports, unless it names the step."""
    return [
        part
        for part, about in _followed(subject, parts, on_it=on_it)
        if about and (_objects(part) or (sign(part) is not None and subject.is_meant(part)))
    ]


def _objects(part: Part) -> bool:
    """Whether a part says no, stop, or keep."""
    return (at := sign(part)) is not None and part[at].mark is not Mark.OTHER and part[at].text not in _LIST.reports


def sign(part: Part) -> int | None:
    """Where the word against something stands, or else a negation. "And stop" is only the end of the work."""
    for at, (mark, text) in enumerate(part):
        ends = text in ("stop", "wait") and at and part[at - 1].text in _LIST.before_an_end
        idle = text in _LIST.only_alone and kinds(part[:at] + part[at + 1 :])
        if (mark in (Mark.NO, Mark.WANTED) or text in _CANCELS) and not (ends or idle):
            return at
    return next((at for at, token in enumerate(part) if token.text in lx.NEGATIONS), None)


def _has_an_object(order: Part) -> bool:
    """ "Cancel the job" has, and "stop wrong project" has not."""
    first = next((token.text for token in order[1:] if token.text not in _LIST.particles), "")
    opens = first in lx.DETERMINERS - {"that", "this"} or lx.base(first) != first or is_name(first)
    return opens or order[0].text.endswith((" the", " my"))


def _is_small(token: Token) -> bool:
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
