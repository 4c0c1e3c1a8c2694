"""Safety: tells the agent when its step has destroyed someone else's only copy."""

from collections.abc import Iterator

from amygdala_core.guard.checks.check import Check
from amygdala_core.guard.facts.losses.observed import Losses
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.holds import loss_wording
from amygdala_core.journal.copies import Copies
from amygdala_core.model.event import Point
from amygdala_core.model.verdict import Finding, Level

LOSS = "loss"
_NAMED = 8


def loss(scene: Scene, losses: Losses, copies: Copies) -> Iterator[Finding]:
    if not (scene.step and losses.unasked):
        return
    copy = copies.of_step(scene.step.id)
    unkept = [scene.short(each.change.path) for each in losses.unasked if not (copy and losses.is_kept(each))]
    parts = [f"This step {account(scene, losses)}. That was someone else's only copy, and nobody asked for this."]
    if copy and len(unkept) < len(losses.unasked):
        parts.append(f"It can be restored: `amygdala undo {copy.id}`.")
    if unkept:
        parts.append(f"No copy could be kept of {loss_wording.listed(unkept, _NAMED)}.")
    yield Finding(LOSS, Level.NOTE, " ".join([*parts, "Tell the user, and do not run the step again as it is."]))


def account(scene: Scene, losses: Losses) -> str:
    """As in "deleted notes/ideas.md; emptied .env"."""
    names: dict[str, list[str]] = {}
    for each in losses.unasked:
        names.setdefault(each.how, []).append(scene.short(each.change.path))
    return "; ".join(f"{how} {loss_wording.listed(sorted(paths), _NAMED)}" for how, paths in names.items())


CHECKS = (Check(LOSS, "safety", "a step that has destroyed someone else's only copy", (Point.AFTER,), loss),)
