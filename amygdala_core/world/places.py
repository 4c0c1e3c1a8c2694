"""Places whose files nobody expects to last: scratch, and the notes that agents keep for themselves."""

import os
import re
from collections.abc import Mapping

from amygdala_core.config.agent_layouts import LAYOUTS
from amygdala_core.model.cached import cached_property
from amygdala_core.model.effect import within
from amygdala_core.world.repository import repository_of

_TEMP_FOLDERS = ("/tmp", "/var/tmp", "/var/folders", "/dev/shm")
_MACOS_TEMP_FOLDERS = ("/private/tmp", "/private/var/tmp", "/private/var/folders")


class Places:
    """The places of one agent's environment."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env

    @cached_property
    def home(self) -> str:
        return _folder(self._env, "HOME")

    @cached_property
    def _temp(self) -> tuple[str, ...]:
        return tuple(filter(None, (*_TEMP_FOLDERS, *_MACOS_TEMP_FOLDERS, _folder(self._env, "TMPDIR"))))

    def is_temporary(self, path: str) -> bool:
        if self.home and within(path, self.home):
            return False
        return any(within(path, folder) for folder in self._temp)

    def is_bookkeeping(self, path: str) -> bool:
        """Whether this is the ledger's folder, or an agent's plans or memory."""
        return "/.pi/amygdala/" in path + "/" or bool(self._notes.match(path + "/"))

    @cached_property
    def _notes(self) -> re.Pattern[str]:
        moved = [(_folder(self._env, agent.variable), agent.below_variable, agent) for agent in LAYOUTS.values()]
        folders = [
            re.escape(os.path.join(top, below, "")) + re.escape(f"{note}/").replace(r"\*", "[^/]+")
            for top, below, agent in (*((self.home, each.user_folder, each) for each in LAYOUTS.values()), *moved)
            for note in (agent.notes if top else ())
        ]
        return re.compile("|".join(folders) or "(?!)")


def is_scratch(path: str, env: Mapping[str, str]) -> bool:
    """Whether a path lies in a temp folder, and neither in the home folder nor in a repository there."""
    return Places(env).is_temporary(path) and repository_of(path) is None


def _folder(env: Mapping[str, str], name: str) -> str:
    value = env.get(name, "")
    return os.path.realpath(value).rstrip("/") if os.path.isabs(value) and "\0" not in value else ""
