"""The hook's quick path, and the wire format. It runs twice a step, so it imports only what is built in.

A request is one frame. The answer is any number of heartbeats, then either ANSWER and one frame, or REPLACED.
A hook's request ends with None, or with when it was first sent if a process may already have acted on it.
"""

import _socket
import marshal
import posix
import sys
import time

HEARTBEAT, ANSWER, REPLACED = b".", b"=", b"!"
SILENCE = 20.0  # seconds without a heartbeat after which the other side counts as hung
MAX_HEARTBEATS = 3700  # they come a second or more apart, and the longest wait for a reviewer is an hour
_MAX_ADDRESS = 103  # what macOS allows; Linux allows four more


class Absent(OSError):
    """No resident process of this version took the request."""


def state_folder(env: dict[bytes, bytes]) -> bytes:
    """The same folder as `Home.find`, without its imports."""
    folder = env.get(b"AMYGDALA_HOME")
    if not folder:
        default = b"~/Library/Application Support" if sys.platform == "darwin" else b"~/.local/state"
        base = env.get(b"XDG_STATE_HOME", b"").strip()
        folder = (base if base.startswith(b"/") else default) + b"/amygdala"
    if folder.startswith(b"~/") and env.get(b"HOME"):
        folder = env[b"HOME"] + folder[1:]
    if not folder.startswith(b"/") or folder.endswith((b"/", b".")) or b"//" in folder or b"./" in folder:
        import os

        folder = os.path.abspath(os.path.expanduser(folder))
    return folder


def address_of(state: bytes) -> bytes:
    """In the state folder, or in a private folder under /tmp if that path is too long for a socket."""
    address = state + b"/socket"
    if len(address) <= _MAX_ADDRESS:
        return address
    from _blake2 import blake2s

    return b"/tmp/amygdala-%d/%s" % (posix.getuid(), blake2s(state, digest_size=16).hexdigest().encode())


def check_folder(address: bytes) -> None:
    """Whoever can write to the socket's folder could answer in our place, and would be sent the environment."""
    folder = address.rpartition(b"/")[0]
    status = posix.stat(folder, follow_symlinks=address.endswith(b"/socket"))
    if status.st_uid != posix.getuid() or status.st_mode & 0o002:
        raise PermissionError(f"{folder.decode(errors='replace')} is not private to this user")


def connect(address: bytes) -> _socket.socket:
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        check_folder(address)
        connection.settimeout(SILENCE)
        connection.connect(address)
    except OSError as error:
        connection.close()
        if isinstance(error, (FileNotFoundError, ConnectionRefusedError)):
            raise Absent("no resident process runs") from error
        raise
    return connection


def stamp() -> tuple[int, int]:
    """Changes with every installation of the package, also where uv links the same file from its cache again."""
    status = posix.lstat(__file__)
    return status.st_ino, status.st_ctime_ns


def frame(value: tuple[object, ...]) -> bytes:
    data = marshal.dumps(value, 4)  # type: ignore[arg-type]
    return len(data).to_bytes(8, "big") + data


def read_frame(connection: _socket.socket) -> bytes:
    return _read(connection, int.from_bytes(_read(connection, 8), "big"))


def _read(connection: _socket.socket, size: int) -> bytes:
    parts = []
    while size:
        part = connection.recv(min(size, 1 << 16))
        if not part:
            raise ConnectionResetError("it ended without an answer")
        parts.append(part)
        size -= len(part)
    return b"".join(parts)


def exchange(connection: _socket.socket, request: bytes) -> tuple[str, str]:
    """The answer for the agent, and the cause of a failure if there was one."""
    try:
        connection.sendall(request)
        for _ in range(MAX_HEARTBEATS):
            mark = _read(connection, 1)
            if mark == ANSWER:
                answer, cause = marshal.loads(read_frame(connection))
                return answer, cause
            if mark != HEARTBEAT:
                raise Absent("the resident process is of another version")
        raise TimeoutError("it kept the call waiting for too long")
    finally:
        connection.close()


def main(agent: str, before: bool) -> None:
    """`before` says that the hook is registered for tool calls, which matters when the payload cannot be read."""
    payload = sys.stdin.buffer.read()
    request, began = ("hook", stamp(), agent, before, posix.environ, payload), time.time()
    try:
        answer, cause = exchange(connect(address_of(state_folder(posix.environ))), frame((*request, None)))
    except (OSError, ValueError, EOFError) as error:
        rescue = __import__("rescue").rescue
        answer, cause = rescue(sys.modules[__name__], error, request, began, agent, before, payload)
    try:
        if answer:
            sys.stdout.buffer.write(answer.encode())
            sys.stdout.buffer.flush()
        if cause:
            posix.write(2, f"amygdala: {cause}\n".encode(errors="replace"))
    finally:
        posix._exit(0)  # also skips the interpreter's teardown, a tenth of the hook's time
