"""Copies of branches and stashes: packs, which outlive `git gc` and add no ref to the repository."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path

from amygdala_core.copies.store import Item, Sort
from amygdala_core.model.effect import Kind, Target
from amygdala_core.world.commits import History
from amygdala_core.world.git_process import Git, ProbeError
from amygdala_core.world.repository import current_branch, is_worktree

_TRUNKS = ("main", "master", "trunk", "develop")


def ref_item(git: Git, target: Target, lost: Sequence[Target], limit: float) -> Item | None:
    root, history = target.scope, History(git, target.scope)
    stashed = target.kind is Kind.STASH
    commit = history.resolve((target.ref or target.name) if stashed else _revision(target.name))
    if commit is None:
        return None
    keepers = history.keepers(lost)
    # A side branch may be the next to go, so the pack leans on one only where it would not fit otherwise.
    bases = keepers & {sha for name, sha in history.refs().items() if name.rpartition("/")[2] in _TRUNKS}
    if (size := _size(git, root, commit, bases)) > limit:
        bases, size = keepers, _size(git, root, commit, keepers)
    name = _stash_message(git, root, commit) if stashed else target.name
    return Item(Sort.STASH if stashed else Sort.BRANCH, root, size, name=name, ref=commit, bases=tuple(sorted(bases)))


def local_refs(git: Git, root: str) -> list[Target]:
    history = History(git, root)
    heads = [name.removeprefix("refs/heads/") for name in history.refs() if name.startswith("refs/heads/")]
    stashes = [Target(Kind.STASH, f"stash@{{{n}}}", root, sha) for n, sha in enumerate(history.stashes())]
    return [*(Target(Kind.BRANCH, name, root) for name in heads), *stashes]


def pack(git: Git, item: Item, file: str) -> None:
    packed = git.run(item.path, "pack-objects", "--revs", "--stdout", "-q", stdin=_range(item.ref, item.bases))
    Path(file).touch(mode=0o600)
    Path(file).write_bytes(os.fsencode(packed))


def tip(git: Git, item: Item) -> str:
    """Where a branch points now, if anywhere."""
    if item.sort is Sort.STASH or not is_worktree(item.path):
        return ""
    return History(git, item.path).resolve(_revision(item.name)) or ""


def is_intact(git: Git, item: Item) -> bool:
    if not is_worktree(item.path):
        return False
    if item.sort is Sort.STASH:
        return item.ref in History(git, item.path).stashes()
    return contains(git, item.path, tip(git, item), item.ref)


def contains(git: Git, root: str, commit: str, ancestor: str) -> bool:
    return bool(commit) and git.attempt(root, "merge-base", "--is-ancestor", ancestor, commit) is not None


def restore(git: Git, item: Item, file: str, *, may_move: bool) -> str:
    """Returns the name that it has now. `may_move` allows moving a branch that exists."""
    root = item.path
    if not is_worktree(root):
        raise ProbeError(f"there is no repository at {root}; clone it there and undo again")
    git.run(root, "index-pack", "--stdin", stdin=os.fsdecode(Path(file).read_bytes()))
    git.run(root, "rev-list", "--quiet", "--objects", item.ref, "--not", "--all")  # fails if history is missing
    if item.sort is Sort.STASH:
        git.run(root, "stash", "store", "-m", item.name, item.ref)
        return item.name
    if may_move and (now := tip(git, item)) and _move(git, item, now):
        return item.name
    taken = [name.removeprefix("refs/heads/") + "/" for name in History(git, root).refs()]
    stem = f"{item.name.replace('/', '-')}-restored" if item.name != "HEAD" else f"restored-{item.ref[:7]}"
    names = [item.name, f"{item.name}-restored"] * (item.name != "HEAD") + [stem]
    names += [f"{stem}-{number}" for number in range(2, len(taken) + 3)]
    free = next(n for n in names if not any(t.startswith(f"{n}/") or f"{n}/".startswith(t) for t in taken))
    git.run(root, "update-ref", "-m", "amygdala undo", f"refs/heads/{free}", item.ref, "")
    return free


def _move(git: Git, item: Item, now: str) -> bool:
    """Git refuses where a worktree's edits are in the way."""
    root = item.path
    if current_branch(root) != item.name:
        return item.name != "HEAD" and git.attempt(root, "branch", "-f", "--", item.name, item.ref) is not None
    # It would write over an ignored file, though.
    added = git.run(root, "diff-tree", "-r", "-z", "--name-only", "--diff-filter=A", now, item.ref).split("\0")
    if any(name and os.path.lexists(os.path.join(root, name)) for name in added):
        return False
    git.attempt(root, "update-index", "-q", "--refresh")
    return git.attempt(root, "reset", "-q", "--keep", item.ref) is not None


def _revision(branch: str) -> str:
    return branch if branch == "HEAD" else f"refs/heads/{branch}"


def _range(commit: str, bases: Collection[str]) -> str:
    return "".join(f"{line}\n" for line in (commit, *(f"^{base}" for base in sorted(bases))))


def _size(git: Git, root: str, commit: str, bases: Collection[str]) -> int:
    return int(git.run(root, "rev-list", "--objects", "--disk-usage", "--stdin", stdin=_range(commit, bases)))


def _stash_message(git: Git, root: str, commit: str) -> str:
    entries = (git.attempt(root, "log", "-g", "--format=%H %gs", "refs/stash", "--") or "").splitlines()
    return next((entry.partition(" ")[2] for entry in entries if entry.startswith(commit)), "restored stash")
