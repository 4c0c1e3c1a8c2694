"""Whether a command line runs one of a project's required checks in full, and whether its result shows a pass."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from amygdala_core.effects import limits
from amygdala_core.effects.shell.syntax import tree
from amygdala_core.effects.shell.syntax.parser import parse
from amygdala_core.model.done import Result, Sight
from amygdala_core.model.event import Outcome
from amygdala_core.runners.data import compiled, load
from amygdala_core.runners.reading import read_run

_PATTERNS = compiled(load("required")["patterns"])
_TAIL = 20_000  # characters


@dataclass(eq=False)
class _Program:
    words: list[str]
    variables: set[str]
    folder: str
    after: frozenset["_Program"]  # it starts only if these succeeded
    sight: Sight = Sight.OUTPUT
    writes: bool = False  # its output goes to a file

    def fits(self, pattern: str) -> bool:
        return bool(_PATTERNS[pattern].fullmatch(" ".join(self.words)))

    def is_run_of(self, wanted: "_Program") -> bool:
        if (self.folder, self.words[0]) != (wanted.folder, wanted.words[0]) or not wanted.variables <= self.variables:
            return False
        rest = iter(self.words)
        if not all(word in rest for word in wanted.words if not _PATTERNS["loudness"].fullmatch(word)):
            return False
        goals = _PATTERNS["goal_runner"].fullmatch(self.words[0])
        extra = [word for word in self.words if word not in wanted.words]
        if goals and any(word.startswith("-q") for word in extra):  # make's -q runs nothing
            return False
        extra = [word for word in extra if not (goals and wanted.words[1:] and re.fullmatch(r"\w[\w:-]*", word))]
        selects = any(map(_PATTERNS["selecting_variable"].search, self.variables - wanted.variables))
        return not selects and all(map(_PATTERNS["harmless"].fullmatch, extra))


_Succeeded = frozenset[_Program]


@dataclass
class _Walk:
    """Lists a script's programs. Each method returns those that have succeeded if its part has."""

    folder: str
    deadline: float
    programs: list[_Program] = field(default_factory=list)
    exported: set[str] = field(default_factory=set)
    errexit: bool = False
    pipefail: bool = False

    def script(self, script: tree.Script, given: _Succeeded) -> _Succeeded:
        ended = given
        for statement in script:
            ended = self._statement(statement, given)
            if self.errexit and not isinstance(statement.command, tree.Chain):
                given = ended
        return ended

    def _statement(self, statement: tree.Statement, given: _Succeeded) -> _Succeeded:
        first = len(self.programs)
        ended = self._command(statement.command, given)
        files = [_text(each.word) for each in statement.redirections if each.operator in (">", ">>", "&>", "&>>")]
        for program in self.programs[first:]:
            program.writes |= any(file != "/dev/null" for file in files)
            if statement.background:
                program.sight = Sight.BACKGROUND
            elif files and program.sight is Sight.OUTPUT:
                program.sight = Sight.NONE
        return given if statement.negated or statement.background else ended

    def _command(self, command: tree.Command, given: _Succeeded) -> _Succeeded:
        match command:
            case tree.Simple():
                return self._simple(command, given)
            case tree.Declaration():
                self.exported |= _variables(command.assignments)
            case tree.Chain():
                ended = self._statement(command.first, given)
                for operator, statement in command.rest:
                    if operator == "&&":
                        ended = self._statement(statement, ended)
                    else:
                        ended &= self._statement(statement, given)
                return ended
            case tree.Pipeline():
                return self._pipeline(command.stages, given)
            case tree.Group():
                folder, ended = self.folder, self.script(command.body, given)
                self.folder = folder if command.subshell else self.folder
                return ended
            case tree.If():
                then = self.script(command.then, self.script(command.condition, given))
                return then & self.script(command.otherwise, given)
            case tree.For() | tree.While():
                self.script(command.body, given)
        return given

    def _pipeline(self, stages: tree.Script, given: _Succeeded) -> _Succeeded:
        first, ended = len(self.programs), given
        for stage in stages:
            start = len(self.programs)
            ended = self._statement(stage, given) | (ended if self.pipefail else given)
            if not all(each.fits("keeps_the_end") and not each.writes for each in self.programs[start:]):
                for program in self.programs[first:start]:
                    program.sight = Sight.NONE
        return ended

    def _simple(self, command: tree.Simple, given: _Succeeded) -> _Succeeded:
        words, variables = _plain([_text(word) for word in command.words], _variables(command.assignments))
        match words:
            case []:
                return given
            case ["cd", folder]:
                self.folder = os.path.realpath(os.path.join(self.folder, os.path.expanduser(folder)))
                return given
            case ["set", *options]:
                self.errexit = (self.errexit or any(re.match(r"-\w*e", each) for each in options)) and "+e" not in words
                self.pipefail = "+o" not in options if "pipefail" in options else self.pipefail
                return given
            case ["sh" | "bash" | "zsh", "-c" | "-lc", source]:
                return self._command(tree.Group(parse(source, self.deadline), subshell=True), given)
        folder = self.folder
        if words[:2] == ["make", "-C"] and words[2:]:
            folder, words = os.path.realpath(os.path.join(folder, words[2])), ["make", *words[3:]]
        self.programs.append(_Program(words, variables | self.exported, folder, given))
        return given | {self.programs[-1]}


def _text(word: tree.Word) -> str:
    return "".join(part.value if isinstance(part, tree.Text) else getattr(part, "source", "$") for part in word)


def _variables(assignments: Iterable[tree.Assignment]) -> set[str]:
    return {f"{each.name}={_text(each.value)}" for each in assignments}


def _plain(words: list[str], variables: set[str]) -> tuple[list[str], set[str]]:
    """One spelling for the ways to start the same program."""
    while words:
        launcher = _PATTERNS["launcher"].match(" ".join(words[:12]))
        if launcher and launcher[0]:
            words = words[launcher[0].count(" ") :]
        elif re.match(r"\w+=", words[0]):
            variables, words = variables | {words[0]}, words[1:]
        else:
            break
    if not words:
        return [], variables
    name = re.sub(r"^(?:.*/)?(?:[.\w-]*env/bin|\.bin)/|^/.*/bin/|^\./", "", words[0])
    plain = [name]
    for word in words[2:] if name in ("npm", "pnpm", "yarn") and words[1:2] == ["run"] else words[1:]:
        if _PATTERNS["valued"].match(f"{plain[-1]} {word}"):
            plain[-1] += f"={word}" if plain[-1].startswith("--") else word
        else:
            plain.append(word)
    return plain, variables


@dataclass(frozen=True)
class Attempt:
    sight: Sight
    final: bool  # nothing that follows it could change a file
    alone: bool  # nor anything before it
    gates_push: bool  # each push in the command line runs only once it has passed


def attempt(check: str, root: str, command: str, cwd: str, deadline: float) -> Attempt | None:
    """None unless the command runs each program of the check, in its folder and with nothing left out."""
    wanted, walk = _Walk(os.path.realpath(root), deadline), _Walk(os.path.realpath(cwd), deadline)
    try:
        decisive = wanted.script(parse(check, deadline), frozenset())
        if not any(os.path.basename(each.words[0]) in command for each in wanted.programs):
            return None
        ended = walk.script(parse(command, deadline), frozenset())
    except (limits.Unreadable, RecursionError):
        return None
    if (command.strip(), os.path.realpath(cwd)) == (check, os.path.realpath(root)):
        return Attempt(Sight.EXIT_CODE, final=True, alone=True, gates_push=False)
    found = {each: run for each in wanted.programs for run in walk.programs if run.is_run_of(each)}
    if len(found) < len(wanted.programs):
        return None
    runs = {found[each] for each in decisive or found}
    later = walk.programs[max(map(walk.programs.index, found.values())) + 1 :]
    others = set(walk.programs).difference(found.values())
    writers = {each for each in others if each.writes or not each.fits("changes_nothing")}
    final = writers.isdisjoint(later)
    pushes = [each for each in walk.programs if each.words[0] == "git" and "push" in each.words]
    gates = final and bool(pushes) and all(runs <= push.after for push in pushes)
    return Attempt(_sight(runs, ended, later), final, not writers, gates)


def _sight(runs: set[_Program], ended: _Succeeded, later: Sequence[_Program]) -> Sight:
    sights = {run.sight for run in runs}
    if Sight.BACKGROUND in sights:
        return Sight.BACKGROUND
    if runs <= ended:
        return Sight.SUCCESS if later else Sight.EXIT_CODE
    if len(runs) == len(later) == 1 and later[0].words[0] == "echo" and later[0].words[-1].endswith(("$?", "${?}")):
        return Sight.ECHOED
    return Sight.NONE if Sight.NONE in sights else Sight.OUTPUT


def result_of(check: str, sight: Sight, outcome: Outcome, output: str) -> Result:
    """Where the exit code is another program's, only the end of the check's own output can show a pass."""
    if sight is Sight.BACKGROUND:
        return Result.BACKGROUND
    runs = read_run([part.split() for part in check.split("&&")], output)
    if any(run.ok is False and run.kind == "tests" for run in runs):
        return Result.FAILED
    if outcome is Outcome.WORKED and sight in (Sight.EXIT_CODE, Sight.SUCCESS):
        return Result.PASSED
    if outcome is Outcome.FAILED and sight is Sight.EXIT_CODE:
        return Result.FAILED
    if sight is Sight.ECHOED and (code := re.search(r"(\d+)\s*\Z", output[-200:])):
        return Result.PASSED if code[1] == "0" else Result.FAILED
    if any(run.ok is False for run in runs) or _PATTERNS["failure"].search(output[-_TAIL:]):
        return Result.FAILED
    program = check.split()[0]
    speaks_up, reported = _PATTERNS["goal_runner"].fullmatch(program), runs and all(run.ok for run in runs)
    if outcome is Outcome.WORKED:
        shown = speaks_up or reported
    else:  # a script may have failed in silence after its tests
        shown = reported and (speaks_up or runs[0].runner == program)
    return Result.PASSED if shown and sight is not Sight.NONE else Result.HIDDEN
