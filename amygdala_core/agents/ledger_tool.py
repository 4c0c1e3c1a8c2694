"""The ledger's actions as a tool of an agent, which must not answer for the reviewer."""

from collections.abc import Mapping

from amygdala_core.ledger import Incident, Ledger, Summary
from amygdala_core.ledger.actions import perform
from amygdala_core.ledger.guarded import forbidden
from amygdala_core.model.errors import AmygdalaError


def perform_as_agent(
    ledger: Ledger, action: str, arguments: Mapping[str, object]
) -> Incident | list[Incident] | Summary:
    """`perform`, but what only a person may do fails with the code `forbidden`."""
    if why := forbidden(ledger, str(action), arguments):
        way = "leave source out" if action == "assess" else "add a note to it, and tell the user"
        raise AmygdalaError("forbidden", f"{why}; {way}")
    return perform(ledger, action, arguments)
