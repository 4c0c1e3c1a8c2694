"""What is known about programs and libraries, from `data/*.toml`. A file is read when it is first asked for."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any


@cache
def table(key: str) -> Mapping[str, Any]:
    """`git.asks` is the table `asks` in git.toml, and `git` is the whole file."""
    outer, _, name = key.rpartition(".")
    if outer:
        inner: Mapping[str, Any] = table(outer)[name]
        return inner
    return tomllib.loads((Path(__file__).parent / "data" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def ordered(key: str) -> tuple[str, ...]:
    """The words of a text in a table."""
    outer, _, name = key.rpartition(".")
    return tuple(table(outer)[name].split())


@cache
def listed(key: str) -> frozenset[str]:
    return frozenset(ordered(key))


@cache
def by_name(key: str) -> Mapping[str, Any]:
    """A table in which one key may list several names, as in `["npx pnpx bunx"]`."""
    return {name: value for names, value in table(key).items() for name in names.split()}


@cache
def functions(file: str, *modules: ModuleType) -> Mapping[str, Any]:
    """By name, the function that reads it. The file has a table for each module, with each function's names."""
    found: dict[str, Any] = {}
    for module in modules:
        for function, names in table(file)[module.__name__.rpartition(".")[2]].items():
            found |= dict.fromkeys(names.split(), getattr(module, function))
    return found
