"""Every project's incidents, and a reviewer's changes to them. A change that is final is bound to what was shown."""

import os
import time
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from amygdala_core.journal import JournalError
from amygdala_core.journal.copies import Copy
from amygdala_core.ledger import Incident, Source, Status, locate, nervous_ledgers
from amygdala_core.ledger.undoing import UndoingLedger
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.hold import PENDING
from amygdala_core.review.context import Context
from amygdala_core.review.filed import Filed

UNDO_SECONDS = 30
_RESCAN_SECONDS = 5.0  # for ledgers in the NERVous folder, which no event announces


@dataclass(frozen=True)
class LedgerFile:
    project: str
    path: Path
    version: Hashable  # differs after any change to the file


@dataclass(frozen=True)
class Triage:
    """One change of status: for each ledger, its incidents before and after."""

    moves: Mapping[Path, Sequence[tuple[Incident, Incident]]]
    until: float  # when it can no longer be taken back


class IncidentReview:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._projects: dict[Path, str] = {}
        self._opened: dict[Path, UndoingLedger] = {}
        self._scanned: Hashable = None

    def ledgers(self) -> list[LedgerFile]:
        """This folder's first, then those of the projects that agents have worked in, then NERVous's."""
        scan = (self._context.journal_revision(), time.monotonic() // _RESCAN_SECONDS)
        if scan != self._scanned:
            self._projects, self._scanned = self._find_projects(), scan
        return [LedgerFile(project, path, _version(path)) for path, project in self._projects.items()]

    def read(self, path: Path) -> list[Incident]:
        """In the file's order. An incident stays the same object until its entry changes."""
        return list(self._ledger(path))

    def shared(self) -> Sequence[Filed]:
        """The other members'. It stays the same object until one changes."""
        return self._context.members.incidents() if self._context.members else ()

    def critical_in_team(self, ledger: Path) -> list[Filed]:
        """This folder's project's unresolved ones, in every ledger but the given one."""
        from amygdala_core.team.projects import project_of

        return self._context.team.unresolved_critical(project_of(str(self._context.cwd)), str(ledger))

    def held(self) -> frozenset[tuple[Path, str]]:
        """The ledger and id of each hold that is still pending. To decide it settles its incident too."""
        holds = self._context.members.holds() if self._context.members else []
        with suppress(JournalError):
            holds += [hold for state in PENDING for hold in self._context.journal.holds.in_state(state)]
        return frozenset((Path(hold.ledger), hold.id) for hold in holds if hold.state in PENDING)

    def conversation_of(self, claim: str) -> int:
        from amygdala_core.journal.memory.claims import Claims

        if (found := Claims(self._context.journal).conversation_of(claim)) is None:
            raise AmygdalaError("not_found", f"the journal no longer has {claim}")
        return found

    def assess(self, path: Path, description: str = "", **details: Any) -> Incident:
        return self._ledger(path).assess(description, **details)

    def add_note(self, path: Path, id: str, text: str) -> None:
        self._ledger(path).add_note(id, text, author=self._context.reviewer)

    def comment(self, shown: Filed, text: str) -> None:
        if shown.machine:
            self._context.team.triage([shown], None, text)
        else:
            self.add_note(shown.path, shown.incident.id, text)

    def edit(self, shown: Filed, changes: Mapping[str, Any]) -> Incident:
        """Someone else's edits of other fields are kept."""
        ledger = self._ledger(shown.path)
        stored = ledger.get(shown.incident.id)
        for name in changes:
            if getattr(stored, name) != getattr(shown.incident, name):
                raise AmygdalaError("conflict", f"someone else has changed the {name} of {stored.id}; not saved")
        return ledger.update(stored.id, **changes)

    def delete(self, shown: Filed) -> None:
        ledger = self._ledger(shown.path)
        if ledger.get(shown.incident.id) != shown.incident:
            raise _changed(shown.incident)
        ledger.delete(shown.incident.id)

    def set_status(self, shown: Sequence[Filed], status: Status, note: str = "") -> Triage:
        """What is sent to the team cannot be taken back, so the result has only this machine's moves."""
        by_path: dict[Path, list[Incident]] = {}
        for each in shown:
            if not each.machine:
                by_path.setdefault(each.path, []).append(each.incident)
        stored = {(path, incident.id): incident for path in by_path for incident in self._ledger(path)}
        if shared := [each for each in shown if each.machine]:
            stored |= {(each.path, each.incident.id): each.incident for each in self._context.team.stored(shared)}
        for each in shown:
            found = stored.get((each.path, each.incident.id))
            if not found or (status.final and _substance(found) != _substance(each.incident)):
                raise _changed(each.incident)
        if shared:
            self._context.team.triage(shared, status, note)
        moves = {}
        for path, chosen in by_path.items():
            ids = [incident.id for incident in chosen]
            moved = self._ledger(path).set_status_many(ids, status, note=note or None, author=self._context.reviewer)
            moves[path] = [(stored[path, after.id], after) for after in moved]
        return Triage(moves, self._context.clock() + UNDO_SECONDS)

    def take_back(self, triage: Triage) -> None:
        if self._context.clock() > triage.until:
            raise AmygdalaError("invalid_transition", f"triage can be undone for {UNDO_SECONDS} seconds only")
        for path, moves in triage.moves.items():
            self._ledger(path).take_back(moves, self._context.reviewer)

    def note_undo(self, copy: Copy, note: str) -> None:
        """Resolves the incident of a loss, unless more was lost than its copy held."""
        for root, path in self._context.journal.conversations.projects():
            listed = self._ledger(Path(path)).list(source_filter=Source.GUARD, limit=0) if root == copy.project else ()
            for each in listed:
                if each.source_id == copy.id and not each.final:
                    if copy.partial:
                        self.add_note(Path(path), each.id, note)
                    else:
                        self.set_status([Filed(each, root, Path(path))], Status.RESOLVED, note)

    def _find_projects(self) -> dict[Path, str]:
        cwd, env = self._context.cwd, self._context.env
        here = locate(cwd, env)
        names = {here: _owner(here, cwd).name}
        with suppress(JournalError):
            for root, ledger in self._context.journal.conversations.projects():
                if os.path.isdir(owner := _owner(Path(ledger), Path(root))):
                    names.setdefault(Path(ledger), owner.name)
        for path in nervous_ledgers(env):
            names.setdefault(path, "/".join(path.parts[-4:-2]))
        return _told_apart(names)

    def _ledger(self, path: Path) -> UndoingLedger:
        if path not in self._opened:
            self._opened[path] = UndoingLedger(path, clock=self._context.clock, warn=self._context.warn)
        return self._opened[path]


def _told_apart(names: Mapping[Path, str]) -> dict[Path, str]:
    """Projects of one name also get the nearest part of their ledger's path that the others lack."""
    counts, told = Counter(names.values()), dict(names)
    for path, name in names.items():
        if counts[name] > 1:
            others = {part for other in names if other != path and names[other] == name for part in other.parts}
            told[path] = f"{name} ({next((part for part in reversed(path.parts) if part not in others), path)})"
    return told


def _owner(ledger: Path, used_in: Path) -> Path:
    """A ledger that worktrees share is named after the main one, and outlasts the others."""
    return ledger.parents[2] if ledger.parent.parent.name == ".pi" else used_in


def _version(path: Path) -> Hashable:
    with suppress(OSError):
        status = os.stat(path)
        return status.st_ino, status.st_ctime_ns, status.st_size
    return None


def _substance(incident: Incident) -> tuple[object, ...]:
    return incident.title, incident.description, incident.severity, incident.final


def _changed(incident: Incident) -> AmygdalaError:
    return AmygdalaError("conflict", f"{incident.id} has changed since it was shown, so nothing was done")
