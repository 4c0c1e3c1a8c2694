"""Which changes in a conversation's state are worth a notice."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from amygdala_core.away.notices import Notice, about, of_hold
from amygdala_core.journal import Journal
from amygdala_core.journal.statuses import Statuses
from amygdala_core.model.hold import Evidence
from amygdala_core.model.status import STALLED_AFTER, AgentState, Status

LONG_TASK = 600.0  # seconds
_FOLLOWED = STALLED_AFTER + 120


@dataclass
class _Followed:
    since: float
    seen: float
    told: object = None
    holds: set[str] = field(default_factory=set)  # those that need no further notice


class Turns:
    """Follows the conversations that this process has heard from, until they have had time to stall."""

    def __init__(self, journal: Journal) -> None:
        self._statuses, self._holds = Statuses(journal), journal.holds
        self._followed: dict[int, _Followed] = {}

    def follow(self, conversation: int, at: float) -> None:
        self._followed.setdefault(conversation, _Followed(at, at)).seen = at

    def news(self, now: float) -> Iterator[Notice]:
        """Each once."""
        for status in self._statuses.of(list(self._followed), now) if self._followed else ():
            followed = self._followed[status.id]
            if status.ended or now - status.seen > STALLED_AFTER:
                yield from self._left_held(status, followed)
            event, text = _news(status)
            # Checks that stay red from turn to turn are one piece of news, and so is a circle that goes on.
            identity = event, "" if event == "stalled" else text, None if event == "failing" else status.turn
            if event and identity != followed.told and (status.ended or now) >= followed.since:
                followed.told = identity
                yield about(event, status.agent, status.project, text)
            elif status.state is AgentState.DONE and not event:
                followed.told = None
            if now - followed.seen > _FOLLOWED:
                del self._followed[status.id]

    def _left_held(self, status: Status, followed: _Followed) -> Iterator[Notice]:
        """A hold that evidence could lift was not announced when it opened. Now the agent has given up on it."""
        for hold in map(self._holds.get, sorted(set(status.holds) - followed.holds)):
            followed.holds.add(hold.id)
            announced = any(each.evidence is Evidence.WORD and not each.met for each in hold.case.requirements)
            if not announced and hold.opened_at >= followed.since:
                yield of_hold(hold)


def _news(status: Status) -> tuple[str, str]:
    """A hold has a notice of its own, and an agent that was sent back is still at work."""
    if status.state is AgentState.STALLED:
        return "stalled", f"{status.why}. Its task: {status.task}"
    if status.state is AgentState.ASKING or (status.state is AgentState.FAILING and status.ended):
        return status.state.value, status.why
    if status.ended and not status.state.needs_person and status.ended - status.turn_began >= LONG_TASK:
        return "finished", f"{status.why or status.state}. {status.reply}"
    return "", ""
