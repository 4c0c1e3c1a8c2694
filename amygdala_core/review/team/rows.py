"""The team's rows as the records that the screens know. A machine can write anything, so the team's columns win."""

import base64
import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from amygdala_core.ledger import Severity, Source
from amygdala_core.ledger import Status as IncidentStatus
from amygdala_core.ledger.incident import Note
from amygdala_core.ledger.times import format_time
from amygdala_core.model.hold import Hold, HoldState
from amygdala_core.model.status import Status
from amygdala_core.review.filed import Filed
from amygdala_core.team import records

Row = Mapping[str, Any]

_BY_A_PERSON = (HoldState.RELEASED, HoldState.REDEEMED, HoldState.DENIED)
_LAST_MOMENT = 2**35  # in the year 3058; no calendar has every float


def team_id(local_id: str, row: Row) -> str:
    """`hold-1@box:k3xq7a`. The tag stands for the journal, since containers that share a URL each have a hold-1."""
    tag = base64.b32encode(hashlib.sha256(row["origin"].encode()).digest())[:6].decode().lower()
    return local_id and f"{local_id}@{row['member']}:{tag}"


def hold_from(row: Row) -> Hold:
    told = records.hold_in(row["shown"], row["progress"])
    if not re.fullmatch(r"hold-[1-9][0-9]{0,14}", row["local_id"]):  # a decision on `hold-01` would go to hold-1
        raise ValueError("not a hold's id")
    _check_times(row["opened_at"], told.decided_at, told.waiting_until, *(each.at for each in told.attempts))
    hold = replace(
        told,
        id=team_id(row["local_id"], row),
        machine=row["member"],
        project=row["project"],
        revision=row["revision"],
        state=HoldState(row["state"]),
        opened_at=row["opened_at"],
        ledger=str(_ledger(told.ledger, row)),
        incident=team_id(told.incident, row),
    )
    if row["overdue"]:
        return replace(hold, decided_by="", reason=f"{hold.machine} has stopped reporting on it")
    if row["reviewer"]:
        decision = {name: row[name] for name in ("reason", "for_conversation", "decided_at")}
        return replace(hold, decided_by=row["reviewer"], waiting_until=None, **decision)
    if hold.state in _BY_A_PERSON:  # at that machine, by its own account
        return replace(hold, decided_by=f"{told.decided_by or 'someone'} on {hold.machine}")
    return hold


def incident_from(row: Row) -> Filed:
    """With the triage that its machine has yet to apply."""
    told = records.incident_from(json.loads(row["record"]))
    waiting: Sequence[Row] = row["triage"] or ()
    notes = (Note(ts=_stamp(each["at"]), author=each["reviewer"], text=each["note"]) for each in waiting)
    changes = {
        "id": team_id(row["local_id"], row),
        "severity": Severity(row["severity"]),
        "status": IncidentStatus(row["status"]),
        "notes": (*told.notes, *(note for note in notes if note.text)),
    }
    if told.source is Source.GUARD:
        changes["source_id"] = team_id(told.source_id or "", row)
    if waiting and IncidentStatus(row["status"]).final and not told.resolved_at:
        changes["resolved_at"] = _stamp(waiting[-1]["at"])
    project = row["project"].rpartition("/")[2]
    return Filed(told.model_copy(update=changes), project, _ledger(row["ledger"], row), row["member"], row["id"])


def status_from(row: Row) -> Status:
    told = records.status_from(json.loads(row["record"]))
    _check_times(told.started, told.seen, told.turn_began, told.ended)
    held, colon, command = told.why.partition(":")
    return replace(
        told,
        machine=row["member"],
        project=row["project"],
        why=team_id(held, row) + colon + command if held in told.holds else told.why,
        holds=tuple(team_id(each, row) for each in told.holds),
    )


def _ledger(path: str, row: Row) -> Path:
    """A name that no other ledger has. It is never opened."""
    return Path(f"{team_id('ledger', row)}/{path}")


def _check_times(*moments: float | None) -> None:
    if not all(moment is None or 0 <= moment < _LAST_MOMENT for moment in moments):
        raise ValueError("not a time")


def _stamp(moment: float) -> str:
    return format_time(datetime.fromtimestamp(moment, UTC))
