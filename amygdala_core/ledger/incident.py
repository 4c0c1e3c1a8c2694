"""What an incident is, and how its status may change."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Severity(StrEnum):
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"
    CRITICAL = "critical"


class Category(StrEnum):
    BLOCKER = "blocker"
    SECURITY = "security"
    DATA_LOSS = "data_loss"
    REGRESSION = "regression"
    DEPENDENCY = "dependency"
    SCOPE = "scope"
    POLICY = "policy"
    UNCERTAINTY = "uncertainty"
    UNKNOWN = "unknown"


class Recommendation(StrEnum):
    CONTINUE = "continue"
    RETRY = "retry"
    PAUSE = "pause"
    REPLAN = "replan"
    CONVENE_MAGI = "convene_magi"
    HUMAN_REVIEW = "human_review"
    STOP = "stop"


class Source(StrEnum):
    MANUAL = "manual"
    AXON = "axon"
    CORTEX = "cortex"
    CEREBEL = "cerebel"
    GANGLION = "ganglion"
    LION = "lion"
    SYNAPSE = "synapse"
    MAGI = "magi"
    GUARD = "guard"


class Status(StrEnum):
    OPEN = "open"
    ACKNOWLEDGED = "acknowledged"
    MITIGATING = "mitigating"
    ESCALATED = "escalated"
    RESOLVED = "resolved"
    ACCEPTED = "accepted"
    CANCELLED = "cancelled"

    @property
    def final(self) -> bool:
        return self in _FINAL

    def may_become(self, other: "Status") -> bool:
        if other is self or self is Status.OPEN:
            return True
        return not self.final and other not in (Status.OPEN, Status.ACKNOWLEDGED)


_FINAL = frozenset({Status.RESOLVED, Status.ACCEPTED, Status.CANCELLED})
_HALTING = (Recommendation.PAUSE, Recommendation.STOP, Recommendation.HUMAN_REVIEW, Recommendation.CONVENE_MAGI)
_RECENT = 10


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    def to_json(self) -> dict[str, Any]:
        # Pydantic's JSON mode rejects half a surrogate pair, which a title cut by NERVous can end in.
        return {name: _plain(value) for name, value in self}


def _plain(value: object) -> object:
    if isinstance(value, _Record):
        return value.to_json()
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {str(key): item for key, item in value.items()}
    return value.value if isinstance(value, StrEnum) else value


class Note(_Record):
    ts: str
    author: str | None = None
    text: str


class Incident(_Record):
    """Times look like `2026-12-25T05:46:19.805Z`. One that could be read in two ways stays as it was written."""

    id: str
    title: str
    description: str
    source: Source = Source.MANUAL
    source_id: str | None = None
    severity: Severity = Severity.MEDIUM
    category: Category = Category.UNKNOWN
    status: Status = Status.OPEN
    recommendation: Recommendation = Recommendation.PAUSE
    reason: str = ""
    mitigation_plan: tuple[str, ...] = ()
    assigned_to: str | None = None
    related_ids: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    created_at: str = ""
    updated_at: str = ""
    resolved_at: str | None = None

    @property
    def final(self) -> bool:
        return self.status.final

    @property
    def needs_attention(self) -> bool:
        return not self.final and (
            self.severity in (Severity.HIGH, Severity.CRITICAL) or self.recommendation in _HALTING
        )


class Summary(_Record):
    total: int
    by_status: dict[Status, int]
    by_severity: dict[Severity, int]
    open_critical: tuple[str, ...]
    needs_attention: tuple[Incident, ...]
    recent: tuple[Incident, ...]

    @classmethod
    def of(cls, newest_first: Sequence[Incident]) -> Self:
        statuses = Counter(incident.status for incident in newest_first)
        severities = Counter(incident.severity for incident in newest_first)
        waiting = tuple(incident for incident in newest_first if incident.needs_attention)
        return cls(
            total=len(newest_first),
            by_status={status: statuses[status] for status in Status},
            by_severity={severity: severities[severity] for severity in Severity},
            open_critical=tuple(incident.id for incident in waiting if incident.severity is Severity.CRITICAL),
            needs_attention=waiting,
            recent=tuple(newest_first[:_RECENT]),
        )

    def to_json(self) -> dict[str, Any]:
        whole = super().to_json()
        brief = ("id", "title", "severity", "recommendation")
        return whole | {"needs_attention": [{name: item[name] for name in brief} for item in whole["needs_attention"]]}


def default_title(description: str) -> str:
    line = " ".join(description.split())
    return line if len(line) <= 80 else line[:80] + "…"
