"""The loss of edits, of a branch's commits and of a stash, whichever subcommand causes it."""

import os
from collections.abc import Collection, Iterable
from dataclasses import replace

from amygdala_core.effects.git.call import FILE_DELETE, GIT_DISCARD, Loss, path_targets
from amygdala_core.effects.git.pathspec import Pathspec
from amygdala_core.effects.git.worktree import Saved, Worktree
from amygdala_core.model.effect import Cost, Effect, Kind, Target, Verb
from amygdala_core.world.patches import has_content
from amygdala_core.world.survey import lineage

_DISCARDING = ("discard", "reset", "revert", "restore", "undo", "checkout", "roll back", "throw away")
EDITS = Loss(Verb.DISCARD, GIT_DISCARD, "uncommitted edits", _DISCARDING, ("change", "edit", "work"))
COMMITS = Loss(Verb.DISCARD, GIT_DISCARD, "commits that no other ref has", (*_DISCARDING, "drop"), ("commit", "branch"))
BRANCHES = Loss(Verb.DELETE, "git.branch.delete", "commits that no other ref has", ("prune", "drop"), ("branch",))
STASHES = Loss(Verb.DELETE, "git.stash.drop", "stashed work", ("drop", "clear", "discard"), ("stash",))
UNTRACKED = Loss(Verb.DELETE, FILE_DELETE, "files that git does not track", ("clean",), ("file", "untracked file"))


def lose_edits(tree: Worktree, paths: Collection[str], spec: Pathspec) -> list[Effect]:
    """`spec` says which files are put back, and so whether a stash that was just popped goes with them."""
    popped = [stash for stash, files in tree.popped.items() if spec.select(files)]
    return EDITS.of(path_targets(paths)) + STASHES.of(popped)


def lose_saved(saves: Iterable[Saved], loss: Loss) -> list[Effect]:
    """Work that this same command put away is still in its files when we look."""
    paths = {path for saved in saves for path in saved.edited | saved.untracked}
    return replace(EDITS, asks=(*EDITS.asks, *loss.asks), nouns=(*EDITS.nouns, *loss.nouns)).of(path_targets(paths))


def lose_branch(tree: Worktree, name: str, moves_to: str = "") -> list[Effect]:
    """Deletes a branch, or points it at another revision."""
    refs, loss = tree.refs, COMMITS if moves_to else BRANCHES
    target = Target(Kind.BRANCH, name, tree.root, tree.on_disk(moves_to) if moves_to else "")
    staying = tree.commits_at(moves_to) if moves_to else []
    dropped = refs.commits.pop(name, [])
    refs.commits[name] = staying
    elsewhere = {saved for commits in refs.commits.values() for saved in commits}.union(refs.kept)
    effects = lose_saved((saved for saved in dropped if saved not in elsewhere), loss)

    start = refs.made.pop(name, None)
    if moves_to:
        refs.made[name] = target.ref
    if start is not None and (name in (lost.name for lost in refs.lost) or not _exists(tree, name)):
        # Made by this command. It may have been all that kept a branch deleted before it.
        earlier = [lost for lost in refs.lost if lost.kind is Kind.BRANCH and lost.name == start != name]
        return effects + (BRANCHES.of(earlier) or loss.fixed([target], Cost.LOW))
    refs.lost.append(target)
    return effects + (loss.fixed([target], Cost.LOW) if _is_kept(tree, target) else loss.of([target]))


def keepers(tree: Worktree, *also_lost: Target) -> set[str]:
    """The commits that refs will point at, given what this command does."""
    revisions = [*tree.refs.made.values(), *(kept for kept in tree.refs.kept if isinstance(kept, str))]
    made = {sha for sha in map(tree.history.resolve, revisions) if sha}
    return tree.history.keepers([*tree.refs.lost, *also_lost]) | made


def has_unique_branch(tree: Worktree) -> bool:
    """Whether deleting some branch that we cannot name could lose commits."""
    names = [name.removeprefix("refs/heads/") for name in tree.history.refs() if name.startswith("refs/heads/")]
    targets = [Target(Kind.BRANCH, name, tree.root) for name in names if name != tree.branch]
    return any(tree.probe.unique_commits(target, also_lost=targets) for target in targets)


def overwritten(tree: Worktree, revision: str, spec: Pathspec, edited: Collection[str], *, overlay: bool) -> set[str]:
    """The edited and untracked files that lose their content when `revision` is written over them.

    With `overlay`, files that the revision lacks stay as they are.
    """
    if revision in ("HEAD", "@"):
        deleted = tree.probe.status(tree.root).removed - tree.files.added
        uncached = {path for path in deleted | tree.files.released if os.path.isfile(path) and spec.matches(path)}
        uncached -= tree.probe.status(tree.root).added
        return (set(edited) - tree.files.added if overlay else set(edited)) | _differing(tree, "HEAD", uncached)
    status = tree.probe.status(tree.root)
    others = {path for path in status.untracked | status.ignored if spec.reaches(path)} - tree.files.taken
    blobs = _blobs(tree, tree.on_disk(revision), others.union(edited))
    if blobs is None:  # it may exist after a fetch
        return set(edited)
    in_the_way = {path for path in blobs if not others.isdisjoint(lineage(path)) and spec.matches(path)}
    return {
        path
        for path in (in_the_way - tree.files.taken).union(edited)
        if (os.path.isfile(path) and not has_content(path, blobs[path]) if path in blobs else not overlay)
    }


def unskipped(tree: Worktree, revision: str, spec: Pathspec) -> set[str]:
    """The edited skip-worktree files of which `revision` has another version. Restoring that drops the mark."""
    paths, indexed = spec.select(tree.files.skipped), tree.probe.status(tree.root).skipped
    blobs = _blobs(tree, tree.on_disk(revision), paths) or {}
    return {path for path in paths if path in blobs and blobs[path] != indexed.get(path, blobs[path])}


def _differing(tree: Worktree, revision: str, paths: set[str]) -> set[str]:
    blobs = _blobs(tree, revision, paths) or {}
    return {path for path in paths if path in blobs and not has_content(path, blobs[path])}


def _blobs(tree: Worktree, revision: str, paths: Collection[str]) -> dict[str, str] | None:
    if not paths:
        return {}
    if "\0" in revision or revision.startswith("-"):
        return None
    scope = sorted(paths) if len(paths) < 500 else []
    listing = tree.probe.try_git(tree.root, "--literal-pathspecs", "ls-tree", "-rz", revision, "--", *scope)
    if listing is None:
        return None
    entries = (entry.partition("\t") for entry in listing.split("\0") if entry)
    return {os.path.join(tree.root, name): about.split()[2] for about, _, name in entries}


def _exists(tree: Worktree, name: str) -> bool:
    return f"refs/heads/{name}" in tree.history.refs()


def _is_kept(tree: Worktree, target: Target) -> bool:
    """Whether an earlier part of the command makes up for the loss, which the disk cannot show yet."""
    if not tree.refs.kept and tree.refs.made.keys() <= {target.name}:
        return False
    tip = tree.history.resolve(target.name)
    return tip is None or not tree.history.unkept(tip, keepers(tree))
