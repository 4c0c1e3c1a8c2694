"""Turns an event into a verdict."""

from amygdala_core.guard.guard import Guard

__all__ = ["Guard"]
