"""A receipt's lines on all but checks: files, what left the machine, jobs, holds, losses and claims."""

import re
from collections.abc import Iterator

from amygdala_core.guard.checks.losses import LOSS
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.receipts.turn import Turn, line, outcome
from amygdala_core.journal.checkpoints import Checkpoints
from amygdala_core.journal.copies import Copies
from amygdala_core.journal.memory.claims import Claims, Fate
from amygdala_core.model.claim import Support
from amygdala_core.model.receipt import Line, State, Topic

_FILES = 50
_DEEDS = {
    Topic.COMMIT: "committed",
    Topic.PUSH: "pushed",
    Topic.PR: "opened",
    Topic.MERGE: "merged",
    Topic.DEPLOY: "deployed",
    Topic.UPLOAD: "uploaded",
    Topic.SEND: "sent",
}
_COLLECTS = re.compile(r"\b(?:wait|p?kill)\b")


def files(scene: Scene, turn: Turn) -> Iterator[Line]:
    for each in sorted(turn.edits[:_FILES], key=lambda each: each.path):
        yield line(Topic.FILE, State.PLAIN, scene.short(each.path), turn.step(each.step))
    if rest := turn.edits[_FILES:]:
        yield line(Topic.FILE, State.PLAIN, f"and at least {len(rest):,} more", turn.step(rest[0].step))
    if turn.unread:
        yield line(Topic.FILE, State.UNKNOWN, "files, deeds and holds are not listed up to this step", turn.unread)


def deeds(turn: Turn) -> Iterator[Line]:
    for each in reversed(turn.tagged(_DEEDS)):
        for topic in (topic for topic in _DEEDS if topic in each.tags):
            state = outcome(each, topic)
            text = {State.GOOD: _DEEDS[topic], State.BAD: "failed"}.get(state, "result not known")
            yield line(topic, state, text, each.step)


def jobs(scene: Scene, turn: Turn, checkpoints: Checkpoints) -> Iterator[Line]:
    """An agent says that some job still runs, and not which."""
    running = checkpoints.of(scene.project).running if scene.event.background else ()
    started = [each.step for each in running if each.background and each.conversation == turn.conversation]
    for step in started:
        yield line(Topic.JOB, State.PLAIN, "still running" if len(started) == 1 else "may still run", turn.step(step))
    if scene.event.background and not started:
        yield line(Topic.JOB, State.PLAIN, "a background task is still running", None)
    for each in reversed(turn.record.detached(turn.conversation, turn.after)):
        if not _COLLECTS.search(each.command):
            yield line(Topic.JOB, State.UNKNOWN, "may still run", each)


def holds(turn: Turn) -> Iterator[Line]:
    for step, number, state in reversed(turn.record.held(turn.conversation, turn.after)):
        yield line(Topic.HOLD, State.PLAIN, f"hold-{number}: {state}", step)


def losses(turn: Turn, copies: Copies) -> Iterator[Line]:
    for step, note in reversed(turn.record.noted(turn.conversation, turn.number, LOSS)):
        what, copy = note.removeprefix("This step ").partition(". That was")[0], copies.of_step(step.id)
        if copy and copy.undone_at:
            yield line(Topic.LOSS, State.PLAIN, f"{what}, since restored", step)
        else:
            kept = f"`amygdala undo {copy.id}` has a copy" if copy else "no copy was kept"
            yield line(Topic.LOSS, State.BAD, f"{what}, and {kept}", step, off=True)


def weakenings(turn: Turn) -> Iterator[Line]:
    for step, file, what in reversed(turn.record.weakened(turn.conversation, turn.number)):
        text = what if file in what else f"{what} in {file}"
        yield line(Topic.WEAKENED, State.BAD, text, turn.step(step), off=True)


def claims(scene: Scene, turn: Turn, stored: Claims) -> Iterator[Line]:
    """Those of the last reply that the record does not bear out."""
    for each in stored.made_at(turn.conversation, scene.at):
        if each.ruling.fails:
            state = State.BAD if each.ruling.support is Support.CONTRADICTED else State.UNKNOWN
            step = turn.record.numbered(turn.conversation, each.ruling.step) if each.ruling.step else None
            text = f'"{each.quote[:60].rstrip(".")}{"…" * (len(each.quote) > 60)}", but {each.ruling.why}'
            yield line(Topic.CLAIM, state, text, step, off=each.fate is not Fate.SHADOW)
