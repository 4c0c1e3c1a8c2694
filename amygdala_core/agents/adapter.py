"""What every agent's adapter offers, with the parts that follow from its `agent.toml`."""

import json
import shutil
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

from amygdala_core.agents.payload import Payload
from amygdala_core.agents.transcripts import TranscriptReader
from amygdala_core.config.agent_layouts import Layout
from amygdala_core.model.event import Event
from amygdala_core.model.verdict import Verdict


@dataclass(frozen=True)
class Setup:
    """Where hooks are to be installed, and what they run."""

    client: tuple[str, ...]  # the hook's command line, before the agent's name
    footprints: Path  # a folder for notes on what an installation created
    project: Path | None = None  # None: for the user
    env: Mapping[str, str] = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Change:
    path: Path
    changed: bool
    notes: tuple[str, ...] = ()  # what the user has yet to do


@dataclass(frozen=True)
class Obstacle:
    """A reason why installed hooks would not run."""

    cause: str
    cure: str

    def __str__(self) -> str:
        return f"{self.cause} {self.cure}"


class Adapter(ABC):
    transcripts: TranscriptReader | None = None  # None for an agent whose transcripts cannot be replayed

    def __init__(self, layout: Layout) -> None:
        self.layout, self.name, self.title = layout, layout.name, layout.title

    def present(self, setup: Setup) -> bool:
        """Whether the agent's program is on the PATH, or its folder is there. It never runs the agent."""
        found = shutil.which(self.layout.program, path=setup.env.get("PATH", ""))
        return bool(self.layout.program) and (bool(found) or self.layout.user(setup.env).is_dir())

    def denial(self, reason: str, event: str = "") -> str:
        """Stops a tool call."""
        return Template(self.layout.denial).substitute(event=event, reason=json.dumps(reason))

    @abstractmethod
    def event(self, payload: Payload, env: Mapping[str, str]) -> Event | None:
        """None for an event that is no entry point. Raises AmygdalaError for a malformed one."""

    @abstractmethod
    def answer(self, payload: Payload, verdict: Verdict) -> str:
        """What the hook prints. It is empty for a pass, so the agent's own permission prompts still apply."""

    @abstractmethod
    def install(self, setup: Setup) -> Change: ...

    @abstractmethod
    def uninstall(self, setup: Setup) -> Change: ...

    @abstractmethod
    def commands(self, setup: Setup) -> list[str]:
        """Our pre-tool hook commands at this setup's level. Raises AmygdalaError for settings that cannot be parsed."""

    @abstractmethod
    def shell_payload(self, command: str, cwd: str) -> Payload:
        """A pre-tool payload for a shell command, as the agent would send it."""

    def can_wake(self, stop: Event) -> bool:
        """Whether it is of use for the wake hook to wait after this end of a turn."""
        return True

    def wake(self, stop: Event, words: str) -> str:
        """Starts a turn after the one that `stop` ended. Returns what the wake hook prints, if that is what does it."""
        return words

    def unhooked_events(self, setup: Setup) -> list[str]:
        """The events that an installation made today would hook, and the present one does not."""
        return []

    def lacks_wake_hook(self, setup: Setup) -> bool:
        """Whether an installation is from before this agent could be woken."""
        return False

    def obstacles(self, setup: Setup, cwd: Path) -> list[Obstacle]:
        """Each known way in which installed hooks are silently off there."""
        return []
