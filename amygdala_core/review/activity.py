"""What the agents did and what the guard said to it, across every project."""

import os
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from amygdala_core.journal.activity import (
    IN_FALSE_REPLY,
    OLDEST,
    ActivityLog,
    Entry,
    EntryKind,
    Page,
    Place,
    Search,
    Summary,
)
from amygdala_core.journal.conversations import Conversation, Drop
from amygdala_core.journal.learning.outcomes import Outcomes
from amygdala_core.journal.learning.standing import StandingWords
from amygdala_core.model.cached import cached_property
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.verdict import Scored
from amygdala_core.review.context import Context

if TYPE_CHECKING:
    from amygdala_core.guard.facts.dialogue.cache import Dialogues
    from amygdala_core.guard.facts.dialogue.policy import Prohibition

__all__ = [
    "IN_FALSE_REPLY",
    "OLDEST",
    "PAGE",
    "Activity",
    "Drop",
    "Entry",
    "EntryKind",
    "Hooks",
    "Page",
    "Place",
    "Scored",
    "Search",
    "Series",
    "Standing",
    "Summary",
]

PAGE = 100
_BARS = 48
_BAR_MINUTES = (1, 5, 30, 180)
_EVERYTHING = Search()


@dataclass(frozen=True)
class Series:
    start: float
    seconds: int  # that each count covers
    steps: tuple[int, ...]
    interruptions: tuple[int, ...]  # holds, refusals and send-backs


@dataclass(frozen=True)
class Hooks:
    agent: str
    installed: bool | None  # for the user or in a known project; None if that cannot be told
    last_event: float | None


@dataclass(frozen=True)
class Standing:
    """A prohibition that the guard still applies."""

    conversation: int
    quote: str
    turn: int


class Activity:
    def __init__(self, context: Context) -> None:
        self._context, self._journal = context, context.journal
        self._log = ActivityLog(context.journal)
        self._parsing = threading.RLock()

    def conversations(self, search: Search = _EVERYTHING, limit: int = PAGE) -> list[Summary]:
        return self._log.conversations(search, limit)

    def conversation(self, id: int) -> Summary:
        if summary := self._log.conversation(id):
            return summary
        raise AmygdalaError("not_found", f"conversation {id} is not in the journal")

    def page(
        self,
        conversation: int | None,
        search: Search = _EVERYTHING,
        place: Place | None = None,
        *,
        newer: bool = False,
        size: int = PAGE,
    ) -> Page:
        """The latest entries of one conversation or of all. To turn the page, pass its `older` or its `newer`."""
        return self._log.page(conversation, search, place, size, newer=newer, advising=self._advising)

    def place_of(self, entry: Entry) -> Place | None:
        """Where to open the entry's conversation so that it is on the page. None if the latest page has it."""
        return None if entry in self.page(entry.conversation).entries else self._log.place_of(entry)

    def series(self, conversation: int | None = None) -> Series:
        """Up to now, or to a conversation's last event, at the finest scale that shows its last six days."""
        end = self._context.clock() if conversation is None else self.conversation(conversation).seen + 5
        last = int(end // 60)
        first = self._log.first_minute(conversation, last - _BARS * _BAR_MINUTES[-1]) or last
        minutes = next((each for each in _BAR_MINUTES if last // each - first // each < _BARS), _BAR_MINUTES[-1])
        since = (last // minutes - _BARS + 1) * minutes
        tallies = self._log.tallies(conversation, since, minutes)
        steps, interruptions = zip(*(tallies.get(bar, (0, 0)) for bar in range(_BARS)), strict=True)
        return Series(since * 60.0, minutes * 60, steps, interruptions)

    def hooks(self) -> list[Hooks]:
        """Of each agent that is on this machine, or that we have heard from."""
        from amygdala_core.agents import ADAPTERS, Setup
        from amygdala_core.review.hook_setup import hook_setup

        last = self._log.last_events()
        roots = {self._context.cwd, *(Path(root) for root, _ in self._journal.conversations.projects())}
        setups = [hook_setup(self._context.home, root, os.environ) for root in (None, *roots)]
        expected = [name for name, adapter in ADAPTERS.items() if adapter.present(setups[0])]

        def installed(agent: str, setup: Setup) -> bool | None:
            try:
                return bool(ADAPTERS[agent].commands(setup)) if agent in ADAPTERS else None
            except AmygdalaError:
                return None

        def anywhere(agent: str) -> bool | None:
            return any(installed(agent, setup) for setup in setups) or installed(agent, setups[0])

        found = [Hooks(agent, anywhere(agent), last.get(agent)) for agent in dict.fromkeys([*ADAPTERS, *last])]
        return [each for each in found if each.installed or each.last_event or each.agent in expected] or found[:1]

    def prohibitions(self, conversation: int) -> list[Standing]:
        """Each sentence once, however often it was said."""
        return list({p.quote: Standing(conversation, p.quote, p.turn) for p in self._standing(conversation)}.values())

    def drop(self, conversation: int, quote: str) -> None:
        """The guard forgets the prohibition from its next event on. The user can make it again by saying it again."""
        with self._parsing:
            places = [each.index for each in self._standing(conversation) if each.quote == quote]
            if not places:
                raise AmygdalaError("conflict", "that prohibition no longer stands")
            ids = list(self._journal.conversations.utterances(conversation))
            drop = Drop(quote, self._context.reviewer, self._context.clock())
            self._journal.conversations.drop(conversation, [ids[place] for place in places], drop)
            StandingWords(self._journal).drop(self.conversation(conversation).project, quote, drop.who, drop.at)

    def dropped(self, conversation: int) -> list[Drop]:
        return self._journal.conversations.drops(conversation)

    def catch_up(self) -> None:
        """Makes the newest findings known to `scores`."""
        Outcomes(self._journal).caught_up()

    def scores(self, findings: Iterable[int]) -> dict[int, Scored]:
        """Leaves out ids that are no check's finding."""
        return {id: flag.scored for id, flag in Outcomes(self._journal).of_findings(findings).items()}

    def vote(self, finding: int, vote: str) -> None:
        """`useful` or `false_alarm`."""
        from amygdala_core.learning import outcomes

        outcomes.vote(self._journal, finding, vote, self._context.reviewer, self._context.clock())

    def _standing(self, id: int) -> list["Prohibition"]:
        summary = self.conversation(id)
        conversation = Conversation(id, summary.agent, summary.project, summary.started, summary.prompts)
        with self._parsing:
            return self._dialogues.of(conversation, summary.project, str(Path.home())).prohibitions()

    @cached_property
    def _dialogues(self) -> "Dialogues":
        from amygdala_core.guard.facts.dialogue.cache import Dialogues

        return Dialogues(self._journal)

    @cached_property
    def _advising(self) -> frozenset[str]:
        from amygdala_core.guard.checks import CHECKS, remote

        return frozenset(check.name for check in (*CHECKS, *remote.CHECKS) if check.for_person)
