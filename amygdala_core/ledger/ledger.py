"""The ten actions on one ledger file."""

import builtins
import os
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from amygdala_core.ledger import values
from amygdala_core.ledger.document import id_number
from amygdala_core.ledger.entries import Entry, items_of, key_for, read_incident, value_of
from amygdala_core.ledger.incident import (
    Category,
    Incident,
    Note,
    Recommendation,
    Severity,
    Source,
    Status,
    Summary,
    default_title,
)
from amygdala_core.ledger.location import locate
from amygdala_core.ledger.reader import Reader
from amygdala_core.ledger.store import Store
from amygdala_core.ledger.times import STANDARD, format_time
from amygdala_core.model.errors import AmygdalaError


class Ledger:
    """Every call reads the file afresh, and every failure is an `AmygdalaError`.

    `warn` hears of a corrupt file. `wait` is how many seconds a write waits for other writers.
    """

    def __init__(
        self,
        path: str | Path,
        *,
        clock: Callable[[], float] = time.time,
        warn: Callable[[str], None] | None = None,
        wait: float = 60,
    ) -> None:
        self.path = Path(path).absolute()
        self._store = Store(self.path, lambda: format_time(datetime.fromtimestamp(clock(), UTC)), warn or _log, wait)
        self._reader = Reader(self._store)

    @classmethod
    def find(cls, cwd: str | Path | None = None, *, warn: Callable[[str], None] | None = None) -> Self:
        """The ledger of the project around `cwd`, whether or not it exists yet."""
        return cls(locate(cwd or Path.cwd(), os.environ), warn=warn)

    def assess(
        self,
        description: str,
        *,
        title: str | None = None,
        source: Source | str | None = None,
        source_id: str | None = None,
        severity: Severity | str | None = None,
        category: Category | str | None = None,
        recommendation: Recommendation | str | None = None,
        reason: str | None = None,
        mitigation_plan: Sequence[str] | None = None,
        assigned_to: str | None = None,
        related_ids: Sequence[str] | None = None,
        author: str | None = None,
    ) -> Incident:
        """Opens an incident. Triage fills in what is not given."""
        from amygdala_core.ledger.triage import PLANS, triage  # its patterns take a moment to compile

        description = values.required("description", description)
        title, author = values.text("title", title), values.text("author", author)
        rating = triage(
            f"{title}\n{description}" if title else description,
            severity=values.choice("severity", Severity, severity),
            category=values.choice("category", Category, category),
            recommendation=values.choice("recommendation", Recommendation, recommendation),
        )
        incident = Incident(
            id="",
            title=title or default_title(description),
            description=description,
            source=values.choice("source", Source, source) or Source.MANUAL,
            source_id=values.text("source_id", source_id),
            severity=rating.severity,
            category=rating.category,
            recommendation=rating.recommendation,
            reason=values.text("reason", reason) or rating.reason,
            mitigation_plan=tuple(values.steps(mitigation_plan)) or PLANS[rating.recommendation],
            assigned_to=values.text("assigned_to", assigned_to),
            related_ids=tuple(values.ids("related_ids", related_ids)),
        )
        with self._store.edit() as draft:
            if earlier := self._opened_already(draft.entries, incident):
                return earlier
            id = draft.new_id()
            entry = draft.entries[id] = incident.to_json() | {"id": id, "created_at": draft.now}
            change(entry, draft.now, {}, author and "incident assessed", author)
        return read_incident(id, entry)

    def update(
        self,
        id: str,
        *,
        description: str | None = None,
        title: str | None = None,
        severity: Severity | str | None = None,
        category: Category | str | None = None,
        recommendation: Recommendation | str | None = None,
        reason: str | None = None,
        mitigation_plan: Sequence[str] | None = None,
        assigned_to: str | None = None,
        related_ids: Sequence[str] | None = None,
    ) -> Incident:
        """Changes what is given and nothing else. An empty value clears an assignee, a reason or a list."""
        given = {
            "description": None if description is None else values.required("description", description),
            "title": None if title is None else values.required("title", title),
            "severity": values.choice("severity", Severity, severity),
            "category": values.choice("category", Category, category),
            "recommendation": values.choice("recommendation", Recommendation, recommendation),
            "reason": None if reason is None else values.text("reason", reason) or "",
            "mitigation_plan": None if mitigation_plan is None else values.steps(mitigation_plan),
            "related_ids": None if related_ids is None else values.ids("related_ids", related_ids),
        }
        changes: dict[str, object] = {name: value for name, value in given.items() if value is not None}
        if assigned_to is not None:
            changes["assigned_to"] = values.text("assigned_to", assigned_to)
        if not changes:
            raise values.invalid(f"nothing to update; give one of {', '.join(given)} or assigned_to")
        return self._edit([id], lambda _, entry, now: change(entry, now, changes))[0]

    def set_status(
        self, id: str, status: Status | str, *, note: str | None = None, author: str | None = None
    ) -> Incident:
        return self.set_status_many([id], status, note=note, author=author)[0]

    def set_status_many(
        self, ids: Iterable[str], status: Status | str, *, note: str | None = None, author: str | None = None
    ) -> builtins.list[Incident]:
        """One write: either every incident changes or none does."""
        wanted = values.choice("status", Status, status)
        if wanted is None:
            raise values.invalid(f"status is required: one of {', '.join(Status)}")
        note, author = values.text("note", note), values.text("author", author)

        def move(id: str, entry: Entry, now: str) -> None:
            before = read_incident(id, entry)
            if not before.status.may_become(wanted):
                others = [other for other in Status if other is not before.status and before.status.may_become(other)]
                way = f"it may become {', '.join(others)}" if others else "that is final, so assess a new incident"
                raise AmygdalaError("invalid_transition", f"{id} is {before.status} and cannot become {wanted}; {way}")
            changes: dict[str, object] = {"status": wanted}
            if wanted.final and not (before.final and before.resolved_at):
                changes["resolved_at"] = now
            change(entry, now, changes, note, author)

        return self._edit([ids] if isinstance(ids, str) else ids, move)

    def resolve(self, id: str, *, note: str | None = None, author: str | None = None) -> Incident:
        return self.set_status(id, Status.RESOLVED, note=note, author=author)

    def accept(self, id: str, *, note: str | None = None, author: str | None = None) -> Incident:
        return self.set_status(id, Status.ACCEPTED, note=note, author=author)

    def add_note(self, id: str, note: str, *, author: str | None = None) -> Incident:
        note, author = values.required("note", note), values.text("author", author)
        return self._edit([id], lambda _, entry, now: change(entry, now, {}, note, author))[0]

    def delete(self, id: str) -> Incident:
        """Returns the incident as it was."""
        self._require_file(id)
        with self._store.edit() as draft:
            incident = read_incident(id, self._entry(draft.entries, id))
            del draft.entries[id]
        return incident

    def get(self, id: str) -> Incident:
        return read_incident(id, self._entry(self._store.read(), id))

    def __iter__(self) -> Iterator[Incident]:
        """Every incident, in the file's order, which saves the time that `list` takes to sort them."""
        return iter(self._reader.incidents())

    def list(
        self,
        *,
        status_filter: Status | str | None = None,
        severity_filter: Severity | str | None = None,
        category_filter: Category | str | None = None,
        source_filter: Source | str | None = None,
        limit: int = 20,
    ) -> builtins.list[Incident]:
        """Newest first. A limit of 0 means all."""
        status = values.choice("status_filter", Status, status_filter)
        severity = values.choice("severity_filter", Severity, severity_filter)
        category = values.choice("category_filter", Category, category_filter)
        source = values.choice("source_filter", Source, source_filter)
        limit = values.count("limit", limit)
        found = self._reader.incidents()
        for name, wanted in ("status", status), ("severity", severity), ("category", category), ("source", source):
            if wanted:
                found = [incident for incident in found if getattr(incident, name) is wanted]
        dated = all(STANDARD.fullmatch(incident.created_at) for incident in found)
        found.sort(key=lambda incident: (incident.created_at if dated else "", id_number(incident.id)), reverse=True)
        return found[: limit or None]

    def summary(self) -> Summary:
        return Summary.of(self.list(limit=0))

    def _edit(self, ids: Iterable[str], change: Callable[[str, Entry, str], None]) -> builtins.list[Incident]:
        ids = [*dict.fromkeys(ids)]
        if not ids:
            return []
        self._require_file(ids[0])
        with self._store.edit() as draft:
            for id in ids:
                change(id, self._entry(draft.entries, id), draft.now)
        return [read_incident(id, draft.entries[id]) for id in ids]

    def _require_file(self, id: str) -> None:
        """A mistyped id must not leave a folder behind."""
        if not os.path.exists(self.path):
            self.get(id)

    def _opened_already(self, entries: Mapping[str, Entry], incident: Incident) -> Incident | None:
        """Every call opens a new incident. The guard's own ledger knows better."""
        return None

    def _entry(self, entries: Mapping[str, Entry], id: str) -> Entry:
        entry = entries.get(id)
        if isinstance(entry, dict):
            return entry
        number = id_number("risk-" + str(id).strip().lower().removeprefix("risk").lstrip("-_ "))
        meant = f"risk-{number:03}"
        hint = f"; did you mean {meant}?" if meant != id and meant in entries else ""
        if "@" in str(id):
            hint = "; a team's reviewer closes another machine's in the app"
        raise AmygdalaError("not_found", f"no incident {id!r} in {self.path}{hint}")


def change(
    entry: Entry, now: str, changes: Mapping[str, object], note: str | None = None, author: str | None = None
) -> None:
    """Touches only the named fields, so that unknown fields and values stay as they are."""
    changes = {**changes, "updated_at": now}
    if note:
        changes["notes"] = [*items_of(value_of(entry, "notes")), Note(ts=now, author=author, text=note).to_json()]
    for name, value in changes.items():
        entry[key_for(entry, name)] = value


def _log(message: str) -> None:
    import logging

    logging.getLogger("amygdala").warning(message)
