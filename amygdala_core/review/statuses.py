"""Which conversations need a person, across every project."""

import math
import os
from collections.abc import Iterable
from pathlib import PurePath

from amygdala_core.journal.activity import Search
from amygdala_core.journal.statuses import Statuses
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.status import AgentState, Status
from amygdala_core.review.context import Context


class StatusReview:
    def __init__(self, context: Context) -> None:
        self._context, self._stored = context, Statuses(context.journal)

    def recent(self, since: float = -math.inf, project: str = "", limit: int = -1) -> list[Status]:
        """The most urgent first. `project` is a folder or its name. `limit` keeps the latest to be active."""
        shared = self._context.members.statuses(since) if self._context.members else []
        roots = self._projects(project) if project else None
        if project and shared:
            names = {project, *self._remotes(project, roots or ())}
            shared = [each for each in shared if names & {each.project, PurePath(each.project).name}]
        if project and roots is None and not shared:
            raise AmygdalaError("not_found", f"{project!r} is neither a folder nor the name of a project on record")
        found = self._stored.recent(self._context.clock(), since, roots or [] if project else None, limit)
        if limit >= 0:
            shared = sorted(shared, key=lambda each: (not each.holds, -each.seen))[:limit]
        return sorted(found + shared, key=lambda each: ([*AgentState].index(each.state), -each.seen))

    def shared(self, search: Search) -> list[Status]:
        """The other members' that a filter finds. Their steps are not shared, so no kind or verdict is."""
        if not self._context.members or search.kind or search.verdict:
            return []
        return [
            each
            for each in self._context.members.statuses(-math.inf)
            if all(word in f"{each.agent} {each.project} {each.machine}".lower() for word in search.words)
            and PurePath(each.project).name.casefold().startswith(search.project or "")
            and each.agent.casefold().startswith(search.agent or "")
        ]

    def of(self, conversation: int) -> Status:
        for status in self._stored.of([conversation], self._context.clock()):
            return status
        raise AmygdalaError("not_found", f"conversation {conversation} is not in the journal")

    def _projects(self, name: str) -> list[str] | None:
        """Those of that name, or else the one that holds the folder, or else those inside it. None: it is neither."""
        known = [PurePath(root) for root in self._stored.projects()]
        folder = PurePath(os.path.realpath(self._context.cwd / os.path.expanduser(name)))
        found = [root for root in known if root.name == name]
        if not found and (folder in known or os.path.isdir(folder)):
            around = sorted(root for root in known if folder.is_relative_to(root))
            found = around[-1:] or [root for root in known if root.is_relative_to(folder)]
        elif not found:
            return None
        return list(map(str, found))

    def _remotes(self, name: str, roots: Iterable[str]) -> set[str]:
        """How the team knows those projects, and the one in that folder."""
        from amygdala_core.team.projects import project_of

        folder = os.path.realpath(self._context.cwd / os.path.expanduser(name))
        return {project_of(each) for each in (*roots, folder) if os.path.isdir(each)}


def status_json(status: Status) -> dict[str, object]:
    """This shape is public: add fields, never change one."""
    from amygdala_core.review.receipts import receipt_json
    from amygdala_core.review.report import timestamp

    fields = {name: value for name, value in vars(status).items() if name != "key"}
    times = {name: timestamp(fields[name]) for name in ("started", "seen", "turn_began", "ended")}
    receipt = receipt_json(status.receipt) if status.receipt else None
    named = {"id": status.key, "number": status.id, "needs_person": status.state.needs_person, "receipt": receipt}
    return fields | times | named | {"machine": status.machine or None}
