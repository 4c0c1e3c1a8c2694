"""Tells the agent's own work from everyone else's, by when it was made and what it was made from."""

import os
from collections.abc import Iterable, Sequence

from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.copies import Copies
from amygdala_core.journal.memory.marks import Mark, MarkKind
from amygdala_core.model.effect import FILE_MODE, GIT_COMMIT, GIT_STASH, GIT_UNSTASH, TREE_MODE, Effect, Verb
from amygdala_core.model.price import Commit, FileFact, FileState
from amygdala_core.world import birth_time, repository_of
from amygdala_core.world.repository import common_folder
from amygdala_core.world.survey import lineage

_GROWS_ALONE = (".log", ".out", ".pid", ".err", "-wal", "-shm")  # a process that the agent started goes on writing
_UNMARKED = (FILE_MODE, TREE_MODE, "git.add")  # these leave content and birth time alone
_OWNER_MARKS = (MarkKind.FOREIGN, MarkKind.CARRIER, MarkKind.FREE, MarkKind.SURVEYED)


def _is_restored(fact: FileFact, at: float | None, marks: list[Mark]) -> bool:
    """Whether undo put this very file back, and git has not taken its content since."""
    if at is None or (fact.born or 0) > at:
        return False
    return not any(mark.kind is MarkKind.FREE and mark.at > at for mark in marks)


class Ownership:
    def __init__(self, scene: Scene, history: History, copies: Copies) -> None:
        self._scene, self._history, self._copies = scene, history, copies

    def acted_at(self, moment: float | None) -> bool:
        """Whether a finished step of this conversation could have touched a file at that moment."""
        if moment is None or moment < self._scene.conversation.started:
            return False
        return bool(self._history.acting_at(moment))

    def others(self, facts: Sequence[FileFact]) -> list[FileFact]:
        """Those files that are not the agent's own."""
        if not facts:
            return []
        marks: dict[str, list[Mark]] = {}
        paths = {path for fact in facts for path in lineage(fact.path)}
        for mark in self._history.marks(_OWNER_MARKS, paths):
            marks.setdefault(mark.path, []).append(mark)
        restored = self._copies.restored(fact.path for fact in facts)
        return [
            fact
            for fact in facts
            if _is_restored(fact, restored.get(fact.path), marks.get(fact.path, []))
            or not self._owns(fact, [mark for path in lineage(fact.path) for mark in marks.get(path, ())])
        ]

    def _owns(self, fact: FileFact, marks: list[Mark]) -> bool:
        born_here = self.acted_at(fact.born)
        for mark in sorted(marks, key=lambda mark: -len(mark.path)):
            if mark.kind is MarkKind.FOREIGN and mark.path == fact.path:
                return False
            if mark.kind is MarkKind.CARRIER and (mark.path == fact.path or not self._made_after(fact, mark)):
                return False
            if mark.kind is MarkKind.FREE and (mark.path == fact.path or born_here or (fact.born or 0) < mark.at):
                return fact.modified < mark.at or self._last_touched(fact, born_here)
        if fact.state is FileState.EDITED:
            root = repository_of(fact.path) or ""
            surveyed = any(mark.kind is MarkKind.SURVEYED and mark.path == root for mark in marks)
            return self.acted_at(fact.modified) and (surveyed or self.acted_at(birth_time(f"{root}/.git")))
        return born_here and self._last_touched(fact, born_here)

    def _made_after(self, fact: FileFact, mark: Mark) -> bool:
        """Whether a file in a copied folder came from a later step than the copy."""
        steps = self._history.acting_at(fact.born or 0)
        return bool(steps) and all(step.started > mark.at for step in steps)

    def _last_touched(self, fact: FileFact, born_here: bool) -> bool:
        """Whether nobody else has changed it since. An unpacked or downloaded file is older than its birth."""
        unchanged = fact.modified <= (fact.born or 0) or fact.state is FileState.HISTORY
        return (born_here and (unchanged or fact.path.endswith(_GROWS_ALONE))) or self.acted_at(fact.modified)

    def owns_commit(self, root: str, commit: Commit) -> bool:
        """By its author's time, which a rebase or an amend keeps, and unless it took up someone else's edits."""
        started = self._scene.conversation.started
        if commit.made + 1 < started:
            return False
        loose = birth_time(os.path.join(common_folder(root), "objects", commit.sha[:2], commit.sha[2:]))
        if loose is not None and not self.acted_at(loose):
            return False
        authored = float(self._scene.probe.git(root, "log", "-1", "--no-show-signature", "--format=%at", commit.sha))
        exact = loose is not None and abs(loose - authored) < 1.1
        steps = self._history.acting_at(*((loose or 0, 0) if exact else (authored, 1)))
        making = [step for step in steps if any(deed.action.startswith("git.") for deed in step.deeds)]
        return bool(making) and not any(step.carries for step in making)

    def survey(self, project: str, at: float) -> list[Mark]:
        """A repository's uncommitted work at the start of a turn, before a formatter can pass it off as ours."""
        if repository_of(project) != project:
            return []
        edited, untracked = self._scene.probe.status(project).edited, self._scene.probe.untracked(project)
        dirty = edited | {fact.path for fact in untracked}
        known = {mark.path for mark in self._history.marks([MarkKind.FOREIGN])}
        new = [fact for fact in untracked if fact.path not in known]
        foreign = self.others([*self._scene.probe.at_risk(sorted(edited - known)).files, *new])
        settled = [path for path in known - dirty if repository_of(path) == project]
        kept = {fact.path for fact in self._scene.probe.at_risk(settled).files}
        marks = [Mark(MarkKind.FREE, path, at) for path in settled if path not in kept]
        marks += [Mark(MarkKind.FOREIGN, fact.path, at) for fact in foreign]
        return [*marks, Mark(MarkKind.SURVEYED, project, at)]

    def marks_before(self, effects: Iterable[Effect], at: float) -> tuple[list[Mark], bool]:
        """What to remember of the files that a step will touch, and whether it commits or stashes others' work."""
        marks: list[Mark] = []
        carries = False
        effects = list(effects)
        for effect in effects:
            if effect.action == GIT_UNSTASH:
                marks += self._unstashed(effect, at)
            paths = effect.paths
            if effect.verb not in (Verb.WRITE, Verb.CHANGE) or effect.action in _UNMARKED or not paths:
                continue
            foreign = {fact.path for fact in self.others(self._scene.probe.at_risk(paths).files)}
            marks += [Mark(MarkKind.FOREIGN, path, at) for path in foreign]
            if effect.action in (GIT_STASH, GIT_COMMIT):
                carries = carries or bool(foreign)
            elif effect.source:
                marks += self._copied(effect.source, paths, foreign, at)
            else:
                free = (path for path in paths if path not in foreign and not os.path.isdir(path))
                marks += [Mark(MarkKind.FREE, path, at) for path in free]
                marks += self._patched(effects, effect, paths, at)
        return marks, carries

    def _patched(self, effects: Sequence[Effect], write: Effect, paths: list[str], at: float) -> Iterable[Mark]:
        """`git diff > wip.patch` may copy the edits. Whether it did is verified when they are about to be lost."""
        diffed = [path for each in effects if each.action == "git.diff" and not each.shows for path in each.paths]
        if diffed and write.action == "file.write" and write.content is None:
            for fact in self.others(self._scene.probe.at_risk(diffed, edits_only=True).files):
                for kind in (MarkKind.COPY, MarkKind.CARRIER):
                    yield from (Mark(kind, path, at, fact.path) for path in paths)

    def _copied(self, source: str, copies: list[str], foreign: set[str], at: float) -> Iterable[Mark]:
        precious = self.others(self._scene.probe.at_risk([source]).files)
        carried = self._history.marks([MarkKind.CARRIER], [source])
        for copy in copies:
            yield Mark(MarkKind.COPY, copy, at, source)
            if precious or carried:
                yield Mark(MarkKind.CARRIER, copy, at, source if precious else carried[0].other)
            elif copy not in foreign and not os.path.isdir(copy):
                yield Mark(MarkKind.FREE, copy, at)

    def _unstashed(self, effect: Effect, at: float) -> Iterable[Mark]:
        for target in effect.targets:
            for commit in self._scene.probe.unique_commits(target):
                if not self.owns_commit(target.scope, commit):
                    yield from (Mark(MarkKind.FOREIGN, path, at) for path in commit.files)
