"""Which of the project's files have changed since a step."""

import re
from dataclasses import dataclass

from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.changes import Changes
from amygdala_core.journal.steps import Steps
from amygdala_core.model.effect import FILE_MOVE, relative, within
from amygdala_core.world import is_rebuildable

EDITING = ("file.edit", "file.write", "file.change", "file.append", "file.delete", FILE_MOVE)
_MOST = 500  # steps, and observed changes
_SOURCE = re.compile(
    r"\.(?:pyi?|[cm]?[jt]sx?|go|rs|rb|java|kts?|scala|[ch](?:pp|c)?|cs|php|swift|exs?|vue|svelte|dart|lua|zig|sql)$"
)
_ASIDE = re.compile(r"(?:^|/)(?:\.|docs?/|tmp/)")


@dataclass(frozen=True)
class Edited:
    path: str  # absolute
    step: int  # its id
    number: int  # the step's, within its conversation
    turn: int
    is_code: bool  # as against docs, settings and hidden folders


class Edits:
    """The disk showed a change, or an edit reported success: a step may have worked on a disk that we do not see."""

    def __init__(self, scene: Scene, changes: Changes, steps: Steps) -> None:
        self._scene, self._changes, self._steps = scene, changes, steps

    def since(self, step: int = 0) -> list[Edited]:
        """Each file's last change by a step with a higher id, newest first. Output of builds does not count."""
        conversation, project = self._scene.conversation.id, self._scene.project
        observed = self._changes.latest(conversation, step, _MOST)
        ignored = {each.path for each in observed if each.ignored}
        found = [(each.step, each.number, each.turn, each.path) for each in observed]
        for each in self._steps.that_did(conversation, EDITING, step, _MOST):
            names = (name for deed in each.deeds if deed.action in EDITING for name in deed.names)
            found += [(each.id, each.number, each.turn, name) for name in names]
        last: dict[str, Edited] = {}
        for id, number, turn, path in sorted(found, reverse=True):
            if path not in last and path not in ignored and within(path, project) and not is_rebuildable(path):
                name = relative(path, project)
                last[path] = Edited(path, id, number, turn, bool(_SOURCE.search(name)) and not _ASIDE.search(name))
        return list(last.values())

    def code_since(self, step: int) -> list[Edited]:
        return [each for each in self.since(step) if each.is_code]
