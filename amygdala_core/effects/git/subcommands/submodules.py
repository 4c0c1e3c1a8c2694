"""What a command loses inside submodules."""

from collections.abc import Collection

from amygdala_core.effects.git.call import Call, Loss, path_targets, worktree_at
from amygdala_core.effects.git.losses import EDITS
from amygdala_core.effects.git.pathspec import Pathspec
from amygdala_core.effects.invocation import Reading
from amygdala_core.effects.options import Options
from amygdala_core.model.effect import Verb
from amygdala_core.model.price import FileState
from amygdala_core.world.repository import submodules

_FILES = Loss(Verb.DELETE, "file.delete", "the uncommitted files of a submodule", ("deinit",), ("submodule",))
_OFF = ("false", "no", "off", "0")


def submodule(call: Call) -> Reading:
    options = call.options("submodule")
    action, *words = options.operands or ["status"]
    if action in ("status", "summary"):
        return Reading()
    ordinary, forced = call.low(action, nouns=("submodule",)), options.has("--force")
    if action != "deinit" and (action != "update" or not forced or options.has("--merge --rebase")):
        return Reading([ordinary])
    loss = _FILES if action == "deinit" else EDITS
    if not call.tree:
        return Reading((loss.unseen(call) if forced else []) or [ordinary])
    known = call.path_words(options, words)
    spec = call.pathspec(known or ())
    if action == "deinit":
        lost = removed_in_submodules(call, spec, forced=forced)
    else:
        folders = spec.select(submodules(call.tree.root))
        lost = _edits(call, folders, nested=options.has("--recursive") or _recurses(call, options))
    if known is None:
        return Reading(loss.unresolved(call, lambda: lost) or [ordinary])
    return Reading(EDITS.of(path_targets(lost)) or [ordinary])


def reset_in_submodules(call: Call, options: Options, spec: Pathspec) -> set[str]:
    """The edits that go if a command that puts files back also enters submodules. It resets each one whole."""
    folders = spec.select(submodules(call.tree.root)) if call.tree else set()
    return _edits(call, folders, nested=True) if folders and _recurses(call, options) else set()


def removed_in_submodules(call: Call, spec: Pathspec, *, forced: bool) -> set[str]:
    """The files that go with the folders of submodules. Git keeps their history."""
    folders = sorted(spec.select(submodules(call.tree.root))) if call.tree else []
    files = [fact for fact in call.probe.at_risk(folders).files if fact.state is not FileState.HISTORY]
    refused = not forced and any(fact.state is not FileState.IGNORED for fact in files)
    return set() if refused else {fact.path for fact in files}


def _recurses(call: Call, options: Options) -> bool:
    if options.has("--recurse-submodules"):
        return options.value("--recurse-submodules").lower() not in _OFF
    if options.has("--no-recurse-submodules"):
        return False
    return call.config().get("submodule.recurse", "false").lower() not in _OFF


def _edits(call: Call, folders: Collection[str], *, nested: bool) -> set[str]:
    inner = [each for folder in folders if nested for each in submodules(folder, nested=True)]
    trees = (worktree_at(folder, call.invocation, call.probe) for folder in (*folders, *inner))
    return {path for tree in trees for path in tree.files.resettable}
