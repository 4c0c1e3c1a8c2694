"""Reads what test runners, linters and builds print."""

from amygdala_core.judge.runners.reading import kinds_run, read_run
from amygdala_core.model.run import Run, RunKind

__all__ = ["Run", "RunKind", "kinds_run", "read_run"]
