"""One event in its place: where and when it happens, under which settings, and what its call would do."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from amygdala_core.config.home import Home
from amygdala_core.config.settings import Mode, ProjectSettings, Settings
from amygdala_core.effects import limits
from amygdala_core.effects.calls import effects_of
from amygdala_core.effects.catalog.index import Catalog
from amygdala_core.guard.rules import RuleSet
from amygdala_core.journal.conversations import Conversation
from amygdala_core.journal.steps import Step
from amygdala_core.model.cached import cached_property
from amygdala_core.model.effect import Effect, Kind, Target, relative, within
from amygdala_core.model.event import Call, Event
from amygdala_core.model.rule import Proposal
from amygdala_core.world import Probe, ProbeError, is_rebuildable, is_scratch, repository_of


@dataclass(frozen=True)
class Setup:
    """The settings in force. `trouble` says why they, or the journal, could not be read."""

    user: Settings
    project: ProjectSettings
    catalog: Callable[[], Catalog]
    trouble: str = ""
    rules: RuleSet = field(default_factory=RuleSet)
    root: str = ""  # of the project
    live: bool = True  # False where the steps did not just run, as in a replay, so the disk may have moved on
    past: bool = False  # True in a replay, where a file counts only if it is older than the event
    taken_up: tuple[Proposal, ...] | None = None  # in `amygdala check`: what the real journal has of instruction files

    def mode(self, check: str, default: Mode) -> Mode:
        mode = self.rules.mode(check, default, self.user, self.root).stricter(self.project.checks.get(check, Mode.OFF))
        return Mode.SHADOW if mode is Mode.ON and self.user.mode == "shadow" else mode


@dataclass(frozen=True)
class Scene:
    """What takes work is worked out when first asked for."""

    event: Event
    at: float
    home: Home
    conversation: Conversation
    project: str
    setup: Setup
    step: Step | None = None  # after a tool: the step as it began
    programs: list[Sequence[str]] = field(default_factory=list)  # the command lines behind `effects`, once read

    @cached_property
    def deadline(self) -> float:
        """On `time.monotonic()`. It runs from the first probe, so that our own start costs the step no time."""
        return time.monotonic() + limits.SECONDS

    @cached_property
    def effects(self) -> tuple[Effect, ...]:
        return self.effects_of(self.event.call, self.event.cwd, self.programs) if self.event.call else ()

    def effects_of(self, call: Call, cwd: str, programs: list[Sequence[str]]) -> tuple[Effect, ...]:
        """What a call would do in a folder. Its command lines are added to `programs`."""
        env, catalog = self.event.env, self.setup.catalog()
        return effects_of(call, cwd, env, catalog=catalog, deadline=self.deadline, probe=self.probe, programs=programs)

    @cached_property
    def probe(self) -> Probe:
        return Probe(self.event.env, self.deadline)

    @cached_property
    def user_home(self) -> str:
        return home_folder(self.event)

    @cached_property
    def remotes(self) -> str:
        """The addresses of the project's remotes, one to a line."""
        if repository_of(self.project):
            with suppress(ProbeError):
                config = self.probe.config(self.project)
                return "\n".join(
                    url for key, url in config.items() if key.startswith("remote.") and key.endswith("url")
                )
        return ""

    @cached_property
    def _cwd(self) -> str:
        return os.path.realpath(self.event.cwd)

    @property
    def command(self) -> str:
        return self.event.call.describe() if self.event.call else ""

    def is_throwaway(self, path: str) -> bool:
        return is_scratch(path, self.event.env) or is_rebuildable(path)

    def short(self, path: str) -> str:
        """A path as the agent would write it."""
        cwd = self._cwd
        if within(path, cwd):
            return relative(path, cwd)
        if within(path, self.project) and within(cwd, self.project):
            return os.path.relpath(path, cwd)
        return "~" + path[len(self.user_home) :] if within(path, self.user_home) else path

    def label(self, target: Target) -> str:
        if target.kind is Kind.PATH:
            return self.short(target.name)
        if target.kind is Kind.BRANCH:
            return f"branch {target.name}"
        if target.kind in (Kind.RESOURCE, Kind.REMOTE_BRANCH) and target.scope:
            return f"{target.name} on {target.scope}" if target.name else target.scope
        return target.name


def home_folder(event: Event) -> str:
    return os.path.realpath(event.env.get("HOME") or os.path.expanduser("~"))
