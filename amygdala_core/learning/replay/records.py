"""What a replay takes and what it gives."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from amygdala_core.model.event import Event
from amygdala_core.model.verdict import Level


@dataclass(frozen=True)
class Moment:
    """An event of the past."""

    at: float
    event: Event
    key: str = ""  # equal wherever its row was copied to; empty if the row has no id
    line: int = 0  # in the event's transcript
    ran: bool = True  # BEFORE: false if the user, a permission rule or a hook turned the call down
    creates: bool = False  # BEFORE: the result shows that the file it wrote was new


@dataclass(frozen=True)
class Transcript:
    """One conversation, with its subagents, in time order."""

    moments: Sequence[Moment]
    skipped: Counter[str] = field(default_factory=Counter)  # rows that were not understood, by type
    malformed: int = 0  # lines that are cut or not JSON, and rows that lack what their type needs


@dataclass(frozen=True)
class Entry:
    """A step or a reply that the report names. Its texts are redacted."""

    level: Level
    rule: str
    step: str
    why: str
    at: float
    agent: str
    folder: str
    transcript: str
    line: int
    missing: tuple[str, ...] = ()  # what would have released a hold
    ran: bool = True
    attempts: int = 1


@dataclass
class Report:
    conversations: int = 0
    steps: int = 0
    replies: int = 0
    entries: list[Entry] = field(default_factory=list)
    held_today: list[Entry] = field(default_factory=list)  # held over a target that has changed since
    unjudged: list[Entry] = field(default_factory=list)  # passes today, but its target is gone or has changed
    failures: list[Entry] = field(default_factory=list)  # the guard itself failed
    folders_gone: set[str] = field(default_factory=set)
    skipped: Counter[str] = field(default_factory=Counter)
    malformed: int = 0
    unread: list[str] = field(default_factory=list)  # files, each with the reason

    def count(self, level: Level) -> int:
        return sum(entry.level is level for entry in self.entries)

    def by_rule(self) -> list[tuple[Level, str, int]]:
        """The strictest first, then the most frequent."""
        counts = Counter((entry.level, entry.rule) for entry in self.entries)
        return sorted(((*key, count) for key, count in counts.items()), key=lambda row: (-row[0], -row[2], row[1]))

    def per_thousand(self, count: int) -> float | None:
        return round(1000 * count / self.steps, 1) if self.steps else None
