"""Hands a shell's state to the code that knows a program, and takes its effects back."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from amygdala_core.effects import limits
from amygdala_core.effects.files.job import Job
from amygdala_core.effects.files.losses import LOSING
from amygdala_core.effects.files.text import from_stream
from amygdala_core.effects.invocation import Invocation, Reading, is_known, opaque_effect, spelled
from amygdala_core.effects.shell.programs.downloads import note_download
from amygdala_core.effects.shell.programs.remote_disk import elsewhere
from amygdala_core.effects.shell.state import Shell, Status, Stream
from amygdala_core.model.effect import Cost, Effect, Kind, Target, Verb

_BEFORE_ROOT = re.compile(r"(?:\$\{?\w+\}?/+)+\*?")
_AIMS = re.compile(r"KUBECONFIG|\w+_(?:PROFILE|CONTEXT|WORKSPACE|PROJECT|REGION|HOST|REPO|REGISTRY|NAMESPACE|URL|ENV)")


def job_for(argv: Sequence[str], shell: Shell) -> Job:
    def run(commands: Sequence[Sequence[str]], cwd: str) -> None:
        for command in commands:
            run_apart(command, shell.fork(cwd=cwd))

    step, stream = shell.step, shell.stdin.stream
    pipes = {path: pipe.text for path, pipe in step.pipes.items()}
    stdin = stream.text if stream else None
    return Job(argv, shell.cwd, shell.environment(), shell.disk, partial(emit, shell), run, step.probe, stdin, pipes)


def run_apart(argv: Sequence[str], shell: Shell) -> Status:
    """As a process of its own, which no builtin of ours can leave or change."""
    if argv and argv[0] in ("exit", "return", "break", "continue", "eval", "source", "."):
        return None
    return shell.step.runner.program(argv, shell)


def files_given(argv: Sequence[str], shell: Shell) -> tuple[str, ...]:
    """The files whose content reaches a program through its input or its words."""
    streams = [shell.stdin.stream, *(pipe for path, pipe in shell.step.pipes.items() if path in " ".join(argv))]
    files = [file for stream in streams if stream for file in stream.files]
    return tuple(dict.fromkeys([*files, *shell.quoted_files]))


def invocation_for(argv: Sequence[str], shell: Shell) -> Invocation:
    step, stream = shell.step, shell.stdin.stream

    def stdin() -> str | None:
        probing, step.probing = step.probing, True  # a reader asks only for what it needs
        try:
            text = stream.text() if stream else None
        finally:
            step.probing = probing
        return None if text is None else from_stream(text)

    remote, shared = (shell.remote.name, shell.remote.shared) if shell.remote else ("", False)
    files = files_given(argv, shell)
    env, read_as = shell.environment(), step.catalog.read_bundled
    return Invocation(tuple(argv), shell.cwd, env, step.deadline, stdin, files, remote, step.memory, shared, read_as)


def take(reading: Reading, argv: Sequence[str], shell: Shell) -> Status:
    emit(shell, [_with_excerpts(effect, shell) for effect in reading.effects], reading.saved)
    inputs = tuple(shell.absolute(word) for word in argv[1:] if len(word) < 256 and is_known(shell.cwd + word))
    address = note_download(reading.effects, shell)
    shell.stdout.append(Stream(shell.step.probe(reading.output), files_given(argv, shell), inputs, address=address))
    return None


def _with_excerpts(effect: Effect, shell: Shell) -> Effect:
    """`$(cat f)` in a message sends f along. In a header that only signs the request in, it does not."""
    if not (outgoing := effect.outgoing) or not shell.quoted_files:
        return effect
    files = [file for text, files in shell.step.excerpts.items() if text in spelled(outgoing.text) for file in files]
    return replace(effect, outgoing=replace(outgoing, files=tuple(dict.fromkeys([*outgoing.files, *files]))))


def opaque(argv: Sequence[str], shell: Shell) -> Status:
    return take(Reading([opaque_effect(argv)]), argv, shell)


def catalogued(argv: Sequence[str], shell: Shell) -> Reading | None:
    shell.step.looked_up.add(tuple(argv))
    return shell.step.catalog.read(invocation_for(argv, shell))


def run_other(argv: Sequence[str], shell: Shell) -> Status:
    reading = catalogued(argv, shell)
    if reading is None:
        return opaque(argv, shell)
    shell.disk.stale = True  # an entry says what matters, not all that a program makes
    return take(reading, argv, shell)


@contextmanager
def script_file(argv: Sequence[str], shell: Shell) -> Iterator[None]:
    """Lines that the agent did not spell out. Where they are beyond us, they are an unknown program, not a danger."""
    step, before = shell.step, (shell.in_script, shell.given)
    if not shell.in_script:
        shell.given = tuple(spelled(word) for word in argv[1:] if not is_known(word))
    shell.in_script = True
    deadline, step.deadline = step.deadline, limits.halfway(step.deadline)
    try:
        yield
    except limits.Unreadable:
        emit(shell, [opaque_effect(argv)])
    finally:
        shell.in_script, shell.given = before
        step.deadline = deadline


def aims(shell: Shell) -> list[tuple[str, str]]:
    """The variables that may decide what a program hits: those that the command sets, and some known by name."""
    return sorted(
        (name, value)
        for name, value in shell.environment().items()
        if (value != shell.step.inherited.get(name) or _AIMS.fullmatch(name)) and name not in ("PWD", "OLDPWD")
    )


def _in_surroundings(effect: Effect, shell: Shell) -> Effect:
    """Where the disk cannot show the loss, a release is bound to how and where the program runs."""
    more: list[object] = []
    if shell.remote and shell.remote.mounts is None and effect.verb is not Verb.READ:
        more += [shell.remote.prefix, shell.remote.aims, shell.cwd, shell.step.programs[-1:]]
    elif effect.verb in LOSING and any(target.kind is Kind.UNRESOLVED for target in effect.targets):
        more.append(shell.cwd)
    if effect.cost:
        more += aims(shell)
    return replace(effect, manner=effect.manner + ascii(more)) if more else effect


def emit(shell: Shell, effects: Sequence[Effect], saved: Sequence[str] = ()) -> None:
    effects = [_in_surroundings(effect, shell) for effect in effects]
    if shell.remote:
        effects, saved = [each for effect in effects for each in elsewhere(effect, shell.remote)], ()
    shell.step.losses.add([each for effect in effects for each in _resolved(effect, shell)], saved)


def _resolved(effect: Effect, shell: Shell) -> list[Effect]:
    """Gives a cost to an effect on files that we cannot name."""
    unresolved = [target for target in effect.targets if target.kind is Kind.UNRESOLVED]
    if not unresolved or not effect.action.startswith(("file.", "tree.")) or effect.verb is Verb.READ:
        return [effect]
    effects = []
    if known := tuple(target for target in effect.targets if target not in unresolved):
        effects.append(replace(effect, targets=known))
    if effect.verb is not Verb.WRITE and any(_means_root(target.name, shell) for target in unresolved):
        effects.append(replace(effect, targets=(Target(Kind.PATH, "/"),), cost=None))
    effect = replace(effect, targets=tuple(unresolved))
    excused = shell.in_script and not any(word in target.name for word in shell.given for target in unresolved)
    if effect.verb not in LOSING or excused or effect.cost is Cost.LOW:
        return [*effects, replace(effect, cost=Cost.LOW)]
    loss = effect.loss or "unknown, because the path is only worked out when the command runs"
    return [*effects, replace(effect, cost=effect.cost or Cost.HIGH, loss=loss)]


def _means_root(name: str, shell: Shell) -> bool:
    """As `$DIR/*` does when nothing has set DIR."""
    if shell.blind or shell.remote or not _BEFORE_ROOT.fullmatch(name):
        return False
    names = re.findall(r"\w+", name)
    return not any(each in shell.variables or each in ("PWD", "HOME", "input", "found") for each in names)
