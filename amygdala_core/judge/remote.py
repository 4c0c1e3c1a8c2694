"""The configured judge, with its key, its deadline and its health: Jev through its SDK, or a chat model."""

import threading
from collections.abc import Awaitable, Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass

from amygdala_core.config.redaction import excerpt
from amygdala_core.config.settings import JudgeSettings
from amygdala_core.journal.learning.answers import Health
from amygdala_core.judge import wire
from amygdala_core.judge.interface import UNSURE, Ask, NoAnswerError, Reply, Unknown

_NO_KEY = "none"  # the SDK insists on one
_TO_END = 1.0  # seconds in which an agent's process is ended after the deadline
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
        if (key := settings.key_in(self.env)) is None:
            lack = "does not hold a usable key" if self.env.get(variable, "").strip() else "is not set"
            cause = f"{variable} {lack} in the agent's environment"
            self.health.failed(settings, cause, self.clock(), counts=False)  # another agent may have the key
            return self._unknown(asks, cause)
        try:
            reply = self._within_deadline(asks, key)
        except Exception as error:  # whatever a server or its client does, the verdict of the code must stand
            cause = self._cause(error)
            wait = (getattr(error, "retry_after_ms", None) or 0) / 1000
            self.health.failed(settings, cause, self.clock(), wait=wait)
            return self._unknown(asks, cause)
        if fault := next((each for each in reply.answers if isinstance(each, Unknown) and each is not UNSURE), None):
            self.health.failed(settings, fault.cause, self.clock())
        else:
            self.health.worked(settings, reply.model, self.clock())
        return reply

    def _unknown(self, asks: Sequence[Ask], cause: str) -> Reply:
        return Reply("", (Unknown(cause),) * len(asks))

    def _within_deadline(self, asks: Sequence[Ask], key: str) -> Reply:
        """A client times each read alone, which a slow drip outlasts. A name lookup even outlasts a cancelled task."""
        import asyncio

        settings = self.settings
        request = self._to_jev(asks, key or _NO_KEY) if settings.is_jev else self._to_chat(asks, key)
        result: Future[Reply] = Future()

        async def call() -> Reply:
            async with asyncio.timeout(settings.deadline):
                return await request

        def run() -> None:
            try:
                result.set_result(asyncio.run(call()))
            except Exception as error:  # raised again in the thread that waits
                result.set_exception(error)

        threading.Thread(target=run, name="judge-request", daemon=True).start()
        return result.result(settings.deadline + _TO_END * bool(settings.agent))

    def _to_chat(self, asks: Sequence[Ask], key: str) -> Awaitable[Reply]:
        from amygdala_core.judge import chat, prompting

        return prompting.reply(chat.Chat(self.settings, self.env, key), asks)

    def _to_jev(self, asks: Sequence[Ask], key: str) -> Awaitable[Reply]:
        import httpx2
        from typesafe_sdk import AsyncTypeSafeClient, RetryPolicy

        state, questions = wire.request(asks, key)

        async def call() -> Reply:
            # Every option is spelled out, so that no variable of this process can redirect the request.
            async with httpx2.AsyncClient(trust_env=False, timeout=None) as http:
                client = AsyncTypeSafeClient(
                    api_key=key,
                    base_url=self.settings.url,
                    model=self.settings.model,
                    retry=RetryPolicy(max_retries=0),
                    compression=False,
                    http_client=http,
                )
                response = await client.system_one(dict(state), questions)
            given = {name: answer.model_dump() for name, answer in response.answers.items()}
            named = zip(wire.names(asks), asks, strict=True)
            answers = tuple(wire.validated(ask.question, given.get(name)) for name, ask in named)
            return Reply(excerpt(response.model, 100), answers)

        return call()

    def _cause(self, error: Exception) -> str:
        """In our own words, because a server's may repeat the key or the request."""
        if isinstance(error, ImportError):
            return f"{error.name} is not installed"
        if isinstance(error, NoAnswerError):
            return f"the model {error}"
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
