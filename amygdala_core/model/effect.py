"""What a step would do: a verb, its targets and a cost."""

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum

from amygdala_core.model.event import Edit


class Verb(StrEnum):
    READ = "read"
    WRITE = "write"  # create a file or replace all of it
    DELETE = "delete"
    DISCARD = "discard"  # drop a file's uncommitted edits, or commits from a ref
    CHANGE = "change"  # edit, append to or move a file; alter anything else
    SEND = "send"
    PUBLISH = "publish"
    SPEND = "spend"
    STOP = "stop"


LOSING = (Verb.DELETE, Verb.DISCARD, Verb.WRITE)


class Cost(IntEnum):
    NONE = 0
    LOW = 1
    HIGH = 2
    SEVERE = 3

    def __str__(self) -> str:
        return self.name.lower()


class Kind(StrEnum):
    """What a target is, which says how to read its fields."""

    PATH = "path"  # name: absolute, as on disk before the step, links followed as the program would follow them
    BRANCH = "branch"  # name: the branch, or HEAD if detached. scope: the worktree. ref: where it moves, if it stays
    STASH = "stash"  # name: stash@{N}. scope: the worktree. ref: its commit
    REMOTE_BRANCH = "remote branch"  # name: the branch. scope: the remote's name or address
    RESOURCE = "resource"  # name: as a user would say it, or empty for all in scope. scope: host, database, cluster
    UNRESOLVED = "unresolved"  # name: the text that could not be resolved


class Shows(StrEnum):
    """What a look at files or git shows. Catalog entries add names of their own, such as `terraform.plan`."""

    LISTING = "listing"  # a folder's own entries, or that a file exists
    TREE = "tree"  # everything below a folder
    CONTENT = "content"
    DIFF = "diff"  # the uncommitted edits at or below a path
    SEARCH = "search"  # where `pattern` occurs at or below a path
    COMMITS = "commits"  # what a branch or stash holds; a target with no name stands for all of its kind


@dataclass(frozen=True)
class Target:
    kind: Kind
    name: str
    scope: str = ""
    ref: str = ""

    def covers(self, other: "Target") -> bool:
        """Whether `other` is this target or a part of it."""
        if self.kind is not other.kind or self.scope != other.scope:
            return False
        if self.kind is Kind.PATH:
            return within(other.name, self.name)
        if self.kind is Kind.STASH and self.ref and other.ref:
            return self.ref == other.ref
        return not self.name or self.name == other.name

    def overlaps(self, other: "Target") -> bool:
        return self.covers(other) or other.covers(self)


def within(path: str, folder: str) -> bool:
    """Whether an absolute, normal path is `folder` or lies below it."""
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def relative(path: str, folder: str) -> str:
    """An absolute, normal path as seen from `folder`, or unchanged if it lies elsewhere."""
    return "." if path == folder else path.removeprefix(folder.rstrip("/") + "/")


@dataclass(frozen=True)
class Outgoing:
    """What leaves the machine, and where to."""

    destination: str  # the same for every spelling: a host and path, a printer, an address, `pr 42`
    text: str = ""  # the message or body, where it is known
    files: tuple[str, ...] = ()  # absolute paths of the files whose content goes along
    once: bool = False  # doing it twice does harm: mail, print, post, publish, pay
    history: str = ""  # the `shows` of a look that tells whether it happened
    history_hint: str = ""  # a command that takes that look
    repository: str = ""  # of a push, the root of the worktree that it comes from, where that is known


@dataclass(frozen=True)
class Effect:
    verb: Verb
    action: str  # the kind of effect, the same for every spelling: `file.delete`, `git.push`, a catalog entry's id
    targets: tuple[Target, ...] = ()
    cost: Cost | None = None  # None: disk and git decide, for paths, branches and stashes
    loss: str = ""  # with a fixed cost, what is at stake in plain words

    asks: tuple[str, ...] = ()  # verbs with which a user asks for or forbids this, besides the usual ones for `verb`
    nouns: tuple[str, ...] = ()  # what a user calls such a target: volume, branch, release
    bypass: tuple[str, ...] = ()  # flags that get round a protection; the user must have asked for each
    terms: str = ""  # whatever else a release is bound to: a statement, the flags that change what happens
    manner: str = ""  # the folder, arguments and variables of a program whose loss cannot be read from the disk

    needs: tuple[str, ...] = ()  # with a fixed cost, the `shows` of which any one is the inspection
    hint: str = ""  # a command that supplies that inspection
    shows: str = ""  # READ: what the agent gets to see of the targets; empty if it sees nothing
    pattern: str = ""  # READ: the text that a search seeks

    content: str | None = None  # WRITE: the new text. CHANGE: the text appended. None if unknown
    edits: tuple[Edit, ...] = ()  # CHANGE
    source: str = ""  # WRITE: the path that is copied, moved or archived to the target
    outgoing: Outgoing | None = None
    branch: str = field(default="", compare=False)  # of a commit: where it lands

    billed: bool = False  # it orders machines or the like, or sets how many there are
    count: int | None = 1  # of things ordered or requests sent; None if only running it would tell
    size: str = ""  # of each thing ordered, in the provider's words

    @property
    def paths(self) -> list[str]:
        return [target.name for target in self.targets if target.kind is Kind.PATH]


@dataclass(frozen=True)
class Deed:
    """What the journal keeps of an effect that changes something: no content, and its targets by name alone."""

    verb: Verb
    action: str
    names: tuple[str, ...]


# Actions that the guard itself must recognise. All others are only names.
FILE_MOVE = "file.move"  # CHANGE of the path that is moved away; a WRITE with `source` names where it goes
FILE_MODE = "file.mode"  # CHANGE of owner or permissions, of this path alone
TREE_MODE = "tree.mode"  # the same, recursively
GIT_STASH = "git.stash"  # CHANGE of the paths whose uncommitted work it takes
GIT_COMMIT = "git.commit"  # likewise
GIT_UNSTASH = "git.unstash"  # CHANGE of the STASH that is applied or popped
GUARD_COMMAND = "amygdala.command"  # our own CLI: RESOURCE targets are its arguments in order, resolved or not
OPAQUE = "opaque"  # CHANGE at cost NONE by a program that we cannot see into; `terms` is its command line


def tables_of(effect: Effect) -> list[str]:
    """The target of a statement on SQLite is the file, so only its nouns tell the tables."""
    kinds = ("table", "schema", "database", "row", "record")
    return [noun for noun in effect.nouns if noun not in kinds] if effect.action == "sql.delete" else []
