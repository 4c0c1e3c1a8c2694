"""Parses Python that the shell has filled in, and that may be newer than our interpreter."""

import ast
import re
import sys
import textwrap
import warnings
from collections.abc import Iterator

from amygdala_core.effects import limits

_FIELD = r"\{[^{}\n]*\}"
_F_STRING = re.compile(rf"""(?i)\b(r?f|fr)(['"])((?:\\.|{_FIELD}|(?!\2)[^\\{{\n])*)\2""")
_FROM_SHELL = re.compile(r"\ue000(?:\$\{[^{}]*\}|\$\([^()]*\)|\$)")
# Python reaches the world only through a module or one of these functions.
_REACHES_OUT = re.compile(r"\b(?:open|exec|execfile|eval|__import__|__builtins__|sys\.modules)\b")
_IMPORT = re.compile(r"\bfrom\s+([\w.]+)\s+import\b|\bimport\b([^\n;]*)")
_INERT = re.compile(
    r"\s*(?:collections|dataclasses|datetime|decimal|enum|functools|itertools|json|math|random|re|statistics|string"
    r"|sys|textwrap|time|typing)(?:\s+as\s+\w+)?\s*"
)


def parse_python(source: str) -> list[ast.stmt]:
    """Raises `Unreadable` for code that does not parse, unless it has no means to touch anything."""
    problem = ""
    for text in _forms(source):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(text).body
        except SyntaxError as error:
            problem = f" (line {error.lineno}: {error.msg})"
        except (ValueError, MemoryError):
            continue
    modules = (name for found in _IMPORT.finditer(source) for name in (found[1] or found[2]).split(","))
    if _REACHES_OUT.search(source) or not all(map(_INERT.fullmatch, modules)):
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        raise limits.Unreadable(f"has code that the guard's Python {version} cannot parse{problem}")
    return []


def _forms(source: str) -> Iterator[str]:
    yield source
    # Python 3.12 allows an f-string's own quotes in its fields, and 3.14 an indented command.
    older = _F_STRING.sub(_requoted, textwrap.dedent(source.removeprefix("\ufeff")))
    yield older
    # What the shell would have put outside a string becomes a name that nothing defines.
    yield _FROM_SHELL.sub("unknown_", older).replace("\ue000", "")


def _requoted(string: re.Match[str]) -> str:
    prefix, quote, body = string.groups()
    other = "'" if quote == '"' else '"'
    return prefix + quote + re.sub(_FIELD, lambda field: field[0].replace(quote, other), body) + quote
