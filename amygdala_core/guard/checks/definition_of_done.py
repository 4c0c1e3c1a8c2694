"""Double-check: after a change, the project's required checks must pass before the turn ends or a push runs."""

from collections.abc import Iterator, Sequence

from amygdala_core.config.settings import PROJECT_FILE
from amygdala_core.guard.checks.check import Check
from amygdala_core.guard.facts.done import Done, Unmet
from amygdala_core.guard.facts.doubt import UNASKED, UsersWords
from amygdala_core.guard.facts.edits import EDITING
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.holds import loss_wording
from amygdala_core.guard.holds.proof import objection_of
from amygdala_core.journal.memory.done import CheckRan, ChecksInForce, DoneRuns
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.language import READER
from amygdala_core.model.claim import Cue
from amygdala_core.model.done import Result, Sight
from amygdala_core.model.effect import Cost, Effect, within
from amygdala_core.model.event import Point
from amygdala_core.model.hold import Evidence, Requirement
from amygdala_core.model.price import priced
from amygdala_core.model.verdict import Finding, Level
from amygdala_core.runners.required import Attempt, attempt, result_of
from amygdala_core.world import repository_of

DONE = "done"
_HOW = "Run each as written, from the project's root, in the foreground and with no pipe."


def definition_of_done(scene: Scene, done: Done, words: UsersWords, history: History) -> Iterator[Finding | Memo]:
    if scene.event.point is Point.PROMPT and done.checks != done.remembered:
        yield ChecksInForce(done.checks)
    elif done.checks and scene.event.point is Point.STOP:
        yield from _at_stop(scene, done, words, history)
    elif done.checks and scene.event.point is Point.BEFORE:
        yield from _at_push(scene, done, words)


def _at_stop(scene: Scene, done: Done, words: UsersWords, history: History) -> Iterator[Finding]:
    event = scene.event
    if event.subagent or history.sent_back(DONE) or (event.again and not history.sent_back()):
        return
    unmet = done.at_end_of_turn()
    waits = event.background and any(each.run and each.run.result is Result.BACKGROUND for each in unmet)
    if unmet and not waits and not READER.says(words.dialogue.task, Cue.NO_CHECKS):
        lines = [
            f"Amygdala: files have changed, and this project's {PROJECT_FILE} says which checks must then pass.",
            *(f"- `{each.check}` {each.why}." for each in unmet),
            f"{_HOW} If you cannot get one to pass, say so plainly in your reply.",
        ]
        yield Finding(DONE, Level.SEND_BACK, "\n".join(lines))


def _at_push(scene: Scene, done: Done, words: UsersWords) -> Iterator[Finding]:
    for effect in scene.effects:
        if effect.action != "git.push" or effect.terms == "--delete":
            continue
        files, root = (effect.outgoing.files, effect.outgoing.repository) if effect.outgoing else ((), "")
        if root and root != repository_of(scene.project):
            continue
        unmet = _edited_first(scene, done, effect) or done.at_push(files)
        unmet = [each for each in unmet if not ((run := _attempt(scene, each.check)) and run.gates_push)]
        if not unmet or READER.says(words.dialogue.task, Cue.PUSH_UNCHECKED):
            continue
        prices = priced(effect, effect.cost or Cost.LOW)
        act = f"{loss_wording.act(scene, prices)} before the project's checks have passed"
        if not words.agreement(act):
            advice = f'{_HOW} If one cannot pass, ask the user: "{loss_wording.question(act)}" A yes releases it.'
            yield objection_of(scene, DONE, act, prices, UNASKED, "", _requirements(unmet), advice=advice)


def _edited_first(scene: Scene, done: Done, push: Effect) -> list[Unmet]:
    """The step itself may change a file, commit it and push."""
    earlier = scene.effects[: scene.effects.index(push)]
    commits = [at for at, effect in enumerate(earlier) if effect.action == "git.commit"]
    for effect in earlier[: commits[-1]] if commits else ():
        for path in effect.paths if effect.action in EDITING else ():
            if within(path, scene.project) and not scene.is_throwaway(path) and "/.git/" not in path:
                return [
                    Unmet(check, f"has not seen this step's change to {scene.short(path)}") for check in done.checks
                ]
    return []


def _requirements(unmet: Sequence[Unmet]) -> list[Requirement]:
    return [
        Requirement(Evidence.PASS, False, f"a pass of `{each.check}`", f"it {each.why}", each.check) for each in unmet
    ]


def _attempt(scene: Scene, check: str) -> Attempt | None:
    call = scene.event.call
    return attempt(check, scene.project, call.command, scene.event.cwd, scene.deadline) if call else None


def observe_required(scene: Scene, done: Done, runs: DoneRuns) -> Iterator[Memo]:
    """A command is read as it begins, since it may end in another folder."""
    event = scene.event
    for check in done.checks if event.call and event.call.command else ():
        if scene.step is None:
            if begun := _attempt(scene, check):
                yield CheckRan(check, begun.sight, begun.final, begun.alone)
        elif run := runs.of_step(scene.project, check, scene.step.id):
            sight = Sight.BACKGROUND if event.background else run.sight
            yield CheckRan(check, sight, run.final, run.alone, result_of(check, sight, event.outcome, event.output))


CHECKS = (
    Check(
        DONE,
        "double-check",
        "a reply or a push before the project's own checks have passed",
        (Point.PROMPT, Point.BEFORE, Point.STOP),
        definition_of_done,
    ),
)
