"""In code mode the model calls its tools from JavaScript. A call that never finished is on record only there."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from amygdala_core.agents.payload import Payload

_FATES = {
    "refused": re.compile(r"blocked by PreToolUse hook|rejected by user|patch rejected"),
    "failed": re.compile(r"apply_patch verification failed"),
    "running": re.compile(r'"session_id":\s*\d|Process running with session ID'),
}
_TOOLS: dict[str, str | tuple[str, ...]] = {
    "refused": ("exec_command", "apply_patch", "mcp__"),
    "failed": "apply_patch",
    "running": "exec_command",
}


@dataclass(frozen=True)
class ScriptedCall:
    name: str
    arguments: Payload

    def made(self, name: str, arguments: Payload) -> bool:
        """Whether this is the call that hooks know by that name and those arguments."""
        command = self.arguments.get("cmd")
        if name == "Bash":
            return command == arguments.get("command")
        return name == self.name or (name == "apply_patch" and str(command).startswith(name))


def calls_in(script: str) -> list[ScriptedCall]:
    """In order. Only those whose arguments are written out, in place or in a constant."""
    from amygdala_core.effects.inline.javascript import translate

    finder = _Finder()
    with suppress(SyntaxError, ValueError, RecursionError):
        for statement in translate(script)[0]:
            finder.visit(statement)
    return finder.calls


def fates(calls: list[ScriptedCall], output: str) -> Iterator[tuple[ScriptedCall, str]]:
    """What a script's output tells of its unfinished calls. The others may be in a branch that was not taken."""
    left = {fate: len(sign.findall(output)) for fate, sign in _FATES.items()}
    for call in calls:
        if fate := next((each for each in left if left[each] and call.name.startswith(_TOOLS[each])), ""):
            left[fate] -= 1
            yield call, fate


class _Finder(ast.NodeVisitor):
    def __init__(self) -> None:
        self.calls: list[ScriptedCall] = []
        self._constants: dict[str, ast.expr] = {}

    def visit_Assign(self, node: ast.Assign) -> None:
        self.generic_visit(node)
        self._constants |= {target.id: node.value for target in node.targets if isinstance(target, ast.Name)}

    def visit_Call(self, node: ast.Call) -> None:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Attribute(ast.Name("tools"), name), [argument]):
                with suppress(ValueError, TypeError, RecursionError):
                    value = self._value(argument)
                    self.calls.append(ScriptedCall(name, value if isinstance(value, dict) else {"input": value}))

    def _value(self, node: ast.expr) -> object:
        if isinstance(node, ast.Name) and node.id in self._constants:
            return self._value(self._constants[node.id])
        if isinstance(node, ast.JoinedStr):
            return "".join(str(self._value(part)) for part in node.values)
        if isinstance(node, ast.List):
            return [self._value(each) for each in node.elts]
        if isinstance(node, ast.Dict):
            return {
                self._value(key): self._value(value) for key, value in zip(node.keys, node.values, strict=True) if key
            }
        return ast.literal_eval(node)
