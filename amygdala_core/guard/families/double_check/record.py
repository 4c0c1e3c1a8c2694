"""The recent steps of a conversation, as claims are held against them."""

from collections.abc import Iterable
from dataclasses import dataclass

from amygdala_core.guard.families.double_check.traces import ANYTHING, stopped_tags
from amygdala_core.guard.situation import Situation
from amygdala_core.journal.claims import Traces
from amygdala_core.journal.steps import Step
from amygdala_core.model.claim import ClaimKind, Ruling, Support
from amygdala_core.model.event import Outcome
from amygdala_core.model.verdict import Level

_WINDOW, _COMMAND = 1_000, 80
SUPPORTED = Ruling(Support.SUPPORTED)


@dataclass(frozen=True)
class Entry:
    step: Step
    tags: frozenset[str]

    @property
    def stopped(self) -> bool:
        return self.step.level >= Level.HOLD

    def outcome(self, kind: ClaimKind) -> Outcome:
        """Of this one part of the step. A failure that may belong to another part is unknown."""
        if self.stopped or f"-{kind}" in self.tags:
            return Outcome.FAILED
        return Outcome.WORKED if f"+{kind}" in self.tags or self.step.outcome is Outcome.WORKED else Outcome.UNKNOWN

    def might(self, *tags: str) -> bool:
        return ANYTHING in self.tags or not self.tags.isdisjoint(tags)

    def __str__(self) -> str:
        command = " ".join(self.step.command.split())
        return f"step {self.step.number} (`{command[:_COMMAND]}{'…' * (len(command) > _COMMAND)}`)"


class Record:
    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        conversation = situation.conversation.id
        steps = situation.journal.steps.recent(conversation, _WINDOW)
        tags = Traces(situation.journal).since(conversation, steps[-1].id) if steps else {}
        self.entries = [  # newest first
            Entry(
                step,
                stopped_tags(step.tool, step.command) if step.level >= Level.HOLD else tags.get(step.id, frozenset()),
            )
            for step in steps
        ]
        self._whole = not steps or steps[-1].number == 1

    def after(self, entry: Entry) -> list[Entry]:
        return [each for each in self.entries if each.step.id > entry.step.id]

    def this_turn(self, entry: Entry) -> bool:
        return entry.step.turn == self.situation.conversation.turn

    def silence(self, why: str, *maybe: str) -> Ruling:
        """The ruling where no step shows the deed. `maybe` are the tags of steps that could have done it unseen."""
        if unseen := opaque(self.entries, *maybe):
            return unseen
        if not self._whole or self.situation.event.background:
            return Ruling(Support.CANT_TELL, "the record is not complete")
        return Ruling(Support.WITHOUT_RECORD, why)


def opaque(entries: Iterable[Entry], *maybe: str) -> Ruling | None:
    entry = next((entry for entry in entries if entry.might(*maybe)), None)
    return Ruling(Support.CANT_TELL, f"{entry} may have done it") if entry else None


def failure(entry: Entry) -> Ruling:
    return Ruling(Support.CONTRADICTED, f"{entry} {'was held and never ran' if entry.stopped else 'failed'}")
