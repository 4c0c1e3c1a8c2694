"""What the journal has on record of one conversation and its project."""

import sys
from collections.abc import Iterable, Sequence

from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.conversations import Conversations
from amygdala_core.journal.database import Database
from amygdala_core.journal.memory.marks import Mark, MarkKind, Marks
from amygdala_core.journal.steps import Look, Step, Steps, storable
from amygdala_core.journal.verdicts.findings import Findings
from amygdala_core.journal.verdicts.related_holds import RelatedHolds
from amygdala_core.model.effect import Target
from amygdala_core.model.event import Utterance
from amygdala_core.model.hold import Hold, HoldState


class History:
    def __init__(self, scene: Scene, db: Database, steps: Steps, related: RelatedHolds) -> None:
        self._conversation, self._project = scene.conversation, scene.project
        self._db, self._steps, self._related = db, steps, related

    def steps(self, limit: int, before: int = sys.maxsize) -> list[Step]:
        """The latest first."""
        return self._steps.recent(self._conversation.id, limit, before)

    def acting_at(self, moment: float, slack: float = 0.0) -> list[Step]:
        return self._steps.acting_at(self._conversation.id, moment, slack)

    def looks(
        self, shows: Iterable[str], names: Iterable[str] | None = None, seeking: Iterable[str] = ()
    ) -> list[Look]:
        return self._steps.looks(self._conversation.id, shows, names, seeking)

    def marks(self, kinds: Iterable[MarkKind], paths: Iterable[str] | None = None) -> list[Mark]:
        return Marks(self._db).find(self._conversation.id, kinds, paths)

    def said(self) -> list[Utterance]:
        return list(Conversations(self._db).utterances(self._conversation.id).values())

    def said_at(self, turn: int, quote: str) -> float:
        return Conversations(self._db).said_at(self._conversation.id, turn, quote)

    def sent_back(self, check: str | None = None) -> bool:
        """Whether a reply was sent back in this turn, by this check or by any."""
        return Findings(self._db).sent_back(self._conversation, check)

    def was_said(self, note: str) -> bool:
        """Whether the agent has had this note, in any turn."""
        return Findings(self._db).was_said(self._conversation.id, note)

    def holds_about(self, state: HoldState, targets: Iterable[Target], rule: str = "") -> list[Hold]:
        return self._related.about(state, self._project, targets, rule=rule)

    def held_on(self, targets: Sequence[Target], rule: str) -> list[Hold]:
        """The open holds in which this rule objects to nothing but these targets."""
        stored = set(map(storable, targets))
        found = self.holds_about(HoldState.OPEN, targets) if targets else []
        own = ((hold, {t for s in hold.case.stakes if s.rule == rule for t in s.targets}) for hold in found)
        return [hold for hold, held in own if held and held <= stored]
