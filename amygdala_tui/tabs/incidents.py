"""The Incidents tab: every project's ledger, and triage of one incident or of all that are marked."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from typing import Any, ClassVar

from textual.binding import BindingType
from textual.content import Content

from amygdala_core.ledger import Incident, Severity, Status
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.review import Review
from amygdala_core.review.filed import Filed
from amygdala_core.review.incidents import LedgerFile, Triage
from amygdala_tui.keys import Keymap, bindings
from amygdala_tui.phrases import line, stack
from amygdala_tui.screens.dialog import Confirm, Prompt
from amygdala_tui.tabs import incident_view
from amygdala_tui.tabs.base import Tab
from amygdala_tui.text import counted
from amygdala_tui.themes import KEY, MUTED
from amygdala_tui.widgets.row_list import Cells, Row
from amygdala_tui.widgets.sheet import Field

_RANK = {severity: rank for rank, severity in enumerate(Severity)}
_LISTED = 200  # marked incidents that a dialog names; its title has the full count
_WITH_HOLD = "Decide in Held"  # the section of those that are one item with a pending hold

_Ranked = tuple[tuple[int, str, int, str], Row[Filed]]


class IncidentsTab(Tab[Filed]):
    BINDINGS: ClassVar[list[BindingType]] = bindings("incidents")

    SCOPE = "incidents"
    LIST_TITLE = "Unresolved"
    FACETS = ("severity", "status", "project", "category", "source", "assigned", "machine")

    def __init__(self, review: Review, keymap: Keymap) -> None:
        super().__init__(review, keymap)
        self._files: dict[LedgerFile, list[_Ranked]] = {}
        self._known: dict[int, _Ranked] = {}  # by the identity of the incident, which lasts until its entry changes
        self._shared: Sequence[Filed] = ()
        self._ordered: Sequence[Row[Filed]] = ()
        self._badge = Content()
        self._held: frozenset[tuple[Path, str]] = frozenset()
        self._last: tuple[Triage, list[Row[Filed]]] | None = None

    def load(self) -> Sequence[Row[Filed]]:
        """Reads only the files that changed, because every step of an agent changes the journal."""
        ledgers = self.review.incidents.ledgers()
        files = {each: self._files[each] if each in self._files else self._rows_of(each) for each in ledgers}
        held, shared = self.review.incidents.held(), self.review.incidents.shared()
        if files.keys() != self._files.keys() or held != self._held or shared is not self._shared:
            self._files, self._held, self._shared = files, held, shared
            others = [self._known.get(id(each.incident)) or _ranked(each) for each in shared]
            self._known = {id(each[1].item.incident): each for ranked in (*files.values(), others) for each in ranked}
            rows = (self._placed(row) for _, row in sorted(self._known.values(), key=itemgetter(0), reverse=True))
            self._ordered = sorted(rows, key=lambda row: (row.item.incident.final, bool(row.section)))
            unresolved = [row.item.incident for row in self._ordered if not row.section]
            critical = [incident.severity for incident in unresolved].count(Severity.CRITICAL)
            self._badge = line(f"{len(unresolved):,}" if unresolved else "", "bold")
            self._badge += line(f" ({critical:,} critical)" if critical else "", "$error")
        return self._ordered

    def cells(self, row: Row[Filed]) -> Cells:
        return incident_view.cells(row.item, self.review.clock())

    def detail(self, item: Filed) -> tuple[str, list[Field]]:
        return incident_view.title(item), incident_view.detail(item, self.review.clock())

    def idle(self) -> list[Field]:
        advice = f"A hold that waits is in Held. To record a risk yourself, press {self.keymap['incidents.new']} or run"
        example = line('  amygdala assess description="The backup job has failed twice"', KEY)
        return [Field("", line("No incident is unresolved.", "bold")), Field("", stack(line(advice, MUTED), example))]

    def badge(self) -> Content:
        return self._badge

    def hints(self) -> list[str]:
        filed = self.current
        if self.rows.marks:
            names = ["acknowledge", "resolve", "accept", "cancel", "mark"]
            return [*(f"incidents.{name}" for name in names), "list.clear"]
        if filed is None:
            names = ["new"]
        elif filed.incident.final:
            names = ["comment", "new"] if filed.machine else ["comment", "edit", "delete", "new"]
        else:
            first = "acknowledge" if filed.incident.status is Status.OPEN else "mitigate"
            names = [first, "resolve", "accept", "comment", "mark", "new"]
        if filed and (filed.path, filed.hold) in self._held:
            names = ["open_link", "comment", "new"]
        elif filed and (filed.hold if filed.machine else any(map(filed.origin, ("hold", "copy", "claim")))):
            names.append("open_link")
        return [*(f"incidents.{name}" for name in ["undo"] * bool(self._last) + names), "list.filter"]

    def tick(self) -> None:
        super().tick()
        if self._last and self.review.clock() > self._last[0].until:
            self._last = None
            self.redraw()

    def clipping(self, item: Filed) -> tuple[str, str]:
        incident = item.incident
        return incident.id, f"{incident.id} ({incident.severity}, {incident.status}): {incident.description}"

    def urgent(self, item: Filed) -> bool:
        """An incident of the guard's has already rung as a hold."""
        incident = item.incident
        return incident.severity is Severity.CRITICAL and incident.status is Status.OPEN and not item.hold

    def action_acknowledge(self) -> None:
        self._advance(Status.ACKNOWLEDGED)

    def action_mitigate(self) -> None:
        self._advance(Status.MITIGATING)

    def action_escalate(self) -> None:
        self._advance(Status.ESCALATED)

    async def action_resolve(self) -> None:
        await self._close_as(Status.RESOLVED, "resolve", "What was done? Optional.")

    async def action_accept(self) -> None:
        await self._close_as(Status.ACCEPTED, "accept", "Why is the risk worth taking?", "Accepting needs a reason.")

    async def action_cancel(self) -> None:
        await self._close_as(Status.CANCELLED, "cancel the incident", "Why does it not apply? Optional.")

    def action_undo(self) -> None:
        if not self._last:
            self.say("There is no triage of a moment ago to undo.", trouble=True)
            return
        (triage, rows), self._last = self._last, None

        def undone() -> None:
            self.say(f"Undone for {_subject(rows)}.")
            self.expect(rows[0].key)

        self.perform(lambda: self.review.incidents.take_back(triage), undone)

    async def action_comment(self) -> None:
        if filed := self.current:
            dialog = Prompt(
                self.keymap,
                f"Note on {incident_view.title(filed)}",
                incident_view.listing([filed]),
                lambda text: self.review.incidents.comment(filed, text),
                verb="add the note",
                placeholder="A note for the timeline",
                missing="The note is empty.",
            )
            await self.ask(dialog, lambda: self.say(f"Noted on {incident_view.title(filed)}."))

    async def action_new(self) -> None:
        if not (here := await self.fetch(lambda: self.review.incidents.ledgers()[0])):
            return
        made: list[Incident] = []
        await self._fill_in(
            f"New incident in {here.project}",
            None,
            lambda fields: made.append(self.review.incidents.assess(here.path, **fields)),
            lambda: self._opened(here, *made),
        )

    async def action_edit(self) -> None:
        if (filed := self.current) and self.is_here(filed.machine, "Its ledger"):
            await self._fill_in(
                f"Edit {incident_view.title(filed)}",
                filed.incident,
                lambda changes: changes and self.review.incidents.edit(filed, changes),
                lambda: self.say(f"Saved {incident_view.title(filed)}."),
            )

    async def action_delete(self) -> None:
        if (filed := self.current) and self.is_here(filed.machine, "Its ledger"):
            title = f"Delete {incident_view.title(filed)}"
            fields = [*incident_view.listing([filed]), Field("", line("Its notes go with it, for good.", MUTED))]
            dialog = Confirm(self.keymap, title, fields, "delete", lambda: self.review.incidents.delete(filed))
            await self.ask(dialog, lambda: self.say(f"Deleted {incident_view.title(filed)}."))

    def action_mark(self) -> None:
        if row := self.rows.current:
            self.rows.marks ^= {row.key}
            self.action_down()

    def action_mark_all(self) -> None:
        unresolved = {row.key for row in self.rows.rows if not row.section}
        self.rows.marks = set() if self.rows.marks == unresolved else unresolved
        self.rows.refresh()
        self.redraw()

    async def action_open_link(self) -> None:
        if (filed := self.current) and filed.hold:
            self.post_message(self.Jump("held", filed.hold, filed.hold))
        elif filed and not self.is_here(filed.machine, "What it is about"):
            return
        elif filed and (copy := filed.origin("copy")):
            await self.offer_undo(lambda: self.review.undoable(copy))
        elif filed and (claim := filed.origin("claim")):
            if found := await self.fetch(lambda: self.review.incidents.conversation_of(claim)):
                self.post_message(self.Jump("activity", f"conversation-{found}", f"The conversation of {claim}"))
        elif filed:
            self.say(f"{incident_view.title(filed)} has no hold, claim or safety copy to open.", trouble=True)

    async def _fill_in(
        self,
        title: str,
        incident: Incident | None,
        save: Callable[[dict[str, Any]], object],
        then: Callable[[], object],
    ) -> None:
        from amygdala_tui.screens.incident_form import IncidentForm  # its text area would delay the first frame

        await self.ask(IncidentForm(self.keymap, title, incident, save), then)

    def _rows_of(self, ledger: LedgerFile) -> list[_Ranked]:
        try:
            incidents = self.review.incidents.read(ledger.path)
        except AmygdalaError as error:  # one unreadable ledger must not hide the others
            self.say(str(error), trouble=True)
            return []
        renamed = any(each.path == ledger.path and each.project != ledger.project for each in self._files)
        known = {} if renamed else self._known
        return [known.get(id(each)) or _ranked(Filed(each, ledger.project, ledger.path)) for each in incidents]

    def _placed(self, row: Row[Filed]) -> Row[Filed]:
        held = not row.section and (hold := row.item.hold) and (row.item.path, hold) in self._held
        return replace(row, section=_WITH_HOLD) if held else row

    def _chosen(self, status: Status) -> list[Row[Filed]]:
        """The marked rows, or else the current one, without those that cannot take the status."""
        marked = [row for row in self.rows.rows if row.key in self.rows.marks]
        rows = marked or ([self.rows.current] if self.rows.current else [])
        able = [row for row in rows if not row.item.incident.final and row.item.incident.status.may_become(status)]
        if len(rows) == 1 and not able:
            incident = rows[0].item.incident
            self.say(f"{incident.id} is {incident.status} and cannot become {status}.", trouble=True)
        elif len(able) < len(rows):
            self.say(
                f"Left out {counted(len(rows) - len(able), 'incident')} that cannot become {status}.", trouble=True
            )
        return able

    def _advance(self, status: Status) -> None:
        if rows := self._chosen(status):
            self.perform(lambda: self._set_status(rows, status, ""), lambda: self._triaged(rows, status))

    async def _close_as(self, status: Status, verb: str, placeholder: str, missing: str = "") -> None:
        """Enter closes one incident. Several are closed only by the key that confirms."""
        if not (rows := self._chosen(status)):
            return
        title = f"{verb.split()[0].capitalize()} {_subject(rows)}"
        listing, notes = incident_view.listing([row.item for row in rows[:_LISTED]]), list[str]()

        def close(note: str) -> None:
            self._set_status(rows, status, note)

        def closed() -> None:
            self._triaged(rows, status)

        def confirm() -> None:
            fields = [Field("NOTE", line(notes[0])), *listing]
            dialog = Confirm(self.keymap, f"{title}?", fields, title.lower(), lambda: close(notes[0]))
            self.call_later(self.ask, dialog, closed)

        work, then, verb = (close, closed, verb) if len(rows) == 1 else (notes.append, confirm, "go on")
        await self.ask(
            Prompt(self.keymap, title, listing, work, verb=verb, placeholder=placeholder, missing=missing), then
        )

    def _set_status(self, rows: list[Row[Filed]], status: Status, note: str) -> None:
        triage = self.review.incidents.set_status([row.item for row in rows], status, note)
        self._last = None if any(row.item.machine for row in rows) else (triage, rows)

    def _triaged(self, rows: list[Row[Filed]], status: Status) -> None:
        way_back = f" Press {self.keymap['incidents.undo']} to undo." if self._last else ""
        self.say(f"{_subject(rows)}: {status}.{way_back}")
        keys = {row.key for row in rows}
        self.rows.marks.clear()
        current = self.rows.current
        if current and status.final and current.key in keys:
            left = [row for row in self.rows.rows if not row.section and row.key not in keys]
            place = max(map(_order, rows))
            after = next((row for row in left if _order(row) < place), left[-1] if left else None)
            self.rows.select(after.key if after else None)
        self.rows.refresh()
        self.redraw()

    def _opened(self, ledger: LedgerFile, incident: Incident) -> None:
        self.say(f"Opened {incident.id} as {incident.severity}.")
        self.expect(f"{ledger.path}#{incident.id}")


def _ranked(filed: Filed) -> _Ranked:
    row = _row(filed)
    return _order(row), row


def _row(filed: Filed) -> Row[Filed]:
    incident = filed.incident
    notes = (note.text for note in incident.notes)
    text = " ".join(
        [incident.id, filed.project, incident.title, incident.description, incident.source_id or "", *notes]
    )
    facets = {
        "severity": incident.severity,
        "status": incident.status,
        "project": filed.project,
        "category": incident.category,
        "source": incident.source,
        "assigned": incident.assigned_to or "",
        "machine": filed.machine,
    }
    return Row(f"{filed.path}#{incident.id}", filed, "Closed" if incident.final else "", text.casefold(), facets)


def _order(row: Row[Filed]) -> tuple[int, str, int, str]:
    """Descending: the unresolved by severity and then newest, the closed by when they were closed."""
    incident = row.item.incident
    if incident.final:
        return -1, incident.resolved_at or incident.updated_at, len(incident.id), incident.id
    return _RANK[incident.severity], incident.created_at, len(incident.id), incident.id


def _subject(rows: list[Row[Filed]]) -> str:
    return incident_view.title(rows[0].item) if len(rows) == 1 else counted(len(rows), "incident")
