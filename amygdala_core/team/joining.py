"""What a member does about its own place in a team: join, leave, and see how it stands."""

import os
from dataclasses import dataclass

from amygdala_core.config.home import Home
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.team.connection import address, connected
from amygdala_core.team.membership import VARIABLE, Kind, Membership, url_file
from amygdala_core.team.sync import stop_reporting


@dataclass(frozen=True)
class Member:
    name: str
    kind: Kind
    revoked: bool


@dataclass(frozen=True)
class Standing:
    server: str
    trouble: str = ""  # why the database cannot be used
    members: tuple[Member, ...] = ()  # a machine sees only itself


def standing(membership: Membership) -> Standing:
    server = address(membership.url)
    try:
        with connected(membership.url) as db:
            rows = db.execute("SELECT name, kind, revoked_at FROM members ORDER BY name").fetchall()
    except AmygdalaError as error:
        return Standing(server, str(error))
    return Standing(server, "", tuple(Member(row["name"], Kind(row["kind"]), bool(row["revoked_at"])) for row in rows))


def join(home: Home, url: str) -> Membership:
    """Stores the URL only once it has worked."""
    _refuse_if_overridden()
    membership = Membership.of(url)
    if trouble := standing(membership).trouble:
        raise AmygdalaError("config", trouble)
    stop_reporting(home)
    membership.save(home)
    return membership


def leave(home: Home) -> bool:
    """Whether there was a team to leave. Needs no server."""
    _refuse_if_overridden()
    try:
        url_file(home).unlink()
    except FileNotFoundError:
        return False
    stop_reporting(home)
    return True


def _refuse_if_overridden() -> None:
    if os.environ.get(VARIABLE, "").strip():
        raise AmygdalaError("conflict", f"{VARIABLE} chooses the team here: unset it first")
