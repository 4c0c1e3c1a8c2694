"""Our own command line. The guard's hard rules decide what an agent may do with it."""

from amygdala_core.effects.invocation import Invocation, Reading, spelled
from amygdala_core.model.effect import GUARD_COMMAND, Cost, Effect, Kind, Target, Verb


def read(invocation: Invocation) -> Reading:
    arguments = tuple(Target(Kind.RESOURCE, spelled(word)) for word in invocation.argv[1:])
    return Reading([Effect(Verb.CHANGE, GUARD_COMMAND, arguments, Cost.NONE)])
