"""All the facts of one event, and the handing of some of them to a check."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from inspect import isclass
from typing import Any, Self, TypeVar, cast, get_type_hints

from amygdala_core.guard.facts.dialogue.policy import Dialogue
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal import Journal
from amygdala_core.journal.database import Database, ReadOnly

_T = TypeVar("_T")


@dataclass(frozen=True, kw_only=True)
class Facts(Scene):
    """For the pipeline alone. A fact is made when first asked for, so an ordinary step pays for none.

    A fact is any class whose constructor asks for other facts by their types, down to the `Scene`, the `Dialogue`
    and the `Database`, which comes as a handle that cannot write. So each table of the journal is one too.
    """

    journal: Journal
    load_dialogue: Callable[[], Dialogue]
    _made: dict[type, object] = field(default_factory=dict, init=False)

    def give(self, function: Callable[..., _T]) -> _T:
        """Calls a function or a class with the facts that its parameters are annotated with."""
        return function(*map(self.get, _needs(function)))

    def knowing(self, fact: object) -> Self:
        """With a fact that only the pipeline can make."""
        self._made[type(fact)] = fact
        return self

    def get(self, kind: type[_T]) -> _T:
        if kind is Scene:
            return cast(_T, self)
        if kind not in self._made:
            self._made[kind] = self._make(kind)
        return cast(_T, self._made[kind])

    def _make(self, kind: type) -> object:
        if kind is Database:
            return ReadOnly(self.journal)
        return self.load_dialogue() if kind is Dialogue else self.give(kind)


@cache
def _needs(function: Any) -> list[type]:
    hints = get_type_hints(function.__init__ if isclass(function) else function)
    return [kind for name, kind in hints.items() if name != "return"]
