"""A receipt's lines on tests, lint, types, builds and CI: the last result of each, and whether it still holds."""

import re
from collections.abc import Iterator
from dataclasses import replace

from amygdala_core.guard.checks.definition_of_done import DONE
from amygdala_core.guard.facts.done import Done
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.receipts.turn import Turn, line, outcome
from amygdala_core.journal.memory.runs import Runs
from amygdala_core.journal.receipts import TaggedStep
from amygdala_core.model.done import Result
from amygdala_core.model.receipt import Line, State, Topic
from amygdala_core.model.run import Run
from amygdala_core.runners.languages import bears_on

KINDS = (Topic.TESTS, Topic.LINT, Topic.TYPES, Topic.BUILD, Topic.CI)
_RUNS = 20
_PROSE = (".md", ".mdx", ".rst", ".txt", ".adoc")
_HIDES_EXIT = re.compile(r"[|;\n]|&\s*$")
_RESULTS = {State.GOOD: "passed", State.BAD: "failed", State.UNKNOWN: "result not known"}


def required(scene: Scene, turn: Turn, done: Done, history: History) -> Iterator[Line]:
    """The project's own checks that the turn leaves unmet."""
    for each in done.at_end_of_turn():
        run = each.run if each.run and each.run.conversation == turn.conversation else None
        state = State.BAD if run and run.result is Result.FAILED else State.UNKNOWN
        text = f"`{each.check}` {each.why}"
        yield line(Topic.DONE, state, text, turn.step(run.step) if run else None, off=history.sent_back(DONE))


def checks(scene: Scene, turn: Turn, runs: Runs) -> Iterator[Line]:
    """A check of an earlier turn is listed only if this turn's edits have outdated it."""
    tagged = turn.tagged(KINDS)
    lines = [each for kind in KINDS for each in _of_kind(scene, turn, runs, kind, tagged)]
    worked = any(not each.path.endswith(_PROSE) for each in turn.edits)
    ran_since = any(not each.changed_in for each in lines)
    for each in lines:
        # Where one check was run again after the last edit, only the tests or their failure are worth a word.
        outdated = each.topic is Topic.TESTS or not (ran_since or each.topic is Topic.CI)
        followed = any(other.topic is each.topic and other.step > each.changed_in for other in lines)
        unsettled = (outdated and not followed) if each.changed_in else each.state is State.BAD
        yield replace(each, off=worked and unsettled and each.state is not State.UNKNOWN)


def _of_kind(scene: Scene, turn: Turn, runs: Runs, kind: Topic, tagged: list[TaggedStep]) -> Iterator[Line]:
    stored = runs.recent(turn.conversation, kind, _RUNS)
    steps = [each.step for each in stored[:1]] + [each.step.id for each in tagged if kind in each.tags]
    if not (last := steps and turn.record.step(max(steps))):
        return
    own: list[Run | None] = [each.run for each in reversed(stored) if each.step == last.step.id]
    shown = [(last, run) for run in own or [None]]
    # A part that passes does not undo a failure of the whole.
    whole = next((each for each in stored if not each.run.scope), None)
    if whole and whole.run.ok is False and all(run and run.scope for run in own or [None]):
        shown += [(step, whole.run) for step in [turn.record.step(whole.step)] if step]
    for step, run in shown:
        made = _line(scene, turn, kind, step, run)
        if step.step.id > turn.after or made.changed_in:
            yield made


def _line(scene: Scene, turn: Turn, kind: Topic, step: TaggedStep, run: Run | None) -> Line:
    state = _state(kind, step, run)
    counts = [(run.failed, "failed"), (run.passed, "passed"), (run.skipped, "skipped")] if run else []
    text = ", ".join(f"{count:,} {word}" for count, word in counts if count) if kind is Topic.TESTS else ""
    if _RESULTS[state] not in text:
        text = f"{_RESULTS[state]} ({text})" if text else _RESULTS[state]
    scope = run.scope if run else ""
    text += f" in {scope}" if scope else ""
    later = (each for each in turn.edits if each.is_code and each.step > step.step.id)
    if edit := next((each for each in later if not run or bears_on(each.path, run.runner)), None):
        text += f", but {scene.short(edit.path)} has changed since"
        state = State.STALE if state is State.GOOD else state
    return replace(line(kind, state, text, step.step), scope=scope, changed_in=edit.number if edit else 0)


def _state(kind: Topic, step: TaggedStep, run: Run | None) -> State:
    state = outcome(step, kind)
    if run and run.ok is not None:
        return State.GOOD if run.ok and state is not State.BAD else State.BAD
    unproven = kind is Topic.CI or (state is State.GOOD and _HIDES_EXIT.search(step.step.command))
    return State.UNKNOWN if unproven else state
