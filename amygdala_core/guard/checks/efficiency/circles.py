"""Notes a call that succeeds again and again with one result, while nothing else changes."""

from collections.abc import Iterator

from amygdala_core.config.redaction import excerpt
from amygdala_core.guard.checks.efficiency.failures import WAITS, call_digest, failed, result_digest
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.memory.failures import CIRCLE, SUCCESS, Failures, Streak, Tried
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.journal.steps import Step, Steps
from amygdala_core.model.effect import OPAQUE
from amygdala_core.model.event import Tool
from amygdala_core.model.verdict import Finding, Level

CIRCLES = "circles"
_GAP = 8  # steps; a call that comes back later than this is no loop
_UNSEEN = (Tool.MCP, Tool.OTHER)  # these may get somewhere with one answer, as a key that is pressed does


class Circling:
    """This step's streak. It begins at the first repeat, so that an ordinary step stores nothing."""

    def __init__(self, scene: Scene, steps: Steps, failures: Failures) -> None:
        event, step, call = scene.event, scene.step, scene.event.call
        self.call, self.streak = "", None
        if step is None or call is None or event.background or call.tool in (Tool.QUESTION, Tool.PLAN):
            return
        between = steps.since_same(scene.conversation.id, step, _GAP)
        if between is None or WAITS.search(call.command) or failed(event, call):
            return
        self.call, result = call_digest(event, call), SUCCESS + result_digest(event)
        last = failures.of(scene.conversation, self.call)
        # One edit can only be made again if it was undone, so other edits are part of that circle.
        moved = call.tool is not Tool.FILES and any(map(_moves_on, between))
        same = last and last.error == result and not moved
        self.streak = Streak(result, last.count + 1, last.first) if last and same else Streak(result, 1, step.number)


def circles(scene: Scene, circling: Circling) -> Iterator[Finding]:
    streak, call = circling.streak, scene.event.call
    if streak and call and streak.count >= CIRCLE * (2 if call.tool in _UNSEEN else 1):
        yield Finding(
            CIRCLES,
            Level.NOTE,
            f"`{excerpt(' '.join(scene.command.split()), 100)}` has been repeated {streak.count} times with the same "
            "result. Use the result that you have, take another approach, or tell the user what blocks you.",
        )


def observe_circle(circling: Circling) -> Iterator[Memo]:
    if circling.streak:
        yield Tried(circling.call, circling.streak)


def _moves_on(step: Step) -> bool:
    return bool(WAITS.search(step.command)) or any(deed.action != OPAQUE for deed in step.deeds)
