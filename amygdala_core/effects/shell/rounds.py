"""Runs a loop's body for each of its items, within the limit on rounds."""

from collections.abc import Callable, Sequence

from amygdala_core.effects import limits
from amygdala_core.effects.invocation import unknown
from amygdala_core.effects.shell.state import Shell
from amygdala_core.model.effect import Cost, Kind

ANY_INPUT = unknown("${input}")


def each_round(items: Sequence[str] | None, run: Callable[[str], bool], shell: Shell) -> None:
    """`run` says whether to go on. Too many items (or None) are fine as long as the body harms none of them."""
    if items is not None and len(items) <= limits.ROUNDS:
        all(map(run, items))
        return
    start = shell.step.losses.mark()
    run(ANY_INPUT)
    for effect in shell.step.losses.since(start):
        if (effect.cost or Cost.NONE) > Cost.LOW and any(target.kind is Kind.UNRESOLVED for target in effect.targets):
            raise limits.Unreadable(f"loops more than {limits.ROUNDS:,} times")
