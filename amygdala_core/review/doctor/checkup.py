"""Finds out whether the guard is really at work here. Only `repair` changes a file."""

import os
import re
import shutil
import stat
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from amygdala_core import service
from amygdala_core.agents import ADAPTERS
from amygdala_core.config.home import Home
from amygdala_core.config.redaction import excerpt
from amygdala_core.config.settings import PROJECT_FILE, Mode, project_settings, user_settings
from amygdala_core.guard.facts.setups import Setups
from amygdala_core.guard.holds.coverage import PROOF
from amygdala_core.guard.holds.loss_wording import listed
from amygdala_core.journal import health
from amygdala_core.journal.activity import ActivityLog
from amygdala_core.journal.changes import Changes
from amygdala_core.journal.database import Database, JournalError
from amygdala_core.journal.learning.answers import Health, JudgeState
from amygdala_core.journal.verdicts.holds import Holds
from amygdala_core.ledger import Ledger, locate
from amygdala_core.model.effect import relative
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.review.doctor import hooks as doctor_hooks
from amygdala_core.review.doctor import phone, team
from amygdala_core.review.doctor.result import Result, State
from amygdala_core.review.hook_setup import hook_setup
from amygdala_core.service import error_log

_OLDEST_GIT = (2, 31)  # the first to read GIT_CONFIG_COUNT
_LEAST_FREE = 50_000_000
_RECENT_SECONDS = 86_400
_ERRORS_SHOWN = _FOLDERS_SHOWN = 3
_WRITE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def examine(home: Home, cwd: Path, project: Path, env: Mapping[str, str]) -> list[Result]:
    condition = _condition(home)
    unusable = bool(condition and (condition.damage or condition.trouble or condition.format > health.FORMAT))
    with closing(health.ReadOnlyJournal(home.journal) if condition and not unusable else Database(None)) as journal:
        hooks = _hooks(home, cwd, project, env, None if unusable else _last_events(journal))
        status = service.status(home)
        return [
            *hooks,
            _resident(home, status, answered=any(result.state is State.OK for result in hooks)),
            *_watching(status),
            *_gaps(journal, status, os.path.realpath(project)),
            *_config(home, project),
            _git(env),
            _journal(home, condition),
            *_room(home),
            _ledger(locate(cwd, env)),
            *_judge(home, journal),
            *phone.examine(home, env),
            *team.examine(home, env, journal),
            *_errors(home),
        ]


def repair(home: Home) -> Result:
    """Safety copies go aside too: a new journal does not know them, and would reuse their names."""
    if not ((condition := _condition(home)) and condition.damage):
        return Result("repair", State.OK, "The journal is not corrupt, so nothing was moved.")
    with suppress(AmygdalaError):  # a hung process has lost its socket by then
        service.stop(home)
    stamp = time.strftime("%Y%m%d-%H%M%S")
    endings = (f".corrupt-{stamp}" + "+" * n for n in count())
    ending = next(each for each in endings if not any(home.state.glob(f"*{each}")))
    kept = home.journal.with_name(home.journal.name + ending)
    message = f"A new journal has begun, without the old holds and learned rules. The old one is kept as {kept}."
    try:
        if home.copies.exists():
            message += f" Its safety copies are in {home.copies.rename(f'{home.copies}{ending}')}."
        health.set_aside(home.journal, kept)
    except OSError as error:
        cause = f"Cannot move {error.filename}: {error.strerror}."
        return Result("repair", State.PROBLEM, cause, f"Make {home.state} writable, and try again.")
    return Result("repair", State.NOTE, message)


def _condition(home: Home) -> health.Condition | None:
    """SQLite checks its pages but not the values in them, so the holds are read too."""
    if not os.path.exists(home.journal):
        return None
    condition = health.examine(home.journal)
    if condition.format == health.FORMAT and not (condition.damage or condition.trouble):
        with closing(health.ReadOnlyJournal(home.journal)) as journal:
            try:
                Holds(journal).latest(limit=-1)
            except JournalError as error:
                if not getattr(error.__cause__, "sqlite_errorcode", 0):  # a lock or a failed read is no damage
                    return replace(condition, damage="a hold is damaged")
    return condition


def _last_events(journal: Database) -> dict[str, float] | None:
    try:
        return ActivityLog(journal).last_events()
    except AmygdalaError:  # an older format
        return None


def _hooks(home: Home, cwd: Path, project: Path, env: Mapping[str, str], last: dict[str, float] | None) -> list[Result]:
    user = hook_setup(home, None, env)
    setups = [user] if project == Path.home().resolve() else [user, replace(user, project=project)]
    results = [
        result
        for name, adapter in ADAPTERS.items()
        for result in doctor_hooks.examine(adapter, setups, home, cwd, None if last is None else last.get(name, 0))
    ]
    if any(result.state is not State.NOTE for result in results):
        return results
    if last and "generic" in last:
        return [*results, Result("hooks", State.NOTE, "No hooks are installed here; your own agent calls the guard.")]
    return [*results, Result("hooks", State.PROBLEM, "No agent has Amygdala's hooks here.", "Run `amygdala install`.")]


def _resident(home: Home, status: service.Status, *, answered: bool) -> Result:
    if status.pid:
        return Result("resident", State.OK, f"The resident process is running ({status.pid}).")
    if status.running:
        return Result("resident", State.PROBLEM, "The resident process does not answer.", "Run `amygdala stop`.")
    if answered:
        message = "The hook answered without a resident process, which makes every step slow."
        return Result("resident", State.NOTE, message, f"Let only yourself write to {home.state}, and reinstall.")
    return Result("resident", State.OK, "No resident process is running. The next hook starts it.")


def _watching(status: service.Status) -> Iterator[Result]:
    for root, trouble, uncovered in status.watched:
        if trouble:
            message = f"{root} is scanned at each step, which is slower than watching it: {trouble}."
            yield Result("watching", State.NOTE, message, "Once that is mended, run `amygdala stop`.")
        if uncovered:
            more = f" and {len(uncovered) - _FOLDERS_SHOWN:,} more" if len(uncovered) > _FOLDERS_SHOWN else ""
            message = f"{root} is too large to cover whole. Left out: {', '.join(uncovered[:_FOLDERS_SHOWN])}{more}."
            yield Result("watching", State.NOTE, message, "Start the agent in a smaller folder.")
        if not (trouble or uncovered):
            yield Result("watching", State.OK, f"{root} is watched for changes.")


def _gaps(journal: Database, status: service.Status, project: str) -> Iterator[Result]:
    told, by_reason = {path for *_, uncovered in status.watched for path in uncovered}, defaultdict(list)
    with suppress(AmygdalaError):  # no journal, or an older format
        for path, reason in Changes(journal).gaps(project).items() if journal.path else ():
            if path not in told:
                by_reason[reason].append(relative(path, project) if path != project else path)
    for reason, names in by_reason.items():
        yield Result("checkpoints", State.NOTE, f"Checkpoints do not cover {listed(names)}: {reason}.")


def _config(home: Home, project: Path) -> Iterator[Result]:
    setup = Setups(home).of(str(project))
    troubles = [setup.trouble] if setup.trouble else []
    try:
        project_settings(str(project))  # the guard stops at the user's file if that is broken
    except AmygdalaError as error:
        troubles.append(str(error))
    for trouble in dict.fromkeys(troubles):
        yield Result("config", State.PROBLEM, trouble, "Mend that file. Until then, costly steps are held.")
    if setup.user.mode == "shadow":
        message = "Shadow mode is on: only the hard rules stop a step."
        yield Result("config", State.PROBLEM, message, f'Remove `mode = "shadow"` from {home.settings}.')
    elif (mode := setup.mode(PROOF, Mode.ON)) is not Mode.ON:
        message = f"The check `{PROOF}` is set to {mode}, so costly steps run without evidence."
        yield Result("config", State.PROBLEM, message, f"Remove `{PROOF}` from [checks] in {home.settings}.")
    elif not troubles:
        files = [str(path) for path in (home.settings, project / PROJECT_FILE) if path.exists()]
        yield Result("config", State.OK, f"Valid: {', '.join(files)}" if files else "The defaults apply.")


def _git(env: Mapping[str, str]) -> Result:
    cure = "Install git {}.{} or later, first on PATH, then run `amygdala stop`.".format(*_OLDEST_GIT)
    try:
        done = subprocess.run(["git", "--version"], env=env, capture_output=True, timeout=30, check=True)
    except (OSError, subprocess.SubprocessError) as error:
        return Result("git", State.PROBLEM, f"git cannot be run: {error}", cure)
    if not (version := re.search(r"version ((\d+)\.(\d+)\S*)", done.stdout.decode(errors="replace"))):
        return Result("git", State.PROBLEM, "`git --version` names no version.", cure)
    if (int(version[2]), int(version[3])) < _OLDEST_GIT:
        message = f"git {version[1]} is too old: it ignores the settings that keep the guard's probes harmless."
        return Result("git", State.PROBLEM, message, cure)
    return Result("git", State.OK, f"git {version[1]} is new enough.")


def _journal(home: Home, condition: health.Condition | None) -> Result:
    path = home.journal
    if condition and condition.damage:
        message = f"{path} is corrupt ({condition.damage}), so costly steps are held."
        cure = "Run `amygdala doctor --repair`. It keeps the file and starts a new one."
    elif locked := _unwritable(path.parent, *health.files_of(path)):
        message, cure = f"The journal cannot be written: {locked}.", "Make it yours and writable."
    elif condition is None:
        return Result("journal", State.OK, f"None yet. The first event creates {path}.")
    elif condition.trouble:
        message, cure = f"{path} cannot be read: {condition.trouble}.", "Check that it is a file that you can read."
    elif condition.format > health.FORMAT:
        message = f"A newer Amygdala wrote {path}: format {condition.format}, and this one reads {health.FORMAT}."
        cure = "Upgrade Amygdala."
    else:
        older = " (upgraded on next use)" if condition.format < health.FORMAT else ""
        facts = f"format {condition.format}{older}, {condition.size / 1e6:.1f} MB"
        return Result("journal", State.OK, f"Intact and writable, {facts}: {path}")
    return Result("journal", State.PROBLEM, message, cure)


def _room(home: Home) -> Iterator[Result]:
    with suppress(OSError):
        free = shutil.disk_usage(_nearest(home.state)).free
        if free < _LEAST_FREE:
            yield Result(
                "disk", State.PROBLEM, f"Only {free / 1e6:.0f} MB is free for {home.state}.", "Free some space."
            )
        else:
            yield Result("disk", State.OK, f"{free / 1e9:.1f} GB is free for the journal and safety copies.")


def _ledger(path: Path) -> Result:
    damage: list[str] = []
    try:
        incidents = Ledger(path, warn=damage.append).summary().total
    except AmygdalaError as error:
        return Result("ledger", State.PROBLEM, str(error), "Mend the file or move it away. No incident is saved now.")
    if damage:
        return Result("ledger", State.PROBLEM, damage[0], "Mend the file, or let the next incident set it aside.")
    if locked := _unwritable(path.parent, *([path] if path.exists() else [])):
        cure = "Make it writable, or name another file in AMYGDALA_PATH."
        return Result("ledger", State.PROBLEM, f"The ledger cannot be written: {locked}.", cure)
    if not path.exists():
        return Result("ledger", State.OK, f"None yet. The first incident creates {path}.")
    return Result("ledger", State.OK, f"{incidents} incident{'' if incidents == 1 else 's'} in {path}")


def _judge(home: Home, journal: Database) -> Iterator[Result]:
    """As its last request left it. Broken settings have their own line."""
    try:
        status = Health(journal).status(user_settings(home).judge, time.time())
    except AmygdalaError:
        return
    name = f"{status.model} at {status.url}"
    if status.state is JudgeState.BUILT_IN:
        yield Result("judge", State.OK, "The built-in judge is in use.")
    elif status.cause:
        cure = f"Check the server, its key and [judge] in {home.settings}. The built-in judge carries on."
        yield Result("judge", State.PROBLEM, f"{name} is failing: {status.cause}.", cure)
    else:
        yield Result("judge", State.OK, f"{name} {'answered last time' if status.at else 'has not been asked yet'}.")


def _errors(home: Home) -> Iterator[Result]:
    """Only notes, since what was logged may have been mended since."""
    latest = {text: stamp for stamp, text in error_log.since(home, time.time() - _RECENT_SECONDS)}
    if not latest:
        yield Result("errors", State.OK, "Nothing was logged in the last day.")
    shown = sorted(latest, key=latest.__getitem__)[-_ERRORS_SHOWN:]
    for text in shown:
        cure = f"See {error_log.path_of(home)}." if text == shown[-1] else ""
        yield Result("errors", State.NOTE, f"{latest[text]} {excerpt(text, 300)}", cure)


def _nearest(path: Path) -> Path:
    return next(each for each in (path, *path.parents) if os.path.exists(each))


def _unwritable(folder: Path, *files: Path) -> str:
    """The mode counts even for root, since the agent may run as someone else."""
    folder = _nearest(folder)
    if not folder.is_dir():
        return f"{folder} is not a folder"
    locked = (each for each in (*files, folder) if not (os.access(each, os.W_OK) and each.stat().st_mode & _WRITE))
    return next((f"{each} is read-only" for each in locked), "")
