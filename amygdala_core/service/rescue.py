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
from types import ModuleType

_ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
_BOOT = (
    "import sys; root = sys.argv.pop(1); root in sys.path or sys.path.insert(0, root); "
    "from amygdala_core.service.server import main; main(*sys.argv[1:])"
)
_INHERITED = re.compile(
    r"HOME|PATH|USER|LOGNAME|LANG|LC_[A-Z]+|TZ|TMPDIR|XDG_[A-Z]+_HOME|LD_LIBRARY_PATH|GIT_CONFIG_(NOSYSTEM|GLOBAL)"
    r"|HF_(HOME|ENDPOINT|HUB_[A-Z_]+)|SSL_CERT_(FILE|DIR)|(?i:(https?|no)_proxy)"  # to fetch the embedding model
)
_PRE_TOOL = {  # the payload's key that names the event, and the name of the one before a tool call
    "claude-code": (b"hook_event_name", b"PreToolUse"),
    "codex": (b"hook_event_name", b"PreToolUse"),
    "gemini": (b"hook_event_name", b"BeforeTool"),
    "pi": (b"type", b"tool_call"),
    "generic": (b"event", b"before"),
}
_SKILL_COMMAND = b"PreSkillShellCommand"  # Claude Code's second event before a step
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
            connection, message = _start(relay, state, address), relay.frame((*request, resent))
            resent = began
            answer, cause = relay.exchange(connection, message)
            return answer, cause
    try:
        return _ask_child(relay, relay.frame((*request, resent)))
    except _FAILURES as error:
        cause = f"the guard could not run: {error}"
        return addressed(_denial(agent, cause), payload) if is_tool_call(agent, payload, before) else "", cause


def is_tool_call(agent: str, payload: bytes, before: bool) -> bool:
    """Goes by the event's name if that can be found, even in a payload that is cut short."""
    key, name = _PRE_TOOL.get(agent, _PRE_TOOL["generic"])
    names = re.findall(rb'"%s"\s*:\s*"(\w+)"' % key, payload)
    if agent == "generic" and {b"prompt", b"context", b"after", b"reply"}.isdisjoint(names):
        return True  # one command serves every event, so an unreadable one may be a tool call
    if key != b"hook_event_name":  # a call's arguments may have a key as plain as `type`, too
        return before or name in names
    return names[0] in (name, _SKILL_COMMAND) if names else before


def addressed(denial: str, payload: bytes) -> str:
    """An answer must name the event that it is for."""
    if re.findall(rb'"hook_event_name"\s*:\s*"(\w+)"', payload)[:1] == [_SKILL_COMMAND]:
        return denial.replace("PreToolUse", _SKILL_COMMAND.decode(), 1)
    return denial


def failure_note(cause: str) -> str:
    return (
        f"Amygdala could not check this step, so it did not run: {cause}. "
        "Ask the user to run `amygdala doctor` in a terminal of their own."
    )


def _denial(agent: str, cause: str) -> str:
    """The one answer that is not left to an adapter, since no adapter could be loaded."""
    if agent not in ("claude-code", "codex"):
        return json.dumps({"decision": "deny", "reason": failure_note(cause)})
    answer = {"permissionDecision": "deny", "permissionDecisionReason": failure_note(cause)}
    return json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", **answer}})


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


def _start(relay: ModuleType, state: bytes, address: bytes) -> object:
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
