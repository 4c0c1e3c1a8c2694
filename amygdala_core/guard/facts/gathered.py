"""All the facts of one event, and the handing of some of them to a check."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar, get_type_hints

from amygdala_core.guard.facts.cost import Costs
from amygdala_core.guard.facts.dialogue import Dialogue
from amygdala_core.guard.facts.doubt import UsersWords
from amygdala_core.guard.facts.evidence import Looks
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.ownership import Ownership
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal import Journal
from amygdala_core.journal.database import ReadOnly
from amygdala_core.journal.steps import Steps
from amygdala_core.model.cached import cached_property
from amygdala_core.model.price import Price

_Result = TypeVar("_Result")
_HANDED = {Costs: "costs", UsersWords: "words", Looks: "looks", History: "history", Ownership: "ownership"}


@dataclass(frozen=True, kw_only=True)
class Facts(Scene):
    """For the pipeline alone. Each fact is made when first asked for, so an ordinary step pays for none."""

    journal: Journal
    load_dialogue: Callable[[], Dialogue]

    def give(self, function: Callable[..., _Result]) -> _Result:
        """Calls a function with the facts that its parameters are annotated with.

        They are `Scene`, `Costs`, `UsersWords`, `Looks`, `History` and `Ownership`, and any table of the journal,
        such as `Sends`, which comes on a handle that cannot write.
        """
        return function(*map(self._fact, _needs(function)))

    def _fact(self, kind: Any) -> object:
        if kind in (Scene, Facts):
            return self
        return getattr(self, _HANDED[kind]) if kind in _HANDED else kind(ReadOnly(self.journal))

    @cached_property
    def history(self) -> History:
        return History(self.journal, self)

    @cached_property
    def ownership(self) -> Ownership:
        return Ownership(self.journal, self)

    @cached_property
    def costs(self) -> Costs:
        return Costs(self.journal, self, self.ownership)

    @cached_property
    def words(self) -> UsersWords:
        return UsersWords(self, self.history, self.load_dialogue())

    @cached_property
    def looks(self) -> Looks:
        return Looks(self, Steps(ReadOnly(self.journal)))

    @property
    def prices(self) -> tuple[Price, ...]:
        return self.costs.prices

    @property
    def dialogue(self) -> Dialogue:
        return self.words.dialogue


@cache
def _needs(function: Callable[..., object]) -> list[Any]:
    return [kind for name, kind in get_type_hints(function).items() if name != "return"]
