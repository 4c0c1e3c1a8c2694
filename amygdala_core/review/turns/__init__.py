"""What an agent did to files in a turn: shown as a diff, or taken back."""

import time
from dataclasses import dataclass, replace

from amygdala_core.journal.activity import ActivityLog, Summary
from amygdala_core.journal.copies import Copy
from amygdala_core.model.change import Change
from amygdala_core.model.effect import GIT_STASH, GIT_UNSTASH, relative
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.review.context import Context
from amygdala_core.review.turns.applying import apply
from amygdala_core.review.turns.diffs import FileDiff, diffs
from amygdala_core.review.turns.reversal import Action, Contents, Reversal, by_path, left, reversals
from amygdala_core.review.undo import TURN_UNDO, exclusively
from amygdala_core.world import repository_of
from amygdala_core.world.git_process import Git

__all__ = ["Action", "Commit", "Diff", "FileDiff", "Reversal", "Turn", "TurnUndo", "Turns"]

_SECONDS = 600.0
_COMMITS = 100  # of one step; a pull may bring thousands


@dataclass(frozen=True)
class Turn:
    conversation: int
    number: int | None  # None: all of the conversation
    agent: str
    project: str
    prompt: str
    uncovered: dict[str, str]  # the places that the project's checkpoints leave out now, each with the reason


@dataclass(frozen=True)
class Commit:
    id: str
    subject: str


@dataclass(frozen=True)
class Diff:
    turn: Turn
    files: tuple[FileDiff, ...]
    commits: tuple[Commit, ...]


@dataclass(frozen=True)
class TurnUndo:
    """A plan, or what came of it."""

    turn: Turn
    files: tuple[Reversal, ...]
    commits: tuple[Commit, ...]  # they stay
    replaced: Copy | None = None  # holds what the undo itself changed

    @property
    def failed(self) -> list[Reversal]:
        return [each for each in self.files if each.action is Action.FAIL]


class Turns:
    """With no conversation named, it is the latest to have changed files in this folder's project."""

    def __init__(self, context: Context) -> None:
        self._context, self._journal = context, context.journal

    def diff(self, conversation: str = "", number: int | None = None) -> Diff:
        """Of one turn, or of all."""
        turn = self._turn(self._conversation(conversation), number)
        return Diff(turn, tuple(diffs(self._changes(turn), turn.project, self._contents())), self._commits(turn))

    def plan(self, conversation: str = "", number: int | None = None) -> TurnUndo:
        """What `undo` would do now. With no number, for the latest turn that changed files."""
        summary = self._conversation(conversation)
        if number is None:
            number = max((each.turn for each in self._journal.changes.since(summary.id)), default=summary.prompts)
        turn, contents = self._turn(summary, number), self._contents()
        changes, commits = by_path(self._changes(turn)), self._commits(turn)
        files, unstashed = reversals(changes, turn.project, contents), self._unstashed(turn)
        why = "it came out of an older stash, and may be the only copy"
        files = tuple(left(each, why) if each.path in unstashed else each for each in files)
        if not files:
            why = "its changes are not in the files any more" if changes else "it has no changes to files on record"
            kept = f"; its commits stay: {', '.join(each.id[:7] for each in commits)}" if commits else ""
            raise AmygdalaError("not_found", f"there is nothing to take back in turn {number}: {why}{kept}")
        return TurnUndo(turn, files, commits)

    def undo(self, plan: TurnUndo) -> TurnUndo:
        turn = plan.turn
        with exclusively(self._context.home):
            if self.plan(str(turn.conversation), turn.number).files != plan.files:
                raise AmygdalaError("conflict", "the files have changed since this was shown; look again")
            command = f"{TURN_UNDO} {turn.number} --conversation {turn.conversation}"
            began = self._journal.conversations.said_at(turn.conversation, turn.number or 0, turn.prompt)
            files, replaced = apply(plan.files, command, turn.project, began, self._contents(), self._context)
        return replace(plan, files=files, replaced=replaced)

    def _conversation(self, name: str) -> Summary:
        found = self._journal.conversations.named(name) if name else self._latest()
        if len(found) > 1:
            raise AmygdalaError("invalid_arg", f"several conversations have an id that starts with {name!r}")
        if found and (summary := ActivityLog(self._journal).conversation(found[0])):
            return summary
        missing = f"conversation {name!r} is not in the journal" if name else "no agent has changed files here yet"
        raise AmygdalaError("not_found", missing)

    def _latest(self) -> list[int]:
        here = self._context.cwd.resolve()
        root = repository_of(str(here))
        for folder in [root] if root else map(str, (here, *here.parents)):
            if turns := self._journal.changes.turns(folder):
                return [turns[-1][0]]
        return []

    def _turn(self, summary: Summary, number: int | None) -> Turn:
        if number is not None and not 0 <= number <= summary.prompts:
            raise AmygdalaError(
                "not_found", f"conversation {summary.id} has no turn {number}; its last is {summary.prompts}"
            )
        prompt = summary.task if number is None else self._journal.conversations.prompt(summary.id, number)
        gaps = {
            relative(path, summary.project): why for path, why in self._journal.changes.gaps(summary.project).items()
        }
        return Turn(summary.id, number, summary.agent, summary.project, prompt, gaps)

    def _changes(self, turn: Turn) -> list[Change]:
        if turn.number is None:
            return self._journal.changes.since(turn.conversation)
        return self._journal.changes.of_turn(turn.conversation, turn.number)

    def _unstashed(self, turn: Turn) -> set[str]:
        """The files that the turn took from stashes that it did not make."""
        changes, made, found = self._changes(turn), 0, set[str]()
        for id in sorted({each.step for each in changes}):
            steps = self._journal.steps.recent(turn.conversation, 1, before=id + 1)
            for deed in (deed for step in steps if step.id == id for deed in step.deeds):
                made += (deed.action == GIT_STASH) - (deed.action == GIT_UNSTASH)
                if made < 0:
                    made = 0
                    found.update(each.path for each in changes if each.step == id)
        return found

    def _commits(self, turn: Turn) -> tuple[Commit, ...]:
        """Those that a step's move of HEAD brought, oldest first."""
        git, found = self._contents().git, {}
        for move in self._journal.changes.moves(turn.conversation, turn.number):
            span = f"{move.before}..{move.after}" if move.before else move.after
            listed = move.after and git.attempt(move.root, "log", "-z", "--format=%H %s", f"-{_COMMITS}", span, "--")
            for line in reversed((listed or "").split("\0")[:-1]):
                id, _, subject = line.partition(" ")
                found[id] = Commit(id, subject)
        return tuple(found.values())

    def _contents(self) -> Contents:
        return Contents(self._context.home.contents, Git(self._context.env, time.monotonic() + _SECONDS))
