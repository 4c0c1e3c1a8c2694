"""Turns a tool call into effects."""

from amygdala_core.effects.calls import effects_of

__all__ = ["effects_of"]
