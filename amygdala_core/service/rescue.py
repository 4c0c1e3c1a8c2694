"""The hook's slow path: start the resident process, else run the guard as a child, else deny.

The client loads it outside its package, so it imports only the standard library and is handed the `relay` module.
"""

import fcntl
import json
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from glob import glob
from string import Template
from types import ModuleType
from typing import Any

_ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
_BOOT = (
    "import sys; root = sys.argv.pop(1); root in sys.path or sys.path.insert(0, root); "
    "from amygdala_core.service.server import main; main(*sys.argv[1:])"
)
_INHERITED = re.compile(
    r"HOME|PATH|USER|LOGNAME|LANG|LC_[A-Z]+|TZ|TMPDIR|XDG_[A-Z]+_HOME|LD_LIBRARY_PATH|GIT_CONFIG_(NOSYSTEM|GLOBAL)"
    r"|HF_(HOME|ENDPOINT|HUB_[A-Z_]+)|SSL_CERT_(FILE|DIR)|(?i:(https?|no)_proxy)"  # to fetch the embedding model
)
_FAILURES = (OSError, ValueError, EOFError)
_LOCK_SECONDS = 5


def rescue(
    relay: ModuleType,
    failure: Exception,
    request: tuple[object, ...],
    began: float,
    agent: str,
    before: bool,
    payload: bytes,
) -> tuple[str, str]:
    resent = None if isinstance(failure, (relay.Absent, PermissionError)) else began
    with suppress(*_FAILURES):
        state = relay.state_folder(dict(os.environb))
        address = relay.address_of(state)
        if isinstance(failure, TimeoutError):
            os.unlink(address)  # the next hook starts a new process, and the hung one leaves if it ever wakes
        elif isinstance(failure, (relay.Absent, ConnectionError)):
            connection, message = start(relay, state, address), relay.frame((*request, resent))
            resent = began
            answer, cause = relay.exchange(connection, message)
            return answer, cause
    try:
        return _ask_child(relay, relay.frame((*request, resent)))
    except _FAILURES as error:
        cause = f"the guard could not run: {error}"
        if not _declared(agent):  # with no shape for an answer, the exit status has to stop the call
            print(failure_note(cause), file=sys.stderr)
            sys.exit(2 if before else 1)
        return denial(agent, cause, payload) if is_tool_call(agent, payload, before) else "", cause


def is_tool_call(agent: str, payload: bytes, before: bool) -> bool:
    """Goes by the event's name if that can be found, even in a payload that is cut short."""
    declared = _declared(agent)
    points = [declared["events"].get(name) for name in _event_names(declared, payload)]
    if declared.get("one_command") and not {*points} - {None}:
        return True  # one command serves every event, so an unreadable one may be a tool call
    if declared.get("event_key_is_common"):  # a call's arguments may have a key as plain as `type`, too
        return before or "before" in points
    return points[0] == "before" if points else before


def denial(agent: str, cause: str, payload: bytes) -> str:
    """For a call that could not be checked. It needs no adapter, since that may be what failed to load."""
    declared = _declared(agent)
    known = [name for name, point in declared["events"].items() if point == "before"]
    event = next((name for name in _event_names(declared, payload)[:1] if name in known), known[0])
    return Template(declared["denial"]).substitute(event=event, reason=json.dumps(failure_note(cause)))


def failure_note(cause: str) -> str:
    return (
        f"Amygdala could not check this step, so it did not run: {cause}. "
        "Ask the user to run `amygdala doctor` in a terminal of their own."
    )


@cache
def _declared(agent: str) -> dict[str, Any]:
    """The agent's `agent.toml`, or nothing if that is lost."""
    import tomllib

    for name in glob("amygdala_core/agents/*/agent.toml", root_dir=_ROOT):
        with suppress(*_FAILURES), open(os.path.join(_ROOT, name), "rb") as file:
            if (declared := tomllib.load(file)).get("name") == agent and "events" in declared:
                return declared
    return {}


def _event_names(declared: dict[str, Any], payload: bytes) -> list[str]:
    return [name.decode() for name in re.findall(rb'"%s"\s*:\s*"(\w+)"' % declared["event_key"].encode(), payload)]


@contextmanager
def locked(address: bytes) -> Iterator[None]:
    """Held by whoever creates or removes the socket."""
    handle = os.open(os.path.dirname(address), os.O_RDONLY)
    try:
        deadline = time.monotonic() + _LOCK_SECONDS
        while True:
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.005)
        yield
    finally:
        os.close(handle)


def start(relay: ModuleType, state: bytes, address: bytes) -> object:
    """Binds the socket here and hands it over, so that other hooks can queue on it while the process loads."""
    for folder in state, os.path.dirname(address):
        os.makedirs(folder, 0o700, exist_ok=True)
    relay.check_folder(address)
    with locked(address):
        with suppress(relay.Absent):
            return relay.connect(address)
        with suppress(FileNotFoundError):
            os.unlink(address)
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(address)
            os.chmod(address, 0o600)
            listener.listen(1024)
            connection = relay.connect(address)
            _spawn(relay, "resident", listener, subprocess.DEVNULL)
        return connection


def _ask_child(relay: ModuleType, request: bytes) -> tuple[str, str]:
    ours, theirs = socket.socketpair()
    with theirs:
        child = _spawn(relay, "once", theirs, subprocess.PIPE)
    ours.settimeout(relay.SILENCE)
    try:
        reply: tuple[str, str] = relay.exchange(ours, request)
    except _FAILURES as error:
        with suppress(subprocess.TimeoutExpired):
            last_words = child.communicate(timeout=1)[1].decode(errors="replace").strip().rpartition("\n")[2]
            raise OSError(last_words[:300] or str(error)) from error
        child.kill()
        raise
    return reply


def _spawn(relay: ModuleType, role: str, channel: socket.socket, errors: int) -> subprocess.Popen[bytes]:
    """Away from the agent's pipes, folder, session and secrets."""
    env = {name: value for name, value in os.environ.items() if _INHERITED.fullmatch(name)}
    if os.environ.get("AMYGDALA_HOME"):
        env["AMYGDALA_HOME"] = os.fsdecode(relay.state_folder(dict(os.environb)))
    return subprocess.Popen(
        [sys.executable, "-I", "-c", _BOOT, _ROOT, role, str(channel.fileno())],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=errors,
        pass_fds=[channel.fileno()],
        cwd="/",
        env=env,
        start_new_session=True,
    )
