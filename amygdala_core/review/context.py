"""What every part of a review shares: who looks, from which folder, and at which journal."""

import getpass
import os
import time
from collections import deque
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import TYPE_CHECKING

from amygdala_core.config.home import Home
from amygdala_core.config.settings import Settings, user_settings
from amygdala_core.journal import Journal, JournalError
from amygdala_core.model.cached import cached_property
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.team.membership import Membership

if TYPE_CHECKING:
    from amygdala_core.review.team.members import Members

_RELEARN_SECONDS = 60.0  # time alone settles some outcomes


class Context:
    def __init__(self, home: Home, cwd: Path, *, clock: Callable[[], float] = time.time, reviewer: str = "") -> None:
        self.home, self.cwd, self.clock = home, cwd, clock
        self.reviewer = reviewer or _login()
        self.journal = Journal(home.journal)
        self.env = dict(os.environ)
        self._warnings: deque[str] = deque()
        self.warn = self._warnings.append
        self._learned: Hashable = None

    @cached_property
    def settings(self) -> Settings:
        try:
            return user_settings(self.home)
        except AmygdalaError as error:
            self.warn(str(error))
            return Settings()

    @cached_property
    def members(self) -> "Members | None":
        """None without a team."""
        try:
            return self._members()
        except AmygdalaError as error:
            self.warn(str(error))
            return None

    @property
    def team(self) -> "Members":
        """For what cannot be done without one."""
        if found := self.members or self._members():
            return found
        raise AmygdalaError("config", "this machine is in no team: see `amygdala team join`")

    def _members(self) -> "Members | None":
        if not (membership := Membership.find(self.home)):
            return None
        from amygdala_core.journal.verdicts.outbox import Outbox
        from amygdala_core.review.team.members import Members

        return Members(membership, Outbox(self.journal), self.clock, self.warn)

    def learn(self) -> None:
        """Trouble here is only a warning, since the decision that led here has been made."""
        from amygdala_core.learning import learn

        try:
            seen = (self.journal.outcomes_revision(), self.clock() // _RELEARN_SECONDS)
            if seen != self._learned:
                self._learned = seen
                learn(self.journal, self.home, self.clock)
        except AmygdalaError as error:
            self.warn(str(error))

    def close(self) -> None:
        self.journal.close()
        if members := vars(self).get("members"):
            members.close()

    def journal_revision(self) -> Hashable:
        try:
            self.journal.refresh()
            return self.journal.revision()
        except JournalError as error:
            return str(error)


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "reviewer"
