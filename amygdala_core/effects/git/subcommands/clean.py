"""Subcommands that delete whole files and folders: clean and worktree remove."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from amygdala_core.effects.git.call import FILE_DELETE, Call, Loss, path_targets, worktree_at
from amygdala_core.effects.git.losses import COMMITS, UNTRACKED, lose_branch
from amygdala_core.effects.git.pathspec import Pathspec
from amygdala_core.effects.git.worktree import Worktree
from amygdala_core.effects.invocation import Reading, is_known
from amygdala_core.effects.options import Options
from amygdala_core.model.effect import Cost, Effect, Kind, Shows, Target, Verb
from amygdala_core.world import is_rebuildable
from amygdala_core.world.repository import common_folder, is_worktree, read_text
from amygdala_core.world.survey import lineage

_WORKTREES = Loss(Verb.DELETE, FILE_DELETE, "the uncommitted files of a worktree", ("prune",), ("worktree",))
_MOST_ENTRIES = 5000  # beyond this, folders are named whole


def clean(call: Call) -> Reading:
    options = call.options("clean")
    tree, words = call.tree, call.path_words(options, options.operands)
    dry = options.dry_run
    allowed = dry or options.has("--force --interactive")
    if not allowed and call.config().get("clean.requireforce", "").lower() not in ("false", "no", "off", "0"):
        return Reading()
    if not tree:
        return Reading([] if dry else UNTRACKED.unseen(call))
    paths = list(_Sweep(tree, options, call.pathspec(words or ["."]), words != []).paths())
    if dry:
        shown = () if words is None or options.has("--quiet") else path_targets(paths)
        return Reading([Effect(Verb.READ, "git.clean", shown, Cost.NONE, shows=Shows.TREE)])
    if words is None:
        return Reading(UNTRACKED.unresolved(call, lambda: call.probe.at_risk(paths).files))
    return Reading(UNTRACKED.of(path_targets(paths)))


class _Sweep:
    """What `git clean` removes. A folder that goes whole is named once."""

    def __init__(self, tree: Worktree, options: Options, spec: Pathspec, named: bool) -> None:
        self._tree = tree
        self._spec = spec
        self._status = tree.probe.status(tree.root)
        self._rules = options.values("--exclude")
        self._folders_too = options.has("-d") or named
        self._repositories_too = len(options.given("--force")) > 1
        self._only_ignored = options.has("-X")
        self._no_standard_rules = options.has("-x")
        mixed = tree.files.taken if self._no_standard_rules else tree.files.taken | self._status.ignored
        self._mixed = {folder for path in mixed for folder in lineage(os.path.dirname(path))}
        self._left = _MOST_ENTRIES

    def paths(self) -> Iterator[str]:
        entries = self._status.untracked | self._status.ignored | self._tree.files.released
        closed = entries
        if self._no_standard_rules and not self._folders_too:  # a folder of ignored files is now an untracked one
            listing = self._tree.probe.git(self._tree.root, "ls-files", "-oz", "--directory").split("\0")
            closed |= {os.path.join(self._tree.root, name[:-1]) for name in listing if name.endswith("/")}
        for path in sorted(entries):
            if closed.isdisjoint(lineage(os.path.dirname(path))):
                yield from self._visit(path)

    def _visit(self, path: str) -> Iterator[str]:
        goes = self._is_ignored(path) == self._only_ignored
        if not os.path.isdir(path) or os.path.islink(path):
            if goes and self._spec.matches(path) and path not in self._tree.files.taken:
                yield path
            return
        if not self._spec.reaches(path) or (is_worktree(path) and not self._repositories_too):
            return
        if not goes and not (self._only_ignored and (path in self._mixed or self._rules)):
            return
        if goes and not self._folders_too and path not in lineage(self._spec.named[0]):
            return
        whole = goes and self._spec.covers(path) and path not in self._mixed
        if whole and (is_worktree(path) or is_rebuildable(path) or not (self._rules or self._holds_repository(path))):
            yield path
        elif self._left <= 0:
            yield from [path] if goes and not is_rebuildable(path) else []
        else:
            names = _names(path)
            self._left -= len(names)
            for name in names:
                yield from self._visit(os.path.join(path, name))

    def _is_ignored(self, path: str) -> bool:
        """As in a `.gitignore`, the last rule that matches decides, and the command line comes last."""
        names = [part[len(self._tree.root) + 1 :] for part in lineage(path) if len(part) > len(self._tree.root)]
        for rule in reversed(self._rules):
            pattern = rule.removeprefix("!").removeprefix("**/").removesuffix("/**").rstrip("/")
            subjects = names if "/" in pattern else map(os.path.basename, names)
            if any(fnmatchcase(subject, pattern.lstrip("/")) for subject in subjects):
                return not rule.startswith("!")
        return not self._no_standard_rules and not self._status.ignored.isdisjoint(lineage(path))

    def _holds_repository(self, folder: str, depth: int = 3) -> bool:
        if self._repositories_too or not depth:
            return False
        inner = [path for name in _names(folder)[:30] if os.path.isdir(path := os.path.join(folder, name))]
        return any(is_worktree(path) or self._holds_repository(path, depth - 1) for path in inner)


def worktree(call: Call) -> Reading:
    options = call.options("worktree")
    action, *words = options.operands or ["list"]
    tree, ordinary = call.tree, call.low(action, nouns=("worktree",))
    if action == "list":
        return Reading()
    if action == "add" and tree and (created := options.value("-b -B")):
        start = words[1] if len(words) > 1 else "HEAD"
        if options.has("-B") and tree.history.resolve(f"refs/heads/{created}"):
            return Reading([*lose_branch(tree, created, start), ordinary])
        tree.make_ref(created, start)
    if action != "remove" or not words:
        return Reading([ordinary])
    forced = options.has("--force")
    if not tree:
        return Reading((_WORKTREES.unseen(call) if forced else []) or [ordinary])
    linked = _linked_worktrees(tree.root)
    if not is_known(words[0]):
        removable = [folder for folder in linked if forced or not _is_dirty(call, folder)]
        return Reading(_WORKTREES.unresolved(call, lambda: call.probe.at_risk(removable).files) or [ordinary])
    folder = os.path.realpath(os.path.join(call.cwd, words[0]))
    if folder not in linked:  # git also takes the unique end of a path
        folder = next((path for path in linked if path.endswith("/" + words[0].strip("/"))), "")
    if not folder or (not forced and _is_dirty(call, folder)):
        return Reading([ordinary])
    detached = worktree_at(folder, call.invocation, call.probe).branch == "HEAD"
    commits = COMMITS.of([Target(Kind.BRANCH, "HEAD", folder)]) if detached else []
    return Reading(_WORKTREES.of(path_targets([folder])) + commits)


def _is_dirty(call: Call, folder: str) -> bool:
    tree = worktree_at(folder, call.invocation, call.probe)
    return bool(tree.files.edited or tree.untracked(Pathspec(folder)))


def _linked_worktrees(root: str) -> list[str]:
    records = os.path.join(common_folder(root), "worktrees")
    pointers = ((name, read_text(f"{records}/{name}/gitdir").strip()) for name in _names(records))
    folders = (os.path.dirname(os.path.join(records, name, pointer)) for name, pointer in pointers if pointer)
    return [os.path.realpath(folder) for folder in folders if is_worktree(folder)]


def _names(folder: str) -> Sequence[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return ()
