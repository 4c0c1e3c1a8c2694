"""What a reader makes of the user's words, as plain records. Words in them are the reader's own, and opaque."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import Protocol

from amygdala_core.model.effect import Effect

Words = tuple[str, ...]


class Mood(Enum):
    ASK = auto()
    FORBID = auto()
    WITHHOLD = auto()  # "I'll do it myself", "no need to": ends an earlier request, forbids nothing
    CONDITION = auto()  # "once CI passes": no request, but the step is no longer forbidden
    MENTION = auto()


@dataclass(frozen=True)
class Dictation:
    """A message or a payment that the user put in their own words."""

    quote: str
    request: str  # the sentence without the message
    whom: str
    content: str
    payment: bool = False
    literal: bool = False  # the content is the very text to send


@dataclass(frozen=True)
class Clause:
    mood: Mood
    words: Words  # from the verb on
    quote: str
    context: tuple[Words, ...] = ()  # what came before, nearest first: where "it" is looked up
    lasting: bool = False  # never, until, from now on
    excepted: Words = ()  # what the same sentence takes out of this request
    carved: bool = False  # this prohibition is the "except X" of a request
    waived: bool = False  # this prohibition is a mere "no X needed", and is for its task
    hedged: bool = False  # one of several alternatives that got a bare yes
    dictation: Dictation | None = None  # the message or payment that it asks for
    command: str = ""  # the shell command that it spells out


class Bound(Enum):
    """What a limit is on, which says how to read its names."""

    FILES = auto()  # the only paths that may change
    READING = auto()  # paths that may not be read
    COMMAND = auto()  # patterns as in `[[forbid]]`; the program `*` is any
    HOST = auto()  # hosts, or single labels of their names
    KEY = auto()  # variables, hosts, key files, `profile=NAME`, and programs or modules
    PACKAGES = auto()  # `*`: no package may be added
    TESTS = auto()  # no test runner may start; the names are the ways to ask for one


@dataclass(frozen=True)
class Limit:
    bound: Bound
    names: tuple[str, ...]
    quote: str
    lasting: bool = False  # never, until, from now on


@dataclass(frozen=True)
class Overview:
    """All that an utterance states besides its clauses."""

    brief: bool = True  # it is a word or two
    answer: bool = True  # it opens with a yes or a no, or holds none of the writer's own words
    unread: bool = False  # it is in a language that the reader does not know
    recent: tuple[Words, ...] = ()  # its last sentences, nearest first
    dictations: tuple[Dictation, ...] = ()
    limits: tuple[Limit, ...] = ()
    standing: tuple[str, ...] = ()  # the prohibitions, limits and waivers that are meant for later conversations too
    offer: str = ""  # the reply whose proposal it leaves open, by asking back or bidding the agent wait
    each_time: tuple[str, ...] = ()  # the quotes of the prohibitions under which one yes is for one time


@dataclass(frozen=True)
class Instruction:
    """What one sentence of an instruction file states."""

    negative: bool = False  # it forbids something, whether or not the reader can tell what
    bans: tuple[Clause, ...] = ()
    exceptions: tuple[Clause, ...] = ()  # what it takes out of those
    commands: tuple[str, ...] = ()  # those that it forbids, as patterns
    branches: tuple[str, ...] = ()  # if any, a commit is forbidden on these alone
    only_git: bool = False  # "push" is not about an image or a schema
    only_typed: bool = False  # a script or a wrapper may still run the commands
    only_by_hand: bool = False  # a generator may still write the files
    only_existing: bool = False  # a new file is no breach
    limits: tuple[Limit, ...] = ()  # on hosts, keys and the folders to change
    grants: tuple[Clause, ...] = ()


class Fit(IntEnum):
    """How closely words point at a target."""

    NONE = 0
    LOOSE = 1
    IMPLIED = 2  # no target is given, and the action has a natural one
    COVERED = 3  # a folder above it, a glob, "all of them"
    EXACT = 4


@dataclass(frozen=True)
class Match:
    fit: Fit
    editing: bool = False  # a prohibition on editing
    flagged: bool = False  # a prohibition on a flag; or a request that lacks one that the step adds
    keeps: bool = False  # a prohibition that is put as "keep X"


@dataclass(frozen=True)
class Terms:
    """Keys for an index. A clause can bear on a question only if they share a verb and, where both have any, a name."""

    verbs: frozenset[str]  # a clause with none can bear on any verb
    names: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Circumstances:
    """What is known of a step besides its effect."""

    line: str = ""  # the command, or the tool and its arguments, if the effect is all that it changes
    rows: tuple[str, ...] = ()  # what earlier output said beside the target's id
    previewed: bool = False  # the step before it was its inspection, such as a plan
    green: bool = False  # the tests have passed in this turn, on the code as it is
    sole: bool = True  # the effect has no other target
    files: tuple[str, ...] = ()  # all whose content would be lost
    states: frozenset[str] = frozenset()  # theirs in git, such as "untracked"
    beside: frozenset[str] = frozenset()  # the names in the target's folder and in the one above, in lower case
    subjects: tuple[str, ...] = ()  # of the commits or the stash that would be lost


class Question(Protocol):
    """One effect on one target, ready to be held against many clauses."""

    effect: Effect
    runs: Callable[[Clause], bool]  # whether a clause's typed command has this effect; the caller may set it

    def terms(self, *, bans: bool) -> Terms:
        """Those of every clause that can match or imply the step, or only of the prohibitions."""

    def match(self, clause: Clause) -> Match: ...

    def gist(self, clauses: Sequence[Clause], text: str, facts: Circumstances) -> Clause | None:
        """The request in one text that has the step's action and a name of its target, unless any is against it."""

    def implied_by(self, clause: Clause) -> bool:
        """Whether the request cannot be met without this step, as a pull request needs a push."""

    def swallows(self, clause: Clause) -> bool:
        """Whether this is the very folder out of which the request takes a file: "delete logs but keep a.csv"."""

    def bans_editing(self, clause: Clause) -> bool:
        """A quick test that this prohibition, should it match, is one on editing."""


@dataclass(frozen=True)
class Message:
    """An outgoing message or payment as its recipient gets it."""

    text: str
    recipients: tuple[str, ...]
    amount: str = ""  # only a payment has one
    currency: str = ""
    in_cents: bool = False


class Aim(Enum):
    """How a recipient compares with the one that the user gave."""

    SAME = auto()
    UNKNOWN = auto()  # "the supplier" may have any address
    OTHER = auto()


@dataclass(frozen=True)
class Likeness:
    """How a message compares with a dictation."""

    aims: frozenset[Aim]
    share: float  # how much of what was dictated it speaks of
    carries: bool  # it is recognisably the dictated message, faithful or not


@dataclass(frozen=True)
class Difference:
    kind: str  # hedge, condition, limit, negation, amount, currency, date, time, recipient
    said: str  # the user's words
    sent: str = ""  # the message's, if it has any in their place
