"""What a read-only subcommand would print, where a later step takes its targets from that."""

import os
import re

from amygdala_core.effects.git.call import Call
from amygdala_core.effects.invocation import is_known
from amygdala_core.effects.tables import table

_LISTS = re.compile(r"-\w*l\w*|--list|--(no-)?(merged|contains).*|--points-at.*")
_CURRENT_BRANCH = {"branch --show-current", "rev-parse --abbrev-ref HEAD", "symbolic-ref --short HEAD"}


def output(call: Call) -> str | None:
    """None unless the subcommand and each of its options are known to be harmless."""
    tree, words = call.tree, [call.name, *call.arguments]
    if not tree or not all(map(is_known, words)):
        return None
    if " ".join(words) in _CURRENT_BRANCH:
        return f"{tree.branch}\n" if tree.branch != "HEAD" and is_known(tree.branch) else None
    length = 2 if call.name in ("stash", "worktree") else 1
    harmless, rest = table("git.harmless").get(" ".join(words[:length])), words[length:]
    flags = [word for word in rest if word.startswith("-") and word != "--"]
    operands = [word for at, word in enumerate(rest) if word[:1] != "-" and words[at] not in ("--format", "--sort")]
    if harmless is None or not all(re.fullmatch(harmless, flag) for flag in flags):
        return None
    if any("signature" in word for word in rest):  # in a format, it runs gpg
        return None
    if call.name in ("branch", "tag") and operands and not _only_lists(rest):
        return None
    if call.name == "symbolic-ref" and len(operands) != 1:
        return None
    if call.name == "diff":
        return _changed_names(call, operands) if {"--name-only", "--name-status"} & set(flags) else None
    if call.name == "status":
        words.insert(1, "--ignore-submodules=dirty")  # a submodule's config may name filters of its own
    return call.probe.try_git(call.cwd, *words)


def _only_lists(words: list[str]) -> bool:
    """Whether an option turns the operands into patterns. One that is a value or follows `--` does not."""
    for before, word in zip(["", *words], words, strict=False):
        if word == "--":
            break
        if _LISTS.fullmatch(word) and before not in ("--format", "--sort"):
            return True
    return False


def _changed_names(call: Call, operands: list[str]) -> str | None:
    text = call.probe.try_git(call.cwd, "diff", *call.arguments)
    against_head = all(word == "HEAD" or os.path.lexists(os.path.join(call.cwd, word)) for word in operands)
    if not text or not call.tree or not against_head or {"-z", "--cached", "--staged"} & set(call.arguments):
        return text
    # As the index is not refreshed, git also lists files that were only touched.
    status = call.probe.status(call.tree.root)
    changed = status.edited | status.added | status.removed | status.unmerged
    base = call.cwd if "--relative" in call.arguments else call.tree.root
    lines = text.splitlines(keepends=True)
    return "".join(line for line in lines if '"' in line or f"{base}/{line[:-1].split(chr(9))[-1]}" in changed)
