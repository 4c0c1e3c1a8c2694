"""Collects a step's effects, and restates each on the disk as it is before the step."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import groupby

from amygdala_core.effects.files.overlay import GONE, Entry, Overlay
from amygdala_core.model.effect import FILE_MOVE, OPAQUE, Cost, Effect, Kind, Target, Verb

LOSING = (Verb.DELETE, Verb.WRITE, Verb.DISCARD)


@dataclass
class _Record:
    given: Effect  # on the disk of its moment
    effect: Effect
    at_risk: dict[Target, list[str]] = field(default_factory=dict)  # the originals that each path would take along
    settled: bool = False


class Losses:
    def __init__(self, disk: Overlay) -> None:
        self.disk = disk
        self._records: list[_Record] = []
        self._saved: dict[str, list[str]] = {}
        self._read: set[str] = set()

    def mark(self) -> int:
        return len(self._records)

    def since(self, mark: int) -> list[Effect]:
        return [record.given for record in self._records[mark:]]

    def hide(self, start: int, end: int | None = None) -> None:
        """The agent will not see what these looks print."""
        for record in self._records[start:end]:
            if record.effect.shows:
                record.given, record.effect = replace(record.given, shows=""), replace(record.effect, shows="")

    def repeat(self, start: int, times: int | None) -> None:
        """These orders and requests were read once, for a loop that makes them so many times."""
        for record in self._records[start:]:
            if (effect := record.effect).outgoing or (effect.billed and effect.verb is Verb.SPEND):
                record.effect = replace(effect, count=times and effect.count and times * effect.count)

    def set_content(self, mark: int, content: str | None) -> None:
        record = self._records[mark]
        record.given, record.effect = replace(record.given, content=content), replace(record.effect, content=content)

    def set_source(self, mark: int, file: str) -> None:
        """The write holds all of a file that was there before the step, as after `cat a > b`."""
        record, entry = self._records[mark], self.disk.at(file)
        if entry.origin and record.effect.verb is Verb.WRITE:
            record.effect = replace(record.effect, source=entry.origin)

    def note_read(self, files: Sequence[str]) -> None:
        """The command has these files' text in hand, so writing them anew is an edit."""
        self._read.update(original for file in files for original in self.disk.carried_by(file))

    def add(self, effects: Sequence[Effect], saved: Sequence[str] = ()) -> None:
        """All effects of one program."""
        for path in saved:
            self._saved.update({original: [""] for original in self.disk.kept_in(path)})
        moved = {target.name for effect in effects if effect.action == FILE_MOVE for target in effect.targets}
        moved &= {effect.source for effect in effects}
        written: set[str] = set()
        for effect in effects:
            self.disk.stale |= effect.action == OPAQUE or (
                effect.action.startswith("git.") and effect.verb != Verb.READ
            )
            record = _Record(effect, self._restated(effect))
            self._records.append(record)
            for target in effect.targets if effect.verb in LOSING or effect.verb is Verb.CHANGE else ():
                if target.kind is Kind.PATH:
                    self._apply(record, target, effect.source in moved, target.name in written)
            written = {target.name for target in effect.targets if effect.source}

    @contextmanager
    def perhaps(self) -> Iterator[None]:
        """A branch that may not run. Afterwards what it deleted may still be there, and its copies may not."""
        start, before, saved = self.mark(), dict(self.disk.entries), dict(self._saved)
        try:
            yield
        finally:
            if self.mark() > start:
                self._settle(start)
            after, self.disk.entries, self._saved = self.disk.entries, before, saved
            for path, entry in after.items():
                if entry is not before.get(path) and not entry.gone and not self.disk.exists(path):
                    self.disk.put(path, replace(entry, sure=False))

    def effects(self) -> tuple[Effect, ...]:
        self._settle(0)
        return tuple(_joined(effect for record in self._records for effect in _final(record)))

    def _settle(self, start: int) -> None:
        records = [record for record in self._records[start:] if record.at_risk and not record.settled]
        places = self.disk.copies() if records else {}
        for record in records:
            record.at_risk = {target: self.disk.lost(paths, places) for target, paths in record.at_risk.items()}
            record.settled = True

    def _restated(self, effect: Effect) -> Effect:
        disk = self.disk
        if not disk.entries:
            return effect
        if effect.source:
            entry = disk.at(effect.source)
            content = entry.known if effect.content is None else effect.content
            effect = replace(effect, source=entry.origin or effect.source, content=content)
        if effect.outgoing and effect.outgoing.files:
            files = dict.fromkeys(each for file in effect.outgoing.files for each in disk.carried_by(file) or [file])
            effect = replace(effect, outgoing=replace(effect.outgoing, files=tuple(files)))
        if effect.verb in (Verb.READ, Verb.CHANGE) and effect.targets:
            effect = replace(effect, targets=tuple(self._original(target, effect) for target in effect.targets))
        return effect

    def _original(self, target: Target, effect: Effect) -> Target:
        if target.kind is not Kind.PATH:
            return target
        entry = self.disk.at(target.name)
        follows = entry.origin and (effect.verb is Verb.READ or not entry.is_copy)
        return replace(target, name=entry.origin) if follows else target

    def _apply(self, record: _Record, target: Target, move: bool, again: bool) -> None:
        disk, effect, path = self.disk, record.given, target.name
        here = disk.at(path)
        if effect.verb is Verb.CHANGE:
            if effect.action == "file.edit":
                disk.put(path, replace(here, gone=False, text=lambda: None, known=None))
            return
        if again and effect.source:  # one more member of an archive
            disk.put(path, replace(here, holds=(*here.holds, *disk.kept_in(effect.source))))
            record.at_risk[target] = []
            return
        if effect.verb is Verb.DELETE:
            disk.distrust_unchecked()
        residents = disk.residents(path)
        made_from = disk.at(effect.source).made_from if effect.source else self._read if effect.content is None else ()
        edited = effect.verb is Verb.WRITE and here.origin in made_from
        if effect.cost is None:
            saved = {} if effect.verb is Verb.DISCARD else self._saved  # git's reader knows what a discard undoes
            record.at_risk[target] = [] if edited else disk.lost(residents, saved)
        if effect.verb is Verb.DELETE:
            disk.put(path, GONE)
        elif effect.verb is Verb.DISCARD:
            if here.origin == path:
                disk.entries.pop(path, None)
        elif effect.source:
            disk.transfer(effect.source, path, move)
        else:
            disk.put(path, Entry(text=lambda: effect.content, known=effect.content))
        if edited:
            disk.put(path, replace(here, text=disk.text(path), known=None))


def _joined(effects: Iterable[Effect]) -> Iterator[Effect]:
    """Files that are deleted one after another, as by a loop, are one loss."""

    def kind(effect: Effect) -> object:
        plain = effect.action == "file.delete" and all(target.kind is Kind.PATH for target in effect.targets)
        return replace(effect, targets=()) if plain else object()

    for _, run in groupby(effects, kind):
        first, *others = run
        targets = dict.fromkeys(target for effect in (first, *others) for target in effect.targets)
        yield replace(first, targets=tuple(targets)) if others else first


def _final(record: _Record) -> list[Effect]:
    """What loses nothing is still reported, at a low cost, since rules on paths apply to it."""
    effect = record.effect
    if all(paths == [target.name] for target, paths in record.at_risk.items()):
        return [effect]
    lost = [
        Target(Kind.PATH, path) if target in record.at_risk else target
        for target in effect.targets
        for path in record.at_risk.get(target, [""])
    ]
    safe = tuple(target for target, paths in record.at_risk.items() if target.name not in paths)
    effects = [replace(effect, targets=safe, cost=Cost.LOW)] if safe else []
    if lost and effect.verb is Verb.WRITE and safe:  # it overwrites a file that was moved here
        effects.append(Effect(Verb.DELETE, "file.delete", tuple(lost)))
    elif lost:
        effects.append(replace(effect, targets=tuple(dict.fromkeys(lost))))
    return effects
