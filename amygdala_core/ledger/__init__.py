"""Incidents: their model, triage and lifecycle, and the JSON file shared with NERVous."""

from amygdala_core.ledger.incident import (
    Category,
    Incident,
    Note,
    Recommendation,
    Severity,
    Source,
    Status,
    Summary,
)
from amygdala_core.ledger.ledger import Ledger
from amygdala_core.ledger.location import locate, nervous_ledgers
from amygdala_core.ledger.times import parse_time

__all__ = [
    "Category",
    "Incident",
    "Ledger",
    "Note",
    "Recommendation",
    "Severity",
    "Source",
    "Status",
    "Summary",
    "locate",
    "nervous_ledgers",
    "parse_time",
]
