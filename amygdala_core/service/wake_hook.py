"""The hook that waits in the background after a turn. It exits 2, with the words on stderr, to wake its agent.

The client loads it outside its package, so it imports only what is built in and is handed the `relay` module.
"""

import marshal
import posix
import sys
import time
from types import ModuleType

_TRIES = 25  # in a row, without a sign of life
_PAUSE_SECONDS = 0.2


def main(relay: ModuleType, agent: str) -> None:
    """Ends with the agent, which is its parent. It outlasts a resident process that dies or is replaced."""
    parent, payload, state = posix.getppid(), sys.stdin.buffer.read(), relay.state_folder(posix.environ)
    address, failures, was_waiting = relay.address_of(state), 0, False
    while failures < _TRIES and posix.getppid() == parent:
        connection = None
        try:
            # At first, it is for the other hook at the turn's end to start the resident process.
            restart = was_waiting and failures == 1 and posix.access(state, posix.F_OK)
            connection = __import__("rescue").start(relay, state, address) if restart else relay.connect(address)
            connection.sendall(relay.frame(("wake", relay.stamp(), agent, posix.environ, payload)))
            while (mark := connection.recv(1)) == relay.HEARTBEAT:
                failures, was_waiting = 0, True
                if posix.getppid() != parent:
                    return
            if mark == relay.ANSWER:
                words, cause = marshal.loads(relay.read_frame(connection))
                sys.stderr.buffer.write((f"amygdala: {cause}\n" if cause else words).encode(errors="replace"))
                sys.exit(2 if words else 0)
        except (OSError, ValueError, EOFError):
            pass
        finally:
            if connection:
                connection.close()
        failures += 1
        time.sleep(_PAUSE_SECONDS)
