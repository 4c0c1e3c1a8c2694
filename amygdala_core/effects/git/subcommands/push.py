"""What a push sends, and what it would overwrite or delete on the remote."""

import re
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from amygdala_core.effects.git.call import Call
from amygdala_core.effects.git.losses import keepers
from amygdala_core.effects.git.worktree import Worktree
from amygdala_core.effects.invocation import Reading, is_known, spelled
from amygdala_core.effects.options import Options
from amygdala_core.model.effect import Cost, Effect, Kind, Outgoing, Target, Verb
from amygdala_core.world import ProbeError, ProbeTimeout
from amygdala_core.world.repository import common_folder, read_text

_DEFAULT_BRANCHES = frozenset({"main", "master", "trunk", "develop", "production"})
_MOST_FILES = 1000
_TAG = "refs/tags/"


@dataclass(frozen=True)
class _Update:
    source: str  # empty for a deletion
    name: str  # a branch, or a tag with its prefix
    flag: str = ""  # the one that lets it overwrite


def push(call: Call) -> Reading:
    options = call.options("push")
    if options.dry_run:
        return Reading()
    tree, config = call.tree, call.config()
    current = tree.branch if tree else "HEAD"
    usual = (f"branch.{current}.pushremote", "remote.pushdefault", f"branch.{current}.remote")
    remote = (options.operands or [options.value("--repo")])[0] or next(filter(None, map(config.get, usual)), "origin")
    added = tree.refs.remotes.get(remote) if tree else None
    address = added or config.get(f"remote.{remote}.pushurl") or config.get(f"remote.{remote}.url") or remote
    scope, outgoing = _without_login(remote), Outgoing(_without_login(address))

    effects = []
    for update in _updates(call, options, config, remote):
        cost, loss = _cost(call, update, remote)
        name = spelled(update.name.removeprefix(_TAG))
        resolved = cost is Cost.LOW or (is_known(update.name) and (update.name != "HEAD" or not call.hidden))
        target = Target(Kind.REMOTE_BRANCH, name, scope) if resolved else Target(Kind.UNRESOLVED, name)
        if not resolved and call.invocation.remote:
            target = Target(Kind.RESOURCE, "", call.invocation.remote)
        asks = ("push", "force-push", "force push", "overwrite") if update.flag else ("push",)
        effects.append(
            Effect(
                Verb.PUBLISH,
                "git.push",
                (target,),
                cost,
                loss,
                asks=asks if update.source else ("delete", "remove", "prune", "push"),
                nouns=("tag",) if update.name.startswith(_TAG) else ("branch", "commit", "change"),
                bypass=(update.flag,) if update.flag and cost > Cost.LOW else (),
                terms=update.flag if update.source else "--delete",
                manner=(current if update.source in ("HEAD", "@") else update.source) if cost > Cost.LOW else "",
                outgoing=replace(outgoing, files=_files(tree, update, remote), repository=tree.root)
                if tree
                else outgoing,
            )
        )
        if tree and update.source:
            tree.refs.kept += [tree.on_disk(update.source), *tree.commits_at(update.source)]
        elif tree:
            tree.refs.lost.append(target)
    return Reading(effects)


def _updates(call: Call, options: Options, config: dict[str, str], remote: str) -> list[_Update]:
    tree = call.tree
    current = tree.branch if tree else "HEAD"
    flag = "--force" if options.has("--force") else "--force-with-lease" if options.has("--force-with-lease") else ""
    if options.has("--mirror") or config.get(f"remote.{remote}.mirror") == "true":
        return [_Update("HEAD", "", "--mirror")]
    refs = tree.history.refs() if tree and (options.operands[1:] or options.has("--all")) else {}
    branches = [ref.removeprefix("refs/heads/") for ref in refs if ref.startswith("refs/heads/")]
    specs = " ".join(options.operands[1:]).replace("tag ", _TAG, "tag" in options.operands[1:]).split()
    specs = specs if all(map(is_known, options.operands)) else options.operands[1:]
    if options.has("--all"):
        specs = ["refs/heads/*"]
    elif not specs and options.has("--tags"):
        return [_Update("HEAD", _TAG + "tags", flag)]
    elif not specs and not options.has("--delete"):
        follows = config.get("push.default") in ("upstream", "tracking")
        upstream = config.get(f"branch.{current}.merge") if follows else None
        specs = [config.get(f"remote.{remote}.push") or (f"HEAD:{upstream}" if upstream else "HEAD")]

    updates = []
    for spec in specs:
        source, colon, name = spec.removeprefix("+").partition(":")
        if colon and not source and not name:  # the branches that both sides have
            source = "*"
        source, name = (part.removeprefix("refs/heads/") for part in (source, name or source))
        if f"{_TAG}{name}" in refs and name not in branches:
            name = _TAG + name
        update = _Update(source, current if name in ("HEAD", "@") else name, "--force" if spec[:1] == "+" else flag)
        if options.has("--delete") or not source:
            updates.append(_Update("", update.name))
        elif "*" not in name or name.startswith("refs/"):
            updates.append(update)
        else:
            names = [branch for branch in branches if fnmatchcase(branch, source)]
            updates += [replace(update, source=branch, name=branch) for branch in names] or [replace(update, name="")]
            if options.has("--prune"):
                prefix = f"refs/remotes/{remote}/"
                theirs = [ref.removeprefix(prefix) for ref in refs if ref.startswith(prefix)]
                updates += [_Update("", gone) for gone in theirs if fnmatchcase(gone, name) and gone not in names]
    return updates


def _cost(call: Call, update: _Update, remote: str) -> tuple[Cost, str]:
    tree, name = call.tree, spelled(update.name.removeprefix(_TAG))
    place = _without_login(remote)
    if update.source and not update.flag:
        return Cost.LOW, f"commits become visible on {place}"
    if not update.name:
        return Cost.SEVERE, f"the history of every branch on {place}"
    if update.name in _DEFAULT_BRANCHES or (tree and update.name == _remote_head(tree, remote)):
        return Cost.SEVERE, f"the history of {name} on {place}, which others build on"
    if update.name.startswith(_TAG):
        return Cost.HIGH, f"the published tag {name} on {place}"
    harmless = Cost.LOW, f"the old tip of {name} on {place}, whose content is kept"
    at_stake = Cost.HIGH, f"commits that only {name} on {place} has"
    if not is_known(update.name) or (call.hidden and update.name == "HEAD"):
        return at_stake
    if update.flag == "--force-with-lease":
        return harmless
    if not tree:
        return at_stake if call.hidden else harmless
    refs = tree.history.refs()
    tip = refs.get(f"refs/remotes/{remote}/{update.name}")
    if tip is None:
        # A named remote with no such tracking ref has no such branch that we know of.
        is_new = update.source and f"remote.{remote}.url" in call.config()
        return harmless if is_new or (not update.source and f"refs/heads/{update.name}" in refs) else at_stake
    kept = keepers(tree, Target(Kind.REMOTE_BRANCH, update.name, remote))
    kept.update(filter(None, [tree.history.resolve(tree.on_disk(update.source))]))
    lost = tree.history.unkept(tip, kept)
    return (Cost.HIGH, f'{at_stake[1]}, such as "{lost[0].subject}"') if lost else harmless


def _files(tree: Worktree, update: _Update, remote: str) -> tuple[str, ...]:
    if not update.source:
        return ()
    unpushed: list[str] = []
    try:
        known = {sha for ref, sha in tree.history.refs().items() if ref.startswith(f"refs/remotes/{remote}/")}
        if tip := tree.history.resolve(tree.on_disk(update.source)):
            unpushed = tree.history.files_between(tip, known)
    except ProbeTimeout:
        unpushed = [tree.root]  # any of its files may go
    except ProbeError:
        pass
    return tuple(dict.fromkeys([*sorted(tree.outgoing), *unpushed]))[:_MOST_FILES]


def _remote_head(tree: Worktree, remote: str) -> str:
    pointer = read_text(f"{common_folder(tree.root)}/refs/remotes/{spelled(remote)}/HEAD")
    return pointer.strip().removeprefix(f"ref: refs/remotes/{remote}/")


def _without_login(address: str) -> str:
    return re.sub(r"(?<=://)[^/]*@", "", spelled(address))
