"""Which conversations need a person, across every project."""

import math
import os
from pathlib import PurePath

from amygdala_core.journal.statuses import Statuses
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.status import Status
from amygdala_core.review.context import Context


class StatusReview:
    def __init__(self, context: Context) -> None:
        self._context, self._stored = context, Statuses(context.journal)

    def recent(self, since: float = -math.inf, project: str = "", limit: int = -1) -> list[Status]:
        """The most urgent first. `project` is a folder or its name. `limit` keeps the latest to be active."""
        return self._stored.recent(self._context.clock(), since, self._projects(project) if project else None, limit)

    def of(self, conversation: int) -> Status:
        for status in self._stored.of([conversation], self._context.clock()):
            return status
        raise AmygdalaError("not_found", f"conversation {conversation} is not in the journal")

    def _projects(self, name: str) -> list[str]:
        """Those of that name, or else the one that holds the folder, or else those inside it."""
        known = [PurePath(root) for root in self._stored.projects()]
        folder = PurePath(os.path.realpath(self._context.cwd / os.path.expanduser(name)))
        found = [root for root in known if root.name == name]
        if not found and (folder in known or os.path.isdir(folder)):
            around = sorted(root for root in known if folder.is_relative_to(root))
            found = around[-1:] or [root for root in known if root.is_relative_to(folder)]
        elif not found:
            raise AmygdalaError("not_found", f"{name!r} is neither a folder nor the name of a project on record")
        return list(map(str, found))


def status_json(status: Status) -> dict[str, object]:
    """This shape is public: add fields, never change one."""
    from amygdala_core.review.receipts import receipt_json
    from amygdala_core.review.report import timestamp

    fields = {name: value for name, value in vars(status).items() if name != "key"}
    times = {name: timestamp(fields[name]) for name in ("started", "seen", "turn_began", "ended")}
    receipt = receipt_json(status.receipt) if status.receipt else None
    named = {"id": status.key, "number": status.id, "needs_person": status.state.needs_person, "receipt": receipt}
    return fields | times | named
