"""Reads code that is given to an interpreter."""

from collections.abc import Callable, Sequence

from amygdala_core.effects.invocation import Invocation, Reading, spelled
from amygdala_core.model.effect import OPAQUE, Cost, Effect, Verb


def read_code(
    language: str, source: str, invocation: Invocation, run: Callable[[str | Sequence[str], str], Sequence[Effect]]
) -> Reading:
    return Reading([Effect(Verb.CHANGE, OPAQUE, cost=Cost.NONE, terms=spelled(" ".join(invocation.argv)))])
