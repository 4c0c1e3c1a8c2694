"""Whether this machine's holds reach its team."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from amygdala_core.config.home import Home
from amygdala_core.journal.database import Database, JournalError
from amygdala_core.journal.verdicts.outbox import Outbox
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.review.doctor.result import Result, State
from amygdala_core.team.connection import address, connected
from amygdala_core.team.membership import Membership


def examine(home: Home, env: Mapping[str, str], journal: Database) -> Iterator[Result]:
    try:
        if member := Membership.find(home, env):
            with connected(member.url):
                yield Result("team", State.OK, f"{member.name} is a {member.kind} at {address(member.url)}.")
    except AmygdalaError as error:
        unsent = 0
        with suppress(JournalError):
            unsent = len(Outbox(journal).unsent("hold"))
        waiting = f" Holds that wait to be sent: {unsent}." if unsent else ""
        cure = "Until that is mended the guard works alone, and holds can be decided on this machine."
        yield Result("team", State.PROBLEM, f"Not in touch: {error}.{waiting}", cure)
