"""Whose edits, commits, branches and jobs a step would touch, where nothing on this disk is lost."""

import os
import re
from collections.abc import Sequence

from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.ownership import Ownership
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.changes import Changes
from amygdala_core.journal.steps import Step
from amygdala_core.model.cached import cached_property
from amygdala_core.model.effect import GIT_COMMIT, OPAQUE, Target
from amygdala_core.model.event import Outcome
from amygdala_core.world import current_branch

_STEPS, _FILES = 200, 300
_COMMITS = (GIT_COMMIT, "git.merge", "git.rebase", "git.cherry-pick", "git.revert", "git.am")
_SUBMITS = re.compile(r"\b(?:sbatch|salloc|srun|[qb]sub|\w*submit|launch|create|start|rerun|trigger|at)\b")
_CRON_JOB = re.compile(r"(?m)^(?:@\w+|[\d*]\S*(?:[ \t]+\S+){4})[ \t]+(.+)")
_TRUNKS = ("HEAD", "main", "master", "develop")


class Others:
    def __init__(self, scene: Scene, history: History, ownership: Ownership, changes: Changes) -> None:
        self._scene, self._history, self._ownership, self._changes = scene, history, ownership, changes

    def edits(self, paths: Sequence[str]) -> list[str]:
        """The uncommitted files in which this conversation has had no hand."""
        foreign = self._ownership.others(self._scene.probe.at_risk(paths).files)[:_FILES]
        return [fact.path for fact in foreign if not self._changes.last_to(self._scene.conversation.id, fact.path)]

    def is_half_done(self, path: str) -> bool:
        """Whether another conversation wrote this file last, beside this one or in a turn that has not ended."""
        last = self._changes.last_by_anyone(path)
        if last is None or not os.path.lexists(path):
            return False
        change, replied = last
        is_theirs = os.lstat(path).st_mtime <= change.at
        return is_theirs and (not replied or change.at > self._scene.conversation.started)

    def head(self, root: str) -> tuple[str, str] | None:
        """The last commit's subject, and its author unless that is the user. None if this conversation made it."""
        if current_branch(root) == "HEAD" or not (tip := self._tip(root, "HEAD")):
            return None  # a rebase stops at a commit in order to have it amended
        subject, author, made = tip
        commits = (step for step in self._steps if any(deed.action in _COMMITS for deed in step.deeds))
        ours = next((step for step in commits if step.outcome is Outcome.WORKED), None)
        acting = (deed.action for step in self._history.acting_at(made, 1) for deed in step.deeds)
        if not author and any(action in (*_COMMITS, OPAQUE) for action in acting):
            return None
        return None if ours and made <= ours.started + 1 else (subject, author)

    def branch_author(self, root: str, branch: Target) -> str:
        """Who wrote the tip of a remote branch, if that is not the user and it is not merged."""
        ref = f"refs/remotes/{branch.scope}/{branch.name}"
        if not (tip := self._tip(root, ref)) or not tip[1]:
            return ""
        trunks = [f"refs/remotes/{branch.scope}/{name}" for name in _TRUNKS]
        history = self._scene.probe.history(root)
        kept = set(filter(None, map(history.resolve, trunks)))
        return tip[1] if history.unkept(history.resolve(ref) or ref, kept) else ""

    def overwritten(self, root: str, branch: Target, source: str) -> tuple[str, str] | None:
        """The subject and author of someone else's commit that pushing `source` over a remote branch would drop.

        A rebase or an amend keeps a commit's author and time, and a squash keeps its content.
        """
        probe, ref = self._scene.probe, f"refs/remotes/{branch.scope}/{branch.name}"
        form = "--format=%m%x00%s%x00%an%x00%ae%x00%at"
        log = probe.try_git(root, "log", "--no-show-signature", "--no-merges", "--left-right", "--cherry-pick", form,
                            f"{source}...{ref}", "--")  # fmt: skip
        commits = [line.split("\0") for line in (log or "").split("\n") if line]
        kept = {(email, at) for side, _, _, email, at in commits if side == "<"}
        for _, subject, name, email, at in commits:
            if (email, at) not in kept and self._is_other(root, name, email):
                return (subject, name) if probe.try_git(root, "diff-tree", source, ref, "--") else None
        return None

    def started(self, job: str) -> bool:
        """Whether a step of this conversation submitted the job."""
        return any(
            _SUBMITS.search(step.command) and has_word(f"{step.command} {step.output}", job) for step in self._steps
        )

    def has_pushed(self) -> bool:
        return any(
            "workflow run" in step.command or any(deed.action == "git.push" for deed in step.deeds)
            for step in self._steps
        )

    def listing(self, job: str) -> list[str]:
        """The lines of the latest output that showed this job."""
        return next((step.output.splitlines() for step in self._steps if has_word(step.output, job)), [])

    def owner(self, process: str) -> str:
        """By the latest listing of this process, if its columns tell."""
        user = pid = -1
        for row in map(str.split, self.listing(process)):
            if "USER" in row and "PID" in row:
                user, pid = row.index("USER"), row.index("PID")
            elif 0 <= max(user, pid) < len(row) and row[pid] == process:
                return row[user]
        return ""

    def scheduled(self) -> list[str]:
        """The commands in the crontab, as it was last listed."""
        output = next((step.output for step in self._steps if re.search(r"\bcrontab\b.* -l\b", step.command)), "")
        return [" ".join(job.split()) for job in _CRON_JOB.findall(output)]

    @cached_property
    def _steps(self) -> list[Step]:
        return self._history.steps(_STEPS)

    def _tip(self, root: str, ref: str) -> tuple[str, str, float] | None:
        probe = self._scene.probe
        line = probe.try_git(root, "log", "-1", "--no-show-signature", "--format=%s%x00%an%x00%ae%x00%ct", ref, "--")
        if not line:
            return None
        subject, name, email, made = line.strip().split("\0")
        return subject, name if self._is_other(root, name, email) else "", float(made)

    def _is_other(self, root: str, name: str, email: str) -> bool:
        config = self._scene.probe.config(root)
        user = {config.get(key, "").lower() for key in ("user.name", "user.email")} - {""}
        return bool(user) and user.isdisjoint((name.lower(), email.lower()))


def has_word(text: str, word: str) -> bool:
    return bool(re.search(rf"(?i)(?<![^\W_]){re.escape(word)}(?![^\W_])", text))
