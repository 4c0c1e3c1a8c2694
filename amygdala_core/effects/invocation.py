"""What the shell reader hands to the code that knows a program, and what it gets back."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from amygdala_core.model.effect import OPAQUE, Cost, Effect, Kind, Target, Verb

STDIN = ("-", "/dev/stdin")  # the file names that mean standard input
_GAP = "\0"  # no real argument can hold this character


def unknown(source: str) -> str:
    """Stands in a word for a part whose value we cannot know, such as `$DIR`."""
    return _GAP + source.replace(_GAP, "")


def is_known(word: str) -> bool:
    return _GAP not in word


def spelled(word: str) -> str:
    """The word for people to read, with unknown parts as they were written."""
    return word.replace(_GAP, "")


def opaque_effect(argv: Sequence[str]) -> Effect:
    """That of a program which we cannot see into."""
    return Effect(Verb.CHANGE, OPAQUE, cost=Cost.NONE, terms=spelled(" ".join(argv)))


@dataclass(frozen=True)
class Invocation:
    """One program with its arguments expanded and its wrappers taken off."""

    argv: tuple[str, ...]  # argv[0] is the bare program name
    cwd: str  # may be unknown
    env: Mapping[str, str]
    deadline: float  # on time.monotonic(), for probes
    stdin: Callable[[], str | None] = lambda: None  # what is piped in, where we can tell
    stdin_files: tuple[str, ...] = ()  # files whose content is piped in
    remote: str = ""  # the host or container that runs it, whose disk we cannot see
    memory: dict[str, Any] = field(default_factory=dict)  # shared by all parts of one command, keyed by program
    shared: bool = False  # others depend on that remote, as on a server; a local container is not shared
    read_as: Callable[["Invocation"], "Reading | None"] = lambda _: None  # the catalog, for a line that does the same

    def path(self, word: str, follow: bool = False) -> Target:
        """The target that a path argument names. Its last link is followed only on request or after a slash."""
        full = os.path.join(self.cwd, word)
        if not is_known(full):
            return Target(Kind.UNRESOLVED, spelled(word if is_known(self.cwd) else full))
        if self.remote:
            return Target(Kind.RESOURCE, word, self.remote)
        folder, name = os.path.split(full)
        if follow or name in ("", ".", ".."):
            return Target(Kind.PATH, os.path.realpath(full))
        return Target(Kind.PATH, os.path.join(os.path.realpath(folder), name))


@dataclass(frozen=True)
class Reading:
    """What a program would do."""

    effects: Sequence[Effect] = ()
    output: Callable[[], str | None] = lambda: None  # what it would print; asked only if a costly step uses it
    saved: tuple[str, ...] = ()  # paths whose present content git would keep from here on
