"""Runs the sync thread while this machine is in a team. With no team, it imports nothing and starts nothing."""

import logging
import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from amygdala_core.config.home import Home
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.team.membership import VARIABLE, Membership

if TYPE_CHECKING:
    from amygdala_core.team.sync import Sync

_log = logging.getLogger(__name__)
_CATCH_UP_SECONDS = 2.0


class Link:
    """Thread-safe. Nothing here raises, or waits for the network before `close`."""

    def __init__(self, home: Home) -> None:
        self._home, self._lock = home, threading.Lock()
        self._env: dict[str, str] = {}
        self._sync: Sync | None = None
        self._trouble = ""

    @property
    def busy(self) -> bool:
        return bool((sync := self._sync) and sync.busy)

    def attend(self, env: Mapping[str, str]) -> None:
        """The resident process learns the variable from its hooks, and keeps it through one that lacks it."""
        with self._lock:
            if env.get(VARIABLE, "").strip() or VARIABLE not in self._env:
                self._env = {name: value for name, value in env.items() if value.strip()}
            member = self._member()
            if self._sync and not (self._sync.member == member and self._sync.running):
                self._sync.close(wait=False)
                self._sync = None
            if member and not self._sync:
                from amygdala_core.team.sync import Sync

                self._sync = Sync(self._home, member, self._env, lambda: self._member() == member)

    def catching_up(self) -> Callable[[], object] | None:
        """A short wait for what was decided while no thread listened. None if there is nothing to wait for."""
        if (sync := self._sync) and not sync.caught_up.is_set():
            return lambda: sync.caught_up.wait(_CATCH_UP_SECONDS)
        return None

    def ring(self) -> None:
        """Something may have changed that a reviewer waits for."""
        if self._sync:
            from amygdala_core.journal.verdicts.outbox import ring

            ring(self._home)

    def close(self) -> None:
        with self._lock:
            sync, self._sync = self._sync, None
        if sync:
            sync.close()

    def _member(self) -> Membership | None:
        try:
            return Membership.find(self._home, self._env)
        except AmygdalaError as error:
            if str(error) != self._trouble:
                _log.warning("team: %s", error)
            self._trouble = str(error)
            return None
