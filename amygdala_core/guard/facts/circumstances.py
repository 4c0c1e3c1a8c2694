"""What the command line and the steps before it add to the meaning of a request."""

import os
import re

from amygdala_core.guard.facts.edits import Edits
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.memory.runs import Runs
from amygdala_core.journal.steps import Step
from amygdala_core.language.statements import Circumstances
from amygdala_core.model.effect import Cost, Effect, Target, Verb, within
from amygdala_core.model.event import Outcome
from amygdala_core.model.price import Price
from amygdala_core.model.verdict import Level

_STEPS, _RUNS, _LINE = 10, 20, 2000  # how much is looked into
_NARROWS = re.compile(r"\w[/.]\w|::|\./\w|(?:^| )-")  # a path or a flag, as against `npm test` or `./...`


class Surroundings:
    def __init__(self, scene: Scene, history: History, runs: Runs, edits: Edits) -> None:
        self._scene, self._history, self._runs, self._edits = scene, history, runs, edits
        self._listed: dict[str, frozenset[str]] = {}

    def of(self, effect: Effect, target: Target) -> Circumstances:
        steps = [step for step in self._history.steps(_STEPS) if step.level < Level.HOLD]
        looks = self._history.looks(effect.needs) if effect.needs and steps else []
        alone = sum(each.verb is not Verb.READ and each.cost is not Cost.NONE for each in self._scene.effects) == 1
        return Circumstances(
            line=self._scene.command[:_LINE] if alone else "",
            rows=tuple(row for step in steps if step.outcome is Outcome.WORKED for row in _rows(step, target.name)),
            previewed=any(look.step == steps[0].number and look.target.covers(target) for look in looks),
            green=self._is_green(steps),
        )

    def of_loss(self, price: Price) -> Circumstances:
        """Files that were not all counted fit no description."""
        return Circumstances(
            line=self._scene.command[:_LINE],
            sole=len(price.effect.targets) == 1,
            files=tuple(fact.path for fact in price.files if price.complete),
            states=frozenset(fact.state.value for fact in price.files),
            beside=self._beside(os.path.dirname(price.target.name)) if price.files else frozenset(),
            subjects=tuple(commit.subject for commit in price.commits),
        )

    def _beside(self, folder: str) -> frozenset[str]:
        if folder not in self._listed:
            above = os.path.dirname(folder)
            self._listed[folder] = frozenset(
                _names(folder) + (_names(above) if within(above, self._scene.project) else [])
            )
        return self._listed[folder]

    def _is_green(self, steps: list[Step]) -> bool:
        """Whether this turn ran all the tests, they passed, and no code has changed since."""
        own = {step.id: step for step in steps if step.turn == self._scene.conversation.turn}
        runs = [each for each in self._runs.recent(self._scene.conversation.id, "tests", _RUNS) if each.step in own]
        latest = {(each.run.runner, each.run.scope): each for each in reversed(runs)}.values()
        whole = [each.step for each in latest if not _NARROWS.search(each.run.scope)]
        passed = (_exited_well(own[each.step]) if each.run.ok is None else each.run.ok for each in latest)
        return bool(whole) and all(passed) and not self._edits.code_since(min(whole))


def _exited_well(step: Step) -> bool:
    return step.outcome is Outcome.WORKED and not re.search(r"[|;\n]|(?<![&>])&(?!&)", step.command)


def _names(folder: str) -> list[str]:
    try:
        return [name.lower() for name in os.listdir(folder)]
    except OSError:
        return []


def _rows(step: Step, name: str) -> list[str]:
    """What a step's output says beside an id. If the id is all that it printed, its command says whose it is."""
    if not any(map(str.isdigit, name)):
        return []
    if step.output.strip() == name:
        return [step.command]
    whole = re.compile(rf"(?<![\w.-]){re.escape(name)}(?![\w.-])")
    alike = re.compile(rf"(?<![\w.-]){re.escape(re.split('[0-9]', name)[0])}\d")  # a row of ids describes none
    rows = re.split(r"[\n}]|\[…\]", step.output)
    return [row for row in rows if whole.search(row) and len(alike.findall(row)) == 1]
