"""What git has of a worktree's files, so that checkpoints need not store it."""

import os
import sys
from collections.abc import Collection, Iterator

from amygdala_core.world.git_process import Git
from amygdala_core.world.overlooked import overlooked

_SUBMODULE = "160000"


def head_of(git: Git, root: str) -> str:
    """Empty before the first commit."""
    if (head := git.attempt(root, "rev-parse", "-q", "--verify", "HEAD")) is None:
        git.run(root, "rev-parse", "--git-dir")  # fails if git refuses the repository
    return (head or "").strip()


def files_of(git: Git, root: str, commit: str) -> Iterator[tuple[str, str, int, int]]:
    """The path, digest, mode and size of each file. The size is -1 where a partial clone lacks the content."""
    for entry in git.run(root, "ls-tree", "-rlz", "--full-tree", commit).split("\0")[:-1] if commit else ():
        facts, _, name = entry.partition("\t")
        mode, _, digest, size = facts.split()
        if mode != _SUBMODULE:
            yield sys.intern(f"{root}/{name}"), digest, int(mode, 8), int(size) if size.isdigit() else -1


def differences(git: Git, root: str, old: str, new: str) -> dict[str, str]:
    """The files that differ between two commits, with the digest that the new one has, if any."""
    fields, found = git.run(root, "diff-tree", "-r", "-z", "--no-renames", old, new).split("\0"), {}
    for facts, name in zip(fields[:-1:2], fields[1::2], strict=True):
        _, mode, _, digest, _ = facts.split()
        found[f"{root}/{name}"] = "" if mode in (_SUBMODULE, "000000") else digest
    return found


def maybe_edited(git: Git, root: str, commit: str) -> set[str]:
    """All that the index cannot vouch for. Git reads hardly any file for this."""
    if not commit:
        return set()
    names = git.run(root, "diff-index", "-z", "--name-only", "--no-renames", commit, "--").split("\0")
    assumed, skipped = overlooked(git, root, ())
    return {f"{root}/{name}" for name in names if name}.union(assumed, skipped)


def ignored_among(git: Git, root: str, paths: Collection[str]) -> set[str]:
    names = "\0".join(f"./{path[len(root) + 1 :]}" for path in paths)
    found = git.attempt(root, "check-ignore", "--no-index", "-z", "--stdin", stdin=names) if paths else ""
    return {root + name[1:] for name in (found or "").split("\0") if name}


def digest_elsewhere(git: Git, path: str) -> str:
    """What the commit of whichever repository holds this file has for it."""
    folder, name = os.path.split(path)
    return (git.attempt(folder, "rev-parse", "-q", "--verify", f"HEAD:./{name}") or "").strip()
