"""Amygdala's public Python API. The names exported here are stable; every module below is private."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from amygdala_core._conversation import Conversation, Verdict
    from amygdala_core.ledger import Category, Incident, Ledger, Note, Recommendation, Severity, Source, Status, Summary
    from amygdala_core.model.errors import AmygdalaError

__all__ = [
    "AmygdalaError",
    "Category",
    "Conversation",
    "Incident",
    "Ledger",
    "Note",
    "Recommendation",
    "Severity",
    "Source",
    "Status",
    "Summary",
    "Verdict",
]

_MODULES = dict.fromkeys(__all__, "ledger") | {
    "AmygdalaError": "model.errors",
    "Conversation": "_conversation",
    "Verdict": "_conversation",
}


def __getattr__(name: str) -> object:
    # Loaded on first use, since the hook and the command line start often.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
