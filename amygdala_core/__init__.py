"""Amygdala's public Python API. The names exported here are stable; every module below is private."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from amygdala_core.ledger import Incident, Ledger, Summary
    from amygdala_core.model.errors import AmygdalaError

__all__ = ["AmygdalaError", "Incident", "Ledger", "Summary"]

_MODULES = {"AmygdalaError": "model.errors", "Incident": "ledger", "Ledger": "ledger", "Summary": "ledger"}


def __getattr__(name: str) -> object:
    # Loaded on first use, since the hook and the command line start often.
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
