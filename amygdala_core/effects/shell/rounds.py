"""Runs a loop's body for each of its items, within the limit on rounds."""

from collections.abc import Callable, Sequence

from amygdala_core.effects import limits
from amygdala_core.effects.invocation import is_known, unknown
from amygdala_core.effects.shell.state import Shell
from amygdala_core.model.effect import Cost, Kind

ANY_INPUT = unknown("${input}")


def each_round(items: Sequence[str] | None, run: Callable[[str], bool], shell: Shell) -> None:
    """`run` says whether to go on. Too many items (or None) are fine as long as the body harms none of them."""
    start = shell.step.losses.mark()
    if items is not None and len(items) <= limits.ROUNDS:
        all(map(run, items))
        if not all(map(is_known, items)):
            shell.step.losses.repeat(start, None)
        return
    run(ANY_INPUT)
    shell.step.losses.repeat(start, len(items) if items else None)
    for effect in shell.step.losses.since(start):
        if (effect.cost or Cost.NONE) > Cost.LOW and any(target.kind is Kind.UNRESOLVED for target in effect.targets):
            raise limits.Unreadable(f"loops more than {limits.ROUNDS:,} times")
