"""Reads git's own options and aliases, finds the repository, and hands over to the subcommand."""

import os
import shlex
from collections.abc import Sequence
from dataclasses import replace

from amygdala_core.effects.git.call import Call, worktree_at
from amygdala_core.effects.git.files_written import files_written
from amygdala_core.effects.git.output import output
from amygdala_core.effects.git.subcommands import branches, clean, discards, looks, ordinary, push, saving, submodules
from amygdala_core.effects.invocation import Invocation, Reading, is_known, opaque_effect, spelled, unknown
from amygdala_core.effects.options import grammar, parse
from amygdala_core.effects.tables import functions, listed
from amygdala_core.model.effect import Kind, Target, Verb, within
from amygdala_core.world import Probe, repository, repository_of
from amygdala_core.world.spelling import Spelling

_DEEPEST_ALIAS = 8


def read_git(invocation: Invocation) -> Reading:
    """What a git command would do. Raises `ProbeError` if that depends on a fact that git does not give."""
    return _read(invocation, 0)


def _read(invocation: Invocation, depth: int) -> Reading:
    call = _call(invocation)
    if call is None or _wants_help(call.arguments):
        return Reading()
    if call.name == "submodule" and "foreach" in call.arguments[:2] and depth < _DEEPEST_ALIAS:
        return _in_submodules(call, depth)
    readers = functions("git_subcommands", branches, clean, discards, looks, ordinary, push, saving, submodules)
    if reader := readers.get(call.name) or ordinary.reader(call.name):
        reading: Reading = reader(call)
        if written := files_written(call):  # then nothing is shown
            reading = replace(reading, effects=[*written, *(e for e in reading.effects if e.verb is not Verb.READ)])
        return replace(reading, output=lambda: output(call))
    alias = call.config().get(f"alias.{call.name.lower()}") if depth < _DEEPEST_ALIAS else None
    if not alias:
        return _opaque(call)
    if alias.startswith("!"):
        return _script(call, alias[1:], call.arguments, [call.tree.root if call.tree else call.cwd], depth)
    before = invocation.argv[: -len(call.arguments) - 1]
    return _read(replace(invocation, argv=(*before, *_words(alias), *call.arguments)), depth + 1)


def _wants_help(arguments: Sequence[str]) -> bool:
    """After most options and after `--`, the same word could be a value or a path."""
    for word in arguments:
        if word in ("-h", "--help"):
            return True
        if word.startswith("-") and word not in ("--hard", "--force", "-f"):
            return False
    return False


def _call(invocation: Invocation) -> Call | None:
    options = parse(invocation.argv[1:], grammar("git"), stop=True)
    if not options.operands or options.has("-h --help -v --version"):
        return None
    name, *arguments = options.operands
    cwd = os.path.join(invocation.cwd, *options.values("-C"))
    settings = {key.lower(): value for key, _, value in (each.partition("=") for each in options.values("-c"))}
    git_dir = options.value("--git-dir", default=invocation.env.get("GIT_DIR", ""))
    work_tree = options.value("--work-tree", default=invocation.env.get("GIT_WORK_TREE", ""))
    if "probe" not in invocation.memory:
        invocation.memory["probe"] = Probe(invocation.env, invocation.deadline)
    call = Call(invocation, name, tuple(arguments), cwd, invocation.memory["probe"], None, None, settings)
    return _placed(call, git_dir, work_tree)


def _placed(call: Call, git_dir: str, work_tree: str) -> Call:
    if call.invocation.remote:
        return replace(call, hidden=Target(Kind.RESOURCE, "repository", call.invocation.remote))
    if not is_known(call.cwd + git_dir + work_tree):
        return replace(call, hidden=Target(Kind.UNRESOLVED, spelled(work_tree or git_dir or call.cwd)))
    cwd = os.path.realpath(call.cwd)
    git_dir, work_tree = (place and os.path.realpath(os.path.join(cwd, place)) for place in (git_dir, work_tree))
    if not os.path.isdir(cwd) or (git_dir and not os.path.exists(git_dir)):
        return call
    root = repository_of(cwd)
    if git_dir:
        only_refs = call.name in listed("git.only_refs") and os.path.basename(git_dir) == ".git"
        root = repository_of(os.path.dirname(git_dir) if only_refs else work_tree or cwd)
        if not root or git_dir not in (os.path.realpath(repository.git_folder(root)), f"{root}/.git"):
            return replace(call, hidden=Target(Kind.UNRESOLVED, f"the files of {git_dir} in {work_tree or cwd}"))
    if root and work_tree not in ("", root):
        has_files = os.path.isdir(work_tree) and call.probe.at_risk([work_tree]).files
        return (
            replace(call, hidden=Target(Kind.UNRESOLVED, f"the files of {root} in {work_tree}")) if has_files else call
        )
    if not root:
        return call
    tree = worktree_at(root, call.invocation, call.probe)
    return replace(call, cwd=Spelling(root).of(cwd) if within(cwd, root) else root, tree=tree)


def _in_submodules(call: Call, depth: int) -> Reading:
    options = parse(call.arguments[call.arguments.index("foreach") + 1 :], stop=True)
    words, nested = options.operands, options.has("--recursive")
    folders = repository.submodules(call.tree.root, nested=nested) if call.tree else [call.cwd]
    return _script(call, words[0] if len(words) == 1 else shlex.join(words), (), folders, depth)


def _script(call: Call, script: str, arguments: Sequence[str], folders: Sequence[str], depth: int) -> Reading:
    """Reads the git commands in a line of shell that git itself would run. Other programs in it stay opaque."""
    commands: list[list[str]] = [[]]
    for word in _words(script, operators=True):
        if not word.strip("&|;(){}"):
            commands.append([])
        elif word in ("$@", "$*") or (word[:1] == "$" and word[1:] in map(str, range(1, 10))):
            commands[-1] += arguments if word[1] in "@*" else arguments[int(word[1]) - 1 : int(word[1])]
        else:
            commands[-1].append(unknown(word) if "$" in word or "`" in word else word)
    commands[-1] += arguments
    readings = [
        _read(replace(call.invocation, argv=tuple(command), cwd=folder), depth + 1)
        for folder in folders
        for command in commands
        if command[:1] == ["git"]
    ]
    effects = [effect for reading in (*readings, _opaque(call)) for effect in reading.effects]
    return Reading(effects, saved=tuple(path for reading in readings for path in reading.saved))


def _words(text: str, *, operators: bool = False) -> list[str]:
    lexer = shlex.shlex(text, posix=True, punctuation_chars="&|;()" if operators else False)
    lexer.whitespace_split = True
    try:
        return list(lexer)
    except ValueError:
        return text.split()


def _opaque(call: Call) -> Reading:
    return Reading([opaque_effect([call.spelling])])
