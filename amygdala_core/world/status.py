"""What `git status` says about a worktree."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from amygdala_core.world.git_process import Git
from amygdala_core.world.overlooked import overlooked
from amygdala_core.world.patches import is_blob
from amygdala_core.world.repository import ignores_case, is_merging

_COMMAND = (
    *("-c", "core.fileMode=false", "status", "--porcelain=v2", "-z", "--no-renames"),
    *("--untracked-files=normal", "--ignored=matching", "--ignore-submodules=all"),
)
_MOST_PATHSPECS = 50
_LARGEST_CONFLICT = 2_000_000


@dataclass(frozen=True)
class Status:
    """All paths are absolute. An untracked or ignored folder stands for all that is in it."""

    staged: frozenset[str]  # the index holds content that no commit has
    unstaged: frozenset[str]  # the file differs from the index
    added: frozenset[str]  # in the index and not in HEAD
    removed: frozenset[str]  # gone from the index or from disk
    unmerged: frozenset[str]
    untracked: frozenset[str]
    ignored: frozenset[str]
    assumed: frozenset[str]  # edited, and marked assume-unchanged
    skipped: Mapping[str, str]  # edited, and marked skip-worktree; with the blob that the index has

    @property
    def edited(self) -> frozenset[str]:
        return self.staged.union(self.unstaged, self.assumed, self.skipped)


class Statuses:
    """Asks about no more of a worktree than is needed, and reuses an answer that covers the question."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._known: list[tuple[str, frozenset[str], Status]] = []

    def of(self, root: str, paths: Collection[str] = ()) -> Status:
        """A status that covers at least `paths`, or the whole worktree."""
        names = frozenset(path[len(root) :].lstrip("/").partition("/")[0] for path in paths)
        if "" in names or len(names) > _MOST_PATHSPECS:
            names = frozenset()
        for known_root, known_names, status in tuple(self._known):
            if known_root == root and (not known_names or (names and names <= known_names)):
                return status
        magic = "literal,icase" if ignores_case(root) else "literal"
        pathspecs = [f":({magic}){name}" for name in sorted(names)]
        output = self._git.run(root, *_COMMAND, "--", *pathspecs)
        status = _parse(root, output, *overlooked(self._git, root, pathspecs))
        if names and status.added & status.staged:  # it may only have been renamed from elsewhere
            return self.of(root)
        self._known.append((root, names, status))
        return status


def _parse(root: str, output: str, assumed: frozenset[str], skipped: Mapping[str, str]) -> Status:
    staged: dict[str, str] = {}
    committed, unstaged, added, removed, unmerged = (set[str]() for _ in range(5))
    others: dict[str, set[str]] = {"?": set(), "!": set()}
    for entry in output.split("\0"):
        kind = entry[:1]
        if kind in others:
            others[kind].add(os.path.join(root, entry[2:].rstrip("/")))
        elif kind == "u":
            *_, ours, theirs, name = entry.split(" ", 10)
            unmerged.add(path := os.path.join(root, name))
            if entry[2:4] in ("UU", "AA") and _is_resolved(path, (ours, theirs)):
                unstaged.add(path)
        elif kind == "1":
            *_, old, new, name = entry.split(" ", 8)
            in_index, on_disk = entry[2], entry[3]
            path = os.path.join(root, name)
            committed.add(old)
            if in_index in "MAT":
                staged[path] = new
            if on_disk in "MAT":
                unstaged.add(path)
            if "A" in (in_index, on_disk):
                added.add(path)
            if "D" in (in_index, on_disk):
                removed.add(path)
    if unmerged or is_merging(root):
        staged = {}  # git staged these itself, from commits
    return Status(
        frozenset(path for path, blob in staged.items() if blob not in committed),  # a mere rename is no new content
        frozenset(unstaged),
        frozenset(added),
        frozenset(removed),
        frozenset(unmerged),
        frozenset(others["?"]),
        frozenset(others["!"]),
        assumed,
        skipped,
    )


def _is_resolved(path: str, sides: tuple[str, str]) -> bool:
    """Whether a file in conflict has no markers left and is neither side's version, so that someone wrote it."""
    try:
        if os.path.islink(path) or not os.path.isfile(path) or os.path.getsize(path) > _LARGEST_CONFLICT:
            return False
        data = Path(path).read_bytes()
    except OSError:
        return False
    if b"<<<<<<<" in data or b"\0" in data:
        return False
    return not any(is_blob(form, side) for form in (data, data.replace(b"\r\n", b"\n")) for side in sides)
