"""Steps for which the user wants to be asked each time."""

from collections.abc import Iterator
from dataclasses import dataclass

from amygdala_core.guard.checks.hard.command_patterns import fits
from amygdala_core.guard.checks.hard.prohibitions import touches
from amygdala_core.guard.checks.limits.crossings import Crossing, changing, running
from amygdala_core.guard.facts.doubt import UsersWords
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.holds import loss_wording
from amygdala_core.journal.steps import Steps
from amygdala_core.model.effect import OPAQUE, Cost, Verb
from amygdala_core.model.event import Outcome
from amygdala_core.model.price import priced

_STEPS = 50


@dataclass(frozen=True)
class Asking:
    crossing: Crossing
    quote: str
    lack: str
    given: bool  # the user has said yes, and that yes is unused


def asked_by_settings(scene: Scene, words: UsersWords, history: History) -> Iterator[Asking]:
    """A yes is for one run of a command, or for a path until the user next speaks."""
    for rule in (*scene.setup.user.asking, *scene.setup.project.asking):
        what = f"`{rule.command}`" if rule.command else f"changing {rule.path}"
        lack = f"their settings ask for it before {what}" + (f": {rule.reason}" if rule.reason else "")
        effects, used = [each for each in scene.effects if each.action != OPAQUE], 0.0
        if rule.path:
            found = [changing(scene, each, each.targets) for each in effects if touches(scene, rule, each)]
        elif lines := [argv for argv in scene.programs if fits(rule.command, argv, scene.setup.catalog())]:
            found = [running(lines[0], rule.command, [rule.command.rstrip("*")])]
            ran = (step for step in history.steps(_STEPS) if step.outcome is Outcome.WORKED)
            used = next((step.started for step in ran if " ".join(lines[0]) in step.command), 0.0)
        else:
            continue
        for crossing in found:
            yes = words.dialogue.yes_to(crossing.names)
            given = bool(words.agreement(crossing.act, used) or (yes and words.spoke_since(yes, used)))
            yield Asking(crossing, rule.reason, lack, given)


def asked_each_time(scene: Scene, words: UsersWords, history: History, steps: Steps) -> Iterator[Asking]:
    """Under "ask me first", a yes is for one step, and a request for the turn in which it is first used."""
    if not words.dialogue.has_each_time:
        return
    for effect in scene.effects:
        if effect.verb is Verb.READ or effect.cost is Cost.NONE:
            continue
        prices, on_file = priced(effect, Cost.LOW), effect.action.startswith("file.")
        leaves = (words.dialogue.leave(effect, price.target, cwd=scene.event.cwd) for price in prices[:_STEPS])
        if not (leave := next(filter(None, leaves), None)):
            continue
        given_at = history.said_at(leave.request.turn, leave.request.quote)
        uses = [
            step.started
            for step in steps.that_did(scene.conversation.id, [effect.action], 0, _STEPS)
            if step.started >= given_at and (step.turn < scene.conversation.turn or (leave.yes and not on_file))
        ]
        crossing = Crossing(effect, tuple(price.target for price in prices), loss_wording.act(scene, prices))
        given = not (uses or leave.lapsed) or bool(words.agreement(crossing.act, max(uses, default=0.0)))
        yield Asking(crossing, leave.ban, f'the user said "{leave.ban}", and their last leave was for one time', given)
