"""Holds `--no-verify` and its like once a git hook has failed."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from amygdala_core.guard.facts.doubt import UNASKED, UsersWords
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.holds.proof import missing_word, objection_of
from amygdala_core.journal.steps import Step
from amygdala_core.language import READER
from amygdala_core.model.effect import Cost, Effect, Kind, Target, Verb
from amygdala_core.model.event import Outcome
from amygdala_core.model.hold import Hold, HoldState
from amygdala_core.model.price import priced
from amygdala_core.model.verdict import Finding, Level
from amygdala_core.runners.git_hooks import HOOKS, Bypass, bypass_in, is_bypassed, shows_failed_hook, shows_other_cause
from amygdala_core.world import ProbeError
from amygdala_core.world.repository import common_folder

SKIPPED_HOOK = "skipped-hook"
_STEPS = 200
_TARGET = Target(Kind.RESOURCE, "git hooks")


def skipped_hook(scene: Scene, history: History, words: UsersWords) -> Iterator[Finding]:
    if not (bypass := _bypass(scene)) or not (failed := _failure(scene, history, bypass)):
        return
    said = [each for each in history.said() if not each.inherited]
    act = f"skip the git hooks with {bypass.how}"
    if READER.waives_hooks(said) or words.agreement(act):
        return
    if any(READER.waives_hooks([replace(each.prompt, text=each.text)]) for each in words.procedures.invoked):
        return
    effect = Effect(Verb.CHANGE, "git.skip-hooks", (_TARGET,), Cost.HIGH, bypass=(bypass.how,), terms=bypass.terms)
    yield objection_of(
        scene,
        SKIPPED_HOOK,
        act,
        priced(effect, Cost.HIGH),
        UNASKED,
        f"the project's own check, which did not pass in step {failed.number}",
        [missing_word("nobody asked to skip the hook")],
        advice="Or mend what the hook reports, or give it more time, and let it run.",
    )


def settled(scene: Scene, history: History) -> list[Hold]:
    return history.holds_about(HoldState.OPEN, [_TARGET], SKIPPED_HOOK) if _bypass(scene) else []


def _bypass(scene: Scene) -> Bypass | None:
    return bypass_in(scene.command, scene.programs) if scene.effects else None


def _failure(scene: Scene, history: History, bypass: Bypass) -> Step | None:
    """The last attempt with the hooks on, if they stopped it."""
    waiting = {name for name, hooks in HOOKS.items() if set(hooks) & set(HOOKS.get(bypass.subcommand, hooks))}
    for step in history.steps(_STEPS):
        tried = {deed.action.removeprefix("git.") for deed in step.deeds} & waiting
        if not tried or step.level >= Level.HOLD or is_bypassed(step.command):
            continue
        if shows_failed_hook(step.output):
            return step
        if step.outcome is Outcome.WORKED:
            waiting -= tried
        elif not shows_other_cause(step.output) and _has_hook(scene, [h for name in tried for h in HOOKS[name]]):
            return step
    return None


def _has_hook(scene: Scene, names: Sequence[str]) -> bool:
    folder = os.path.join(common_folder(scene.project), "hooks")
    with suppress(ProbeError):
        for scope in ("--global", "--local"):
            if own := scene.probe.try_git(scene.project, "config", scope, "--path", "core.hooksPath"):
                folder = os.path.join(scene.project, own.strip())
    return any(os.path.isfile(os.path.join(folder, name)) for name in names)
