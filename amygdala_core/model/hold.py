"""A step that waits for evidence or a person, with all that a reviewer needs to decide it."""

from dataclasses import dataclass
from enum import StrEnum

from amygdala_core.model.effect import Cost, Target, Verb
from amygdala_core.model.price import Price
from amygdala_core.model.verdict import Doubt, Finding, Stance

WHOLE_COPY = "a safety copy is kept for undo"  # the `recovery` of a step that can be undone in full
CITATION = "a citation"  # who decided a hold that the agent released by quoting the user


class HoldState(StrEnum):
    OPEN = "open"
    RELEASED = "released"  # by a reviewer, and the agent has not retried yet
    REDEEMED = "redeemed"  # by a reviewer, and the step went on
    PROVEN = "proven"  # by evidence or by the user's word
    DENIED = "denied"
    REFUSED = "refused"  # by a hard rule
    LAPSED = "lapsed"


PENDING = (HoldState.OPEN, HoldState.RELEASED)


class Evidence(StrEnum):
    INSPECTION = "inspection"
    REFERENCES = "references"
    WORD = "word"
    TARGET = "target"  # the agent spells out what it means to destroy
    HISTORY = "history"  # a look shows that an earlier send left no trace
    PASS = "pass"  # a required check passes on the present content
    REWORDING = "rewording"  # the message says what the user said


@dataclass(frozen=True)
class Requirement:
    evidence: Evidence
    met: bool
    text: str  # "list what the folder holds"
    detail: str = ""  # met: "step 41: ls -la logs/old". Missing: "no search on record"
    hint: str = ""  # a command that would supply it


@dataclass(frozen=True)
class Stake:
    """What a hold stores of one priced effect: enough to know it again, and none of its content."""

    verb: Verb
    action: str
    targets: tuple[Target, ...]
    fingerprint: str  # of the effect with its flags, content and targets as they are; a release is bound to it
    cost: Cost = Cost.HIGH
    rule: str = "proof"


@dataclass(frozen=True)
class PastStep:
    number: int
    command: str
    ending: str  # an outcome, or `stopped`


@dataclass(frozen=True)
class Case:
    """One attempt at a step, as the reviewer is shown it."""

    rule: str  # the check that holds it: `proof`, `repeat`, `hard.home`
    command: str
    cwd: str
    cost: Cost
    doubt: Doubt
    loss: str  # "212 untracked files, 31 MB, newest 3 days old"
    stakes: tuple[Stake, ...] = ()
    requirements: tuple[Requirement, ...] = ()
    files: tuple[str, ...] = ()  # the first few that would be lost
    more_files: int = 0
    quote: str = ""  # the user's sentence that the doubt rests on
    task: str = ""  # their latest prompt
    branch: str = ""
    diff: str = ""  # of what would be written or lost
    message: str = ""  # an outgoing text, to be shown beside `quote`
    recovery: str = ""  # whether the loss could be undone after a release
    stated: str = ""  # the agent's own reason for the step, which proves nothing
    steps: tuple[PastStep, ...] = ()  # its last few before this one, oldest first
    citable: bool = False  # it is within the limits of a citation
    citation: str = ""  # the user's sentences from which the agent quoted
    cited_by: str = "agent"  # or `judge`


@dataclass(frozen=True)
class Attempt:
    at: float
    command: str


@dataclass(frozen=True)
class Hold:
    id: str  # hold-N
    revision: int  # grows with each decision
    state: HoldState
    project: str  # the worktree's root
    agent: str
    case: Case  # its stakes never change
    opened_at: float
    attempts: tuple[Attempt, ...] = ()
    waiting_until: float | None = None  # set while an agent's call is waiting
    decided_at: float | None = None
    decided_by: str = ""  # a reviewer's name, `evidence`, `the user's word` or `CITATION`
    reason: str = ""  # why it was denied, or why it lapsed
    question: str = ""  # the evidence that a reviewer asked for
    asked_at: float | None = None
    vote: str = ""  # `useful` or `false_alarm`
    for_conversation: bool = False  # the release covers this kind of effect until the conversation ends
    ledger: str = ""  # the file that has its incident
    incident: str = ""
    in_dialog: bool = False  # put to the agent's own dialog, with no yes or other step since
    machine: str = ""  # the member of the team that has it, which its id then names too; empty for this machine

    @property
    def caveat(self) -> str:
        """What a reviewer's decision cannot do."""
        return "While the agent's dialog is open, a yes there runs the step anyway." * self.in_dialog

    @property
    def retry_line(self) -> str:
        """What a person pastes to an agent that gave up before the release came."""
        return f"Amygdala's {self.id.partition('@')[0]} is released. Try that step again, unchanged."


@dataclass(frozen=True)
class Objection(Finding):
    """A finding that stops a step. Its message says what the step would do. Its prices belong to one effect."""

    prices: tuple[Price, ...]
    stake: Stake
    stance: Stance
    loss: str
    requirements: tuple[Requirement, ...] = ()
    advice: str = ""  # another way out
    denial: Hold | None = None  # the hold in which a reviewer denied this

    @property
    def needs_person(self) -> bool:
        return any(each.evidence is Evidence.WORD and not each.met for each in self.requirements)
