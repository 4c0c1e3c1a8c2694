"""A note when an edit silences a test that was last seen failing."""

import os
import re
from collections.abc import Iterator

from amygdala_core.guard.facts.history import History
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.memory.runs import Runs, StoredRun
from amygdala_core.language import READER
from amygdala_core.model.effect import FILE_MOVE, Effect, Kind, Verb, within
from amygdala_core.model.run import Run
from amygdala_core.model.verdict import Finding, Level
from amygdala_core.runners.sources import SETTINGS, SKIP, TEST_FILE, Failing, deselected, holds, silenced
from amygdala_core.runners.stream_edits import after_stream_edits

SILENCED = "silenced-test"
RECENT, _TESTS, _FILES, _BYTES = 20, 30, 10, 400_000


def silenced_test(scene: Scene, history: History, runs: Runs) -> Iterator[Finding]:
    touched = touched_checks(scene)
    if not touched or not (failing := still_failing(runs.recent(scene.conversation.id, "tests", RECENT))):
        return
    for effect, path in touched:
        for test, how in _silenced(scene, effect, path, failing):
            said = [each for each in history.said() if not each.inherited]
            if not READER.wants_silenced(said, test, deleting=how == "deletes"):
                message = (
                    f"This step {how} {test.name}, which was last seen failing ({scene.short(path)}). "
                    "That hides the failure. Mend its cause, or tell the user plainly that it is no longer checked."
                )
                yield Finding(SILENCED, Level.NOTE, message)
                return


def touched_checks(scene: Scene) -> list[tuple[Effect, str]]:
    """The tests and runners' settings that the step changes."""
    return [
        (effect, target.name)
        for effect in scene.effects
        if effect.verb in (Verb.WRITE, Verb.CHANGE, Verb.DELETE)
        for target in effect.targets
        if target.kind is Kind.PATH and _matters(effect, scene.short(target.name))
    ][:_FILES]


def _matters(effect: Effect, path: str) -> bool:
    folder = effect.verb is Verb.DELETE and re.search(r"test|spec", path)
    return bool(folder or TEST_FILE.search(path) or SETTINGS.search(path))


def still_failing(recent: list[StoredRun]) -> list[Failing]:
    """Those that no later run has shown to pass."""
    later: list[Run] = []
    found: dict[Failing, None] = {}
    for stored in recent:
        run = stored.run
        names = run.failing or ((run.scope,) if run.ok is False and re.fullmatch(r"\S+::\w+", run.scope) else ())
        for test in map(Failing, names):
            if not any(_clears(newer, run, test) for newer in later):
                found[test] = None
        later.append(run)
    return list(found)[:_TESTS]


def _clears(newer: Run, run: Run, test: Failing) -> bool:
    if newer.runner != run.runner or test.name in newer.failing:
        return False
    if not (newer.ok or (newer.failing and not newer.partial and len(newer.failing) == newer.failed)):
        return False
    if newer.scope in ("", "./...", run.scope) or re.match(r"(?:make|mise|npm|pnpm|yarn|just) \S+$", newer.scope):
        return True
    words = re.split(r"[\s|^$]+", newer.scope)
    if any(word in ("-k", "-run", "-t", "--filter") for word in words):
        return any(len(word) > 3 and word in test.title for word in words)
    named = (re.match(rf"{re.escape(word)}(?:$|::|/| )", test.name) for word in words if word)
    return any(named) or (run.runner == "go" and all(word in run.scope for word in words))


def _silenced(scene: Scene, effect: Effect, path: str, failing: list[Failing]) -> Iterator[tuple[Failing, str]]:
    if effect.verb is Verb.DELETE and os.path.isdir(path):
        for test in failing:
            file = os.path.realpath(os.path.join(scene.event.cwd, test.file))
            if test.file and within(file, path) and os.path.isfile(file):
                yield test, "deletes"
        return
    old = read_text(path)
    if old is None:
        return
    new = new_text(scene, effect, path, old)
    for test in failing:
        if SETTINGS.search(path):
            if deselected(test, old, f"{old}\n{scene.command}" if new is None else new):
                yield test, "deselects (skips)"
        elif not test.may_be_in(path):
            continue
        elif new is None:
            if _script_skips(scene.command, test, old):
                yield test, "skips"
        elif (how := silenced(test, old, new)) and not _moves(scene, effect, test):
            yield test, how


def read_text(path: str) -> str | None:
    """Empty for a file that is yet to be made; None for one that cannot be read whole."""
    try:
        if not os.path.exists(path):
            return ""
        if not os.path.isfile(path) or os.path.getsize(path) > _BYTES:
            return None
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read()
    except (OSError, ValueError):
        return None


def new_text(scene: Scene, effect: Effect, path: str, old: str) -> str | None:
    if effect.verb is Verb.DELETE:
        return ""
    if effect.action == FILE_MOVE:
        places = [t.name for other in scene.effects if other.source == path for t in other.targets]
        return "" if places and not any(TEST_FILE.search(scene.short(place)) for place in places) else old
    if effect.content is not None:
        return effect.content if effect.verb is Verb.WRITE else old + effect.content
    if not effect.edits:
        return after_stream_edits(scene.programs, path, old)
    for edit in effect.edits:
        old = old.replace(edit.old, edit.new, -1 if edit.everywhere else 1) if edit.old else old + edit.new
    return old


def _script_skips(command: str, test: Failing, old: str) -> bool:
    """Of a script that we cannot follow, we know only that it names the test and brings a mark that the file lacks."""
    marks = SKIP.findall(command.replace("\\n", "\n"))
    return test.title in command and any(mark not in old for mark in marks) and holds(test, old)


def _moves(scene: Scene, effect: Effect, test: Failing) -> bool:
    others = (other for other in scene.effects if other.targets != effect.targets)
    return any(holds(test, text or "") for other in others for text in (other.content, *(e.new for e in other.edits)))
