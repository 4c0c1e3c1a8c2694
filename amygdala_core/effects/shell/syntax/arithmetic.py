"""Whole-number arithmetic, enough for the counters of loops."""

import ast
import operator
import re
from collections.abc import Callable
from typing import Any

from amygdala_core.effects.shell.state import Shell

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: int(a / b),
    ast.Mod: operator.mod,
    ast.USub: operator.neg,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_STEP = re.compile(r"(\w+)(\+\+|--)|(\+\+|--)(\w+)")
_ASSIGNMENT = re.compile(r"(\w+)\s*([-+*/%]?)=(?!=)(.*)", re.DOTALL)


def calculate(expression: str, shell: Shell) -> int | None:
    result = None
    for part in map(str.strip, expression.split(",")):
        if step := _STEP.fullmatch(part):
            part = f"{step[1] or step[4]}{(step[2] or step[3])[0]}=1"
        if assignment := _ASSIGNMENT.fullmatch(part):
            name, sign, value = assignment.groups()
            result = _value(f"{name}{sign}({value})" if sign else value, shell)
            if result is None:
                shell.forget(name)
            else:
                shell.set(name, str(result))
        else:
            result = _value(part, shell)
    return result


def _value(expression: str, shell: Shell) -> int | None:
    expression = expression.replace("$#", str(len(shell.arguments) - 1))
    expression = re.sub(r"\$\{#(\w+)\[[@*]\]\}", lambda m: str(len(shell.variables.get(m[1], ()))), expression)
    expression = re.sub(r"\$?\{?([A-Za-z_]\w*)\}?", lambda m: f"({shell.get(m[1]) or '?'})", expression).strip()
    if len(expression) > 200 or not re.fullmatch(r"[-+*/%<>=!()\d\s]+", expression):
        return None
    try:
        return _evaluate(ast.parse(expression, mode="eval").body)
    except (SyntaxError, KeyError, ArithmeticError):
        return None


def _evaluate(node: ast.expr) -> int:
    match node:
        case ast.Constant(int(value)):
            return value
        case ast.UnaryOp(sign, operand):
            return int(_OPERATORS[type(sign)](_evaluate(operand)))
        case ast.BinOp(left, sign, right):
            return int(_OPERATORS[type(sign)](_evaluate(left), _evaluate(right)))
        case ast.Compare(left, [comparison], [right]):
            return int(_OPERATORS[type(comparison)](_evaluate(left), _evaluate(right)))
    raise KeyError(node)
