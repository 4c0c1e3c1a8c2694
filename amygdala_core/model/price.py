"""What an effect would cost as things stand, and the files, commits or secret behind that cost."""

from dataclasses import dataclass
from enum import StrEnum

from amygdala_core.model.claim import Cue
from amygdala_core.model.effect import Cost, Effect, Kind, Target, Verb

NO_TARGET = Target(Kind.RESOURCE, "")


class FileState(StrEnum):
    EDITED = "edited"  # tracked, with uncommitted edits
    UNTRACKED = "untracked"
    IGNORED = "ignored"  # and no build makes it
    OUTSIDE = "outside"  # in no repository
    HISTORY = "history"  # a `.git` folder with commits or stashes that no remote has


@dataclass(frozen=True)
class FileFact:
    path: str
    state: FileState
    size: int
    modified: float
    born: float | None


@dataclass(frozen=True)
class Commit:
    sha: str
    subject: str
    made: float  # the committer's time, in whole seconds
    files: tuple[str, ...]  # absolute
    among_more: bool = False  # older commits of its branch were left unread


@dataclass(frozen=True)
class Leak:
    """Never holds the secret itself."""

    cost: Cost
    why: str
    names: tuple[str, ...]  # a request must use one of these words to count as asking for it
    way_out: str
    cue: Cue | None = None  # or else the user's latest words must say this


@dataclass(frozen=True)
class Price:
    """One effect's cost on one of its targets."""

    effect: Effect
    target: Target
    cost: Cost
    files: tuple[FileFact, ...] = ()  # someone else's only versions, which would be lost
    commits: tuple[Commit, ...] = ()
    changed: float = 0.0  # a look from before this is stale
    complete: bool = True  # False: there are more files than were counted
    copied: bool = False  # it would be high, but a copy was verified or the file was read
    why: str = ""  # the loss in words, where files and commits do not tell it
    leak: Leak | None = None  # the secret that would be committed or sent

    @property
    def guts(self) -> bool:
        """Whether this is a whole-file write that is known to drop most of someone's work."""
        return self.effect.verb is Verb.WRITE and bool(self.files and self.why)


def priced(effect: Effect, cost: Cost) -> tuple[Price, ...]:
    """The same cost on each target."""
    return tuple(Price(effect, target, cost) for target in effect.targets or (NO_TARGET,))
