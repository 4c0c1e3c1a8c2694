"""What the journal has on record of one conversation and its project."""

import sys
from collections.abc import Iterable

from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal import Journal
from amygdala_core.journal.steps import Step
from amygdala_core.model.effect import Target
from amygdala_core.model.event import Utterance
from amygdala_core.model.hold import Hold, HoldState


class History:
    def __init__(self, journal: Journal, scene: Scene) -> None:
        self._journal, self._conversation, self._project = journal, scene.conversation, scene.project

    @property
    def live(self) -> bool:
        """False for a journal in memory, as in a replay, where the disk need not be as the steps left it."""
        return self._journal.path is not None

    def steps(self, limit: int, before: int = sys.maxsize) -> list[Step]:
        """The latest first."""
        return self._journal.steps.recent(self._conversation.id, limit, before)

    def said(self) -> list[Utterance]:
        return list(self._journal.conversations.utterances(self._conversation.id).values())

    def said_at(self, turn: int, quote: str) -> float:
        return self._journal.conversations.said_at(self._conversation.id, turn, quote)

    def sent_back(self) -> bool:
        """Whether a reply was sent back in this turn."""
        return self._journal.findings.sent_back(self._conversation)

    def holds_about(self, state: HoldState, targets: Iterable[Target]) -> list[Hold]:
        return self._journal.related_holds.about(state, self._project, targets)
