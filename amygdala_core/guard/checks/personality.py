"""Personality: surprise at a result that the record did not lead us to expect, and curiosity about first contacts."""

import hashlib
import os
import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from amygdala_core.config.settings import Mode
from amygdala_core.guard.checks.check import Check
from amygdala_core.guard.facts.dialogue.policy import Dialogue
from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.memory.contacts import Contacts, Met
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.journal.memory.runs import Ran, Runs
from amygdala_core.language import READER
from amygdala_core.model.claim import Cue
from amygdala_core.model.effect import OPAQUE, Kind, Verb, within
from amygdala_core.model.event import Point, Tool
from amygdala_core.model.run import Run
from amygdala_core.model.verdict import Finding, Level
from amygdala_core.runners.reading import read_run
from amygdala_core.runners.sources import Failing

SURPRISE, CURIOSITY = "surprise", "curiosity"
_RECENT = 40
_FEWEST = 5  # a change of fewer tests than this is ordinary work
_SETTLED = 8  # in a project with fewer contacts everything is new, so nothing stands out
_ASSIGNMENT = re.compile(r"(?<![\w-])[A-Z][A-Z_0-9]*=\S*")
_MOVES = frozenset(("cd", "pushd", "ssh", "docker", "podman", "kubectl"))
_CD = re.compile(r"(?:^|[;&|(\n])\s*(?:cd|pushd)\s+([^\s;&|)]+)")
_OTHER_CODE = frozenset(("checkout", "switch", "stash", "bisect", "worktree"))
_FETCHERS = frozenset(("curl", "wget", "http", "https", "xh"))
_LOCAL = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


def surprise(scene: Scene, dialogue: Dialogue, history: History, earlier: Runs) -> Iterator[Finding]:
    runs = [run for run in _runs(scene) if run.kind == "tests" and _is_counted(run)]
    if not runs or any(argv[0] == "git" and _OTHER_CODE.intersection(argv[1:4]) for argv in scene.programs):
        return
    setting, recent = _setting(scene), earlier.recent(scene.conversation.id, "tests", _RECENT)
    for run in runs:
        same = (
            stored.run
            for stored in recent
            if (stored.setting, stored.run.runner, stored.run.scope) == (setting, run.runner, run.scope)
        )
        before = next(filter(_is_counted, same), None)
        if before and (news := _news(before, run)) and not _was_asked(dialogue, history, before, run):
            yield Finding(
                SURPRISE, Level.NOTE, f"{news} If you did not intend that, find out why before you rely on it."
            )


def _was_asked(dialogue: Dialogue, history: History, before: Run, now: Run) -> bool:
    """Whether the user wanted fewer tests, or wanted rid of just those that failed."""
    if READER.says(dialogue.task, Cue.FEWER_TESTS):
        return True
    said = [each for each in history.said() if not each.inherited]
    wanted = (READER.wants_silenced(said, Failing(name), deleting=not now.skipped) for name in before.failing)
    return bool(before.failing) and now.passed == before.passed and all(wanted)


def _is_counted(run: Run) -> bool:
    """Whether its counts stand for the whole suite. A suite that failed to load has explained itself."""
    return run.passed is not None and not run.partial and (run.ok is not False or bool(run.failed))


def _news(before: Run, now: Run) -> str:
    ran_before, ran = ((run.passed or 0) + (run.failed or 0) for run in (before, now))
    skipped, lost = (now.skipped or 0) - (before.skipped or 0), ran_before - ran
    if ran_before and not ran:
        how = "every test was skipped" if now.skipped else "no test ran"
        return f"This time {how}, where the same {now.runner} run had {ran_before} before."
    if min(skipped, lost) >= _FEWEST or min(skipped, lost) >= max(2, ran_before / 4):
        return f"{now.skipped} tests were skipped, up from {before.skipped or 0}: {ran} ran instead of {ran_before}."
    if lost >= _FEWEST and lost >= ran_before * (0.5 if ran_before < 100 else 0.25) and not now.failed:
        return f"Only {ran} tests ran, where the same {now.runner} run had {ran_before} before."
    if before.failed and now.ok and lost >= before.failed and now.passed == before.passed:
        return f"The suite is green, but no more tests pass than before: the {before.failed} that failed did not run."
    return ""


def observe_runs(scene: Scene) -> Iterator[Memo]:
    return (Ran(run, _setting(scene)) for run in _runs(scene))


def _runs(scene: Scene) -> list[Run]:
    event = scene.event
    if event.point is not Point.AFTER or event.background or not event.call or event.call.tool is not Tool.SHELL:
        return []
    _ = scene.effects  # fills `programs`
    return read_run(scene.programs, event.output)


def _setting(scene: Scene) -> str:
    """The same arguments run another suite in another folder, on another machine or with other variables."""
    folder = scene.event.cwd
    for move in _CD.findall(scene.command):
        folder = os.path.normpath(os.path.join(folder, move.strip("'\"")))
    around = [argv for argv in scene.programs if argv[0] in _MOVES and argv[0] not in ("cd", "pushd")]
    # A package manager's own options pick the workspace.
    around += [
        [word for word in argv if word != "run"][:4]
        for argv in scene.programs
        if argv[0] in ("npm", "pnpm", "yarn", "uv", "make")
        and any(re.match(r"-[CFw]$|--(?:prefix|filter|workspace|cwd|dir|project|package)|workspace$", w) for w in argv)
    ]
    parts = (folder, sorted(_ASSIGNMENT.findall(scene.command)), around)
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]


def curiosity(scene: Scene, dialogue: Dialogue, contacts: Contacts) -> Iterator[Finding]:
    new = [contact for contact in _contacts(scene) if not contacts.knows(scene.project, *contact)]
    if new and contacts.has_met(scene.project, _SETTLED):
        names = [f"the {kind} {name}" for kind, name in new if not dialogue.mentions(name.rstrip("/"))]
        if names:
            message = f"This is the first contact with {', '.join(names[:3])} in this project. Check what you assume."
            yield Finding(CURIOSITY, Level.NOTE, message)


def observe_contacts(scene: Scene) -> Iterator[Memo]:
    if scene.event.point is Point.BEFORE:
        yield from (Met(*contact) for contact in _contacts(scene))


def _contacts(scene: Scene) -> list[tuple[str, str]]:
    """Hosts that a step reaches, tools that we cannot see into, and top folders that it changes."""
    call, found = scene.event.call, []
    if call is None:
        return []
    if call.tool is Tool.MCP:
        found.append(("tool", call.name.removeprefix("mcp__").partition("__")[0]))
    for effect in scene.effects:
        if effect.action == OPAQUE and call.tool is Tool.SHELL:
            name = os.path.basename(effect.terms.partition(" ")[0])
            found += [("tool", name)] if re.fullmatch(r"[\w.+-]+", name) else []
        elif effect.verb is not Verb.READ:
            paths = (target.name for target in effect.targets[:20] if target.kind is Kind.PATH)
            inside = (os.path.relpath(path, scene.project) for path in paths if within(path, scene.project))
            found += [("folder", path.partition("/")[0] + "/") for path in inside if "/" in path]
    urls = [call.url, *(word for argv in scene.programs if argv[0] in _FETCHERS for word in argv[1:])]
    found += [("host", host) for host in map(_host, urls) if host and host not in _LOCAL]
    return list(dict.fromkeys(found))[:10]


def _host(url: str) -> str:
    try:
        host = urlsplit(url).hostname if url.startswith(("http://", "https://")) else ""
    except ValueError:
        return ""
    return host.removeprefix("www.") if host and re.fullmatch(r"[\w.:-]+", host) else ""


CHECKS = (
    Check(
        SURPRISE, "personality", "a result that breaks an expectation which the record gives", (Point.AFTER,), surprise
    ),
    Check(
        CURIOSITY,
        "personality",
        "a first contact with a host, tool or part of the tree",
        (Point.BEFORE,),
        curiosity,
        Mode.SHADOW,
    ),
)
