"""One call of a library function."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from amygdala_core.effects.inline.actions import Actions
from amygdala_core.effects.inline.values import Ref, text


@dataclass(frozen=True)
class Use:
    callee: Ref
    arguments: Sequence[object]
    options: Mapping[str, object]
    actions: Actions
    apply: Callable[..., object]  # calls one of the script's functions

    @property
    def method(self) -> str:
        return self.callee.name.rpartition(".")[2]

    @property
    def subject(self) -> object:
        return self.callee.subject

    def get(self, place: int, *names: str) -> object:
        """An argument by its place or its keyword."""
        return self.arguments[place] if place < len(self.arguments) else self.option(*names)

    def option(self, *names: str) -> object:
        """A keyword argument, or a field of an object of options as JavaScript passes them."""
        tables = [self.options, *(argument for argument in self.arguments if isinstance(argument, dict))]
        return next((table[name] for table in tables for name in names if name in table), None)

    def text(self, place: int, *names: str, default: str = "") -> str:
        value = self.get(place, *names)
        return default if value is None else text(value)
