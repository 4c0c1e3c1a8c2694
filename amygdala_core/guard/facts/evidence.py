"""Checks in the journal whether the agent has looked at a target and searched for its name."""

import os
import re
import shlex
from collections.abc import Iterable, Sequence

from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.steps import Look, storable
from amygdala_core.model.effect import Kind, Shows, Target, Verb, within
from amygdala_core.model.hold import Evidence, Requirement
from amygdala_core.model.price import FileState, Price
from amygdala_core.world.survey import lineage

_HINTED = 20  # a hint names at most so many targets before it names their folder
_PLAN_SOURCES = (".tf", ".tfvars", ".hcl")
_REGEX_SYNTAX = re.compile(r"\\[bBwWsSdD<>]|\.[*+]|[\^$*?+()\[\]{}]")


class Looks:
    """The evidence that the agent has gathered."""

    def __init__(self, scene: Scene, history: History) -> None:
        self._scene, self._history, self._project = scene, history, scene.project

    def gathered(self, needed: Iterable[Evidence], prices: Sequence[Price]) -> list[Requirement]:
        """How far each kind of evidence is there, for the prices of one effect."""
        gather = {Evidence.INSPECTION: self.inspection, Evidence.REFERENCES: self.references}
        return [found for each in needed if (found := gather[each](prices))]

    def inspection(self, prices: Sequence[Price]) -> Requirement | None:
        """For the prices of one effect. None where no inspection belongs to it."""
        effect, kind = prices[0].effect, prices[0].target.kind
        if effect.needs:
            return self._catalogued(prices)
        if effect.cost is not None or effect.verb is Verb.READ:
            return None
        if kind is Kind.PATH:
            return self._of_paths(prices)
        return self._of_refs(prices) if kind in (Kind.BRANCH, Kind.STASH) else None

    def references(self, prices: Sequence[Price]) -> Requirement | None:
        """Only deleting files needs a search."""
        effect = prices[0].effect
        if effect.verb is not Verb.DELETE or prices[0].target.kind is not Kind.PATH or effect.action == "sql.delete":
            return None
        paths = [price.target.name for price in prices]
        names = [self._names(path) for path in paths]
        every = set[str]().union(*names)
        parts = {name.rpartition("/")[2] for name in every}
        terms = [
            (look, sought)
            for look in self._history.looks([Shows.SEARCH], seeking=parts)
            if (sought := _terms(look.pattern) & every) and _searches_project(look, self._project, paths)
        ]
        found = [next((look for look, sought in terms if sought & each), None) for each in names]
        patterns = " ".join(f"-e {shlex.quote(name)}" for name in self._hinted_names(paths))
        hint = f"grep -rnF {patterns} {self._quoted([self._project])}"
        return _requirement(
            Evidence.REFERENCES, "search the project for references to it", found, "no search on record", hint
        )

    def _catalogued(self, prices: Sequence[Price]) -> Requirement:
        effect = prices[0].effect
        looks = self._history.looks(effect.needs)
        since = self._last_change(prices) if looks else 0.0
        found = [_covering(looks, storable(price.target), max(since, price.changed)) for price in prices]
        lack = "it has changed since the last look" if looks and since > looks[0].at else "no such look on record"
        return _requirement(Evidence.INSPECTION, "look at what it would change", found, lack, effect.hint)

    def _last_change(self, prices: Sequence[Price]) -> float:
        """A plan is stale once a step has applied it or has edited the files that it was made from."""
        effect = prices[0].effect
        if effect.verb is not Verb.CHANGE or any(price.target.name for price in prices):
            return 0.0
        for step in self._history.steps(200):
            for deed in step.deeds:
                edited = deed.action.startswith("file.") and any(name.endswith(_PLAN_SOURCES) for name in deed.names)
                if deed.action == effect.action or edited:
                    return step.started
        return 0.0

    def _of_paths(self, prices: Sequence[Price]) -> Requirement:
        verb, paths = prices[0].effect.verb, [price.target.name for price in prices]
        shows = {Verb.DELETE: [Shows.LISTING, Shows.TREE, Shows.CONTENT, Shows.DIFF], Verb.WRITE: [Shows.CONTENT]}
        above = {folder for path in paths for folder in lineage(path)}
        looks = self._history.looks(shows.get(verb, [Shows.DIFF, Shows.CONTENT]), above)
        seen = [[look for look in looks if _shows(look, price)] for price in prices]
        found = [next((look for look in each if look.at >= prices[0].changed), None) for each in seen]
        lack = "it has changed since the last look" if all(seen) else "no look on record"
        shown = paths if len(paths) <= _HINTED else [os.path.commonpath(paths)]
        if verb is Verb.DELETE:
            text, program = "list what would be deleted", "ls -la" if len(paths) <= _HINTED else "ls -laR"
        elif verb is Verb.DISCARD and all(fact.state is FileState.EDITED for price in prices for fact in price.files):
            text, program = "read the edits that would be lost", "git diff HEAD --"
        else:
            text, program, shown = "read what would be replaced", "cat", paths
        return _requirement(Evidence.INSPECTION, text, found, lack, f"{program} {self._quoted(shown)}")

    def _of_refs(self, prices: Sequence[Price]) -> Requirement:
        looks = self._history.looks([Shows.COMMITS])
        found = [_covering(looks, price.target, price.changed) for price in prices]
        program = "git stash show -p" if prices[0].target.kind is Kind.STASH else "git log --oneline -20"
        hint = "; ".join(f"{program} {shlex.quote(price.target.name)}" for price in prices)
        return _requirement(Evidence.INSPECTION, "look at what it holds", found, "no look on record", hint)

    def _names(self, path: str) -> set[str]:
        """What a search may seek to find this path: its name, stem or extension, or a run of the folders above it."""
        inside = within(path, self._project) and path != self._project
        parts = (os.path.relpath(path, self._project) if inside else self._scene.short(path)).lower().split("/")
        runs = {"/".join(parts[start:end]) for end in range(1, len(parts) + 1) for start in range(end)}
        whole = {os.path.basename(path).lower(), path.lower().strip("/")}
        return {*runs, *os.path.splitext(parts[-1]), *whole} - {"~", ".", ""}

    def _hinted_names(self, paths: Sequence[str]) -> list[str]:
        folder = os.path.commonpath(paths)
        if within(folder, self._project) and folder != self._project:
            return [os.path.relpath(folder, self._project)]
        return sorted({os.path.basename(path) for path in paths})

    def _quoted(self, paths: Sequence[str]) -> str:
        names = (self._scene.short(path) if within(path, self._project) else path for path in paths)
        return " ".join(shlex.quote(f"./{name}" if name.startswith("-") else name) for name in names)


def _requirement(evidence: Evidence, text: str, found: Sequence[Look | None], lack: str, hint: str) -> Requirement:
    if found[0] is None or None in found:
        return Requirement(evidence, False, text, lack, hint)
    return Requirement(evidence, True, text, f"step {found[0].step}: {found[0].command}")


def _covering(looks: Sequence[Look], target: Target, since: float) -> Look | None:
    return next((look for look in looks if look.target.covers(target) and look.at >= since), None)


def _shows(look: Look, price: Price) -> bool:
    path, seen = price.target.name, look.target.name
    if look.shows == Shows.DIFF:
        return bool(price.files) and all(fact.state is FileState.EDITED for fact in price.files) and within(path, seen)
    if look.shows == Shows.TREE:
        return within(path, seen)
    return seen == path or (look.shows == Shows.LISTING and seen == os.path.dirname(path) and not os.path.isdir(path))


def _searches_project(look: Look, project: str, paths: Sequence[str]) -> bool:
    """A search inside the doomed files, or of a single file, says nothing about who uses them."""
    place = look.target.name
    inside = any(within(place, path) for path in paths) and not within(project, place)
    return not inside and os.path.isdir(place) and (within(place, project) or within(project, place))


def _terms(pattern: str) -> set[str]:
    """The names that a pattern seeks, with each leading and trailing part of a path."""
    terms = {pattern.lower()}
    for choice in re.split(r"\\?\||\n", pattern.lower()):
        plain = _REGEX_SYNTAX.sub(" ", choice).replace("\\", "")
        terms.update(word.removeprefix("./").strip("/") for word in re.split(r"[\s'\"]+", plain))
    return terms - {""}
