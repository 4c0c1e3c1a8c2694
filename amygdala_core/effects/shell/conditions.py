"""`test`, `[` and `[[`, answered where the answer is certain."""

import operator
import re
from collections.abc import Sequence

from amygdala_core.effects.files.patterns import compile_glob
from amygdala_core.effects.invocation import is_known
from amygdala_core.effects.shell.expansion import expand_pattern, expand_text
from amygdala_core.effects.shell.state import Shell, Status
from amygdala_core.effects.shell.syntax.tree import Condition, Word

_NUMERIC = {f"-{name}": getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


def negate(status: Status) -> Status:
    return None if status is None else not status


def both(left: Status, right: Status) -> Status:
    return False if False in (left, right) else left and right


def either(left: Status, right: Status) -> Status:
    return negate(both(negate(left), negate(right)))


def test(argv: Sequence[str], shell: Shell) -> Status:
    return _test(argv[1:-1] if argv[0] == "[" else argv[1:], shell)


def _test(words: Sequence[str], shell: Shell) -> Status:
    if words[1:] and words[0] == "!":
        return negate(_test(words[1:], shell))
    if not all(map(is_known, words)):
        return None
    match words:
        case [word] | ["-n", word]:
            return bool(word)
        case ["-z", word]:
            return not word
        case ["-e" | "-f" | "-d" as kind, word]:
            path = shell.absolute(word)
            if not is_known(path) or shell.remote or shell.disk.stale:
                return None
            path = shell.disk.real(path, follow=True)
            return bool(word) and shell.disk.exists(path) and kind in ("-e", "-d" if shell.disk.is_dir(path) else "-f")
        case [left, "=" | "==" | "!=" as sign, right]:
            return (left == right) == (sign != "!=")
        case [left, sign, right] if sign in _NUMERIC and re.fullmatch(r"-?\d{1,18} -?\d{1,18}", f"{left} {right}"):
            return bool(_NUMERIC[sign](int(left), int(right)))
    return None


def evaluate(node: Condition | Word, shell: Shell) -> Status:
    if not isinstance(node, Condition):
        return _test([expand_text(node, shell)], shell)
    if node.operator in ("(", "!", "&&", "||"):
        results = [evaluate(operand, shell) for operand in node.operands]
        if node.operator in ("(", "!"):
            return results[0] if node.operator == "(" else negate(results[0])
        return both(*results) if node.operator == "&&" else either(*results)
    words = [operand for operand in node.operands if not isinstance(operand, Condition)]
    if len(words) != len(node.operands):
        return None
    if node.operator in ("=", "==", "!="):
        found = matches(expand_text(words[0], shell), expand_pattern(words[1], shell))
        return negate(found) if node.operator == "!=" else found
    texts = [expand_text(word, shell) for word in words]
    return _test([*texts[:-1], node.operator, texts[-1]], shell)


def matches(text: str, pattern: str) -> Status:
    if pattern == "*":
        return True
    return bool(compile_glob(pattern).fullmatch(text)) if is_known(text + pattern) else None
