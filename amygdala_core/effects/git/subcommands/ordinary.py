"""Subcommands that lose nothing. Their effects exist so that a prohibition can stop them."""

from collections.abc import Callable

from amygdala_core.effects.git.call import Call
from amygdala_core.effects.invocation import Reading, spelled
from amygdala_core.effects.tables import listed, table
from amygdala_core.model.effect import Cost, Effect, Kind, Outgoing, Target, Verb


def reader(name: str) -> Callable[[Call], Reading] | None:
    if name in listed("git.silent"):
        return lambda _: Reading()
    return _ordinary if name in table("git.asks") else None


def _ordinary(call: Call) -> Reading:
    options = call.options("ordinary")
    if options.has("--abort --quit"):
        return Reading([call.low("abort", action=f"git.{call.name}.abort")])
    asks = tuple(table("git.asks")[call.name].split()) + (
        ("rebase",) if call.name == "pull" and options.has("--rebase") else ()
    )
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
    action, *words = call.options("remote").operands or ["show"]
    if action in ("show", "get-url"):
        return Reading()
    if action in ("add", "set-url") and len(words) > 1 and call.tree:
        call.tree.refs.remotes[words[0]] = words[1]
    return Reading([call.low(action, nouns=("remote",))])


def config(call: Call) -> Reading:
    options = call.options("config")
    reads = options.has("--get --get-all --get-regexp --get-urlmatch --list") or options.words[:1] == ["get"]
    if reads or (len(options.operands) < 2 and not options.has("--unset --unset-all --remove-section")):
        return Reading()
    return Reading([call.low("configure", "set", nouns=("config", "git config"))])


def send_email(call: Call) -> Reading:
    options = call.options("send-email")
    if options.dry_run:
        return Reading()
    to = spelled(", ".join(options.values("--to"))) or "the configured recipients"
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
