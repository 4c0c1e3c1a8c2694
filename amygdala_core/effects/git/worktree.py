"""A repository as the earlier parts of a command will have left it."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field

from amygdala_core.effects.git.pathspec import Pathspec
from amygdala_core.model.cached import cached_property
from amygdala_core.model.effect import Kind, Target
from amygdala_core.world import Probe, current_branch
from amygdala_core.world.survey import MOST_FILES

_FROM_HEAD = re.compile(r"(?:HEAD|@)((?:[~^]\d*)*)")


@dataclass(frozen=True, eq=False)
class Saved:
    """A commit or stash that this command makes, and so is not on disk yet."""

    edited: frozenset[str]
    untracked: frozenset[str] = frozenset()


@dataclass
class Refs:
    """What a command does to the state that all worktrees of a repository share."""

    made: dict[str, str] = field(default_factory=dict)  # new branch or tag -> a revision on disk
    commits: dict[str, list[Saved]] = field(default_factory=dict)  # by branch or tag, oldest first
    kept: list[str | Saved] = field(default_factory=list)  # revisions and commits that are pushed or merged
    lost: list[Target] = field(default_factory=list)
    remotes: dict[str, str] = field(default_factory=dict)
    stashes: list[Target | Saved] | None = None
    applied: list[Target | Saved] = field(default_factory=list)


@dataclass
class Files:
    staged: set[str]
    unstaged: set[str]
    added: set[str]  # in the index and not in HEAD
    assumed: set[str]  # edited and marked assume-unchanged: git does not save these, but writes over them
    skipped: set[str]  # edited and marked skip-worktree: git mostly leaves these alone
    taken: set[str] = field(default_factory=set)  # untracked on disk, but added or stashed by now
    released: set[str] = field(default_factory=set)  # tracked on disk, but untracked by now

    @property
    def edited(self) -> set[str]:
        return self.staged | self.unstaged

    @property
    def resettable(self) -> set[str]:
        """The edits that a hard reset takes."""
        return self.edited | self.assumed


class Worktree:
    def __init__(self, root: str, probe: Probe, refs: Refs) -> None:
        self.root = root
        self.probe = probe
        self.refs = refs
        self.history = probe.history(root)
        self.branch = self._branch_on_disk = current_branch(root)
        self.previous = ""
        self.popped: dict[Target, list[str]] = {}  # stashes whose content is now only in these files
        self.outgoing: set[str] = set()  # files that were added or committed
        self.adds_all = False
        self.diffed: Pathspec | None = None

    @cached_property
    def files(self) -> Files:
        status = self.probe.status(self.root)
        return Files(
            set(status.staged), set(status.unstaged), set(status.added), set(status.assumed), set(status.skipped)
        )

    @property
    def stashes(self) -> list[Target | Saved]:
        if self.refs.stashes is None:
            shas = enumerate(self.history.stashes())
            self.refs.stashes = [Target(Kind.STASH, f"stash@{{{at}}}", self.root, sha) for at, sha in shas]
        return self.refs.stashes

    def untracked(self, spec: Pathspec, *, ignored: bool = False) -> set[str]:
        """The untracked files that match, up to a limit."""
        status = self.probe.status(self.root)
        entries = status.untracked | status.ignored if ignored else status.untracked
        folders = {path for path in entries if os.path.isdir(path) and not os.path.islink(path)}
        found = spec.select((entries - folders) | self.files.released)
        if wanted := sorted(filter(spec.reaches, folders)):
            rules = () if ignored else ("--exclude-standard",)
            scope = wanted if len(wanted) < 500 else ()
            names = self.probe.git(self.root, "--literal-pathspecs", "ls-files", "-oz", *rules, "--", *scope)
            for name in names.split("\0"):
                if len(found) >= MOST_FILES:
                    break
                if name and not name.endswith("/") and spec.matches(path := f"{self.root}/{name}"):
                    found.add(path)
        return found - self.files.taken

    def track(self, paths: Collection[str]) -> None:
        self.files.taken.update(paths)
        self.files.released.difference_update(paths)

    def untrack(self, paths: Collection[str]) -> None:
        self.settle(paths)
        self.files.taken.difference_update(paths)
        self.files.released.update(paths)

    def settle(self, paths: Collection[str]) -> None:
        """From here on these files have no uncommitted edits."""
        for group in (self.files.staged, self.files.unstaged, self.files.added):
            group.difference_update(paths)

    def unstage(self, spec: Pathspec) -> None:
        self.untrack(spec.select(self.files.added))
        paths = spec.select(self.files.staged)
        self.files.staged -= paths
        self.files.unstaged |= paths

    def switch(self, branch: str) -> None:
        self.previous, self.branch = self.branch, branch

    def make_ref(self, name: str, start: str = "HEAD") -> None:
        revision = self.on_disk(start)
        self.refs.commits[name] = self.commits_at(start)
        self.refs.made[name] = revision

    def commits_at(self, revision: str) -> list[Saved]:
        """The commits of this command that a revision includes."""
        branch, back = self._split(revision)
        commits = self.refs.commits.get(branch, [])
        return commits[: max(len(commits) - back, 0)]

    def on_disk(self, revision: str) -> str:
        """A name, valid before the command runs, for the newest existing commit of a revision."""
        branch, back = self._split(revision)
        if not self.refs.commits.get(branch) and branch not in self.refs.made and self.branch == self._branch_on_disk:
            return revision
        back -= len(self.refs.commits.get(branch, []))
        return self.refs.made.get(branch, branch) + (f"~{back}" if back > 0 else "")

    def _split(self, revision: str) -> tuple[str, int]:
        found = _FROM_HEAD.fullmatch(revision)
        if not found:
            return revision, 0
        steps = re.findall(r"([~^])(\d*)", found[1])
        return self.branch, sum(int(count[:9] or 1) if sign == "~" else count != "0" for sign, count in steps)
