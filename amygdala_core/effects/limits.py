"""How much of a command we read before we give up and say so."""

import time

from amygdala_core.config.redaction import excerpt
from amygdala_core.model.effect import Cost, Effect, Kind, Target, Verb

SECONDS = 5.0  # to read and probe one step, unless the caller gives a deadline
CHARACTERS = 1_000_000  # in a command, a script or a value
CODE = 200_000  # characters of a program; a longer one is generated, and would use up the time
NESTING = 40  # scripts, functions, wrappers and substitutions inside each other
ROUNDS = 5_000  # of one loop
WORDS = 100_000  # that one word expands to

UNREADABLE = "unreadable"


class Unreadable(Exception):
    """The command is beyond a limit, which the message names."""

    def effect(self, command: str) -> Effect:
        target = Target(Kind.UNRESOLVED, excerpt(command, 80))
        return Effect(Verb.DELETE, UNREADABLE, (target,), Cost.HIGH, f"unknown, because the step {self}")


def unread_rest(script: str) -> list[Effect]:
    """Stands for what a client's script does beyond the limit."""
    beyond = Unreadable(f"runs a script of more than {CHARACTERS:,} characters")
    return [beyond.effect(script[:1000])] if len(script) > CHARACTERS else []


def check_time(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise Unreadable("takes longer to read than the time limit allows")


def halfway(deadline: float) -> float:
    """A deadline for one part, which leaves time for the rest."""
    return (time.monotonic() + deadline) / 2
