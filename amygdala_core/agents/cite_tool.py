"""`cite`, as a command and as a tool: the agent releases a hold by quoting where the user asked for its step."""

import os
import time
from collections.abc import Mapping
from contextlib import closing

from amygdala_core.config.home import Home
from amygdala_core.guard.holds import lifecycle
from amygdala_core.guard.holds.incidents import Incidents
from amygdala_core.journal import Journal
from amygdala_core.ledger.actions import Action, Argument
from amygdala_core.model.errors import AmygdalaError

CITE = Action(
    "Release a held step by quoting where the user asked for it, in any language. Only if the hold's note offers it.",
    (
        Argument("hold", "The hold, such as hold-3.", required=True),
        Argument("words", "The user's exact words, which name the target.", required=True),
    ),
)


def cite(home: Home, arguments: Mapping[str, object]) -> dict[str, str]:
    id, words = arguments.get("hold"), arguments.get("words")
    if len(arguments) != 2 or not (isinstance(id, str) and isinstance(words, str) and words.strip()):
        raise AmygdalaError("invalid_arg", "cite takes two texts: hold, such as hold-3, and the user's exact words")
    with closing(Journal(home.journal if os.path.exists(home.journal) else None)) as journal:
        hold = lifecycle.cite(journal, id, words, time.time())
        Incidents(journal, time.time).follow(hold)
    return {"id": hold.id, "state": hold.state, "citation": hold.case.citation, "message": hold.retry_line}
