"""The resident process: one for each state folder, a thread for each call."""

import marshal
import os
import select
import socket
import sys
import threading
import time
import traceback
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress

from amygdala_core.config.home import Home
from amygdala_core.service import error_log, relay
from amygdala_core.service.rescue import locked
from amygdala_core.service.responder import Responder

IDLE_SECONDS = 1800.0
_ROUND_SECONDS = 1.0
_SOURCE_SECONDS = 10.0
_GRACE_SECONDS = 5.0
_SWITCH_SECONDS = 0.0002  # a quick call waits this long for a busy one after each of its system calls


class Caller:
    """A hook that is waiting for its answer."""

    def __init__(self, connection: socket.socket, stopping: threading.Event) -> None:
        self._connection = connection
        self._stopping = stopping
        self._last_beat = time.monotonic()

    def connected(self) -> bool:
        """Heartbeats go out only from here, so a guard that is stuck falls silent and the hook gives up on it."""
        watch = select.poll()
        watch.register(self._connection, select.POLLIN)
        if self._stopping.is_set() or watch.poll(0):  # a hook sends nothing more, so this is its end
            return False
        if time.monotonic() - self._last_beat >= 1:
            self._last_beat = time.monotonic()
            try:
                self._connection.sendall(relay.HEARTBEAT)
            except OSError:
                return False
        return True


class Server:
    def __init__(self, home: Home, idle_seconds: float = IDLE_SECONDS) -> None:
        self._home = home
        self._idle_seconds = idle_seconds
        self._responder = Responder(home)
        self._stamp = relay.stamp()
        self._started = time.time()
        self._stopping = threading.Event()
        self._leaving = threading.Event()
        self._threads = ThreadPoolExecutor(sys.maxsize)  # an idle one is reused, and no call waits for a busy one
        self._calls: list[Future[None]] = []
        self._answering: set[socket.socket] = set()
        self._stoppers: list[socket.socket] = []  # left open, so that they close when the process is gone
        self._address = b""
        self._inode = 0

    def run(self, listener: socket.socket) -> None:
        self._address = os.fsencode(listener.getsockname())
        self._inode = os.stat(self._address).st_ino
        listener.settimeout(_ROUND_SECONDS)
        busy = checked = read = time.monotonic()
        while not self._leaving.is_set():
            if self._accept(listener):
                busy = time.monotonic()
            now = time.monotonic()
            if now - checked < _ROUND_SECONDS:
                continue
            checked = now
            self._calls = [call for call in self._calls if not call.done()]
            busy = now if self._calls or self._responder.busy() else busy
            if now - busy > self._idle_seconds or not self._reachable():
                break
            if now - read > _SOURCE_SECONDS:
                read = now
                if self._source_changed():
                    break
        self._leave()
        listener.setblocking(False)
        while self._accept(listener):
            pass
        listener.close()
        self._finish()

    def run_once(self, connection: socket.socket) -> None:
        self._serve(connection)
        self._responder.close()

    def _accept(self, listener: socket.socket) -> bool:
        try:
            connection, _ = listener.accept()
        except (TimeoutError, BlockingIOError, ConnectionAbortedError):
            return False
        self._calls.append(self._threads.submit(self._serve, connection))
        return True

    def _serve(self, connection: socket.socket) -> None:
        with connection, suppress(OSError, ValueError, EOFError):
            connection.settimeout(relay.SILENCE)
            match marshal.loads(relay.read_frame(connection)):
                case ("hook", stamp, agent, before, environ, payload, resent) if self._takes(stamp):
                    self._answering.add(connection)
                    connected = Caller(connection, self._stopping).connected
                    response = self._responder.respond(
                        agent, payload, _decoded(environ), before=before, connected=connected, resent=resent
                    )
                    with suppress(OSError):
                        connection.sendall(relay.ANSWER + relay.frame((response.answer, response.cause)))
                    self._responder.log(response)
                case ("wake", stamp, agent, environ, payload) if self._takes(stamp):
                    self._wake(connection, agent, payload, _decoded(environ))
                case ("sleepers",):
                    connection.sendall(relay.frame(tuple(self._responder.sleepers.conversations())))
                case ("status" | "stop" as wish,):
                    if wish == "stop":
                        self._stoppers.append(connection.dup())
                        self._stopping.set()
                        self._leave()
                    connection.sendall(relay.frame((os.getpid(), *_watched())))
                case _:
                    self._leave()
                    connection.sendall(relay.REPLACED)
        self._answering.discard(connection)
        if self._address and not self._leaving.is_set():
            self._responder.warm(lambda: bool(self._answering))
            self._responder.learn()

    def _wake(self, connection: socket.socket, agent: str, payload: bytes, env: dict[str, str]) -> None:
        """The wait may last days, so a process that is replaced hands it to its successor. A stop ends it."""
        connection.sendall(relay.HEARTBEAT)
        response = self._responder.wake(agent, payload, env, Caller(connection, self._leaving).connected)
        self._responder.log(response)
        if self._leaving.is_set() and not (response.answer or self._stopping.is_set()):
            connection.sendall(relay.REPLACED)
        else:
            connection.sendall(relay.ANSWER + relay.frame((response.answer, response.cause)))

    def _takes(self, stamp: object) -> bool:
        return stamp == self._stamp or not self._address

    def _reachable(self) -> bool:
        try:
            return os.stat(self._address).st_ino == self._inode and self._home.state.is_dir()
        except OSError:
            return False

    def _source_changed(self) -> bool:
        """A checkout is upgraded file by file, which the stamp does not show."""
        modules = (module for name, module in sys.modules.copy().items() if name.startswith("amygdala_core"))
        try:
            return any(self._started < os.stat(m.__file__).st_mtime <= time.time() for m in modules if m.__file__)
        except OSError:
            return True

    def _leave(self) -> None:
        """Gives up the address, so that the next hook starts a successor while our own calls finish."""
        with suppress(OSError), locked(self._address):
            self._leaving.set()
            if os.stat(self._address).st_ino == self._inode:
                relay.connect(self._address).close()  # wakes the accepting thread
                os.unlink(self._address)
        self._leaving.set()

    def _finish(self) -> None:
        self._threads.shutdown(wait=False)
        if not wait(self._calls, _GRACE_SECONDS if self._stopping.is_set() else relay.MAX_HEARTBEATS).not_done:
            self._responder.close()


def _decoded(environ: dict[bytes, bytes]) -> dict[str, str]:
    return {os.fsdecode(name): os.fsdecode(value) for name, value in environ.items()}


def _watched() -> list[tuple[str, str, list[str]]]:
    """Imports nothing, so that a process whose guard cannot load still answers."""
    watch = sys.modules.get("amygdala_core.world.watch")
    return watch.watched() if watch and hasattr(watch, "watched") else []


def main(role: str, descriptor: str) -> None:
    """Started by the client, with a listening socket (`resident`) or with the one call to answer (`once`)."""
    channel = socket.socket(fileno=int(descriptor))
    channel.set_inheritable(False)
    home = Home.find()
    server = Server(home)
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        with error_log.taking_warnings(home):
            if role == "resident":
                server.run(channel)
            else:
                server.run_once(channel)
    except BaseException:  # a normal exit would wait for every call, with the socket open and nobody at it
        traceback.print_exc()
        os._exit(1)
    os._exit(0)
