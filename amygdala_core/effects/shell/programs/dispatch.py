"""Decides who reads a program: a wrapper, an interpreter, a file program, git or the catalog."""

import os
import re
from collections.abc import Sequence

from amygdala_core.effects.files.job import Program
from amygdala_core.effects.files.programs.by_name import file_program, usual_name
from amygdala_core.effects.files.text import known_text, nothing_known
from amygdala_core.effects.invocation import is_known
from amygdala_core.effects.options import grammar, parse
from amygdala_core.effects.shell.programs import fanout, packages, patching, recipes, remotes, scripts, wrappers
from amygdala_core.effects.shell.programs.downloads import piped_address
from amygdala_core.effects.shell.programs.jobs import (
    emit,
    files_given,
    invocation_for,
    job_for,
    opaque,
    run_other,
    take,
)
from amygdala_core.effects.shell.state import Handler, Shell, Status, Stream
from amygdala_core.effects.tables import by_name, listed

_INSTALLED = re.compile(r"^/(usr|bin|sbin|opt|nix|snap)/|(^|/)(\.bin|shims|[.\w-]*env/bin|\.(local|cargo)/bin)/[^/]+$")
_VERSIONED = re.compile(r"(python|pypy|ruby|perl|node)(js|[\d.]+)")


def run_program(argv: Sequence[str], shell: Shell) -> Status:
    name = os.path.basename(argv[0])
    if not is_known(name):
        shell.step.hidden_code = True
        return opaque(argv, shell)
    shell.step.programs.append([name, *argv[1:]])
    name = usual_name(name)
    status = _run_named(name, argv, shell)
    if (name, *argv[1:]) not in shell.step.looked_up:
        _add_users_effects(name, argv[1:], shell)
    return status


def _add_users_effects(name: str, arguments: Sequence[str], shell: Shell) -> None:
    """A user's catalog entry also counts for a program that code reads."""
    catalog, versioned = shell.step.catalog, _VERSIONED.fullmatch(name)
    if versioned and not catalog.is_extended_for(name):
        name = versioned[1]
    if not catalog.is_extended_for(name):
        return
    if name == "git":
        arguments = parse(arguments, grammar("git"), stop=True).operands
    emit(shell, catalog.added_effects(invocation_for([name, *arguments], shell)))


def _run_named(name: str, argv: Sequence[str], shell: Shell) -> Status:
    if "/" in argv[0] and not _INSTALLED.search(argv[0]) and scripts.run_executable(argv, shell):
        return None
    argv = [name, *argv[1:]]
    if name in ("rake", "rails"):  # these take variables as arguments
        shell = shell.fork()
        shell.export(dict(word.split("=", 1) for word in argv[1:] if re.match(r"[A-Z_]+=", word)))
    if program := file_program(argv):
        return _run_file_program(program, argv, shell)
    if name in listed("programs.harmless"):
        shell.print(str if name == "sleep" else nothing_known)
        return None
    versioned = _VERSIONED.fullmatch(name)
    return _handler(versioned[1] if versioned else name)(argv, shell)


def _handler(name: str) -> Handler:
    if name in _HANDLERS:
        return _HANDLERS[name]
    if name in by_name("interpreters"):
        return scripts.run_interpreter
    return wrappers.run_wrapper if name in by_name("wrappers") else run_other


def _run_file_program(program: Program, argv: Sequence[str], shell: Shell) -> Status:
    if argv[1:2] in (["--help"], ["--version"]) and argv[0] != "echo":
        shell.print()
        return None
    job = job_for(argv, shell)
    output = program(job)
    shell.stdin.passed_on |= job.passes_on
    if output:
        files = tuple(dict.fromkeys([*job.read, *files_given(argv, shell)]))
        stream = shell.stdin.stream
        verbatim = argv[0] in ("cat", "gzip", "xz", "bzip2", "zstd", "base64") and not shell.quoted_files
        shell.stdout.append(
            Stream(output, files, (), verbatim and (not stream or stream.verbatim), piped_address(shell))
        )
    return True if argv[0] in ("echo", "printf", "pwd") else None


def _tee(argv: Sequence[str], shell: Shell) -> Status:
    options, job, stream = parse(argv[1:]), job_for(argv, shell), shell.stdin.stream or Stream()
    text = known_text(shell.step.peek(stream.text))
    for word in options.operands:
        if options.has("-a --append"):
            job.edit(word, text)
            continue
        job.write(word, text)
        if job.knows(word) and not word.startswith("/dev/") and not job.is_dir(word):
            path = job.path(word, follow=True)
            shell.disk.fill(path, stream.text, text, (*stream.files, *stream.inputs), stream.files, stream.verbatim)
    shell.stdin.passed_on = True
    shell.stdout.append(stream)
    return None


def _git(argv: Sequence[str], shell: Shell) -> Status:
    from amygdala_core.effects.git.dispatch import read_git

    return take(read_git(invocation_for(argv, shell)), argv, shell)


_HANDLERS: dict[str, Handler] = {
    **remotes.HANDLERS,
    **fanout.HANDLERS,
    **scripts.HANDLERS,
    **packages.HANDLERS,
    **recipes.HANDLERS,
    **patching.HANDLERS,
    "tee": _tee,
    "git": _git,
}
