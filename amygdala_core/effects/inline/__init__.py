"""Reads code that is given to an interpreter, without running it."""

from amygdala_core.effects import limits
from amygdala_core.effects.inline.actions import MAY_LOSE, Actions, Run
from amygdala_core.effects.inline.evaluator import Evaluator
from amygdala_core.effects.inline.one_liners import read_one_liner
from amygdala_core.effects.inline.python import parse_python
from amygdala_core.effects.invocation import Invocation, Reading

__all__ = ["read_code"]


def read_code(language: str, source: str, invocation: Invocation, run: Run, *, in_file: bool = False) -> Reading:
    """`language` is python, javascript, ruby or perl. `run` reads a command that the code starts in a folder.

    Code that is left unread holds the step, unless the code is `in_file`: there it is an unknown program.
    """
    if len(source) > limits.CODE:
        return Reading([limits.Unreadable(f"has more than {limits.CODE:,} characters of code").effect(source)])
    actions = Actions(invocation, run, source)
    evaluator = Evaluator(actions)
    # Neither parser takes the mark of an unknown part, so a private character stands in for it.
    parsable = source.replace("\0", "\ue000")
    try:
        if language == "python":
            evaluator.run(parse_python(parsable))
        elif language == "javascript":
            from amygdala_core.effects.inline.javascript import translate

            statements, unparsed = translate(parsable)
            evaluator.run(statements)
            if MAY_LOSE.search(unparsed) and "(" in unparsed:
                raise limits.Unreadable("has JavaScript that cannot be parsed")
        else:
            read_one_liner(language, source, actions)
        beyond = "" if in_file else evaluator.beyond
    except limits.Unreadable as error:
        beyond = "" if in_file else str(error)
    except RecursionError:
        beyond = "has code that nests more deeply than the limit allows"
    return Reading([*actions.finish(), *([limits.Unreadable(beyond).effect(source)] if beyond else [])])
