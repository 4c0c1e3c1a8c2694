"""Questions are versioned data, kept in `questions.toml`."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache
from pathlib import Path

MOST_OPTIONS = 26  # what every compatible server takes


class Form(StrEnum):
    PROBABILITY = "probability"
    OPTION = "option"
    LEVEL = "level"


@dataclass(frozen=True)
class Question:
    id: str
    version: int
    form: Form
    wording: str
    fields: tuple[str, ...]  # the texts that it is about
    threshold: float  # the weight from which an answer counts
    options: Mapping[str, str] = field(default_factory=dict)  # name and meaning; the first is harmless
    from_level: int = 1  # the lowest level that adds to an answer's weight

    @property
    def levels_that_count(self) -> list[str]:
        return list(self.options)[self.from_level :] if self.form is Form.LEVEL else []

    def offering(self, options: Mapping[str, str]) -> "Question":
        """With more options after its own, as many as fit."""
        added = [(name, meaning) for name, meaning in options.items() if name not in self.options]
        return replace(self, options=dict([*self.options.items(), *added][:MOST_OPTIONS]))


Questions = Callable[[str, str], Question]


def in_force(id: str, model: str) -> Question:
    """The only source of a wording or a threshold. The bundled ones are the same for every model.

    To override them, give the guard another function of this shape. It is called with the configured model's name
    for the wording, and with the version that answered for the threshold.
    """
    return bundled()[id]


@cache
def bundled() -> Mapping[str, Question]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["question"]
    return {e["id"]: Question(**e | {"form": Form(e["form"]), "fields": tuple(e["fields"])}) for e in entries}
