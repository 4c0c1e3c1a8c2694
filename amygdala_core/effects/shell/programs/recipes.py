"""The recipes of make and just, as far as plain rules and variables go."""

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from amygdala_core.effects import limits
from amygdala_core.effects.invocation import opaque_effect, unknown
from amygdala_core.effects.options import grammar, parse
from amygdala_core.effects.shell.programs.jobs import emit, job_for, run_other, script_file
from amygdala_core.effects.shell.state import Handler, Shell, Status

_VARIABLE = re.compile(r"(?:export\s+|override\s+)?([\w.-]+)\s*([:?+!]*)=\s*(.*)")
_MAKE_RULE = re.compile(r"([^\s:#=][^:#=]*)::?([^=;#]*)(?:;(.*)|#.*)?")
_MAKE_REFERENCE = re.compile(r"\$(?:\(((?:[^()]|\([^()]*\))*)\)|\{([^{}]*)\}|(.))")
_JUST_RULE = re.compile(r"@?([\w-]+)((?:\s+[^:]*)?):(?!=)([^#]*)(?:#.*)?")
_UNKNOWN = unknown("${recipe}")


@dataclass
class _Rule:
    needs: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    parameters: list[str] = field(default_factory=list)


def _follow(goal: str, rules: Mapping[str, _Rule], run: Callable[[str, _Rule], None], seen: set[str]) -> None:
    if goal in rules and goal not in seen:
        seen.add(goal)
        for need in rules[goal].needs:
            _follow(need, rules, run, seen)
        run(goal, rules[goal])


def _expanded(text: str, variables: Mapping[str, str], depth: int = 0) -> str:
    def value(match: re.Match[str]) -> str:
        name = match[1] or match[2] or match[3] or ""
        if name == "$":
            return "$"
        return _expanded(variables[name], variables, depth + 1) if name in variables and depth < 6 else _UNKNOWN

    result = _MAKE_REFERENCE.sub(value, text)
    return result if len(result) < limits.WORDS else _UNKNOWN


def _read_makefile(text: str, variables: dict[str, str], fixed: Mapping[str, str]) -> dict[str, _Rule]:
    rules: dict[str, _Rule] = {}
    current: list[_Rule] = []
    conditions = 0
    for line in text.replace("\\\n", " ").splitlines():
        if line.startswith("\t"):
            for rule in current:
                rule.lines.append(line)
        elif re.match(r"\s*(ifn?eq|ifn?def|endif)\b", line):
            conditions += -1 if "endif" in line else 1
        elif match := _VARIABLE.fullmatch(line.partition("#")[0].strip()):
            name, kind, value = match.groups()
            if name not in fixed and not (kind == "?" and name in variables):
                value = f"{variables.get(name, '')} {value}" if kind == "+" else value
                variables[name] = _UNKNOWN if conditions or kind == "!" else value
        elif match := _MAKE_RULE.fullmatch(line):
            current = [rules.setdefault(name, _Rule()) for name in _expanded(match[1], variables).split()]
            for rule in current:
                rule.needs += _expanded(match[2], variables).split()
                rule.lines += filter(None, [match[3]])
        elif line.startswith("define"):
            current = []
    return rules


def _make(argv: Sequence[str], shell: Shell) -> Status:
    options = parse(argv[1:], grammar("make"))
    if options.dry_run:
        shell.print()
        return None
    inner = shell.fork(cwd=shell.absolute(options.value("-C --directory", default=".")))
    names = options.values("-f --file") or ["GNUmakefile", "makefile", "Makefile"]
    text = next(filter(None, map(job_for(argv, inner).code_of, names)), "")
    fixed = {name: value for name, sign, value in (word.partition("=") for word in options.operands) if sign}
    variables = {"RM": "rm -f", "MAKE": "make", **inner.environment(), "CURDIR": inner.cwd, **fixed}
    rules = _read_makefile(text, variables, fixed)
    goals = [word for word in options.operands if "=" not in word and not word.isdecimal()]
    goals = goals or variables.get(".DEFAULT_GOAL", "").split() or [name for name in rules if name[0] not in ".%"][:1]
    if not any(goal in rules for goal in goals):
        return run_other(argv, shell)
    phony = rules.get(".PHONY", _Rule()).needs
    inner.export(fixed)

    def run(goal: str, rule: _Rule) -> None:
        if goal not in phony and goal not in goals and job_for(argv, inner).exists(goal):
            return  # a file that is there is at most made again
        lines = [_expanded(line.lstrip("\t @+-"), {**variables, "@": goal}) for line in rule.lines]
        _run_lines(["\n".join(lines)] if ".ONESHELL" in rules else lines, inner)

    with script_file(argv, inner):
        seen: set[str] = set()
        for goal in goals:
            _follow(goal, rules, run, seen)
    emit(shell, [opaque_effect(argv)])
    return None


def _run_lines(lines: Sequence[str], shell: Shell) -> None:
    for line in lines:
        shell.step.runner.source(line, shell.child(["sh"]))


def _read_justfile(text: str, variables: dict[str, str]) -> dict[str, _Rule]:
    rules: dict[str, _Rule] = {}
    current = _Rule()
    for line in text.replace("\\\n", " ").splitlines():
        if line[:1].isspace():
            current.lines.append(line)
        elif match := _VARIABLE.fullmatch(line):
            literal = re.fullmatch(r"""(["'])([^"']*)\1\s*(#.*)?""", match[3])
            variables[match[1]] = literal[2] if literal else _UNKNOWN
        elif match := _JUST_RULE.fullmatch(line):
            current = rules[match[1]] = _Rule(match[3].split(), parameters=match[2].split())
    return rules


def _just(argv: Sequence[str], shell: Shell) -> Status:
    options = parse(argv[1:], grammar("just"), stop=True)
    if options.dry_run:
        shell.print()
        return None
    inner = shell.fork(cwd=shell.absolute(options.value("-d --working-directory", default=".")))
    names = options.values("-f --justfile") or ["justfile", "Justfile", ".justfile"]
    variables: dict[str, str] = {}
    rules = _read_justfile(next(filter(None, map(job_for(argv, inner).code_of, names)), ""), variables)
    words = options.operands or list(rules)[:1]
    if not words or words[0] not in rules:
        return run_other(argv, shell)

    def run(goal: str, rule: _Rule) -> None:
        values = dict(variables)
        for parameter in rule.parameters:
            name, _, default = parameter.lstrip("+*$").partition("=")
            values[name] = words.pop(0) if words and goal == asked else default.strip("\"'") or _UNKNOWN
        body = textwrap.dedent("\n".join(rule.lines))
        body = re.sub(r"\{\{(.*?)\}\}", lambda match: values.get(match[1].strip(), _UNKNOWN), body)
        if not body.startswith("#!"):
            _run_lines([line.lstrip("@-") for line in body.splitlines()], inner)
        elif body.partition("\n")[0].endswith("sh"):
            _run_lines([body], inner)

    with script_file(argv, inner):
        seen: set[str] = set()
        while words:
            asked = words.pop(0)
            _follow(asked, rules, run, seen)
    emit(shell, [opaque_effect(argv)])
    return None


HANDLERS: dict[str, Handler] = {"make": _make, "gmake": _make, "just": _just}
