"""Which of the project's required checks have not passed on its present content."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from amygdala_core.config.settings import PROJECT_FILE
from amygdala_core.guard.facts.edits import Edited, Edits
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.changes import Changes
from amygdala_core.journal.memory.done import DoneRun, DoneRuns
from amygdala_core.model.change import Change, Standing
from amygdala_core.model.done import Result

_CHANGES, _STEPS = 200, 100  # the latest, which are looked into
_WHY = {
    Result.FAILED: "failed in {step}",
    Result.HIDDEN: "ran in {step}, but the command line hid its exit code",
    Result.BACKGROUND: "was started in the background in {step}, so its result is not on record",
}


@dataclass(frozen=True)
class Unmet:
    check: str
    why: str
    run: DoneRun | None = None


class Done:
    def __init__(self, scene: Scene, runs: DoneRuns, edits: Edits, changes: Changes, history: History) -> None:
        self._scene, self._runs, self._edits, self._changes, self._history = scene, runs, edits, changes, history
        self.remembered = runs.in_force(scene.conversation.id, scene.project)
        self.checks = scene.setup.project.done.checks
        dropped = tuple(check for check in self.remembered if check not in self.checks)
        if dropped and (scene.setup.trouble or self._agent_left_the_settings()):
            self.checks += dropped

    def at_end_of_turn(self) -> list[Unmet]:
        """Empty for a turn that changed nothing."""
        turn = self._scene.conversation.turn
        edited = [each for each in self._edits.since() if each.turn == turn] if self.checks else []
        if not self._lasting(edited, lambda change: change.turn == turn):
            return []
        own = [step for step in self._history.steps(_STEPS) if step.turn == turn]
        if len(own) < _STEPS and not any(step.deeds for step in own):
            return []  # somebody else wrote while it read
        return self.unmet()

    def at_push(self, files: Sequence[str]) -> list[Unmet]:
        """Empty if no agent changed anything. `files` go along, and an earlier conversation may have changed them."""
        changed = self._lasting(self._edits.since(), lambda change: True) or self._changes.any_of(files)
        return self.unmet(files) if changed else []

    def unmet(self, files: Sequence[str] = ()) -> list[Unmet]:
        return [found for check in self.checks if (found := self._unmet(check, files))]

    def _unmet(self, check: str, files: Sequence[str]) -> Unmet | None:
        runs = self._runs.latest(self._scene.project, check)
        if not runs:
            return Unmet(check, "has not run")
        # A run that shows nothing takes nothing from an earlier one.
        told = next((run for run in runs if run.result in (Result.PASSED, Result.FAILED)), None)
        if told and told.result is Result.PASSED and not self._changed_since(told, files):
            return None
        run = runs[0]
        step = f"step {run.number}" if run.conversation == self._scene.conversation.id else "another conversation"
        if path := self._changed_since(run, files):
            return Unmet(check, f"last ran in {step}, and {self._scene.short(path)} has changed since", run)
        return Unmet(check, _WHY[run.result].format(step=step), run)

    def _changed_since(self, run: DoneRun, files: Sequence[str]) -> str:
        """A path. Of `files`, also what somebody else changed counts."""
        step = run.step if run.final else run.step - 1
        edited = self._edits.since(step)
        if lasting := self._lasting(edited, lambda change: change.step > step):
            return lasting[0].path
        for path in set(files).difference(each.path for each in edited):
            with suppress(OSError):
                if os.path.getmtime(path) > run.at:
                    return path
        return ""

    def _lasting(self, edited: Sequence[Edited], counts: Callable[[Change], bool]) -> list[Edited]:
        """Without the files that are again as they were, and the untracked ones that a check left behind."""
        latest = self._changes.recent(self._scene.conversation.id, _CHANGES) if edited else []
        whole = len(latest) < _CHANGES or not counts(latest[0])
        by_path: dict[str, list[Change]] = {}
        for change in filter(counts, latest):
            by_path.setdefault(change.path, []).append(change)

        def lasts(each: Edited) -> bool:
            seen = by_path.get(each.path)
            if not seen or seen[-1].step != each.step:
                return True
            return not ((whole and seen[0].before.same(seen[-1].after)) or all(map(self._is_left_by_a_check, seen)))

        return list(filter(lasts, edited))

    def _is_left_by_a_check(self, change: Change) -> bool:
        if change.standing not in (Standing.UNTRACKED, Standing.OUTSIDE):
            return False
        runs = (self._runs.of_step(self._scene.project, check, change.step) for check in self.checks)
        return any(run and run.alone for run in runs)

    def _agent_left_the_settings(self) -> bool:
        """Whether the settings are as a step of this conversation made them, and no person has saved them since."""
        path = os.path.join(self._scene.project, PROJECT_FILE)
        change = self._changes.last_to(self._scene.conversation.id, path)
        if change is None:
            return False
        try:
            return os.lstat(path).st_mtime_ns == change.after.modified
        except OSError:
            return not change.after.exists
