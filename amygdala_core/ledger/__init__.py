"""Incidents: their model, triage and lifecycle, and the JSON file shared with NERVous."""

from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from amygdala_core.ledger.actions import ACTIONS, Action, Argument, perform

__all__ = [
    "ACTIONS",
    "Action",
    "Argument",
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
    "perform",
]


def __getattr__(name: str) -> object:
    # The actions are loaded on first use, since the app and the guard need none of them.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import amygdala_core.ledger.actions as actions

    return getattr(actions, name)
