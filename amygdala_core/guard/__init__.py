"""Turns an event into a verdict."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from amygdala_core.guard.guard import Guard

__all__ = ["Guard"]


def __getattr__(name: str) -> object:
    # Loaded on first use: a reviewer needs a few of these modules, and none of the checks.
    if name != "Guard":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from amygdala_core.guard.guard import Guard

    return Guard
