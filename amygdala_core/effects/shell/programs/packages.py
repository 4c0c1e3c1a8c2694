"""The scripts of package.json, and the programs that package managers run."""

import json
import os
import shlex
from collections.abc import Sequence

from amygdala_core.effects.invocation import is_known, opaque_effect
from amygdala_core.effects.options import grammar, parse
from amygdala_core.effects.shell.programs.jobs import emit, job_for, run_apart, run_other, script_file
from amygdala_core.effects.shell.programs.scripts import run_interpreter
from amygdala_core.effects.shell.programs.wrappers import is_program, package_program, with_unlisted
from amygdala_core.effects.shell.state import Handler, Shell, Status
from amygdala_core.effects.tables import by_name, listed

_SOURCES = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx")


def _package_manager(argv: Sequence[str], shell: Shell) -> Status:
    program = argv[0]
    valued = grammar("npm").values + " -w" * (program == "npm")
    valued = with_unlisted(argv[1:], valued, lambda word: _can_run(program, word, shell))
    outer = parse(argv[1:], valued, stop=True)
    if program == "npm" and outer.operands:
        outer.operands[0] = by_name("programs.npm_aliases").get(outer.operands[0], outer.operands[0])
    subcommand, *rest = outer.operands or [""]
    if program == "bun" and (outer.has("-e --eval -p --print") or "." in subcommand):
        return run_interpreter(argv, shell)
    if (program, subcommand) == ("yarn", "workspace") and rest[1:]:
        return _package_manager([program, "--workspace", *rest], shell)
    inner = shell.fork(cwd=shell.absolute(outer.value("--prefix -C --dir --cwd", default=".")))
    if subcommand in ("exec", "dlx", "x"):
        valued = with_unlisted(rest, valued + " -p -c --call", lambda word: is_program(package_program(word), inner))
        options = parse(rest, valued, stop=True)
        if options.has("-c --call"):
            return shell.step.runner.source(options.value("-c --call"), inner.child(["sh"]))
        words = options.operands
        if words[1:2] == ["--"]:
            del words[1]
        return run_apart([*map(package_program, words[:1]), *words[1:]], inner)
    if subcommand in ("run", "run-script"):
        valued = with_unlisted(rest, valued, lambda word: word in _scripts(inner)[1])
        options = parse(rest, valued, stop=program != "npm")
        words = options.operands
        inner.cwd = inner.absolute(options.value("--prefix -C --dir --cwd", default="."))
        elsewhere = options.has("-w --workspace --workspaces --filter -F")
    elif (
        subcommand in ("test", "start", "stop", "restart")
        if program == "npm"
        else subcommand not in listed("programs.package_commands")
    ):
        words, elsewhere = outer.operands, False
    else:
        return run_other(argv, shell)
    elsewhere |= outer.has("--workspace --workspaces --filter -F -r --recursive") or (
        program == "npm" and outer.has("-w")
    )
    folder, scripts = _scripts(inner) if not elsewhere else ("", {})
    if words and words[0] in scripts and not (program == "bun" and subcommand in ("test", "build")):
        _run_script(words, scripts, inner.fork(cwd=folder))
        emit(shell, [opaque_effect(argv)])
        return None
    if program == "bun" and words and "." in words[0]:
        return run_interpreter([program, *words], inner)
    if program != "npm" and words and is_program(words[0], inner):
        return run_apart(words, inner)
    return run_other(argv, shell)


def _can_run(program: str, word: str, shell: Shell) -> bool:
    if (
        word in listed("programs.package_commands")
        or word in listed("programs.package_runners")
        or word in by_name("programs.npm_aliases")
        or (program == "bun" and word.endswith(_SOURCES))
    ):
        return True
    return program != "npm" and (word in _scripts(shell)[1] or is_program(word, shell))


def _scripts(shell: Shell) -> tuple[str, dict[str, str]]:
    """Those of the nearest package.json, with its folder."""
    job, folder = job_for(["npm"], shell), shell.cwd
    while job.knows(folder) and folder != os.path.dirname(folder):
        if text := job.code_of(os.path.join(folder, "package.json")):
            try:
                scripts = json.loads(text)["scripts"]
                return folder, {name: line for name, line in scripts.items() if isinstance(line, str)}
            except (ValueError, LookupError, TypeError, AttributeError):
                break
        folder = os.path.dirname(folder)
    return "", {}


def _run_script(words: Sequence[str], scripts: dict[str, str], shell: Shell) -> None:
    name = words[0]
    extra = [shlex.quote(word) if is_known(word) else f'"{word}"' for word in words[1:] if word != "--"]
    lines = [scripts.get(f"pre{name}"), " ".join([scripts[name], *extra]), scripts.get(f"post{name}")]
    with script_file(words, shell):
        for line in filter(None, lines):
            shell.step.runner.source(line, shell.child(["sh"]))


def _run_all(argv: Sequence[str], shell: Shell) -> Status:
    for name in parse(argv[1:]).operands:
        _package_manager(["npm", "run", name], shell)
    return None


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), _package_manager),
    **dict.fromkeys(("npm-run-all", "run-s", "run-p"), _run_all),
}
