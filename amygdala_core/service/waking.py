"""Wakes an agent whose turn has ended, once a reviewer decides one of its holds. The words grant nothing."""

import threading
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace

from amygdala_core.agents import Adapter, adapter_for
from amygdala_core.agents.payload import parse
from amygdala_core.config.home import Home
from amygdala_core.model.event import Event, Point
from amygdala_core.model.hold import HoldState

_POLL_SECONDS = 0.5


class Sleepers:
    """The conversations whose wake hook is waiting, one hook for each. Thread-safe."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._lock = threading.Lock()
        self._waiting: dict[threading.Event, Event] = {}  # each end of a turn, by the flag that dismisses its hook
        self._woken: set[tuple[str, str]] = set()  # until their next reply

    def conversations(self) -> list[tuple[str, str]]:
        with self._lock:
            return [(stop.agent, stop.conversation) for over, stop in self._waiting.items() if not over.is_set()]

    def heard(self, event: Event) -> Event:
        """Dismisses the hook of an agent that is at work again. Returns the event as it is to be judged.

        An agent may mark its reply to a wake-up as following a send-back, which would spare it the checks.
        """
        with self._lock:
            for over, stop in self._waiting.items():
                if _outdates(event, stop):
                    over.set()
            if event.point is Point.STOP and not event.subagent and (event.agent, event.conversation) in self._woken:
                self._woken.remove((event.agent, event.conversation))
                return replace(event, again=False)
        return event

    def wait(self, agent: str, data: bytes, env: Mapping[str, str], connected: Callable[[], bool]) -> str:
        """What the hook wakes its agent with. Empty if there is nothing to wait for, or the adapter did the waking."""
        adapter, over = adapter_for(agent), threading.Event()
        stop = adapter.event(parse(data), env)
        if not stop or stop.point is not Point.STOP or stop.subagent or not adapter.can_wake(stop):
            return ""
        with self._lock:
            for earlier, other in self._waiting.items():
                if (other.agent, other.conversation) == (agent, stop.conversation):
                    earlier.set()
            self._waiting[over] = stop
        try:
            return self._watch(adapter, stop, over, connected)
        finally:
            with self._lock:
                del self._waiting[over]

    def _watch(self, adapter: Adapter, stop: Event, over: threading.Event, connected: Callable[[], bool]) -> str:
        from amygdala_core.guard.holds.briefing import line_for
        from amygdala_core.journal import Journal

        with closing(Journal(self._home.journal)) as journal:
            holds, earlier, awaited = journal.holds, None, set[str]()
            conversation = journal.conversations.number(stop.agent, stop.conversation)
            while conversation and connected():
                journal.refresh()
                waits = holds.open_for(conversation)  # read first, so that no decision falls between the two
                awaited |= waits
                own = holds.untold(conversation)
                # A release is for once, so it wakes only the last to try. A denial wakes each.
                denied = (hold for hold in map(holds.get, sorted(awaited - waits)) if hold.state is HoldState.DENIED)
                news = own + [hold for hold in denied if holds.last_tried_in(hold) != conversation]
                if not (waits or news):
                    break
                if news and news == earlier:  # so a subagent's waiting call has had time to take the release
                    printed = adapter.wake(stop, "Amygdala: " + "\n".join(map(line_for, news)))
                    self._woken.add((stop.agent, stop.conversation))
                    for hold in own:
                        holds.mark_told(hold)
                    return printed
                earlier = news
                if over.wait(_POLL_SECONDS):
                    break
        return ""


def _outdates(event: Event, stop: Event) -> bool:
    if event.agent != stop.agent or event.subagent:
        return False
    if event.conversation == stop.conversation:
        return event.point in (Point.PROMPT, Point.BEFORE)
    process = adapter_for(event.agent).layout.process_variable  # a hook would wake the process's next conversation
    return process in stop.env and stop.env[process] == event.env.get(process)
