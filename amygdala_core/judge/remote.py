"""Jev, or any server with its API, through the official SDK."""

import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import TYPE_CHECKING

from amygdala_core.config.redaction import excerpt
from amygdala_core.config.settings import JudgeSettings
from amygdala_core.journal.learning.answers import Health
from amygdala_core.judge import wire
from amygdala_core.judge.interface import Ask, Reply, Unknown

if TYPE_CHECKING:
    from typesafe_sdk import SystemOneResponse

_NO_KEY = "none"  # the SDK insists on one
_STATUSES = {
    400: "the server could not read the request",
    401: "the server rejected the key",
    403: "the key has no access",
    404: "the server has no such address or model",
    408: "the server timed out",
    422: "the server rejected the questions",
    429: "the server is limiting requests",
}


@dataclass(frozen=True)
class RemoteJudge:
    settings: JudgeSettings
    env: Mapping[str, str]  # the agent's, since the resident process does not inherit the key
    health: Health
    clock: Callable[[], float]

    def answer(self, asks: Sequence[Ask]) -> Reply:
        settings, variable = self.settings, self.settings.key_variable
        if self.health.status(settings, self.clock()).retry_at:
            return self._unknown(asks, "backing off")
        key = self.env.get(variable, "").strip() if variable else _NO_KEY
        if not (key and key.isascii() and key.isprintable() and " " not in key):
            cause = f"{variable} {'does not hold a usable key' if key else 'is not set'} in the agent's environment"
            self.health.failed(settings, cause, self.clock(), counts=False)  # another agent may have the key
            return self._unknown(asks, cause)
        try:
            response = self._within_deadline(asks, key)
        except Exception as error:  # whatever a server or its client does, the verdict of the code must stand
            cause = self._cause(error)
            wait = (getattr(error, "retry_after_ms", None) or 0) / 1000
            self.health.failed(settings, cause, self.clock(), wait=wait)
            return self._unknown(asks, cause)
        given = {name: answer.model_dump() for name, answer in response.answers.items()}
        named = zip(wire.names(asks), asks, strict=True)
        reply = Reply(excerpt(response.model, 100), tuple(wire.validated(a.question, given.get(n)) for n, a in named))
        if fault := next((answer for answer in reply.answers if isinstance(answer, Unknown)), None):
            self.health.failed(settings, fault.cause, self.clock())
        else:
            self.health.worked(settings, reply.model, self.clock())
        return reply

    def _unknown(self, asks: Sequence[Ask], cause: str) -> Reply:
        return Reply(self.settings.model, (Unknown(cause),) * len(asks))

    def _within_deadline(self, asks: Sequence[Ask], key: str) -> "SystemOneResponse":
        """The SDK times each read alone, which a slow drip outlasts. A name lookup even outlasts a cancelled task."""
        import asyncio

        import httpx2
        from typesafe_sdk import AsyncTypeSafeClient, RetryPolicy

        settings = self.settings
        state, questions = wire.request(asks, key)
        result: Future[SystemOneResponse] = Future()

        async def call() -> "SystemOneResponse":
            # Every option is spelled out, so that no variable of this process can redirect the request.
            async with asyncio.timeout(settings.deadline), httpx2.AsyncClient(trust_env=False, timeout=None) as http:
                client = AsyncTypeSafeClient(
                    api_key=key,
                    base_url=settings.url,
                    model=settings.model,
                    retry=RetryPolicy(max_retries=0),
                    compression=False,
                    http_client=http,
                )
                return await client.system_one(dict(state), questions)

        def run() -> None:
            try:
                result.set_result(asyncio.run(call()))
            except Exception as error:  # raised again in the thread that waits
                result.set_exception(error)

        threading.Thread(target=run, name="judge-request", daemon=True).start()
        return result.result(settings.deadline)

    def _cause(self, error: Exception) -> str:
        """In our own words, because a server's may repeat the key or the request."""
        if isinstance(error, ImportError):
            return f"{error.name} is not installed"
        from typesafe_sdk import TypeSafeAPIError, TypeSafeAPIResponseValidationError

        if isinstance(error, TimeoutError):
            return f"no answer within {self.settings.deadline:g} s"
        if isinstance(error, ConnectionError):
            return "the connection failed"
        if isinstance(error, TypeSafeAPIResponseValidationError):
            return "the answer does not have the API's format"
        if not isinstance(error, TypeSafeAPIError):
            return f"the request failed with {type(error).__name__}"
        page = "html" in error.headers.get("content-type", "") or str(error.body).lstrip().startswith("<")
        if error.status == 403 and page:
            return "a firewall blocked the request's text (HTTP 403)"
        return f"{_STATUSES.get(error.status, 'the server failed')} (HTTP {error.status})"
