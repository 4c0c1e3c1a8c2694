"""The turn that has just ended, as the parts of its receipt read it."""

from collections.abc import Iterable
from copy import copy

from amygdala_core.config.redaction import excerpt
from amygdala_core.guard.facts.edits import Edits
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.receipts import TaggedStep, TurnRecord
from amygdala_core.journal.steps import Step
from amygdala_core.model.event import Outcome
from amygdala_core.model.receipt import Line, State, Topic

_TEXT, _COMMAND = 300, 120
_STEPS = 1_000  # so that the end of a very long turn costs no more


class Turn:
    def __init__(self, scene: Scene, record: TurnRecord, edits: Edits) -> None:
        self.record, self.conversation, self.number = record, scene.conversation.id, scene.conversation.turn
        before = record.before(self.conversation, self.number, _STEPS)
        self.after = before.id if before else 0  # the steps that are read have higher ids
        self.unread = before if before and before.turn == self.number else None  # its last step that is not
        self._edits, self.edits = edits, edits.since(self.after)

    def reaching_back(self, after: int) -> "Turn":
        """With the earlier steps whose ids are higher than that."""
        longer = copy(self)
        longer.after, longer.edits = after, self._edits.since(after)
        return longer

    def tagged(self, topics: Iterable[Topic]) -> list[TaggedStep]:
        return self.record.tagged(self.conversation, self.after, topics)

    def step(self, id: int) -> Step | None:
        return found.step if (found := self.record.step(id)) else None


def line(topic: Topic, state: State, text: str, step: Step | None, *, off: bool = False) -> Line:
    number, command = (step.number, excerpt(" ".join(step.command.split()), _COMMAND)) if step else (0, "")
    return Line(topic, state, excerpt(text, _TEXT), number, command, off)


def outcome(each: TaggedStep, topic: Topic) -> State:
    """Of this one part of the step. A failure that may belong to another part is unknown."""
    if f"-{topic}" in each.tags:
        return State.BAD
    return State.GOOD if f"+{topic}" in each.tags or each.step.outcome is Outcome.WORKED else State.UNKNOWN
