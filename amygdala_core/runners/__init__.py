"""Reads what test runners, linters and builds print."""

from amygdala_core.runners.reading import kinds_run, read_run

__all__ = ["kinds_run", "read_run"]
