"""The syntax of a command, with quotes and escapes already taken off."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from amygdala_core.effects.files.text import from_stream


@dataclass(frozen=True, slots=True)
class Text:
    value: str
    quoted: bool = False


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    source: str
    quoted: bool = False
    index: str = ""
    operator: str = ""  # as written, or `length`, `indirect`, `slice`, `unsupported`
    operands: tuple[Word, ...] = ()


@dataclass(frozen=True, slots=True)
class Substitution:
    body: Script
    source: str
    quoted: bool = False
    operator: str = "$("  # or `<(`, `>(`


@dataclass(frozen=True, slots=True)
class Arithmetic:
    expression: str


Part = Text | Parameter | Substitution | Arithmetic
Word = tuple[Part, ...]


@dataclass(frozen=True, slots=True)
class Assignment:
    name: str
    value: Word = ()
    items: tuple[Word, ...] | None = None  # of an array
    append: bool = False
    index: str = ""


@dataclass(frozen=True, slots=True)
class Redirection:
    operator: str
    word: Word  # of a heredoc, its body
    descriptor: str = ""


@dataclass(frozen=True, slots=True)
class Simple:
    words: tuple[Word, ...] = ()
    assignments: tuple[Assignment, ...] = ()


@dataclass(frozen=True, slots=True)
class Declaration:
    keyword: str
    words: tuple[Word, ...]
    assignments: tuple[Assignment, ...]


@dataclass(frozen=True, slots=True)
class Chain:
    first: Statement
    rest: tuple[tuple[str, Statement], ...]  # each after `&&` or `||`


@dataclass(frozen=True, slots=True)
class Pipeline:
    stages: Script


@dataclass(frozen=True, slots=True)
class Group:
    body: Script
    subshell: bool = False


@dataclass(frozen=True, slots=True)
class If:
    condition: Script
    then: Script
    otherwise: Script


@dataclass(frozen=True, slots=True)
class While:
    condition: Script
    body: Script
    until: bool = False


@dataclass(frozen=True, slots=True)
class For:
    name: str
    items: tuple[Word, ...]
    body: Script


@dataclass(frozen=True, slots=True)
class Case:
    word: Word
    branches: tuple[tuple[tuple[Word, ...], Script], ...]


@dataclass(frozen=True, slots=True)
class Function:
    name: str
    body: Statement


@dataclass(frozen=True, slots=True)
class Condition:
    """What stands between `[[` and `]]`."""

    operator: str
    operands: tuple[Condition | Word, ...]


Command = Simple | Declaration | Chain | Pipeline | Group | If | While | For | Case | Function | Condition | Arithmetic


@dataclass(frozen=True, slots=True)
class Statement:
    command: Command
    redirections: tuple[Redirection, ...] = ()
    negated: bool = False
    background: bool = False


Script = tuple[Statement, ...]


def bare(source: str) -> list[Part]:
    """Unquoted text, in which a backslash quotes the next character."""
    pieces = re.split(r"\\(.)", source, flags=re.DOTALL)
    return [Text(piece, bool(n % 2)) for n, piece in enumerate(pieces) if piece and (n % 2, piece) != (1, "\n")]


def in_quotes(source: str, escapable: str = '$`"\\') -> Text:
    def unescape(match: re.Match[str]) -> str:
        return "" if match[1] == "\n" else match[1] if match[1] in escapable else match[0]

    return Text(re.sub(r"\\(.)", unescape, source, flags=re.DOTALL), True)


def word_of(parts: Iterable[Part]) -> Word:
    """Joins neighbouring texts, so that equal words have equal trees."""
    joined: list[Part] = []
    for part in parts:
        if isinstance(part, Text):
            before = joined[-1] if joined else None
            start = ""
            if isinstance(before, Text) and before.quoted == part.quoted:
                start = before.value
                joined.pop()
            part = Text(start + from_stream(part.value), part.quoted)
        joined.append(part)
    return tuple(joined)
