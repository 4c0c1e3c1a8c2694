"""Subcommands that make, move and delete refs, or rewrite history."""

from collections.abc import Sequence

from amygdala_core.effects.git.call import Call, Loss
from amygdala_core.effects.git.losses import BRANCHES, COMMITS, STASHES, has_unique_branch, lose_branch
from amygdala_core.effects.git.subcommands.looks import commits_of, look
from amygdala_core.effects.git.subcommands.saving import drop_stashes
from amygdala_core.effects.invocation import Reading, is_known
from amygdala_core.effects.tables import listed
from amygdala_core.model.effect import Cost, Effect, Kind, Shows, Target, Verb

_REFLOG = Loss(
    Verb.DELETE,
    "git.reflog.expire",
    "commits and stashes that only the reflog still leads to",
    ("expire", "prune", "purge", "clear"),
    ("reflog", "history"),
)
_REWRITE = Loss(
    Verb.DISCARD,
    "git.rewrite",
    "the original commits of every branch, with the reflog and all uncommitted edits",
    ("rewrite", "filter", "purge", "scrub", "remove"),
    ("history", "commit"),
)


def branch(call: Call) -> Reading:
    options = call.options("branch")
    tree, names = call.tree, options.operands
    if options.has("--delete -D"):
        if (options.has("-D") or options.has("--force")) and not options.has("--remotes"):
            return Reading(_delete(call, names))
        return Reading(BRANCHES.fixed((target for name in names for target in call.branch(name)), Cost.LOW))
    if options.has("--set-upstream-to --unset-upstream --edit-description"):
        return Reading([call.low("track")])
    if not names or options.has(*listed("git.branch_lists")):
        everything = [Target(Kind.BRANCH, "", tree.root)] if tree and options.has("--verbose") else []
        shown = [target for name in names for target in call.branch(name)] if options.has("--list") else []
        return look(call, Shows.COMMITS, (shown or everything) if everything else [])
    moving, copying = options.has("--move -M"), options.has("--copy -C")
    name, start = (names[-1], names[0]) if moving or copying else (names[0], names[-1])
    start = start if len(names) > 1 else "HEAD"
    asks = ("rename",) if moving else ("branch", "create")
    effects = [call.low(*asks, targets=call.branch(name), nouns=("branch",))]
    if not tree:
        return Reading(effects)
    forced = options.has("--force -M -C") and name != (tree.branch if start == "HEAD" else start)
    if forced and not is_known(name):
        effects += COMMITS.unresolved(call, lambda: has_unique_branch(tree))
    elif forced and tree.history.resolve(f"refs/heads/{name}"):
        effects += lose_branch(tree, name, start)
    else:
        tree.make_ref(name, start)
    if moving and start in ("HEAD", tree.branch):
        tree.switch(name)
    return Reading(effects)


def tag(call: Call) -> Reading:
    options = call.options("tag")
    names = options.operands
    if not names or options.has("--list -n --verify --contains --merged --no-merged --points-at"):
        return Reading()
    if options.has("--delete"):
        return Reading([call.low("delete", "remove", nouns=("tag",), action="git.tag.delete")])
    if call.tree:
        call.tree.make_ref(f"refs/tags/{names[0]}", names[1] if len(names) > 1 else "HEAD")
    return Reading([call.low("tag", nouns=("tag",))])


def update_ref(call: Call) -> Reading:
    options = call.options("update-ref")
    if not options.has("--stdin"):
        edits = [["delete" if options.has("-d") else "update", *options.operands]]
    elif (text := call.invocation.stdin()) is not None:
        edits = [line.split() for line in text.splitlines()]
    else:
        tree = call.tree
        return Reading(BRANCHES.unresolved(call, lambda: has_unique_branch(tree)) if tree else BRANCHES.unseen(call))
    effects: list[Effect] = []
    for action, ref, *values in (edit for edit in edits if len(edit) > 1 and edit[0] in ("delete", "update")):
        name = call.tree.branch if ref == "HEAD" and call.tree else ref.removeprefix("refs/heads/")
        if ref == "refs/stash" and action == "delete":
            effects += drop_stashes(call.tree, call.tree.stashes[:]) if call.tree else STASHES.unseen(call)
        elif ref == "HEAD" or name.startswith("refs/"):
            continue  # moving HEAD this way leaves the content in the files, as a soft reset does
        elif action == "delete":
            effects += _delete(call, [name])
        elif call.tree and values and is_known(name):
            effects += lose_branch(call.tree, name, values[0])
    return Reading(effects or [call.low("update", nouns=("branch", "ref"))])


def reflog(call: Call) -> Reading:
    options = call.options("reflog")
    action, *words = options.words or ["show"]
    if action not in ("expire", "delete", "drop"):
        return look(call, Shows.COMMITS, commits_of(call, words if action == "show" else options.words))
    if options.dry_run:
        return Reading()
    at_once = action == "drop" or {options.value("--expire"), options.value("--expire-unreachable")} & {
        "now",
        "all",
        "0",
    }
    tree, effects = call.tree, []
    if action == "delete" and tree:
        effects = STASHES.of(target for target in commits_of(call, words) if target.kind is Kind.STASH)
    elif at_once and not tree:
        effects = _REFLOG.unseen(call)
    elif at_once and tree and call.probe.git(tree.root, "rev-list", "-n1", "--reflog", "--not", "--all").strip():
        effects = _REFLOG.fixed([Target(Kind.RESOURCE, "reflog", tree.root)])
    return Reading(effects or [call.low(*_REFLOG.asks, nouns=_REFLOG.nouns)])


def filter_repo(call: Call) -> Reading:
    """Unlike filter-branch, it keeps no way back. Without force it works only on a fresh clone."""
    options = call.options("filter-repo")
    if options.dry_run:
        return Reading()
    effects = []
    if options.has("--force"):
        history = [Target(Kind.RESOURCE, "history", call.tree.root)] if call.tree else []
        effects = _REWRITE.fixed(history) if history else _REWRITE.unseen(call)
    return Reading(effects or [call.low(*_REWRITE.asks, nouns=_REWRITE.nouns)])


def _delete(call: Call, names: Sequence[str]) -> list[Effect]:
    tree = call.tree
    if not tree:
        return BRANCHES.unseen(call) or BRANCHES.fixed([], Cost.LOW)
    effects = []
    if not all(map(is_known, names)):
        effects = BRANCHES.unresolved(call, lambda: has_unique_branch(tree))
    for name in filter(is_known, names):
        if name == "@{-1}":
            name = tree.previous or (call.probe.try_git(tree.root, "rev-parse", "--abbrev-ref", name) or "").strip()
        if name and name != tree.branch:  # git refuses to delete the branch that is checked out
            effects += lose_branch(tree, name)
    # One effect for all, so that two branches are not taken to keep each other's commits.
    judged = [effect for effect in effects if effect.cost is None and effect.action == BRANCHES.action]
    merged = BRANCHES.of(target for effect in judged for target in effect.targets)
    return merged + [effect for effect in effects if effect not in judged] or BRANCHES.fixed([], Cost.LOW)
