"""Asks as the body of a request, and a server's answers as ours. The SDK checks neither size nor sense."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from amygdala_core.config.redaction import MASK, excerpt
from amygdala_core.judge.interface import Answer, Ask, Option, Probability, Rating, Unknown
from amygdala_core.judge.questions import Form, Question

_TYPES = {Form.PROBABILITY: "noul", Form.OPTION: "choice", Form.LEVEL: "score"}
_BYTES = 60_000  # leaves room under 64 KiB for the model's name
_FIELD, _MEANING, _SHORTEST = 12_000, 300, 40
_SHORTEST_KEY = 8  # a shorter one is a placeholder, and may be an ordinary word
_ROUNDING = 0.05


def request(asks: Sequence[Ask], key: str) -> tuple[dict[str, str], dict[str, Any]]:
    """The state and the questions, redacted. Long texts lose their middle until the whole fits."""
    limit = _FIELD
    while True:
        body = _body(asks, key, limit)
        if len(json.dumps(body, ensure_ascii=False).encode()) <= _BYTES:
            return body
        if limit < _SHORTEST:
            raise ValueError("the questions alone are over 64 KiB")
        limit //= 2


def _body(asks: Sequence[Ask], key: str, limit: int) -> tuple[dict[str, str], dict[str, Any]]:
    def clean(text: str, most: int) -> str:
        return excerpt(text.replace(key, MASK) if len(key) >= _SHORTEST_KEY else text, most)

    state: dict[str, str] = {}
    questions: dict[str, Any] = {}
    for number, (name, ask) in enumerate(zip(names(asks), asks, strict=True), 1):
        question, wording = ask.question, ask.question.wording
        for field in question.fields:
            text = clean(ask.state[field], limit)
            if state.setdefault(field, text) != text:  # all questions share one state
                state[f"{field}_{number}"] = text
                wording = wording.replace(f"`{field}`", f"`{field}_{number}`")
        questions[name] = {"type": _TYPES[question.form], "instructions": wording}
        meanings = {option: clean(meaning, min(limit, _MEANING)) for option, meaning in question.options.items()}
        if question.form is not Form.PROBABILITY:
            questions[name]["criteria"] = meanings if question.form is Form.OPTION else list(meanings.values())
    return state, questions


def names(asks: Sequence[Ask]) -> list[str]:
    return [f"{ask.question.id}_{number}" for number, ask in enumerate(asks, 1)]


def validated(question: Question, given: Mapping[str, Any] | None) -> Answer:
    """`given` has passed the SDK, so its fields have the types that belong to its own `type`."""
    if given is None:
        return Unknown(f"no answer to the question {question.id}")
    if given["type"] != _TYPES[question.form]:
        return Unknown(f"the answer to {question.id} has the wrong type")
    out_of_range = Unknown(f"the answer to {question.id} is out of range")
    if question.form is Form.PROBABILITY:
        return Probability(given["noul"]) if 0 <= given["noul"] <= 1 else out_of_range
    options, chances = list(question.options), given["probabilities"]
    offered: Sequence[object] = options if question.form is Form.OPTION else range(len(options))
    if any(each not in offered for each in chances) or given.get("choice", options[0]) not in options:
        return Unknown(f"the answer to {question.id} has an option that was not offered")
    if not all(0 <= each <= 1 for each in chances.values()) or abs(sum(chances.values()) - 1) > _ROUNDING:
        return out_of_range
    probabilities = {name: chances.get(each, 0.0) for name, each in zip(options, offered, strict=True)}
    if question.form is Form.OPTION:
        return Option(given["choice"], probabilities)
    return Rating(given["score"], probabilities) if 0 <= given["score"] <= len(options) - 1 else out_of_range
