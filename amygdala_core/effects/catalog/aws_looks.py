"""Names the AWS operation that shows what a destructive one would remove."""

import shlex
from collections.abc import Sequence
from itertools import takewhile

from amygdala_core.effects.catalog.cloud_words import things
from amygdala_core.effects.invocation import spelled
from amygdala_core.effects.options import values_apart
from amygdala_core.effects.tables import table

NO_LOOK = "help  # then run one of its describe-, list- or get- operations that shows this"


def look_for(command: Sequence[str], argv: Sequence[str]) -> str:
    """The operation and its flags, quoted for a shell. `command` is the step's service and operation."""
    for row in table("aws_looks").get(command[0], ()) if command else ():
        thing, _, look = (part.strip() for part in row.rpartition(":"))
        if look and things(f"get-{thing}" if thing else look.split()[0]) == things(command[-1]):
            return shlex.join(map(spelled, _filled(look, argv))) or NO_LOOK
    return NO_LOOK


def _filled(row: str, argv: Sequence[str]) -> list[str]:
    """The look with the step's values, or nothing if one that it needs is missing."""
    words = values_apart(argv)
    name, *flags = row.split()
    look = [name]
    for wanted in flags:
        flag = wanted.strip("[]")
        after = words[words.index(flag) + 1 :] if flag in words else []
        if values := list(takewhile(lambda word: not word.startswith("--"), after)):
            look += [flag, *values]
        elif flag == wanted:
            return []
    return look
