"""The client of an ntfy server. It connects outward only, to the configured address, and follows no redirect."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

import httpx2

from amygdala_core.config.settings import NtfySettings
from amygdala_core.model.errors import AmygdalaError

LOUD, USUAL, SILENT = 4, 3, 2  # ntfy's priorities
BODY_BYTES = 3500  # ntfy takes 4,096
_SECONDS = 5.0
_SILENCE_SECONDS = 120.0  # the server keeps a stream alive every 45 seconds
_REFUSED = (401, 403)


class NtfyError(AmygdalaError):
    """Its text has no token, secret or topic."""

    def __init__(self, cause: str) -> None:
        super().__init__("config", cause)


@dataclass(frozen=True)
class Ntfy:
    settings: NtfySettings
    token: str = field(default="", repr=False)

    def publish(self, title: str, body: str, priority: int, buttons: Mapping[str, str] | None = None) -> None:
        """A button, by its label, posts its text to the answers' topic. None carries the token."""
        url = f"{self.settings.url}/{self.settings.answers}"
        actions = [
            {"action": "http", "label": label, "url": url, "method": "POST", "body": text, "clear": True}
            for label, text in (buttons or {}).items()
        ]
        message = {
            "topic": self.settings.topic,
            "title": title,
            "message": body.encode()[:BODY_BYTES].decode(errors="ignore"),
            "priority": priority,
            "actions": actions,
        }
        with self._client() as http:
            _expect_success(http.post("/", json=message), "a message")

    def answers(self, *, follow: bool = True) -> Iterator[str]:
        """Those that the server has kept, then new ones. A sign of life is an empty text."""
        query = {"since": "all"} if follow else {"poll": "1"}
        timeout = httpx2.Timeout(_SECONDS, read=_SILENCE_SECONDS if follow else _SECONDS)
        path = f"/{self.settings.answers}/json"
        with self._client() as http, http.stream("GET", path, params=query, timeout=timeout) as response:
            _expect_success(response, "to hand out answers")
            for line in filter(None, response.iter_lines()):
                event = json.loads(line)
                yield str(event.get("message", "")) if isinstance(event, dict) else ""

    def open_to_all(self) -> bool:
        with self._client(anonymous=True) as http:
            return http.get(f"/{self.settings.topic}/auth").is_success

    def takes_answers(self) -> bool:
        """Whether a button's request, which has no login, would get through."""
        with self._client(anonymous=True) as http:
            response = http.post(f"/{self.settings.answers}", content="test", headers={"Cache": "no"})
            return response.status_code not in _REFUSED

    @contextmanager
    def _client(self, *, anonymous: bool = False) -> Iterator[httpx2.Client]:
        headers = {"Authorization": f"Bearer {self.token}"} if self.token and not anonymous else {}
        try:
            with httpx2.Client(base_url=self.settings.url, headers=headers, timeout=_SECONDS, trust_env=False) as http:
                yield http
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:  # their texts may quote a header
            raise NtfyError(f"no usable answer from {self.settings.url} ({type(error).__name__})") from None


def _expect_success(response: httpx2.Response, what: str) -> None:
    if not response.is_success:
        hint = "; check the token and its access" if response.status_code in _REFUSED else ""
        raise NtfyError(f"the ntfy server refused {what} with status {response.status_code}{hint}")
