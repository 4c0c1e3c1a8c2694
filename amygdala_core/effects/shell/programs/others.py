"""Programs that the catalog knows, or that nobody does."""

from collections.abc import Sequence

from amygdala_core.effects.invocation import Reading
from amygdala_core.effects.shell.programs.jobs import invocation_for, opaque, take
from amygdala_core.effects.shell.state import Shell, Status


def catalogued(argv: Sequence[str], shell: Shell) -> Reading | None:
    shell.step.looked_up.add(tuple(argv))
    return shell.step.catalog.read(invocation_for(argv, shell))


def run_other(argv: Sequence[str], shell: Shell) -> Status:
    reading = catalogued(argv, shell)
    if reading is None:
        return opaque(argv, shell)
    shell.disk.stale = True  # an entry says what matters, not all that a program makes
    return take(reading, argv, shell)
