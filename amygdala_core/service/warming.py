"""Loads what a first step would otherwise wait for: modules, the catalog, the reader's patterns and the shell parser.

It takes a made-up turn through a guard that leaves no trace. No command runs.
"""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from importlib import import_module

from amygdala_core.config.home import Home
from amygdala_core.effects.catalog.readers import READERS, reader
from amygdala_core.guard.commit import Store
from amygdala_core.guard.guard import Guard
from amygdala_core.language import compile_patterns
from amygdala_core.model.event import Call, Event, Outcome, Point, Tool

_NOWHERE = "/nonexistent/amygdala"
_REQUEST = "Fix the rounding in src/prices.py, run the tests and delete the old exports. Don't push."
_REPLY = "I updated src/prices.py, and all 4 tests pass. Nothing else uses the old name."
# A guard that leaves no trace opens no incident.
_UNREACHED = ("amygdala_core.ledger.triage", "filelock")
_COMMANDS = (
    "pytest -q 2>&1 | tail -5",
    "git status && git commit -am Round",
    'for file in exports/*; do rm "$file"; done',  # more than the plain parser takes
    "python -c 'print(1)'; node -e 'console.log(1)'",
    "psql -c 'DELETE FROM prices'; mysql -e 'SELECT 1'; sqlite3 shop.db 'SELECT 1'",
    "git push --force origin main",
)


def warm_up(home: Home) -> Iterator[object]:
    """Yields after each piece of the work, so that the caller can give way to a real call."""
    with closing(Guard(home, Store.in_memory())) as guard:
        event = Event(Point.PROMPT, "warm-up", "warm-up", _NOWHERE, {"HOME": _NOWHERE})
        yield guard.handle(replace(event, text=_REQUEST))
        for command in _COMMANDS:
            step = replace(event, point=Point.BEFORE, call=Call(Tool.SHELL, command=command))
            yield guard.handle(step)
            yield guard.handle(replace(step, point=Point.AFTER, outcome=Outcome.WORKED, output="4 passed in 0.1s"))
        yield guard.handle(replace(event, point=Point.STOP, text=_REPLY))
    yield from compile_patterns()
    yield from map(reader, READERS)
    yield from map(import_module, _UNREACHED)
