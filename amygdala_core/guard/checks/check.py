"""A check is a function from facts to findings. Its parameters' types say which facts: see `Facts.give`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from amygdala_core.config.settings import Mode
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.model.event import Point
from amygdala_core.model.hold import Hold
from amygdala_core.model.verdict import Finding


@dataclass(frozen=True)
class Check:
    name: str  # its findings carry this name
    family: str
    subject: str  # what it watches for
    points: tuple[Point, ...]
    run: Callable[..., Iterable[Finding | Memo]]
    default: Mode = Mode.ON
    for_person: bool = False  # advice to the person: its findings are recorded, and never said to the agent
    settles: Callable[..., Iterable[Hold]] | None = None  # its holds that a step ends, where targets do not tell

    @property
    def watches(self) -> str:
        return self.subject
