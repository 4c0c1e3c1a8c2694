"""The default judge: plain code, over what the families have found out about an event."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from amygdala_core.judge.interface import Answer, Ask, Option, Probability, Rating, Reply, Unknown
from amygdala_core.judge.questions import Form

MODEL = "built-in"


@dataclass(frozen=True)
class BuiltInJudge:
    """`known` holds, by question, an option's or a level's name, or "yes". Finding nothing is not knowing."""

    known: Mapping[str, str]

    def answer(self, asks: Sequence[Ask]) -> Reply:
        return Reply(MODEL, tuple(map(self._answer, asks)))

    def _answer(self, ask: Ask) -> Answer:
        question, name = ask.question, self.known.get(ask.question.id, "")
        if question.form is Form.PROBABILITY and name:
            return Probability(float(name == "yes"))
        if name not in question.options:
            return Unknown("code cannot tell")
        certain = {option: float(option == name) for option in question.options}
        return Option(name, certain) if question.form is Form.OPTION else Rating(list(certain).index(name), certain)
