"""Which team this machine is in. Finding out needs neither the driver nor the network."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from amygdala_core.config.home import TEAM_URL, Home
from amygdala_core.config.text_files import decode, write_atomically
from amygdala_core.model.errors import AmygdalaError

VARIABLE = "AMYGDALA_TEAM"
NAME = r"[a-z0-9][a-z0-9_.-]{0,31}"
_ROLE = re.compile(rf"postgres(?:ql)?://(amygdala_(machine|reviewer|gate)_({NAME})_[0-9a-f]{{8}})[:@]")


class Kind(StrEnum):
    MACHINE = "machine"
    REVIEWER = "reviewer"
    GATE = "gate"  # a machine that may also read the team's unresolved critical incidents


@dataclass(frozen=True)
class Membership:
    """All but the URL is read from the role's name. It is for screens: the server knows the rights by itself."""

    url: str = field(repr=False)
    role: str  # in the database, and the channel on which this member hears of decisions
    kind: Kind
    name: str

    @classmethod
    def of(cls, url: str, source: str = "that") -> "Membership":
        url = url.strip()
        if not (found := _ROLE.match(url)):
            raise AmygdalaError("config", f"{source} is not a member's URL: use one that `amygdala team invite` gave")
        return cls(url, found[1], Kind(found[2]), found[3])

    @classmethod
    def find(cls, home: Home, env: Mapping[str, str] = os.environ) -> "Membership | None":
        """The variable wins over the file."""
        if url := env.get(VARIABLE, "").strip():
            return cls.of(url, VARIABLE)
        path = url_file(home)
        try:
            return cls.of(decode(path.read_bytes(), "replace"), f"the text in {path}")
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise AmygdalaError("config", f"cannot read {path}: {error.strerror}") from None

    def save(self, home: Home) -> None:
        try:
            home.state.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_atomically(url_file(home), f"{self.url}\n".encode())
        except OSError as error:
            raise AmygdalaError("storage", f"cannot write {url_file(home)}: {error.strerror}") from None


def url_file(home: Home) -> Path:
    return home.state / TEAM_URL


def role_name(kind: Kind, name: str, team: str) -> str:
    """Roles belong to the whole server, so each carries its team's id."""
    return f"amygdala_{kind}_{name}_{team}"
