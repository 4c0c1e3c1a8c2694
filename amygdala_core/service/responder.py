"""From a payload to its answer, under the failure policy: trouble denies a tool call and lets all else pass."""

import threading
import time
import traceback
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from amygdala_core.agents import adapter_for
from amygdala_core.agents.payload import parse
from amygdala_core.config.home import Home
from amygdala_core.config.redaction import knowing, redact
from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Event, Point
from amygdala_core.model.verdict import Verdict
from amygdala_core.service import canary, error_log
from amygdala_core.service.rescue import denial, is_tool_call
from amygdala_core.service.waking import Sleepers
from amygdala_core.team.link import Link

if TYPE_CHECKING:
    from amygdala_core.guard.guard import Guard

_LEARN_SECONDS = 60.0
_GIVE_WAY_SECONDS = 0.02


@dataclass(frozen=True)
class Response:
    answer: str = ""  # for the agent, on stdout
    cause: str = ""  # of a failure, for stderr
    trace: str = ""  # of an unexpected one, for the log


class Responder:
    """Thread-safe. The guard is loaded on first use, so that its failure to load is answered like any other."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._lock = threading.Lock()
        self.sleepers = Sleepers(home)
        self._team = Link(home)
        self._guard: Guard | None = None
        self._learn_at = time.monotonic() + _LEARN_SECONDS
        self._warmed = False

    def respond(
        self,
        agent: str,
        data: bytes,
        env: Mapping[str, str],
        *,
        before: bool = False,
        connected: Callable[[], bool] = lambda: True,
        resent: float | None = None,
    ) -> Response:
        adapter = adapter_for(agent)
        event = None
        try:
            payload = parse(data)
            event = adapter.event(payload, env)
            if event is None:
                return Response()
            event = self.sleepers.heard(event)
            verdict = canary.answer(self._home, event) or self._loaded(env).handle(
                event, connected=connected, resent=resent, catch_up=self._team.catching_up()
            )
            self._team.ring()
            return Response(adapter.answer(payload, verdict))
        except AmygdalaError as error:
            cause, trace = str(error), ""
        except Exception as error:  # an agent runs the step when its hook crashes
            cause, trace = f"{type(error).__name__}: {error}", traceback.format_exc()
        with knowing(_secrets_of(event, self._guard)):
            cause, trace = " ".join(redact(cause).split())[:300], redact(trace)
        denied = event.point is Point.BEFORE if event else is_tool_call(agent, data, before)
        passed = adapter.answer({}, Verdict()) if adapter.layout.one_command else ""  # it is always answered
        return Response(denial(agent, cause, data) if denied else passed, cause, trace)

    def wake(self, agent: str, data: bytes, env: Mapping[str, str], connected: Callable[[], bool]) -> Response:
        """For the wake hook. Trouble wakes nobody, and the agent then gets its news with the next prompt."""
        try:
            with suppress(AmygdalaError):  # broken settings must not end the wait for a decision at the desk
                self._loaded(env).stand_by(env)
            return Response(self.sleepers.wait(agent, data, env, connected))
        except Exception as error:
            return Response("", redact(str(error))[:300], redact(traceback.format_exc()))

    def log(self, response: Response) -> None:
        """Keeps the newest tracebacks. Call it once the answer is on its way."""
        if response.trace:
            error_log.append(self._home, response.trace)

    def learn(self) -> None:
        """At most once a minute, on a connection of its own. Call it once the answer is on its way."""
        with self._lock:
            if self._guard is None or time.monotonic() < self._learn_at:
                return
            self._learn_at = time.monotonic() + _LEARN_SECONDS
        try:
            from amygdala_core.journal import Journal
            from amygdala_core.learning import learn

            with closing(Journal(self._home.journal)) as journal:
                learn(journal, self._home, time.time)
        except AmygdalaError:
            pass  # broken settings and a broken journal are reported where they stop a step
        except Exception:  # nobody reads this thread's stderr
            self.log(Response(trace=traceback.format_exc()))

    def warm(self, answering: Callable[[], bool]) -> None:
        """Once, in the background, pausing while a hook waits. Call it once the answer is on its way."""
        with self._lock:
            if self._guard is None or self._warmed:
                return
            self._warmed = True
        threading.Thread(target=self._warm, args=(answering,), daemon=True).start()

    def _warm(self, answering: Callable[[], bool]) -> None:
        with suppress(Exception):  # what cannot load is reported by the call that needs it
            from amygdala_core.service.warming import warm_up

            for _ in warm_up(self._home):
                while answering():
                    time.sleep(_GIVE_WAY_SECONDS)

    def busy(self) -> bool:
        return bool((guard := self._guard) and guard.busy()) or self._team.busy

    def close(self) -> None:
        with self._lock:
            if self._guard:
                self._guard.close()
            self._guard = None
        self._team.close()

    def _loaded(self, env: Mapping[str, str]) -> "Guard":
        with self._lock:
            if self._guard is None:
                from amygdala_core.guard.guard import Guard

                self._guard = Guard(self._home)
            self._team.attend(env)
            return self._guard


def _secrets_of(event: Event | None, guard: "Guard | None") -> frozenset[str]:
    try:
        from amygdala_core.guard.facts.secrets.own import own_secrets

        if event is None:
            return frozenset()
        return guard.secrets.of(event) if guard else own_secrets(event.cwd, event.env)
    except Exception:  # the guard's own code may be what failed, and the call must still be answered
        return frozenset()
