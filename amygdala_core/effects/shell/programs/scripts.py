"""Shells and interpreters, with code from an argument, a pipe or a file."""

import os
import re
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace

from amygdala_core.effects import limits
from amygdala_core.effects.files.losses import Losses
from amygdala_core.effects.files.text import from_stream
from amygdala_core.effects.invocation import is_known, opaque_effect
from amygdala_core.effects.options import Grammar, parse
from amygdala_core.effects.shell.programs.downloads import run_download
from amygdala_core.effects.shell.programs.jobs import (
    catalogued,
    emit,
    invocation_for,
    job_for,
    opaque,
    run_apart,
    run_other,
    script_file,
    take,
)
from amygdala_core.effects.shell.state import Handler, Input, Shell, Status
from amygdala_core.effects.tables import by_name
from amygdala_core.model.effect import Effect

_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash")
_SHEBANG = re.compile(r"#!\s*(?:\S*/env\s+(?:-\S+\s+)*)?(?:\S*/)?(\S+)")


@dataclass(frozen=True)
class _Language:
    name: str
    code: str  # options whose value is code
    values: str
    attached: str = ""


def _shell(argv: Sequence[str], shell: Shell) -> Status:
    options = parse(argv[1:], "-o -O --rcfile", stop=True)
    words = options.operands
    if options.has("-n --version --help"):
        shell.print()
        return None
    from_pipe = not options.has("-c") and (options.has("-s") or words[:1] in ([], ["-"]))
    inner = shell.child([argv[0], *words] if from_pipe else (words[1:] or argv[:1]) if options.has("-c") else words)
    inner.options |= {"errexit"} if options.has("-e") else set()
    if options.has("-c"):
        text: str | None = words[0] if words else ""
    else:
        text = job_for(argv, shell).code_of("-" if from_pipe else words[0])
    if text is None or not is_known(text.lstrip()[:1]):
        shell.step.hidden_code = True
        run_download(text or ("-" if from_pipe else "".join(words[:1])), shell)
        return opaque(argv, shell) if from_pipe or options.has("-c") else _run_unread(argv, words, shell)
    if from_pipe:
        inner.stdin, inner.quoted_files = Input(), ()
    if from_pipe or options.has("-c"):
        return shell.step.runner.source(text, inner)
    with script_file(words, inner):
        if len(text) <= limits.CODE:
            shell.step.runner.source(text, inner)
    emit(shell, [opaque_effect(argv)])
    return None


def _run_unread(argv: Sequence[str], script: Sequence[str], shell: Shell) -> Status:
    reading = catalogued([os.path.basename(script[0]), *script[1:]], shell)
    return opaque(argv, shell) if reading is None else take(reading, argv, shell)


def run_executable(argv: Sequence[str], shell: Shell) -> bool:
    """Whether this is a local script, which has then been followed."""
    text = job_for(argv, shell).code_of(argv[0])
    if text is None:
        run_download(argv[0], shell, binary=not argv[0].endswith("sh"))
        return False
    shebang = _SHEBANG.match(text)
    interpreter = re.sub(r"[\d.]+$", "", shebang[1]) if shebang else "sh"
    if interpreter in by_name("interpreters") or interpreter == "uv":
        run_interpreter(["python" if interpreter == "uv" else interpreter, *argv], shell)
    elif interpreter in _SHELLS and (argv[0].endswith("sh") or not _is_described(argv, shell)):
        _shell([interpreter, *argv], shell)
    else:
        return False
    return True


def _is_described(argv: Sequence[str], shell: Shell) -> bool:
    """Whether the script is a tool's launcher, such as `manage.py` or `gradlew`, that the catalog has entries for."""
    return shell.step.catalog.describes(os.path.basename(argv[0]))


def run_interpreter(argv: Sequence[str], shell: Shell) -> Status:
    program = re.sub(r"(js|[\d.]+)$", "", argv[0])
    language, words = _Language(**by_name("interpreters")[program]), list(argv[1:])
    if program == "deno" and words[:1] in (["run"], ["eval"]):
        words = words[1:] if words[0] == "run" else ["-e", *words[1:]]
    if language.name == "javascript":
        words = ["-e" if word == "-pe" else word for word in words]
    if language.name == "python":  # all that follows these belongs to the code
        cut = next((n for n, word in enumerate(words) if re.fullmatch(r"-[A-Za-z]*[cm]", word)), None)
        if cut is not None and not parse(words[:cut], language.values).operands:
            words.insert(cut + 2, "--")
    options = parse(words, Grammar(f"{language.code} {language.values}", language.attached), stop=True)
    words, job = options.operands, job_for(argv, shell)
    if language.name == "python" and (module := options.value("-m")):
        return run_apart(["amygdala" if module.startswith("amygdala_tui") else module, *words], shell.fork())
    if options.has("--version --help -V") or (language.name != "python" and options.has("-c --check --test")):
        return opaque(argv, shell)
    if options.has(language.code):
        if language.attached and options.has("-i"):
            for word in words:
                job.edit(word)
            return None
        run_download(options.value(language.code), shell)
        return _read(language, "\n".join(options.values(language.code)), [argv[0], *words], argv, shell)
    if words and words[0] != "-" and _is_described(words, shell):
        return run_other([os.path.basename(words[0]), *words[1:]], shell)
    source = job.code_of(words[0] if words else "-")
    from_file = bool(words) and words[0] != "-"
    if source is None or (from_file and len(source) > limits.CODE):
        shell.step.hidden_code |= not words
        run_download(words[0] if words else "-", shell)
        return _run_unread(argv, words, shell) if "." in "".join(words[:1]) else run_other(argv, shell)
    inner = shell.fork() if from_file else shell.fork(stdin=Input())
    if from_file:
        emit(shell, [opaque_effect(argv)])
    with script_file(words, inner) if from_file else nullcontext():
        _read(language, from_stream(source), words if from_file else [argv[0], *words[1:]], argv, inner)
    return None


def _read(language: _Language, source: str, own: Sequence[str], argv: Sequence[str], shell: Shell) -> Status:
    from amygdala_core.effects.inline import read_code

    def run(command: str | Sequence[str], cwd: str) -> Sequence[Effect]:
        """On a copy of the overlay: the effects come back among the code's own, and are applied in that order."""
        losses = Losses(shell.step.losses.disk.copy())
        step = replace(shell.step, losses=losses, probing=True)
        inner = shell.child(["sh"]).fork(step=step, cwd=cwd, stdin=Input(), stdout=[])
        inner.disk = shell.disk.copy() if shell.remote else losses.disk
        if isinstance(command, str):
            step.runner.source(command, inner)
        else:
            run_apart(list(command), inner)
        return losses.since(0)

    reading = read_code(language.name, source, invocation_for(own, shell), run, in_file=shell.in_script)
    status = take(reading, argv, shell)
    shell.disk.stale = True
    return status


def _php(argv: Sequence[str], shell: Shell) -> Status:
    """PHP code is not read, but a launcher such as `artisan` has entries of its own."""
    words = parse(argv[1:], "-d -c -r -S -t", stop=True)
    if not words.operands and not words.has("-l -r -S"):
        run_download("-", shell)
    if words.operands and not words.has("-l -r -S") and _is_described(words.operands, shell):
        return run_other([os.path.basename(words.operands[0]), *words.operands[1:]], shell)
    return run_other(argv, shell)


HANDLERS: dict[str, Handler] = {"php": _php, **dict.fromkeys(_SHELLS, _shell)}
