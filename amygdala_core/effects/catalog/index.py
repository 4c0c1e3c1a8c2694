"""The catalog: entries indexed by program."""

import threading
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from typing import Any

from amygdala_core.config.agent_layouts import PROGRAMS
from amygdala_core.effects.catalog.describe import effects_from
from amygdala_core.effects.catalog.entry import Entry, entries_in, entry_from
from amygdala_core.effects.catalog.matching import matching
from amygdala_core.effects.catalog.readers import reader
from amygdala_core.effects.catalog.readers.tools import read_tool
from amygdala_core.effects.catalog.template import Line
from amygdala_core.effects.catalog.unknown import read_unknown
from amygdala_core.effects.invocation import Invocation, Reading
from amygdala_core.model.effect import Cost, Effect
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Call

_Index = Mapping[str, Sequence[Entry]]
_LOADING = threading.Lock()


@dataclass(frozen=True, eq=False)
class Catalog:
    entries: tuple[Entry, ...]
    _bundled: _Index = field(repr=False)
    _added: _Index = field(repr=False, default_factory=dict)

    def extended(self, entries: Sequence[Mapping[str, Any]], origin: str) -> "Catalog":
        """With a user's entries. Their effects join the bundled ones, so they cannot lower a cost."""
        added = [entry_from(data, origin) for data in entries]
        if not added:
            return self
        taken = {
            name
            for entry in self.entries
            if entry.origin != origin
            for name in (*entry.needs, *entry.shows, entry.outgoing.history if entry.outgoing else "")
        }
        families = tuple(name.partition("{")[0] for name in taken if "{" in name and name[0] != "{")
        for entry in added:
            # A look of the user's own would be evidence for a step that they did not describe.
            if clash := [
                name
                for name in entry.shows
                if name in taken or "." not in name.partition("{")[0] or name.startswith(("sql.", *families))
            ]:
                problem = f"shows needs a dotted name of its own, not {clash[0]!r}"
                raise AmygdalaError("config", f"{origin}: catalog entry {entry.id!r}: {problem}")
        return Catalog((*self.entries, *added), self._bundled, _indexed(added, self._added))

    def read(self, invocation: Invocation) -> Reading | None:
        """What the program would do, or None if nothing is known."""
        program, invocation = invocation.argv[0], replace(invocation, read_as=self.read_bundled)
        found = matching(self._bundled.get(program, ()), invocation)
        best = next((item for item in found if not item[0].also), None)
        reading = _reading(*best) if best else read_unknown(invocation)
        more = [effect for entry, line in found if entry.also for effect in _effects(entry, line)]
        added = self.added_effects(invocation)
        if reading and not best and added and _highest(added) >= _highest(reading.effects):
            reading = None  # an entry says more than a name does
        if not more and not added:
            return reading
        return replace(reading or Reading(), effects=[*(reading.effects if reading else ()), *more, *added])

    def read_bundled(self, invocation: Invocation) -> Reading | None:
        return replace(self, _added={}).read(invocation)

    def read_tool(self, call: Call, cwd: str) -> Reading:
        """What an MCP tool would do. A user's entry may give the tool's full name as its program."""
        invocation = Invocation((call.name,), cwd, {}, 0.0, read_as=self.read_bundled)
        return Reading([*read_tool(call, invocation, self.read), *self.added_effects(invocation)])

    def entries_for(self, argv: Sequence[str]) -> list[Entry]:
        """The bundled entries that describe this command line."""
        invocation = Invocation(tuple(argv), ".", {}, 0.0)
        return [entry for entry, _ in matching(self.entries_of(argv[0]), invocation)]

    def entries_of(self, program: str) -> Sequence[Entry]:
        return self._bundled.get(program, ())

    def describes(self, program: str) -> bool:
        return program in self._bundled or program in self._added

    def is_extended_for(self, program: str) -> bool:
        return program in self._added

    def added_effects(self, invocation: Invocation) -> list[Effect]:
        """What the user's entries say."""
        found = matching(self._added.get(invocation.argv[0], ()), invocation)
        return [effect for entry, line in found for effect in _effects(entry, line)]


def bundled() -> Catalog:
    with _LOADING:  # the cache alone would let each agent that arrives during the load make a copy of its own
        return _loaded()


@cache
def _loaded() -> Catalog:
    entries: list[Entry] = []
    for file in sorted((files(__package__) / "data").iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            text = file.read_text(encoding="utf-8")
            text = text.replace("AGENT_PROGRAMS", " ".join(PROGRAMS)).replace("ANY_AGENT", "|".join(PROGRAMS))
            entries += entries_in(tomllib.loads(text), file.name)
    return Catalog(tuple(entries), _indexed(entries, {}))


def _indexed(entries: Iterable[Entry], earlier: _Index) -> _Index:
    index = {program: list(known) for program, known in earlier.items()}
    for entry in entries:
        for program in entry.programs:
            index.setdefault(program, []).append(entry)
    return index


def _reading(entry: Entry, line: Line) -> Reading | None:
    if entry.ordinary:
        return None
    if line.arguments.dry_run:
        return Reading()
    if entry.reader:
        return _with_manner(reader(entry.reader)(line.invocation), line.invocation)
    return _with_manner(Reading(() if line.wants_help else effects_from(entry, line)), line.invocation)


def _with_manner(reading: Reading | None, invocation: Invocation) -> Reading | None:
    if not reading or not any(effect.cost for effect in reading.effects):
        return reading
    first, *flags = "\n".join(invocation.argv).split("\n-")  # flags may come in any order, each with its values
    manner = ascii([invocation.cwd, first, sorted(flags)])
    return replace(reading, effects=[replace(each, manner=manner) if each.cost else each for each in reading.effects])


def _effects(entry: Entry, line: Line) -> Sequence[Effect]:
    return (_reading(entry, line) or Reading()).effects


def _highest(effects: Iterable[Effect]) -> Cost:
    return max((effect.cost or Cost.NONE for effect in effects), default=Cost.NONE)
