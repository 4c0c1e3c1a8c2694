"""The default judge: plain code, over what the families have found out about an event."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from amygdala_core.judge.interface import Answer, Ask, Option, Probability, Rating, Reply, Unknown
from amygdala_core.judge.questions import Form, Question

MODEL = "built-in"


@dataclass(frozen=True)
class BuiltInJudge:
    """`known` holds, by question, an option's or a level's name, or "yes". Finding nothing is not knowing."""

    known: Mapping[str, str]

    def answer(self, asks: Sequence[Ask]) -> Reply:
        return Reply(MODEL, tuple(certain(ask.question, self.known.get(ask.question.id, "")) for ask in asks))


def certain(question: Question, name: str) -> Answer:
    """The answer of that name, with no doubt about it."""
    if question.form is Form.PROBABILITY and name:
        return Probability(float(name == "yes"))
    if name not in question.options:
        return Unknown("code cannot tell")
    chances = {option: float(option == name) for option in question.options}
    return Option(name, chances) if question.form is Form.OPTION else Rating(list(chances).index(name), chances)
