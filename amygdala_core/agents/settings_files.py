"""Reads an agent's JSON settings, and names what is wrong with them. It changes nothing."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from amygdala_core.agents.adapter import Obstacle
from amygdala_core.agents.payload import Payload, record
from amygdala_core.config import json_text
from amygdala_core.config.text_files import decode, fault

_UNREADABLE = (OSError, ValueError, RecursionError)


def project_root(cwd: Path) -> Path:
    """Where an agent that starts in this folder looks for the project's settings."""
    return next((folder for folder in (cwd, *cwd.parents) if (folder / ".git").exists()), cwd)


def settings_in(path: Path, *, comments: bool = True) -> Payload:
    """Empty for a file that is missing or no JSON object."""
    with suppress(*_UNREADABLE):
        return _parsed(path, comments)
    return {}


def unreadable(paths: Iterable[Path], so: str, *, comments: bool = True) -> Iterator[Obstacle]:
    """`so` says what follows from a file that cannot be read."""
    for path in dict.fromkeys(paths):
        try:
            _parsed(path, comments)
        except _UNREADABLE as error:
            yield Obstacle(f"{path} cannot be read ({fault(error)}), so {so}.", "Mend that file.")


def hooks_disabled(paths: list[Path]) -> list[Obstacle]:
    off = (path for path in dict.fromkeys(paths) if settings_in(path).get("disableAllHooks") is True)
    found = [Obstacle(f'"disableAllHooks" in {path} turns off the hooks.', "Remove that setting.") for path in off]
    return [*found, *unreadable(paths, "it may turn off the hooks")]


def _parsed(path: Path, comments: bool) -> Payload:
    text = (decode(path.read_bytes()).rstrip() if path.is_file() else "") or "{}"
    return record(json_text.loads(text) if comments else json.loads(text))
