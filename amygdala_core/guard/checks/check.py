"""A check is a function from facts to findings. Its parameters' types say which facts: see `Facts.give`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from amygdala_core.config.settings import Mode
from amygdala_core.guard.facts.situation import Situation
from amygdala_core.model.event import Point
from amygdala_core.model.verdict import Finding


@dataclass(frozen=True)
class Check:
    name: str  # its findings carry this name
    family: str
    points: tuple[Point, ...]
    run: Callable[..., Iterable[Finding]]
    default: Mode = Mode.ON
    # Called with the step's id when it begins to run and when it ends, in any mode, to keep what `run` will need.
    remember: Callable[[Situation, int], None] | None = None
    for_person: bool = False  # advice to the person: its findings are recorded, and never said to the agent
