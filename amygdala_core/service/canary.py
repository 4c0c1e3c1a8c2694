"""The doctor's test call. It does nothing if it runs, and the guard refuses it with a reply that it must work out."""

import hashlib
import os
import re
from contextlib import closing
from dataclasses import replace

from amygdala_core.config.home import Home
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Call, Event, Point, Tool
from amygdala_core.model.verdict import Level, Verdict

_COMMAND = re.compile(r"true amygdala-canary-[0-9a-f]{32}")
_ALWAYS_REFUSED = Call(Tool.SHELL, command="amygdala release hold-0")


def new_command() -> str:
    return f"true amygdala-canary-{os.urandom(16).hex()}"


def expected(home: Home, command: str) -> Verdict:
    """Neither an echo, an old answer nor a guard with another state folder gives this."""
    reply = hashlib.sha256(command.encode() + os.fsencode(os.path.realpath(home.state))).hexdigest()[:32]
    return Verdict(Level.REFUSE, f"Amygdala answers the canary: {reply}")


def answer(home: Home, event: Event) -> Verdict | None:
    """None for any other event. The guard first rehearses a refusal, which needs the parser and the catalog."""
    if not (event.point is Point.BEFORE and event.call and _COMMAND.fullmatch(event.call.command)):
        return None
    from amygdala_core.guard.commit import Store
    from amygdala_core.guard.guard import Guard

    with closing(Guard(home, Store.in_memory())) as guard:
        if guard.handle(replace(event, call=_ALWAYS_REFUSED)).level is not Level.REFUSE:
            raise AmygdalaError("conflict", "the guard did not refuse a step that a hard rule forbids")
    return expected(home, event.call.command)
