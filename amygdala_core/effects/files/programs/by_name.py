"""Every file program, by name."""

from collections.abc import Sequence

from amygdala_core.effects.files.job import Program
from amygdala_core.effects.files.programs import archives, changing, copying, filters, finding, looking
from amygdala_core.effects.tables import functions, listed


def usual_name(name: str) -> str:
    return name[1:] if name in listed("programs.gnu_on_macos") else name


def file_program(argv: Sequence[str]) -> Program | None:
    if argv[0] == "rsync" and not copying.is_local_rsync(list(argv[1:])):
        return None
    return functions("file_programs", archives, changing, copying, filters, finding, looking).get(argv[0])
