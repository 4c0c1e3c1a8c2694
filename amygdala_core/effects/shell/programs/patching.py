"""`apply_patch`, the program through which an agent takes a patch in a shell."""

from collections.abc import Sequence
from dataclasses import replace

from amygdala_core.effects.files.text import from_stream
from amygdala_core.effects.invocation import is_known
from amygdala_core.effects.patches import read_patch
from amygdala_core.effects.shell.programs.jobs import job_for, opaque
from amygdala_core.effects.shell.state import Handler, Shell, Status
from amygdala_core.model.effect import Verb


def _apply_patch(argv: Sequence[str], shell: Shell) -> Status:
    job = job_for(argv, shell)
    changes = read_patch(argv[1] if argv[1:] else from_stream(job.code_of("-") or ""))
    if not changes:
        shell.step.hidden_code = True
        return opaque(argv, shell)
    for change in changes:
        if change.delete:
            job.delete([change.path])
        elif change.content is not None:
            job.write(change.path, change.content if is_known(change.content) else None)
        elif change.edits or not change.move_to:
            known = all(is_known(edit.old + edit.new) for edit in change.edits)
            job.emit([replace(job.effect(Verb.CHANGE, "file.edit", change.path), edits=change.edits if known else ())])
        if change.move_to:
            job.copy(change.path, change.move_to, move=True)
    return None


HANDLERS: dict[str, Handler] = {"apply_patch": _apply_patch, "applypatch": _apply_patch}
