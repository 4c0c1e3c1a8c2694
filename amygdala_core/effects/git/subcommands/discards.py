"""Subcommands that put files or HEAD back: reset, checkout, switch, restore, rm and their plumbing."""

import os
import re
from collections.abc import Sequence

from amygdala_core.effects.git.call import FILE_DELETE, Call, Loss, path_targets
from amygdala_core.effects.git.losses import COMMITS, EDITS, lose_branch, lose_edits, overwritten, unskipped
from amygdala_core.effects.git.subcommands.submodules import removed_in_submodules, reset_in_submodules
from amygdala_core.effects.git.worktree import Worktree
from amygdala_core.effects.invocation import Reading, is_known
from amygdala_core.effects.options import Options
from amygdala_core.model.effect import Cost, Effect, Kind, Target, Verb
from amygdala_core.world import ProbeError

_ABOUT_FILES = re.compile(r"file|path|\$\{?f\b|diff|\.\w+$", re.IGNORECASE)
_TRACKED = Loss(Verb.DELETE, FILE_DELETE, "", ("remove",), ("file",))


def reset(call: Call) -> Reading:
    options = call.options("reset")
    tree, revision = call.tree, (options.words or ["HEAD"])[0]
    ordinary = call.low("reset", "undo", "unstage", targets=call.branch(), nouns=("commit", "branch"))
    if not options.has("--hard --merge --keep"):
        if tree and not options.has("--soft --patch"):
            _unstage(call, tree, options)
        return Reading([ordinary])
    if not tree:
        return Reading((EDITS.unseen(call) if options.has("--hard") else []) or [ordinary])
    if options.paths or len(options.words) > 1:  # git refuses paths here
        return Reading([ordinary])
    effects = []
    if options.has("--hard"):
        effects = _replace_all(call, options, tree, revision)
    elif options.has("--merge"):
        inner = reset_in_submodules(call, options, call.pathspec())
        effects = EDITS.of(path_targets((tree.files.staged - tree.files.unstaged) | inner))
    if not is_known(revision):
        here = Target(Kind.BRANCH, tree.branch, tree.root)
        effects += COMMITS.unresolved(call, lambda: call.probe.unique_commits(here))
    elif revision not in ("HEAD", "@"):
        effects += lose_branch(tree, tree.branch, revision)
    return Reading(effects or [ordinary])


def checkout(call: Call) -> Reading:
    options = call.options("checkout")
    words, paths = options.words, options.paths
    if options.has("-b -B --orphan --detach --track"):
        return _switch(call, options)
    if options.dashes is None and words and not _is_revision(call, words[0], alone=len(words) == 1):
        words, paths = [], words
    elif not paths:
        words, paths = words[:1], words[1:]
    if not paths and not options.has("--pathspec-from-file --patch"):
        return _switch(call, options)
    return _restore(call, options, paths, words[0] if words else "", overlay=not options.has("--no-overlay"))


def switch(call: Call) -> Reading:
    return _switch(call, call.options("switch"))


def restore(call: Call) -> Reading:
    options = call.options("restore")
    if options.has("--staged") and not options.has("--worktree"):
        if call.tree:
            _unstage(call, call.tree, options)
        return Reading([call.low("unstage")])
    source = options.value("--source") or ("HEAD" if options.has("--staged") else "")
    return _restore(call, options, options.operands, source, overlay=options.has("--overlay"))


def checkout_index(call: Call) -> Reading:
    options = call.options("checkout-index")
    if not options.has("--force") or options.has("--temp") or options.value("--prefix"):
        return Reading([call.low("checkout")])
    if options.has("--stdin"):
        options.flags.append(("--pathspec-from-file", "-"))
    options.flags.append(("--no-recurse-submodules", None))  # whatever the config says
    return _restore(call, options, ["."] if options.has("--all") else options.operands, "", overlay=True)


def read_tree(call: Call) -> Reading:
    options = call.options("read-tree")
    effects = []
    if options.has("--reset") and options.has("-u") and not options.dry_run:
        revision = (options.words or ["HEAD"])[-1]
        effects = _replace_all(call, options, call.tree, revision) if call.tree else EDITS.unseen(call)
    return Reading(effects or [call.low("reset")])


def apply(call: Call) -> Reading:
    options = call.options("apply")
    if options.dry_run:
        return Reading()
    tree, effects = call.tree, []
    piped = (
        all(word == "-" or word.startswith("/dev/fd/") for word in options.operands) and not call.invocation.stdin_files
    )
    if tree and tree.diffed and piped and options.has("--reverse") and not options.has("--cached"):
        effects = EDITS.of(path_targets(tree.diffed.select(tree.files.unstaged)))  # `git diff | git apply -R`
    return Reading(effects or [call.low("apply", "patch", nouns=("patch",))])


def rm(call: Call) -> Reading:
    options = call.options("rm")
    tree, words = call.tree, call.path_words(options, options.operands)
    if options.dry_run or words == []:
        return Reading()
    if options.has("--cached"):
        if tree and words:
            tree.untrack({path for path in call.pathspec(words).named if os.path.isfile(path)})
        return Reading([call.low("untrack", "unstage")])
    forced = options.has("--force")  # otherwise git refuses to remove a file with edits
    if not tree:
        return Reading((EDITS.unseen(call) if forced else []) or _TRACKED.fixed([], Cost.LOW))
    if words is None:
        return Reading(EDITS.unresolved(call, lambda: forced and tree.files.edited) or _TRACKED.fixed([], Cost.LOW))
    spec = call.pathspec(words)
    lost = spec.select(tree.files.resettable if forced else tree.files.assumed)
    lost |= spec.select(tree.files.skipped) if options.has("--sparse") else set()
    lost |= removed_in_submodules(call, spec, forced=forced)
    edits = Loss(EDITS.verb, EDITS.action, EDITS.what, (*EDITS.asks, "remove", "delete"), EDITS.nouns)
    return Reading(edits.of(path_targets(lost)) + _TRACKED.fixed(path_targets(set(spec.named) - lost), Cost.LOW))


def _restore(call: Call, options: Options, paths: Sequence[str], source: str, *, overlay: bool) -> Reading:
    """Writes files from a revision, or from the index if there is no `source`."""
    tree, words = call.tree, call.path_words(options, paths)
    asks = ("restore", "revert", "checkout", "discard")
    if not tree:
        return Reading(([] if options.has("--ours --theirs") else EDITS.unseen(call)) or [call.low(*asks)])
    if words == [] and not options.has("--patch"):
        return Reading()
    dirty = (tree.files.edited if source else tree.files.unstaged) | tree.files.assumed
    if options.has("--ignore-skip-worktree-bits"):
        dirty |= tree.files.skipped
    if words is None:
        lost_any = not options.has("--ours --theirs") and (dirty or reset_in_submodules(call, options, call.pathspec()))
        return Reading(EDITS.unresolved(call, lambda: lost_any) or [call.low(*asks)])
    spec = call.pathspec(words)
    lost = spec.select(dirty)
    if options.has("--ours --theirs") and call.probe.status(tree.root).unmerged:
        lost -= set(spec.named)  # a file that is named here was in conflict, even if it has been resolved since
    if source:
        lost = overwritten(tree, source, spec, lost, overlay=overlay) | unskipped(tree, source, spec)
    effects = lose_edits(tree, lost | reset_in_submodules(call, options, spec), spec)
    return Reading(effects or [call.low(*asks, targets=path_targets(spec.named))])


def _switch(call: Call, options: Options) -> Reading:
    tree, start = call.tree, (options.words or ["HEAD"])[0]
    created = options.value("-b -B --orphan")
    if not created and options.has("--track"):
        created = start.partition("/")[2]
    asks = ("branch", "create", "checkout", "switch") if created else ("checkout", "switch")
    if not tree:
        return Reading((EDITS.unseen(call) if options.has("--force") else []) or [call.low(*asks, nouns=("branch",))])
    if start == "-":
        start = tree.previous or _previous_branch(tree)
    effects = _replace_all(call, options, tree, start) if options.has("--force") else []
    if options.has("-B") and is_known(created) and tree.history.resolve(f"refs/heads/{created}"):
        if created != tree.branch or start != "HEAD":
            effects += lose_branch(tree, created, start)
    elif created:
        tree.make_ref(created, start)
    if options.has("--detach") and not created:
        tree.make_ref("HEAD", start)
        tree.switch("HEAD")
    elif created or start != "HEAD":
        tree.switch(created or start)
    return Reading([*effects, call.low(*asks, targets=call.branch(), nouns=("branch",))])


def _replace_all(call: Call, options: Options, tree: Worktree, revision: str) -> list[Effect]:
    spec = call.pathspec()
    lost = overwritten(tree, revision, spec, tree.files.resettable, overlay=False)
    return lose_edits(tree, lost | reset_in_submodules(call, options, spec), spec)


def _unstage(call: Call, tree: Worktree, options: Options) -> None:
    words = [word for word in options.words if is_known(word) and os.path.lexists(os.path.join(call.cwd, word))]
    try:
        tree.unstage(call.pathspec(call.path_words(options, words + options.paths) or ()))
    except ProbeError:
        return  # nothing is lost here, and a later part that loses something asks git again


def _previous_branch(tree: Worktree) -> str:
    return (tree.probe.try_git(tree.root, "rev-parse", "--abbrev-ref", "@{-1}") or "HEAD").strip()


def _is_revision(call: Call, word: str, *, alone: bool) -> bool:
    """Whether the first word of a checkout without `--` names a revision, which git prefers to a path."""
    if not is_known(word):
        return not alone or not _ABOUT_FILES.search(word)
    if word.startswith((".", "/", ":")) or any(sign in word for sign in "*?["):
        return False
    if not call.tree:
        return not re.search(r"\.[a-z]{1,4}$|/$", word)
    if word in ("-", "HEAD") or word in call.tree.refs.made:
        return True
    if os.path.lexists(os.path.join(call.cwd, word)):
        return call.tree.history.resolve(word) is not None
    return alone or "/" in word.rpartition(".")[2] or call.tree.history.resolve(word) is not None
