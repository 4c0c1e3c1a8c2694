"""Rules as a person reads them."""

import difflib
import os
from collections.abc import Sequence

from amygdala_core.model.effect import OPAQUE, Cost, Kind, Target, Verb, relative
from amygdala_core.model.rule import Rule

_NAMED = 3
_DOING = {
    Verb.READ: "reading",
    Verb.WRITE: "replacing",
    Verb.DELETE: "deleting",
    Verb.DISCARD: "discarding edits to",
    Verb.CHANGE: "changing",
}


def label(target: Target, project: str) -> str:
    if target.kind is Kind.PATH:
        return relative(target.name, project) if project else target.name
    scope = "" if target.scope == project else target.scope
    return " on ".join(filter(None, (target.name, scope)))


def subject(rule: Rule) -> str:
    """As in "deleting exports in shop"."""
    names = list(filter(None, (label(target, rule.project) for target in rule.targets)))
    shown = ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED} more" if len(names) > _NAMED else "")
    if rule.action == OPAQUE:
        what = f"running {shown}"
    elif rule.verb in _DOING and names and rule.targets[0].kind is Kind.PATH:
        what = f"{_DOING[rule.verb]} {shown}"
    else:
        what = f"{rule.action} of {shown}" if shown else rule.action
    return f"{what} in {os.path.basename(rule.project) or 'every project'}"


def step_lines(rule: Rule, loosens: bool) -> tuple[list[str], list[str]]:
    """An ALLOW or COST rule's part of the rules, before and after."""
    terms = [f"with {' '.join(rule.bypass)}"] * bool(rule.bypass) + [f"to {rule.destination}"] * bool(rule.destination)
    names = [label(target, rule.project) for target in rule.targets] or [""]
    kinds = [" ".join(filter(None, (rule.action, name, *terms))) for name in names]
    if loosens:
        old, new = f"{rule.check} may hold it", f"runs, up to cost {rule.cost or Cost.HIGH!s}"
    else:
        old, new = "its usual cost", "severe where it was high" if rule.cost is Cost.SEVERE else "one cost higher"
    return [f"{kind}: {old}" for kind in kinds], [f"{kind}: {new}" for kind in kinds]


def diff(rule: Rule, before: Sequence[str], after: Sequence[str]) -> str:
    heading = f"[{rule.project or 'every project'}]"
    return "\n".join(difflib.unified_diff([heading, *before], [heading, *after], "rules", "rules", lineterm="")) + "\n"
