"""One event's view of disk and git."""

from collections.abc import Collection, Mapping, Sequence

from amygdala_core.model.effect import Kind, Target
from amygdala_core.model.price import Commit, FileFact, FileState
from amygdala_core.world.commits import History
from amygdala_core.world.duplicates import Duplicates
from amygdala_core.world.git_process import Git
from amygdala_core.world.places import Places
from amygdala_core.world.repository import repository_of
from amygdala_core.world.status import Status, Statuses
from amygdala_core.world.survey import Survey, Surveyor


class Probe:
    """Remembers what git said, so make a new one for each event.

    `env` is the agent's, and `deadline` is on `time.monotonic()`. Any method may raise `ProbeError`.
    """

    def __init__(self, env: Mapping[str, str], deadline: float) -> None:
        self._git = Git(env, deadline)
        self._places = Places(env)
        self._statuses = Statuses(self._git)
        self._duplicates = Duplicates(self._git.time_left)
        self._surveys: dict[tuple[tuple[str, ...], bool], Survey] = {}

    def at_risk(self, paths: Sequence[str], *, edits_only: bool = False) -> Survey:
        """The files at or below the paths whose present content neither git nor a build can give back."""
        key = tuple(paths), edits_only
        if key not in self._surveys:
            self._surveys[key] = Surveyor(self._git, self._statuses, self._places, edits_only=edits_only).survey(paths)
        return self._surveys[key]

    def untracked(self, root: str) -> list[FileFact]:
        """A worktree's untracked files and the edits in repositories below it, up to the limit of a survey."""
        found = self.at_risk(sorted(self.status(root).untracked)).files
        return [fact for fact in found if fact.state in (FileState.EDITED, FileState.UNTRACKED)]

    def unique_commits(self, target: Target, *, also_lost: Sequence[Target] = ()) -> tuple[Commit, ...]:
        """The commits of a branch or stash whose content nothing else keeps, newest first."""
        if target.kind not in (Kind.BRANCH, Kind.STASH) or repository_of(target.scope) is None:
            return ()
        return self.history(target.scope).unique(target, also_lost)

    def has_copy(self, path: str, copy: str) -> bool:
        """Whether `copy` is a separate file with the same bytes, or an archive with such a member."""
        return self._duplicates.has_copy(path, copy)

    def git(self, root: str, *arguments: str) -> str:
        """The output of a git command, which the caller must know to be read-only."""
        return self._git.run(root, *arguments)

    def try_git(self, root: str, *arguments: str) -> str | None:
        """Like `git`, but None if git refuses."""
        return self._git.attempt(root, *arguments)

    def config(self, root: str) -> dict[str, str]:
        return self._git.config(root)

    def status(self, root: str, paths: Collection[str] = ()) -> Status:
        return self._statuses.of(root, paths)

    def history(self, root: str) -> History:
        return History(self._git, root)
