"""Reads code that is given to an interpreter, without running it."""

import ast
import warnings
from contextlib import suppress

from amygdala_core.effects import limits
from amygdala_core.effects.inline.actions import Actions, Run
from amygdala_core.effects.inline.evaluator import Evaluator
from amygdala_core.effects.inline.one_liners import read_one_liner
from amygdala_core.effects.invocation import Invocation, Reading

__all__ = ["read_code"]


def read_code(language: str, source: str, invocation: Invocation, run: Run) -> Reading:
    """`language` is python, javascript, ruby or perl. `run` reads a command that the code starts in a folder."""
    actions = Actions(invocation, run, source)
    # Neither parser takes the mark of an unknown part, so a private character stands in for it.
    parsable = source.replace("\0", "\ue000")
    try:
        if language == "python":
            Evaluator(actions).run(_python(parsable))
        elif language == "javascript":
            from amygdala_core.effects.inline.javascript import translate

            Evaluator(actions).run(translate(parsable))
        else:
            read_one_liner(language, source, actions)
    except RecursionError:
        beyond = limits.Unreadable("has code that nests more deeply than the limit allows")
        return Reading([*actions.finish(), beyond.effect(source)])
    return Reading(actions.finish())


def _python(source: str) -> list[ast.stmt]:
    # What the shell would have put outside a string becomes a name that nothing defines.
    for text in (source, source.replace("\ue000$", "unknown_").replace("\ue000", "")):
        with warnings.catch_warnings(action="ignore"), suppress(SyntaxError, ValueError, MemoryError):
            return ast.parse(text).body
    return []
