"""A finding that stops a step, with what the agent and the reviewer need to know about it."""

from dataclasses import dataclass

from amygdala_core.guard.facts.cost import Price
from amygdala_core.model.hold import Evidence, Hold, Requirement, Stake
from amygdala_core.model.verdict import Finding, Stance


@dataclass(frozen=True)
class Objection(Finding):
    """Its message says what the step would do and lose. Its prices belong to one effect."""

    prices: tuple[Price, ...]
    stake: Stake
    stance: Stance
    loss: str
    requirements: tuple[Requirement, ...] = ()
    advice: str = ""  # another way out
    denial: Hold | None = None  # the hold in which a reviewer denied this

    @property
    def needs_person(self) -> bool:
        return any(each.evidence is Evidence.WORD and not each.met for each in self.requirements)
