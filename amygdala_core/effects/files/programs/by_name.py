"""Every file program, by name."""

from collections.abc import Sequence

from amygdala_core.effects.files.job import Program
from amygdala_core.effects.files.programs import archives, changing, copying, filters, finding, looking

_PROGRAMS = {
    name: program
    for module in (archives, changing, copying, filters, finding, looking)
    for name, program in module.PROGRAMS.items()
}
_GNU_ON_MACOS = {f"g{name}": name for name in ("rm", "cp", "mv", "sed", "find", "tar", "grep", "xargs", "timeout")}


def usual_name(name: str) -> str:
    return _GNU_ON_MACOS.get(name, name)


def file_program(argv: Sequence[str]) -> Program | None:
    if argv[0] == "rsync" and not copying.is_local_rsync(list(argv[1:])):
        return None
    return _PROGRAMS.get(argv[0])
