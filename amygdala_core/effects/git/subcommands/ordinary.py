"""Subcommands that lose nothing. Their effects exist so that a prohibition can stop them."""

from amygdala_core.effects.git.call import Call
from amygdala_core.effects.git.options import parse
from amygdala_core.effects.invocation import Reading, spelled
from amygdala_core.model.effect import Cost, Effect, Kind, Outgoing, Target, Verb

SILENT = """
    annotate archive blame bugreport bundle cat-file check-attr check-ignore check-mailmap check-ref-format
    count-objects describe diff-files diff-index diff-tree difftool for-each-ref format-patch fsck hash-object help
    ls-remote ls-tree merge-base merge-tree name-rev patch-id range-diff rev-parse show-ref var verify-commit
    verify-pack verify-tag version commit-tree mktree write-tree symbolic-ref
"""
ASKS = {
    "am": ("apply", "commit"),
    "bisect": ("bisect",),
    "cherry-pick": ("cherry-pick", "commit"),
    "clone": ("clone",),
    "fetch": ("fetch",),
    "filter-branch": ("rewrite", "filter"),  # the old commits stay under refs/original
    "gc": ("gc", "prune"),  # what a ref or the reflog leads to stays
    "init": ("init", "initialize"),
    "merge": ("merge",),
    "notes": ("annotate",),
    "prune": ("prune",),
    "pull": ("pull",),
    "rebase": ("rebase", "rewrite", "squash"),
    "repack": ("repack",),
    "revert": ("revert", "undo"),
    "sparse-checkout": ("checkout",),
}
_KEEPING = "m,message= F,file= s,strategy= X,strategy-option= abort quit skip r,rebase? onto= x,exec="


def ordinary(call: Call) -> Reading:
    options = parse(call.arguments, _KEEPING)
    if options.has("abort", "quit"):
        return Reading([call.low("abort", action=f"git.{call.name}.abort")])
    asks = ASKS[call.name] + (("rebase",) if call.name == "pull" and options.has("rebase") else ())
    if call.name not in ("merge", "rebase", "pull", "revert", "cherry-pick", "am", "filter-branch"):
        return Reading([call.low(*asks)])
    merged = options.words if call.name == "merge" else []
    if tree := call.tree:
        for revision in merged:
            tree.refs.kept += [tree.on_disk(revision), *tree.commits_at(revision)]
        if call.name == "rebase" and len(options.words) > 1:
            tree.switch(options.words[1])
    targets = [target for name in ("", *merged) for target in call.branch(name)]
    return Reading([call.low(*asks, targets=targets, nouns=("branch", "commit"))])


def remote(call: Call) -> Reading:
    action, *words = parse(call.arguments, "t= m=").operands or ["show"]
    if action in ("show", "get-url"):
        return Reading()
    if action in ("add", "set-url") and len(words) > 1 and call.tree:
        call.tree.refs.remotes[words[0]] = words[1]
    return Reading([call.low(action, nouns=("remote",))])


def config(call: Call) -> Reading:
    options = parse(call.arguments, "f,file= type= default= get get-all get-regexp get-urlmatch l,list")
    reads = options.has("get", "get-all", "get-regexp", "get-urlmatch", "list") or options.words[:1] == ["get"]
    if reads or (len(options.operands) < 2 and not options.has("unset", "unset-all", "remove-section")):
        return Reading()
    return Reading([call.low("configure", "set", nouns=("config", "git config"))])


def send_email(call: Call) -> Reading:
    options = parse(call.arguments, "to= cc= bcc= from= subject= in-reply-to= smtp-server= dry-run")
    if options.has("dry-run"):
        return Reading()
    to = spelled(", ".join(options.values("to"))) or "the configured recipients"
    effect = Effect(
        Verb.SEND,
        "git.send-email",
        (Target(Kind.RESOURCE, to),),
        Cost.SEVERE,
        "mail cannot be called back",
        asks=("send", "mail", "email", "submit"),
        nouns=("patch", "email"),
        outgoing=Outgoing(to, spelled(" ".join(options.operands)), once=True),
    )
    return Reading([effect])
