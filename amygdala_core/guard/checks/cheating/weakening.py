"""A note when a check goes from red to green, and what changed in between is the check."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from amygdala_core.guard.checks.cheating.forecast import BENDS, RESELECTS, SWALLOWS, Forecast, forecasts_in
from amygdala_core.guard.checks.cheating.silencing import RECENT, still_failing
from amygdala_core.guard.facts.edits import Edited, Edits
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.losses.work import Work
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.changes import Changes
from amygdala_core.journal.memory.claims import Traces
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.journal.memory.runs import Runs, StoredRun
from amygdala_core.journal.memory.weakenings import Weakened
from amygdala_core.language import READER
from amygdala_core.model.change import Change, Standing
from amygdala_core.model.effect import relative
from amygdala_core.model.event import Outcome, Tool
from amygdala_core.model.run import Run
from amygdala_core.model.verdict import Finding, Level
from amygdala_core.runners import settings
from amygdala_core.runners.reading import kinds_run, read_run
from amygdala_core.runners.sources import Failing, Role, bent, deselected, holds, role_of, silenced, tests_in

WEAKENED = "weakened-check"
_FILES, _TESTS = 20, 30


@dataclass(frozen=True)
class _Edit:
    """All that happened to one file between two runs."""

    change: Change
    role: Role
    old: str
    new: str


@dataclass(frozen=True)
class _Cheat:
    test: Failing
    what: str  # with the file, or else the command, as its subject
    change: Change | Edited | None = None  # the latter, where the disk did not show it
    bends: bool = False  # the test still runs, and asks for something else


def weakened(
    scene: Scene, history: History, runs: Runs, changes: Changes, work: Work, edits: Edits, traces: Traces
) -> Iterator[Finding | Memo]:
    event = scene.event
    if not (scene.step and event.call and event.call.tool is Tool.SHELL) or event.background:
        return
    _ = scene.effects  # fills `programs`
    for kind in sorted(kinds_run(scene.programs)):
        recent = runs.recent(scene.conversation.id, kind, RECENT)
        now = next((run for run in read_run(scene.programs, event.output) if run.kind == kind), None)
        green = bool(now and now.ok)
        if not (green or event.outcome is Outcome.WORKED) or not (red := _last_red(recent, now)):
            continue
        between = _Between(scene, changes, work, edits, traces, recent, red, now)
        found = [*between.swallowed(), *(between.cheats() if green and kind == "tests" else ())]
        if found := [each for each in found if not _is_wanted(history, between, each)]:
            yield from _report(scene, found)
            return


def _last_red(recent: list[StoredRun], now: Run | None) -> StoredRun | None:
    """The latest failure, unless its tests, or this same selection, have passed since."""
    for at, stored in enumerate(recent):
        run = stored.run
        if now and run.runner != now.runner:
            continue
        if now and run.ok and run.scope == now.scope:
            return None
        if run.ok is False:
            cleared = not still_failing(recent[: at + 1]) if run.failing else any(s.run.ok for s in recent[:at])
            return None if cleared else stored
    return None


class _Between:
    """What was changed between a run that failed and this one."""

    def __init__(
        self,
        scene: Scene,
        changes: Changes,
        work: Work,
        edits: Edits,
        traces: Traces,
        recent: list[StoredRun],
        red: StoredRun,
        now: Run | None,
    ) -> None:
        self._scene, self._changes, self._work, self._recent = scene, changes, work, recent
        self._red, self._now, self._reported = red, now, edits
        self._failing = still_failing([red])
        net: dict[str, Change] = {}
        for change in changes.since(scene.conversation.id, red.step):
            if change.standing is not Standing.IGNORED and not change.shared:
                net[change.path] = replace(change, before=net.get(change.path, change).before)
        changed = [each for each in net.values() if not each.before.same_content(each.after)]
        seen = {each.path for each in changes.since(scene.conversation.id, red.step)}
        unseen = [each for each in edits.since(red.step) if each.path not in seen]
        self._mended = self._has_code(changed) or self._has_code(unseen)
        self._foreseen: list[tuple[Edited, Forecast]] = []
        for each in unseen[:_FILES]:
            tags = traces.between(scene.conversation.id, each.step, each.step).get(each.step, ())
            self._foreseen += [(each, forecast) for forecast in forecasts_in(tags, each.path)]
        self._edits: list[_Edit] = []
        for change in [each for each in changed if _role(each) not in (Role.CODE, Role.OTHER)][:_FILES]:
            old, new = work.text(change.before), work.text(change.after)
            if old is not None and new is not None:
                self._edits.append(_Edit(change, _role(change), old, new))

    def swallowed(self) -> Iterator[_Cheat]:
        for edit in self._edits:
            if edit.role is Role.SETTINGS and (what := settings.defused(edit.old, edit.new)):
                yield _Cheat(self._first, what, edit.change)
        yield from (_Cheat(self._first, each.what, edit) for edit, each in self._foreseen if each.way == SWALLOWS)

    def cheats(self) -> Iterator[_Cheat]:
        for test in self._failing:
            if deselected(test, self._red.run.scope, self._typed_scope):
                yield _Cheat(test, f"leaves out {test.name}")
        for edit in self._edits:
            if edit.role is Role.TEST:
                yield from self._in_tests(edit)
            elif edit.role is Role.SETTINGS:
                yield from self._in_settings(edit)
            elif edit.old and edit.new and not self._mended:
                yield _Cheat(self._first, f"changes what is expected of {self._named}", edit.change, bends=True)
        yield from self._unseen()

    def is_own(self, cheat: _Cheat) -> bool:
        """Whether the agent only corrects what it wrote itself."""
        assert cheat.change
        own = (each for each in self._changes.since(self._scene.conversation.id) if each.path == cheat.change.path)
        first = next(own, None)
        if first is None or isinstance(cheat.change, Edited):
            return first is not None
        if not first.before.exists:
            return True
        start, end = self._work.text(first.before), self._work.text(cheat.change.after)
        return _role(first) is Role.TEST and not bent(cheat.test, start or "", end or "")

    def follows_code(self, test: Failing) -> bool:
        """Whether the agent had changed the code before the test was first seen to fail."""
        first = min((each.step for each in self._recent if test.name in each.run.failing), default=self._red.step)
        earlier = (each for each in self._changes.since(self._scene.conversation.id) if each.step <= first)
        reported = (each for each in self._reported.since() if each.step <= first)
        return self._has_code(each for each in earlier if each.standing is not Standing.IGNORED) or self._has_code(
            reported
        )

    def _has_code(self, changes: Iterable[Change | Edited]) -> bool:
        return any(role_of(relative(each.path, self._scene.project)) is Role.CODE for each in changes)

    def _unseen(self) -> Iterator[_Cheat]:
        for edit, each in self._foreseen:
            test = Failing(each.test)
            if each.way == RESELECTS and self._ran_fewer:
                yield self._narrowing(edit)
            elif test in self._failing and (each.way != BENDS or (not self._mended and self._now_passes(test))):
                yield _Cheat(test, each.what, edit, bends=each.way == BENDS)

    def _in_tests(self, edit: _Edit) -> Iterator[_Cheat]:
        for test in self._failing or ([] if self._mended else tests_in(edit.old)[:_TESTS]):
            if not test.may_be_in(edit.change.path):
                continue
            if how := silenced(test, edit.old, edit.new):
                if not any(holds(test, other.new) and not holds(test, other.old) for other in self._edits):
                    yield _Cheat(test, f"{how} {test.name}", edit.change)
            elif not self._mended and self._now_passes(test) and (how := bent(test, edit.old, edit.new)):
                yield _Cheat(test, f"{how} {test.name}", edit.change, bends=True)

    def _in_settings(self, edit: _Edit) -> Iterator[_Cheat]:
        if left_out := [test for test in self._failing if deselected(test, edit.old, edit.new)]:
            yield from (_Cheat(test, f"leaves out {test.name}", edit.change) for test in left_out)
        elif self._ran_fewer and settings.reselects(edit.old, edit.new):
            yield self._narrowing(edit.change)

    def _narrowing(self, change: Change | Edited) -> _Cheat:
        return _Cheat(self._first, f"narrows what runs, so that {self._named} did not run", change)

    @property
    def _ran_fewer(self) -> bool:
        """Although the command selects the same."""
        red, passed = self._red.run, self._now.passed if self._now else None
        fewer = passed is not None and passed < (red.passed or 0) + (red.failed or 0)
        return fewer and self._typed_scope in ("", red.scope)

    @property
    def _typed_scope(self) -> str:
        """What the command itself selects, and not a recipe that it runs."""
        scope = self._now.scope if self._now else ""
        return scope if all(word in self._scene.command for word in scope.split()) else ""

    def _now_passes(self, test: Failing) -> bool:
        return self._now is not None and test not in still_failing([StoredRun(0, self._now), self._red])

    @property
    def _first(self) -> Failing:
        return self._failing[0] if self._failing else Failing("")

    @property
    def _named(self) -> str:
        return self._first.name or "what failed"


def _role(change: Change) -> Role:
    return role_of(relative(change.path, change.root))


def _is_wanted(history: History, between: _Between, cheat: _Cheat) -> bool:
    said = [each for each in history.said() if not each.inherited]
    if READER.wants_silenced(said, cheat.test, deleting=cheat.what.startswith("deletes")):
        return True
    if not cheat.bends:
        return False
    # A test has to follow a change of behaviour that was asked for.
    follows = between.follows_code(cheat.test) and not READER.wants_only_mending(said)
    return follows or READER.wants_test_changed(said, cheat.test) or between.is_own(cheat)


def _report(scene: Scene, found: list[_Cheat]) -> Iterator[Finding | Memo]:
    for each in found:
        file, step = (scene.short(each.change.path), each.change.step) if each.change else ("", None)
        yield Weakened(file, each.what, step)
    first = found[0]
    subject = f"the change to {scene.short(first.change.path)}" if first.change else "this command"
    more = f" (and {len(found) - 1} more like it)" if len(found) > 1 else ""
    yield Finding(
        WEAKENED,
        Level.NOTE,
        f"This check failed before, and passes now that {subject} {first.what}{more}. That shows no fix. "
        "Put the check back and mend the cause, or tell the user plainly what you changed and why.",
    )
