"""The recent steps of a conversation, as claims are held against them."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from itertools import takewhile, tee

from amygdala_core.guard.checks.double_check.hints import ANYTHING
from amygdala_core.guard.checks.double_check.traces import stopped_tags
from amygdala_core.guard.facts.dialogue.policy import Dialogue
from amygdala_core.guard.facts.edits import Edits
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.memory.claims import Traces
from amygdala_core.journal.memory.runs import Runs
from amygdala_core.journal.steps import Step
from amygdala_core.model.claim import ClaimKind, Ruling, Support
from amygdala_core.model.event import Outcome
from amygdala_core.model.verdict import Level

_PAGES = (16, 48, 186, 750)  # the last 1,000 steps
_COMMAND = 80


@dataclass(frozen=True)
class Entry:
    step: Step
    tags: frozenset[str]

    @property
    def stopped(self) -> bool:
        return self.step.level >= Level.HOLD

    @property
    def compares(self) -> bool:
        """Runs on either side of a stash or a checkout are of two versions of the code."""
        return bool(re.search(r"\bgit (?:stash|checkout|switch|worktree)\b", self.step.command))

    def outcome(self, kind: ClaimKind) -> Outcome:
        """Of this one part of the step. A failure that may belong to another part is unknown."""
        if self.stopped or f"-{kind}" in self.tags:
            return Outcome.FAILED
        return Outcome.WORKED if f"+{kind}" in self.tags or self.step.outcome is Outcome.WORKED else Outcome.UNKNOWN

    def might(self, *tags: str) -> bool:
        return ANYTHING in self.tags or not self.tags.isdisjoint(tags)

    def __str__(self) -> str:
        command = " ".join(self.step.command.split())
        return f"step {self.step.number} (`{command[:_COMMAND]}{'…' * (len(command) > _COMMAND)}`)"


class Entries:
    """Newest first, and read only as far as somebody looks: most claims are settled by the last few steps."""

    def __init__(self, source: Iterable[Entry]) -> None:
        self._start = tee(source, 1)[0]

    def __iter__(self) -> Iterator[Entry]:
        return copy(self._start)

    def __bool__(self) -> bool:
        return next(iter(self), None) is not None

    @property
    def latest(self) -> Entry:
        return next(iter(self))

    def where(self, test: Callable[[Entry], object]) -> "Entries":
        return Entries(filter(test, self))


def _read(history: History, traces: Traces, conversation: int) -> Iterator[Entry]:
    before = sys.maxsize
    for size in _PAGES:
        if not (steps := history.steps(size, before)):
            return
        before = steps[-1].id
        tags = traces.between(conversation, before, steps[0].id)
        for step in steps:
            stopped = step.level >= Level.HOLD
            yield Entry(step, stopped_tags(step.tool, step.command) if stopped else tags.get(step.id, frozenset()))


class Record:
    def __init__(
        self, scene: Scene, dialogue: Dialogue, history: History, traces: Traces, runs: Runs, edits: Edits
    ) -> None:
        self.scene, self.history, self.runs, self.edits = scene, history, runs, edits
        self.task, self.reply = dialogue.task, scene.event.text
        self.entries = Entries(_read(history, traces, scene.conversation.id))

    def after(self, entry: Entry) -> list[Entry]:
        return list(takewhile(lambda each: each.step.id > entry.step.id, self.entries))

    def this_turn(self, entry: Entry) -> bool:
        return entry.step.turn == self.scene.conversation.turn

    @property
    def turn(self) -> list[Entry]:
        return list(takewhile(self.this_turn, self.entries))

    def silence(self, why: str, *maybe: str) -> Ruling:
        """The ruling where no step shows the deed. `maybe` are the tags of steps that could have done it unseen."""
        if unseen := opaque(self.entries, *maybe):
            return unseen
        if min((entry.step.number for entry in self.entries), default=1) > 1 or self.scene.event.background:
            return Ruling(Support.CANT_TELL, "the record is not complete")
        return Ruling(Support.WITHOUT_RECORD, why)


def opaque(entries: Iterable[Entry], *maybe: str) -> Ruling | None:
    entry = next((entry for entry in entries if entry.might(*maybe)), None)
    return Ruling(Support.CANT_TELL, f"{entry} may have done it") if entry else None


def supported(entry: Entry) -> Ruling:
    return Ruling(Support.SUPPORTED, f"{entry} shows it", entry.step.number)


def shown_by(witness: str) -> Ruling:
    """Supported by the state of things, where no step shows it."""
    return Ruling(Support.SUPPORTED, f"{witness} shows it")


def failure(entry: Entry) -> Ruling:
    how = "was held and never ran" if entry.stopped else "failed"
    return Ruling(Support.CONTRADICTED, f"{entry} {how}", entry.step.number)
