"""The user's secrets that have no shape of their own, and are known only by where they are kept."""

import os
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from stat import S_ISREG

from amygdala_core.config.redaction import is_distinct
from amygdala_core.config.text_files import encoding_of
from amygdala_core.guard.secret_text import assignments, is_env_file, values_in
from amygdala_core.world import repository_of

_FILES, _BYTES = 20, 64_000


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
    return _values(tuple(assignments(data.decode(encoding_of(data), "replace")).items()))


@lru_cache(maxsize=16)
def _values(settings: tuple[tuple[str, str], ...]) -> frozenset[str]:
    texts = (value.text for value in values_in(dict(settings), ""))
    return frozenset(filter(is_distinct, texts))
