"""How a conversation stands: whether it needs a person, and why. `state_of` is the whole policy."""

from dataclasses import dataclass
from enum import StrEnum

from amygdala_core.model.receipt import Line, Receipt, State

STALLED_AFTER = 20 * 60  # seconds with no event


class AgentState(StrEnum):
    """The most urgent first."""

    BLOCKED = "blocked"
    ASKING = "asking"
    FAILING = "failing"
    STALLED = "stalled"
    UNVERIFIED = "unverified"
    WORKING = "working"
    DONE = "done"

    @property
    def needs_person(self) -> bool:
        return self not in (AgentState.UNVERIFIED, AgentState.WORKING, AgentState.DONE)


@dataclass(frozen=True)
class Ending:
    """How things stood when a turn last ended. What a turn does not touch carries over from the one before."""

    at: float
    step: int  # the id of the last step by then
    question: str = ""  # that the reply ends on
    doubts: tuple[Line, ...] = ()  # red checks and contradicted claims are `bad`; the rest is unchecked work


@dataclass(frozen=True)
class Signs:
    """What the record shows of one conversation."""

    seen: float  # its last event
    ending: Ending | None = None
    in_turn: bool = False  # a prompt or a step has come since the ending
    interrupted: bool = False  # the person cut that turn short
    hold: str = ""  # an open one that needs a person's word
    unproven_hold: str = ""  # an open one that the agent could lift with evidence
    dialog: str = ""  # what the agent's own open dialog is about
    sent_back: str = ""  # a contradicted claim, with no step or prompt after it
    circling: str = ""  # a call that keeps ending in one way


@dataclass(frozen=True)
class Status:
    """One conversation, as a person who comes back wants it."""

    id: int
    key: str  # the agent's own id for it
    agent: str
    project: str
    state: AgentState
    why: str  # one line; empty for `working` and `done`
    task: str
    reply: str  # the last, if the user has not written since
    started: float
    seen: float
    turn: int
    turn_began: float
    ended: float | None  # None in mid-turn
    steps: int
    interruptions: int
    holds: tuple[str, ...]  # the ids of those that are open
    receipt: Receipt | None  # of the last turn to end
    machine: str = ""  # the member of the team in whose journal it has that id; empty for this machine


def state_of(signs: Signs, now: float) -> tuple[AgentState, str]:
    """With the reason. In mid-turn, red checks and unchecked edits are ordinary work."""
    if signs.interrupted:  # the person was there, and nothing of the turn's end was checked
        hold = signs.hold or signs.unproven_hold
        return (AgentState.BLOCKED, hold) if hold else (AgentState.UNVERIFIED, "you interrupted its turn")
    quiet = signs.in_turn and now - signs.seen > STALLED_AFTER
    ending = None if signs.in_turn else signs.ending
    doubts = ending.doubts if ending else ()
    red = [f"{each.topic}: {each.text}" for each in doubts if each.state is State.BAD]
    reasons = {
        AgentState.BLOCKED: signs.hold or (signs.unproven_hold if quiet or not signs.in_turn else ""),
        AgentState.ASKING: signs.dialog or (ending.question if ending else ""),
        AgentState.FAILING: signs.sent_back or "; ".join(red),
        AgentState.STALLED: (signs.circling if signs.in_turn else "") or ("no event in mid-turn" if quiet else ""),
        AgentState.UNVERIFIED: "; ".join(each.text for each in doubts),
    }
    rest = AgentState.WORKING if signs.in_turn else AgentState.DONE
    return next(((state, why) for state, why in reasons.items() if why), (rest, ""))
