"""The values that the evaluator works with, besides plain strings, numbers, lists and dicts."""

import ast
from collections import ChainMap
from dataclasses import dataclass, field

from amygdala_core.effects import limits
from amygdala_core.effects.invocation import is_known, unknown

Scope = ChainMap[str, object]


class PathValue(str):
    """A `pathlib` path."""


@dataclass(frozen=True)
class Ref:
    """Something from a library, by dotted name, or a method with the object that it belongs to."""

    name: str
    subject: object = None


@dataclass(frozen=True)
class Either:
    """One of several values, by a condition that we cannot decide."""

    options: tuple[object, ...]


@dataclass(eq=False)
class Function:
    definition: ast.FunctionDef | ast.AsyncFunctionDef
    scope: Scope
    bound: tuple[object, ...] = ()


@dataclass(eq=False)
class Instance:
    """A class of the script's own, or an object of one."""

    members: dict[str, object] = field(default_factory=dict)


class Closure(ast.expr):
    """A function as an expression, which JavaScript has and Python's syntax tree lacks."""

    definition: ast.FunctionDef


def either(*options: object) -> object:
    flat = [item for option in options for item in alternatives(option)]
    distinct = [item for place, item in enumerate(flat[:16]) if not any(_same(item, seen) for seen in flat[:place])]
    return distinct[0] if len(distinct) == 1 else Either(tuple(distinct))


def _same(one: object, other: object) -> bool:
    return one is other or (isinstance(one, str | int) and one == other)


def alternatives(value: object) -> tuple[object, ...]:
    return value.options if isinstance(value, Either) else (value,)


def text(value: object) -> str:
    """The value as a string, with what we do not know marked."""
    if isinstance(value, str):
        return str.__str__(value)[: limits.CODE]
    if isinstance(value, int | float) and abs(value) < 1e18:
        return str(value)
    return unknown(value.name if isinstance(value, Ref) else "a computed value")


def is_plain(value: object) -> bool:
    """Whether we know all of it."""
    if isinstance(value, list):
        return all(not isinstance(item, list) and is_plain(item) for item in value)
    return is_known(value) if isinstance(value, str) else value is None or isinstance(value, int | float)


def truth(value: object) -> bool | None:
    return bool(value) if is_plain(value) else None
