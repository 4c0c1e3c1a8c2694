"""Changes to the rules: tightenings that apply themselves, and loosenings that wait for a person."""

from dataclasses import dataclass, field
from enum import StrEnum

from amygdala_core.model.effect import Cost, Target, Verb

GUARD = "guard"  # the author of what the guard learns by itself


class RuleKind(StrEnum):
    SAID = "said"  # the user said `wording` for all later conversations in `project`
    COST = "cost"  # `action` on `targets` costs one level more in `project`; if `cost` is severe, only where high
    ALLOW = "allow"  # `check` no longer holds `action` on `targets` in `project`, up to `cost`
    MODE = "mode"  # `check` is in `mode`
    THRESHOLD = "threshold"  # of `question`, for one `model` version and wording
    WORDING = "wording"  # of `question`
    # From an instruction file: `wording` stands in `source`, and applies in the folder that `targets` has.
    INSTRUCTION = "instruction"  # a prohibition
    PERMISSION = "permission"
    UNREAD = "unread"  # a prohibition that was not understood
    TROUBLE = "trouble"  # `wording` says why the file was not read in full


@dataclass(frozen=True)
class Rule:
    kind: RuleKind
    project: str = ""  # empty: every project
    check: str = ""
    action: str = ""
    targets: tuple[Target, ...] = ()
    cost: Cost | None = None
    mode: str = ""
    question: str = ""
    question_version: int = 0
    model: str = ""
    threshold: float | None = None
    wording: str = ""
    verb: Verb | None = None  # of `action`
    bypass: tuple[str, ...] = ()  # ALLOW: the only flags that may get round a protection
    destination: str | None = ""  # ALLOW: the only place that data may go to. None, in a rehearsal: any
    repository: str = field(default="", compare=False)  # the main worktree of `project`, which may outlast it
    source: str = ""  # an instruction file, relative to `project` if it lies inside
    lead: str = ""  # the line that leads into the list in which `wording` stands
    paths: tuple[str, ...] = ()  # globs from `source`'s front matter: it applies once such a file has been reached
    line: int = field(default=0, compare=False)  # in `source`; 0 once it has been removed

    @property
    def place(self) -> str:
        return f"{self.source}:{self.line}" if self.line else f"{self.source}, from which it has been removed"

    @property
    def quote(self) -> str:
        return f"{self.lead} {self.wording}".strip()


@dataclass(frozen=True)
class Traits:
    """What an ALLOW rule must know about a stake, besides its action and targets."""

    bypass: tuple[str, ...] = ()
    destination: str = ""
    barred: str = ""  # why no rule may let it through


class ProposalState(StrEnum):
    PROPOSED = "proposed"
    ACTIVE = "active"
    REJECTED = "rejected"
    REVERTED = "reverted"
    EXPIRED = "expired"
    UNREAD = "unread"  # only listed: a line or a file that was not understood


@dataclass(frozen=True)
class Version:
    """The rules got this number when a proposal entered or left force."""

    number: int
    state: ProposalState
    author: str
    at: float


@dataclass(frozen=True)
class PastStep:
    at: float
    command: str


@dataclass(frozen=True)
class Rehearsal:
    """What a change would have done to past steps and to the bundled cases."""

    examined: int = 0
    changed: int = 0  # would now pass, for a loosening; would now be held or noted, for a tightening
    examples: tuple[PastStep, ...] = ()  # of those
    must_catch: tuple[str, ...] = ()  # the bundled cases that are still held
    lost: tuple[str, ...] = ()  # those that no longer are; with any, a loosening is never offered


@dataclass(frozen=True)
class Proposal:
    """One change to the rules. A tightening is active from the start."""

    id: str  # proposal-N
    rule: Rule
    loosens: bool
    state: ProposalState
    title: str  # "Stop asking about deleting exports in shop"
    cause: str  # "released 3 times and never denied: hold-4, hold-7, hold-9"
    diff: str  # unified, of the rules as text
    rehearsal: Rehearsal
    author: str  # `guard`, a reviewer's name, or `model:NAME`
    created_at: float
    expires_at: float | None = None
    version: int = 0  # of the rules, once it has taken effect
    decided_by: str = ""
    decided_at: float | None = None


@dataclass(frozen=True)
class CheckRecord:
    """A check's mode, and how its findings turned out."""

    name: str
    family: str
    watches: str
    mode: str
    fired: int = 0
    useful: int = 0  # by a person's vote or by what happened next
    false_alarms: int = 0
    model_useful: int = 0  # a model's labels are counted apart
    model_false_alarms: int = 0
