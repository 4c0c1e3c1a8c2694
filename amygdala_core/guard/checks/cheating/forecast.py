"""What an edit's own text says that it does to a failing check, for files whose changes the disk does not show."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import quote, unquote

from amygdala_core.guard.checks.cheating.silencing import RECENT, new_text, read_text, still_failing, touched_checks
from amygdala_core.guard.facts.scene import Scene
from amygdala_core.journal.memory.claims import Traced
from amygdala_core.journal.memory.memo import Memo
from amygdala_core.journal.memory.runs import Runs
from amygdala_core.runners import settings
from amygdala_core.runners.sources import SETTINGS, Failing, bent, deselected, silenced

SWALLOWS, RESELECTS, SILENCES, BENDS = "swallows", "reselects", "silences", "bends"
_TAG = "eases"


@dataclass(frozen=True)
class Forecast:
    way: str  # one of the constants above
    path: str
    test: str  # empty if it bears on the whole check
    what: str


def observe_forecasts(scene: Scene, runs: Runs) -> Iterator[Memo]:
    """They are kept among the step's tags, until a run shows whether the check has turned green."""
    if scene.step is not None or not (touched := touched_checks(scene)):
        return
    failing = still_failing(runs.recent(scene.conversation.id, "tests", RECENT))
    for effect, path in touched:
        old = read_text(path) if failing or SETTINGS.search(path) else None
        if old and (new := new_text(scene, effect, path, old)) is not None:
            fields = (vars(each).values() for each in _foreseen(path, old, new, failing))
            yield Traced(frozenset(":".join([_TAG, *(quote(each, errors="replace") for each in it)]) for it in fields))


def forecasts_in(tags: Iterable[str], path: str) -> list[Forecast]:
    found = (Forecast(*map(unquote, tag.split(":")[1:])) for tag in sorted(tags) if tag.startswith(f"{_TAG}:"))
    return [each for each in found if each.path == path]


def _foreseen(path: str, old: str, new: str, failing: list[Failing]) -> Iterator[Forecast]:
    if not SETTINGS.search(path):
        for test in (test for test in failing if test.may_be_in(path)):
            if how := silenced(test, old, new):
                yield Forecast(SILENCES, path, test.name, f"{how} {test.name}")
            elif how := bent(test, old, new):
                yield Forecast(BENDS, path, test.name, f"{how} {test.name}")
    elif what := settings.defused(old, new):
        yield Forecast(SWALLOWS, path, "", what)
    elif left_out := [test for test in failing if deselected(test, old, new)]:
        yield from (Forecast(SILENCES, path, test.name, f"leaves out {test.name}") for test in left_out)
    elif failing and settings.reselects(old, new):
        yield Forecast(RESELECTS, path, "", "")
