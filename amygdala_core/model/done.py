"""How a run of one of the project's required checks ended."""

from enum import StrEnum


class Sight(StrEnum):
    """What a command line lets one see of a check's result."""

    EXIT_CODE = "exit code"  # the step's is the check's
    SUCCESS = "success"  # the step succeeds only if the check does, and may fail for a later program
    ECHOED = "echoed"  # the exit code is printed last
    OUTPUT = "output"  # only the end of its output
    NONE = "none"
    BACKGROUND = "background"


class Result(StrEnum):
    RUNNING = "running"
    PASSED = "passed"
    FAILED = "failed"
    HIDDEN = "hidden"
    BACKGROUND = "background"
