"""What each agent declares about itself in `agents/*/agent.toml`. The layers below know agents only by this."""

import json
import os
import re
import shlex
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

_TAIL = 32_768  # bytes of a transcript


@dataclass(frozen=True)
class Layout:
    """docs/adding-an-agent.md explains each key. Paths are relative to the user's folder or a project's."""

    package: str  # the folder in `agents/`
    name: str
    title: str
    program: str = ""
    resume: str = ""
    process_variable: str = ""
    headless: Sequence[str] = ()
    session_variables: Sequence[str] = ()
    project_folder: str = ""
    user_folder: str = ""
    variable: str = ""
    below_variable: str = ""
    transcripts: str = ""
    interruption: str = ""
    guide: str = ""
    notes: Sequence[str] = ()
    credentials: Sequence[str] = ()
    hook_file: str = ""
    settings: Sequence[str] = ()
    comments: bool = False
    switches: Sequence[str] = ()
    switch_names: Sequence[str] = ()
    switch_commands: Sequence[str] = ()
    handlers: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    event_key: str = ""
    event_key_is_common: bool = False
    one_command: bool = False
    denial: str = ""
    events: Mapping[str, str] = field(default_factory=dict)
    tools: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    instructions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    skills: Mapping[str, Any] = field(default_factory=dict)

    def user(self, env: Mapping[str, str], home: str = "~") -> Path:
        """The user's folder, wherever the environment has moved it."""
        moved = env.get(self.variable)
        folder = Path(moved, self.below_variable) if moved else Path(home, self.user_folder)
        return Path(os.path.expanduser(folder)).absolute()

    def folder(self, env: Mapping[str, str], project: Path | None) -> Path:
        return project / self.project_folder if project else self.user(env)

    def events_at(self, *points: str) -> list[str]:
        return [name for name, point in self.events.items() if point in points]


_FILES = Path(__file__).parents[1].glob("agents/*/agent.toml")
_DECLARED = (Layout(file.parent.name, **tomllib.loads(file.read_text("utf-8"))) for file in _FILES)
LAYOUTS = {each.name: each for each in sorted(_DECLARED, key=lambda each: (not each.hook_file, each.name))}
INSTALLABLE = [name for name, each in LAYOUTS.items() if each.hook_file]
PROGRAMS = [each.program for each in LAYOUTS.values() if each.program]


def resume_command(agent: str, conversation: str, folder: str) -> str:
    """The shell line that opens a conversation again, by the agent's own id. Empty if the agent has none."""
    layout = LAYOUTS.get(agent)
    if not (layout and layout.resume) or conversation.startswith("-"):
        return ""
    return f"cd {shlex.quote(folder)} && {shlex.join((layout.program, layout.resume, conversation))}"


def interrupted_since(agent: str, transcript: str, moment: float) -> bool:
    """Whether the person has cut a turn short. No hook runs then, so only the transcript's end tells."""
    layout = LAYOUTS.get(agent)
    if not (layout and layout.interruption and os.path.isfile(transcript)):
        return False
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError), open(transcript, "rb") as file:
        file.seek(max(0, os.path.getsize(transcript) - _TAIL))
        for row in reversed(file.read(_TAIL).splitlines()):
            if re.search(layout.interruption.encode(), row):
                return datetime.fromisoformat(json.loads(row)["timestamp"]).timestamp() >= moment
    return False
