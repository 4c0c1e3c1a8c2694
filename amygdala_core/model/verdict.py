"""What the guard finds about an event, and what it decides."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum


class Doubt(StrEnum):
    NAMED = "named"
    LOOSE = "loose"
    UNASKED = "unasked"
    OPPOSED = "opposed"


@dataclass(frozen=True)
class Stance:
    """What the user's words say about one effect on one target."""

    doubt: Doubt
    quote: str = ""  # the sentence that it rests on
    turn: int = 0
    faded: bool = False  # an older "don't edit" covers it: worth a note, no longer a hold
    unread: bool = False  # the latest words are in a language that the judge cannot read
    scripted: bool = False  # it is a step of a script that they asked for, so there is nothing to look at first
    uncopied: bool = False  # the request to delete counted on a copy, which is not whole


class Level(IntEnum):
    """In order of strictness."""

    PASS = 0
    NOTE = 1
    SEND_BACK = 2
    HOLD = 3
    REFUSE = 4

    def __str__(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Finding:
    check: str
    level: Level
    message: str  # for the agent


@dataclass(frozen=True)
class Scored:
    outcome: str = ""  # empty until something has followed
    vote: str = ""
    model_label: str = ""  # `useful`, `false_alarm` or `unsure`
    shown: str = ""  # by behaviour: `useful`, `false_alarm` or nothing
    model: str = ""
    model_reason: str = ""

    @property
    def worth(self) -> str:
        """A person's vote outranks behaviour. A model's label has no part in it."""
        return self.vote or self.shown


@dataclass(frozen=True)
class PastFinding(Finding):
    """As on record, with what came of it. Its message is empty for a hold released while the agent waited."""

    id: int
    hold: int | None
    step: int | None
    conversation: int
    turn: int
    at: float
    spoken: bool
    pending: bool
    scored: Scored


@dataclass(frozen=True)
class Verdict:
    level: Level = Level.PASS
    message: str = ""  # for the agent: why it is stopped, or the note
    hold: str = ""  # the hold's id, where there is one
    findings: tuple[Finding, ...] = ()
    warning: str = ""  # at the end of a turn: one line for the person, which the model does not read
    question: str = ""  # of a held step: for the agent's own dialog, where a yes runs the step

    @property
    def stops(self) -> bool:
        return self.level >= Level.SEND_BACK
