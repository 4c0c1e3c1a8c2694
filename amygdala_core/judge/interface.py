"""What every judge offers: a probability, an option or a level for each question, or unknown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from amygdala_core.judge.questions import Question

FIELD = 4_000  # the characters of one text that a chat model sees; a longer one loses its middle


class NoAnswerError(Exception):
    """What a chat model did instead, in our own words, because a server's may repeat the key or the request."""


@dataclass(frozen=True)
class Ask:
    question: Question
    state: Mapping[str, str]  # a text for each of the question's fields
    subject: str = ""  # tells several asks of one question apart


@dataclass(frozen=True)
class Probability:
    value: float  # of yes


@dataclass(frozen=True)
class Option:
    value: str
    probabilities: Mapping[str, float]


@dataclass(frozen=True)
class Rating:
    """An answer that is a level."""

    value: float  # the expected level, counted from zero
    probabilities: Mapping[str, float]  # by the level's name, lowest first


@dataclass(frozen=True)
class Unknown:
    cause: str = field(default="", compare=False)


UNSURE = Unknown("the model cannot tell")  # its own answer, and so no failure
Answer = Probability | Option | Rating | Unknown


@dataclass(frozen=True)
class Reply:
    model: str  # the version that answered; empty if none did
    answers: tuple[Answer, ...]  # one for each ask, in order


class Judge(Protocol):
    def answer(self, asks: Sequence[Ask]) -> Reply:
        """A failure is an `Unknown`, never an exception."""


@dataclass(frozen=True)
class Leaning:
    """The most doubt that an answer supports. `weight` is what a threshold is compared with."""

    name: str
    weight: float


def leaning(question: Question, answer: Answer) -> Leaning | None:
    """Reads the probabilities, since a model's own pick and confidence are not calibrated."""
    if isinstance(answer, Unknown):
        return None
    if isinstance(answer, Probability):
        return Leaning("yes", answer.value)
    chances = {name: answer.probabilities.get(name, 0.0) for name in list(question.options)[question.from_level :]}
    name = max(chances, key=chances.__getitem__)
    return Leaning(name, min(sum(chances.values()), 1.0) if isinstance(answer, Rating) else chances[name])
