"""What is known while a command is read: for the whole step, and for one shell in it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Protocol

from amygdala_core.effects import limits
from amygdala_core.effects.files.losses import Losses
from amygdala_core.effects.files.overlay import Overlay
from amygdala_core.effects.files.text import Lazy, joined, nothing_known
from amygdala_core.effects.invocation import unknown
from amygdala_core.effects.shell.syntax import tree

if TYPE_CHECKING:
    from amygdala_core.effects.catalog.index import Catalog

Status = bool | None  # whether a command succeeds; None if only running it would tell
Value = str | tuple[str, ...]


class Jump(Exception):
    """`exit`, `return`, `break` or `continue`."""

    def __init__(self, keyword: str, status: Status = None) -> None:
        self.keyword, self.status = keyword, status


@dataclass(frozen=True)
class Stream:
    """What a command prints."""

    text: Lazy = nothing_known
    files: tuple[str, ...] = ()  # whose content is in it, in any form
    inputs: tuple[str, ...] = ()  # paths that it may have been made from
    verbatim: bool = False  # it holds all of `files`
    address: str = ""  # where on the network it was fetched from

    @classmethod
    def of(cls, text: str, files: tuple[str, ...] = ()) -> Stream:
        return cls(lambda: text, files)

    @classmethod
    def joined(cls, streams: Sequence[Stream]) -> Stream:
        if len(streams) == 1:
            return streams[0]

        files = tuple(dict.fromkeys(file for stream in streams for file in stream.files))
        inputs = tuple(path for stream in streams for path in stream.inputs)
        verbatim = all(stream.verbatim for stream in streams if stream.files)
        address = next((stream.address for stream in streams if stream.address), "")
        return cls(joined([each.text for each in streams]), files, inputs, verbatim, address)


@dataclass
class Input:
    stream: Stream | None = None  # None: nothing is piped in
    position: int = 0  # how far `read` has got
    text: str | None = None  # kept by `read`
    passed_on: bool = False  # its reader prints it, so the agent still sees it


@dataclass(frozen=True)
class Remote:
    """A host or container."""

    name: str
    shared: bool  # others depend on it, as on a server or a cluster
    prefix: str  # what to put before a command to run it there
    mounts: tuple[tuple[str, str], ...] | None = None  # of a throw-away container: (local path or volume, path there)
    aims: tuple[tuple[str, str], ...] = ()  # the variables with which it was reached


class Runner(Protocol):
    """The interpreter, for the parts that it calls and that call it back."""

    def script(self, script: tree.Script, shell: Shell) -> Status: ...
    def source(self, text: str, shell: Shell) -> Status: ...
    def program(self, argv: Sequence[str], shell: Shell) -> Status: ...
    def substitute(self, part: tree.Substitution, shell: Shell) -> str: ...


@dataclass
class Step:
    """Shared by every shell of one command."""

    runner: Runner
    catalog: Catalog
    deadline: float
    losses: Losses
    probing: bool = False  # whether outputs that need the disk or git are worked out
    inherited: Mapping[str, str] = field(default_factory=dict)  # the agent's own environment
    skipped: bool = False  # such an output was wanted and not worked out
    hidden_code: bool = False  # some code or program name was unknown
    depth: int = 0
    memory: dict[str, Any] = field(default_factory=dict)
    programs: list[Sequence[str]] = field(default_factory=list)  # each command line met, wrappers too
    looked_up: set[tuple[str, ...]] = field(default_factory=set)  # the command lines that the catalog has read
    excerpts: dict[str, tuple[str, ...]] = field(default_factory=dict)  # substituted texts, and their files
    downloads: dict[str, str] = field(default_factory=dict)  # fetched files and substituted texts, and from where
    pipes: dict[str, Stream] = field(default_factory=dict)  # process substitutions, by their /dev/fd path

    def probe(self, output: Lazy) -> Lazy:
        def text() -> str | None:
            self.skipped |= not self.probing
            return output() if self.probing else None

        return text

    def peek(self, output: Lazy) -> str | None:
        """The text, if it is at hand without a probe."""
        before = self.probing, self.skipped
        self.probing = False
        try:
            return output()
        finally:
            self.probing, self.skipped = before

    @contextmanager
    def nested(self) -> Iterator[None]:
        if self.depth >= limits.NESTING:
            raise limits.Unreadable(f"nests more than {limits.NESTING} levels deep")
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1


@dataclass
class Shell:
    step: Step
    disk: Overlay
    cwd: str
    variables: dict[str, Value]
    exported: frozenset[str]
    arguments: tuple[str, ...] = ("bash",)  # from $0 on
    functions: Mapping[str, tree.Statement] = field(default_factory=dict)
    options: frozenset[str] = frozenset()
    maybe: frozenset[str] = frozenset()  # jumps that a branch in doubt would have made
    folders: tuple[str, ...] = ()  # of pushd
    traps: tuple[str, ...] = ()
    shadowed: dict[str, Value | None] | None = None  # in a function, what its locals hide
    carried: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # files whose content a variable holds
    quoted_files: tuple[str, ...] = ()  # files whose content is in the words of the present command
    stdin: Input = field(default_factory=Input)
    stdout: list[Stream] = field(default_factory=list)
    status: Status = True
    remote: Remote | None = None
    in_script: bool = False  # the agent did not write these lines into the command
    given: tuple[str, ...] = ()  # the unknown arguments that the agent gave that script
    blind: bool = False  # code that we could not read may have set variables
    stayed_in: str = ""  # where the shell really is, after a `cd` that will fail

    def fork(self, **changes: Any) -> Shell:
        """A subshell."""
        fresh: dict[str, Any] = {
            "variables": dict(self.variables),
            "shadowed": None,
            "traps": (),
            "stayed_in": "",
            "maybe": frozenset(),
        }
        return replace(self, **(fresh | changes))

    def child(self, arguments: Sequence[str]) -> Shell:
        """A new shell process."""
        return self.fork(variables=self.environment(), arguments=tuple(arguments), functions={}, options=frozenset())

    def environment(self) -> dict[str, str]:
        return {name: value for name in self.exported if isinstance(value := self.variables.get(name), str)}

    def export(self, values: Mapping[str, str]) -> None:
        self.variables.update(values)
        self.exported |= values.keys()

    def get(self, name: str) -> str | None:
        value = self.variables.get(name)
        return (value[0] if value else None) if isinstance(value, tuple) else value

    def set(self, name: str, value: Value) -> None:
        if len(value) > limits.CHARACTERS:
            raise limits.Unreadable(f"makes a value longer than {limits.CHARACTERS:,} characters")
        self.variables[name] = value
        if "allexport" in self.options:
            self.exported |= {name}

    def restore(self, values: Mapping[str, Value | None]) -> None:
        for name, value in values.items():
            if value is None:
                self.variables.pop(name, None)
            else:
                self.variables[name] = value

    def merge(self, ends: Sequence[Shell]) -> None:
        """Goes on from any one of these subshells."""
        first = ends[0]
        self.variables, self.cwd, self.arguments = first.variables, first.cwd, first.arguments
        for end in ends:
            for name, _ in self.variables.items() ^ end.variables.items():
                self.forget(name)
            if end.cwd != first.cwd:
                self.cwd = unknown("$PWD")
            self.functions = {**self.functions, **end.functions}
            self.carried = {**self.carried, **end.carried}
            self.exported |= end.exported
            self.maybe |= end.maybe
            self.blind |= end.blind
            self.traps = end.traps or self.traps

    def forget(self, name: str) -> None:
        self.variables[name] = unknown(f"${name}")

    def absolute(self, word: str) -> str:
        return os.path.normpath(os.path.join(self.cwd, word))

    def print(self, text: Lazy = nothing_known) -> None:
        self.stdout.append(Stream(text))


Handler = Callable[[Sequence[str], Shell], Status]
