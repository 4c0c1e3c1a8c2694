"""Follows a command's control flow. Where a condition cannot be known, it follows every branch."""

from collections.abc import Callable, Sequence
from functools import partial

from amygdala_core.effects import limits
from amygdala_core.effects.files.text import from_stream
from amygdala_core.effects.invocation import is_known, spelled, unknown
from amygdala_core.effects.shell.builtins import BUILTINS, assign, declare
from amygdala_core.effects.shell.conditions import both, either, evaluate, matches, negate
from amygdala_core.effects.shell.expansion import expand, expand_pattern, expand_text
from amygdala_core.effects.shell.programs.dispatch import run_program
from amygdala_core.effects.shell.redirections import redirected
from amygdala_core.effects.shell.rounds import each_round
from amygdala_core.effects.shell.state import Input, Jump, Shell, Status, Stream
from amygdala_core.effects.shell.syntax import tree
from amygdala_core.effects.shell.syntax.arithmetic import calculate
from amygdala_core.effects.shell.syntax.parser import parse

_SHORTEST_EXCERPT = 16  # a shorter text, such as a port, could match a message by chance
_COMPARING = ("diff", "cmp", "test", "[", "md5sum", "shasum", "sha256sum")
_BROKE, _LEFT = "broke out of the loop", "left the function or shell"


class Interpreter:
    def source(self, text: str, shell: Shell) -> Status:
        """Runs text as the whole life of a shell process."""
        with shell.step.nested():
            return self._to_the_end(parse(text, shell.step.deadline), shell)

    def script(self, script: tree.Script, shell: Shell) -> Status:
        status: Status = True
        for statement in script:
            status = self._statement(statement, shell)
            if shell.disk.shaky and statement is not script[-1]:
                _go_past_copies(statement, shell)
            if shell.stayed_in and "errexit" not in shell.options:
                shell.cwd = shell.stayed_in
            shell.stayed_in = ""
        return status

    def program(self, argv: Sequence[str], shell: Shell) -> Status:
        limits.check_time(shell.step.deadline)
        if not argv:
            return True
        if argv[0] in _COMPARING:
            shell.disk.trust_copies()
        with shell.step.nested():
            return BUILTINS.get(argv[0], run_program)(argv, shell)

    def substitute(self, part: tree.Substitution, shell: Shell) -> str:
        step, inner = shell.step, shell.fork(stdout=[])
        start = step.losses.mark()
        with step.nested():
            shell.status = self._to_the_end(part.body, inner)
        step.losses.hide(start)
        output = Stream.joined(inner.stdout)
        shell.quoted_files += output.files
        if part.operator != "$(":
            path = f"/dev/fd/{63 + len(step.pipes)}"
            step.pipes[path] = output
            return path
        step.losses.note_read(output.files)
        text = output.text()
        value = unknown(part.source) if text is None else from_stream(text.replace("\0", "").rstrip("\n"))
        if output.address:
            step.downloads[spelled(value)] = output.address
        if output.files and (text is None or len(value) >= _SHORTEST_EXCERPT):
            step.excerpts[spelled(value)] = output.files
        return value

    def _to_the_end(self, script: tree.Script, shell: Shell) -> Status:
        try:
            status = self.script(script, shell)
        except Jump as jump:
            status = jump.status
        for trap in shell.traps:
            self.source(trap, shell.fork())
        return None if _LEFT in shell.maybe else status

    def _statement(self, statement: tree.Statement, shell: Shell) -> Status:
        limits.check_time(shell.step.deadline)
        command = statement.command
        if statement.background:
            self._to_the_end((tree.Statement(command, statement.redirections),), shell.fork())
            return True
        shell.quoted_files = ()
        if isinstance(command, tree.Simple):
            argv = expand(command.words, shell)
            with redirected(statement.redirections, shell):
                status = self._simple(argv, command.assignments, shell)
                if not command.words and not command.assignments and shell.stdin.stream:
                    shell.stdout.append(shell.stdin.stream)  # $(< file)
        else:
            with redirected(statement.redirections, shell):
                status = self._compound(command, shell)
        shell.status = negate(status) if statement.negated else status
        return shell.status

    def _simple(self, argv: list[str], assignments: Sequence[tree.Assignment], shell: Shell) -> Status:
        before, exported = {each.name: shell.variables.get(each.name) for each in assignments}, shell.exported
        status = shell.status
        for assignment in assignments:
            assign(assignment, shell)
        if not argv:
            substituted = any(isinstance(part, tree.Substitution) for each in assignments for part in each.value)
            return shell.status if substituted else True
        shell.status = status
        if assignments:
            shell.exported |= before.keys()
        try:
            if argv[0] in shell.functions:
                return self._call(shell.functions[argv[0]], argv, shell)
            return self.program(argv, shell)
        finally:
            if assignments:
                shell.exported = exported
                shell.restore(before)

    def _call(self, body: tree.Statement, argv: list[str], shell: Shell) -> Status:
        outer, maybe = (shell.arguments, shell.shadowed), shell.maybe
        shell.arguments, shell.shadowed = (shell.arguments[0], *argv[1:]), {}
        shell.maybe = frozenset()
        try:
            with shell.step.nested():
                status = self._statement(body, shell)
        except Jump as jump:
            if jump.keyword != "return":
                raise
            status = jump.status
        finally:
            shell.restore(shell.shadowed or {})
            shell.arguments, shell.shadowed = outer
        unsure = _LEFT in shell.maybe
        shell.maybe = maybe
        return None if unsure else status

    def _compound(self, command: tree.Command, shell: Shell) -> Status:
        match command:
            case tree.Chain():
                return self._chain(command, shell)
            case tree.Pipeline():
                return self._pipeline(command, shell)
            case tree.Group(body, subshell):
                return self._to_the_end(body, shell.fork()) if subshell else self.script(body, shell)
            case tree.If(condition, then, otherwise):
                status = self._condition(condition, shell)
                if status is None:
                    return self._any_of([then, otherwise], shell)
                return self.script(then if status else otherwise, shell)
            case tree.Case():
                return self._case(command, shell)
            case tree.For():
                return self._for(command, shell)
            case tree.While():
                return self._while(command, shell)
            case tree.Function(name, body):
                shell.functions = {**shell.functions, name: body}
            case tree.Declaration():
                declare(command, shell)
            case tree.Condition():
                shell.disk.trust_copies()
                return evaluate(command, shell)
            case tree.Arithmetic(expression):
                number = calculate(expression, shell)
                return None if number is None else bool(number)
        return True

    def _condition(self, script: tree.Script, shell: Shell) -> Status:
        status = self.script(script[:-1], shell)
        if script:
            status = self._statement(script[-1], shell)
            shell.stayed_in = ""  # the script checks its `cd`
        return status

    def _chain(self, chain: tree.Chain, shell: Shell) -> Status:
        status = self._statement(chain.first, shell)
        for operator, statement in chain.rest:
            if status is None and operator == "||":
                if _leaves(statement):
                    shell.stayed_in = ""
                    shell.disk.shaky.clear()
                else:
                    shell.disk.unchecked |= shell.disk.shaky
                status = either(None, self._any_of([(statement,), ()], shell))
            elif status is None:
                # Success is the expected path, so what follows counts as done. Only a jump stays in doubt.
                try:
                    status = both(None, self._statement(statement, shell))
                except Jump as jump:
                    _may_jump(jump, shell)
            elif status == (operator == "&&"):
                status = self._statement(statement, shell)
        return status

    def _any_of(self, branches: Sequence[tree.Script], shell: Shell) -> Status:
        """One of the branches runs. What they leave different is unknown afterwards."""
        ends, jumps = [], []
        for branch in branches:
            inner = shell.fork(stdout=[], shadowed=shell.shadowed, traps=shell.traps)
            with shell.step.losses.perhaps():
                try:
                    self.script(branch, inner)
                    ends.append(inner)
                except Jump as jump:
                    jumps.append(jump)
            if inner.stdout:
                shell.stdout.append(Stream(files=Stream.joined(inner.stdout).files))
        for each in jumps:
            _may_jump(each, shell)
        if ends:
            shell.merge(ends)
        elif len({each.keyword for each in jumps}) == 1:
            raise Jump(jumps[0].keyword)
        return None

    def _case(self, case: tree.Case, shell: Shell) -> Status:
        word = expand_text(case.word, shell)
        possible: list[tree.Script] = []
        for patterns, body in case.branches:
            results = [matches(word, expand_pattern(pattern, shell)) for pattern in patterns]
            if True in results:
                return self._any_of([*possible, body], shell) if possible else self.script(body, shell)
            if None in results:
                possible.append(body)
        return self._any_of([*possible, ()], shell) if possible else True

    def _pipeline(self, pipeline: tree.Pipeline, shell: Shell) -> Status:
        losses, stdin = shell.step.losses, shell.stdin
        start = losses.mark()
        status: Status = None
        for number, stage in enumerate(pipeline.stages, 1):
            inner = shell.fork(stdin=stdin, stdout=shell.stdout if number == len(pipeline.stages) else [])
            end = losses.mark()
            status = self._to_the_end((stage,), inner)
            if number > 1 and not stdin.passed_on:
                losses.hide(start, end)
            stdin = Input(Stream.joined(inner.stdout))
        return None if "pipefail" in shell.options else status

    def _round(self, body: Callable[[], Status]) -> bool:
        """Whether the loop goes on."""
        try:
            body()
        except Jump as jump:
            if jump.keyword not in ("break", "continue"):
                raise
            return jump.keyword == "continue"
        return True

    def _for(self, loop: tree.For, shell: Shell) -> Status:
        def run(item: str) -> bool:
            shell.set(loop.name, item)
            if is_known(item):
                return self._round(partial(self.script, loop.body, shell))
            self._round(partial(self._any_of, [loop.body, ()], shell))
            return True

        each_round(expand(loop.items, shell), run, shell)
        return None

    def _while(self, loop: tree.While, shell: Shell) -> Status:
        for _ in range(limits.ROUNDS):
            before = dict(shell.variables), shell.arguments, shell.stdin.position
            status = self._condition(loop.condition, shell)
            start = shell.step.losses.mark()
            if status is None:
                self._round(partial(self._any_of, [loop.body, ()], shell))
                shell.step.losses.repeat(start, None)
                return None
            if status == loop.until:
                return None
            shell.maybe -= {_BROKE}
            if not self._round(partial(self.script, loop.body, shell)):
                return None
            if before[1:] == (shell.arguments, shell.stdin.position) and (
                before[0] == shell.variables or _BROKE in shell.maybe
            ):
                shell.step.losses.repeat(start, 1 if _BROKE in shell.maybe else None)
                return None  # it waits or retries, and another round would show nothing new

        def last_round(_: str) -> bool:
            for name, value in shell.variables.items():
                if before[0].get(name) != value:
                    shell.variables[name] = unknown(f"${name}")
            return self._round(partial(self.script, loop.body, shell))

        each_round(None, last_round, shell)
        return None


def _may_jump(jump: Jump, shell: Shell) -> None:
    if jump.keyword != "continue":
        shell.maybe |= {_BROKE} if jump.keyword == "break" else {_BROKE, _LEFT}


def _go_past_copies(statement: tree.Statement, shell: Shell) -> None:
    """The next statement runs even if a copy in this one has failed, unless something sees to that."""
    if statement.background or not ("errexit" in shell.options or isinstance(statement.command, tree.If)):
        shell.disk.unchecked |= shell.disk.shaky
    shell.disk.shaky.clear()


def _leaves(statement: tree.Statement) -> bool:
    """Whether it ends in a jump, or calls what a script calls to give up."""
    match statement.command:
        case tree.Group(body, False) if body:
            return _leaves(body[-1])
        case tree.Simple(((tree.Text(name),), *_)):
            return name not in ("true", ":", "echo", "printf")
    return False
