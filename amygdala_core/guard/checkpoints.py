"""Looks at the disk before and after each step that may write, and records what the step did. It never stops one."""

import logging
import os
import re
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, field, replace

from amygdala_core.copies.contents import Contents
from amygdala_core.copies.store import Allowance, Shelf, Sort
from amygdala_core.copies.worktree import Worktree
from amygdala_core.guard import safety_copies
from amygdala_core.guard.facts.gathered import Facts
from amygdala_core.journal import JournalError
from amygdala_core.journal.changes import HeadMove
from amygdala_core.journal.checkpoints import Checkpoint, Running
from amygdala_core.model.change import Change
from amygdala_core.model.effect import Verb, within
from amygdala_core.model.event import Call, Point, Tool
from amygdala_core.world import ProbeError
from amygdala_core.world.git_process import Git, ProbeTimeout
from amygdala_core.world.places import Places
from amygdala_core.world.times import birth_time
from amygdala_core.world.watch import Watchers

_log = logging.getLogger(__name__)
_GIT_SECONDS, _COPY_SECONDS, _SHARE_SECONDS = 5.0, 3.0, 1.0
_WAIT_SECONDS = 30.0  # for another look; a first one walks, asks git and copies
_REST_SECONDS = 300  # after a look that took too long
_RUNNING_SECONDS = 660  # after which a step with no result no longer counts against others
_SWEEP_SECONDS, _SWEEP_SHARE = 600, 0.05
_MOST_PROJECTS, _MOST_NAMED, _MOST_GAPS = 8, 200, 100
_MB = 1_000_000
_CLOCK_LAG = 0.05  # seconds by which the times of files may be behind
_PROGRAMS_FOLDER = re.compile(r"(\.[^/]+|Library|snap)/")  # in the home folder; they change all the time


@dataclass
class _Project:
    lock: threading.Lock = field(default_factory=threading.Lock)
    worktree: Worktree | None = None
    checkpoint: Checkpoint = field(default_factory=Checkpoint)  # the one that the worktree matches
    gaps: dict[str, str] | None = None  # as on record
    resting_until: float = 0.0


class Checkpoints:
    """What changes while no step runs is the person's. All that matters is on record, so a restart loses nothing."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._projects: dict[str, _Project] = {}
        self._watchers: Watchers | None = None
        self._contents: Contents | None = None
        self._swept = -float(_SWEEP_SECONDS)
        self._stored = 0  # bytes of contents and safety copies, after the last sweep
        self._preparing: dict[str, threading.Thread] = {}

    def before(self, facts: Facts, step: int, beat: Callable[[], object]) -> None:
        if (call := facts.event.call) and _may_write(call):
            named = _named(facts, call)
            exact = call.tool is Tool.FILES and len(named) < _MOST_NAMED
            begun = Running(step, facts.conversation.id, facts.conversation.turn, facts.at, named, exact)
            self._take(facts, beat, begun=replace(begun, idle=_is_idle(facts)))
            with _harmless():
                self._share(facts, step, beat)
            with _harmless():
                self._sweep(facts, due=False)

    def after(self, facts: Facts, beat: Callable[[], object]) -> None:
        if facts.step and facts.event.call and _may_write(facts.event.call):
            ended = facts.step.id
            self._revisit(facts, lambda each: each.step == ended, beat, ended)
            with _harmless():
                self._sweep(facts, due=False)

    def between_turns(self, facts: Facts) -> None:
        """Gives up on the steps that got no result."""
        self._revisit(facts, lambda each: _is_over(each, facts), lambda: None)
        with _harmless():
            if facts.event.point is not Point.STOP:
                self._sweep(facts, due=time.monotonic() - self._swept > _SWEEP_SECONDS)
                self._prepare(facts)

    def close(self) -> None:
        for thread in list(self._preparing.values()):
            thread.join()
        with self._lock:
            self._projects.clear()
            if self._watchers:
                self._watchers.close()

    def _prepare(self, facts: Facts) -> None:
        """Takes a project's first checkpoint while the model thinks. A step that comes early waits for the lock."""
        project = self._project(facts)

        def first() -> None:
            with _harmless(), _holding(project.lock, lambda: None):
                if project.worktree is None:
                    self._look(project, facts, lambda: None, None, 0)
                    self._sweep(facts, due=False)

        with self._lock:
            self._preparing = {root: thread for root, thread in self._preparing.items() if thread.is_alive()}
            if facts.project in self._preparing:
                return
            if project.worktree is None:
                self._preparing[facts.project] = threading.Thread(target=copy_context().run, args=[first], daemon=True)
                self._preparing[facts.project].start()
                return
        with _holding(project.lock, lambda: None):
            if project.worktree:
                project.worktree.retry(safety_copies.limit(facts))

    def _revisit(
        self, facts: Facts, wanted: Callable[[Running], bool], beat: Callable[[], object], ended: int = 0
    ) -> None:
        """Looks at the projects in which these steps began. The agent may have gone to another since."""
        with _harmless():
            for root, running in facts.journal.checkpoints.running().items():
                if any(map(wanted, running)):
                    self._take(facts if root == facts.project else replace(facts, project=root), beat, ended=ended)

    def _take(self, facts: Facts, beat: Callable[[], object], begun: Running | None = None, ended: int = 0) -> None:
        project = self._project(facts)
        with _harmless(), _holding(project.lock, beat):
            self._look(project, facts, beat, begun, ended)

    def _look(
        self, project: _Project, facts: Facts, beat: Callable[[], object], begun: Running | None, ended: int
    ) -> None:
        if time.monotonic() < project.resting_until:
            return
        try:
            self._compare(project, facts, beat, begun, ended)
        except (OSError, ValueError, ProbeError, JournalError) as error:
            project.worktree = None  # it may have taken in changes that are not on record
            if isinstance(error, ProbeTimeout):
                project.resting_until = time.monotonic() + _REST_SECONDS
            facts.journal.checkpoints.forget(facts.project)  # or the person's next changes could pass for a step's
            self._note_gaps(project, facts, {facts.project: f"no checkpoint could be taken ({error})"})
            raise

    def _compare(
        self, project: _Project, facts: Facts, beat: Callable[[], object], begun: Running | None, ended: int
    ) -> None:
        assert self._watchers and self._contents
        root, journal = facts.project, facts.journal
        if refusal := _refusal(facts):
            return self._note_gaps(project, facts, {root: refusal})
        last = journal.checkpoints.of(root, project.checkpoint)
        watcher = self._watchers.of(root, facts.event.env)
        paths = watcher.changed()
        beat()
        git = Git(facts.event.env, time.monotonic() + _GIT_SECONDS)
        if project.worktree is None or last is not project.checkpoint:
            project.worktree, paths = Worktree(root, self._contents), None
            project.worktree.start(git, journal.checkpoints.files(root), last.head if last.running else None)
            project.worktree.retry(safety_copies.limit(facts))
        worktree, head = project.worktree, project.worktree.head
        if paths is None:
            paths = worktree.known().union(watcher.files(), [f"{root}/.git"])
        paths, followed = _worth_keeping(paths, facts), {path for each in last.running for path in each.named}
        named = followed.union(begun.named if begun else ())
        changes = worktree.look(paths, named, git, safety_copies.limit(facts), Allowance(_COPY_SECONDS, beat))
        first_seen = named - followed - paths
        changes = [each for each in changes if each.path not in first_seen]

        running = [each for each in last.running if each.step == ended or facts.at - each.at < _RUNNING_SECONDS]
        git.deadline = time.monotonic() + _GIT_SECONDS
        claimed = _claims(worktree.completed(changes, git) if running else (), running, ended, facts.at)
        live = {each.step for each in running if not _is_over(each, facts)}
        over = [each for each in last.running if each.step not in live]
        staying = [each for each in running if each.step in live and each.step != ended]
        if facts.event.background:
            staying += [replace(each, background=True) for each in running if each.step == ended]
        if begun and all(each.step != begun.step for each in staying):
            staying.append(begun)
        with journal.transaction():
            for conversation, claims in claimed.items():
                journal.changes.add(conversation, claims)
            for each in _suspects(running, "", ended) if worktree.head != head else ():
                journal.changes.add_move(each.conversation, each.turn, HeadMove(each.step, root, head, worktree.head))
            for each in over:
                if not each.background:
                    journal.changes.share(each.step)
            project.checkpoint = Checkpoint(int.from_bytes(os.urandom(7)), worktree.head, tuple(staying))
            journal.checkpoints.save(root, project.checkpoint, worktree.unsaved())
        gaps = dict.fromkeys(watcher.uncovered, "the project has too many files") | worktree.gaps
        if root == facts.user_home:
            gaps[f"{root}/.*/"] = "programs keep their own files there"
        return self._note_gaps(project, facts, gaps)

    def _share(self, facts: Facts, step: int, beat: Callable[[], object]) -> None:
        """Keeps only once what the step's safety copy holds too."""
        if self._contents and (copy := facts.journal.copies.of_step(step)) and copy.folder:
            self._contents.added += copy.size  # at most
            shelf, allowance = Shelf(facts.home.copies / copy.folder), Allowance(_SHARE_SECONDS, beat)
            for item in shelf.items():
                if item.sort is Sort.FILE:
                    self._contents.share(shelf.content(item), allowance)

    def _note_gaps(self, project: _Project, facts: Facts, gaps: dict[str, str]) -> None:
        if gaps != project.gaps:
            listed = dict(sorted(gaps.items())[:_MOST_GAPS])
            if len(gaps) > _MOST_GAPS:
                listed[facts.project] = f"{len(gaps) - _MOST_GAPS:,} more of its files are not covered"
            facts.journal.changes.set_gaps(facts.project, listed, facts.at)
            project.gaps = gaps

    def _project(self, facts: Facts) -> _Project:
        with self._lock:
            self._watchers = self._watchers or Watchers([str(facts.home.state)])
            self._contents = self._contents or Contents(facts.home.contents)
            project = self._projects[facts.project] = self._projects.pop(facts.project, _Project())
            if len(self._projects) > _MOST_PROJECTS:
                del self._projects[next(iter(self._projects))]
            return project

    def _sweep(self, facts: Facts, *, due: bool) -> None:
        limits, contents = facts.setup.user.copies, self._contents or Contents(facts.home.contents)
        total = limits.total_mb * _MB
        if facts.setup.trouble or not (due or (contents.added and self._stored + contents.added > total)):
            return  # with trouble, the limits in force are not the user's
        self._swept, before = time.monotonic(), facts.at - limits.days * 86_400
        facts.journal.checkpoints.expire(before)
        copies, in_use = sum(copy.size for copy in facts.journal.copies.on_disk()), facts.journal.checkpoints.digests()
        self._stored = copies + contents.sweep(before, total - copies, in_use, spare=total * _SWEEP_SHARE)


def _claims(changes: Sequence[Change], running: Sequence[Running], ended: int, at: float) -> dict[int, list[Change]]:
    """The changes that each conversation made, or may have made."""
    claimed = defaultdict(list)
    gone = {(each.before.size, each.before.modified) for each in changes if each.before.exists}
    vacated = any(not each.after.exists for each in changes)
    for change in changes:
        suspects = _suspects(running, change.path, ended)
        for each in suspects:
            doubtful = len(suspects) > 1 or each.background or each.idle
            shared = doubtful or _came_into_view(change, each, gone, vacated)
            claimed[each.conversation].append(replace(change, step=each.step, turn=each.turn, at=at, shared=shared))
    return claimed


def _came_into_view(change: Change, step: Running, gone: Collection[tuple[int, int]], vacated: bool) -> bool:
    """Whether a file that looks new is older than the step, and was not seen to leave another place."""
    if change.before.exists or (change.after.size, change.after.modified) in gone:
        return False
    if vacated and change.after.modified / 1e9 >= step.at - _CLOCK_LAG:  # moved, and then written to
        return False
    return (birth_time(change.path) or step.at) < step.at - _CLOCK_LAG


def _suspects(running: Sequence[Running], path: str, ended: int) -> list[Running]:
    """For each conversation that could have changed this file, the likeliest step."""
    able = [each for each in running if not each.exact or path in each.named]
    able = [each for each in able if not each.idle] or able
    able = [each for each in able if not each.background] or able
    able = [each for each in able if path in each.named] or able
    ranked = sorted(able, key=lambda each: (each.step == ended, each.step))
    return list({each.conversation: each for each in ranked}.values())


def _may_write(call: Call) -> bool:
    """Also a command that looks harmless: what it seems to do is not relied on."""
    return bool(call.command or call.changes) or call.tool is Tool.MCP


def _is_idle(facts: Facts) -> bool:
    return all(each.verb is Verb.READ for each in facts.effects) and any(each[0] == "sleep" for each in facts.programs)


def _is_over(step: Running, facts: Facts) -> bool:
    event = facts.event
    if step.conversation != facts.conversation.id or event.subagent or event.machine or event.background:
        return False
    return event.point is Point.STOP or (event.point is Point.PROMPT and not step.background)


def _named(facts: Facts, call: Call) -> tuple[str, ...]:
    """The files that the step says it will change. They are covered even outside the project."""
    paths = {path for effect in facts.effects if effect.verb is not Verb.READ for path in effect.paths}
    places, state = Places(facts.event.env), os.path.realpath(facts.home.state)
    return tuple(
        path
        for path in sorted(paths)[: _MOST_NAMED * 2]
        if not (os.path.isdir(path) or "/.git/" in f"{path}/" or within(path, state) or places.is_bookkeeping(path))
        and ((call.changes and within(path, facts.project)) or not facts.is_throwaway(path))
    )[:_MOST_NAMED]


def _worth_keeping(paths: Collection[str], facts: Facts) -> set[str]:
    places, top = Places(facts.event.env), len(facts.project) + 1
    if facts.project == facts.user_home:
        paths = [path for path in paths if not _PROGRAMS_FOLDER.match(path, top)]
    return {path for path in paths if not places.is_bookkeeping(path)}


def _refusal(facts: Facts) -> str:
    if not safety_copies.limit(facts):
        return "copies are turned off"
    above_home = facts.project != facts.user_home and within(facts.user_home, facts.project)
    return "it holds the home folder" if above_home and not os.path.exists(f"{facts.project}/.git") else ""


@contextmanager
def _holding(lock: threading.Lock, beat: Callable[[], object]) -> Iterator[None]:
    allowance = Allowance(_WAIT_SECONDS, beat)
    while not lock.acquire(timeout=0.1):
        allowance.check()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _harmless() -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, ProbeError, JournalError) as error:
        _log.warning("checkpoints: %s", error)
