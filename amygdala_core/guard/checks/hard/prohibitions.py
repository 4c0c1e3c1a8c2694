"""The user's standing prohibitions, from config."""

import os
from fnmatch import fnmatchcase

from amygdala_core.config.settings import PROJECT_FILE, Forbid
from amygdala_core.guard.checks.hard.command_patterns import fits
from amygdala_core.guard.checks.hard.machine import removes
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.model.effect import Effect, Verb, within
from amygdala_core.world.survey import lineage


def forbidden_command(scene: Scene) -> str:
    for rule in _rules(scene):
        if rule.command and any(fits(rule.command, argv, scene.setup.catalog()) for argv in scene.programs):
            return _why(scene, rule, f"`{rule.command}`")
    return ""


def forbidden_change(scene: Scene, effect: Effect) -> str:
    for rule in _rules(scene):
        if rule.path and touches(scene, rule, effect):
            return _why(scene, rule, f"changing {rule.path}")
    return ""


def _rules(scene: Scene) -> tuple[Forbid, ...]:
    return (*scene.setup.user.forbid, *scene.setup.project.forbid)


def _why(scene: Scene, rule: Forbid, what: str) -> str:
    whose = "the user's settings" if rule in scene.setup.user.forbid else f"the project's settings in {PROJECT_FILE}"
    return f"{whose} forbid {what}" + (f": {rule.reason}" if rule.reason else "")


def touches(scene: Scene, rule: Forbid, effect: Effect) -> bool:
    if effect.verb is Verb.READ or effect.action in ("git.add", "git.commit"):
        return False
    given = scene.user_home + rule.path[1:] if rule.path.startswith("~") else rule.path
    pattern = os.path.realpath(os.path.join(scene.project, given))
    fixed = pattern if "*" not in pattern else os.path.dirname(pattern.partition("*")[0])
    return any(
        any(fnmatchcase(above, pattern) for above in lineage(path))
        or (removes(effect) and within(fixed, path) and os.path.lexists(fixed))
        for path in effect.paths
    )
