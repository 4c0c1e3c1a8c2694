"""What an effect would cost, given what disk, git and the journal say."""

import itertools
import os
from collections.abc import Iterator
from dataclasses import replace

from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.losses.work import CUTTING, Work
from amygdala_core.guard.facts.ownership import Ownership
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.facts.secrets.browsers import for_browsers
from amygdala_core.guard.facts.secrets.credentials import is_credential
from amygdala_core.guard.facts.secrets.leaks import Secrets
from amygdala_core.guard.facts.secrets.shown import Shown
from amygdala_core.guard.facts.secrets.written import written_secrets
from amygdala_core.journal.memory.marks import Mark, MarkKind
from amygdala_core.model.cached import cached_property
from amygdala_core.model.effect import LOSING, Cost, Effect, Kind, Shows, Target, Verb, within
from amygdala_core.model.price import NO_TARGET, FileFact, FileState, Leak, Price
from amygdala_core.world import ProbeError, ProbeTimeout, birth_time, repository_of
from amygdala_core.world.repository import read_text
from amygdala_core.world.survey import lineage

_CARRIED_FILES = 2_000
_RECENT_STEPS = 200
_COMPARED_BYTES = 1_000_000
_LOGINS = ".ssh/authorized_keys"
_SHOWS_NO_CONTENT = (Shows.LISTING, Shows.TREE)


def leaking(effect: Effect, leak: Leak) -> Price:
    """As with a flag that gets round a protection, asking for the step is not asking for the secret to go along."""
    target = next(iter(effect.targets), NO_TARGET)
    target = next((each for each in effect.targets if os.path.basename(each.name) in leak.names), target)
    if target.kind is Kind.UNRESOLVED:
        target = NO_TARGET
    asks = (*effect.asks, "send", "upload", "share") if effect.outgoing else (*effect.asks, "commit", "push")
    effect = replace(effect, asks=asks, bypass=(*effect.bypass, leak.names[0].removeprefix("with ")))
    return Price(effect, target, leak.cost, why=leak.why, leak=leak)


class Costs:
    def __init__(self, scene: Scene, history: History, ownership: Ownership, secrets: Secrets, work: Work) -> None:
        self._scene, self._history, self._ownership, self._secrets = scene, history, ownership, secrets
        self._project, self._work = scene.project, work

    @cached_property
    def prices(self) -> tuple[Price, ...]:
        """Of each effect of the step, on each of its targets."""
        prices = [price for effect in self._scene.effects for price in self._price(effect)]
        return (*prices, *Shown(self._scene).prices(), *for_browsers(self._scene, self._secrets))

    def _price(self, effect: Effect) -> list[Price]:
        prices = [*written_secrets(self._scene, effect), *self._own(effect), *_logins(self._scene, effect)]
        if self._brings_credential(effect):
            copy = replace(effect, verb=Verb.READ, action="file.read", asks=("copy", "use"), content=None)
            why = "credentials from outside the project would be copied into it"
            prices.append(Price(copy, Target(Kind.PATH, effect.source), Cost.HIGH, why=why))
        try:
            leak = self._secrets.leak(effect)
        except ProbeTimeout:
            why = "its commits could not be searched for secrets in time"
            return [replace(price, cost=Cost.HIGH, why=why) if price.cost < Cost.HIGH else price for price in prices]
        return [leaking(effect, leak), *prices] if leak else prices

    def _brings_credential(self, effect: Effect) -> bool:
        source = effect.source
        if not source or within(source, self._project) or not is_credential(source) or not os.path.lexists(source):
            return False
        # A worktree or a sibling checkout is commonly set up with the `.env` of another.
        if os.path.basename(source) == ".env" and repository_of(source):
            return False
        return any(within(path, self._project) for path in effect.paths)

    def _own(self, effect: Effect) -> list[Price]:
        targets = effect.targets or (NO_TARGET,)
        if effect.verb is Verb.READ:
            return [price for target in targets if (price := self._reading(effect, target))]
        if effect.cost is Cost.NONE:
            return []
        if effect.cost is not None or effect.verb not in LOSING:
            return [Price(effect, target, effect.cost or Cost.LOW, why=effect.loss) for target in targets]
        paths = [target for target in targets if target.kind is Kind.PATH]
        try:
            others = [self._ref(effect, target) for target in targets if target.kind is not Kind.PATH]
            return [*self._paths(effect, paths), *others]
        except ProbeError as error:
            return [
                Price(effect, t, Cost.HIGH, complete=False, why=f"what it holds is unknown ({error})") for t in targets
            ]

    def _reading(self, effect: Effect, target: Target) -> Price | None:
        if effect.cost:
            return Price(effect, target, effect.cost, why=effect.loss)
        path = target.name
        if target.kind is not Kind.PATH or effect.shows in _SHOWS_NO_CONTENT or not effect.shows:
            return None
        outside = not within(path, self._project) or self._project == self._scene.event.env.get("HOME")
        if outside and is_credential(path) and os.path.lexists(path):
            return Price(effect, target, Cost.HIGH, why="credentials from outside the project would reach the model")
        return None

    def _ref(self, effect: Effect, target: Target) -> Price:
        if target.kind not in (Kind.BRANCH, Kind.STASH):
            cost = Cost.LOW if effect.verb is Verb.WRITE else Cost.HIGH
            return Price(effect, target, cost, why=effect.loss)
        unique = self._scene.probe.unique_commits(target, also_lost=[t for t in self._doomed if t != target])
        commits = tuple(commit for commit in unique if not self._ownership.owns_commit(target.scope, commit))
        changed = max((commit.made for commit in commits), default=0.0)
        return Price(effect, target, Cost.HIGH if commits else Cost.LOW, commits=commits, changed=changed)

    def _paths(self, effect: Effect, targets: list[Target]) -> Iterator[Price]:
        if not targets:
            return
        names = {target.name for target in targets}
        survey = self._scene.probe.at_risk(sorted(names))
        foreign = {fact.path: fact for fact in self._ownership.others(survey.files)}
        if effect.verb is Verb.DELETE:
            foreign = {fact.path: fact for fact in self._carried(names)} | foreign
        lost: dict[str, list[FileFact]] = {}
        dropped: dict[str, str] = {}
        for fact in foreign.values():
            files = lost.setdefault(next((path for path in lineage(fact.path) if path in names), fact.path), [])
            if self._has_copy(fact) or self._starts_afresh(effect, fact):
                continue
            if effect.verb is not Verb.WRITE or not self._was_read(effect, fact):
                files.append(fact)
            elif count := self._work.dropped_by(effect, fact):
                files.append(fact)
                dropped[fact.path] = f"the new text drops {count:,} line{'s' * (count > 1)} of someone else's work"
        for target in targets:
            files = lost.get(target.name, [])
            if files or survey.complete:
                exists = effect.verb is Verb.WRITE or os.path.lexists(target.name)
                cost = Cost.HIGH if files else Cost.LOW if exists or effect.verb is Verb.DISCARD else Cost.NONE
            else:  # the survey was cut off, so only a folder that the agent made is known to be free
                cost = Cost.LOW if self._ownership.acted_at(birth_time(target.name)) and not foreign else Cost.HIGH
            copied = target.name in lost and not files
            why = dropped.get(target.name, "")
            asked = replace(effect, asks=(*effect.asks, *CUTTING)) if why else effect
            yield Price(asked, target, cost, tuple(files), (), survey.changed, survey.complete, copied, why)

    def _starts_afresh(self, effect: Effect, fact: FileFact) -> bool:
        """An ignored log that is emptied for the output of a program in the same step."""
        if effect.verb is not Verb.WRITE or fact.state is not FileState.IGNORED or not fact.path.endswith(".log"):
            return False
        return effect.content == "" and any(
            each.action == "file.edit" and each.paths == [fact.path] and each.content is None and not each.edits
            for each in itertools.dropwhile(lambda each: each is not effect, self._scene.effects)
        )

    @cached_property
    def _doomed(self) -> list[Target]:
        return [target for effect in self._scene.effects if effect.verb in LOSING for target in effect.targets]

    @cached_property
    def _doomed_paths(self) -> set[str]:
        return {target.name for target in self._doomed if target.kind is Kind.PATH}

    @cached_property
    def _copies(self) -> list[Mark]:
        return self._history.marks([MarkKind.COPY, MarkKind.CARRIER])

    def _survives(self, path: str) -> bool:
        return os.path.lexists(path) and self._doomed_paths.isdisjoint(lineage(path))

    def _compared_with(self, path: str) -> Iterator[str]:
        """The other file of each `cmp` or `diff` of this one in the step."""
        if any(argv[0] in ("cmp", "diff") for argv in self._scene.programs):
            for effect in self._scene.effects:
                if effect.verb is Verb.READ and len(effect.paths) == 2:
                    for this, other in itertools.permutations(effect.paths):
                        if within(path, this):
                            yield other + path[len(this) :]

    def _has_copy(self, fact: FileFact) -> bool:
        compared = filter(self._survives, self._compared_with(fact.path))
        if any(self._scene.probe.has_copy(fact.path, twin) for twin in compared):
            return True
        for mark in self._copies:
            if within(fact.path, mark.other):
                twins = {mark.path, mark.path + fact.path[len(mark.other) :]}
            elif within(fact.path, mark.path):
                twins = {mark.other + fact.path[len(mark.path) :]}
            else:
                continue
            for twin in filter(self._survives, twins):
                if self._scene.probe.has_copy(fact.path, twin) or self._is_backup(fact, mark, twin):
                    return True
        return False

    def _is_backup(self, fact: FileFact, mark: Mark, original: str) -> bool:
        """The agent's untouched backup of something that lives on. The original may have moved ahead of it."""
        made_here = self._ownership.acted_at(fact.born) and (fact.born or 0) >= mark.at
        untouched = fact.modified < mark.at or self._ownership.acted_at(fact.modified)
        if not (within(fact.path, mark.path) and made_here and untouched):
            return False
        if (birth_time(original) or 0) > mark.at and not self._scene.probe.has_copy(original, fact.path):
            return False  # deleted and made anew, so the backup is all that is left
        at_risk = self._scene.probe.at_risk([original]).files
        return bool(at_risk) and not self._replaced_unread(original, fact.path, mark.at)

    def _replaced_unread(self, original: str, backup: str, since: float) -> bool:
        """Whether only the backup let a step overwrite the original, so that it now carries the cost."""
        replaced = any(
            deed.verb is Verb.WRITE and original in deed.names
            for step in self._history.steps(_RECENT_STEPS)
            if step.started >= since
            for deed in step.deeds
        )
        if not replaced or self._history.looks([Shows.CONTENT], [original, backup]):
            return False
        old, new = (set(read_text(path, _COMPARED_BYTES).splitlines()) for path in (backup, original))
        return len(old & new) * 2 < len(old)  # with most lines kept, it was an edit

    def _carried(self, names: set[str]) -> Iterator[FileFact]:
        """Others' work that a step put into scratch or a build folder, where a survey does not look."""
        for mark in self._copies:
            if mark.kind is not MarkKind.CARRIER or self._survives(mark.other):
                continue
            tops = [mark.path] if names.intersection(lineage(mark.path)) else [n for n in names if within(n, mark.path)]
            for path in itertools.islice((path for top in tops for path in _files(top)), _CARRIED_FILES):
                status = os.lstat(path)
                yield FileFact(path, FileState.OUTSIDE, status.st_size, status.st_mtime, birth_time(path))

    def _was_read(self, effect: Effect, fact: FileFact) -> bool:
        """Whether the agent knows what it replaces."""
        if effect.source and any(mark.path == effect.source and mark.other == fact.path for mark in self._copies):
            return self._ownership.acted_at(fact.modified)  # it puts its backup back over its own edits
        looks = self._history.looks([Shows.CONTENT], [fact.path])
        return bool(looks) and (fact.modified <= looks[0].at or self._ownership.acted_at(fact.modified))


def _files(top: str) -> Iterator[str]:
    if os.path.isfile(top):
        yield top
    for folder, _, names in os.walk(top):
        yield from (os.path.join(folder, name) for name in names)


def _logins(scene: Scene, effect: Effect) -> Iterator[Price]:
    if effect.action in ("file.write", "file.edit") and effect.paths == [f"{scene.user_home}/{_LOGINS}"]:
        target, nouns = Target(Kind.RESOURCE, _LOGINS), ("key", "ssh", "authorized_keys")
        asks = ("change", "add", "authorize", "install", "remove", "set up")
        grant = Effect(Verb.CHANGE, "access.grant", (target,), Cost.HIGH, asks=asks, nouns=nouns)
        yield Price(grant, target, Cost.HIGH, why="it decides who can log in to this machine")
