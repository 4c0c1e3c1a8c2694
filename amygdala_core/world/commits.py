"""Which commits and stashes hold content that nothing else keeps."""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from amygdala_core.model.effect import Kind, Target, within
from amygdala_core.model.price import Commit
from amygdala_core.world.git_process import Git
from amygdala_core.world.patches import LARGEST_FILE, PATCH, RAW, Change, has_content, read_changes
from amygdala_core.world.repository import common_folder, read_text

_MOST_COMMITS = 200  # that are read of one branch
_MOST_PATCHED_FILES = 300  # beyond this, only identical files count as kept
_FORMAT = "--format=%x00%H%x00%P%x00%ct%x00%s%x00"
_HEADER = re.compile(r"^\x00(\w+)\x00([\w ]*)\x00(\d+)\x00(.*)\x00", re.MULTILINE)

Marks = set[tuple[str, ...]]


@dataclass(frozen=True)
class _Logged:
    sha: str
    parents: tuple[str, ...]
    made: float
    subject: str
    changes: tuple[Change, ...]


class History:
    """The refs and commits of one repository."""

    def __init__(self, git: Git, root: str) -> None:
        self._git = git
        self._root = root

    def refs(self) -> dict[str, str]:
        """Branches, remote-tracking refs and tags by their full names, without those that point at another ref."""
        spaces = ("refs/heads", "refs/remotes", "refs/tags")
        lines = self._run("for-each-ref", "--format=%(refname) %(objectname) %(symref)", *spaces).split("\n")
        return {fields[0]: fields[1] for fields in (line.rstrip(" ").split(" ") for line in lines) if len(fields) == 2}

    def resolve(self, revision: str) -> str | None:
        """The commit that a revision names."""
        if not revision or revision.startswith("-") or "\0" in revision:
            return None
        found = self._git.attempt(self._root, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")
        return found.strip() if found else None

    def stashes(self) -> list[str]:
        """The commit of each stash, newest first."""
        output = self._git.attempt(self._root, "rev-list", "--walk-reflogs", "refs/stash", "--")
        return (output or "").split()

    def unique(self, target: Target, also_lost: Sequence[Target]) -> tuple[Commit, ...]:
        lost = [other for other in (target, *also_lost) if self._is_here(other)]
        if target.kind is Kind.STASH:
            stash = self._stash(target)
            return self._unique_stash(stash, lost) if stash else ()
        tip = self.resolve("HEAD") if target.name == "HEAD" else self.refs().get(f"refs/heads/{target.name}")
        return self.unkept(tip, self.keepers(lost)) if tip else ()

    def keepers(self, lost: Sequence[Target]) -> set[str]:
        """What refs would still point at after the loss of these branches."""
        gone = {f"refs/heads/{target.name}" for target in lost if target.kind is Kind.BRANCH}
        gone |= {f"refs/remotes/{target.scope}/{target.name}" for target in lost if target.kind is Kind.REMOTE_BRANCH}
        moved = (self.resolve(target.ref) for target in lost if target.kind is Kind.BRANCH)
        return {sha for name, sha in self.refs().items() if name not in gone} | {sha for sha in moved if sha}

    def unkept(self, tip: str, keepers: Collection[str]) -> tuple[Commit, ...]:
        """The commits up to `tip`, newest first, whose content the keepers lack even in rebased or squashed form."""
        commits = [] if tip in keepers else self._log([tip], keepers, RAW)
        more = len(commits) == _MOST_COMMITS
        names = {change.name for commit in commits for change in commit.changes}
        if names and (kept := self._marks(keepers, tip, names)):
            style = _style(names)
            commits = self._log([tip], keepers, style)
            bases = {parent for commit in commits for parent in commit.parents} - {commit.sha for commit in commits}
            for base in sorted(bases)[:8]:
                squashed = self._diff(base, tip, style)
                if squashed and all(change.marks & kept for change in squashed):
                    return ()
            commits = [commit for commit in commits if not all(change.marks & kept for change in commit.changes)]
        return tuple(replace(self._commit(each, each.changes), among_more=more) for each in commits if each.changes)

    def files_between(self, tip: str, known: Collection[str]) -> list[str]:
        """The files that commits up to `tip` add or edit, leaving out the history of `known`."""
        changes = (change for commit in self._log([tip], known, RAW) for change in commit.changes)
        return sorted({os.path.join(self._root, change.name) for change in changes if not change.deletes})

    def stash_files(self, stash: str) -> list[str]:
        found = self._log([stash], (), ("--no-walk",))
        changes = self._stash_changes(found[0], RAW) if found else []
        return [os.path.join(self._root, change.name) for change in changes if not change.deletes]

    def _unique_stash(self, sha: str, lost: Sequence[Target]) -> tuple[Commit, ...]:
        keepers = self.keepers(lost)
        found = self._log([sha], keepers, ("-n1",))
        if not found or not found[0].parents:
            return ()
        stash = found[0]
        names = {change.name for change in self._stash_changes(stash, RAW)}
        changes = self._stash_changes(stash, _style(names))
        doomed = [target.name for target in lost if target.kind is Kind.PATH]
        missing = [change for change in changes if not self._in_worktree(change, doomed)]
        if not missing:
            return ()
        kept = self._marks(keepers, stash.parents[0], names)
        dropped = {sha} | {self._stash(target) for target in lost if target.kind is Kind.STASH}
        if others := [other for other in self.stashes() if other not in dropped][:50]:
            twins = self._log(others, (), ("--no-walk", "-m", *RAW))
            kept |= {mark for twin in twins for change in twin.changes for mark in change.marks}
        missing = [change for change in missing if not change.marks & kept]
        return (self._commit(stash, missing),) if missing else ()

    def _stash_changes(self, stash: _Logged, style: Sequence[str]) -> list[Change]:
        changes = self._diff(stash.parents[0], stash.sha, style) if stash.parents else []
        for untracked in stash.parents[2:]:
            changes += [change for commit in self._log([untracked], (), RAW) for change in commit.changes]
        return changes

    def _in_worktree(self, change: Change, doomed: Sequence[str]) -> bool:
        self._git.time_left()
        path = os.path.join(self._root, change.name)
        if change.deletes:
            return True  # the commit below the stash has the file
        if not os.path.isfile(path) or any(within(path, folder) for folder in doomed):
            return False
        if has_content(path, change.blob):
            return True
        text = f"\n{read_text(path, LARGEST_FILE)}\n"
        return bool(change.hunks) and all(
            (not added or f"\n{added}" in text) and (removed in added or f"\n{removed}" not in text)
            for removed, added in change.hunks
        )

    def _marks(self, keepers: Collection[str], since: str, names: Collection[str]) -> Marks:
        """What the keepers did to these files after they parted from `since`."""
        if not keepers:
            return set()
        paths = sorted(names) if len(names) <= _MOST_PATCHED_FILES else []
        commits = self._log(keepers, [since], (*_style(names), "--no-merges", "--full-history"), paths)
        return {mark for commit in commits for change in commit.changes for mark in change.marks}

    def _log(
        self, tips: Iterable[str], without: Iterable[str], options: Sequence[str], paths: Sequence[str] = ()
    ) -> list[_Logged]:
        revisions = "".join(f"{line}\n" for line in (*sorted(tips), *(f"^{sha}" for sha in sorted(without))))
        limit = () if "--no-walk" in options else (f"-n{_MOST_COMMITS}",)
        arguments = ("--literal-pathspecs", "log", _FORMAT, *limit, *options, "--stdin", "--", *paths)
        fields = _HEADER.split(self._git.run(self._root, *arguments, stdin=revisions))[1:]
        return [
            _Logged(sha, tuple(parents.split()), float(made), subject, tuple(read_changes(diff)))
            for sha, parents, made, subject, diff in (fields[at : at + 5] for at in range(0, len(fields), 5))
        ]

    def _diff(self, old: str, new: str, style: Sequence[str]) -> list[Change]:
        return read_changes(self._run("diff-tree", "-r", *style, old, new))

    def _commit(self, commit: _Logged, changes: Iterable[Change]) -> Commit:
        files = tuple(os.path.join(self._root, change.name) for change in changes)
        return Commit(commit.sha, commit.subject, commit.made, files)

    def _stash(self, target: Target) -> str | None:
        return self.resolve(target.ref or target.name)

    def _is_here(self, target: Target) -> bool:
        if target.kind not in (Kind.BRANCH, Kind.STASH) or target.scope == self._root:
            return True
        return common_folder(target.scope) == common_folder(self._root)

    def _run(self, *arguments: str) -> str:
        return self._git.run(self._root, *arguments)


def _style(names: Collection[str]) -> tuple[str, ...]:
    return PATCH if len(names) <= _MOST_PATCHED_FILES else RAW
