"""Subcommands that put work away or bring it back: add, commit, stash, mv, update-index."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from amygdala_core.effects.git.call import Call, path_targets
from amygdala_core.effects.git.losses import EDITS, STASHES, lose_saved
from amygdala_core.effects.git.subcommands.looks import look
from amygdala_core.effects.git.worktree import Saved, Worktree
from amygdala_core.effects.invocation import Reading, is_known
from amygdala_core.effects.options import Options
from amygdala_core.model.effect import (
    FILE_MOVE,
    GIT_COMMIT,
    GIT_STASH,
    GIT_UNSTASH,
    Cost,
    Effect,
    Kind,
    Shows,
    Target,
    Verb,
)
from amygdala_core.world import ProbeError

_STASH_NAME = re.compile(r"(?:(?:refs/)?stash@\{(\d{1,6})\}|(\d{1,6})|stash)")

# Saving work is never held because git was slow to say which. It then saves nothing that later parts could count on.


def add(call: Call) -> Reading:
    options = call.options("add")
    if options.dry_run:
        return Reading()
    tree, words = call.tree, call.path_words(options, options.operands)
    paths: set[str] = set()
    if tree and (words or (words == [] and options.has("--all --update"))):
        spec = call.pathspec(words)
        with suppress(ProbeError):
            new = set() if options.has("--update") else tree.untracked(spec, ignored=options.has("--force"))
            paths = new | spec.select(tree.files.unstaged)
            tree.track(new)
            tree.files.added |= new
            if options.has("--intent-to-add"):
                tree.files.unstaged |= new
            elif not options.has("--patch --interactive"):
                tree.files.unstaged -= paths
                tree.files.staged |= paths
        paths |= {path for path in spec.named if not os.path.lexists(path)}  # an earlier part may write it
        tree.outgoing |= paths
        tree.adds_all |= spec.covers(tree.root)
    return Reading([call.low("add", "stage", targets=path_targets(paths), action="git.add")])


def commit(call: Call) -> Reading:
    options = call.options("commit")
    if options.dry_run:
        return Reading()
    tree, words = call.tree, call.path_words(options, options.operands)
    paths: set[str] = set()
    if tree and words is not None and not options.has("--patch --interactive"):
        with suppress(ProbeError):
            files = tree.files
            whole = call.pathspec(words).select(files.edited) if words or options.has("--all") else set()
            staged = set(files.staged) if not words or options.has("--include") else set()
            paths = whole | (staged - files.unstaged)
            tree.outgoing |= whole | staged
            files.staged -= staged
            tree.settle(paths)
            if options.has("--all") or tree.adds_all:
                tree.popped.clear()
    if tree:
        commits = tree.refs.commits.setdefault(tree.branch, [])
        amended = commits.pop().edited if options.has("--amend") and commits else frozenset()
        commits.append(Saved(amended | paths))
    asks = ("commit", "amend") if options.has("--amend") else ("commit",)
    effect = call.low(*asks, targets=path_targets(paths), nouns=("commit", "change"), action=GIT_COMMIT)
    return Reading([replace(effect, branch=tree.branch if tree else "")], saved=tuple(sorted(paths)))


def stash(call: Call) -> Reading:
    first = call.arguments[0] if call.arguments else "push"
    action, rest = ("push", call.arguments) if first.startswith("-") else (first, call.arguments[1:])
    options = replace(call, arguments=rest).options("stash")
    tree = call.tree
    if action in ("push", "save"):
        return _stash_push(call, options, options.operands if action == "push" else [])
    if action == "list":
        return look(call, Shows.COMMITS, [Target(Kind.STASH, "", tree.root)] if tree else [])
    if action not in ("show", "drop", "clear", "pop", "apply", "branch"):
        return Reading([call.low("stash", nouns=("stash",), action=f"git.stash.{action}")] if is_known(action) else [])
    words = options.operands[1:] if action == "branch" else options.operands
    if action in ("drop", "clear"):
        if not tree:
            return Reading(STASHES.unseen(call))
        if not all(map(is_known, words)):
            return Reading(STASHES.unresolved(call, lambda: tree.stashes))
        return Reading(drop_stashes(tree, tree.stashes[:] if action == "clear" else _chosen(tree, words)))
    chosen = _chosen(tree, words) if tree else []
    on_disk = [entry for entry in chosen if isinstance(entry, Target)]
    if action == "show":
        return look(call, Shows.COMMITS, on_disk)
    if tree and chosen:
        _unstash(tree, chosen[0], keep=action == "apply")
    return Reading([call.low("unstash", "pop", "apply", targets=on_disk, nouns=("stash",), action=GIT_UNSTASH)])


def drop_stashes(tree: Worktree, entries: Sequence[Target | Saved]) -> list[Effect]:
    for entry in entries:
        tree.stashes.remove(entry)
    on_disk = [entry for entry in entries if isinstance(entry, Target)]
    applied = [entry for entry in on_disk if entry in tree.refs.applied]
    tree.popped |= {entry: tree.history.stash_files(entry.ref) for entry in applied}
    unsaved = [entry for entry in entries if isinstance(entry, Saved) and entry not in tree.refs.applied]
    effects = STASHES.of(entry for entry in on_disk if entry not in applied) + lose_saved(unsaved, STASHES)
    return effects or STASHES.fixed(applied, Cost.LOW)


def mv(call: Call) -> Reading:
    options = call.options("mv")
    if options.dry_run or len(options.operands) < 2:
        return Reading()
    if not call.tree or not all(map(is_known, options.operands)):
        return Reading([call.low("move", "rename")])
    *sources, last = (os.path.normpath(os.path.join(call.cwd, word)) for word in options.operands)
    effects = []
    for source in sources:
        goal = os.path.join(last, os.path.basename(source)) if os.path.isdir(last) else last
        effects.append(Effect(Verb.CHANGE, FILE_MOVE, path_targets([source]), Cost.LOW, asks=("move", "rename")))
        cost = None if options.has("--force") else Cost.LOW  # otherwise git refuses to replace a file
        effects.append(Effect(Verb.WRITE, "file.write", path_targets([goal]), cost, source=source))
    return Reading(effects)


def update_index(call: Call) -> Reading:
    options = call.options("update-index")
    marks = [mark for mark in ("--assume-unchanged", "--skip-worktree") if options.has(mark, f"--no{mark[1:]}")]
    if call.tree and marks:
        with suppress(ProbeError):
            files, spec = call.tree.files, call.pathspec(call.path_words(options, options.operands) or ())
            marked = files.assumed if marks[0] == "--assume-unchanged" else files.skipped
            source, goal = (files.unstaged, marked) if options.has(marks[0]) else (marked, files.unstaged)
            moved = spec.select(source) if goal is files.unstaged else source.intersection(spec.named)
            source -= moved
            goal |= moved
    return Reading([call.low("stage")])


def _stash_push(call: Call, options: Options, operands: Sequence[str]) -> Reading:
    tree, words = call.tree, call.path_words(options, operands)
    paths: set[str] = set()
    lost: list[Effect] = []
    if tree and words is not None and not options.has("--patch"):
        with suppress(ProbeError):
            spec, files = call.pathspec(words), tree.files
            edited = spec.select(files.staged - files.unstaged if options.has("--staged") else files.edited)
            wanted = options.has("--include-untracked --all")
            untracked = tree.untracked(spec, ignored=options.has("--all")) if wanted else set()
            if edited or untracked or call.probe.status(tree.root).removed:  # otherwise git makes no stash
                tree.stashes.insert(0, Saved(frozenset(edited), frozenset(untracked)))
                if not words and not options.has("--staged"):  # it ends with a hard reset
                    lost = EDITS.of(path_targets(files.assumed))
            tree.settle(edited)
            tree.track(untracked)
            paths = edited | untracked
    effect = call.low("stash", targets=path_targets(paths), nouns=("stash", "change"), action=GIT_STASH)
    return Reading([effect, *lost], saved=tuple(sorted(paths)))


def _chosen(tree: Worktree, words: Sequence[str]) -> Sequence[Target | Saved]:
    found = _STASH_NAME.fullmatch(words[0] if words else "stash")
    if not found:
        return [entry for entry in tree.stashes if isinstance(entry, Target) and entry.ref.startswith(words[0])][:1]
    at = int(found[1] or found[2] or 0)
    return tree.stashes[at : at + 1]


def _unstash(tree: Worktree, entry: Target | Saved, *, keep: bool) -> None:
    tree.refs.applied.append(entry)
    if isinstance(entry, Saved):
        tree.files.unstaged |= entry.edited
        tree.untrack(entry.untracked)
    if not keep:
        drop_stashes(tree, [entry])
