"""The user's secrets that have no shape of their own, and are known only by where they are kept or given."""

import os
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from stat import S_ISREG

from amygdala_core.config.redaction import also_know, is_distinct, passwords_of
from amygdala_core.config.secret_flags import markings_with
from amygdala_core.config.text_files import decode
from amygdala_core.guard.facts.scene import Setup
from amygdala_core.guard.facts.secrets.text import assignments, is_env_file, values_in
from amygdala_core.model.event import Event
from amygdala_core.world import repository_of

_FILES, _BYTES = 20, 64_000
_CONVERSATIONS, _PASSWORDS = 200, 50


class GivenSecrets:
    """The passwords on each conversation's command lines, so that one is masked when later text repeats it.

    They are kept in memory alone: even a hash on disk would let a weak password be guessed.
    """

    def __init__(self) -> None:
        self._given: dict[tuple[str, str], tuple[str, ...]] = {}
        self._lock = threading.Lock()

    def learn(self, event: Event, setup: Setup) -> None:
        """Until the enclosing `knowing` ends, the user's marked flags and this command's passwords count too."""
        markings = markings_with((*setup.user.catalog, *setup.project.catalog))
        also_know((), markings)
        found = passwords_of(event.call.command[:_BYTES]) if event.call else []
        # A file's name must stay readable, or a command could blank it out of the user's later words.
        if found := [each for each in found if not os.path.lexists(os.path.join(event.cwd, each))]:
            also_know(found[:_PASSWORDS], markings)
            with self._lock:
                known = self._given.pop(key := (event.agent, event.conversation), ())
                self._given[key] = tuple(dict.fromkeys((*found, *known)))[:_PASSWORDS]
                if len(self._given) > _CONVERSATIONS:
                    del self._given[next(iter(self._given))]

    def of(self, event: Event) -> frozenset[str]:
        """These, and the user's own."""
        return own_secrets(event.cwd, event.env).union(self._given.get((event.agent, event.conversation), ()))


def own_secrets(cwd: str, env: Mapping[str, str]) -> frozenset[str]:
    """From the environment, and from the env files in this folder and at the root of its repository."""
    found = _values(tuple(env.items()))
    with suppress(OSError, ValueError):
        cwd = os.path.realpath(cwd)
        for folder in dict.fromkeys((repository_of(cwd) or cwd, cwd)):
            for path in _env_files(folder, os.stat(folder).st_ctime_ns):
                with suppress(OSError):
                    if S_ISREG((status := os.stat(path)).st_mode):
                        found |= _in_file(path, (status.st_ctime_ns, status.st_size))
    return found


@lru_cache(maxsize=64)
def _env_files(folder: str, _version: object) -> list[str]:
    return [os.path.join(folder, name) for name in sorted(filter(is_env_file, os.listdir(folder)))[:_FILES]]


@lru_cache(maxsize=64)
def _in_file(path: str, _version: object) -> frozenset[str]:
    with open(path, "rb") as file:
        data = file.read(_BYTES)
    return _values(tuple(assignments(decode(data, "replace")).items()))


@lru_cache(maxsize=16)
def _values(settings: tuple[tuple[str, str], ...]) -> frozenset[str]:
    texts = (value.text for value in values_in(dict(settings), ""))
    return frozenset(filter(is_distinct, texts))
