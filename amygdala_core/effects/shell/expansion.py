"""Turns words into arguments: tildes, variables, substitutions, splitting and globs."""

import os
import pwd
import re
from collections.abc import Iterable

from amygdala_core.effects.files.globbing import glob
from amygdala_core.effects.files.patterns import compile_glob, escape, has_magic
from amygdala_core.effects.invocation import is_known, unknown
from amygdala_core.effects.shell.state import Shell
from amygdala_core.effects.shell.syntax.arithmetic import calculate
from amygdala_core.effects.shell.syntax.braces import expand_braces
from amygdala_core.effects.shell.syntax.tree import Arithmetic, Parameter, Part, Substitution, Text, Word

# Numbers that differ on every run. They mostly make a name unique, which any unlikely number does as well.
_ARBITRARY = dict.fromkeys(("$", "BASHPID", "RANDOM", "SRANDOM", "EPOCHSECONDS"), "4194305")
_TRIMMED = 4096  # trimming tries every cut, so it is kept to values no longer than a path


def expand(words: Iterable[Word], shell: Shell) -> list[str]:
    arguments = []
    for word in words:
        for each in expand_braces(word):
            for field in _fields(_tilde(each, shell), shell):
                arguments += _matches(field, shell)
    return arguments


def expand_text(word: Word, shell: Shell) -> str:
    """One string, neither split nor matched against files, as in an assignment."""
    return "".join(" ".join(_values(part, shell)) for part in _tilde(word, shell))


def expand_pattern(word: Word, shell: Shell) -> str:
    texts = ((" ".join(_values(part, shell)), _is_quoted(part)) for part in word)
    return "".join(escape(text) if quoted else text for text, quoted in texts)


def _is_quoted(part: Part) -> bool:
    return isinstance(part, Arithmetic) or part.quoted


def _tilde(word: Word, shell: Shell) -> Word:
    first = word[0] if word else None
    if not isinstance(first, Text) or first.quoted or "~" not in first.value:
        return word
    match = re.match(r"(\w+=)?~([\w.+-]*)(?=/|$)", first.value)
    if not match or (match.end() == len(first.value) and word[1:]):
        return word
    if shell.remote:
        folder = f"~{match[2]}"
    elif match[2] in ("", "+", "-"):
        folder = _lookup({"": "HOME", "+": "PWD", "-": "OLDPWD"}[match[2]], shell) or unknown("~")
    else:
        try:
            folder = pwd.getpwnam(match[2]).pw_dir
        except KeyError:
            return word
    return (Text((match[1] or "") + folder, True), Text(first.value[match.end() :]), *word[1:])


def _fields(word: Word, shell: Shell) -> list[list[Text]]:
    fields: list[list[Text]] = [[]]
    for part in word:
        for number, value in enumerate(_values(part, shell)):
            if number:
                fields.append([])
            if isinstance(part, Text):
                fields[-1].append(part)
            elif _is_quoted(part) or not is_known(value):
                fields[-1].append(Text(value, True))
            else:
                for count, piece in enumerate(split(value, shell)):
                    if count:
                        fields.append([])
                    if piece:
                        fields[-1].append(Text(piece))
    return [field for field in fields if field]


def split(value: str, shell: Shell, most: int = 0) -> list[str]:
    separators = shell.get("IFS")
    separators = " \t\n" if separators is None else separators
    return re.split(f"[{re.escape(separators)}]+", value, maxsplit=most) if separators else [value]


def _matches(field: list[Text], shell: Shell) -> list[str]:
    text = "".join(piece.value for piece in field)
    if "noglob" in shell.options or not any(not piece.quoted and has_magic(piece.value) for piece in field):
        return [text]
    pattern = "".join(escape(piece.value) if piece.quoted else piece.value for piece in field)
    if not is_known(os.path.join(shell.cwd, text)) or not has_magic(pattern):
        return [text]
    deep = "globstar" in shell.options or (shell.get("SHELL") or "").endswith("zsh")
    found = glob(shell.disk, shell.cwd, pattern, hidden="dotglob" in shell.options, deep=deep)
    return found if found or "nullglob" in shell.options else [text]


def _values(part: Part, shell: Shell) -> list[str]:
    match part:
        case Text():
            return [part.value]
        case Substitution():
            return [shell.step.runner.substitute(part, shell)]
        case Arithmetic():
            number = calculate(part.expression, shell)
            return [unknown(f"$(({part.expression}))") if number is None else str(number)]
    shell.quoted_files += shell.carried.get(part.name, ())
    values = _parameter(part, shell)
    if values is None:
        return [unknown(part.source)]
    return [" ".join(values)] if part.quoted and "*" in (part.name, part.index) else values


def _lookup(name: str, shell: Shell) -> str | None:
    if name.isdigit():
        return shell.arguments[int(name)] if int(name) < len(shell.arguments) else None
    match name:
        case "PWD":
            return shell.cwd
        case "#":
            return str(len(shell.arguments) - 1)
        case "BASH_SOURCE":
            return shell.get(name) or shell.arguments[0]
        case "?":
            return unknown("$?") if not shell.status else "0"
        case "!" | "-" | "_" | "OSTYPE" | "UID" | "EUID" | "PIPESTATUS" | "SECONDS" | "BASH_VERSION" | "PPID":
            return unknown(f"${name}")
    value = shell.get(name)
    return _ARBITRARY.get(name) if value is None else value


def _elements(part: Parameter, shell: Shell) -> list[str] | None:
    """None if the variable is not set."""
    if part.name in ("@", "*"):
        return list(shell.arguments[1:])
    array = shell.variables.get(part.name)
    if part.index and isinstance(array, tuple):
        if part.index in ("@", "*"):
            return list(array)
        index = calculate(part.index, shell)
        if index is None or not all(map(is_known, array)):
            return [unknown(part.source)]
        return [array[index]] if -len(array) <= index < len(array) else None
    value = _lookup(part.name, shell)
    return None if value is None else [value]


def _parameter(part: Parameter, shell: Shell) -> list[str] | None:
    values, operator = _elements(part, shell), part.operator
    if operator.lstrip(":") in ("-", "=", "+", "?"):
        missing = not values or (operator[0] == ":" and not any(values))
        if operator[-1] == "?":
            return None if missing else values
        if missing == (operator[-1] == "+"):
            return [""] if missing else values
        default = expand_text(part.operands[0], shell)
        if operator[-1] == "=":
            shell.set(part.name, default)
        return [default]
    if values is None and part.name.isdigit() and not operator:
        return [""] if all(map(is_known, shell.arguments)) else None
    if values is None or not operator:
        return values
    if not all(map(is_known, values)):
        return None
    whole = "@" in (part.name, part.index) or "*" in (part.name, part.index)
    if operator == "length":
        return [str(len(values) if whole else len(values[0]))]
    if operator == "indirect":
        if whole:
            return [str(index) for index in range(len(values))]
        value = shell.get(values[0])
        return None if value is None else [value]
    if operator == "slice":
        bounds = [expand_text(operand, shell) for operand in part.operands]
        if not all(map(is_known, bounds)):
            return None
        start, length = int(bounds[0]), int(bounds[1]) if bounds[1:] else None
        if whole:
            return (list(shell.arguments) if part.name in "@*" else values)[start:][:length]
        return [values[0][start:][:length]]
    return _rewritten(values, part, shell)


def _rewritten(values: list[str], part: Parameter, shell: Shell) -> list[str] | None:
    operator = part.operator
    if operator in ("^^", ",,"):
        return [value.upper() if operator == "^^" else value.lower() for value in values]
    if operator not in ("#", "##", "%", "%%", "/", "//") or any(len(value) > _TRIMMED for value in values):
        return None
    pattern = expand_pattern(part.operands[0], shell)
    if not is_known(pattern):
        return None
    if operator[0] != "/":
        return [_trim(value, operator, compile_glob(pattern)) for value in values]
    new, anchor = expand_text(part.operands[1], shell), pattern[:1]
    body = compile_glob(pattern[1:] if anchor in "#%" else pattern).pattern
    regex = {"#": rf"\A{body}", "%": rf"{body}\Z"}.get(anchor, body)
    return [re.sub(regex, lambda _: new, value, count=operator == "/") if pattern else value for value in values]


def _trim(value: str, operator: str, pattern: re.Pattern[str]) -> str:
    cuts = range(len(value) + 1)
    for cut in cuts if operator in ("#", "%%") else reversed(cuts):
        if operator[0] == "#" and pattern.fullmatch(value[:cut]):
            return value[cut:]
        if operator[0] == "%" and pattern.fullmatch(value[cut:]):
            return value[:cut]
    return value
