"""The commands that change the shell itself."""

import os
import re
from collections.abc import Sequence

from amygdala_core.effects.files.text import as_settings, formatted, from_stream
from amygdala_core.effects.invocation import is_known, unknown
from amygdala_core.effects.options import parse as parse_options
from amygdala_core.effects.shell.conditions import test
from amygdala_core.effects.shell.expansion import expand, expand_text, split
from amygdala_core.effects.shell.programs.dispatch import run_program
from amygdala_core.effects.shell.programs.downloads import run_download
from amygdala_core.effects.shell.programs.jobs import job_for, opaque, script_file
from amygdala_core.effects.shell.state import Handler, Jump, Shell, Status
from amygdala_core.effects.shell.syntax import tree
from amygdala_core.effects.shell.syntax.arithmetic import calculate
from amygdala_core.effects.shell.syntax.parser import parse

_LETTERS = {"e": "errexit", "a": "allexport", "f": "noglob", "C": "noclobber"}


def assign(assignment: tree.Assignment, shell: Shell) -> None:
    name, known_files = assignment.name, len(shell.quoted_files)
    old = shell.variables.get(name, ())
    items = old if isinstance(old, tuple) else (old,)
    if assignment.items is not None:
        shell.set(name, (*(items if assignment.append else ()), *expand(assignment.items, shell)))
    elif assignment.index:
        value, index = expand_text(assignment.value, shell), calculate(assignment.index, shell)
        shell.set(name, (*items, value) if index is None else (*items[:index], value, *items[index + 1 :]))
    else:
        shell.set(name, ((shell.get(name) or "") if assignment.append else "") + expand_text(assignment.value, shell))
    if shell.quoted_files[known_files:] or name in shell.carried:
        shell.carried = {**shell.carried, name: shell.quoted_files[known_files:]}


def declare(declaration: tree.Declaration, shell: Shell) -> None:
    words = expand(declaration.words, shell)
    flags = "".join(word for word in words if word.startswith("-"))
    pairs = [word.partition("=") for word in words if not word.startswith("-")]
    names = [name for name, _, _ in pairs] + [each.name for each in declaration.assignments]
    if not names and set(flags) <= set("-px") and declaration.keyword != "local":
        shell.print(as_settings(shell.environment()))
    if shell.shadowed is not None and declaration.keyword in ("local", "declare", "typeset") and "g" not in flags:
        for name in names:
            shell.shadowed.setdefault(name, shell.variables.get(name))
    for name, sign, value in pairs:
        if sign:
            shell.set(name, value)
        shell.blind |= not is_known(name)
    for assignment in declaration.assignments:
        assign(assignment, shell)
    if declaration.keyword == "export" or "x" in flags:
        shell.exported |= set(names)


def _cd(argv: Sequence[str], shell: Shell) -> Status:
    operands = parse_options(argv[1:]).operands
    word = operands[0] if operands else "~" if shell.remote else shell.get("HOME") or unknown("~")
    if word == "-":
        word = shell.get("OLDPWD") or unknown("$OLDPWD")
    before = shell.cwd
    shell.variables["OLDPWD"] = before
    path = os.path.join(before, word)
    shell.cwd = os.path.normpath(path) if is_known(path) else path
    if shell.remote or not is_known(path):
        return None
    if shell.disk.is_dir(shell.disk.real(shell.cwd, follow=True)):
        return True
    if not shell.disk.stale:
        shell.stayed_in = shell.stayed_in or before
    return None


def _pushd(argv: Sequence[str], shell: Shell) -> Status:
    shell.folders += (shell.cwd,)
    return _cd(argv if argv[1:] else ["cd", shell.folders[-2:][0]], shell)


def _popd(argv: Sequence[str], shell: Shell) -> Status:
    if not shell.folders:
        return False
    shell.cwd, shell.folders = shell.folders[-1], shell.folders[:-1]
    return True


def _set(argv: Sequence[str], shell: Shell) -> Status:
    words = list(argv[1:])
    if not words:
        shell.print(as_settings(shell.environment()))
    while words and words[0] != "--" and words[0][:1] in ("-", "+"):
        flag = words.pop(0)
        names = {_LETTERS[letter] for letter in flag if letter in _LETTERS}
        if "o" in flag and words:
            names.add(words.pop(0))
        shell.options = shell.options | names if flag[0] == "-" else shell.options - names
    if words:
        shell.arguments = (shell.arguments[0], *words[words[0] == "--" :])
    return True


def _shopt(argv: Sequence[str], shell: Shell) -> Status:
    options = parse_options(argv[1:])
    if options.has("-u"):
        shell.options -= set(options.operands)
    elif options.has("-s") or argv[0] == "setopt":
        shell.options |= set(options.operands)
    return None


def _unset(argv: Sequence[str], shell: Shell) -> Status:
    shell.restore(dict.fromkeys(argv[1:]))
    return True


def _shift(argv: Sequence[str], shell: Shell) -> Status:
    count = int(argv[1]) if argv[1:] and argv[1].isdecimal() else 1
    enough = count < len(shell.arguments)
    if enough:
        shell.arguments = (shell.arguments[0], *shell.arguments[1 + count :])
    return enough


def _unread(shell: Shell) -> str | None:
    stdin = shell.stdin
    if stdin.text is None and stdin.stream:
        stdin.text = stdin.stream.text()
    return stdin.text


def _read(argv: Sequence[str], shell: Shell) -> Status:
    options, stdin = parse_options(argv[1:], "-a -d -n -N -p -t -u"), shell.stdin
    names = options.values("-a") or options.operands or ["REPLY"]
    text = None if options.has("-u -n -N") else _unread(shell)
    if stdin.stream and stdin.stream.files:
        shell.carried = {**shell.carried, **dict.fromkeys(names, stdin.stream.files)}
    if text is None:
        for name in names:
            shell.forget(name)
        return None
    if stdin.position >= len(text):
        shell.variables.update(dict.fromkeys(names, ""))
        return False
    end = text.find((options.value("-d")[:1] or "\0") if options.has("-d") else "\n", stdin.position)
    end = len(text) if end < 0 else end
    line, stdin.position = from_stream(text[stdin.position : end]), end + 1
    line = line.strip() if shell.get("IFS") is None else line
    if options.has("-a"):
        shell.set(names[0], tuple(split(line, shell)))
        return True
    values = split(line, shell, len(names) - 1) if names[1:] and is_known(line) else [line]
    filler = "" if is_known(line) else line
    shell.variables.update(zip(names, values + [filler] * len(names), strict=False))
    return True


def _mapfile(argv: Sequence[str], shell: Shell) -> Status:
    name, text = (parse_options(argv[1:], "-d -n -O -s -u -C -c").operands or ["MAPFILE"])[0], _unread(shell)
    lines = [unknown(f"${name}")] if text is None else re.findall(r"[^\n\0]+", text)
    shell.set(name, tuple(map(from_stream, lines)))
    return True


def _getopts(argv: Sequence[str], shell: Shell) -> Status:
    if not any(word.startswith("-") or not is_known(word) for word in shell.arguments[1:]):
        shell.set("OPTIND", "1")
        return False
    for name in (*argv[2:3], "OPTARG", "OPTIND"):
        shell.forget(name)
    return None


def _printf(argv: Sequence[str], shell: Shell) -> Status:
    if len(argv) < 4 or argv[1] != "-v":
        return run_program(argv, shell)
    text = formatted(argv[3], argv[4:])
    shell.set(argv[2], unknown(f"${argv[2]}") if text is None else from_stream(text))
    return True


def _eval(argv: Sequence[str], shell: Shell) -> Status:
    text = " ".join(argv[1:])
    if not is_known(text.lstrip()[:1]):
        run_download(text, shell)
        shell.blind = shell.step.hidden_code = True
        return opaque(argv, shell)
    return shell.step.runner.script(parse(text, shell.step.deadline), shell)


def _source(argv: Sequence[str], shell: Shell) -> Status:
    if not argv[1:] or re.search(r"/activate$|nvm\.sh$|cargo/env$|(^|/)\.\w*(rc|profile|shenv)$", argv[1]):
        shell.blind = True
        return None  # it sets up tools, at great length
    text = job_for(argv, shell).code_of(argv[1])
    if text is None:
        run_download(argv[1], shell)
        shell.blind = shell.step.hidden_code = True
        return opaque(argv, shell)
    arguments, outer = shell.arguments, {"BASH_SOURCE": shell.variables.get("BASH_SOURCE")}
    shell.variables["BASH_SOURCE"] = argv[1]
    if argv[2:]:
        shell.arguments = (arguments[0], *argv[2:])
    try:
        with script_file(argv, shell):
            shell.step.runner.script(parse(text, shell.step.deadline), shell)
    except Jump as jump:
        if jump.keyword != "return":
            raise
    finally:
        shell.arguments = arguments
        shell.restore(outer)
    return None


def _trap(argv: Sequence[str], shell: Shell) -> Status:
    if {"EXIT", "0"} & set(argv[2:]):
        shell.traps = () if argv[1] == "-" else (argv[1],)
    return True


def _jump(argv: Sequence[str], shell: Shell) -> Status:
    status = shell.status if not argv[1:] else argv[1] == "0" if is_known(argv[1]) else None
    raise Jump(argv[0], status)


def _command(argv: Sequence[str], shell: Shell) -> Status:
    options = parse_options(argv[1:], "-a", stop=True)
    if options.has("-v -V"):
        shell.print()
        return None
    return shell.step.runner.program(options.operands, shell)


BUILTINS: dict[str, Handler] = {
    "cd": _cd,
    "pushd": _pushd,
    "popd": _popd,
    "set": _set,
    "unset": _unset,
    "shift": _shift,
    "read": _read,
    "getopts": _getopts,
    "printf": _printf,
    "eval": _eval,
    "trap": _trap,
    "false": lambda argv, shell: False,
    **dict.fromkeys(("true", ":"), lambda argv, shell: True),
    **dict.fromkeys(("wait", "alias", "unalias", "umask", "ulimit", "hash", "disown"), lambda argv, shell: None),
    **dict.fromkeys(("shopt", "setopt"), _shopt),
    **dict.fromkeys(("mapfile", "readarray"), _mapfile),
    **dict.fromkeys(("source", "."), _source),
    **dict.fromkeys(("test", "["), test),
    **dict.fromkeys(("exit", "return", "break", "continue"), _jump),
    **dict.fromkeys(("command", "builtin", "exec"), _command),
}
