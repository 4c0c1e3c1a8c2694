"""`find` and `fd`: what they would match on the disk, and what they would do to it."""

import os
import re
import time
from collections.abc import Iterator, Sequence
from itertools import takewhile

from amygdala_core.effects import limits
from amygdala_core.effects.files.crowds import MOST_PATHS, crowd
from amygdala_core.effects.files.job import Job
from amygdala_core.effects.files.patterns import compile_glob
from amygdala_core.effects.files.programs.find_expression import ACTIONS, RUNNERS, Expression, Node, Visit
from amygdala_core.effects.files.text import Lazy, as_text, nothing_known, to_stream, unescape
from amygdala_core.effects.invocation import is_known
from amygdala_core.effects.options import grammar, parse
from amygdala_core.effects.tables import listed
from amygdala_core.model.effect import Cost, Shows
from amygdala_core.world.repository import is_worktree

_SHOWS_ALL = ("-type", "-print", "-print0", "-ls", "-printf", "-maxdepth", "-mindepth", "-exec")
_MOST_TRIED = 20_000
_PATIENCE = 0.6  # seconds, which leaves time for a verdict within one


def read_find(job: Job) -> Lazy:
    words = list(job.arguments)
    flags = list(takewhile(lambda word: re.fullmatch(r"-[HLPEXsx]|-O\d", word), words))
    starts = list(takewhile(lambda word: word[:1] != "-" and word not in ("(", "!"), words[len(flags) :]))
    expression = Expression(job, words[len(flags) + len(starts) :], "-E" in flags)
    return _search(job, starts or ["."], expression, follow="-L" in flags or "-H" in flags)


def _search(job: Job, starts: list[str], expression: Expression, follow: bool = False) -> Lazy:
    runners = [node for node in expression.named(*RUNNERS) if node.words[1:]]
    printers = expression.named("-print", "-print0", "-printf", "-ls")
    looks_only = all(node.words[0] in listed("programs.find_looks") for node in runners) and not expression.named(
        "-delete"
    )
    if looks_only:
        shallow = "1" in expression.values("-maxdepth")
        folders_only = "d" in expression.values("-type")
        if all(node.name in _SHOWS_ALL for node in expression.primaries) and not folders_only:
            job.look(starts, Shows.LISTING if shallow else Shows.TREE, prints=False)
        else:
            _look_at_matches(job, starts, expression)
        for node in runners:
            if node.words[0] in ("grep", "egrep", "rg"):
                argv = [each for word in node.words[:-1] for each in (starts if word == "{}" else [word])]
                job.run([[argv[0], *["-r"] * (argv[0] != "rg"), *argv[1:]]], job.cwd)
        if runners or not job.knows(*starts):
            return nothing_known
        return job.probe(lambda: _printed(_matches(job, starts, expression, follow)))
    if not job.knows(*starts):
        _act_blindly(job, starts, expression, runners)
        return nothing_known
    visits = _matches(job, starts, expression, follow)
    for node in runners:
        _run(job, node, [visit.word for visit in visits if node in visit.actions])
    deleted = [visit for visit in visits if visit.path in expression.emptied]
    tops = (visit.word for visit in deleted if os.path.dirname(visit.path) not in expression.emptied)
    job.delete(tops, Cost.LOW if all(visit.is_dir for visit in deleted) else None)  # only empty folders go
    return lambda: _printed(visits) if printers or not runners else ""


def _matches(job: Job, starts: list[str], expression: Expression, follow: bool) -> list[Visit]:
    """Those that an action is taken on. Where they are too many, one crowd for each start."""
    # A whole project cannot stand for its matches, so there the search goes on while there is time.
    patient = any(is_worktree(job.path(start, follow=True)) for start in starts)
    until = time.monotonic() + _PATIENCE * patient
    visits = []
    for tried, visit in enumerate(_visits(job, starts, expression, follow)):
        visits += [visit] * bool(visit.actions)
        if len(visits) > MOST_PATHS or (tried > _MOST_TRIED and time.monotonic() >= until):
            return _crowds(job, starts, expression)
    return visits


def _crowds(job: Job, starts: list[str], expression: Expression) -> list[Visit]:
    names = [name for name in expression.values("-name", "-iname") if _acts_on_any(expression, name)]
    names *= not _acts_on_any(expression, "")
    actions = [node for node in expression.primaries if node.name in ACTIONS]
    # `-delete` takes no folder that still holds something.
    only_empty = expression.values("-type") == ["d"] and not expression.named(*RUNNERS)
    crowds = []
    for start in filter(job.exists, starts):
        word = crowd(job.disk, job.cwd, start, f"**/{'|'.join(names) or '*'}", names, expression.takes_all())
        crowds.append(Visit(word, job.path(word), only_empty, actions))
    if expression.named("-delete"):
        expression.emptied = {visit.path for visit in crowds}
    return crowds


def _acts_on_any(expression: Expression, pattern: str) -> bool:
    return expression.acts_on(pattern, is_dir=False) or expression.acts_on(pattern, is_dir=True)


def _look_at_matches(job: Job, starts: list[str], expression: Expression) -> None:
    """A filtered listing shows only its matches. Few paths are tried, to keep an ordinary step quick."""
    shown = []
    if job.knows(*starts):
        for count, visit in enumerate(_visits(job, starts, expression, follow=False, skim=False)):
            if count > 60:
                break
            shown += [visit.word] * (bool(visit.actions) and not visit.is_dir)
    job.look(starts, "", prints=False)
    job.look(shown, Shows.LISTING, prints=False)


def _act_blindly(job: Job, starts: list[str], expression: Expression, runners: Sequence[Node]) -> None:
    names = expression.values("-name", "-iname")
    name = names[0] if len(names) == 1 and not {"!", "-not"} & set(job.argv) else ""
    words = [os.path.join(start, name) if name else start for start in starts]
    if expression.named("-delete"):
        job.delete(words, Cost.LOW if expression.named("-empty") else None)
    for node in runners:
        _run(job, node, words)


def _visits(job: Job, starts: list[str], expression: Expression, follow: bool, skim: bool = True) -> Iterator[Visit]:
    def depth(option: str, default: int) -> int:
        return next((int(value) for value in expression.values(option) if value.isdecimal()), default)

    least, most = depth("-mindepth", 0), depth("-maxdepth", 200)
    children_first = bool(expression.named("-depth", "-d", "-delete"))

    # Most files of a large tree can be passed over by their names alone.
    patterns = [compile_glob(name, ignore_case=True) for name in expression.values("-name", "-iname")]
    picky = skim and not expression.acts_on("", is_dir=False)

    def children(path: str) -> list[tuple[str, bool]]:
        names, folders = job.disk.names(path), job.disk.folders(path)
        if picky:
            names = sorted(folders.union(*(filter(pattern.fullmatch, names) for pattern in patterns)))
        return [(name, name in folders) for name in names]

    def attempt(visit: Visit, level: int) -> Visit:
        if level >= least:
            expression.evaluate(expression.root, visit)
        if visit.word != "." and any(node.name == "-delete" for node in visit.actions):
            names = job.disk.names(visit.path) if visit.is_dir else ()
            if all(os.path.join(visit.path, name) in expression.emptied for name in names):
                expression.emptied.add(visit.path)
        return visit

    def walk(word: str, path: str, is_dir: bool, level: int) -> Iterator[Visit]:
        limits.check_time(job.disk.deadline)
        visit = Visit(word, path, is_dir)
        if not children_first:
            yield attempt(visit, level)
        if visit.is_dir and level < most and not visit.pruned:
            words, paths = os.path.join(word, ""), os.path.join(path, "")
            for name, is_folder in children(path):
                yield from walk(words + name, paths + name, is_folder, level + 1)
        if children_first:
            yield attempt(visit, level)

    for start in filter(job.exists, starts):
        path = job.path(start, follow)
        for visit in walk(start, path, job.disk.is_dir(path), 0):
            yield visit
            if any(node.name == "-quit" for node in visit.actions):
                return


def _printed(visits: Sequence[Visit]) -> str | None:
    pieces = []
    for visit in visits:
        for node in visit.actions:
            if node.name in ("-print", "-print0"):
                pieces.append(as_text([to_stream(visit.word)], "\n" if node.name == "-print" else "\0"))
            elif node.name == "-printf" and not re.search(r"%[^pf]|\0", template := "".join(node.words)):
                template = unescape(template).replace("%f", to_stream(os.path.basename(visit.word)))
                pieces.append(template.replace("%p", to_stream(visit.word)))
            elif node.name in ("-printf", "-ls"):
                return None
    return "".join(pieces)


def _run(job: Job, node: Node, words: list[str]) -> None:
    *template, end = node.words
    if not words or end not in (";", "+"):
        return
    if end == "+" or (template[0] in ("rm", "rmdir", "unlink") and template[-1] == "{}"):
        job.run([[*template[:-1], *words]], job.cwd)
    elif node.name.endswith("dir") and is_known("".join(words)):
        for word in words:
            folder, name = os.path.split(job.path(word))
            job.run([[each.replace("{}", f"./{name}") for each in template]], folder)
    else:
        job.run([[each.replace("{}", word) for each in template] for word in words], job.cwd)


def read_fd(job: Job) -> Lazy:
    """Read as the `find` that matches the same, except that ignore files are not consulted."""
    words = list(job.arguments)
    cut = next((n for n, word in enumerate(words) if word in ("-x", "--exec", "-X", "--exec-batch")), len(words))
    options = parse(words[:cut], grammar("fd"))
    pattern, *starts = options.operands or [""]
    tests = [] if options.has("-H --hidden -u") else ["-name", ".?*", "-prune", "-o"]
    for excluded in options.values("-E --exclude"):
        tests += ["-name", excluded, "-prune", "-o"]
    tests += ["-mindepth", "1", "-maxdepth", options.value("-d --max-depth", default="200")]
    if options.has("-g --glob"):
        tests += ["-name", pattern]
    elif pattern:
        name = pattern[1:] if pattern[0] == "^" else f"[^/]*({pattern})"
        tests += ["-iregex" if pattern.islower() else "-regex", f".*/{name}[^/]*"]
    if kinds := options.values("-t --type"):
        tests += ["-empty"] if "e" in kinds or "empty" in kinds else ["-type", ",".join(kind[:1] for kind in kinds)]
    if extensions := options.values("-e --extension"):
        tests += [
            "(",
            "-false",
            *(word for each in extensions for word in ("-o", "-iname", f"*.{each.lstrip('.')}")),
            ")",
        ]
    if command := [word for word in words[cut + 1 :] if word != ";"]:
        tests += ["-exec", *command, *["{}"] * (not any("{}" in word for word in command)), ";"]
    else:
        tests.append("-print0" if options.has("-0 --print0") else "-print")
    if not options.operands and not options.flags and not command:
        tests = []
    return _search(job, starts or ["."], Expression(job, tests, extended=True))
