"""Which part of a file is someone else's uncommitted work, by the record of what the agent's steps changed."""

import os
from collections.abc import Iterable
from itertools import groupby, takewhile

from amygdala_core.config.text_files import decode
from amygdala_core.guard.facts import rewrite
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.losses.remains import Line, is_gutted, is_most, lines_of, living
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.guard.facts.secrets.text import assignments, is_env_file, values_in
from amygdala_core.journal.changes import Changes
from amygdala_core.journal.memory.marks import MarkKind
from amygdala_core.model.cached import cached_property
from amygdala_core.model.change import ABSENT, Change, Standing, Version
from amygdala_core.model.effect import Effect, Verb, relative
from amygdala_core.model.price import FileFact, FileState
from amygdala_core.world import repository_of
from amygdala_core.world.git_process import Git
from amygdala_core.world.versions import content_of

_Edit = tuple[Version, Version]  # someone else took a file from the first to the second

CUTTING = ("shorten", "condense", "trim", "simplify", "translate")  # to ask for these is to give up the old text
_LARGEST_TEXT = 2_000_000
_OTHER_FILES = 100


class Work:
    def __init__(self, scene: Scene, history: History, changes: Changes) -> None:
        self._scene, self._history, self._changes = scene, history, changes
        self._lines: dict[str, set[Line]] = {}

    def dropped_by(self, effect: Effect, fact: FileFact) -> int:
        """How many lines of others a whole-file write drops, if that is most of their work and no small edit."""
        old, new = rewrite.old_text(fact.path), self._new_text(effect, fact.path)
        if not old or new is None:
            return 0
        if is_env_file(fact.path) and not any(values_in(assignments(new), "")):
            secrets = [value for value in values_in(assignments(old), "") if value.text not in new]
            if secrets:
                return len(secrets)
        if not is_gutted(lines_of(old) - living(lines_of(old), new), old, new):
            return 0
        committed, root = "", repository_of(fact.path)
        if root and fact.state is FileState.EDITED:
            committed = self._scene.probe.try_git(root, "cat-file", "blob", f"HEAD:{relative(fact.path, root)}") or ""
        work = self.lines_of_others(fact.path, old) - lines_of(committed)
        written = "\n".join(new if each is effect else each.content or "" for each in self._scene.effects)
        gone = self.nowhere_else(work - living(work, written), fact.path)
        return len(gone) if is_gutted(gone, old, new) and is_most(gone, work) else 0

    def _new_text(self, effect: Effect, path: str) -> str | None:
        """A copy's text is known only if nothing before it in the step can have changed its source."""
        earlier = takewhile(lambda each: each is not effect, self._scene.effects)
        return rewrite.new_text(effect, path) if all(each.verb is Verb.READ for each in earlier) else effect.content

    def is_of_others(self, change: Change) -> bool:
        """Whether anyone but the agent had a hand in what this change replaced."""
        return bool(self._record.edits_before(change)) or change.path in self._marked

    def lines_of_others(self, path: str, text: str) -> set[Line]:
        """Those that `text`, the file's content before this step, still has."""
        edits, latest = self._record.edits.get(path, []), self._record.latest.get(path)
        if latest is None or (not edits and path in self._marked):
            return lines_of(text)
        lines = lines_of(text) - lines_of(self.text(latest) or "")
        for old, new in edits:
            lines |= lines_of(self.text(new) or text) - lines_of(self.text(old) or "")
        return living(lines, text)

    def nowhere_else(self, lines: set[Line], path: str) -> set[Line]:
        """Without the lines that stand in another file that this turn has changed."""
        for other in self.changed_in_turn[:_OTHER_FILES]:
            if lines and other.path != path:
                if other.path not in self._lines:
                    self._lines[other.path] = lines_of(rewrite.old_text(other.path) or "")
                lines = lines - self._lines[other.path]
        return lines

    @cached_property
    def changed_in_turn(self) -> list[Change]:
        """The last change of each file that is still there, the latest first."""
        conversation = self._scene.conversation
        last = {change.path: change for change in self._changes.of_turn(conversation.id, conversation.turn)}
        return sorted((each for each in last.values() if os.path.lexists(each.path)), key=lambda each: -each.step)

    def content(self, version: Version) -> bytes | None:
        return content_of(version, self._scene.home.contents, self._scene.project, self._git)

    def text(self, version: Version) -> str | None:
        """None for what is large, no text, or not kept."""
        if not version.exists:
            return ""
        content = self.content(version) if version.size <= _LARGEST_TEXT else None
        text = None if content is None else decode(content, "replace")
        return None if text is None or "\0" in text else text

    @cached_property
    def _git(self) -> Git:
        return Git(self._scene.event.env, self._scene.deadline)

    @cached_property
    def _marked(self) -> set[str]:
        """Where the agent has put others' work by a copy or from a stash."""
        return {mark.path for mark in self._history.marks([MarkKind.FOREIGN, MarkKind.CARRIER])}

    @cached_property
    def _record(self) -> "_Record":
        present = self._scene.step.id if self._scene.step else None
        return _Record(each for each in self._changes.since(self._scene.conversation.id) if each.step != present)


class _Record:
    """Follows a conversation's changes. What happened to a file between two of them is someone else's edit."""

    def __init__(self, changes: Iterable[Change]) -> None:
        self.latest: dict[str, Version] = {}
        self.edits: dict[str, list[_Edit]] = {}  # those in each path's latest version
        replaced: dict[str, list[_Edit]] = {}  # by digest, so that they follow a move, a stash or an undo
        for _, group in groupby(changes, lambda each: each.step):
            step = [(change, self.edits_before(change)) for change in group]
            replaced.update((change.before.digest, edits) for change, edits in step if change.before.size)
            for change, edits in step:
                unsure = [(change.before, change.after)] * change.shared
                self.latest[change.path] = change.after
                carried = replaced.get(change.after.digest) if change.after.digest else None
                self.edits[change.path] = carried or edits + unsure

    def edits_before(self, change: Change) -> list[_Edit]:
        if not change.before.exists or change.standing is Standing.CLEAN:
            return []
        latest, edits = self.latest.get(change.path, ABSENT), self.edits.get(change.path, [])
        return edits if latest.same_content(change.before) else [*edits, (latest, change.before)]
