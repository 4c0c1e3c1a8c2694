"""What a step really did to a file, as the disk showed it."""

import stat
from dataclasses import dataclass
from enum import StrEnum


class Kept(StrEnum):
    """Where a version's content is."""

    ABSENT = "absent"  # there was no file
    STORE = "store"  # for a link, in the version itself
    GIT = "git"
    NOWHERE = "nowhere"  # it did not fit, or could not be copied


class Standing(StrEnum):
    """What git knows of a file."""

    CLEAN = "clean"
    EDITED = "edited"
    UNTRACKED = "untracked"  # also a file that does not exist and is in no commit
    IGNORED = "ignored"
    OUTSIDE = "outside"  # in no repository


@dataclass(frozen=True, slots=True)
class Version:
    """What one path held at one moment."""

    kept: Kept = Kept.ABSENT
    digest: str = ""  # the id that git gives this content, wherever it is kept. Empty if it was not read
    mode: int = 0  # with the file's type
    size: int = 0
    modified: int = 0  # in nanoseconds
    link: str = ""  # a link's target
    log: str = ""  # the digest of a SQLite file's write-ahead log, which travels with it

    @property
    def exists(self) -> bool:
        return self.kept is not Kept.ABSENT

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.mode)

    def same_content(self, other: "Version") -> bool:
        """Content that was not read is told apart by size and time."""
        if self.digest and other.digest:
            return (self.digest, self.log, self.is_link) == (other.digest, other.log, other.is_link)
        return (self.exists, self.size, self.modified) == (other.exists, other.size, other.modified)

    def same(self, other: "Version") -> bool:
        return self.mode == other.mode and self.same_content(other)


ABSENT = Version()


@dataclass(frozen=True)
class Change:
    """One file's difference across one step. Folders are not recorded."""

    path: str  # absolute
    before: Version
    after: Version
    standing: Standing  # before the step
    committed: str = ""  # the digest that the commit had for it before the step
    shared: bool = False  # somebody else may have made it: another conversation's step ran too, or no result came
    root: str = ""  # of the project
    step: int = 0
    turn: int = 0
    at: float = 0.0
