"""One git subcommand in its place, and the effects that all subcommands build from."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from amygdala_core.effects.git.pathspec import Pathspec
from amygdala_core.effects.git.worktree import Refs, Worktree
from amygdala_core.effects.invocation import Invocation, is_known, spelled
from amygdala_core.effects.options import Options, grammar, parse
from amygdala_core.model.effect import Cost, Effect, Kind, Target, Verb
from amygdala_core.world import Probe
from amygdala_core.world.repository import common_folder, read_text

GIT_DISCARD = "git.discard"
FILE_DELETE = "file.delete"


@dataclass(frozen=True)
class Call:
    invocation: Invocation
    name: str
    arguments: tuple[str, ...]
    cwd: str  # after `-C`
    probe: Probe
    tree: Worktree | None  # None if there is no repository, or if it is hidden
    hidden: Target | None  # stands for a repository that we cannot look at
    settings: dict[str, str]  # from `-c`

    def options(self, table: str) -> Options:
        """The arguments, read by a table of git_flags.toml."""
        return parse(self.arguments, replace(grammar(table, "git_flags"), style="git"))

    def config(self) -> dict[str, str]:
        if self.invocation.remote:
            return self.settings
        return self.probe.config(self.tree.root if self.tree else "/") | self.settings

    def path_words(self, options: Options, words: Sequence[str]) -> list[str] | None:
        """The pathspecs, also those in `--pathspec-from-file`. None if any is unknown."""
        listed = list(words)
        if source := options.value("--pathspec-from-file"):
            text = self.invocation.stdin() if source == "-" else read_text(os.path.join(self.cwd, spelled(source)))
            if not text:
                return None
            listed += filter(None, text.split("\0" if options.has("--pathspec-file-nul") else "\n"))
        return listed if all(map(is_known, listed)) else None

    def pathspec(self, words: Sequence[str] = ()) -> Pathspec:
        return Pathspec(self.tree.root if self.tree else self.cwd, self.cwd, words)

    def branch(self, name: str = "") -> tuple[Target, ...]:
        """The target for a branch, by default the current one, where we can name it."""
        if not self.tree or not is_known(name := name or self.tree.branch):
            return ()
        return (Target(Kind.BRANCH, name, self.tree.root),)

    def low(self, *asks: str, targets: Iterable[Target] = (), nouns: Sequence[str] = (), action: str = "") -> Effect:
        """Ordinary work, which only a prohibition stops."""
        targets = tuple(targets) or ((self.hidden,) if self.hidden and self.invocation.remote else ())
        return Effect(
            Verb.CHANGE,
            action or f"git.{self.name}",
            targets,
            Cost.LOW,
            loss=f"nothing that git cannot give back (git {self.name})",
            asks=asks,
            nouns=tuple(nouns),
            terms=self.spelling,
        )

    @property
    def spelling(self) -> str:
        return spelled(" ".join(("git", self.name, *self.arguments)))[:500]


@dataclass(frozen=True)
class Loss:
    """A kind of loss, in the words that a user has for it."""

    verb: Verb
    action: str
    what: str
    asks: tuple[str, ...]
    nouns: tuple[str, ...]

    def of(self, targets: Iterable[Target]) -> list[Effect]:
        """Disk and git decide what this costs."""
        found = tuple(targets)
        return [Effect(self.verb, self.action, found, asks=self.asks, nouns=self.nouns)] if found else []

    def fixed(self, targets: Iterable[Target], cost: Cost = Cost.HIGH) -> list[Effect]:
        loss = self.what if cost > Cost.LOW else "nothing that git cannot give back"
        return [Effect(self.verb, self.action, tuple(targets), cost, loss, self.asks, self.nouns)]

    def unseen(self, call: Call) -> list[Effect]:
        """The loss where there is no worktree to look at: nothing, unless one is hidden."""
        return self.fixed([call.hidden]) if call.hidden else []

    def unresolved(self, call: Call, anything_to_lose: Callable[[], object]) -> list[Effect]:
        if not anything_to_lose():
            return []
        words = [spelled(word) for word in call.arguments if not is_known(word)] or [call.spelling]
        return self.fixed(Target(Kind.UNRESOLVED, word) for word in words)


def path_targets(paths: Iterable[str]) -> tuple[Target, ...]:
    return tuple(Target(Kind.PATH, path) for path in sorted(paths))


def worktree_at(root: str, invocation: Invocation, probe: Probe) -> Worktree:
    """The same object for all parts of one command."""
    trees: dict[str, Worktree] = invocation.memory.setdefault("git", {})
    if root not in trees:
        shared = (tree.refs for tree in trees.values() if common_folder(tree.root) == common_folder(root))
        trees[root] = Worktree(root, probe, next(shared, None) or Refs())
    return trees[root]
