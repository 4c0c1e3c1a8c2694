"""What other processes can ask of the resident one."""

import marshal
import os
import sys
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from amygdala_core.config.home import Home
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.service import relay


@dataclass(frozen=True)
class Status:
    running: bool = False
    pid: int | None = None
    watched: tuple[tuple[str, str, list[str]], ...] = ()  # a project, why it is scanned, and the folders left out


def client_command() -> tuple[str, ...]:
    """What an agent runs as its hook, before the agent's name."""
    return sys.executable, "-I", "-S", str(Path(__file__).absolute().with_name("client.py"))


def address(home: Home) -> bytes:
    return relay.address_of(os.fsencode(home.state))


def status(home: Home, timeout: float = 2.0) -> Status:
    """Never starts the process. One that is too busy to answer in time has no pid."""
    try:
        with closing(relay.connect(address(home))) as connection:
            connection.settimeout(timeout)
            connection.sendall(relay.frame(("status",)))
            pid, *watched = marshal.loads(relay.read_frame(connection))
            return Status(True, pid, tuple(watched))
    except TimeoutError:
        return Status(True)
    except OSError:
        return Status()


def will_wake(home: Home, agent: str, conversation: str, timeout: float = 2.0) -> bool:
    """Whether that conversation's wake hook is waiting. Never starts the process."""
    with suppress(OSError), closing(relay.connect(address(home))) as connection:
        connection.settimeout(timeout)
        connection.sendall(relay.frame(("sleepers",)))
        return (agent, conversation) in marshal.loads(relay.read_frame(connection))
    return False


def stop(home: Home, timeout: float = relay.SILENCE) -> int | None:
    """Returns the pid of the process once it is gone, or None if none ran. Calls that were waiting are denied."""
    pid: int | None = None
    try:
        with (
            suppress(relay.Absent, ConnectionError, NotADirectoryError, PermissionError),
            closing(relay.connect(address(home))) as connection,
        ):
            connection.settimeout(timeout)
            connection.sendall(relay.frame(("stop",)))
            pid = marshal.loads(relay.read_frame(connection))[0]
            connection.recv(1)
    except TimeoutError:
        Path(os.fsdecode(address(home))).unlink(missing_ok=True)
        raise AmygdalaError(
            "conflict", "the resident process does not answer; the next hook starts a new one"
        ) from None
    return pid
