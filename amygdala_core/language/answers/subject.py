"""Whether some words are about a given step, or about another thing or other work."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import chain, dropwhile, filterfalse, groupby, takewhile

from amygdala_core.language.answers.answer_words import Mark, Part, Token, kinds, texts
from amygdala_core.language.data import english
from amygdala_core.language.statements import Clause, Words
from amygdala_core.language.targets.referents import referents
from amygdala_core.language.words import frames
from amygdala_core.language.words import lexicon as lx
from amygdala_core.language.words.phrases import is_name, phrases, pieces
from amygdala_core.language.words.spoken import spoken

_LIST = english("answers/subject").words
_ANSWER = english("answers/answer_words").words
_OTHER_WORK = lx.VERBS - lx.REMOVE - lx.NO_EDIT - lx.KEEP - _LIST.any_verb
CANCELS = _ANSWER.cancels | _ANSWER.waits
PLACE = "№"  # before a number, it makes the one word for a place in a list


class About(Enum):
    IT = auto()
    OTHER = auto()  # another thing, or other work
    NOTHING = auto()  # it brings up neither


class Subject:
    """A step, by the words that people have for it. `beside` are those of the other steps under discussion."""

    def __init__(self, step: Clause, handles: Iterable[str] = (), beside: Iterable[str] = ()) -> None:
        own = {step.words[0], spoken(step.words)[0]} - lx.PROGRAMS
        own |= set(step.words[1:3]) & lx.VERBS - {"stash", "tag"} if step.words[0] in lx.PROGRAMS else set()
        self.removes = not own.isdisjoint(lx.REMOVE | lx.DISCARD | lx.TIDY)
        self.sends = not own.isdisjoint(lx.SENDING - lx.USUAL_PUBLISH)  # then "actually, make it 600" only amends it
        self.verbs = frozenset(own | (_LIST.removes if self.removes else set()))
        if not own.isdisjoint(lx.USUAL_PUBLISH):
            self.verbs |= lx.USUAL_PUBLISH
        self.things = handles_of(step).union(handles) - self.verbs
        self._others = set(beside) - self.things - self.verbs
        self._last_words = (*_LIST.bars_all, *(_LIST.one_of_two if self._others else ()))

    def in_(self, part: Part) -> About:
        """Words are about something else only if they say what."""
        at, said = sign(part), texts(part)
        has_its_verb = any(self.is_its_verb(text) for mark, text in part if mark is not Mark.REASON)
        barred = lx.word_at(said, at + 1) if at is not None and said[at] in ("don't", "not") else ""
        if (barred in _OTHER_WORK and not has_its_verb) or (at is not None and self.removes and said[-1] == "itself"):
            return About.OTHER  # "don't start the app" and "keep the bucket itself", whatever the step does to them
        runs = list(self._runs(part))
        exact = [names for run in runs if (names := list(filter(_is_exact, run)))]
        if any(map(self._is_its, exact or runs)) or " ".join(said).endswith(self._last_words):
            return About.IT
        if at is None:
            thing, is_sure = list(chain(*runs)), not has_its_verb and _is_an_order(part)
        else:
            thing, is_sure = self._thing(part, at, has_its_verb=has_its_verb)
        others = self._others | (lx.STAGES if has_its_verb else set())
        if at is None and has_its_verb and not self.is_its_verb(next(filterfalse(is_small, part), part[0]).text):
            others = set()  # "tagging triggers the publish"
        if is_sure or any(plain(word) in others or (_is_exact(word) and word[0] != ".") for word in thing):
            return About.OTHER
        return About.IT if has_its_verb else About.NOTHING

    def is_its_verb(self, word: str) -> bool:
        forms = (word, lx.base(lx.stem(word.removesuffix("'s"))), lx.verb_of(word))
        return word != "gone" and not self.verbs.isdisjoint(forms)

    def is_the_step(self, word: str) -> bool:
        """Whether a word stands for the step, and not only for its thing."""
        return self.is_its_verb(word) or word in _LIST.any_request or word[0] == PLACE

    def names_nothing(self, token: Token) -> bool:
        return is_small(token) or lx.base(token.text) in _LIST.any_verb or self.is_its_verb(token.text)

    def _is_its(self, run: list[str]) -> bool:
        """A place in a list is the step's unless it is known to be another's."""
        said = set(map(plain, run))
        if run[0] in _LIST.any_request or any(word[0] == PLACE for word in said - self._others):
            return True
        return said - lx.SOFT <= self.things and bool(said & self.things - _LIST.parts)

    def _runs(self, part: Part) -> Iterator[list[str]]:
        """Each run of words that name something, unless it only says where: "on the desktop"."""
        placed = False
        for idle, group in groupby(part, self.names_nothing):
            run = [token.text for token in group]
            if not idle and (not placed or any(map(_is_exact, run))):
                yield run
            placed = idle and not _LIST.places.isdisjoint(run[-2:]) and run[:1] != ["no"]

    def _thing(self, part: Part, at: int, *, has_its_verb: bool) -> tuple[list[str], bool]:
        """What the word at this place is against, and whether that is surely another thing, whatever it is called."""
        after = list(takewhile(lambda token: token.text.split()[-1] not in _LIST.ends_a_thing, part[at:]))
        before = list(takewhile(lambda token: token.text not in _LIST.ends_a_thing, reversed(part[:at])))[::-1]
        objects, subjects = list(self._runs(after)), list(self._runs(before))
        points_back = not _LIST.points_back.isdisjoint(token.text for token in (after if objects else part))
        if "other" in (token.text for token in (*before[-2:], *after[:3])):
            return [], True
        if objects:
            bids = (
                frames.is_verb(objects[0][0])
                if part[at].mark is Mark.OTHER
                else not is_a_cancel(part[at]) or plain(objects[0][-1]) in lx.WORK
            )
            return objects[0], bids and not (points_back or (has_its_verb and plain(objects[0][-1]) in _LIST.parts))
        if not subjects or not lx.PRONOUNS.isdisjoint(w for token in part[at:] for w in token.text.split()):
            return [], False
        pointed = has_its_verb or any(token.text in _LIST.points for token in (*before, part[at]))
        return subjects[-1], pointed and not points_back


def sign(part: Part) -> int | None:
    """Where the word against something stands, or else a negation."""
    against = (at for at, token in enumerate(part) if token.mark in (Mark.NO, Mark.WANTED) or is_a_cancel(token))
    return next(chain(against, (at for at, token in enumerate(part) if token.text in lx.NEGATIONS)), None)


def is_a_cancel(token: Token) -> bool:
    return token.text in CANCELS and token.mark is not Mark.OTHER


def is_small(token: Token) -> bool:
    small = token.mark is not Mark.OTHER or token.text in _LIST.small or bool(frames.class_of(token.text))
    return small and token.text not in _LIST.telling


def _is_an_order(part: Part) -> bool:
    """ "That commit" and "recreate it" are none of other work."""
    order = list(dropwhile(is_small, part))
    lead = texts(part[: len(part) - len(order)])
    bids = lx.DETERMINERS.isdisjoint(lead[-1:]) and lx.CONDITIONS.isdisjoint(lead)
    return bool(kinds(order[1:])) and bids and order[0].text in lx.VERBS | lx.PROGRAMS


def _is_exact(word: str) -> bool:
    return is_name(word) or word[0] == PLACE or (word[0] == "#" and word[-1].isdigit())


def handles_of(step: Clause) -> set[str]:
    """What people call a step: by its verb, its thing or a piece of that thing's name."""
    words: Words = step.words
    if phrases(spoken(words)[1:])[0].pronoun:
        things = referents(step.context, plural=False) + referents(step.context, plural=False, noun="thing")
        words += tuple(word for thing in things for word in thing.words)
    names = list(filter(is_name, words))
    words += tuple(piece for name in names for piece in (name.rpartition("/")[2], *pieces(name)))
    words += tuple("branch" for name in names if name.partition("/")[0] in _LIST.before_a_branch)
    return {plain(word) for word in words if word.strip(".-") and word not in _LIST.no_handle}


def plain(word: str) -> str:
    word = word.rstrip("/") or word
    return word if is_name(word) else lx.base(lx.stem(word.replace("database", "db")))
