"""What leaves a machine, as JSON, and the way back. All that is withheld or redacted is decided here."""

import dataclasses
import json
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from amygdala_core.config.redaction import redact
from amygdala_core.ledger import Incident
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.hold import Case, Hold
from amygdala_core.model.status import Status

Record = dict[str, Any]
_T = TypeVar("_T")
_DOCUMENT_BYTES, _LABEL_BYTES = 1_000_000, 1_000  # the schema's limits


def of_hold(hold: Hold) -> Record:
    """Of the user's words, only those that the hold quotes: one sentence, or else the start and end of the request."""
    case = dataclasses.replace(hold.case, task="" if hold.case.quote else hold.case.task)
    return _fit(dataclasses.asdict(dataclasses.replace(hold, case=case)))


def of_status(status: Status) -> Record:
    """Without the prompt and the reply."""
    return _fit(dataclasses.asdict(dataclasses.replace(status, task="", reply="")))


def of_incident(incident: Incident) -> Record:
    return _fit(incident.to_json())


def document(record: Record) -> str:
    """A record as a column holds it. One that is too large has its longest texts and lists cut."""
    most = _DOCUMENT_BYTES // 10
    while len(written := json.dumps(record, separators=(",", ":"))) > _DOCUMENT_BYTES:
        record, most = _cut(record, most), most // 2
    return written


def label(name: str) -> str:
    return text(name).encode()[-_LABEL_BYTES:].decode(errors="ignore")


def hold_in(shown: str, progress: str) -> Hold:
    """From a row's two columns. Of the case, only the evidence is taken from the one that its machine can rewrite."""
    hold, case = hold_from(_parsed(progress)), case_from(_parsed(shown))
    latest = {(each.evidence, each.text): each for each in hold.case.requirements}
    requirements = tuple(latest.get((each.evidence, each.text), each) for each in case.requirements)
    case = dataclasses.replace(case, requirements=requirements, citation=hold.case.citation)
    return dataclasses.replace(hold, case=case)


def hold_from(record: object) -> Hold:
    return _read(Hold, record)


def case_from(record: object) -> Case:
    return _read(Case, record)


def status_from(record: object) -> Status:
    return _read(Status, record)


def incident_from(record: object) -> Incident:
    return _read(Incident, record)


def text(value: str) -> str:
    """Redacted, and without what PostgreSQL refuses: NUL and halves of surrogate pairs."""
    return redact(value).encode(errors="replace").decode().replace("\0", "\ufffd")


def _fit(record: Record) -> Record:
    return {key: _fit_value(each) for key, each in record.items()}


def _fit_value(value: object) -> object:
    if isinstance(value, dict):
        return _fit(value)
    if isinstance(value, tuple | list):
        return list(map(_fit_value, value))
    return text(str(value)) if isinstance(value, str) and value else value


def _cut(value: Any, most: int) -> Any:
    if isinstance(value, dict):
        return {key: _cut(each, most) for key, each in value.items()}
    if isinstance(value, list):
        return [_cut(each, most) for each in value[: most // 10 + 1]]
    return f"{value[:most]} […]" if isinstance(value, str) and len(value) > most else value


def _parsed(written: str) -> object:
    try:
        return json.loads(written)
    except (ValueError, RecursionError):
        return None


def _read(kind: type[_T], record: object) -> _T:
    """A member can write anything into its own rows, so each is checked."""
    try:
        found: _T = _adapter(kind).validate_python(record)  # type: ignore[arg-type]
    except ValidationError as error:
        raise AmygdalaError("storage", f"a shared {kind.__name__.lower()} cannot be read") from error
    return found


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
