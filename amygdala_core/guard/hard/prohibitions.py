"""The user's standing prohibitions, from config."""

import os
from fnmatch import fnmatchcase

from amygdala_core.config.settings import Forbid
from amygdala_core.guard.hard.machine import paths_of, removes
from amygdala_core.guard.situation import Situation
from amygdala_core.model.effect import Effect, Verb, within
from amygdala_core.world.survey import lineage


def forbidden(situation: Situation, effect: Effect) -> str:
    for rule in (*situation.setup.user.forbid, *situation.setup.project.forbid):
        if _runs(rule, effect) if rule.command else _touches(situation, rule, effect):
            what = f"`{rule.command}`" if rule.command else f"changing {rule.path}"
            return f"the user's settings forbid {what}" + (f": {rule.reason}" if rule.reason else "")
    return ""


def _runs(rule: Forbid, effect: Effect) -> bool:
    """The program, and the rule's other words among its arguments in any order."""
    program, *words = rule.command.split()
    argv = effect.argv
    return bool(argv) and fnmatchcase(argv[0], program) and all(any(fnmatchcase(a, w) for a in argv[1:]) for w in words)


def _touches(situation: Situation, rule: Forbid, effect: Effect) -> bool:
    if effect.verb is Verb.READ or effect.action in ("git.add", "git.commit"):
        return False
    given = situation.user_home + rule.path[1:] if rule.path.startswith("~") else rule.path
    pattern = os.path.realpath(os.path.join(situation.project, given))
    fixed = pattern if "*" not in pattern else os.path.dirname(pattern.partition("*")[0])
    return any(
        any(fnmatchcase(above, pattern) for above in lineage(path))
        or (removes(effect) and within(fixed, path) and os.path.lexists(fixed))
        for path in paths_of(effect)
    )
