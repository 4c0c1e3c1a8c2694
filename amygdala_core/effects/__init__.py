"""Turns a tool call into effects."""
