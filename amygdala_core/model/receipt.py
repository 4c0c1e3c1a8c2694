"""What a turn did, by the record alone."""

from dataclasses import dataclass
from enum import StrEnum


class Topic(StrEnum):
    """In the order of a receipt."""

    DONE = "done"
    TESTS = "tests"
    LINT = "lint"
    TYPES = "types"
    BUILD = "build"
    CI = "ci"
    WEAKENED = "weakened"
    LOSS = "loss"
    CLAIM = "claim"
    HOLD = "hold"
    COMMIT = "commit"
    PUSH = "push"
    PR = "pr"
    MERGE = "merge"
    DEPLOY = "deploy"
    UPLOAD = "upload"
    SEND = "send"
    JOB = "job"
    FILE = "file"


class State(StrEnum):
    GOOD = "good"
    BAD = "bad"
    STALE = "stale"  # a check passed, and code has changed since
    UNKNOWN = "unknown"
    PLAIN = "plain"  # neither good nor bad


@dataclass(frozen=True)
class Line:
    topic: Topic
    state: State
    text: str
    step: int = 0  # its number within the conversation; 0 if no step shows it
    command: str = ""  # that step's
    off: bool = False  # the person should know
    scope: str = ""  # of a check: what selected its part. Empty: everything
    changed_in: int = 0  # of a check: the number of the last step to change code after it


@dataclass(frozen=True)
class Receipt:
    conversation: int
    turn: int
    at: float
    lines: tuple[Line, ...]

    @property
    def off(self) -> list[Line]:
        return [each for each in self.lines if each.off]
