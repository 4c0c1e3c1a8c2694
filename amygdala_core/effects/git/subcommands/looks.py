"""What the read-only subcommands show, which may count as an inspection."""

import os
import re
from collections.abc import Iterable, Sequence

from amygdala_core.effects.git.call import Call, path_targets
from amygdala_core.effects.invocation import Reading, is_known
from amygdala_core.effects.options import Options
from amygdala_core.effects.tables import listed
from amygdala_core.model.effect import Cost, Effect, Kind, Shows, Target, Verb


def look(call: Call, shows: Shows, targets: Iterable[Target], pattern: str = "") -> Reading:
    found = tuple(targets)
    effect = Effect(Verb.READ, f"git.{call.name}", found, Cost.NONE, shows=shows, pattern=pattern)
    return Reading([effect] if found else [])


def status(call: Call) -> Reading:
    options = call.options("status")
    every_file = options.has("--untracked-files") and options.value("--untracked-files") in ("", "all")
    return look(call, Shows.TREE if every_file else Shows.LISTING, _paths(call, options.operands))


def ls_files(call: Call) -> Reading:
    options = call.options("ls-files")
    # Without `--others` it shows only tracked files, which says nothing of those that could be lost.
    return look(call, Shows.TREE if options.has("--others") else Shows.LISTING, _paths(call, options.operands or ["."]))


def diff(call: Call) -> Reading:
    options = call.options("diff")
    tree = call.tree
    if not tree or options.has("--quiet --check --no-patch --no-index"):
        return Reading()
    revisions, paths = _split(call, options)
    if len(revisions) > 1 or any(".." in revision for revision in revisions):
        return look(call, Shows.COMMITS, commits_of(call, revisions))
    if options.has(*listed("git.diff_summaries")) and not options.has("--patch"):
        return look(call, Shows.LISTING, _paths(call, paths) if paths else ())
    targets = _paths(call, paths)
    if not options.has("--staged") and targets:
        tree.diffed = call.pathspec(paths)
    elif targets:
        targets = path_targets(call.pathspec(paths).select(tree.files.staged - tree.files.unstaged))
    others = commits_of(call, revisions) if revisions not in ([], ["HEAD"]) else []
    return Reading([*look(call, Shows.DIFF, targets).effects, *look(call, Shows.COMMITS, others).effects])


def grep(call: Call) -> Reading:
    options = call.options("grep")
    patterns = options.values("-e") or options.operands[:1]
    if not options.has("-e"):
        del options.operands[:1]
        options.dashes = options.dashes and options.dashes - 1
    _, paths = _split(call, options)
    if not all(map(is_known, patterns)):
        return Reading()
    return look(call, Shows.SEARCH, _paths(call, paths or ["."]), "|".join(patterns))


def log(call: Call) -> Reading:
    options = call.options("log")
    if call.tree and options.has("--all --branches"):
        return look(call, Shows.COMMITS, [Target(Kind.BRANCH, "", call.tree.root)])
    return look(call, Shows.COMMITS, commits_of(call, _split(call, options)[0]))


def commits_of(call: Call, revisions: Sequence[str]) -> list[Target]:
    """The branches and stashes whose commits these revisions and ranges show."""
    tree, targets = call.tree, []
    if not tree:
        return []
    for revision in filter(is_known, revisions or ["HEAD"]):
        ends = revision.split("...") if "..." in revision else revision.split("..")[-1:]
        for end in (end for end in ends if ":" not in end and not end.startswith("^")):
            if stash := re.match(r"(?:refs/)?stash(@\{\d+\})?(?![\w/-])", end):
                name = "stash" + (stash[1] or "@{0}")
                targets.append(Target(Kind.STASH, name, tree.root, tree.history.resolve(name) or ""))
            else:
                name = re.split(r"[~^]|@\{", end)[0].removeprefix("refs/heads/")
                targets += call.branch("" if name in ("HEAD", "@") else name)
    return list(dict.fromkeys(targets))


def _split(call: Call, options: Options) -> tuple[list[str], list[str]]:
    """Revisions and paths. Without `--`, the paths start at the first word that is on disk or has a wildcard."""
    if options.dashes is None:
        for at, word in enumerate(options.words):
            if "*" in word or os.path.lexists(os.path.join(call.cwd, word)):
                return options.words[:at], options.words[at:]
    return options.words, options.paths


def _paths(call: Call, words: Sequence[str]) -> tuple[Target, ...]:
    if not call.tree or not all(map(is_known, words)):
        return ()
    spec = call.pathspec(words)
    if call.name == "diff" and any("*" in word for word in words):
        return path_targets(spec.select(call.tree.files.edited))
    return path_targets(spec.named)
